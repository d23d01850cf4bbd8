package exact

import "github.com/agentodds/agentodds/engine/internal/chain"

// states hold a weight for each count of restarts r, and each group of no more than r passes.
type states []float64

// newStates allocates n of them at once.
func (s *space) newStates(n int) []states {
	size := s.rows[s.restarts+1]
	all, backing := make([]states, n), make([]float64, n*size)
	for i := range all {
		all[i] = backing[i*size : (i+1)*size]
	}
	return all
}

func (s *space) row(all states, r int) []float64 { return all[s.rows[r]:s.rows[r+1]] }

// done is the weight of the states with r restarts and no pass left to stop.
func (s *space) done(all states, r int) (sum float64) {
	for _, weight := range s.row(all, r)[:s.empty] {
		sum += weight
	}
	return sum
}

// complete is done for any number of restarts.
func (s *space) complete(all states) (sum float64) {
	for r := range s.restarts + 1 {
		sum += s.done(all, r)
	}
	return sum
}

// beginPhase lets a task that has used r restarts use any number more.
func (s *space) beginPhase(all states) {
	var used byRestarts
	for r := range s.restarts + 1 {
		used[r] = s.done(all, r)
		row := s.row(all, r)
		clear(row)
		for more, start := range s.starts[:r+1] {
			row[start] = used[r-more]
		}
	}
}

// endPhase is beginPhase going backward.
func (s *space) endPhase(all states) {
	for r := range s.restarts + 1 {
		sum := 0.0
		for more, start := range s.starts[:s.restarts-r+1] {
			sum += s.row(all, r+more)[start]
		}
		s.setDone(s.row(all, r), sum)
	}
}

// setEnd makes them the states in which a task is complete.
func (s *space) setEnd(all states) {
	for r := range s.restarts + 1 {
		s.setDone(s.row(all, r), 1)
	}
}

// setDone gives the weight to each group with no pass left to stop, and none to the rest.
func (s *space) setDone(row []float64, weight float64) {
	clear(row)
	for g := range s.empty {
		row[g] = weight
	}
}

// forward sets the states after a stage, which must be others than those before.
func (s *space) forward(after, before states, stage kernel) {
	clear(after)
	for r := range s.restarts + 1 {
		row := s.row(after, r)
		for g, weight := range s.row(before, r) {
			if weight < chain.Negligible {
				continue
			}
			transitions := s.transitions[s.first[g]:s.first[g+1]]
			for i, chance := range stage[s.first[g]:s.first[g+1]] {
				row[transitions[i].to] += weight * chance
			}
		}
	}
}

// backward turns the chances of completing the task from each state after a
// stage into those from each state before it.
func (s *space) backward(all states, stage kernel, scratch states) {
	copy(scratch, all)
	for r := range s.restarts + 1 {
		s.pullBack(s.row(all, r), s.row(scratch, r), stage)
	}
}

// pullBack is backward for one row.
func (s *space) pullBack(before, after []float64, stage kernel) {
	for g := range before {
		sum, transitions := 0.0, s.transitions[s.first[g]:s.first[g+1]]
		for i, chance := range stage[s.first[g]:s.first[g+1]] {
			sum += chance * after[transitions[i].to]
		}
		before[g] = flushSubnormal(sum)
	}
}

// setAround sets k to the weight of the rest of the task, before and after one stage. The stage's own odds are
// multiplied by it.
func (s *space) setAround(k kernel, before, after states) {
	clear(k)
	for r := range s.restarts + 1 {
		row := s.row(after, r)
		for g, weight := range s.row(before, r) {
			for i := s.first[g]; weight > 0 && i < s.first[g+1]; i++ {
				k[i] += weight * row[s.transitions[i].to]
			}
		}
	}
}

// flushSubnormal drops subnormal numbers, which are slow and have lost their digits.
func flushSubnormal(x float64) float64 {
	if x < chain.Negligible {
		return 0
	}
	return x
}
