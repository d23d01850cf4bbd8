package chain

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
