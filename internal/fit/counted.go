package fit

import (
	"maps"
	"math"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
)

// mostCounted is the largest figure that a scenario file takes.
const mostCounted = 1e12

// countedFigures gives what the runs show of the model's figures.
func (r *Result) countedFigures() map[engine.Figure]*stats.Estimate {
	o := r.Observed
	figures := map[engine.Figure]*stats.Estimate{
		engine.Success: o.SuccessAtWorst(), engine.SilentWrong: o.AtWorst(o.SilentWrong), engine.GivenUp: o.AtWorst(o.GivenUp),
		engine.Attempts: o.Attempts, engine.ZeroRecovery: o.ZeroRecovery,
	}
	for _, p := range r.prices {
		maps.Copy(figures, map[engine.Figure]*stats.Estimate{p.Mean: p.Used.Mean, p.Median: p.Used.Median, p.P95: p.Used.P95, p.P99: p.Used.P99})
	}
	maps.DeleteFunc(figures, func(_ engine.Figure, i *stats.Estimate) bool { return i == nil })
	return figures
}

// counted gives the intervals that every range of the scenario must include. With no outcomes, success is 0 to
// 1.
func (f *fitter) counted() *engine.Counted {
	c := &engine.Counted{Figures: map[engine.Figure][2]float64{engine.Success: {0, 1}}}
	for figure, interval := range f.countedFigures() {
		c.Figures[figure] = endsOf(interval)
	}
	if cost := f.Observed.RecoveryCostIn(f.Settings.Format(engine.Unit)); cost != nil {
		c.Figures[engine.RecoveryCost] = endsOf(cost)
	}
	for _, pass := range f.Observed.PassesOfAll() {
		c.PassAll = append(c.PassAll, endsOf(pass.All))
		c.PassAny = append(c.PassAny, endsOf(pass.Any))
	}
	c.BoundFailures()
	return c
}

// endsOf rounds outwards, to four digits.
func endsOf(i *stats.Estimate) [2]float64 {
	round := func(x float64, outwards func(float64) float64) float64 {
		if x <= 0 {
			return 0
		}
		unit := math.Pow10(int(math.Floor(math.Log10(x))) - 3)
		return min(numfmt.Tidy(outwards(numfmt.Tidy(x/unit))*unit), mostCounted)
	}
	return [2]float64{round(i.Low, math.Floor), round(i.High, math.Ceil)}
}
