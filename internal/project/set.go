package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// A Set is runs, with what they show. It never changes.
type Set struct {
	*runs.Set
	Figures *analysis.Figures

	// ByTask has the trials of each task, the least successful task first.
	ByTask [][]*runs.Run
	// MostTrials is that of any task, and SharedFolder the start of a name, up to a slash, that all tasks have.
	MostTrials   int
	SharedFolder string

	warnings []string // about the runs
	model    *model
	origin   *origin // nil if it came from a snapshot
	original *Set    // of one that is numbered for an audience
}

// Original is the set before it was numbered for an audience, or else the set itself.
func (s *Set) Original() *Set { return cmp.Or(s.original, s) }

// newSet orders the tasks.
func newSet(set *runs.Set, figures *analysis.Figures, m *model) *Set {
	type rankedTask struct {
		trials []*runs.Run
		rate   float64
		name   string
	}
	var tasks []rankedTask
	for _, trials := range set.Tasks() {
		slices.SortStableFunc(trials, func(a, b *runs.Run) int { return text.CompareNames(a.Name, b.Name) })
		rate := 2.0 // tasks with no outcome come last
		if successes, failures := runs.CountOutcomes(trials); successes+failures > 0 {
			rate = float64(successes) / float64(successes+failures)
		}
		tasks = append(tasks, rankedTask{trials, rate, cmp.Or(trials[0].Task, trials[0].Name)})
	}
	slices.SortStableFunc(tasks, func(a, b rankedTask) int {
		return cmp.Or(cmp.Compare(a.rate, b.rate), text.CompareNames(a.name, b.name))
	})
	s := &Set{Set: set, Figures: figures, model: m, warnings: fit.Unfitted(set, figures).Cautions}
	for _, task := range tasks {
		s.ByTask = append(s.ByTask, task.trials)
		s.MostTrials = max(s.MostTrials, len(task.trials))
	}
	s.SharedFolder = sharedFolder(set.Runs)
	return s
}

func sharedFolder(all []*runs.Run) string {
	if len(all) == 0 {
		return ""
	}
	folder := all[0].Task[:strings.LastIndex(all[0].Task, "/")+1]
	if slices.ContainsFunc(all, func(run *runs.Run) bool { return !strings.HasPrefix(run.Task, folder) }) {
		return ""
	}
	return folder
}

func (s *Set) named(name string) *Set {
	twin := *s
	twin.Set = s.Named(name)
	return &twin
}

// Whole is false where a snapshot had room for only some of the runs.
func (s *Set) Whole() bool { return len(s.Runs) == s.Figures.Runs }

func areWhole(sets []*Set) bool {
	return !slices.ContainsFunc(sets, func(set *Set) bool { return !set.Whole() })
}

// Compare holds each set after the first against the first. They must be whole.
func Compare(sets []*Set, options analysis.CompareOptions) []analysis.Comparison {
	return analysis.Compare(plainSets(sets), options)
}

func plainSets(sets []*Set) (plain []*runs.Set) {
	for _, set := range sets {
		plain = append(plain, set.Set)
	}
	return plain
}

// A recording is one set or more, compared. It never changes.
type recording struct {
	sets        []*Set
	comparisons []analysis.Comparison
	standings   *analysis.Standings

	layingOut sync.Once
	trials    *replay.Trials

	numbering sync.Once
	numbered  *recording
}

func newRecording(sets []*Set) *recording {
	return &recording{sets: sets, comparisons: Compare(sets, analysis.CompareOptions{}), standings: analysis.Rank(plainSets(sets))}
}

// withoutText has nothing of the errors' messages.
func (r *recording) withoutText() *recording {
	twin := &recording{comparisons: slices.Clone(r.comparisons), standings: r.standings}
	for _, set := range r.sets {
		twin.sets = append(twin.sets, set.withoutText())
	}
	for i, c := range r.comparisons {
		if c.StoppedBy != nil {
			twin.comparisons[i].StoppedBy = &analysis.Stop{Runs: c.StoppedBy.Runs}
		}
	}
	return twin
}

// withoutText numbers the patterns in place of giving them, so that every count and row stays as it is.
func (s *Set) withoutText() *Set {
	numbers := map[string]string{"": ""}
	hidden := func(pattern string) string {
		if _, seen := numbers[pattern]; !seen {
			numbers[pattern] = fmt.Sprintf("(message %d)", len(numbers))
		}
		return numbers[pattern]
	}
	twin, figures, set := *s, *s.Figures, *s.Set
	figures.Errors = slices.Clone(figures.Errors)
	for i, group := range figures.Errors {
		figures.Errors[i].Pattern = hidden(group.Pattern)
	}
	set.NoText = true
	set.Patterns = nil
	for _, pattern := range s.Patterns {
		set.Patterns = append(set.Patterns, hidden(pattern))
	}
	twin.Figures = &figures
	twin.Set = &set
	return &twin
}

// A model is the fit of one set. The set's renamed and numbered copies share it, as do its later readings.
type model struct {
	fitter *fitter // nil if it came from a snapshot
	latest atomic.Pointer[fitted]
}

type fitted struct {
	scenario scenarios.Scenario
	to       *analysis.Figures // which tell one reading from another
}

// A fitter fits the sets that were opened together. It does one at a time, so that many users of a server cannot crowd it.
type fitter struct {
	base   engine.Settings
	pinned []engine.Key
	turn   chan struct{}
}

func newFitter(o Options) *fitter {
	f := &fitter{base: engine.Defaults(), pinned: o.Pinned, turn: make(chan struct{}, 1)}
	if o.Pinned != nil {
		f.base = o.Base
	}
	return f
}

func (f *fitter) fit(ctx context.Context, set *runs.Set, figures *analysis.Figures, tell func(engine.Progress)) (*fit.Result, error) {
	if tell != nil {
		tell(engine.Progress{Stage: "Fitting the model to " + numfmt.Plural(len(set.Runs), "run", "runs")})
	}
	return fit.Runs(ctx, set, figures, f.base, f.pinned)
}

// Model is the scenario that was fitted to the set, or nil if none has been asked for.
// Where files are followed, it may be of an earlier reading.
func (s *Set) Model() *scenarios.Scenario {
	latest := s.model.latest.Load()
	switch {
	case latest == nil:
		return nil
	case s.original != nil:
		return new(scenarioForAudience(latest.scenario, s.Name))
	}
	return &latest.scenario
}

func (s *Set) setModel(sc scenarios.Scenario) { s.model.latest.Store(&fitted{sc, s.Figures}) }

// hasStaleModel reports whether runs have come since the fit.
func (s *Set) hasStaleModel() bool {
	latest := s.model.latest.Load()
	return latest != nil && latest.to != s.Figures
}

func (s *Set) ensureModel(ctx context.Context, tell func(engine.Progress)) error {
	return s.Original().fitIf(ctx, func() bool { return s.model.latest.Load() == nil }, tell)
}

// fitIf asks again once it has the turn, since another may have fitted the set meanwhile.
func (s *Set) fitIf(ctx context.Context, needed func() bool, tell func(engine.Progress)) error {
	if !needed() {
		return nil
	}
	f := s.model.fitter
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if !needed() {
		return nil
	}
	result, err := f.fit(ctx, s.Set, s.Figures, tell)
	if err == nil {
		s.setModel(result.Scenario(s.Name))
	}
	return err
}
