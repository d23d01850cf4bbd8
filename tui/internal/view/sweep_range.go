package view

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

// axisOf spans the values of a setting that are worth a look from the present
// one, with at most about that many gaps.
func axisOf(s engine.Settings, k engine.Key, gaps int) engine.Axis {
	const fewStops = 11
	info, now := k.Info(), s.Get(k)
	stops := slices.DeleteFunc(slices.Clone(info.Stops), func(v float64) bool { return v == engine.Unset })
	last := stops[len(stops)-1]
	axis := engine.Axis{Key: k}
	switch {
	case k == engine.Steps && !scene.LengthIsFree(s):
		axis.Values = []float64{now}
	case len(stops) <= fewStops && now <= last:
		axis.Values = stops
	case k == engine.StepSuccess:
		// A long chain is lost long before its steps are at 0%.
		failing := max(3*(1-now), 4/s.Get(engine.Steps))
		axis.Values = evenly(1-min(plot.RoundUp(failing), 1), 1, gaps)
	case info.Kind == engine.Share:
		axis.Values = evenly(0, max(last, now), gaps)
	case now <= 0: // there is no value to go by
		axis.Values = thinned(stops, gaps)
	case info.Kind == engine.Count:
		top := min(plot.RoundUp(max(3*now, 10)), info.Max)
		axis.Values = atLeast(info.Min, evenly(0, top, min(gaps, int(top))), math.Round)
	default:
		axis.Values = atLeast(info.Min, evenly(0, min(plot.RoundUp(3*now), info.Max), gaps), numfmt.Tidy)
	}
	return axis
}

func evenly(from, to float64, gaps int) []float64 {
	values := make([]float64, gaps+1)
	for i := range values {
		values[i] = numfmt.Tidy(from + (to-from)*float64(i)/float64(gaps))
	}
	return values
}

// atLeast rounds the values, raises those that are too low, and drops any that then repeat.
func atLeast(least float64, values []float64, round func(float64) float64) []float64 {
	for i, value := range values {
		values[i] = max(round(value), least)
	}
	return slices.Compact(values)
}

func thinned(stops []float64, gaps int) []float64 {
	last := len(stops) - 1
	if last <= gaps*3/2 {
		return stops
	}
	values := make([]float64, gaps+1)
	for i := range values {
		values[i] = stops[i*last/gaps]
	}
	return values
}
