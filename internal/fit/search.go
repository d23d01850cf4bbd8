package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/runs"
)

// chooseParams frees each param that the runs can identify, and notes why for the rest.
func (f *fitter) chooseParams(joint bool) {
	f.free, f.open = nil, map[param]string{}
	f.choose(stepFailure, f.whyNoStepSuccess())
	f.choose(recall, f.whyNoRecall())
	f.choose(sharedCause, f.whyNoSharedCause())
	if f.shape.most[retryRung] > 0 {
		f.choose(retryFailure, f.whyNoRetrySuccess())
	}
	whyAlike := f.whyTasksSeemAlike(joint)
	f.choose(taskSpread, whyAlike)
	if whyAlike == "" {
		f.choose(hardShare, "")
		f.choose(hardPower, "")
	}
	if f.shape.most[fallbackRung] > 0 {
		f.choose(fallbackFailure, "")
	}
	if f.shape.most[replanRung] > 0 {
		f.choose(replanFailure, "")
	}
}

// choose frees p unless it is pinned, or whyNot says why it is unidentified.
func (f *fitter) choose(p param, whyNot string) {
	switch {
	case f.isPinned(paramKeys[p]):
	case whyNot != "":
		f.open[p] = whyNot
	default:
		f.free = append(f.free, p)
	}
}

func (f *fitter) whyNoStepSuccess() string {
	if f.Observed.RunsWithOutcome == 0 && f.Observed.ToolCalls == 0 {
		return "it takes outcomes, or tool calls"
	}
	return ""
}

func (f *fitter) whyNoRecall() string {
	switch o := f.Observed; {
	case o.RunsWithOutcome == 0:
		return "only outcomes show the failures that were missed; record whether each run was right"
	case f.shape.mostDetail == runs.OutcomeOnly:
		return "it takes a record of the calls that failed, beside the outcomes"
	case o.ToolErrors == 0 && o.Successes == o.RunsWithOutcome:
		return "nothing failed; it takes runs in which something does"
	}
	return ""
}

func (f *fitter) whyNoSharedCause() string {
	if f.shape.most[retryRung] == 0 && f.shape.restarts == 0 {
		return "it takes a record of failed calls and their retries"
	}
	return ""
}

func (f *fitter) whyNoRetrySuccess() string {
	if f.shape.most[retryRung] == 1 && !f.isPinned(engine.SharedCause) {
		return "left unset: with one retry it cannot be told from shared cause; it takes two or more, or --shared-cause"
	}
	return ""
}

const needsTrials = "it takes outcomes from several trials of each task"

// whyTasksSeemAlike says why task difficulty is unidentified. Repeated trials identify it, as do the errors of
// an even chain.
func (f *fitter) whyTasksSeemAlike(joint bool) string {
	if !f.shape.repeated && (!joint || f.Observed.ToolErrors == 0) {
		return needsTrials
	}
	return ""
}

// Real runs are not the model's even chain, and one cannot match both their
// errors and their outcomes. The scenario is for predicting outcomes, so they
// count this many times over, and the calls settle what they leave open.
const outcomePriority = 50

// How far the log-likelihood must rise for the simpler model to be dropped.
const (
	spreadGain       = 1   // Akaike's rule
	hardTasksGain    = 4   // over a spread, which predicts better where the two fit alike
	retrySuccessGain = 3.3 // a likelihood-ratio test at 1%
)

// search is one fitting problem.
type search struct {
	*evidence
	model model
	joint bool
	free  []param
}

func (s *search) likelihood() func(point) float64 {
	return (&likelihood{evidence: s.evidence, model: s.model, termWeights: termWeights{outcomes: outcomePriority, calls: 1}}).at
}

func without(params []param, drop ...param) []param {
	return slices.DeleteFunc(slices.Clone(params), func(p param) bool { return slices.Contains(drop, p) })
}

func (s *search) isFree(p param) bool { return slices.Contains(s.free, p) }

// vary returns at with these values set, for the params that are free.
func (s *search) vary(at point, values map[param]float64) point {
	for p, value := range values {
		if s.isFree(p) {
			at[p] = value
		}
	}
	return at
}

// gain is the gain in log-likelihood, with outcomes counted once.
func (s *search) gain(to, from optimum) float64 {
	if s.joint {
		return to.logDensity - from.logDensity
	}
	return (to.logDensity - from.logDensity) / outcomePriority
}

// best finds the estimate, from the simplest model upwards. Tasks differ either by a spread or in two classes;
// the other's params are removed from s.free.
func (s *search) best(given point, observed *analysis.Figures) point {
	f := s.likelihood()
	start := s.roughStart(given, observed)
	even := maximize(f, without(s.free, retryFailure, hardShare, hardPower, taskSpread),
		start, s.vary(start, map[param]float64{sharedCause: 0.8}))
	spread := even
	if s.isFree(taskSpread) {
		spread = s.addSpread(f, even)
	}
	bySpread := without(s.free, hardShare, hardPower)
	best := s.addRetrySuccess(f, spread, bySpread)
	if classes, better := s.twoClasses(f, even, spread, best); better {
		s.free = without(s.free, taskSpread)
		return classes.point
	}
	s.free = bySpread
	return best.point
}

// twoClasses reports whether two classes of task fit better than a spread. They can mimic weak retries, so
// they must also beat the best model with those.
func (s *search) twoClasses(f func(point) float64, even, spread, best optimum) (classes optimum, better bool) {
	told := s.isFree(hardShare) != s.isFree(hardPower) // a user who pins either says that there are hard tasks
	seemAlike := s.isFree(taskSpread) && spread == even
	if !told && (!s.isFree(hardShare) || seemAlike) {
		return classes, false
	}
	classes = s.addHardTasks(f, even)
	if !told && s.gain(classes, spread) <= hardTasksGain {
		return classes, false
	}
	classes = s.addRetrySuccess(f, classes, without(s.free, taskSpread))
	return classes, told || s.gain(classes, best) > hardTasksGain
}

// roughStart splits a step's failures into those flagged and those that show only in the outcome.
func (s *search) roughStart(given point, observed *analysis.Figures) point {
	flagged, missed := 1e-3, 1e-3
	if observed.ErrorRate != nil {
		flagged += observed.ErrorRate.Value
	}
	if observed.Success != nil {
		missed += 1 - math.Pow(max(observed.Success.Value, 0.01), 1/float64(s.model.chain.steps))
	}
	return s.vary(given, map[param]float64{
		stepFailure: min(flagged+missed, 0.95), recall: flagged / (flagged + missed), sharedCause: 0.2,
	})
}

// addSpread fits a spread only if one helps with the other params fixed, since fitting it is slow.
func (s *search) addSpread(f func(point) float64, even optimum) optimum {
	start := even
	for _, spread := range []float64{1.1, 1.3, 2, 4, 10, 50} {
		at := s.vary(even.point, map[param]float64{taskSpread: spreadParam(math.Log(spread))})
		if logDensity := f(at); logDensity > start.logDensity {
			start = optimum{at, logDensity}
		}
	}
	if start == even {
		return even
	}
	if uneven := maximize(f, without(s.free, retryFailure, hardShare, hardPower), start.point); s.gain(uneven, even) > spreadGain {
		return uneven
	}
	return even
}

func (s *search) addHardTasks(f func(point) float64, even optimum) optimum {
	var starts []point
	for _, hard := range []struct{ share, factor float64 }{{0.5, 4}, {0.2, 6}, {0.7, 15}, {0.4, 300}} {
		starts = append(starts, s.vary(even.point, map[param]float64{hardShare: hard.share, hardPower: math.Log(hard.factor) / math.Log(mostFactor)}))
	}
	return maximize(f, without(s.free, retryFailure, taskSpread), starts...)
}

// addRetrySuccess keeps a retry as good as a first attempt unless the runs say
// otherwise: a retry that always fails looks much like a shared cause.
func (s *search) addRetrySuccess(f func(point) float64, tied optimum, free []param) optimum {
	if !s.isFree(retryFailure) {
		return tied
	}
	start := tied.point
	if start[taskSpread] == 0 {
		free = without(free, taskSpread)
	}
	q := s.model.convert(start, ofMedianTask)[stepFailure]
	start[retryFailure] = tied.odds(q, class{factor: 1, grade: 1}).steps[0].fail[firstRung]
	other := s.vary(start, map[param]float64{
		sharedCause: start[sharedCause] / 2, retryFailure: 0.5 / math.Pow(mostFactor, start[hardPower]),
	})
	apart := maximize(f, free, start, other)
	if apart.logDensity-tied.logDensity > retrySuccessGain || !s.isFree(sharedCause) {
		return apart
	}
	return tied
}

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
	// scale maps coordinates in which the Hessian is the identity to angles.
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
