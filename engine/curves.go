package engine

import (
	"context"
	"slices"
	"sort"

	"github.com/agentodds/agentodds/engine/internal/exact"
)

// LengthPoint is the success of a chain of one length. For Uncertain settings,
// the ends of each estimate come to hold its range.
type LengthPoint struct {
	Steps      int
	Current    Estimate // with the checkpoints as they are set
	Restart    Estimate // with none
	Checkpoint Estimate // with those that are set or, if none is, one after every step
	NoRecovery float64
}

// Horizon is the longest chain whose success still meets a target.
type Horizon struct {
	Target    float64
	Steps     int
	Low, High int  // the interval, where success is simulated or uncertain
	OrMore    bool // no longer chain was tried
}

var horizonTargets = []float64{0.5, 0.8, 0.9}

// curveEnd is the length that the curves run to. It moves in few steps, so
// that the chart holds still while a slider moves.
func curveEnd(s *Settings) int {
	steps := s.count(Steps)
	switch {
	case s.named != nil:
		return steps
	case steps < 10:
		return 20
	case steps <= 100:
		return 100
	case steps <= 250:
		return 250
	case steps <= 500:
		return 500
	}
	return maxSteps
}

// prefixesSuffice reports whether one walk gives the success at every length.
// It does not where a replan's time, which grows with the steps after it,
// decides whether the next retry outlasts an outage.
func prefixesSuffice(s *Settings) bool {
	return !s.lacksClosedForm() && (!s.has(Policy, replanFirst) || !s.uses(Replans) || !s.uses(Outage))
}

func (sp sampler) byLength(s Settings, lengths []int, current Estimate) []LengthPoint {
	longest := s.prefix(curveEnd(&s))
	without, with := longest.withoutCheckpoints(), longest
	if !s.HasCheckpoints() {
		with = longest.with(Checkpoint, 1)
	}
	inOneWalk := prefixesSuffice(&s)
	return lengthPoints(s, longest, lengths, sp.curve(without, lengths, inOneWalk), sp.curve(with, lengths, inOneWalk), current)
}

// pendingCurves returns placeholder curves: only the present length and the no-recovery curve are set.
func pendingCurves(s Settings, current Estimate) []LengthPoint {
	lengths := curveLengths(&s)
	unknown := slices.Repeat([]Estimate{undefined}, len(lengths))
	return lengthPoints(s, s.prefix(curveEnd(&s)), lengths, unknown, slices.Clone(unknown), current)
}

func lengthPoints(s, longest Settings, lengths []int, restart, checkpoint []Estimate, current Estimate) []LengthPoint {
	asSet := restart
	if s.HasCheckpoints() {
		asSet = checkpoint
	}
	asSet[slices.Index(lengths, s.count(Steps))] = current
	noRecovery := longest.resolve().NoRecoveryByLength()
	points := make([]LengthPoint, len(lengths))
	for i, steps := range lengths {
		points[i] = LengthPoint{steps, asSet[i], restart[i], checkpoint[i], noRecovery[steps-1]}
	}
	return points
}

// curveLengths lists the lengths to plot: all of them if one pass gives them, and otherwise a selection.
func curveLengths(s *Settings) []int {
	end := curveEnd(s)
	if s.isSet(Arrivals) {
		return lengthsUnderLoad(s, end)
	}
	lengths := make([]int, 0, end)
	spread := []int{1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 40, 50, 75, 100, 150, 200, 250, 350, 500, 750}
	for steps, every := 1, prefixesSuffice(s) || end <= 12; steps <= end; steps++ {
		if every || steps == end || steps == s.count(Steps) || slices.Contains(spread, steps) {
			lengths = append(lengths, steps)
		}
	}
	return lengths
}

// lengthsUnderLoad lists fewer lengths, since each needs whole runs, and drops those whose runs are too large.
func lengthsUnderLoad(s *Settings, end int) []int {
	const mostCalls = 1e6 // in a run
	now, size := s.count(Steps), runSize(s)
	lengths := slices.DeleteFunc([]int{1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 250, 500, end}, func(steps int) bool {
		return steps > end || size*float64(steps)/float64(now) > mostCalls
	})
	lengths = append(lengths, 1, now)
	slices.Sort(lengths)
	return slices.Compact(lengths)
}

func (sp sampler) curve(s Settings, lengths []int, inOneWalk bool) []Estimate {
	curve := make([]Estimate, len(lengths))
	if inOneWalk {
		success := exact.SuccessByLength(s.resolve())
		for i, steps := range lengths {
			curve[i] = exactly(success[steps-1])
		}
		return curve
	}
	for i, steps := range lengths {
		curve[i] = sp.success(s.prefix(steps))
	}
	return curve
}

func (sp sampler) horizons(s Settings, known []LengthPoint) []Horizon {
	end := maxSteps
	switch {
	case s.named != nil:
		end = s.count(Steps)
	case s.isSet(Arrivals):
		end = known[len(known)-1].Steps
	}
	seen := map[int]*Estimate{}
	var beyond []float64
	success := func(steps int) Estimate {
		i, isKnown := slices.BinarySearchFunc(known, steps, func(p LengthPoint, steps int) int { return p.Steps - steps })
		switch {
		case isKnown:
			return known[i].Current
		case seen[steps] != nil:
			return *seen[steps]
		case !prefixesSuffice(&s):
			seen[steps] = new(sp.success(s.prefix(steps)))
			return *seen[steps]
		case beyond == nil:
			beyond = exact.SuccessByLength(s.prefix(end).resolve())
		}
		return exactly(beyond[steps-1])
	}
	var horizons []Horizon
	for _, target := range horizonTargets {
		longest := func(part func(Estimate) float64) int {
			return longestMeeting(end, known[len(known)-1].Steps, func(steps int) bool { return meets(part(success(steps)), target) })
		}
		h := Horizon{Target: target}
		h.Steps = longest(func(e Estimate) float64 { return e.Value })
		h.Low = min(h.Steps, longest(func(e Estimate) float64 { return e.Low }))
		h.High = max(h.Steps, longest(func(e Estimate) float64 { return e.High }))
		h.OrMore = h.Steps == end
		horizons = append(horizons, h)
	}
	return horizons
}

// longestMeeting bisects the lengths up to end, trying those up to near first.
func longestMeeting(end, near int, good func(steps int) bool) int {
	if !good(near) {
		end = near
	}
	return sort.Search(end, func(i int) bool { return !good(i + 1) })
}

// meets allows for rounding: one step at 90% meets a target of 90%.
func meets(share, target float64) bool {
	if target >= 1 {
		return share >= 1
	}
	return share >= target-1e-12
}

// bands are the curves and horizons with their ranges over the draws.
type bands struct {
	byLength []LengthPoint
	horizons []Horizon
}

// newBands returns nil if ctx ends first.
func newBands(ctx context.Context, m *meter, s Settings, byLength []LengthPoint, horizons []Horizon) *bands {
	s = s.Certain(Steps) // the curves have a point for each length
	lengths, n := curveLengths(&s), affordableDraws(s, 1)
	if s.lacksClosedForm() {
		n = fewestDraws
	}
	g := newSampler(ctx, perDraw)
	drawn := eachDraw(ctx, m, s, n, func(_ int, drawn Settings) bands {
		points := g.byLength(drawn, lengths, g.success(drawn))
		return bands{points, g.horizons(drawn, points)}
	})
	if drawn == nil {
		return nil
	}
	b := &bands{slices.Clone(byLength), slices.Clone(horizons)}
	for i := range b.byLength {
		p := &b.byLength[i]
		p.Current = widenBy(p.Current, drawn, func(d bands) float64 { return d.byLength[i].Current.Value })
		p.Restart = widenBy(p.Restart, drawn, func(d bands) float64 { return d.byLength[i].Restart.Value })
		p.Checkpoint = widenBy(p.Checkpoint, drawn, func(d bands) float64 { return d.byLength[i].Checkpoint.Value })
		for _, e := range []*Estimate{&p.Current, &p.Restart, &p.Checkpoint} {
			*e = s.counted.include(*e, Success)
		}
	}
	for i := range b.horizons {
		h := &b.horizons[i]
		steps := widenBy(exactly(float64(h.Steps)).Within(float64(h.Low), float64(h.High)), drawn, func(d bands) float64 { return float64(d.horizons[i].Steps) })
		h.Low, h.High = int(steps.Low), int(steps.High+0.5)
		if success, counted := s.counted.of(Success); counted && success[0] < h.Target {
			h.Low = 0
		}
	}
	return b
}
