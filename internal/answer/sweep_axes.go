package answer

import (
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// SweepAxes are those of a chart over one setting, or of a heatmap over two.
func SweepAxes(s engine.Settings, keys ...engine.Key) []engine.Axis {
	if len(keys) == 2 && keys[0] != keys[1] {
		return []engine.Axis{axisOf(s, keys[0], 20), axisOf(s, keys[1], 10)}
	}
	return []engine.Axis{axisOf(s, keys[0], 50)}
}

// axisOf spans the values of a setting that are worth a look from the present
// one, with at most about that many gaps.
func axisOf(s engine.Settings, k engine.Key, gaps int) engine.Axis {
	const fewStops = 11
	info, now := k.Info(), s.Get(k)
	stops := slices.DeleteFunc(slices.Clone(info.Stops), func(v float64) bool { return v == engine.Unset })
	last := stops[len(stops)-1]
	axis := engine.Axis{Key: k}
	switch {
	case k == engine.Steps && !LengthIsFree(s):
		axis.Values = []float64{now}
	case len(stops) <= fewStops && now <= last:
		axis.Values = stops
	case k == engine.StepSuccess:
		// A long chain is lost long before its steps are at 0%.
		failing := max(3*(1-now), 4/s.Get(engine.Steps))
		axis.Values = evenly(1-min(doc.RoundUp(failing), 1), 1, gaps)
	case info.Kind == engine.Share:
		axis.Values = evenly(0, max(last, now), gaps)
	case now <= 0: // there is no value to go by
		axis.Values = thinned(stops, gaps)
	case info.Kind == engine.Count:
		top := min(doc.RoundUp(max(3*now, 10)), info.Max)
		axis.Values = atLeast(info.Min, evenly(0, top, min(gaps, int(top))), math.Round)
	default:
		axis.Values = atLeast(info.Min, evenly(0, min(doc.RoundUp(3*now), info.Max), gaps), numfmt.Tidy)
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

// SureOfAxes takes the doubt from the settings that are swept, as from any value that a flag gives.
func SureOfAxes(s engine.Settings, axes []engine.Axis) engine.Settings {
	for _, axis := range axes {
		s = s.Certain(axis.Key)
	}
	return s
}

// Typed writes a value with all its digits, as a flag takes it.
func Typed(k engine.Key, value float64) string {
	switch kind := k.Info().Kind; {
	case value == engine.Unset, kind == engine.Choice, kind == engine.Switch:
		return k.Format(value)
	case kind == engine.Share:
		return doc.PercentLabel(value)
	}
	return numfmt.Plain(value)
}

// TypedValues writes an axis as --vary takes it: as FROM:TO:STEP where that is shorter.
func TypedValues(axis engine.Axis) string {
	const fewValues = 5
	values, typed := axis.Values, func(value float64) string { return Typed(axis.Key, value) }
	gaps := len(values) - 1
	if len(values) > fewValues && values[0] != engine.Unset && slices.Equal(values, evenly(values[0], values[gaps], gaps)) {
		return typed(values[0]) + ":" + typed(values[gaps]) + ":" + typed(numfmt.Tidy((values[gaps]-values[0])/float64(gaps)))
	}
	return strings.Join(each(values, typed), ",")
}
