package report

import (
	"math"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/scenarios"
)

// OutcomeBar divides the tasks by how they ended.
func OutcomeBar(f *engine.Figures) plot.Stack {
	part := func(figure engine.Figure, ink plot.Ink) plot.Part {
		return plot.Part{Share: f.Of(figure).Value, Label: figure.Title(), Ink: ink}
	}
	return plot.Stack{part(engine.Success, plot.Good), part(engine.SilentWrong, plot.Warning), part(engine.GivenUp, plot.Bad)}
}

// HopsChart divides the successes by the recovery actions that they took.
func HopsChart(f *engine.Figures) plot.Columns {
	chart := plot.Columns{Title: titledBy(hopsTitle, f.HopsBasis())}
	for n, share := range f.Hops {
		part := plot.Part{Share: share, Label: hopsLabel(f, n), Ink: plot.Warning}
		if n == 0 {
			part.Ink = plot.Good
		}
		chart.Parts = append(chart.Parts, part)
	}
	return chart
}

// PassesChart is pass^k and pass@k, with what recorded runs showed.
func PassesChart(f *engine.Figures, observed *scenarios.Observed) plot.Lines {
	byRuns := func(shares []float64) (points []plot.Point) {
		for i, share := range shares {
			points = append(points, plot.Point{X: float64(i + 1), Y: share})
		}
		return points
	}
	most := len(f.PassAll)
	chart := plot.Lines{Title: Titled(passesTitle, f), X: plot.Axis{Min: 1, Max: float64(most), Label: numfmt.Short, Whole: true}, Y: plot.Shares}
	if f.Ranged() {
		chart.Bands = passBands(f)
	}
	independent := make([]float64, most)
	for i := range independent {
		independent[i] = math.Pow(f.PassAll[0], float64(i+1))
	}
	if f.PassAll[most-1]-independent[most-1] > 0.01 {
		chart.Series = append(chart.Series, plot.Series{Label: "if independent", Points: byRuns(independent), Ink: plot.Muted, Dotted: true})
	}
	chart.Series = append(chart.Series,
		plot.Series{Label: "at least one", Points: byRuns(f.PassAny), Ink: plot.Good, Main: true},
		plot.Series{Label: "all k", Points: byRuns(f.PassAll), Ink: plot.Accent, Main: true})
	if observed == nil || len(observed.PassAll) == 0 {
		return chart
	}
	for _, point := range byRuns(observed.PassAll[:min(len(observed.PassAll), most)]) {
		chart.Markers = append(chart.Markers, plot.Marker{Point: point, Shape: plot.Ring, Ink: plot.Warning})
	}
	chart.Markers[len(chart.Markers)-1].Label = "observed"
	return chart
}

func passBands(f *engine.Figures) []plot.Band {
	var bands [2]plot.Band
	for k := 1; k <= len(f.PassAll); k++ {
		all, atLeastOne := f.PassAllRange(k), f.PassAnyRange(k)
		for i, e := range []engine.Estimate{all, atLeastOne} {
			bands[i].Low = append(bands[i].Low, plot.Point{X: float64(k), Y: e.Low})
			bands[i].High = append(bands[i].High, plot.Point{X: float64(k), Y: e.High})
		}
	}
	return bands[:]
}

// FrontierChart is success against cost, for a result whose search is done.
func FrontierChart(r *engine.Result) plot.Lines {
	search := r.Advice.Search
	marker := func(f *engine.Figures, shape plot.Shape, label string, ink plot.Ink) plot.Marker {
		return plot.Marker{Point: plot.Point{X: f.Of(engine.Cost).Value, Y: f.Of(engine.Success).Value}, Shape: shape, Label: label, Ink: ink}
	}
	markers := []plot.Marker{marker(r.Figures, plot.Diamond, "now", plot.Strong)}
	if search.LeastLoss != nil {
		markers = append(markers, marker(search.LeastLoss.Figures, plot.Disc, "least with losses", plot.Second))
	}
	if search.Cheapest != nil {
		markers = append(markers, marker(search.Cheapest.Figures, plot.Star, "cheapest", plot.Warning))
	}
	frontier := each(search.Frontier, func(p engine.FrontierPoint) plot.Point { return plot.Point{X: p.Cost, Y: p.Success.Value} })
	cheapest := math.Inf(1)
	dearest := 0.0
	worst := r.Target
	for _, p := range append(each(markers, func(m plot.Marker) plot.Point { return m.Point }), frontier...) {
		cheapest = min(cheapest, p.X)
		dearest = max(dearest, p.X)
		worst = min(worst, p.Y)
	}
	cost := plot.Around(cheapest, dearest, numfmt.Short)
	return plot.Lines{
		Title: WithoutRanges(frontierTitle, r.Figures), X: cost, Y: plot.Around(worst, 1, plot.PercentLabel), Markers: markers,
		Series: []plot.Series{
			{Label: "target", Points: []plot.Point{{X: cost.Min, Y: r.Target}, {X: cost.Max, Y: r.Target}}, Ink: plot.Muted, Dotted: true},
			{Points: frontier, Ink: plot.Accent, Main: true},
		},
	}
}
