package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
)

func sweepTitle(r *engine.Result) string {
	axes := r.Plot.Axes
	title := r.Plot.Figure.Title() + " by " + strings.ToLower(axes[0].Key.Info().Title)
	if len(axes) == 2 {
		title += " (→) and " + strings.ToLower(axes[1].Key.Info().Title) + " (↑)"
	}
	if !r.Grid.Exact {
		title += ", simulated"
	}
	if r.Figures.Uncertain() && len(axes) == 2 {
		title += ", at the sliders"
	}
	return title
}

// SweepChart is a result's Grid, where that has one axis.
func SweepChart(r *engine.Result) doc.Lines { return sweepChart(r, r.Grid.Values[:worthShowing(r)]) }

func sweepChart(r *engine.Result, values []engine.Estimate) doc.Lines {
	axis, figure := r.Plot.Axes[0], r.Plot.Figure
	curve := func(pick func(engine.Estimate) float64) (points []doc.Point) {
		for i, e := range values {
			points = append(points, doc.Point{X: axis.Values[i], Y: pick(e)})
		}
		return points
	}
	kind := axis.Key.Info().Kind
	chart := doc.Lines{
		Title: sweepTitle(r),
		X: doc.Axis{
			Min: axis.Values[0], Max: axis.Values[len(values)-1], Label: axis.Key.Format,
			Whole: kind == engine.Count || kind == engine.Switch || kind == engine.Choice,
		},
		Y: figureAxis(figure, values),
	}
	if r.Grid.Ranged {
		chart.Y = bandAxis(figure, values)
	}

	if r.Grid.Ranged || !r.Grid.Exact && !r.Figures.Uncertain() {
		chart.Bands = []doc.Band{{Low: curve(func(e engine.Estimate) float64 { return e.Low }), High: curve(func(e engine.Estimate) float64 { return e.High })}}
	}
	chart.Series = append(chart.Series, doc.Series{Points: curve(func(e engine.Estimate) float64 { return e.Value }), Tone: toneOf(figure), Main: true})
	if now := (doc.Point{X: r.Settings.Get(axis.Key), Y: r.Source(figure).Of(figure).Value}); now.X != engine.Unset && !math.IsNaN(now.Y) {
		chart.Markers = []doc.Marker{{Point: now, Shape: doc.Diamond, Tone: doc.Strong}}
	}
	return chart
}

// toneOf is that of an outcome, or else neutral.
func toneOf(figure engine.Figure) doc.Tone {
	return cmp.Or(map[engine.Figure]doc.Tone{engine.Success: doc.Good, engine.SilentWrong: doc.Warning, engine.GivenUp: doc.Bad}[figure], doc.Accent)
}

// worthShowing is how many values of a sweep to show. A setting that is off has
// no value to set the range by, so most of a long flat end is left out.
func worthShowing(r *engine.Result) int {
	const fewValues = 11
	axis, values := r.Plot.Axes[0], r.Grid.Values
	if r.Settings.Get(axis.Key) > 0 || axis.Key.Info().Kind == engine.Share || len(values) <= fewValues {
		return len(values)
	}
	scale, end := rangeOf(values), values[len(values)-1]
	flatFrom := len(values) - 1
	for flatFrom > 0 && math.Abs(values[flatFrom-1].Value-end.Value) <= max(0.01*(scale.Max-scale.Min), 2*end.Margin()) {
		flatFrom--
	}
	shown, _ := slices.BinarySearch(axis.Values, 2*axis.Values[flatFrom])
	return min(max(shown+1, fewValues), len(values))
}

func rangeOf(values []engine.Estimate) doc.Axis {
	return doc.Spanning(each(values, func(e engine.Estimate) float64 { return e.Value }), nil)
}

// SweepVerdict says where the figure stands, and how far it ranges over the chart.
func SweepVerdict(r *engine.Result) string {
	if n := r.Grid.Overloaded; n > 0 {
		return fmt.Sprintf("%s At %d of the %d points the queue keeps growing.", sweptRange(r), n, len(r.Grid.Values))
	}
	return sweptRange(r)
}

// AxesAt says where the settings stand on each axis: "retries at 1 and detector recall at 80%".
func AxesAt(s engine.Settings, axes []engine.Axis) string {
	return strings.Join(each(axes, func(a engine.Axis) string { return titleOf(a.Key) + " at " + s.Format(a.Key) }), " and ")
}

func sweptRange(r *engine.Result) string {
	figure, values := r.Plot.Figure, r.Grid.Values
	if len(r.Plot.Axes) == 1 {
		values = values[:worthShowing(r)]
	}
	now := fmt.Sprintf("%s is %s with %s.", figure.Title(), Stated(r.Source(figure), figure), AxesAt(r.Settings, r.Plot.Axes))
	scale := rangeOf(values)
	least, most := figure.Format(scale.Min), figure.Format(scale.Max)
	switch why := r.Settings.Inert(r.Plot.Axes[0].Key); {
	case figure.IsTime() && !r.Settings.Timed():
		return "The runs record no time. Set the attempt time, or press m for another figure."
	case why != "" && len(r.Plot.Axes) == 1:
		return now + " No effect: " + why + "."
	case math.IsNaN(scale.Min):
		return now
	case r.Figures.Uncertain() && least != most:
		return now + " At the sliders' values it goes from " + least + " to " + most + "."
	case r.Figures.Uncertain():
		return now
	case least == most:
		return now + " It is " + least + " all along; m picks another figure."
	case !r.Grid.Exact:
		return now + " It ranges from about " + least + " to " + most + "."
	}
	return now + " It ranges from " + least + " to " + most + "."
}

// figureAxis holds the values and their margins. It starts at 0, unless a share's change
// is large beside its distance from 100%, and too small to see from 0.
func figureAxis(figure engine.Figure, values []engine.Estimate) doc.Axis {
	const visible = 0.1 // of a distance
	scale, margin := rangeOf(values), 0.0
	for _, e := range values {
		if half := e.Margin(); half > margin && !math.IsInf(half, 0) {
			margin = half
		}
	}
	low, high := scale.Min-margin, scale.Max+margin
	label := numfmt.Short
	if figure.IsShare() {
		low, high = max(low, 0), min(high, 1)
		label = doc.PercentLabel
	}
	switch spread := scale.Max - scale.Min; {
	case figure.IsShare() && spread < visible*scale.Max && spread > max(visible*(1-scale.Min), 4*margin, 1e-6):
		return doc.Around(low, high, label)
	case figure.IsShare() && high > 0.5:
		return doc.Shares
	}
	return doc.Around(min(low, 0), max(high, 0), label)
}

// bandAxis holds the whole of each value's range.
func bandAxis(figure engine.Figure, values []engine.Estimate) doc.Axis {
	var ends []engine.Estimate
	for _, e := range values {
		ends = append(ends, stats.Around(e.Low, 0), stats.Around(e.High, 0))
	}
	return figureAxis(figure, ends)
}

// SweepHeatmap is a result's Grid, where that has two axes.
func SweepHeatmap(r *engine.Result) doc.Heatmap {
	across, up := r.Plot.Axes[0], r.Plot.Axes[1]
	values := each(r.Grid.Values, func(e engine.Estimate) float64 { return e.Value })
	return doc.Heatmap{
		Title:   sweepTitle(r),
		Columns: each(across.Values, across.Key.Format),
		Rows:    each(up.Values, up.Key.Format),
		Values:  slices.Collect(slices.Chunk(values, len(up.Values))),
		Format:  r.Plot.Figure.Format,
		Column:  nearestToNow(r.Settings, across),
		Row:     nearestToNow(r.Settings, up),
	}
}

func nearestToNow(s engine.Settings, axis engine.Axis) (nearest int) {
	now := s.Get(axis.Key)
	if now == engine.Unset { // no limit is nearest to the loosest one
		now = axis.Values[len(axis.Values)-1]
	}
	for i, value := range axis.Values {
		if math.Abs(value-now) < math.Abs(axis.Values[nearest]-now) {
			nearest = i
		}
	}
	return nearest
}
