package engine

import (
	"context"
	"slices"
)

// bands are the curves and horizons with their ranges over the draws.
type bands struct {
	byLength []LengthPoint
	horizons []Horizon
}

// newBands returns nil if ctx ends first.
func newBands(ctx context.Context, m *meter, s Settings, byLength []LengthPoint, horizons []Horizon) *bands {
	s = s.Certain(Steps) // the curves have a point for each length
	lengths, n := curveLengths(&s), affordableDraws(s, 1)
	if s.lacksClosedForm() {
		n = fewestDraws
	}
	g := newSampler(ctx, perDraw)
	drawn := eachDraw(ctx, m, s, n, func(_ int, drawn Settings) bands {
		points := g.byLength(drawn, lengths, g.success(drawn))
		return bands{points, g.horizons(drawn, points)}
	})
	if drawn == nil {
		return nil
	}
	b := &bands{slices.Clone(byLength), slices.Clone(horizons)}
	for i := range b.byLength {
		p := &b.byLength[i]
		p.Current = widenBy(p.Current, drawn, func(d bands) float64 { return d.byLength[i].Current.Value })
		p.Restart = widenBy(p.Restart, drawn, func(d bands) float64 { return d.byLength[i].Restart.Value })
		p.Checkpoint = widenBy(p.Checkpoint, drawn, func(d bands) float64 { return d.byLength[i].Checkpoint.Value })
		for _, e := range []*Estimate{&p.Current, &p.Restart, &p.Checkpoint} {
			*e = s.counted.include(*e, Success)
		}
	}
	for i := range b.horizons {
		h := &b.horizons[i]
		steps := widenBy(exactly(float64(h.Steps)).Within(float64(h.Low), float64(h.High)), drawn, func(d bands) float64 { return float64(d.horizons[i].Steps) })
		h.Low, h.High = int(steps.Low), int(steps.High+0.5)
		if success, counted := s.counted.of(Success); counted && success[0] < h.Target {
			h.Low = 0
		}
	}
	return b
}
