package stats

import "math"

// bets are the shares of their wealth that five gamblers stake on each value.
var bets = [...]float64{0.1, 0.2, 0.4, 0.6, 0.8}

// winningWealth is what a fair game ever reaches with a chance of 2.5% at most, by Ville's inequality.
const winningWealth = 40

// A Sequence bounds the mean of values that are 0, ½ or 1. Its 95% interval holds at all times at once, so
// it may be watched, and stopped at will. The zero Sequence has seen nothing.
//
// A mean m is ruled out as too low once the average over the bets λ of Π(1 + λ(x − m)/m) has reached 40,
// and as too high by the mirror.
type Sequence struct {
	above, below side // below has each value as 1 − x
}

type side struct {
	counts   [3]float64 // of 0, ½ and 1
	ruledOut float64    // every mean up to this is too low
}

// Add counts a value of that many halves.
func (s *Sequence) Add(halves int) {
	s.above.add(halves)
	s.below.add(2 - halves)
}

// Interval is the mean so far, and all that has never been ruled out. The mean may lie outside.
func (s Sequence) Interval() Estimate {
	n := s.above.counts
	return Estimate{Value: (n[1]/2 + n[2]) / (n[0] + n[1] + n[2]), Low: s.above.ruledOut, High: 1 - s.below.ruledOut}
}

// add searches by halving, since wealth falls as m rises.
func (s *side) add(halves int) {
	s.counts[halves]++
	if s.wealth(s.ruledOut) < winningWealth {
		return
	}
	for open := 1.0; open-s.ruledOut > 1e-10; {
		middle := (s.ruledOut + open) / 2
		if s.wealth(middle) >= winningWealth {
			s.ruledOut = middle
		} else {
			open = middle
		}
	}
}

func (s side) wealth(m float64) (mean float64) {
	m = max(m, 1e-300)
	for _, bet := range bets {
		growth := 0.0
		for halves, count := range s.counts {
			growth += count * math.Log1p(bet*(float64(halves)/2-m)/m)
		}
		mean += math.Exp(growth) / float64(len(bets))
	}
	return mean
}
