package analysis

import (
	"cmp"

	"github.com/agentodds/agentodds/internal/stats"
)

// Verdict says how a set stands against the first.
type Verdict string

// The verdicts. Time is only longer or shorter, since a provider's good and bad days move it too.
const (
	Better    Verdict = "better"
	Worse     Verdict = "worse"
	Undecided Verdict = "undecided"
	Longer    Verdict = "longer"
	Shorter   Verdict = "shorter"
)

// A Change is that of one figure's mean over tasks. Its interval leaves out 0 wherever it is not Undecided.
type Change struct {
	stats.Estimate
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// P is corrected for the number of sets, as the interval is.
	P       float64 `json:"p"`
	Verdict Verdict `json:"verdict"`
	Unit    string  `json:"unit,omitempty"`
	// PairedTasks is how many shared tasks record the figure in both sets.
	PairedTasks int `json:"paired_tasks"`
}

// IsWorse is false of a change that is nil.
func (c *Change) IsWorse() bool { return c != nil && c.Verdict == Worse }

// Comparison is one set against the first. A change is nil unless both record its figure.
type Comparison struct {
	Name    string `json:"name"`
	Against string `json:"against"`
	Runs    [2]int `json:"runs"` // in the first set, and in this one
	// PairedTasks is 0 where the sets are compared unpaired.
	PairedTasks int  `json:"paired_tasks"`
	Sampled     bool `json:"sampled"`
	// UnevenTrials says that a set's tasks differ in their trials, so that a mean over tasks is not one over runs.
	UnevenTrials bool `json:"uneven_trials"`
	// FirstTrialsOnly says that the number of trials depends on outcomes, so that later ones count only in Price.
	FirstTrialsOnly bool `json:"first_trials_only"`
	// Comparisons is how many sets are held against the first.
	Comparisons int `json:"comparisons"`

	Success *Change `json:"success"`
	// Score is nil unless some run has a partial one. It then leads: P, the verdict and the tests below are of it, in place of success.
	Score *Change  `json:"score"`
	P     *float64 `json:"p"`
	// Verdict is worse if any test of the lead is, and better only if no missing outcome could undo the gain.
	Verdict Verdict `json:"verdict"`
	// OnTheseTasks is nil unless the sets are paired.
	OnTheseTasks *Fall `json:"on_these_tasks"`
	// NoOutcome counts such runs in both sets. LowAtWorst is the lead's Low if all that is missing went against this set.
	NoOutcome  int      `json:"no_outcome"`
	LowAtWorst *float64 `json:"low_at_worst"`
	// Missing is nil where nothing is.
	Missing *Missing `json:"missing_as_failed"`
	// UnreadFiles are those of both sets that were skipped for a fault.
	UnreadFiles []string `json:"unread_files,omitempty"`
	// StoppedBy is nil unless the set is worse, and one error ended most of its new failures.
	StoppedBy *Stop `json:"stopped_by"`

	// Where success is undecided: the tasks in all, or the trials of each of
	// these tasks, that would show a difference of NeededFor four times in five.
	TasksNeeded  *int     `json:"tasks_needed"`
	TrialsNeeded *int     `json:"trials_needed"`
	NeededFor    *float64 `json:"needed_for"`

	Cost       *Change `json:"cost"`
	Tokens     *Change `json:"tokens"`
	Seconds    *Change `json:"seconds"`
	ToolCalls  *Change `json:"tool_calls"`
	ToolErrors *Change `json:"tool_errors"`
	Recovery   *Change `json:"recovery"`
	Price      *Price  `json:"cost_per_success"`
	// MixesUnits says that both sets have costs, which are not in one currency.
	MixesUnits bool `json:"mixes_units"`

	// The tasks whose success rose and fell, the largest changes first; those that one set lacks; and
	// the shared ones for which one set has no outcome.
	Gained      List[Flip]   `json:"gained"`
	Lost        List[Flip]   `json:"lost"`
	OnlyInFirst List[string] `json:"only_in_first"`
	OnlyInThis  List[string] `json:"only_in_this"`
	Unjudged    List[string] `json:"unjudged"`
	// Broken has the tasks that fell most, where the set is worse on these tasks.
	Broken List[string] `json:"broken"`
}

// A Fall is a one-sided test of the trials within each task. It is Worse or Undecided.
type Fall struct {
	P       float64 `json:"p"`
	Verdict Verdict `json:"verdict"`
}

// IsWorse is false of a test that is nil.
func (f *Fall) IsWorse() bool { return f != nil && f.Verdict == Worse }

// Missing is the lead with every missing outcome as a failure. It is Worse, by either test, or Undecided.
type Missing struct {
	Change
	OnTheseTasks *Fall `json:"on_these_tasks"`
	IsOfScore    bool  `json:"of_score"`
	// Runs are those with no outcome or no record, in the first set and in this one. Tasks are those that this one lacks.
	Runs  [2]int `json:"runs"`
	Tasks int    `json:"tasks"`
	// Shares are those of each set's trials that are missing.
	Shares [2]float64 `json:"shares"`
}

// IsWorse is false where nothing is missing.
func (m *Missing) IsWorse() bool { return m != nil && m.Verdict == Worse }

// A Stop is an error, with the runs that ended on it in the first set and in this one.
type Stop struct {
	Pattern string `json:"pattern"`
	Runs    [2]int `json:"runs"`
}

// A List has all its tasks, unless a snapshot has left some out.
type List[T Flip | string] struct {
	Count int `json:"count"`
	Tasks []T `json:"tasks"`
}

// A Flip is a task whose success changed. Each pair is of its successes and its trials.
type Flip struct {
	Task   string `json:"task"`
	Before [2]int `json:"before"`
	After  [2]int `json:"after"`
}

// Lead is the figure that the verdict goes by. It is nil unless both sets have outcomes.
func (r Comparison) Lead() *Change { return cmp.Or(r.Score, r.Success) }

// GainMayBeUndone reports whether the lead has risen only unless what is missing went against this set.
func (r Comparison) GainMayBeUndone() bool {
	return r.Lead() != nil && r.Lead().Low > 0 && r.LowAtWorst != nil && *r.LowAtWorst <= 0
}

// Decide gives the result the verdicts that follow from its tests.
func (r *Comparison) Decide() {
	if r.Seconds != nil {
		r.Seconds.Verdict = r.Seconds.verdict(Longer, Shorter)
	}
	isWorse := r.Lead().IsWorse() || r.OnTheseTasks.IsWorse() || r.Missing.IsWorse()
	for _, outcomes := range []*Change{r.Success, r.Score} {
		if outcomes != nil && outcomes.Verdict == Better && (isWorse || r.GainMayBeUndone()) {
			outcomes.Verdict = Undecided
		}
	}
	switch {
	case isWorse:
		r.Verdict = Worse
	case r.Lead() != nil:
		r.Verdict = r.Lead().Verdict
	default:
		r.Verdict = Undecided
	}
}

func (c *Change) verdict(ifUp, ifDown Verdict) Verdict {
	switch {
	case c.Low > 0:
		return ifUp
	case c.High < 0:
		return ifDown
	}
	return Undecided
}
