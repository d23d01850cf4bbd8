// Package project is what a user has open: a scenario, the sets of recorded runs behind it, and pins.
// It opens whatever a user names, fits a model when one is asked for, and follows files as they grow.
package project

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/scenarios"
)

// A Project is a value: what it points to is replaced, and never changed.
type Project struct {
	// Scenario is the one that was opened, or the model of the open set. Until Fit,
	// recorded runs have only a name and their warnings in it.
	scenarios.Scenario
	// Fitted is the model of the open set with nothing changed. It is nil until Fit, and with no runs.
	Fitted *engine.Settings
	// Replay is zero with no runs.
	Replay Replay
	// Tour is set, and all else is empty, where the file is one: see Options.AllowTour.
	Tour *scenarios.Tour

	recording   *recording // nil with no runs
	open        int
	update      *Update // nil unless the files are followed
	adjust      func(engine.Settings) (engine.Settings, error)
	forAudience bool
}

// Of is a project with a scenario and no runs.
func Of(sc scenarios.Scenario) Project { return Project{Scenario: sc} }

// Sets are those of the recorded runs.
func (p Project) Sets() []*Set {
	if p.recording == nil {
		return nil
	}
	return p.recording.sets
}

// Current is the set that is open, or nil.
func (p Project) Current() *Set {
	if p.recording == nil {
		return nil
	}
	return p.recording.sets[p.open]
}

// Place is that of the open set among the Sets.
func (p Project) Place() int { return p.open }

// Comparisons hold each set after the first against the first.
func (p Project) Comparisons() []analysis.Comparison {
	if p.recording == nil {
		return nil
	}
	return p.recording.comparisons
}

// Whole is false where a snapshot had room for only some of the runs.
func (p Project) Whole() bool { return areWhole(p.Sets()) }

// ExpectsRuns reports whether there are runs, or files that are followed for them.
func (p Project) ExpectsRuns() bool { return p.recording != nil || p.update != nil }

// HasModel is false for recorded runs until Fit.
func (p Project) HasModel() bool { return p.recording == nil || p.Fitted != nil }

// Opening returns the project with another set open. It has that set's model only if it has been fitted.
func (p Project) Opening(place int) Project {
	p.open = place
	set := p.Current()

	if model := set.Model(); model != nil {
		p.Scenario = *model
		p.Fitted = &model.Settings
		p.Settings, _ = p.adjusted(model.Settings) // a fit has no named steps, which alone could refuse a change
	} else {
		p.Scenario = scenarios.Scenario{Settings: engine.Defaults().WithWarnings(set.Original().warnings)}
		p.Fitted = nil
	}
	p.Name = set.Name
	return p.masked()
}

// Fit returns the project with the model of its open set. Each set is fitted once, for all who share it.
func (p Project) Fit(ctx context.Context, tell func(engine.Progress)) (Project, error) {
	if p.HasModel() {
		return p, nil
	}
	err := p.Current().ensureModel(ctx, tell)
	return p.Opening(p.open), err
}

// FitAll fits every set, as a snapshot needs.
func (p Project) FitAll(ctx context.Context) error {
	for _, set := range p.Sets() {
		if err := set.ensureModel(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

func (p Project) adjusted(s engine.Settings) (engine.Settings, error) {
	if p.adjust == nil {
		return s, nil
	}
	return p.adjust(s)
}

// PinnedSets lists the whole sets that a pinned policy runs, or whose models are among the pins.
func (p Project) PinnedSets() (sets []*Set) {
	for place, set := range p.Sets() {
		runsIt := func(pin scenarios.Pin) bool { return slices.Contains(pin.Policy.Agents(), place) }
		if set.Whole() && (slices.ContainsFunc(p.Replay.Pins, runsIt) || p.pinsModelOf(set)) {
			sets = append(sets, set.Original())
		}
	}
	return sets
}

func (p Project) pinsModelOf(set *Set) bool {
	model := set.Model()
	if model == nil {
		return false
	}
	settings, _ := p.adjusted(model.Settings) // settings that fail are nobody's pin
	return slices.ContainsFunc(p.Pins, func(pin scenarios.Pin) bool { return pin.Settings.Equal(settings) })
}

// Standings rank the sets. They are nil with one, and where a snapshot had room for only some of the runs.
func (p Project) Standings() *analysis.Standings {
	if p.recording == nil {
		return nil
	}
	return p.recording.standings
}

// After puts earlier sets before those of a project that has just been opened, so that they
// are compared. Without whole runs, or with a replay of its own, the project stays as it is.
func (p Project) After(earlier []*Set) Project {
	if p.recording == nil || len(earlier) == 0 || len(earlier)+len(p.Sets()) > runs.MostSets || !p.Whole() || p.Replay.IsSet() {
		return p
	}
	p.recording = newRecording(joinSets(earlier, p.Sets()))
	p.open += len(earlier)
	if p.update != nil { // which nobody else has seen yet
		p.update.feed.earlier = earlier
		p.update.recording = p.recording
	}
	return p.masked()
}

// joinSets gives each later set a name of its own.
func joinSets(earlier, later []*Set) []*Set {
	sets := slices.Clone(earlier)
	for _, set := range later {
		set = set.Original() // numbers for an audience pair only within one recording
		name := set.Name
		for n := 2; slices.ContainsFunc(sets, func(other *Set) bool { return other.Name == name }); n++ {
			name = fmt.Sprintf("%s (%d)", set.Name, n)
		}
		sets = append(sets, set.named(name))
	}
	return sets
}

// IsOfFiles reports whether its runs were read from their own files, and not from a snapshot.
func (p Project) IsOfFiles() bool { return p.recording != nil && p.Current().model.fitter != nil }

// Unfollowed returns the project with its runs as they are now, for good.
func (p Project) Unfollowed() Project {
	p.update = nil
	return p
}

// WarningsOfRuns are those about the set at that place, and not about a model of it.
func (p Project) WarningsOfRuns(place int) []string {
	warned := engine.Defaults().WithWarnings(p.Sets()[place].Original().warnings)
	if p.forAudience {
		warned = SettingsForAudience(warned)
	}
	return warned.Warnings()
}

// openingFirst opens the last of a few sets, which is most likely the newest version, and the best of many.
func (p Project) openingFirst() Project {
	const few = 4
	if len(p.Sets()) > few {
		return p.Opening(p.BestSet())
	}
	return p.Opening(len(p.Sets()) - 1)
}
