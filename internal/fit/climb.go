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

// toArcsine is the arcsine transform, scaled to run from 0 to 1.
func toArcsine(chance float64) float64 { return angleOf(chance) / (math.Pi / 2) }
func fromArcsine(x float64) float64    { return chanceOf(x * math.Pi / 2) }

// An optimum is a point and its log-likelihood.
type optimum struct {
	point
	logDensity float64
}

// optimizer maximises over some params by BFGS. It is preconditioned with the Hessian at one point, so a nearby
// optimum takes few steps.
type optimizer struct {
	free []param
	// scale maps coordinates in which the peak is round to angles.
	scale *mat.Dense
}

func newOptimizer(f func(point) float64, near point, free []param) optimizer {
	c, n := optimizer{free: free}, len(free)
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
func (c optimizer) startAngles(start point) []float64 {
	const margin = 0.02
	angles := make([]float64, len(c.free))
	for i, p := range c.free {
		angles[i] = min(max(angleOf(start[p]), margin), math.Pi/2-margin)
	}
	return angles
}

func (c optimizer) place(at point, angles []float64) point {
	for i, p := range c.free {
		at[p] = chanceOf(angles[i])
	}
	return at
}

// optimizeFrom maximises f until the gradient is under tolerance, which is about in standard errors.
func (c optimizer) optimizeFrom(f func(point) float64, start point, tolerance float64) optimum {
	best := optimum{point: start, logDensity: f(start)}
	n := len(c.free)
	if n == 0 {
		return best
	}
	origin, angles := c.startAngles(start), make([]float64, n)
	loss := func(z []float64) float64 {
		for i := range angles {
			angles[i] = origin[i] + floats.Dot(c.scale.RawRowView(i), z)
		}
		at := c.place(start, angles)
		logDensity := f(at)
		if logDensity > best.logDensity {
			best = optimum{point: at, logDensity: logDensity}
		}
		return -logDensity
	}
	slope := func(gradient, z []float64) { fd.Gradient(gradient, loss, z, &fd.Settings{Step: 1e-5}) }
	// A search that stalls reports an error, and best still holds its highest point.
	_, _ = optimize.Minimize(optimize.Problem{Func: loss, Grad: slope}, make([]float64, n),
		&optimize.Settings{GradientThreshold: tolerance, FuncEvaluations: 150}, &optimize.BFGS{})
	return best
}

// The tolerances for an estimate, and for the climb that comes near it.
const (
	fine  = 1e-3
	rough = 0.03
)

// maximize optimises from each start and returns the best result. It recomputes the Hessian once on the way,
// since a start may be far off.
func maximize(f func(point) float64, free []param, starts ...point) optimum {
	best := optimum{point: starts[0], logDensity: math.Inf(-1)}
	for _, start := range starts {
		found := newOptimizer(f, start, free).optimizeFrom(f, start, rough)
		found = newOptimizer(f, found.point, free).optimizeFrom(f, found.point, fine)
		if found.logDensity > best.logDensity+fine {
			best = found
		}
	}
	// A chance that only approaches 0 or 1 is put there.
	for _, p := range free {
		at := best.point
		at[p] = math.Round(at[p])
		if math.Abs(at[p]-best.point[p]) < 0.01 && f(at) > best.logDensity-fine {
			best.point = at
		}
	}
	return best
}
