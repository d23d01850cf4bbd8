package exact

import (
	"math"
	"testing"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

func chainOf(steps, restarts int, step chain.Rules) *chain.Chain {
	step.AttemptCost = 1
	step.RetrySuccess = chain.Unset
	return chain.New(chain.TaskRules{Restarts: restarts, FailureScale: 1}, []chain.Step{{Rules: step, Copies: steps}})
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 }

func TestSolveGivesWhatIsWorkedOutByHand(t *testing.T) {
	for name, c := range map[string]struct {
		chain                      *chain.Chain
		success, givenUp, attempts float64
	}{
		// A step is right with chance 0.8 + 0.1 × 0.8, and is flagged twice with chance 0.01.
		"a retry": {chainOf(2, 0, chain.Rules{Success: 0.8, Recall: 0.5, Retries: 1}), 0.88 * 0.88, 1 - 0.99*0.99, 1.1 + 0.99*1.1},
		// A pass succeeds with chance 0.25, and makes 1.5 attempts.
		"a restart": {chainOf(2, 1, chain.Rules{Success: 0.5, Recall: 1}), 1 - 0.75*0.75, 0.75 * 0.75, 1.5 + 0.75*1.5},
		// The step is stuck with chance 0.25, and otherwise fails with chance 1/3.
		"a shared cause": {chainOf(1, 1, chain.Rules{Success: 0.5, Recall: 1, SharedCause: 0.5}), 0.75 * 8 / 9, 0.25 + 0.75/9, 1.5},
		"a vote":         {chainOf(1, 0, chain.Rules{Success: 0.8, Branches: 3, Vote: true}), 0.8*0.8*0.8 + 3*0.8*0.8*0.2, 0, 3},
		// The review flags a pass with chance 0.2 × 0.5.
		"a review": {chainOf(1, 1, chain.Rules{Success: 0.8, Review: chain.Review{IsSet: true, Recall: 0.5}}), 0.8 + 0.1*0.8, 0.01, 1.1},
	} {
		r := Solve(c.chain)
		if !near(r.Success, c.success) || !near(r.GivenUp, c.givenUp) || !near(r.SilentWrong, 1-c.success-c.givenUp) || !near(r.Attempts, c.attempts) {
			t.Errorf("%s: success %v, silently wrong %v, given up %v, attempts %v", name, r.Success, r.SilentWrong, r.GivenUp, r.Attempts)
		}
	}
}

func TestEveryLengthAndEveryNumberOfRestarts(t *testing.T) {
	c := chainOf(3, 2, chain.Rules{Success: 0.5, Recall: 1})
	success := func(steps, restarts int) float64 {
		return 1 - math.Pow(1-math.Pow(0.5, float64(steps)), float64(restarts+1))
	}
	byLength, byRestarts := SuccessByLength(c), ByRestarts(c)
	for i := range 3 {
		if !near(byLength[i], success(i+1, 2)) || !near(byRestarts[i].Success, success(3, i)) {
			t.Errorf("%d steps give %v, and %d restarts %v", i+1, byLength[i], i, byRestarts[i].Success)
		}
	}
}
