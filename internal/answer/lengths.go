package answer

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

const lengthTitle = "Success by chain length"

// LengthTitle is that of LengthChart.
func LengthTitle(f *engine.Figures) string { return Titled(lengthTitle, f) }

// A lengthAxis draws curves of success as far as its end.
type lengthAxis float64

func lastLength(r *engine.Result) lengthAxis { return lengthAxis(r.ByLength[len(r.ByLength)-1].Steps) }

func (end lengthAxis) chart(title string) doc.Lines {
	return doc.Lines{Title: title, X: doc.Axis{Min: 1, Max: float64(end), Label: numfmt.Short, Whole: true}, Y: doc.Shares}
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

func presentMarker(r *engine.Result) doc.Marker {
	return doc.Marker{Point: doc.Point{X: r.Settings.Get(engine.Steps), Y: r.Figures.Of(engine.Success).Value}, Shape: doc.Diamond, Tone: doc.Strong}
}

// LengthChart is success by chain length, with that of no recovery in front, so that the gap is what recovery buys.
// It has one more curve at most: the baseline or, with none, that with checkpoints if there are none, and the reverse.
func LengthChart(sc scenarios.Scenario, r *engine.Result, baseline *engine.Baseline) doc.Lines {
	end := lastLength(r)
	chart := end.chart(LengthTitle(r.Figures))
	chart.Bands = end.bands(r)
	now := doc.Series{Label: "with recovery", Points: end.curve(r, asSet), Tone: doc.Good, Main: true}
	bare := doc.Series{Label: BareName(r), Points: end.curve(r, withNoRecovery), Tone: doc.Muted, Main: true}
	switch gap := widestGap(r, withNoRecovery); {
	case slices.ContainsFunc(now.Points, func(p doc.Point) bool { return math.IsNaN(p.Y) }): // the curve is still to come
		chart.Bands = nil
	case math.Abs(gap) < leastGap:
		now.Label, now.Tone = "as with "+bare.Label, bare.Tone
		chart.Series = []doc.Series{now}
	case gap > 0: // it is no floor to this agent, which has load or false alarms
		now.Label = ""
		bare.Main = false
		bare.Dotted = true
		fallthrough
	default:
		chart.Series = []doc.Series{now, bare}
	}

	label, other := "checkpoint", withCheckpoint
	if r.Settings.HasCheckpoints() {
		label, other = "restart", withRestart
	}
	if baseline != nil && !baseline.Settings.Equal(r.Settings) {
		chart.Series = append(chart.Series, doc.Series{Label: `"` + text.Shorten(baseline.Name, 20) + `"`, Points: end.curve(baseline.Result, asSet), Tone: doc.Second})
	} else if math.Abs(widestGap(r, other)) >= leastGap {
		chart.Series = append(chart.Series, doc.Series{Label: label, Points: end.curve(r, other), Tone: doc.Accent})
	}

	if sc.Observed != nil {
		if success, ok := sc.Observed.Figures[engine.Success]; ok {
			at := doc.Point{X: min(sc.Settings.Get(engine.Steps), float64(end)), Y: success}
			chart.Markers = append(chart.Markers, doc.Marker{Point: at, Shape: doc.Ring, Label: "observed", Tone: doc.Warning})
		}
	}
	marker := presentMarker(r)
	marker.Label = "now"
	chart.Markers = append(chart.Markers, marker)
	return chart
}

// leastGap is how far apart two curves must come to be told apart.
const leastGap = 0.015

// widestGap is how far another curve lies above the present one, where they are furthest apart beyond the noise.
func widestGap(r *engine.Result, other func(engine.LengthPoint) float64) (widest float64) {
	for _, p := range r.ByLength {
		noise := 0.0
		if !r.Figures.Exact() {
			noise = stats.NoiseBetween(p.Restart, p.Checkpoint)
		}
		if gap := other(p) - asSet(p); math.Abs(gap) > max(math.Abs(widest), noise) {
			widest = gap
		}
	}
	return widest
}

// bands has the range of the present curve, or its interval, if that is known and wide enough to see.
func (end lengthAxis) bands(r *engine.Result) []doc.Band {
	isWide := func(p engine.LengthPoint) bool { return p.Current.Margin() > 2*leastGap }
	if r.Figures.Uncertain() && !r.Banded() || !r.Figures.Uncertain() && !slices.ContainsFunc(r.ByLength, isWide) {
		return nil
	}
	return []doc.Band{{Low: end.curve(r, asSetLow), High: end.curve(r, asSetHigh)}}
}

// BareName is that of the figure with no recovery, which has no branches or load either.
func BareName(r *engine.Result) string {
	switch {
	case r.Figures.Load() != nil:
		return "one try, no load"
	case HasBranches(r):
		return "one try a step"
	}
	return "no recovery"
}

// LengthsUnderAxis is the table that goes with LengthChart. The row that is in force has the tone of its curve.
func LengthsUnderAxis(r *engine.Result, ticks int) doc.AxisTable {
	table := doc.AxisTable{Head: "steps", Rows: []doc.AxisRow{{Label: "restart", Tone: doc.Good}, {Label: "checkpoint", Tone: doc.Muted}}}
	if r.Settings.HasCheckpoints() {
		table.Rows[0].Tone, table.Rows[1].Tone = doc.Muted, doc.Good
	}
	last := lastLength(r)
	wanted := append([]float64{r.Settings.Get(engine.Steps)}, doc.Axis{Max: float64(last), Whole: true}.Ticks(ticks)...)
	for i := 0; len(r.ByLength) < int(last) && i < len(r.ByLength); i++ { // some ticks may have no point
		wanted = append(wanted, float64(r.ByLength[i].Steps))
	}
	for _, steps := range wanted {
		if p, known := pointAt(r, int(steps)); known {
			cell := func(e engine.Estimate) string {
				if math.IsNaN(e.Value) {
					return numfmt.Pending
				}
				return compactly.Replace(columnOf(engine.Success, e).onCurve(r, e))
			}
			table.Columns = append(table.Columns, doc.AxisColumn{X: steps, Cells: []string{numfmt.Count(p.Steps), cell(p.Restart), cell(p.Checkpoint)}})
		}
	}
	return table
}

var compactly = strings.NewReplacer("% ±", "±", "%", "")

func pointAt(r *engine.Result, steps int) (engine.LengthPoint, bool) {
	i, known := slices.BinarySearchFunc(r.ByLength, steps, func(p engine.LengthPoint, steps int) int { return cmp.Compare(p.Steps, steps) })
	return r.ByLength[min(i, len(r.ByLength)-1)], known
}

// LengthIsFree reports whether the chain's length can vary in every row.
func (c ModelComparison) LengthIsFree() bool {
	return !c.any(func(b engine.Baseline) bool { return !LengthIsFree(b.Settings) })
}

// LengthChart has a curve for each of a Pair.
func (c ModelComparison) LengthChart() doc.Lines {
	var end lengthAxis
	for _, row := range c.Rows {
		end = max(end, lastLength(row.Result))
	}
	chart := end.chart(lengthTitle)

	for i, row := range c.Rows {
		series := doc.Series{Label: Titled(row.Name, row.Figures), Points: end.curve(row.Result, asSet), Tone: doc.Second}
		if i == len(c.Rows)-1 {
			series.Tone = doc.Good
			series.Main = true
			chart.Bands = end.bands(row.Result)
		}
		chart.Series = append(chart.Series, series)
		chart.Markers = append(chart.Markers, presentMarker(row.Result))
	}
	return chart
}

// Lengths tabulates success at up to that many lengths. The present length is
// among them.
func Lengths(r *engine.Result, rows int) doc.Table {
	s := doc.Table{ID: "lengths", Title: Titled("Success by length", r.Figures), Head: []string{"Steps", "Restart", "Checkpoint"}}
	now, last := int(r.Settings.Get(engine.Steps)), r.ByLength[len(r.ByLength)-1].Steps
	var points []engine.LengthPoint
	for _, steps := range []int{now, 5, 50, 20, 10, last, 100, 1, 30, 2, 3, 75, 15, 40, 250, 500, 4, 6, 8, 7, 12} {
		if point, known := pointAt(r, steps); known && len(points) < rows && !slices.ContainsFunc(points, func(p engine.LengthPoint) bool { return p.Steps == steps }) {
			points = append(points, point)
		}
	}
	slices.SortFunc(points, func(a, b engine.LengthPoint) int { return cmp.Compare(a.Steps, b.Steps) })
	var estimates []engine.Estimate
	for _, p := range points {
		estimates = append(estimates, p.Restart, p.Checkpoint)
	}
	successes := columnOf(engine.Success, estimates...)
	for _, p := range points {
		tone, label := doc.Plain, numfmt.Count(p.Steps)
		if p.Steps == now {
			tone = doc.Good

		}
		s.AddRow(0, tone, label, successes.onCurve(r, p.Restart), successes.onCurve(r, p.Checkpoint))
	}
	return s
}

// onCurve gives only the range of an uncertain point, since the curve shows its value.
func (c column) onCurve(r *engine.Result, e engine.Estimate) string {
	if !r.Figures.Uncertain() {
		return c.estimate(e)
	}
	if !r.Banded() {
		return numfmt.Pending
	}
	return cmp.Or(numfmt.Range(e.Low, e.High, c.Value), c.Value(e.Value))
}
