package exact

import (
	"sync"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// A way is how one pass can go through a stage. Where nothing is reviewed,
// marks do not matter, and every pass counts as marked.
type way int

const (
	staysClean way = iota
	getsMarked
	staysMarked
	stopsClean
	stopsMarked
	wayCount
)

// passOdds hold a chance for each way.
type passOdds [wayCount]float64

// moveOdds hold one for each way that moves on, as the pass that finishes must.
type moveOdds [stopsClean]float64

func (p *passOdds) moves() moveOdds { return moveOdds(p[:stopsClean]) }

// unchanged is the odds that leave the finishing pass as it is.
var unchanged = moveOdds{staysClean: 1, staysMarked: 1}

// A group is the passes that are to stop and are still running, and whether
// the one that finishes has a mark.
type group struct {
	clean, marked int
	lastMarked    bool
}

// A transition is one way for a whole group to go through a stage.
type transition struct {
	to     int             // the group after it
	orders float64         // in how many orders its passes can go so
	passes [wayCount]uint8 // how many go each way
	last   way             // of the pass that finishes
}

// A space is every group and transition that so many restarts allow for.
type space struct {
	restarts    int
	groups      []group // the smallest first
	transitions []transition
	first       []int // the transitions of group g are those from first[g] to first[g+1]
	rows        []int // the states with r restarts are those from rows[r] to rows[r+1]
	starts      []int // the group in which a phase begins, by the passes that are to stop
	empty       int   // how many groups have no pass left to stop
}

// spaces are by restarts: plain, and with marks.
var spaces = func() (all [chain.MaxRestarts + 1][2]func() *space) {
	for restarts := range all {
		all[restarts][0] = sync.OnceValue(func() *space { return newSpace(restarts, false) })
		all[restarts][1] = sync.OnceValue(func() *space { return newSpace(restarts, true) })
	}
	return all
}()

func spaceOf(c *chain.Chain) *space {
	if c.HasReviews() {
		return spaces[c.Restarts][1]()
	}
	return spaces[c.Restarts][0]()
}

func newSpace(restarts int, withMarks bool) *space {
	s := &space{restarts: restarts, rows: []int{0}, first: []int{0}}
	for size := range restarts + 1 {
		s.starts = append(s.starts, len(s.groups))
		for marked := 0; withMarks && marked <= size; marked++ {
			s.groups = append(s.groups, group{size - marked, marked, false}, group{size - marked, marked, true})
		}
		if !withMarks {
			s.groups = append(s.groups, group{0, size, true})
		}
		s.rows = append(s.rows, s.rows[size]+len(s.groups))
	}
	s.empty = s.rows[1]
	index := map[group]int{}
	for i, g := range s.groups {
		index[g] = i
	}
	for _, g := range s.groups {
		s.addTransitions(g, index)
		s.first = append(s.first, len(s.transitions))
	}
	return s
}

func (s *space) addTransitions(from group, index map[group]int) {
	lasts := []way{staysClean, getsMarked}
	if from.lastMarked {
		lasts = []way{staysMarked}
	}
	for _, last := range lasts {
		for clean := range from.clean + 1 {
			for newlyMarked := range from.clean - clean + 1 {
				for marked := range from.marked + 1 {
					s.transitions = append(s.transitions, transition{
						to:     index[group{clean, marked + newlyMarked, last != staysClean}],
						orders: choose(from.clean, clean) * choose(from.clean-clean, newlyMarked) * choose(from.marked, marked),
						passes: [wayCount]uint8{
							staysClean: uint8(clean), getsMarked: uint8(newlyMarked), staysMarked: uint8(marked),
							stopsClean: uint8(from.clean - clean - newlyMarked), stopsMarked: uint8(from.marked - marked),
						},
						last: last,
					})
				}
			}
		}
	}
}

// at is the place of the pair i ≥ j in a triangle that is kept row by row.
func at(i, j int) int { return i*(i+1)/2 + j }

var pascal = func() []float64 {
	t := make([]float64, at(chain.MaxBranches+1, 0))
	for n := range chain.MaxBranches + 1 {
		t[at(n, 0)], t[at(n, n)] = 1, 1
		for k := 1; k < n; k++ {
			t[at(n, k)] = t[at(n-1, k-1)] + t[at(n-1, k)]
		}
	}
	return t
}()

func choose(n, k int) float64 { return pascal[at(n, k)] }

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

// A kernel holds a weight for each transition of a space.
type kernel []float64

func (s *space) newKernel() kernel { return make(kernel, len(s.transitions)) }

// byRestarts holds a number for each count of restarts, or each power up to the most.
type byRestarts [chain.MaxRestarts + 1]float64

// add adds scale times the chance of each transition, given the odds of the passes
// that are to stop and of the one that finishes.
func (s *space) add(k kernel, scale float64, others *passOdds, last moveOdds) {
	var powers [wayCount]byRestarts
	for w, chance := range others {
		powers[w][0] = 1
		for n := 1; n <= s.restarts; n++ {
			powers[w][n] = powers[w][n-1] * chance
		}
	}
	for i := range s.transitions {
		t := &s.transitions[i]
		if last[t.last] == 0 {
			continue
		}
		power := func(w way) float64 { return powers[w][t.passes[w]] }
		moving := power(staysClean) * power(getsMarked) * power(staysMarked)
		stopping := power(stopsClean) * power(stopsMarked)
		k[i] += scale * last[t.last] * t.orders * moving * stopping
	}
}

// setFine makes k a stage's odds for a task that is to succeed: the pass that
// finishes is fine, and those that stop land no blind write.
func (s *space) setFine(k kernel, visits []visitOdds) {
	clear(k)
	for i := range visits {
		v := &visits[i]
		s.add(k, v.chance, &v.quiet, v.fineMoves())
	}
}

// setFinishing makes k a stage's odds for a task that finishes, right or wrong.
func (s *space) setFinishing(k kernel, visits []visitOdds) {
	clear(k)
	for i := range visits {
		v := &visits[i]
		s.add(k, v.chance, &v.all, v.all.moves())
	}
}

// setSpoiled makes k a stage's odds for a task that finishes but is wrong
// here: the last pass is spoiled, or an earlier one had landed already.
func (s *space) setSpoiled(k kernel, visits []visitOdds, scratch kernel) {
	clear(k)
	for i := range visits {
		v := &visits[i]
		s.add(k, v.chance, &v.all, v.spoiled)
		if v.all == v.quiet {
			continue
		}
		clear(scratch)
		s.add(scratch, v.chance, &v.all, v.fineMoves())
		s.add(scratch, -v.chance, &v.quiet, v.fineMoves())
		for j, landed := range scratch {
			k[j] += max(landed, 0)
		}
	}
}

func (k kernel) dot(other kernel) float64 {
	sum := 0.0
	for i, x := range k {
		sum += x * other[i]
	}
	return sum
}
