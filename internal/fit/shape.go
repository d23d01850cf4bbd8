package fit

import (
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/agentodds/agentodds/internal/runs"
)

// shape is what can be read straight off the runs.
type shape struct {
	leastDetail, mostDetail runs.Detail
	// Of the runs that did not give up, the fewest and most steps; of all, the most.
	fewestSteps, mostSteps, longest int
	// most holds the most attempts of each rung in one visit, and atLimit whether
	// a step failed that many and was left.
	most    [rungCount]int
	atLimit [rungCount]bool

	restarts, restartsWhenGivenUp int
	// checkpoint divides every position at which a run restarted.
	checkpoint int
	// skipsRetries is whether a step went to a later rung with retries in hand.
	skipsRetries bool
	repeated     bool // some task has two outcomes or more
	// The fit has none of these.
	branches, reviews, overlaps bool
	// firsts counts first attempts, and those flagged, at each position.
	firsts []struct{ made, flagged float64 }
}

func shapeOf(set *runs.Set, tasks [][]*runs.Run) *shape {
	s := &shape{leastDetail: runs.MarkedSteps, restartsWhenGivenUp: -1}
	for _, run := range set.Runs {
		s.addLength(run)
		s.addCalls(run)
		s.reviews = s.reviews || run.Reviews.Made > 0
		s.overlaps = s.overlaps || run.Overlaps
	}
	for _, run := range set.Runs {
		s.findLimits(run)
	}
	for _, task := range tasks {
		successes, failures := runs.CountOutcomes(task)
		s.repeated = s.repeated || successes+failures > 1
	}
	return s
}

func (s *shape) addLength(run *runs.Run) {
	s.leastDetail = min(s.leastDetail, run.Detail)
	s.mostDetail = max(s.mostDetail, run.Detail)
	steps := int(run.Steps)
	s.longest = max(s.longest, steps)
	if run.Outcome == runs.GivenUp {
		return
	}
	if s.mostSteps == 0 || steps < s.fewestSteps {
		s.fewestSteps = steps
	}
	s.mostSteps = max(s.mostSteps, steps)
}

func (s *shape) addCalls(run *runs.Run) {
	restarts, next := 0, 0
	for call, number := range run.NumberedCalls() {
		r := rungOfKind[call.Kind]
		s.branches = s.branches || call.Branch > 1
		s.most[r] = max(s.most[r], number)
		if call.Kind == runs.Restart {
			restarts++
			s.checkpoint = gcd(s.checkpoint, int(call.Step))
		}
		if int(call.Step) == next {
			s.addFirst(next, call.Failed, run.Weight)
			next++
		}
	}
	s.restarts = max(s.restarts, restarts)
	if run.Outcome == runs.GivenUp {
		s.restartsWhenGivenUp = max(s.restartsWhenGivenUp, restarts)
	}
}

func (s *shape) addFirst(position int, flagged bool, weight float64) {
	if position == len(s.firsts) {
		s.firsts = append(s.firsts, struct{ made, flagged float64 }{})
	}
	s.firsts[position].made += weight
	if flagged {
		s.firsts[position].flagged += weight
	}
}

// findLimits needs s.most to be final.
func (s *shape) findLimits(run *runs.Run) {
	if run.Errors == 0 {
		return
	}
	retries := map[uint32]int{}
	for call, number := range run.NumberedCalls() {
		switch r := rungOfKind[call.Kind]; r {
		case firstRung:
			retries[call.Step] = 0
			s.atLimit[retryRung] = s.atLimit[retryRung] || call.Failed && s.most[retryRung] == 0
		case retryRung:
			retries[call.Step] = number
			s.atLimit[r] = s.atLimit[r] || call.Failed && number == s.most[r]
		default:
			s.skipsRetries = s.skipsRetries || retries[call.Step] < s.most[retryRung]
			s.atLimit[r] = s.atLimit[r] || call.Failed && number == s.most[r]
		}
	}
}

// isEvenChain is whether the runs are laid out as the model's are: marked
// steps, and this many in every run that finished, with no branches or reviews.
func (s *shape) isEvenChain(steps int) bool {
	if s.branches || s.reviews {
		return false
	}
	return s.leastDetail == runs.MarkedSteps && (s.mostSteps == 0 || s.fewestSteps == steps && s.mostSteps == steps)
}

// stepsDiffer tests, at 0.01%, whether first attempts are flagged more often at
// some positions than at others.
func (s *shape) stepsDiffer() bool {
	var made, flagged, chiSquared float64
	for _, first := range s.firsts {
		made, flagged = made+first.made, flagged+first.flagged
	}
	// The test needs about five of each kind at each position.
	if len(s.firsts) < 2 || min(flagged, made-flagged) < 5*float64(len(s.firsts)) {
		return false
	}
	rate := flagged / made
	for _, first := range s.firsts {
		excess := first.flagged - first.made*rate
		chiSquared += excess * excess / (first.made * rate * (1 - rate))
	}
	return distuv.ChiSquared{K: float64(len(s.firsts) - 1)}.Survival(chiSquared) < 1e-4
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
