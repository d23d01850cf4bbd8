package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/parallel"
	"github.com/agentodds/agentodds/internal/stats"
)

// MaxSweepPoints is the size of the largest sweep.
const MaxSweepPoints = 100_000

// Axis is a key and the values to try for it.
type Axis struct {
	Key    Key
	Values []float64
}

// SweepPoint is one combination of the axes' values.
type SweepPoint struct {
	Settings  Settings
	Figures   *Figures // exact or, with no closed form, simulated
	Simulated *Figures // nil unless asked for
}

// Source returns Figures or, if that lacks f, Simulated.
func (p SweepPoint) Source(f Figure) *Figures {
	if p.Figures.Basis(f) == stats.Lacking && p.Simulated != nil {
		return p.Simulated
	}
	return p.Figures
}

// Sweep works out every combination of the axes' values, on every core, and
// passes them to each in order; the last axis changes fastest. With simulate,
// each point also has the figures that only a simulation gives. The figures of
// Uncertain settings have their ranges.
func Sweep(ctx context.Context, s Settings, axes []Axis, simulate bool, each func(SweepPoint)) error {
	return sweep(ctx, s, axes, func(s Settings) SweepPoint {
		tasks := s.count(TaskCount)
		each := newSampler(ctx, perSweepPoint)
		each.least = max(each.least, tasks)
		p := SweepPoint{Settings: s, Figures: ranged(ctx, nil, s, each.figures(s))}
		if s.lacksClosedForm() {
			p.Simulated = p.Figures
		} else if simulate {
			p.Simulated = ranged(ctx, nil, s, sampler{ctx: ctx, effort: effort{least: tasks}}.simulated(s))
		}
		return p
	}, each)
}

func sweep[T any](ctx context.Context, s Settings, axes []Axis, work func(Settings) T, each func(T)) error {
	points, err := checkAxes(s, axes)
	if err != nil {
		return err
	}
	return parallel.InOrder(ctx, points, func(i int) T {
		point := s
		for _, axis := range slices.Backward(axes) {
			point.values[axis.Key] = axis.Values[i%len(axis.Values)]
			i /= len(axis.Values)
		}
		return work(point)
	}, func(_ int, result T) { each(result) })
}

func checkAxes(s Settings, axes []Axis) (points int, err error) {
	if len(axes) == 0 {
		return 0, errors.New("a sweep needs a setting to vary")
	}
	points = 1
	for i, axis := range axes {
		if slices.ContainsFunc(axes[:i], func(a Axis) bool { return a.Key == axis.Key }) {
			return 0, fmt.Errorf("%s is varied twice", axis.Key)
		}
		points *= len(axis.Values)
		if points > MaxSweepPoints {
			return 0, fmt.Errorf("the sweep has %s points; the limit is %s", numfmt.Count(points), numfmt.Count(MaxSweepPoints))
		}
		for _, value := range axis.Values {
			if _, err := s.With(axis.Key, value); err != nil {
				return 0, err
			}
		}
	}
	return points, nil
}

// Plot asks for one figure over one or two axes, quickly enough to be live.
type Plot struct {
	Figure Figure
	Axes   []Axis
}

func (p *Plot) equal(other *Plot) bool {
	if p == nil || other == nil {
		return p == other
	}
	return p.Figure == other.Figure && slices.EqualFunc(p.Axes, other.Axes, func(a, b Axis) bool {
		return a.Key == b.Key && slices.Equal(a.Values, b.Values)
	})
}

// Grid holds a Plot's values, in the order of Sweep.
type Grid struct {
	Values     []Estimate
	Exact      bool  // at the sliders' values
	Ranged     bool  // the ends of the values hold their ranges; only a plot of one axis comes to have them
	Overloaded int   // values at which a queue keeps growing
	Err        error // why the axes cannot be swept
}

// only measures one figure, in the quickest way.
func (sp sampler) only(figure Figure, s Settings) Estimate {
	switch {
	case figure == Success:
		return sp.success(s)
	case s.basisOf(figure) == stats.Simulated || sp.ctx.Err() != nil:
		return sp.simulated(s).Of(figure)
	}
	return Exact(s).Of(figure)
}

// newGrid returns nil if ctx ends first.
func newGrid(ctx context.Context, s Settings, plot Plot) *Grid {
	type cell struct {
		value             Estimate
		exact, overloaded bool
	}
	g := newSampler(ctx, perGridCell)
	grid := &Grid{Exact: true}
	grid.Err = sweep(ctx, s, plot.Axes, func(s Settings) cell {
		if s.isSet(Arrivals) {
			f := g.simulated(s)
			return cell{value: f.Of(plot.Figure), overloaded: f.isOverloaded()}
		}
		return cell{value: g.only(plot.Figure, s), exact: s.basisOf(plot.Figure) == stats.Exact}
	}, func(c cell) {
		grid.Values = append(grid.Values, c.value)
		grid.Exact = grid.Exact && c.exact
		if c.overloaded {
			grid.Overloaded++
		}
	})
	if ctx.Err() != nil {
		return nil
	}
	return grid
}

// withBand returns a grid of one axis with its ranges, or nil if ctx ends first.
func (grid Grid) withBand(ctx context.Context, m *meter, s Settings, plot Plot) *Grid {
	axis, g := plot.Axes[0], newSampler(ctx, perDraw)
	n := affordableDraws(s, 2)
	if !grid.Exact {
		n = fewestDraws
	}
	grid.Values = slices.Clone(grid.Values)
	for i, value := range axis.Values {
		drawn := eachDraw(ctx, m, s.with(axis.Key, value), n, func(_ int, drawn Settings) Estimate { return g.only(plot.Figure, drawn) })
		if drawn == nil {
			return nil
		}
		band := widenBy(grid.Values[i], drawn, func(e Estimate) float64 { return e.Value })
		grid.Values[i] = s.counted.include(band, plot.Figure)
	}
	grid.Ranged = true
	return &grid
}
