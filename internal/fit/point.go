package fit

import (
	"math"

	"github.com/agentodds/agentodds/engine"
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
