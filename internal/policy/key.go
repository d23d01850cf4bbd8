package policy

// A Key is one slider of a policy.
type Key int

// The keys, in the order of the sliders.
const (
	Agent Key = iota
	Tries
	Then
	ThenTries
	Mark
	Recall
	FalseAlarm
	Cost
)

// Nobody is the value of Then where no agent follows.
const Nobody = -1

var about = [...]struct{ title, help string }{
	Agent:      {"Agent", "The agent that takes each task first."},
	Tries:      {"Tries", "It runs again, up to this often, while the review flags its result."},
	Then:       {"Then", "The agent that takes a task once all those tries are flagged."},
	ThenTries:  {"Its tries", "How often that agent may run."},
	Mark:       {"Review mark", "The least score of the recorded judge that passes."},
	Recall:     {"Review recall", "The share of wrong results that a review would flag."},
	FalseAlarm: {"Review alarms", "The share of right results that it would flag too."},
	Cost:       {"Review cost", "What one review costs."},
}

// Title names the slider.
func (k Key) Title() string { return about[k].title }

// Help says in a sentence what it is for.
func (k Key) Help() string { return about[k].help }

// Keys lists the policy's sliders, where there are that many agents.
func (p Policy) Keys(agents int) []Key {
	keys := []Key{Tries}
	if agents > 1 {
		keys = []Key{Agent, Tries, Then, ThenTries}
	}
	if p.Review.Measured {
		return append(keys, Mark, Cost)
	}
	return append(keys, Recall, FalseAlarm, Cost)
}

// Get is a key's value.
func (p Policy) Get(k Key) float64 {
	if k == Then && !p.HasThen() {
		return Nobody
	}
	return [...]float64{
		Agent: float64(p.Agent), Tries: float64(p.Tries), Then: float64(p.Then), ThenTries: float64(p.ThenTries),
		Mark: p.Review.Mark, Recall: p.Review.Recall, FalseAlarm: p.Review.FalseAlarm, Cost: p.Review.Cost,
	}[k]
}

// With returns the policy with a key's value. No agent follows itself, and one that does follow has a try.
func (p Policy) With(k Key, value float64) Policy {
	switch k {
	case Agent:
		p.Agent = int(value)
	case Tries:
		p.Tries = int(value)
	case Then:
		p.Then = int(value)
		p.ThenTries = max(p.ThenTries, 1)
	case ThenTries:
		if p.HasThen() {
			p.ThenTries = int(value)
		}
	case Mark:
		p.Review.Mark = value
	case Recall:
		p.Review.Recall = value
	case FalseAlarm:
		p.Review.FalseAlarm = value
	case Cost:
		p.Review.Cost = value
	}
	if p.Then == Nobody || p.Then == p.Agent {
		p.Then, p.ThenTries = 0, 0
	}
	return p
}
