package replay

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// A Result is a policy's figures: means over tasks, with 95% intervals over tasks. One that is not recorded is nil.
type Result struct {
	policy.Policy
	Tasks int

	Success, SilentWrong, GivenUp stats.Estimate
	// Gain is paired against one try of the first agent with no review, whose success is AsRecorded.
	// WrongAsRecorded is the share that then ends silently wrong.
	Gain                        stats.Estimate
	AsRecorded, WrongAsRecorded float64

	Runs                  stats.Estimate
	Cost, Tokens, Seconds *stats.Estimate
	// Price is the mean of one of those, in the trials' unit, and PriceAsRecorded that of the one try.
	Price, PriceAsRecorded float64

	// NeverSolved counts the tasks with no right trial.
	NeverSolved int
	// Bounds are the figures if the runs with no outcome were all wrong, and all right. They are nil with no such run.
	Bounds []*Result

	tasks   []int
	success []float64 // in each of them
}

// Why a policy cannot be replayed. No error names an agent, so that anyone may see it.
var (
	ErrNoOutcomes = errors.New("these runs have no outcomes to replay: record whether each was right")
	ErrSample     = errors.New("which of these runs were kept, or graded, depends on how they went: to replay them, record the outcomes of all, or of a random part")
	ErrUnshared   = errors.New("the two agents have no task in common: record both on the same tasks, under the same names")
	ErrUnpriced   = errors.New("a review's cost needs runs that all record tokens, or costs in one currency")
)

// Check says why the policy cannot be replayed, if it cannot.
func (t *Trials) Check(p policy.Policy) error {
	for i, place := range p.Agents() {
		switch a, tries := t.Of(place), [...]int{p.Tries, p.ThenTries}[i]; {
		case a.IsSample:
			return ErrSample
		case a.Runs == 0:
			return ErrNoOutcomes
		case tries > a.MostTries:
			return tooManyTries(a, tries)
		}
	}
	if p.Review.Cost > 0 && !t.HasSpent {
		return ErrUnpriced
	}
	for task := range t.tasks {
		if t.has(p, task) {
			return nil
		}
	}
	return ErrUnshared
}

func tooManyTries(a Facts, tries int) error {
	trials := numfmt.Count(tries) + " trials"
	why, remedy := "under nine tasks in ten have "+trials, trials+" of every task, however they end"
	switch {
	case a.FirstTrialsOnly:
		why = "how often a task ran goes with how it went"
	case a.NoOutcome > 0:
		why, remedy = why+" with an outcome", "the outcomes of "+remedy
	}
	return fmt.Errorf("the most tries that can be replayed is %s, since %s: record %s", numfmt.Count(a.MostTries), why, remedy)
}

// Replay fails as Check does.
func (t *Trials) Replay(p policy.Policy) (*Result, error) {
	if err := t.Check(p); err != nil {
		return nil, err
	}
	return t.bounded(p), nil
}

func (t *Trials) bounded(p policy.Policy) *Result {
	r := t.count(p)
	if slices.ContainsFunc(p.Agents(), func(a int) bool { return t.Of(a).NoOutcome > 0 }) {
		r.Bounds = []*Result{t.ifUnknown[0].count(p), t.ifUnknown[1].count(p)}
	}
	return r
}

func (t *Trials) count(p policy.Policy) *Result {
	r := &Result{Policy: p}
	var all []ending
	var gains []float64
	for task, e := range t.endings(p) {
		bare := t.asRecorded(p.Agent, task)
		all = append(all, e)
		gains = append(gains, e.right-bare.right)
		r.tasks = append(r.tasks, task)
		r.AsRecorded += bare.right
		r.WrongAsRecorded += bare.wrong
		r.PriceAsRecorded += t.price(&bare)
		r.Price += t.price(&e)
		if bare.right == 0 && (!p.HasThen() || t.asRecorded(p.Then, task).right == 0) {
			r.NeverSolved++
		}
	}
	r.Tasks = len(all)
	r.AsRecorded /= float64(r.Tasks)
	r.WrongAsRecorded /= float64(r.Tasks)
	r.PriceAsRecorded = numfmt.Tidy(r.PriceAsRecorded / float64(r.Tasks))
	r.Price = numfmt.Tidy(r.Price / float64(r.Tasks))
	r.addOutcomes(all)
	r.addAmounts(all, t.Currency != "")
	if r.Runs.Value > 1 || p.Review.CanLose() {
		r.Gain = difference(gains)
	}
	if !p.Review.CanLose() {
		r.Gain.Low = max(r.Gain.Low, 0)
	}
	return r
}

func (t *Trials) asRecorded(agent, task int) ending {
	var once [1]ending
	t.walk(t.agents[agent].trials[task], &policy.Review{}, once[:])
	return once[0]
}

func column(all []ending, of func(*ending) float64) []float64 {
	values := make([]float64, len(all))
	for i := range all {
		values[i] = of(&all[i])
	}
	return values
}

func (r *Result) addOutcomes(all []ending) {
	r.success = column(all, func(e *ending) float64 { return e.right })
	r.Success = share(r.success)
	r.GivenUp = share(column(all, func(e *ending) float64 { return e.flagged }))
	r.SilentWrong = stats.Estimate{}
	if r.Review.Measured || r.Review.Recall < 1 { // otherwise no task could be
		r.SilentWrong = share(column(all, func(e *ending) float64 { return e.wrong }))
	}
}

func (r *Result) addAmounts(all []ending, hasOneCurrency bool) {
	r.Runs = runsMade(column(all, func(e *ending) float64 { return e.runs }), float64(r.Tries+r.ThenTries))
	used := func(m runs.Measure) *stats.Estimate {
		if e := amount(column(all, func(e *ending) float64 { return e.used[m] })); !math.IsNaN(e.Value) {
			return &e
		}
		return nil
	}
	r.Tokens = used(runs.Tokens)
	r.Seconds = used(runs.Seconds)
	if hasOneCurrency {
		r.Cost = used(runs.Money)
	}
}

// A Change is that of success, paired over so many tasks.
type Change struct {
	stats.Estimate
	Tasks int
}

// Against is the change from another result of the same runs, over the tasks that both have. It is nil with none.
// Where one agent's same runs end each task, it is none at all.
func (r *Result) Against(other *Result) *Change {
	var changes []float64
	for i, task := range r.tasks {
		if j, found := slices.BinarySearch(other.tasks, task); found {
			changes = append(changes, r.success[i]-other.success[j])
		}
	}
	if changes == nil {
		return nil
	}
	if r.Agent == other.Agent && r.Gain == (stats.Estimate{}) && other.Gain == r.Gain {
		return &Change{Tasks: len(changes)}
	}
	return &Change{difference(changes), len(changes)}
}

// AtWorst widens the interval of an outcome to hold however the runs with none ended.
func (r *Result) AtWorst(of func(*Result) stats.Estimate) stats.Estimate {
	e := of(r)
	for _, bound := range r.Bounds {
		e = e.Holding(of(bound).Low, of(bound).High)
	}
	return e
}

// Outcomes are the shares of tasks that end right, and silently wrong.
type Outcomes struct{ Right, Wrong float64 }

// Outcomes are the policy's, with no intervals. They are NaN if it cannot be replayed.
func (t *Trials) Outcomes(p policy.Policy) Outcomes {
	if t.Check(p) != nil {
		return Outcomes{math.NaN(), math.NaN()}
	}
	var right, wrong, tasks float64
	for _, e := range t.endings(p) {
		right += e.right
		wrong += e.wrong
		tasks++
	}
	return Outcomes{right / tasks, wrong / tasks}
}

// Flagged gives the shares of the agents' wrong results, and of their right ones, that a measured review flags.
func (t *Trials) Flagged(p policy.Policy) (recall, falseAlarm float64) {
	var wrong, right float64
	for _, agent := range p.Agents() {
		for _, drawn := range slices.Concat(t.agents[agent].trials...) {
			switch flagged := drawn.flagged(&p.Review); {
			case drawn.right:
				right++
				falseAlarm += flagged
			case !drawn.stopped:
				wrong++
				recall += flagged
			}
		}
	}
	return recall / wrong, falseAlarm / right
}
