package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

// The search moves angles, of which the chances are the squared sines. A chance
// can then reach 0 and 1, where many estimates lie, and never pass them.
func angleOf(chance float64) float64 { return math.Asin(math.Sqrt(chance)) }
func chanceOf(angle float64) float64 { return math.Sin(angle) * math.Sin(angle) }

// A turn is an angle as a share of the right angle.
func turnOf(chance float64) float64 { return angleOf(chance) / (math.Pi / 2) }
func chanceAt(turn float64) float64 { return chanceOf(turn * math.Pi / 2) }

// peak is a point and its log-likelihood.
type peak struct {
	point
	height float64
}

// climber finds the highest point over some params. It knows the curvature near
// one point, so a climb to a peak close by takes only a few steps.
type climber struct {
	free []param
	// scale maps coordinates in which the peak is round to angles.
	scale *mat.Dense
}

func newClimber(f func(point) float64, near point, free []param) climber {
	c, n := climber{free: free}, len(free)
	if n == 0 {
		return c
	}
	curvature := mat.NewSymDense(n, nil)
	fd.Hessian(curvature, func(angles []float64) float64 { return -f(c.place(near, angles)) },
		c.startAngles(near), &fd.Settings{Step: 1e-4})
	c.scale = mat.NewDense(n, n, nil)
	var eigen mat.EigenSym
	if !eigen.Factorize(curvature, true) {
		c.scale.Copy(mat.NewDiagDense(n, slices.Repeat([]float64{0.01}, n)))
		return c
	}
	eigen.VectorsTo(c.scale)
	values := eigen.Values(nil)
	// The floor keeps a step along a flat direction to a fraction of the range.
	const leastCurvature = 25
	c.scale.Apply(func(_, j int, x float64) float64 { return x / math.Sqrt(max(math.Abs(values[j]), leastCurvature)) }, c.scale)
	return c
}

// startAngles keeps off 0 and 1, where the slope vanishes whatever the data say.
func (c climber) startAngles(start point) []float64 {
	const margin = 0.02
	angles := make([]float64, len(c.free))
	for i, p := range c.free {
		angles[i] = min(max(angleOf(start[p]), margin), math.Pi/2-margin)
	}
	return angles
}

func (c climber) place(at point, angles []float64) point {
	for i, p := range c.free {
		at[p] = chanceOf(angles[i])
	}
	return at
}

// climb stops where the slope is under tolerance, in about standard errors.
func (c climber) climb(f func(point) float64, start point, tolerance float64) peak {
	best := peak{point: start, height: f(start)}
	n := len(c.free)
	if n == 0 {
		return best
	}
	origin, angles := c.startAngles(start), make([]float64, n)
	depth := func(z []float64) float64 {
		for i := range angles {
			angles[i] = origin[i] + floats.Dot(c.scale.RawRowView(i), z)
		}
		at := c.place(start, angles)
		height := f(at)
		if height > best.height {
			best = peak{point: at, height: height}
		}
		return -height
	}
	slope := func(gradient, z []float64) { fd.Gradient(gradient, depth, z, &fd.Settings{Step: 1e-5}) }
	// A search that stalls reports an error, and best still holds its highest point.
	_, _ = optimize.Minimize(optimize.Problem{Func: depth, Grad: slope}, make([]float64, n),
		&optimize.Settings{GradientThreshold: tolerance, FuncEvaluations: 150}, &optimize.BFGS{})
	return best
}

// The tolerances for an estimate, and for the climb that comes near it.
const (
	fine  = 1e-3
	rough = 0.03
)

// summit climbs from each start and returns the highest peak. It measures the
// curvature anew on the way, since a start may be far off.
func summit(f func(point) float64, free []param, starts ...point) peak {
	best := peak{point: starts[0], height: math.Inf(-1)}
	for _, start := range starts {
		found := newClimber(f, start, free).climb(f, start, rough)
		found = newClimber(f, found.point, free).climb(f, found.point, fine)
		if found.height > best.height+fine {
			best = found
		}
	}
	// A chance that only approaches 0 or 1 is put there.
	for _, p := range free {
		at := best.point
		at[p] = math.Round(at[p])
		if math.Abs(at[p]-best.point[p]) < 0.01 && f(at) > best.height-fine {
			best.point = at
		}
	}
	return best
}
