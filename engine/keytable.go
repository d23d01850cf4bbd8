package engine

import (
	"math"
	"slices"
)

var (
	percentStops = span(0, 1, 0.01)
	successStops = slices.Concat(span(0, 0.5, 0.02), span(0.51, 0.99, 0.01), span(0.991, 0.999, 0.001), []float64{0.9995, 0.9999, 1})
	rareStops    = slices.Concat([]float64{0, 0.0001, 0.0005}, span(0.001, 0.009, 0.001), span(0.01, 1, 0.01))
	driftStops   = slices.Concat(span(0, 0.01, 0.0005), span(0.011, 0.02, 0.001))
	stepStops    = slices.Concat(span(1, 50, 1), span(55, 100, 5), span(125, 200, 25), span(250, 1000, 50))
	spacingStops = slices.Concat(span(0, 20, 1), span(25, 50, 5), []float64{75, 100})
	taskStops    = []float64{1, 10, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5, 2e5, 5e5, 1e6, 2e6, 5e6, 1e7, 2e7, 5e7, 1e8}
	factorStops  = slices.Concat(span(0, 2, 0.1), span(2.5, 5, 0.5), span(6, 10, 1))
	spreadStops  = slices.Concat(factorStops, []float64{15, 20, 30, 50, 100, 300, 1000})
	timeStops    = slices.Concat(span(1, 3, 0.1), span(3.5, 5, 0.5), span(6, 10, 1))
	branchStops  = slices.Concat(span(1, 10, 1), span(15, maxBranches, 5))
	priceStops   = slices.Concat([]float64{0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05}, span(0.1, 1, 0.1), span(1.5, 5, 0.5), span(6, 10, 1))
	totalStops   = slices.Concat([]float64{0, 0.1, 0.2, 0.5}, span(1, 40, 1), span(45, 100, 5), span(150, 500, 50), []float64{750, 1000})
	secondStops  = slices.Concat([]float64{0, 0.1, 0.25, 0.5}, span(1, 10, 1), span(15, 60, 5))
	rateStops    = slices.Concat([]float64{0.1, 0.2, 0.5, 1, 2, 5}, span(10, 300, 10), span(350, 1000, 50), span(1100, 3000, 100), span(3500, 10_000, 500), span(20_000, 50_000, 10_000))
	crowdStops   = slices.Concat(span(1, 20, 1), span(25, 100, 5), span(125, 300, 25), span(400, 1000, 100))
	spellStops   = slices.Concat([]float64{0, 1, 2}, span(5, 60, 5), span(75, 180, 15), span(240, 600, 60))
)

// The table of settings. Its order is the order on screen and in files.
// keyrow.go says what each part of a row means.
func init() {
	addCoreGroup("Core",
		count(Steps, "steps", "Steps", 20, 1, maxSteps, "How many steps must all be right.").on(stepStops).
			measured("record every call of a run, and whether it failed").
			needs(freeLength).advice(90, lever("Fewer steps", quarterFewer), namingValues, reach(fewerSteps)),
		share(StepSuccess, "step_success", "Step success", 0.95, "Chance that a step's first attempt is right.").byTask().on(successStops).perStep().
			measured("record more runs, each with its outcome").
			advice(10, yardstickIf(oneStepSuccess, "Halve the failure rate", halveMisses), reach(upward)),
		count(Retries, "retries", "Retries", 1, 0, maxRetries, "Further attempts at a step that was flagged.").perStep().
			measured("record every call of a run, and whether it failed").
			needs(flagging).advice(40, lever("One more retry", oneMore), reach(upward),
			bottleneck("Retries are the limit: more of them add %s points.", always(maxRetries))),
		share(Recall, "recall", "Detector recall", 0.8, "Share of failed attempts that your checks catch.").on(successStops).perStep().
			measured("record both the errors and the outcome of more runs").
			advice(30, yardstick("Halve the detector's misses", halveMisses), reach(upward), assumed,
				bottleneck("The detector is the limit: a perfect one adds %s points.", always(1))),
		share(SharedCause, "shared_cause", "Shared cause", 0, "Share of failures that repeat on every attempt.").perStep().
			measured("retry each failed step three times, and record every try").
			advice(100, yardstick("Halve the shared cause", halve), reach(downward), assumed,
				bottleneck("The shared cause is the limit: it costs %s points.", always(0))),
		count(Checkpoint, "checkpoint", "Checkpoint", 0, 0, maxSteps, "Save after every this many steps; 0 is off.").on(spacingStops).offAtZero().
			needs(useForCheckpoints).advice(80, lever("A checkpoint after every step", always(1)), nonMonotonicReach(closerCheckpoints)),
		count(Restarts, "restarts", "Restarts", 2, 0, maxRestarts, "Times a task may go back to its last checkpoint.").
			needs(aReasonToRestart).advice(70, lever("One more restart", oneMore), reach(upward)),
		count(TaskCount, "tasks", "Tasks", 2000, 1, 1e8, "How many tasks to simulate.").on(taskStops).moot(),
		count(Seed, "seed", "Seed", 20261102, 0, math.MaxUint32, "The same seed gives the same simulated tasks.").identifier().moot(),
	)
	addGroup("Risks",
		factor(FailureScale, "failure_scale", "Failure scale", "Multiplies every step's chance of failing.").
			advice(20, yardstickIf(ownStepSuccess, "Halve the failure rate", halve), reach(smallerScale)),
		share(Drift, "drift", "Drift", 0, "Failure chance added by each earlier step in context.").on(driftStops).
			advice(120, yardstick("Halve the drift", halve), reach(downward)),
		share(Snowball, "snowball", "Snowball", 0, "Failure chance added by each earlier failure in context.").limit().
			advice(125, yardstick("Halve the snowball", halve), reach(downward),
				bottleneck("Errors that breed errors are the limit: they cost %s points.", always(0))),
		onOff(FreshContext, "fresh_context", "Fresh context", 0, "A checkpoint clears the context: drift and snowball.").
			needs(agingContext, someCheckpoint).advice(130, lever("Fresh context at checkpoints", always(1))),
		factor(TaskSpread, "task_spread", "Task spread", "One task in six is this much harder than the middle one.").on(spreadStops).from(1).
			measured("run each task four times or more"),
		share(HardShare, "hard_share", "Hard tasks", 0, "Share of tasks that are hard.").
			measured("run each task four times or more").
			needs(harderTasks),
		factor(HardFactor, "hard_factor", "Hard factor", "Multiplies the failure chances of a hard task.").from(1).
			measured("run each task four times or more").
			needs(someHardTasks),
		share(FalseAlarm, "false_alarm", "False alarm", 0, "Chance that the detector flags a right attempt.").perStep().
			measured("check a sample of the attempts that were flagged").
			advice(110, yardstick("Halve the false alarms", halve), reach(downward),
				bottleneck("False alarms are the limit: they cost %s points.", always(0))),
		share(RetrySuccess, "retry_success", "Retry success", Unset, "Chance that a retry after a real failure is right.").byTask().perStep().
			measured("retry each failed step three times, and record every try").
			needs(someRetries).advice(140, assumed),
	)
	addGroup("Recovery",
		duration(Backoff, "backoff", "Backoff", 0, "Wait before the first retry; it doubles each time.").perStep().
			needs(flagging, someRetries).advice(270, leverIf(inUse(Outage), "Double the backoff (1 s if none)", longerWait), lastAmongEquals),
		duration(BackoffCap, "backoff_cap", "Backoff cap", Unset, "The longest wait before a retry or a call retry.").perStep().
			needs(waitsOr(someRetries), waitsOr(someBackoff)),
		onOff(Jitter, "jitter", "Jitter", 0, "Vary each wait between half and one and a half.").perStep().
			needs(waitsOr(someRetries), waitsOr(someBackoff)),
		duration(Outage, "outage", "Outage", 0, "Mean life of a passing fault; early retries hit it.").perStep().
			needs(someRetries).advice(230, bottleneck("Outages are the limit: they cost %s points.", always(0))),
		count(Fallbacks, "fallbacks", "Fallbacks", 0, 0, 4, "Backup tools, each tried once.").perStep().
			needs(flagging).advice(50, lever("One more fallback", oneMore), dependsOn(FallbackSuccess, FallbackOverlap), reach(upward)),
		share(FallbackSuccess, "fallback_success", "Fallback success", 0.9, "Chance that a backup tool is right.").byTask().perStep().
			measured("send failed steps to the fallback, and check its results").
			needs(someFallback).advice(150, assumed),
		share(FallbackOverlap, "fallback_overlap", "Fallback overlap", 0, "Chance that a shared cause hits the fallbacks too.").perStep().
			needs(someFallback, someSharedCause).advice(160, yardstick("Halve the fallback overlap", halve), assumed),
		share(DependencyShare, "dependency_share", "Needs a replan", 0, "Share of stuck steps that only a replan can mend.").perStep().
			needs(someSharedCause, wayRoundAStuckTool),
		count(Replans, "replans", "Replans", 0, 0, 3, "Times a step may be planned anew.").perStep().
			needs(flagging).advice(60, lever("One more replan", oneMore), dependsOn(ReplanSuccess), reach(upward)),
		share(ReplanSuccess, "replan_success", "Replan success", 0.9, "Chance that a replan is right, whatever the cause.").byTask().perStep().
			measured("replan failed steps, and check the results").
			needs(someReplan).advice(180, assumed),
		choice(Policy, "policy", "Recovery order", "What is tried first; triage goes by the kind of failure.", "retry-first", "replan-first", "triage").perStep().
			needs(flagging),
		share(Misclassify, "misclassify", "Wrong diagnosis", 0, "Chance that the kind of failure is misread.").perStep().
			needs(someTriage).advice(200, yardstick("Halve the wrong diagnoses", halve), assumed),
		share(ReviewRecall, "review_recall", "Review recall", Unset, "Chance that a review of a phase catches a missed failure.").on(successStops).perStep().
			measured("check a sample of the work that the review passed").
			advice(35, yardstickIf(someReview.met, "Halve the review's misses", halveMisses), reach(upward), assumed),
		share(ReviewFalseAlarm, "review_false_alarm", "Review alarms", 0, "Chance that a review flags a phase that is right.").perStep().
			measured("check a sample of the work that the review flagged").
			needs(someReview).advice(115, yardstick("Halve the review's false alarms", halve), assumed,
			bottleneck("The review's false alarms are the limit: they cost %s points.", always(0))),
		count(Branches, "branches", "Branches", 1, 1, maxBranches, "Copies of a step that run at once; all are paid for.").on(branchStops).perStep().
			needs(aStepThatOnlyReads),
		count(Quorum, "quorum", "Quorum", Unset, 1, maxBranches, "Branches needed, or all. With no vote, one wrong spoils it.").on(branchStops).perStep().
			needs(someBranches),
		onOff(Vote, "vote", "Vote", 0, "A majority of the accepted branches is enough to be right.").perStep().
			needs(someBranches),
	)
	addGroup("Writes",
		choice(Write, "write", "Write", "A side effect. Only blind, with no key, can happen twice.", "none", "keyed", "read-back", "blind").perStep().
			advice(220, lever("Key the blind writes", keyIfBlind), lastAmongEquals, reach(keyedWrite),
				bottleneck("Blind writes are the limit: keying them adds %s points.", keyIfBlind)),
		share(LostAck, "lost_ack", "Failed but wrote", 0, "Chance that a failed attempt wrote all the same.").perStep().
			needs(someWrite),
		onOff(Compensate, "compensate", "Undo writes", 0, "A task that gives up undoes its writes.").
			needs(someWrite),
	)
	addGroup("Cost and time",
		price(AttemptCost, "attempt_cost", "Attempt cost", 1, "Price of one attempt.").perStep(),
		price(CheckCost, "check_cost", "Check cost", 0, "Price of the check after every attempt.").perStep(),
		label(Unit, "unit", "Unit", "What prices are counted in; only a label.").moot(),
		duration(AttemptSeconds, "attempt_seconds", "Attempt time", 1, "How long an attempt takes.").perStep(),
		duration(FailureSeconds, "failure_seconds", "Failure time", Unset, "How long a failed attempt takes, such as a timeout.").perStep(),
		factor(TimeSpread, "time_spread", "Time spread", "One attempt in six is this much slower than the middle one.").on(timeStops).from(1).upTo(10).perStep().
			measured("record how long each call takes"),
		onOff(Parallel, "parallel", "Parallel steps", 0, "A step starts as soon as all that it needs has ended.").
			needs(independentSteps),
		price(ReviewCost, "review_cost", "Review cost", 0, "Price of one review.").perStep().
			needs(someReview).advice(212, assumed),
		duration(ReviewSeconds, "review_seconds", "Review time", 0, "How long a review takes.").perStep().
			needs(someReview).advice(214, assumed),
		factor(FallbackCost, "fallback_cost", "Fallback cost", "Multiplies a fallback's price and time.").perStep().
			needs(someFallback).advice(170, assumed),
		factor(ReplanCost, "replan_cost", "Replan cost", "Multiplies a replan's price and time, per step replanned.").perStep().
			needs(someReplan).advice(190, assumed),
		price(CheckpointCost, "checkpoint_cost", "Checkpoint cost", 0, "Price of passing a checkpoint.").
			needs(someCheckpoint).advice(210, assumed),
		price(LossWrong, "loss_wrong", "Loss if wrong", 0, "What a silently wrong task costs the business.").on(totalStops),
		price(LossGivenUp, "loss_given_up", "Loss if given up", 0, "What a task that gives up costs the business.").on(totalStops),
	)
	addGroup("Limits",
		count(RetryPool, "retry_pool", "Retry pool", Unset, 0, 10000, "Retries that all of a task's steps share.").on(spacingStops).limit().
			needs(flagging, someRetries).advice(240, lever("One more retry in the pool", oneMore), reach(upward),
			bottleneck("The retry pool is the limit: it costs %s points.", always(Unset))),
		share(LostUpdates, "lost_updates", "Pool miscounts", 0, "Chance that the pool fails to count a retry.").
			needs(someRetries, aRetryPool),
		onOff(Breaker, "breaker", "Fail fast", 1, "Stop a lost task. Off, later steps run and fail in vain.").limit().
			needs(flagging),
		price(Budget, "budget", "Budget", Unset, "A task gives up rather than spend more than this.").on(totalStops).limit().
			advice(250, lever("A quarter more budget", quarterMore), reach(upToWorstCost),
				bottleneck("The budget is the limit: it costs %s points.", always(Unset))),
		share(Reserve, "reserve", "Budget reserve", 0, "Share of the budget that economy mode protects.").
			needs(aBudget, anEconomyMode),
		factor(EconomyCost, "economy_cost", "Economy cost", "Multiplies an attempt's price in economy mode.").
			needs(aBudget),
		factor(EconomyFactor, "economy_factor", "Economy risk", "Multiplies the failure chance in economy mode.").
			needs(aBudget),
		duration(Deadline, "deadline", "Deadline", Unset, "A task gives up when its clock passes this.").on(totalStops).limit().
			advice(260, lever("A quarter more time", quarterMore), reach(upToWorstTime),
				bottleneck("The deadline is the limit: it costs %s points.", always(Unset))),
	)
	addGroup("Load",
		rate(Arrivals, "arrivals", "Tasks a minute", 0.001, "Tasks arrive at random, and share one provider.").limit().
			measured("count the tasks of a busy hour"),
		count(Concurrency, "concurrency", "Concurrency", Unset, 1, 50_000, "At most this many tasks run; the others queue.").on(crowdStops).
			needs(underLoad).advice(300, bottleneck("The queue is the limit: it costs %s points.", always(Unset))),
		rate(RateLimit, "rate_limit", "Rate limit", 0, "Calls a minute that the provider accepts.").
			measured("ask the provider").
			needs(underLoad).advice(310, lever("A quarter more rate limit", quarterMore), reach(unlessInert(higherStops)),
			bottleneck("The rate limit is what holds success down: it costs %s points.", always(Unset))),
		duration(RateWindow, "rate_window", "Rate window", 10, "The burst that it allows, in seconds' worth of the limit.").
			needs(underLoad, aRateLimit),
		onOff(RefusalsCount, "refusals_count", "Refusals count", 0, "A refused call uses up the limit too.").
			needs(underLoad, aRateLimit),
		duration(Downtime, "downtime", "Downtime", 0, "One incident, in which every call is refused.").on(spellStops).
			measured("look up how long past incidents lasted").
			needs(underLoad).advice(320, bottleneck("The incident is the limit: it costs %s points.", always(0))),
		count(CallRetries, "call_retries", "Call retries", 2, 0, maxRetries, "The client library's own retries of a refused call.").
			needs(underLoad, someRefusals).advice(330, nonMonotonicReach(unlessInert(downward))),
		duration(CallBackoff, "call_backoff", "Call backoff", 0.5, "Wait before the first call retry; it doubles each time.").
			needs(underLoad, someRefusals, someCallRetries),
		share(RetryBudget, "retry_budget", "Retry budget", Unset, "Call retries that each accepted call earns, for all tasks.").
			needs(underLoad, someRefusals, someCallRetries),
		count(Circuit, "circuit", "Circuit", Unset, 1, 10_000, "After this many refusals in a row, all tasks stop calling.").on(crowdStops).
			needs(underLoad, someRefusals).advice(315, bottleneck("The circuit is the limit: it costs %s points.", always(Unset))),
		duration(CircuitSeconds, "circuit_seconds", "Circuit time", 30, "How long the circuit stays open.").on(spellStops).
			needs(underLoad, someRefusals, aCircuit),
	)
	addGroup("Objectives",
		share(SLOSuccess, "slo_success", "Min success", Unset, "Success must be at least this.").on(successStops).
			atLeast(Success, "success"),
		price(SLORecoveryCost, "slo_recovery_cost", "Max extra cost", Unset, "Recovery cost per success must be at most this.").
			atMost(RecoveryCost, "recovery cost"),
		share(SLOZeroRecovery, "slo_zero_recovery", "Min no recovery", Unset, "At least this share must finish with no recovery.").
			atLeast(ZeroRecovery, "used no recovery"),
		share(SLOSilentWrong, "slo_silent_wrong", "Max silent", Unset, "At most this share may finish silently wrong.").on(rareStops).
			atMost(SilentWrong, "silently wrong"),
		duration(SLOSecondsP95, "slo_seconds_p95", "Max p95 time", Unset, "95% of tasks must end within this time.").on(totalStops).
			atMost(SecondsP95, "p95 time"),
	)
}
