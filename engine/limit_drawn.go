package engine

import (
	"context"

	"github.com/agentodds/agentodds/internal/stats"
)

// A drawnLimit is what limits success in one draw.
type drawnLimit struct {
	bottleneck *keyRow // nil where the steps do
	gains      map[Key]float64
}

func (sp sampler) limitInDraw(s Settings) drawnLimit {
	now := sp.success(s.withoutIdleLimits())
	lifted := sp.liftEach(s, now)
	found := drawnLimit{gains: map[Key]float64{}}
	for _, l := range lifted {
		found.gains[l.key] = l.success.Value - now.Value
	}
	if len(lifted) > 0 && found.gains[lifted[0].key] > worthLifting*(1-now.Value) {
		found.bottleneck = lifted[0].keyRow
	}
	return found
}

// uncertainLimit names what limits success only if that is so in nine draws of
// ten. Otherwise it names the input to measure next.
func uncertainLimit(ctx context.Context, m *meter, s Settings) Limit {
	if caveat := s.caveatOnOdds(); caveat != "" {
		return limitSaying(limitIsUnknown + caveat)
	}
	g := newSampler(ctx, perDraw)
	limits := eachDraw(ctx, m, s, affordableDraws(s, 1), func(_ int, drawn Settings) drawnLimit { return g.limitInDraw(drawn) })
	if limits == nil {
		return Limit{Kind: LimitPending}
	}
	chosen, votes := make([]*keyRow, len(limits)), map[*keyRow]int{}
	var commonest *keyRow
	for i, l := range limits {
		chosen[i] = l.bottleneck
		votes[l.bottleneck]++
		if votes[l.bottleneck] > votes[commonest] {
			commonest = l.bottleneck
		}
	}
	switch {
	case float64(votes[commonest]) < sureShare*float64(len(limits)):
		next := mostInformative(s, chosen)
		return Limit{limitAnswered, next, limitIsUnknown + next.String()}
	case commonest == nil:
		return limitSaying(stepsAreTheLimit)
	}
	gains := make([]float64, len(limits))
	for i, l := range limits {
		gains[i] = max(l.gains[commonest.key], 0)
	}
	low, high := stats.Middle95(gains)
	return limitOfSetting(commonest.key, Estimate{Low: low, High: high, Basis: stats.Ranged})
}
