package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/parallel"
	"github.com/agentodds/agentodds/internal/stats"
)

// A price is a setting that scales the model's mean cost or time to the observed one.
type price struct {
	*analysis.Used
	key                    engine.Key
	Mean, Median, P95, P99 engine.Figure
}

// choosePrices prefers money to tokens. A pinned unit picks between them, or names a cost that has no unit.
func (f *fitter) choosePrices() {
	o, unit := f.Observed, f.Settings.Format(engine.Unit)
	for _, used := range []*analysis.Used{o.Cost, o.Tokens} {
		if used == nil || f.isPinned(engine.AttemptCost) {
			continue
		}
		if !f.isPinned(engine.Unit) {
			f.Settings, _ = new(engine.Parser).Set(f.Settings, engine.Unit, used.Unit) // our units are short
		} else if named := used.Unit != analysis.UnnamedMoney || unit == "tokens" || unit == "calls"; named && !strings.EqualFold(unit, used.Unit) {
			continue
		}
		f.prices = append(f.prices, price{used, engine.AttemptCost, engine.Cost, engine.CostMedian, engine.CostP95, engine.CostP99})
		break
	}
	if o.Seconds != nil && !f.isPinned(engine.AttemptSeconds) {
		f.prices = append(f.prices, price{o.Seconds, engine.AttemptSeconds, engine.Seconds, engine.SecondsMedian, engine.SecondsP95, engine.SecondsP99})
	}
}

// fitPrices follows the other estimates, since they decide how many attempts a run makes.
func (f *fitter) fitPrices(ctx context.Context) error {
	f.choosePrices()
	if f.prices == nil {
		return nil
	}
	scales := make([][]scale, drawCount)
	err := parallel.InOrder(ctx, drawCount, func(i int) []scale { return f.scalesIn(f.inDraw(i)) }, func(i int, found []scale) { scales[i] = found })
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i, atSliders := range f.scalesIn(f.Settings) {
		p := f.prices[i]
		e := Setting{Key: p.key, Source: Inferred, Estimate: stats.Estimate{Value: atSliders.price(p.Used.Mean.Value)}}
		e.Note = "so that a run uses " + numfmt.Short(p.Used.Mean.Value) + " " + f.unitOf(p) + " on average, as recorded"
		noise := distuv.StudentsT{Sigma: p.RelativeError, Nu: float64(p.Tasks + 2)}
		for place, slice := range random.Perm(drawCount) {
			mean := p.Used.Mean.Value * math.Exp(noise.Quantile((float64(slice)+0.5)/drawCount))
			e.draws = append(e.draws, scales[place][i].price(mean))
		}
		low, high := stats.Middle95(slices.Clone(e.draws))
		e.Low, e.High = min(fourDigits(low), e.Value), max(fourDigits(high), e.Value)
		f.record(e)
	}
	return nil
}

func (f *fitter) unitOf(p price) string {
	if p.Mean.IsCost() {
		return f.Settings.Format(engine.Unit)
	}
	return p.Unit
}

// inDraw returns the settings with the values of one draw.
func (f *fitter) inDraw(place int) engine.Settings {
	s := f.Settings
	for _, e := range f.Estimates {
		if e.draws != nil {
			s = mustSet(s, e.Key, e.draws[place])
		}
	}
	return s
}

// A scale gives a mean as fixed + each × price.
type scale struct{ fixed, each float64 }

func (s scale) price(mean float64) float64 {
	if s.each <= 0 {
		return 0
	}
	return fourDigits(min(max(mean-s.fixed, 0)/s.each, engine.AttemptCost.Info().Max))
}

// notInPrices are left out where they are pinned. Most leave a mean with no closed form,
// and branches and reviews would only make each attempt seem cheaper.
var notInPrices = []engine.Key{
	engine.RetryPool, engine.Breaker, engine.Budget, engine.Deadline, engine.Snowball, engine.Arrivals, engine.Branches, engine.ReviewRecall,
}

// scalesIn gives the scale of each price.
func (f *fitter) scalesIn(s engine.Settings) []scale {
	for _, key := range notInPrices {
		s = mustSet(s, key, key.Info().Default)
	}
	pricedAt := func(price float64) *engine.Figures {
		for _, p := range f.prices {
			s = mustSet(s, p.key, price)
		}
		return engine.Exact(s)
	}
	free, atOne := pricedAt(0), pricedAt(1)
	scales := make([]scale, len(f.prices))
	for i, p := range f.prices {
		fixed := free.Of(p.Mean).Value
		scales[i] = scale{fixed, atOne.Of(p.Mean).Value - fixed}
	}
	return scales
}

func fourDigits(x float64) float64 { return numfmt.Significant(x, 4) }
