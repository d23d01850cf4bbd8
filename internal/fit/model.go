package fit

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/agentodds/agentodds/internal/difficulty"
)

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
