package answer

import (
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// endings divides the runs by how they ended. It is nil for a sample, whose counts are not in proportion, and with no outcomes.
func endings(o *analysis.Figures) doc.Stack {
	if o.Success == nil || isSample(o) {
		return nil
	}
	part := func(runs int, how string, ink doc.Tone) doc.Segment {
		return doc.Segment{Share: float64(runs) / float64(o.Runs), Label: how, Tone: ink}
	}
	failures := doc.Stack{part(o.RunsWithOutcome-o.Successes, "Failed", doc.Bad)}
	if o.ToolCalls > 0 {
		failures = doc.Stack{part(o.FailuresWithoutError, "Failed with no tool error", doc.Warning), part(o.FailuresWithError, "Failed after a tool error", doc.Bad)}
	}
	all := slices.Concat(doc.Stack{part(o.Successes, "Succeeded", doc.Good)}, failures, doc.Stack{part(o.Runs-o.RunsWithOutcome, "No outcome", doc.Faint)})
	return slices.DeleteFunc(all, func(p doc.Segment) bool { return p.Share == 0 })
}

// ChangesChart has a row for each set whose verdict comes from an interval.
func ChangesChart(results []analysis.Comparison) doc.Intervals {
	chart := doc.Intervals{Title: "The change in " + leadTitle(results) + ", in points, with its 95% interval", Zero: "no change from " + setName(results[0].Against)}
	reach := 0.01
	for _, r := range results {
		if f, ok := decisive(r); ok && !f.hasNoInterval {
			ink := map[analysis.Verdict]doc.Tone{analysis.Better: doc.Good, analysis.Worse: doc.Bad, analysis.Undecided: doc.Muted}[r.Verdict]
			note := fmt.Sprintf("%s, %s%s", numfmt.SignedPoints(f.Value), r.Verdict, f.qualifier(results))
			row := doc.IntervalRow{Label: r.Name, Note: note, Estimate: f.Estimate, Tone: ink}
			if r.GainMayBeUndone() && r.Verdict == analysis.Undecided {
				row.Low = *r.LowAtWorst
			}
			chart.Rows = append(chart.Rows, row)
			reach = max(reach, -row.Low, row.High)
		}
	}
	chart.Axis = doc.Around(-reach, reach, pointsLabel)
	return chart
}

func pointsLabel(share float64) string {
	label := numfmt.Plain(numfmt.Tidy(100 * share))
	if share > 0 {
		return "+" + label
	}
	return label
}

// OutcomeBar divides the tasks by how they ended.
func OutcomeBar(f *engine.Figures) doc.Stack {
	part := func(figure engine.Figure, ink doc.Tone) doc.Segment {
		return doc.Segment{Share: f.Of(figure).Value, Label: figure.Title(), Tone: ink}
	}
	return doc.Stack{part(engine.Success, doc.Good), part(engine.SilentWrong, doc.Warning), part(engine.GivenUp, doc.Bad)}
}

// HopsChart divides the successes by the recovery actions that they took.
func HopsChart(f *engine.Figures) doc.Columns {
	chart := doc.Columns{Title: titledBy(hopsTitle, f.HopsBasis())}
	for n, share := range f.Hops {
		part := doc.Segment{Share: share, Label: hopsLabel(f, n), Tone: doc.Warning}
		if n == 0 {
			part.Tone = doc.Good
		}
		chart.Segments = append(chart.Segments, part)
	}
	return chart
}

// PassesChart is pass^k and pass@k, with what recorded runs showed.
func PassesChart(f *engine.Figures, observed *scenarios.Observed) doc.Lines {
	byRuns := func(shares []float64) (points []doc.Point) {
		for i, share := range shares {
			points = append(points, doc.Point{X: float64(i + 1), Y: share})
		}
		return points
	}
	most := len(f.PassAll)
	chart := doc.Lines{Title: Titled(passesTitle, f), X: doc.Axis{Min: 1, Max: float64(most), Label: numfmt.Short, Whole: true}, Y: doc.Shares}
	if f.Ranged() {
		chart.Bands = passBands(f)
	}
	independent := make([]float64, most)
	for i := range independent {
		independent[i] = math.Pow(f.PassAll[0], float64(i+1))
	}
	if f.PassAll[most-1]-independent[most-1] > 0.01 {
		chart.Series = append(chart.Series, doc.Series{Label: "if independent", Points: byRuns(independent), Tone: doc.Muted, Dotted: true})
	}
	chart.Series = append(chart.Series,
		doc.Series{Label: "at least one", Points: byRuns(f.PassAny), Tone: doc.Good, Main: true},
		doc.Series{Label: "all k", Points: byRuns(f.PassAll), Tone: doc.Accent, Main: true})
	if observed == nil || len(observed.PassAll) == 0 {
		return chart
	}
	for _, point := range byRuns(observed.PassAll[:min(len(observed.PassAll), most)]) {
		chart.Markers = append(chart.Markers, doc.Marker{Point: point, Shape: doc.Ring, Tone: doc.Warning})
	}
	chart.Markers[len(chart.Markers)-1].Label = "observed"
	return chart
}

func passBands(f *engine.Figures) []doc.Band {
	var bands [2]doc.Band
	for k := 1; k <= len(f.PassAll); k++ {
		all, atLeastOne := f.PassAllRange(k), f.PassAnyRange(k)
		for i, e := range []engine.Estimate{all, atLeastOne} {
			bands[i].Low = append(bands[i].Low, doc.Point{X: float64(k), Y: e.Low})
			bands[i].High = append(bands[i].High, doc.Point{X: float64(k), Y: e.High})
		}
	}
	return bands[:]
}

// FrontierChart is success against cost, for a result whose search is done.
func FrontierChart(r *engine.Result) doc.Lines {
	search := r.Advice.Search
	marker := func(f *engine.Figures, shape doc.Shape, label string, ink doc.Tone) doc.Marker {
		return doc.Marker{Point: doc.Point{X: f.Of(engine.Cost).Value, Y: f.Of(engine.Success).Value}, Shape: shape, Label: label, Tone: ink}
	}
	markers := []doc.Marker{marker(r.Figures, doc.Diamond, "now", doc.Strong)}
	if search.LeastLoss != nil {
		markers = append(markers, marker(search.LeastLoss.Figures, doc.Disc, "least with losses", doc.Second))
	}
	if search.Cheapest != nil {
		markers = append(markers, marker(search.Cheapest.Figures, doc.Star, "cheapest", doc.Warning))
	}
	frontier := each(search.Frontier, func(p engine.FrontierPoint) doc.Point { return doc.Point{X: p.Cost, Y: p.Success.Value} })
	cheapest := math.Inf(1)
	dearest := 0.0
	worst := r.Target
	for _, p := range append(each(markers, func(m doc.Marker) doc.Point { return m.Point }), frontier...) {
		cheapest = min(cheapest, p.X)
		dearest = max(dearest, p.X)
		worst = min(worst, p.Y)
	}
	cost := doc.Around(cheapest, dearest, numfmt.Short)
	return doc.Lines{
		Title: WithoutRanges(frontierTitle, r.Figures), X: cost, Y: doc.Around(worst, 1, doc.PercentLabel), Markers: markers,
		Series: []doc.Series{
			{Label: "target", Points: []doc.Point{{X: cost.Min, Y: r.Target}, {X: cost.Max, Y: r.Target}}, Tone: doc.Muted, Dotted: true},
			{Points: frontier, Tone: doc.Accent, Main: true},
		},
	}
}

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

// hasBand reports whether the curves' points have intervals.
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

// LengthIsFree reports whether the chain's length can vary in every column.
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
