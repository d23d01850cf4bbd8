package fit

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/agentodds/agentodds/engine"
)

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
