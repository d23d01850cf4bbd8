package engine

// A need is something without which some settings have no effect.
type need struct {
	keys    []Key
	met     func(*Settings) bool
	because string
}

func inUse(k Key) func(*Settings) bool { return func(s *Settings) bool { return s.uses(k) } }

func isGiven(k Key) func(*Settings) bool { return func(s *Settings) bool { return s.isSet(k) } }

var needs = []need{
	{[]Key{Steps}, func(s *Settings) bool { return s.named == nil }, "the named steps fix the length"},
	{
		[]Key{Retries, Restarts, Fallbacks, Replans, Backoff, Policy, RetryPool, Breaker},
		func(s *Settings) bool { return s.uses(Recall) || s.uses(FalseAlarm) }, "with no recall, nothing is ever flagged",
	},
	{[]Key{FreshContext}, inUse(Drift), "there is no drift"},
	{[]Key{FreshContext, CheckpointCost}, (*Settings).hasCheckpoints, "there is no checkpoint"},
	{[]Key{Checkpoint}, func(s *Settings) bool {
		return s.uses(Restarts) || s.uses(CheckpointCost) || s.uses(FreshContext) && s.uses(Drift)
	}, "there is no restart to resume from it"},
	{[]Key{HardShare}, func(s *Settings) bool { return s.values[HardFactor] > 1 }, "the hard factor is 1"},
	{[]Key{HardFactor}, inUse(HardShare), "no task is hard"},
	{[]Key{RetrySuccess, Backoff, Jitter, Outage, RetryPool, LostUpdates}, inUse(Retries), "there are no retries"},
	{[]Key{Jitter}, inUse(Backoff), "there is no backoff"},
	{[]Key{FallbackSuccess, FallbackOverlap, FallbackCost}, inUse(Fallbacks), "there is no fallback"},
	{[]Key{FallbackOverlap, DependencyShare}, inUse(SharedCause), "there is no shared cause"},
	{[]Key{DependencyShare}, func(s *Settings) bool {
		return s.uses(Fallbacks) || s.uses(Replans) && s.has(Policy, triage)
	}, "there is no fallback, and no triage with a replan"},
	{[]Key{ReplanSuccess, ReplanCost}, inUse(Replans), "there is no replan"},
	{[]Key{Misclassify}, func(s *Settings) bool { return s.has(Policy, triage) }, "the policy is not triage"},
	{[]Key{LostAck, Compensate}, inUse(Write), "no step writes"},
	{[]Key{LostUpdates}, isGiven(RetryPool), "there is no retry pool"},
	{[]Key{Reserve, EconomyCost, EconomyFactor}, isGiven(Budget), "there is no budget"},
	{[]Key{Reserve}, func(s *Settings) bool {
		return s.values[EconomyCost] != 1 || s.values[EconomyFactor] != 1
	}, "economy mode changes neither price nor risk"},
}

// Inert says why changing k would have no effect at present, or returns "".
func (s Settings) Inert(k Key) string {
	if s.Unreached(k) == s.count(Steps) {
		return "every step has its own value"
	}
	for _, n := range needs {
		for _, key := range n.keys {
			if key == k && !n.met(&s) {
				return n.because
			}
		}
	}
	return ""
}
