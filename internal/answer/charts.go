package answer

import (
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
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

// GainBar is OutcomeBar after a change, with the success that there was before set apart from what it adds.
func GainBar(before, after *engine.Figures) doc.Stack {
	bar := OutcomeBar(after)
	had := doc.Segment{Share: min(before.Of(engine.Success).Value, bar[0].Share), Label: "Success now", Tone: doc.Muted}
	bar[0].Share -= had.Share
	return slices.Insert(bar, 0, had)
}

// HopsChart divides the successes by the recovery actions that they took.
func HopsChart(f *engine.Figures) doc.Columns {
	chart := doc.Columns{Title: titledBy(hopsTitle, f.HopsBasis())}
	for n, share := range f.Hops {
		part := doc.Segment{Share: share, Label: hopsLabel(f, n), Tone: doc.Accent}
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
