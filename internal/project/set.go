package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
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

	model    *model
	original *Set // of one that is numbered for an audience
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
	s := &Set{Set: set, Figures: figures, model: m}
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
	twin.Set = s.Set.Named(name)
	return &twin
}

// Whole is false where a snapshot had room for only some of the runs.
func (s *Set) Whole() bool { return len(s.Runs) == s.Figures.Runs }

func areWhole(sets []*Set) bool {
	return !slices.ContainsFunc(sets, func(set *Set) bool { return !set.Whole() })
}

// Compare holds each set after the first against the first. They must be whole.
func Compare(sets []*Set, options analysis.CompareOptions) []analysis.Comparison {
	var plain []*runs.Set
	for _, set := range sets {
		plain = append(plain, set.Set)
	}
	return analysis.Compare(plain, options)
}

// A recording is one set or more, compared. It never changes.
type recording struct {
	sets        []*Set
	comparisons []analysis.Comparison

	numbering sync.Once
	numbered  *recording
}

func newRecording(sets []*Set) *recording {
	return &recording{sets: sets, comparisons: Compare(sets, analysis.CompareOptions{})}
}

// withoutText has nothing of the errors' messages.
func (r *recording) withoutText() *recording {
	twin := &recording{comparisons: slices.Clone(r.comparisons)}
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
