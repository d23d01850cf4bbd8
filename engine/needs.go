package engine

// A need is something without which a setting has no effect.
type need struct {
	met     func(*Settings) bool
	lacking string
}

func inUse(k Key) func(*Settings) bool { return func(s *Settings) bool { return s.uses(k) } }

func isGiven(k Key) func(*Settings) bool { return func(s *Settings) bool { return s.isSet(k) } }

var (
	someReview      = need{(*Settings).hasReviews, "there is no review"}
	someBranches    = need{(*Settings).hasBranches, "no step has branches"}
	someCheckpoint  = need{(*Settings).HasCheckpoints, "there is no checkpoint"}
	someHardTasks   = need{inUse(HardShare), "no task is hard"}
	someRetries     = need{inUse(Retries), "there are no retries"}
	someBackoff     = need{inUse(Backoff), "there is no backoff"}
	someFallback    = need{inUse(Fallbacks), "there is no fallback"}
	someSharedCause = need{inUse(SharedCause), "there is no shared cause"}
	someReplan      = need{inUse(Replans), "there is no replan"}
	someWrite       = need{inUse(Write), "no step writes"}
	aRetryPool      = need{isGiven(RetryPool), "there is no retry pool"}
	aBudget         = need{isGiven(Budget), "there is no budget"}
	underLoad       = need{isGiven(Arrivals), "there is no load: tasks a minute is unset"}
	aRateLimit      = need{isGiven(RateLimit), "there is no rate limit"}
	aCircuit        = need{isGiven(Circuit), "there is no circuit"}
	someCallRetries = need{inUse(CallRetries), "there are no call retries"}
	someRefusals    = need{(*Settings).mayRefuse, "there is no rate limit and no downtime"}

	freeLength  = need{func(s *Settings) bool { return s.named == nil }, "the named steps fix the length"}
	flagging    = need{func(s *Settings) bool { return s.uses(Recall) || s.uses(FalseAlarm) || s.mayRefuse() }, "the detector never flags anything"}
	harderTasks = need{func(s *Settings) bool { return s.values[HardFactor] > 1 }, "the hard factor is 1"}
	someTriage  = need{func(s *Settings) bool { return s.has(Policy, triage) }, "only triage diagnoses failures"}

	agingContext       = need{func(s *Settings) bool { return s.uses(Drift) || s.uses(Snowball) }, "there is no drift and no snowball"}
	aReasonToRestart   = need{func(s *Settings) bool { return flagging.met(s) || s.hasReviews() }, flagging.lacking}
	aStepThatOnlyReads = need{func(s *Settings) bool { return s.has(Write, writeNone) }, "a step that writes keeps one branch"}
	independentSteps   = need{func(s *Settings) bool { return s.with(Parallel, 1).overlaps() }, "each step needs the one before it"}

	useForCheckpoints = need{func(s *Settings) bool {
		return s.uses(Restarts) || s.uses(CheckpointCost) || s.uses(FreshContext) && agingContext.met(s) || s.hasReviews() || s.uses(Parallel)
	}, "there is no restart to resume from it"}
	wayRoundAStuckTool = need{func(s *Settings) bool {
		return s.uses(Fallbacks) || s.uses(Replans) && s.has(Policy, triage)
	}, "there is no fallback, and no triage with a replan"}
	anEconomyMode = need{func(s *Settings) bool {
		return s.values[EconomyCost] != 1 || s.values[EconomyFactor] != 1
	}, "economy mode changes neither price nor risk"}
)

// waitsOr is n, but is also met where call retries wait.
func waitsOr(n need) need {
	return need{func(s *Settings) bool { return n.met(s) || s.mayRefuse() && s.uses(CallRetries) && s.uses(CallBackoff) }, n.lacking}
}

func (s *Settings) mayRefuse() bool {
	return s.isSet(Arrivals) && (s.isSet(RateLimit) || s.uses(Downtime))
}

// Inert says why changing k would have no effect at present, or returns "".
func (s Settings) Inert(k Key) string {
	if s.Unreached(k) == s.count(Steps) {
		return "every step has its own value"
	}
	for _, n := range keyTable[k].needed {
		if !n.met(&s) {
			return n.lacking
		}
	}
	return ""
}

// HasEffect reports whether the chain's value of k can move the figures.
func (s Settings) HasEffect(k Key) bool { return !k.Info().Moot && s.Inert(k) == "" }

// idleEverywhere reports whether k is inert and no step overrides it.
func (s Settings) idleEverywhere(k Key) bool { return s.Unreached(k) == 0 && s.Inert(k) != "" }
