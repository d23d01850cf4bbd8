package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// A ModelEditor takes the names of files out of a set's Model, which this package cannot parse.
type ModelEditor interface {
	ForAudience(model, name string) string
}

// numbered returns the book with numbers for its tasks, runs and files. Every count and row stays as it is.
func (b *Book) numbered(editor ModelEditor) *Book {
	if b.Sets[0].original != nil {
		return b
	}
	b.numbering.Do(func() {
		var n numberer
		var sets []*Set
		for i, set := range b.withoutText().Sets {
			twin := n.set(set, nameOfSet(b.Sets, i))
			twin.Model = editor.ForAudience(set.Model, twin.Name)
			twin.original = b.Sets[i]
			sets = append(sets, twin)
		}
		var measured []analysis.Comparison
		for i, r := range b.withoutText().Measured {
			r.Name, r.Against = sets[i+1].Name, sets[0].Name
			measured = append(measured, n.result(r))
		}
		b.numberedTwin = bind(sets, b.Open, measured)
	})
	return b.numberedTwin
}

// PrivateNames are those of the sets that an audience sees numbered. A book may be nil.
func (b *Book) PrivateNames() (names []string) {
	if b == nil {
		return nil
	}
	for _, set := range b.Sets {
		if !set.NameIsLabel {
			names = append(names, set.Original().Name)
		}
	}
	return names
}

func nameOfSet(sets []*Set, i int) string {
	switch {
	case sets[i].NameIsLabel:
		return sets[i].Name
	case len(sets) == 1:
		return "recorded runs"
	}
	return fmt.Sprint("set ", i+1)
}

// A numberer gives a task or a file the same number in every set, so that they still pair.
type numberer struct{ tasks, files, runs numbering }

// task also numbers a run that stands alone, by its name.
func (n *numberer) task(name string) string {
	return fmt.Sprint("#", n.tasks.of(text.Clean(name)))
}

func (n *numberer) file(name string) string { return fmt.Sprint("file #", n.files.of(name)) }

func (n *numberer) label(label string) string { return fmt.Sprint("a run, #", n.runs.of(label)) }

func (n *numberer) run(run *runs.Run) *runs.Run {
	twin := *run
	twin.ID = ""
	twin.Source = n.file(run.Source)
	twin.Name = n.task(cmp.Or(run.Task, run.Name))
	if run.Task != "" {
		twin.Task = twin.Name
		twin.Name = "task " + twin.Task
	}
	return &twin
}

func (n *numberer) set(s *Set, name string) *Set {
	plain := s.Set.Named(name)
	plain.Runs, plain.Sources, plain.LeftOut, plain.Warnings, plain.Unread = nil, nil, nil, nil, nil
	twins := make(map[*runs.Run]*runs.Run, len(s.Runs))
	for _, run := range s.Runs {
		twins[run] = n.run(run)
		plain.Runs = append(plain.Runs, twins[run])
	}
	for _, run := range s.Lost() {
		plain.Lose(n.run(run), "")
	}
	twin := &Set{Set: plain, Figures: n.figures(*s.Figures), MostTrials: s.MostTrials}
	for _, trials := range s.ByTask {
		trials = slices.Clone(trials)
		for i, run := range trials {
			trials[i] = twins[run]
			if len(trials) > 1 {
				trials[i].Name += fmt.Sprint(", run ", i+1)
			}
		}
		twin.ByTask = append(twin.ByTask, trials)
	}
	return twin
}

func (n *numberer) figures(f analysis.Figures) *analysis.Figures {
	for _, names := range []*[]string{&f.TaskNames.Never, &f.TaskNames.Sometimes, &f.TaskNames.Always} {
		*names = renamed(*names, itself, n.task)
		slices.SortFunc(*names, text.CompareNames)
	}
	f.NoOutcome = renamed(f.NoOutcome, itself, n.label)
	f.LeftOut = renamed(f.LeftOut, func(o *runs.Omission) *string { return &o.Run }, n.label)
	f.UnreadFiles = renamed(f.UnreadFiles, itself, n.file)
	if f.Spending != nil {
		f.Spending = new(*f.Spending)
		f.Spending.CostliestRun = ""
	}
	return &f
}

func (n *numberer) result(r analysis.Comparison) analysis.Comparison {
	for _, flips := range []*[]analysis.Flip{&r.Gained.Tasks, &r.Lost.Tasks} {
		*flips = renamed(*flips, func(f *analysis.Flip) *string { return &f.Task }, n.task)
	}
	for _, names := range []*[]string{&r.OnlyInFirst.Tasks, &r.OnlyInThis.Tasks, &r.Unjudged.Tasks, &r.Broken.Tasks} {
		*names = renamed(*names, itself, n.task)
	}
	r.UnreadFiles = renamed(r.UnreadFiles, itself, n.file)
	return r
}

// renamed copies a list, with another name in each of its rows.
func renamed[T any](all []T, name func(*T) *string, rename func(string) string) []T {
	all = slices.Clone(all)
	for i := range all {
		*name(&all[i]) = rename(*name(&all[i]))
	}
	return all
}
