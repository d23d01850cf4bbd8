package exact

import "github.com/agentodds/agentodds/engine/internal/chain"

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
