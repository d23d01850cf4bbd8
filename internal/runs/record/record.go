// Package record holds what a dashboard shows, and a snapshot keeps, of recorded runs.
package record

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
	// Model is the scenario that was fitted to them, as its file.
	Model string
	// ByTask has the trials of each task, the least successful task first.
	ByTask [][]*runs.Run
	// MostTrials is that of any task, and SharedFolder the start of a name, up to a slash, that all tasks have.
	MostTrials   int
	SharedFolder string

	original *Set // of one that is numbered for an audience
}

// Original is the set before it was numbered for an audience, or else the set itself.
func (s *Set) Original() *Set { return cmp.Or(s.original, s) }

// NewSet orders the tasks.
func NewSet(set *runs.Set, figures *analysis.Figures, model string) *Set {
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
	s := &Set{Set: set, Figures: figures, Model: model}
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

// Named returns the set under another name.
func (s *Set) Named(name string) *Set {
	twin := *s
	twin.Set = s.Set.Named(name)
	return &twin
}

// Whole is false where a snapshot had room for only some of the runs.
func (s *Set) Whole() bool { return len(s.Runs) == s.Figures.Runs }

// A Book is one set or more, of which one is open. It never changes.
type Book struct {
	Sets []*Set
	Open int
	// Measured holds each set after the first against the first.
	Measured []analysis.Comparison

	withoutText  func() *Book
	numbering    sync.Once
	numberedTwin *Book
}

// NewBook compares the sets, which must be whole, and opens the last.
func NewBook(sets []*Set) *Book {
	return bind(sets, len(sets)-1, compare(sets, analysis.CompareOptions{}))
}

func compare(sets []*Set, options analysis.CompareOptions) []analysis.Comparison {
	var plain []*runs.Set
	for _, set := range sets {
		plain = append(plain, set.Set)
	}
	return analysis.Compare(plain, options)
}

// Compare holds each set after the first against the first. The book must be Whole.
func (b *Book) Compare(options analysis.CompareOptions) []analysis.Comparison {
	return compare(b.Sets, options)
}

// Whole reports whether every set is.
func (b *Book) Whole() bool { return areWhole(b.Sets) }

func areWhole(sets []*Set) bool {
	return !slices.ContainsFunc(sets, func(set *Set) bool { return !set.Whole() })
}

func bind(sets []*Set, open int, measured []analysis.Comparison) *Book {
	b := &Book{Sets: sets, Open: open, Measured: measured}
	b.withoutText = sync.OnceValue(func() *Book {
		twin := &Book{Open: open, Measured: slices.Clone(measured)}
		twin.withoutText = func() *Book { return twin }
		for _, set := range sets {
			twin.Sets = append(twin.Sets, set.withoutText())
		}
		for i, r := range measured {
			if r.StoppedBy != nil {
				twin.Measured[i].StoppedBy = &analysis.Stop{Runs: r.StoppedBy.Runs}
			}
		}
		return twin
	})
	return b
}

// Current is the set that is open.
func (b *Book) Current() *Set { return b.Sets[b.Open] }

// Opening returns the book with another set open.
func (b *Book) Opening(set int) *Book { return bind(b.Sets, set, b.Measured) }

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
