package chain

// Unset is the value of an optional rule that has none.
const Unset = -1

// The most retries and branches of a visit, and restarts of a task.
const (
	MaxBranches = 50
	MaxRetries  = 10
	MaxRestarts = 10
)

// Policy is the order of the rungs.
type Policy int

// The policies.
const (
	RetryFirst Policy = iota
	ReplanFirst
	Triage
)

// Write is how a step writes.
type Write int

// The ways to write.
const (
	NoWrite Write = iota
	Keyed
	ReadBack
	Blind
)

// Kind is why an attempt is made, or a restart. All but First are hops.
type Kind uint8

// The kinds.
const (
	First Kind = iota
	Retry
	Fallback
	Replan
	Restart
)

// Cause is why a step fails in one task.
type Cause int

// The causes. A step that is not stuck is Transient.
const (
	Transient Cause = iota
	StuckTool
	BrokenDependency
)

// Rules are the settings of one step. docs/model.md gives their meaning.
type Rules struct {
	Success, Recall, SharedCause, FalseAlarm float64

	Policy                      Policy
	Retries, Fallbacks, Replans int
	RetrySuccess                float64 // may be Unset
	FallbackSuccess             float64
	ReplanSuccess               float64
	FallbackOverlap             float64
	DependencyShare             float64
	Misclassify                 float64
	Backoff, Outage             float64
	BackoffCap                  float64 // may be Unset
	Jitter                      bool

	// New brings these within bounds: one branch for a step that writes, and a
	// quorum of all where it is Unset or more than that.
	Branches, Quorum int
	Vote             bool

	Review Review // made only where the step ends a phase

	Write   Write
	LostAck float64

	AttemptCost, CheckCost         float64
	FallbackCost, ReplanCost       float64
	AttemptSeconds, FailureSeconds float64
	TimesOut                       bool    // FailureSeconds is set, and does not vary
	TimeSigma                      float64 // of the logarithm of an attempt's time
}

// Wait is the backoff before a retry that follows so many others, without jitter.
func (r *Rules) Wait(earlier int) float64 { return r.doubled(r.Backoff, earlier) }

func (r *Rules) doubled(wait float64, times int) float64 {
	wait *= float64(int(1) << times)
	if r.BackoffCap != Unset {
		return min(wait, r.BackoffCap)
	}
	return wait
}

// FirstCost is the price of a visit's first attempts, with their checks.
func (r *Rules) FirstCost() float64 { return float64(r.Branches) * (r.AttemptCost + r.CheckCost) }

// A Review looks back over a phase. The zero value is none.
type Review struct {
	IsSet              bool
	Recall, FalseAlarm float64
	Cost, Seconds      float64
}

// TaskRules are the settings of the task as a whole.
type TaskRules struct {
	Restarts        int
	CheckpointEvery int // 0 is never
	CheckpointCost  float64

	FailureScale, Drift   float64
	FreshContext          bool
	HardShare, HardFactor float64
	TaskSpread            float64
	Snowball              float64
	Parallel              bool

	Compensate             bool
	LossWrong, LossGivenUp float64

	RetryPool        int // may be Unset
	LostUpdates      float64
	Breaker          bool
	Budget, Deadline float64 // may be Unset
	Reserve          float64
	EconomyCost      float64
	EconomyFactor    float64

	Load Load
}

// A Step is one step or more in a row with the same rules.
type Step struct {
	Rules
	Copies     int
	Checkpoint bool  // after the last copy
	Needs      []int // positions in the chain; nil is the step before
}

// Load is the rules of tasks that share a provider. The zero value is none.
type Load struct {
	IsSet       bool
	Arrivals    float64 // a second
	Concurrency int     // may be Unset

	RateLimit     float64 // calls a second; may be Unset
	RateWindow    float64
	RefusalsCount bool
	Downtime      float64

	CallRetries    int
	CallBackoff    float64
	RetryBudget    float64 // may be Unset
	Circuit        int     // may be Unset
	CircuitSeconds float64
}

// CallWait is the backoff before a call retry that follows so many others, without jitter.
func (l *Load) CallWait(r *Rules, earlier int) float64 { return r.doubled(l.CallBackoff, earlier) }

// IdealCalls is how many calls a path with no failure makes.
func (c *Chain) IdealCalls() (calls int) {
	for _, l := range c.Links {
		calls += l.Branches
	}
	return calls
}
