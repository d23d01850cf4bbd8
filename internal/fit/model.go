package fit

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/difficulty"
)

// param is one of the chances that are fitted. Each lies between 0 and 1.
type param int

const (
	stepFailure param = iota // a model's level says of what
	recall
	sharedCause
	retryFailure // engine.Unset where a retry is like a first attempt
	fallbackFailure
	replanFailure
	hardShare
	hardPower  // the hard factor is mostFactor to this power
	taskSpread // see logSpread
	paramCount
)

// identifiedByCalls are the params that outcomes alone say nothing of.
var identifiedByCalls = []param{recall, sharedCause, retryFailure, fallbackFailure, replanFailure}

const mostFactor = 1000

var paramKeys = [paramCount]engine.Key{
	engine.StepSuccess, engine.Recall, engine.SharedCause, engine.RetrySuccess,
	engine.FallbackSuccess, engine.ReplanSuccess, engine.HardShare, engine.HardFactor, engine.TaskSpread,
}

// point gives every param a value.
type point [paramCount]float64

func (p param) isFailure() bool {
	return p == stepFailure || p == retryFailure || p == fallbackFailure || p == replanFailure
}

var widestSpread = math.Atan(math.Log(mostFactor))

// logSpread maps taskSpread to the log of the spread. Under the arcsine prior that is half-Cauchy.
func logSpread(x float64) float64 { return math.Tan(widestSpread * toArcsine(x)) }

func spreadParam(logSpread float64) float64 {
	return fromArcsine(min(math.Atan(logSpread)/widestSpread, 1))
}

// setting turns a value of p into a value of its key, rounded to be read. The
// step failure must be the median task's.
func (p param) setting(x float64) float64 {
	switch {
	case x == engine.Unset:
		return x
	case p == hardPower:
		return roundTo(math.Pow(mostFactor, x), 2)
	case p == taskSpread:
		return roundTo(math.Exp(logSpread(x)), 2)
	case p == sharedCause:
		return roundTo(x, 3)
	case p.isFailure():
		x = 1 - x
	}
	return roundChance(x)
}

// roundChance keeps more digits near an end, since long chains and hard tasks feel them.
func roundChance(x float64) float64 {
	const digits, finest = 3, 14
	return roundTo(x, min(max(digits-1-math.Floor(math.Log10(min(x, 1-x))), 4), finest))
}

func roundTo(x, decimals float64) float64 {
	scale := math.Pow(10, decimals)
	return math.Round(x*scale) / scale
}

// pointOf has the median task's step failure.
func pointOf(s engine.Settings) point {
	var at point
	for p := range paramCount {
		at[p] = s.Get(paramKeys[p])
		switch {
		case p == hardPower:
			at[p] = math.Log(at[p]) / math.Log(mostFactor)
		case p == taskSpread:
			at[p] = spreadParam(math.Log(at[p]))
		case p.isFailure() && at[p] != engine.Unset:
			at[p] = 1 - at[p]
		}
	}
	return at
}

// A level says how a point's stepFailure is parameterised. Runs determine a mean well and the median task
// badly, so the search moves a mean.
type level int

const (
	ofMedianTask level = iota // a first attempt fails in the median task, as the setting has it
	ofAnyTask                 // the same, as a mean over tasks
	ofWholeRun                // a run fails, as a mean over tasks
)

// model turns a point into odds.
type model struct {
	chain chain
	level level
	// Up to this log of the spread, three grades stand for all.
	slightSpread float64
}

func (m model) with(l level) model {
	m.level = l
	return m
}

// A class is a share of the tasks that are all as hard as each other.
type class struct {
	share, factor, grade float64
	hardened             [rungCount]float64 // the failure chances of the rungs that do not depend on q
}

func (c *class) harden(chance float64) float64 {
	return difficulty.Harden(min(1, chance*c.factor), c.grade)
}

type gradeNode struct{ share, score float64 }

// allGrades are the engine's. threeGrades have the same first five moments.
var allGrades, threeGrades = func() (all, three []gradeNode) {
	for _, z := range difficulty.Scores {
		all = append(all, gradeNode{1.0 / difficulty.Levels, z})
	}
	second, fourth := stat.Moment(2, difficulty.Scores[:], nil), stat.Moment(4, difficulty.Scores[:], nil)
	score, share := math.Sqrt(fourth/second), second*second/fourth/2
	return all, []gradeNode{{share, -score}, {1 - 2*share, 0}, {share, score}}
}()

func (m model) classes(at *point) []class {
	kinds := []class{{share: 1, factor: 1}}
	if at[hardShare] > 0 {
		hard := clampChance(at[hardShare])
		kinds = []class{{share: 1 - hard, factor: 1}, {share: hard, factor: math.Pow(mostFactor, at[hardPower])}}
	}
	spread, grades := logSpread(at[taskSpread]), allGrades
	switch {
	case spread == 0:
		grades = []gradeNode{{1, 0}}
	case spread <= m.slightSpread:
		grades = threeGrades
	}
	classes := make([]class, 0, len(kinds)*len(grades))
	for _, kind := range kinds {
		for _, g := range grades {
			c := class{share: kind.share * g.share, factor: kind.factor, grade: math.Exp(spread * g.score)}
			for r, p := range [...]param{fallbackRung: fallbackFailure, replanRung: replanFailure} {
				if rung(r) >= fallbackRung && m.chain.attempts[r] > 0 {
					c.hardened[r] = c.harden(at[p])
				}
			}
			classes = append(classes, c)
		}
	}
	return classes
}

// failure is stepFailure at the model's level, given the median task's q.
func (m model) failure(at *point, classes []class, q float64) (mean float64) {
	if m.level == ofMedianTask {
		return q
	}
	for i := range classes {
		if c := &classes[i]; m.level == ofAnyTask {
			mean += c.share * c.harden(q)
		} else {
			o := at.odds(q, *c)
			mean += c.share * (1 - o.success(m.chain))
		}
	}
	return mean
}

// medianTaskFailure inverts failure. With a very wide spread there may be no solution, and miss is then the
// residual.
func (m model) medianTaskFailure(at *point, classes []class) (q, miss float64) {
	if m.level == ofMedianTask || m.level == ofAnyTask && len(classes) == 1 {
		return at[stepFailure], 0
	}
	// On the scale of log hazards, the level is close to a straight line in q.
	logHazard := func(chance float64) float64 { return math.Log(-math.Log1p(-clampChance(chance))) }
	chance := func(logHazard float64) float64 { return -math.Expm1(-math.Exp(logHazard)) }
	wanted := logHazard(at[stepFailure])
	x, miss := findRoot(logHazard(0), logHazard(1), wanted, func(x float64) float64 { return logHazard(m.failure(at, classes, chance(x))) - wanted })
	return chance(x), miss
}

// findRoot finds the zero of an increasing function whose slope is about 1, by secant steps within a bracket, or
// else the nearest end.
func findRoot(low, high, x float64, f func(float64) float64) (at, miss float64) {
	const tolerance, mostSteps = 1e-11, 60
	y, slope := f(x), 1.0
	for step := 0; math.Abs(y) > tolerance && high-low > tolerance && step < mostSteps; step++ {
		if y < 0 {
			low = x
		} else {
			high = x
		}
		next := x - y/slope
		if !(next > low && next < high) {
			next = (low + high) / 2
		}
		nextY := f(next)
		slope = (nextY - y) / (next - x)
		x, y = next, nextY
	}
	return x, y
}

// odds returns those of each class of task, and the miss of medianTaskFailure.
func (m model) odds(at point) (all []odds, miss float64) {
	classes := m.classes(&at)
	q, miss := m.medianTaskFailure(&at, classes)
	all = make([]odds, len(classes))
	for i, c := range classes {
		all[i] = at.odds(q, c)
	}
	return all, miss
}

// convert returns the same point at another level.
func (m model) convert(at point, to level) point {
	classes := m.classes(&at)
	q, _ := m.medianTaskFailure(&at, classes)
	if at[stepFailure] == 0 || at[stepFailure] == 1 && m.level == ofAnyTask {
		q = at[stepFailure]
	}
	at[stepFailure] = min(max(m.with(to).failure(&at, classes, q), 0), 1)
	return at
}

// rung is a kind of attempt that has its own chance of failing.
type rung int8

const (
	firstRung rung = iota
	retryRung
	fallbackRung
	replanRung
	rungCount
	noRung rung = -1
)

// odds are the chances that hold in one class of task.
type odds struct {
	share, recall float64
	// steps holds a step that is not stuck, and one that is.
	steps [2]stepOdds
}

type stepOdds struct {
	share float64
	fail  [rungCount]float64
}

// clampChance keeps a chance away from 0 and 1, so that no record has likelihood 0.
func clampChance(chance float64) float64 { return min(max(chance, 1e-12), 1-1e-12) }

// odds returns those of a class of task, given the median task's chance q that a first attempt fails.
func (at *point) odds(q float64, c class) odds {
	q = clampChance(c.harden(q))
	stuck := clampChance(q * at[sharedCause])
	first := clampChance((q - stuck) / (1 - stuck))
	retry := first
	if at[retryFailure] != engine.Unset {
		retry = clampChance(c.harden(at[retryFailure]))
	}
	fallback, replan := clampChance(c.hardened[fallbackRung]), clampChance(c.hardened[replanRung])
	return odds{share: c.share, recall: clampChance(at[recall]), steps: [2]stepOdds{
		{share: 1 - stuck, fail: [rungCount]float64{first, retry, fallback, replan}},
		{share: stuck, fail: [rungCount]float64{clampChance(1), clampChance(1), fallback, replan}},
	}}
}

// chain is the shape of a task: its steps, each rung's attempts, and its restarts.
type chain struct {
	steps, restarts int
	attempts        [rungCount]int
}

func chainOf(s engine.Settings) chain {
	count := func(k engine.Key) int { return int(s.Get(k)) }
	return chain{
		steps: count(engine.Steps), restarts: count(engine.Restarts),
		attempts: [rungCount]int{1, count(engine.Retries), count(engine.Fallbacks), count(engine.Replans)},
	}
}

// success is the chance that a task succeeds, with no checkpoint. It is the one
// figure of engine.Exact that a search needs thousands of times.
//
// Summing "j passes stop, then one is right" over j, and expanding the powers,
// leaves terms that are each a product over the steps.
func (o *odds) success(c chain) float64 {
	var right, passes [2]float64
	for i, step := range o.steps {
		reach := 1.0
		for r, attempts := range c.attempts {
			for range attempts {
				right[i] += reach * (1 - step.fail[r])
				reach *= step.fail[r] * o.recall
			}
		}
		right[i], passes[i] = right[i]*step.share, 1-reach
	}
	if c.restarts == 0 {
		return math.Pow(right[0]+right[1], float64(c.steps))
	}
	total, sign := 0.0, 1.0
	for i := range c.restarts + 1 {
		total += sign * float64(combin.Binomial(c.restarts+1, i+1)) * math.Pow(right[0]+right[1], float64(c.steps))
		right[0] *= passes[0]
		right[1] *= passes[1]
		sign = -sign
	}
	return total
}

// flaggedShare is the share of all attempts that are flagged, on every rung.
func (o *odds) flaggedShare(c chain) float64 {
	var made, flagged float64
	for _, step := range o.steps {
		reach := step.share
		for r, attempts := range c.attempts {
			for range attempts {
				made += reach
				reach *= step.fail[r] * o.recall
				flagged += reach
			}
		}
	}
	return flagged / made
}

// flagRates returns, for a first visit to a step, the share of first attempts
// that are flagged, and of retries.
func flagRates(classes []odds, retries int) (first, retry float64) {
	tried := 0.0
	for _, class := range classes {
		for _, step := range class.steps {
			reach := class.share * step.share * step.fail[firstRung] * class.recall
			first += reach
			for range max(retries, 1) {
				tried += reach
				reach *= step.fail[retryRung] * class.recall
				retry += reach
			}
		}
	}
	return first, retry / tried
}
