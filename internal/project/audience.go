package project

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// ForAudience returns the project as someone without a key may see it: with numbers for its runs' messages, tasks and files.
// All that is made from it stays so.
func (p Project) ForAudience() Project {
	p.forAudience = true
	return p.masked()
}

// masked keeps a project that is for an audience so, after a change.
func (p Project) masked() Project {
	if !p.forAudience {
		return p
	}
	p.recording = p.recording.forAudience()
	if p.recording != nil {
		p.Name = p.Current().Name
	}
	p.Scenario = scenarioForAudience(p.Scenario, p.Name)
	p.Pins = PinsForAudience(p.Pins, p.PrivateNames())
	p.Replay.Pins = PinsForAudience(p.Replay.Pins, p.PrivateNames())
	return p
}

func scenarioForAudience(sc scenarios.Scenario, name string) scenarios.Scenario {
	sc.Name = name
	if sc.Observed != nil {
		sc.Description = "" // it names the file that was fitted
	}
	sc.Settings = SettingsForAudience(sc.Settings)
	return sc
}

// PrivateNames are those of the sets that an audience sees numbered.
func (p Project) PrivateNames() (names []string) {
	for _, set := range p.Sets() {
		if !set.NameIsLabel {
			names = append(names, set.Original().Name)
		}
	}
	return names
}

// PinsForAudience numbers the pins that have one of the private names.
func PinsForAudience(pins []scenarios.Pin, private []string) []scenarios.Pin {
	pins = slices.Clone(pins)
	for i, pin := range pins {
		pins[i].Settings = SettingsForAudience(pin.Settings)
		quotes := func(name string) bool { return strings.Contains(pin.Name, fmt.Sprintf("%.16s", name)) } // a long one is cut in the middle
		if slices.Contains(private, pin.Name) || pin.Policy.IsSet() && slices.ContainsFunc(private, quotes) {
			pins[i].Name = fmt.Sprint("pin #", i+1)
		}
	}
	return pins
}

// TourForAudience is PinsForAudience for a tour that was made of pins.
func TourForAudience(tour scenarios.Tour, private []string) scenarios.Tour {
	var pins []scenarios.Pin
	for _, slide := range tour.Slides {
		pins = append(pins, scenarios.Pin{Name: slide.Title, Settings: slide.Settings, Policy: slide.Policy, Shown: slide.Shown})
	}
	if slices.Contains(private, tour.Name) || pins[0].Policy.IsSet() {
		tour.Name = "recorded runs"
	}
	return scenarios.TourOf(tour.Name, PinsForAudience(pins, private))
}

// quotesFiles matches a warning with a file's name or a value from one.
var quotesFiles = regexp.MustCompile(`["/\\]|\.\pL|^\S+:`)

// SettingsForAudience has one sentence in place of the warnings that quote the files.
func SettingsForAudience(s engine.Settings) engine.Settings {
	warnings := s.Warnings()
	first := slices.IndexFunc(warnings, quotesFiles.MatchString)
	if first < 0 {
		return s
	}
	warnings[first] = "There are warnings about the files, which only those with a key can read."
	return s.WithWarnings(slices.DeleteFunc(warnings, quotesFiles.MatchString))
}

// forAudience returns the recording with numbers for its messages, tasks, runs and files. Every count and row stays as it is.
func (r *recording) forAudience() *recording {
	if r == nil || r.sets[0].original != nil {
		return r
	}
	r.numbering.Do(func() {
		var n numberer
		r.numbered = r.withoutText()
		sets, comparisons := r.numbered.sets, r.numbered.comparisons
		for i, set := range sets {
			sets[i] = n.set(set, nameOfSet(r.sets, i))
			sets[i].original = r.sets[i]
		}
		for i, c := range comparisons {
			c.Name, c.Against = sets[i+1].Name, sets[0].Name
			comparisons[i] = n.result(c)
		}
	})
	return r.numbered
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
type numberer struct{ tasks, files, runs, checks numbering }

// task also numbers a run that stands alone, by its name.
func (n *numberer) task(name string) string {
	return fmt.Sprint("#", n.tasks.of(text.Clean(name)))
}

func (n *numberer) file(name string) string { return fmt.Sprint("file #", n.files.of(name)) }

// check numbers a grader's check, which may be named after its task.
func (n *numberer) check(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprint("#", n.checks.of(name))
}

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
	plain := s.Named(name)
	plain.Runs, plain.Sources, plain.LeftOut, plain.Warnings, plain.Unread = nil, nil, nil, nil, nil
	twins := make(map[*runs.Run]*runs.Run, len(s.Runs))
	for _, run := range s.Runs {
		twins[run] = n.run(run)
		plain.Runs = append(plain.Runs, twins[run])
	}
	for _, run := range s.Lost() {
		plain.Lose(n.run(run), "")
	}
	twin := &Set{Set: plain, Figures: n.figures(*s.Figures), MostTrials: s.MostTrials, model: s.model}
	twin.Figures.Faults = map[*runs.Run]analysis.Fault{}
	for run, fault := range s.Figures.Faults {
		fault.Trial = twins[fault.Trial]
		fault.Later = nil // which may name checks, and the runs as they were
		fault.Check = n.check(fault.Check)
		twin.Figures.Faults[twins[run]] = fault
	}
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
	f.FailedChecks = renamed(f.FailedChecks, func(c *analysis.FailedCheck) *string { return &c.Check }, n.check)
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
