package report

import (
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/plot"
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
	return title
}

// SweepChart is a result's Grid, where that has one axis.
func SweepChart(r *engine.Result) plot.Lines {
	axis, figure := r.Plot.Axes[0], r.Plot.Figure
	curve := func(pick func(engine.Estimate) float64) (points []plot.Point) {
		for i, e := range r.Grid.Values {
			points = append(points, plot.Point{X: axis.Values[i], Y: pick(e)})
		}
		return points
	}
	kind := axis.Key.Info().Kind
	chart := plot.Lines{
		Title: sweepTitle(r),
		X: plot.Axis{
			Min: axis.Values[0], Max: axis.Values[len(axis.Values)-1], Label: axis.Key.Format,
			Whole: kind == engine.Count || kind == engine.Switch || kind == engine.Choice,
		},
		Y: figureAxis(figure, r.Grid.Values),
	}
	if !r.Grid.Exact {
		chart.Series = band(curve(func(e engine.Estimate) float64 { return e.Low }), curve(func(e engine.Estimate) float64 { return e.High }))
	}
	chart.Series = append(chart.Series, plot.Series{Points: curve(func(e engine.Estimate) float64 { return e.Value }), Ink: plot.Accent, Main: true})
	if now := (plot.Point{X: r.Settings.Get(axis.Key), Y: r.Source(figure).Of(figure).Value}); now.X != engine.Unset && !math.IsNaN(now.Y) {
		chart.Markers = []plot.Marker{{Point: now, Shape: plot.Diamond, Ink: plot.Strong}}
	}
	return chart
}

// figureAxis holds 0 and all the values.
func figureAxis(figure engine.Figure, values []engine.Estimate) plot.Axis {
	low, high := 0.0, 0.0
	for _, e := range values {
		if !math.IsNaN(e.Value) {
			low = min(low, e.Value)
			high = max(high, e.Value)
		}
	}
	switch {
	case !figure.IsShare():
		return plot.Around(low, high, numfmt.Short)
	case high > 0.5:
		return plot.Shares
	}
	return plot.Around(0, high, plot.PercentLabel)
}

// SweepHeatmap is a result's Grid, where that has two axes.
func SweepHeatmap(r *engine.Result) plot.Heatmap {
	across, up := r.Plot.Axes[0], r.Plot.Axes[1]
	values := each(r.Grid.Values, func(e engine.Estimate) float64 { return e.Value })
	return plot.Heatmap{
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
