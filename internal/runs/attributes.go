package runs

// The span attributes that the span writer sets and the OTLP reader follows.
const (
	AttrTask          = "agentodds.task.id"
	AttrOutcome       = "agentodds.task.outcome"
	AttrKeepClean     = "agentodds.sampling.keep_clean"
	AttrStepIndex     = "agentodds.step.index"
	AttrAttemptNumber = "agentodds.attempt.number"
	AttrAttemptCost   = "agentodds.attempt.cost"
	AttrRecoveryKind  = "agentodds.recovery.kind"
	AttrBranchIndex   = "agentodds.branch.index"
	AttrReviewCost    = "agentodds.review.cost"
	// AttrReviewVerdict makes a span a review.
	AttrReviewVerdict = "agentodds.review.verdict"
	// AttrTaskCost takes in what no other span bears, such as a checkpoint.
	AttrTaskCost = "agentodds.task.cost"
	// AttrTaskAttempts lets a reader tell that a trace has lost spans.
	AttrTaskAttempts = "agentodds.task.attempts"
	// AttrReceived marks spans that were written as they came, so that a trace with no root is an unfinished one.
	AttrReceived = "agentodds.received"
)

// The values of AttrReviewVerdict.
const (
	ReviewPassed  = "passed"
	ReviewFlagged = "flagged"
)
