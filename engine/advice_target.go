package engine

import (
	"math"
	"slices"
	"sort"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// Reach is the least change of one setting alone that meets the target or,
// if none does, the change that comes closest: the setting's ceiling. It moves
// the chain's value, as a slider does, and not the steps' own.
type Reach struct {
	Move
	Reached bool
}

// shareGrain is how finely a share is searched: 0.01 points.
const shareGrain = 1e-4

func reaches(g gauge, s Settings, target float64) []Reach {
	var all []Reach
	for _, row := range ranked(func(r *adviceRoles) bool { return r.toTry != nil }) {
		if values := valuesToTry(&s, row.key); len(values) > 1 {
			all = append(all, g.reach(s, row.key, values, target))
		}
	}
	return all
}

// valuesToTry runs from the present value of k in the direction that helps.
func valuesToTry(s *Settings, k Key) []float64 {
	now := []float64{s.values[k]}
	if !s.isSet(k) || s.Unreached(k) == s.count(Steps) {
		return now
	}
	return append(now, keyTable[k].advised.toTry(s, k)...)
}

// A valueLister gives the values of k beyond the present one, the nearest first.
type valueLister func(s *Settings, k Key) []float64

// towards lists the multiples of grain after now, as far as end.
func towards(now, end, grain float64) (values []float64) {
	direction := math.Copysign(1, end-now)
	for i := math.Floor(direction*now/grain+1e-6) + 1; i <= direction*end/grain+1e-6; i++ {
		values = append(values, math.Round(direction*i*grain*1e6)/1e6+0)
	}
	return values
}

func grainOf(k Key) float64 {
	if keyTable[k].Kind == Share {
		return shareGrain
	}
	return 1
}

func upward(s *Settings, k Key) []float64 { return towards(s.values[k], keyTable[k].Max, grainOf(k)) }

func downward(s *Settings, k Key) []float64 { return towards(s.values[k], keyTable[k].Min, grainOf(k)) }

func fewerSteps(s *Settings, k Key) []float64 {
	if s.named != nil {
		return nil
	}
	return downward(s, k)
}

func smallerScale(s *Settings, k Key) []float64 {
	if oneStepSuccess(s) {
		return nil
	}
	return towards(s.values[k], 0, max(0.001, math.Ceil(s.values[k])/1000))
}

// closerCheckpoints takes fewer of them for the smaller change.
func closerCheckpoints(s *Settings, k Key) (values []float64) {
	for every := s.values[Steps] - 1; every >= 1; every-- {
		if s.values[k] == 0 || every < s.values[k] {
			values = append(values, every)
		}
	}
	return values
}

func keyedWrite(s *Settings, k Key) []float64 {
	if s.values[k] != writeBlind {
		return nil
	}
	return []float64{writeKeyed}
}

func upToWorstCost(s *Settings, k Key) []float64 {
	return upToEnough(s, k, s.with(k, Unset).resolve().WorstCase().Cost)
}

func upToWorstTime(s *Settings, k Key) []float64 {
	return upToEnough(s, k, s.with(k, Unset).resolve().WorstCase().Seconds)
}

// upToEnough goes just past enough, in steps of its fourth digit.
func upToEnough(s *Settings, k Key, enough float64) []float64 {
	most := keyTable[k].Max
	end := min(enough, most)
	if end <= s.values[k] {
		return nil
	}
	grain := max(math.Pow10(int(math.Floor(math.Log10(end)))-3), 1e-6)
	return towards(s.values[k], min(end+grain, most), grain)
}

// reach scans the values in strides, and bisects the first stride that meets
// the target. A simulated success meets it only with its whole interval.
func (g gauge) reach(s Settings, k Key, values []float64, target float64) Reach {
	strides := 16
	if keyTable[k].advised.unsteady && !s.Limited() {
		strides = 100
	}
	stride := (len(values) + strides - 1) / strides
	success := func(i int) Estimate { return g.success(s.with(k, values[i])) }
	best := 0
	ceiling := math.Inf(-1)
	reached := false
	for before, i := -1, 0; before < len(values)-1; before, i = i, min(i+stride, len(values)-1) {
		got := success(i)
		reached = meets(got.Low, target)
		if reached {
			best = before + 1 + sort.Search(i-before-1, func(j int) bool { return meets(success(before+1+j).Low, target) })
			break
		}
		if numfmt.Tidy(got.Value) > ceiling {
			best = i
			ceiling = numfmt.Tidy(got.Value)
		}
	}
	moved := s.with(k, values[best])
	return Reach{Move{Key: k, Text: keyTable[k].Title + " " + moved.Format(k), Settings: moved, Figures: g.figures(moved)}, reached}
}

// Reachable reports whether any one setting, or any policy, meets the target.
func (a *Advice) Reachable() bool {
	return slices.ContainsFunc(a.ToTarget, func(r Reach) bool { return r.Reached }) || a.Search != nil && a.Search.Cheapest != nil
}
