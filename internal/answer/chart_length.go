package answer

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

const lengthTitle = "Success by chain length"

// A lengthAxis draws curves of success as far as its end.
type lengthAxis float64

func lastLength(r *engine.Result) lengthAxis { return lengthAxis(r.ByLength[len(r.ByLength)-1].Steps) }

func (end lengthAxis) chart(title string) doc.Lines {
	return doc.Lines{Title: title, X: doc.Axis{Max: float64(end), Label: numfmt.Short, Whole: true}, Y: doc.Shares}
}

func (end lengthAxis) curve(r *engine.Result, pick func(engine.LengthPoint) float64) []doc.Point {
	points := make([]doc.Point, 0, len(r.ByLength))
	for _, p := range r.ByLength {
		if lengthAxis(p.Steps) <= end {
			points = append(points, doc.Point{X: float64(p.Steps), Y: pick(p)})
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

func presentMarker(r *engine.Result, ink doc.Tone) doc.Marker {
	return doc.Marker{Point: doc.Point{X: r.Settings.Get(engine.Steps), Y: r.Figures.Of(engine.Success).Value}, Shape: doc.Diamond, Tone: ink}
}

// LengthChart is success by chain length, over a baseline if there is one.
// With brief, the labels are for a narrow chart.
func LengthChart(sc scenarios.Scenario, r *engine.Result, behind *engine.Baseline, brief bool) doc.Lines {
	end := lastLength(r)
	chart := end.chart(Titled(lengthTitle, r.Figures))
	if hasBand(r) {
		chart.Series, chart.Bands = band(r, end.curve(r, asSetLow), end.curve(r, asSetHigh))
	}
	if behind != nil {
		chart.Series = append(chart.Series, doc.Series{Label: text.Shorten(behind.Name, 16), Points: end.curve(behind.Result, asSet), Tone: doc.Second})
	}
	noRecovery := doc.Series{Label: "no recovery", Points: end.curve(r, withNoRecovery), Tone: doc.Muted}
	other := doc.Series{Label: "checkpoint", Points: end.curve(r, withCheckpoint), Tone: doc.Good}
	inForce := doc.Series{Label: "restart", Points: end.curve(r, withRestart), Tone: doc.Accent}
	if last := r.ByLength[len(r.ByLength)-1]; last.Current.Value != last.Restart.Value {
		inForce, other = other, inForce
	}
	inForce.Main = true
	live := mergeCoinciding([]doc.Series{noRecovery, other, inForce})
	if len(live) == 1 && brief {
		live[0].Label = "recovery adds nothing"
		if r.Figures.Uncertain() {
			live[0].Label = "as set"
		}
	}
	chart.Series = append(chart.Series, live...)
	if sc.Observed != nil {
		if success, ok := sc.Observed.Figures[engine.Success]; ok {
			at := doc.Point{X: min(sc.Settings.Get(engine.Steps), float64(end)), Y: success}
			chart.Markers = append(chart.Markers, doc.Marker{Point: at, Shape: doc.Ring, Label: "observed", Tone: doc.Warning})
		}
	}
	chart.Markers = append(chart.Markers, presentMarker(r, doc.Strong))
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
func band(r *engine.Result, low, high []doc.Point) ([]doc.Series, []doc.Band) {
	if r.Figures.Uncertain() {
		return nil, []doc.Band{{Low: low, High: high}}
	}
	return []doc.Series{{Points: low, Tone: doc.Faint, Dotted: true}, {Points: high, Tone: doc.Faint, Dotted: true}}, nil
}

// mergeCoinciding draws curves that cannot be told apart as one, and says so.
func mergeCoinciding(series []doc.Series) []doc.Series {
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
func (c ModelComparison) LengthIsFree() bool {
	return !slices.ContainsFunc(c, func(b engine.Baseline) bool { return !LengthIsFree(b.Settings) })
}

// LengthChart has a curve for each column. The last is the one to look at.
func (c ModelComparison) LengthChart() doc.Lines {
	var end lengthAxis
	for _, column := range c {
		end = max(end, lastLength(column.Result))
	}
	chart := end.chart(lengthTitle)
	inks := []doc.Tone{doc.Second, doc.Warning, doc.Good, doc.Bad}
	for i, column := range c {
		series := doc.Series{Label: Titled(column.Name, column.Figures), Points: end.curve(column.Result, asSet), Tone: inks[i%len(inks)]}
		if i == len(c)-1 {
			series.Tone = doc.Accent
			series.Main = true
		}
		if series.Main && column.Figures.Uncertain() && column.Banded() {
			_, chart.Bands = band(column.Result, end.curve(column.Result, asSetLow), end.curve(column.Result, asSetHigh))
		}
		chart.Series = append(chart.Series, series)
		chart.Markers = append(chart.Markers, presentMarker(column.Result, series.Tone))
	}
	return chart
}
