package fit

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/agentodds/agentodds/engine"
)

// param is one of the chances that are fitted. Each lies between 0 and 1.
type param int

const (
	stepFailure param = iota
	recall
	sharedCause
	retryFailure // engine.Unset where a retry is like a first attempt
	fallbackFailure
	replanFailure
	hardShare
	hardPower // the hard factor is mostHardFactor to this power
	paramCount
)

const mostHardFactor = 1000

var paramKeys = [paramCount]engine.Key{
	engine.StepSuccess, engine.Recall, engine.SharedCause, engine.RetrySuccess,
	engine.FallbackSuccess, engine.ReplanSuccess, engine.HardShare, engine.HardFactor,
}

// point gives every param a value.
type point [paramCount]float64

func (p param) isFailure() bool {
	return p == stepFailure || p == retryFailure || p == fallbackFailure || p == replanFailure
}

// setting turns a value of p into a value of its key, rounded to be read.
func (p param) setting(x float64) float64 {
	switch {
	case x == engine.Unset:
		return x
	case p == hardPower:
		return math.Round(math.Pow(mostHardFactor, x)*100) / 100
	case p.isFailure():
		x = 1 - x
	}
	// Long chains feel the digits of a success that is close to 1.
	scale := 1e4
	if p == stepFailure && x > 0.99 {
		scale = 1e6
	}
	return math.Round(x*scale) / scale
}

func pointOf(s engine.Settings) point {
	var at point
	for p := range paramCount {
		at[p] = s.Get(paramKeys[p])
		switch {
		case p == hardPower:
			at[p] = math.Log(at[p]) / math.Log(mostHardFactor)
		case p.isFailure() && at[p] != engine.Unset:
			at[p] = 1 - at[p]
		}
	}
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

// odds are the chances that hold in one class of task, ordinary or hard.
type odds struct {
	share, recall float64
	// steps holds a step that is not stuck, and one that is.
	steps [2]stepOdds
}

type stepOdds struct {
	share float64
	fail  [rungCount]float64
}

// inside keeps a chance off 0 and 1, so that no record is impossible.
func inside(chance float64) float64 { return min(max(chance, 1e-12), 1-1e-12) }

// classes returns the odds of ordinary tasks and, if there are any, of hard ones.
func (at point) classes() []odds {
	if at[hardShare] == 0 {
		return []odds{at.odds(1, 1)}
	}
	hard := inside(at[hardShare])
	return []odds{at.odds(1-hard, 1), at.odds(hard, math.Pow(mostHardFactor, at[hardPower]))}
}

func (at point) odds(share, factor float64) odds {
	q := inside(at[stepFailure] * factor)
	stuck := inside(q * at[sharedCause])
	first := inside((q - stuck) / (1 - stuck))
	retry := first
	if at[retryFailure] != engine.Unset {
		retry = inside(at[retryFailure] * factor)
	}
	fallback, replan := inside(at[fallbackFailure]*factor), inside(at[replanFailure]*factor)
	return odds{share: share, recall: inside(at[recall]), steps: [2]stepOdds{
		{share: 1 - stuck, fail: [rungCount]float64{first, retry, fallback, replan}},
		{share: stuck, fail: [rungCount]float64{inside(1), inside(1), fallback, replan}},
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
func (o odds) success(c chain) float64 {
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
	total, sign := 0.0, 1.0
	for i := range c.restarts + 1 {
		total += sign * float64(combin.Binomial(c.restarts+1, i+1)) * math.Pow(right[0]+right[1], float64(c.steps))
		right[0] *= passes[0]
		right[1] *= passes[1]
		sign = -sign
	}
	return total
}

// flagRates returns, for a first visit to a step, the share of first attempts
// that are flagged, and of retries.
func (at point) flagRates(retries int) (first, retry float64) {
	tried := 0.0
	for _, class := range at.classes() {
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
