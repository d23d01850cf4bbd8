package report

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

const lengthTitle = "Success by chain length"

// A lengthAxis draws curves of success as far as its end.
type lengthAxis float64

func lastLength(r *engine.Result) lengthAxis { return lengthAxis(r.ByLength[len(r.ByLength)-1].Steps) }

func (end lengthAxis) chart(title string) plot.Lines {
	return plot.Lines{Title: title, X: plot.Axis{Max: float64(end), Label: numfmt.Short, Whole: true}, Y: plot.Shares}
}

func (end lengthAxis) curve(r *engine.Result, pick func(engine.LengthPoint) float64) []plot.Point {
	points := make([]plot.Point, 0, len(r.ByLength))
	for _, p := range r.ByLength {
		if lengthAxis(p.Steps) <= end {
			points = append(points, plot.Point{X: float64(p.Steps), Y: pick(p)})
		}
	}
	return points
}

func asSet(p engine.LengthPoint) float64          { return p.Current.Value }
func asSetLow(p engine.LengthPoint) float64       { return p.Current.Low }
func asSetHigh(p engine.LengthPoint) float64      { return p.Current.High }
func withRestart(p engine.LengthPoint) float64    { return p.Restart.Value }
func withCheckpoint(p engine.LengthPoint) float64 { return p.Checkpoint.Value }
func withNoRecovery(p engine.LengthPoint) float64 { return p.NoRecovery }

func presentMarker(r *engine.Result, ink plot.Ink) plot.Marker {
	return plot.Marker{Point: plot.Point{X: r.Settings.Get(engine.Steps), Y: r.Figures.Of(engine.Success).Value}, Shape: plot.Diamond, Ink: ink}
}

// LengthChart is success by chain length, over a baseline if there is one.
// With brief, the labels are for a narrow chart.
func LengthChart(sc scenarios.Scenario, r *engine.Result, behind *engine.Baseline, brief bool) plot.Lines {
	end := lastLength(r)
	chart := end.chart(Titled(lengthTitle, r.Figures))
	if hasBand(r) {
		chart.Series, chart.Bands = band(r, end.curve(r, asSetLow), end.curve(r, asSetHigh))
	}
	if behind != nil {
		chart.Series = append(chart.Series, plot.Series{Label: text.Shorten(behind.Name, 16), Points: end.curve(behind.Result, asSet), Ink: plot.Second})
	}
	noRecovery := plot.Series{Label: "no recovery", Points: end.curve(r, withNoRecovery), Ink: plot.Muted}
	other := plot.Series{Label: "checkpoint", Points: end.curve(r, withCheckpoint), Ink: plot.Good}
	inForce := plot.Series{Label: "restart", Points: end.curve(r, withRestart), Ink: plot.Accent}
	if last := r.ByLength[len(r.ByLength)-1]; last.Current.Value != last.Restart.Value {
		inForce, other = other, inForce
	}
	inForce.Main = true
	live := mergeCoinciding([]plot.Series{noRecovery, other, inForce})
	if len(live) == 1 && brief {
		live[0].Label = "recovery adds nothing"
		if r.Figures.Uncertain() {
			live[0].Label = "as set"
		}
	}
	chart.Series = append(chart.Series, live...)
	if sc.Observed != nil {
		if success, ok := sc.Observed.Figures[engine.Success]; ok {
			at := plot.Point{X: min(sc.Settings.Get(engine.Steps), float64(end)), Y: success}
			chart.Markers = append(chart.Markers, plot.Marker{Point: at, Shape: plot.Ring, Label: "observed", Ink: plot.Warning})
		}
	}
	chart.Markers = append(chart.Markers, presentMarker(r, plot.Strong))
	return chart
}

// hasBand reports whether the curves' points have ends of their own.
func hasBand(r *engine.Result) bool {
	if r.Figures.Uncertain() {
		return r.Banded()
	}
	return r.Figures.Basis(engine.Success) == stats.Simulated
}

// band shades a range, and gives the interval of a simulation only its edges.
func band(r *engine.Result, low, high []plot.Point) ([]plot.Series, []plot.Band) {
	if r.Figures.Uncertain() {
		return nil, []plot.Band{{Low: low, High: high}}
	}
	return []plot.Series{{Points: low, Ink: plot.Faint, Dotted: true}, {Points: high, Ink: plot.Faint, Dotted: true}}, nil
}

// mergeCoinciding draws curves that cannot be told apart as one, and says so.
func mergeCoinciding(series []plot.Series) []plot.Series {
	const apart = 0.015
	for upper := len(series) - 1; upper > 0; upper-- {
		gap := 0.0
		for i, p := range series[upper].Points {
			gap = max(gap, math.Abs(p.Y-series[upper-1].Points[i].Y))
		}
		if gap < apart {
			series[upper].Label += " ≈ " + series[upper-1].Label
			series = slices.Delete(series, upper-1, upper)
		}
	}
	return series
}

// LengthIsFree reports whether it is in every column.
func (c Comparison) LengthIsFree() bool {
	return !slices.ContainsFunc(c, func(b engine.Baseline) bool { return !LengthIsFree(b.Settings) })
}

// LengthChart has a curve for each column. The last is the one to look at.
func (c Comparison) LengthChart() plot.Lines {
	var end lengthAxis
	for _, column := range c {
		end = max(end, lastLength(column.Result))
	}
	chart := end.chart(lengthTitle)
	inks := []plot.Ink{plot.Second, plot.Warning, plot.Good, plot.Bad}
	for i, column := range c {
		series := plot.Series{Label: Titled(column.Name, column.Figures), Points: end.curve(column.Result, asSet), Ink: inks[i%len(inks)]}
		if i == len(c)-1 {
			series.Ink = plot.Accent
			series.Main = true
		}
		if series.Main && column.Figures.Uncertain() && column.Banded() {
			_, chart.Bands = band(column.Result, end.curve(column.Result, asSetLow), end.curve(column.Result, asSetHigh))
		}
		chart.Series = append(chart.Series, series)
		chart.Markers = append(chart.Markers, presentMarker(column.Result, series.Ink))
	}
	return chart
}
