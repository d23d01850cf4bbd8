package exact

import "github.com/agentodds/agentodds/engine/internal/chain"

// A split is how many of a visit's branches end right, wrong and exhausted.
type split struct{ right, wrong, stop int }

// verdict returns right, wrong or stop, by how the step ends with that split.
func verdict[T any](r *chain.Rules, s split, right, wrong, stop T) T {
	switch {
	case s.right+s.wrong < r.Quorum:
		return stop
	case s.wrong == 0, r.Vote && s.right > s.wrong:
		return right
	}
	return wrong
}

// eachSplit reports the chance of each split, where the branches are independent and alike.
func eachSplit(branches int, one outcome, report func(split, float64)) {
	var powers [chain.MaxBranches + 1]outcome
	powers[0] = outcome{1, 1, 1}
	for n := range branches {
		p := powers[n]
		powers[n+1] = outcome{p.right * one.right, p.wrong * one.wrong, p.stop * one.stop}
	}
	for stop := range branches + 1 {
		for wrong := range branches - stop + 1 {
			right := branches - stop - wrong
			orders := choose(branches, stop) * choose(branches-stop, wrong)
			report(split{right, wrong, stop}, orders*powers[right].right*powers[wrong].wrong*powers[stop].stop)
		}
	}
}

// ofBranches combines the odds of one branch into those of the visit; smooth is the branch's outcomes with no
// hop. A step with branches does not write. Hops and time are left out.
func ofBranches(r *chain.Rules, one *visitOdds, smooth outcome) visitOdds {
	n := float64(r.Branches)
	v := visitOdds{chance: one.chance, attempts: n * one.attempts, cost: n * one.cost}
	for slot := range v.tried {
		v.tried[slot] = n * one.tried[slot]
		v.resolved[slot] = n * one.resolved[slot]
	}
	eachSplit(r.Branches, outcome{one.quietRight.chance, one.quietWrong.chance, one.quietStop.chance}, func(s split, chance float64) {
		e := verdict(r, s, &v.quietRight, &v.quietWrong, &v.quietStop)
		e.chance += chance
		for kind := range e.spent {
			spent := float64(s.right)*one.quietRight.meanSpent(kind) + float64(s.wrong)*one.quietWrong.meanSpent(kind) + float64(s.stop)*one.quietStop.meanSpent(kind)
			e.spent[kind] += chance * spent
		}
	})
	v.fine = v.quietRight
	v.quietMove.chance = v.quietRight.chance + v.quietWrong.chance
	for kind := range v.quietMove.spent {
		v.quietMove.spent[kind] = v.quietRight.spent[kind] + v.quietWrong.spent[kind]
	}
	var allSmooth outcome
	eachSplit(r.Branches, smooth, func(s split, chance float64) {
		*verdict(r, s, &allSmooth.right, &allSmooth.wrong, &allSmooth.stop) += chance
	})
	v.setWays(outcome{}, 0, allSmooth)
	return v
}
