package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// A side is one thing to compare: a scenario, a set of runs, or a snapshot with both.
type side struct {
	name, arg string
	saved     *project.Project // nil for runs
	set       *runs.Set        // nil without all the runs
	source    *project.Source
}

// toCompare measures runs where every side has them. It fits them only where a model is asked about.
func (f *sourceFlags) toCompare(ctx context.Context, args []string, options analysis.CompareOptions, tell func(engine.Progress)) (c comparison, err error) {
	sides, err := f.sides(ctx, args, tell)
	switch {
	case err != nil:
		return c, err
	case len(sides) == 1 && sides[0].saved != nil:
		return f.withinSnapshot(*sides[0].saved, options)
	case len(sides) == 1:
		return c, errors.New("these runs are one set: name another, or split them with --by COLUMN")
	case len(sides) == 0:
		return c, errTooFewToCompare
	}
	f.nameApart(sides)

	c.measure(sides, options)
	if c.measured == nil || len(f.keys()) > 0 || slices.ContainsFunc(sides, func(s side) bool { return s.saved != nil }) {
		c.models, err = f.models(ctx, sides)
		return c, err
	}
	c.warnings = warningsOf(sides)
	return c, nil
}

var errTooFewToCompare = errors.New("compare needs two scenarios or sets of runs, or one snapshot with pins")

func (f *sourceFlags) sides(ctx context.Context, args []string, tell func(engine.Progress)) (sides []side, err error) {
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	options.Tell = tell
	if len(args) == 1 {
		options.Split = ingest.SplitAgents
	}
	for _, arg := range args {
		some, err := sidesOf(ctx, arg, options)
		if err != nil {
			return nil, err
		}
		sides = append(sides, some...)
	}
	if !slices.ContainsFunc(sides, func(s side) bool { return s.saved == nil }) {
		err = f.reading.needRuns()
	}
	return sides, err
}

func sidesOf(ctx context.Context, arg string, options project.Options) (sides []side, err error) {
	if arg == "-" {
		options.Name = "stdin" // not "fitted", since runs are compared as they are
	}
	source, err := project.Locate([]string{arg}, options)
	if err != nil {
		return nil, err
	}
	if !source.AreRuns {
		p, err := source.Open(ctx)
		one := side{name: p.Name, arg: arg, saved: &p}
		if set := p.Current(); set != nil && set.Whole() {
			one.set = set.Set
		}
		return []side{one}, err
	}
	sets, err := source.Read(ctx)
	for _, set := range sets {
		sides = append(sides, side{name: set.Name, arg: arg, set: set, source: source})
	}
	return sides, err
}

// nameApart adds the file's name where two sides have the same name.
func (f *sourceFlags) nameApart(sides []side) {
	uses := map[string]int{}
	for _, s := range sides {
		uses[s.name]++
	}
	for i, s := range sides {
		if uses[s.name] == 1 {
			continue
		}
		sides[i].name = text.Clean(mask.Name(s.arg))
		if s.saved == nil && f.reading.By != "" {
			sides[i].name += " " + s.name
		}
	}
}

// measure does nothing unless every side has runs. Snapshots of the same runs differ only in their models.
func (c *comparison) measure(sides []side, options analysis.CompareOptions) {
	var sets []*runs.Set
	for _, s := range sides {
		if s.set == nil {
			return
		}
		sets = append(sets, s.set.Named(s.name))
		c.ranking.Names = append(c.ranking.Names, s.name)
	}
	if !slices.ContainsFunc(sides, func(s side) bool { return !s.isSavedFromSameRuns(sides[0]) }) {
		return
	}
	c.measured = analysis.Compare(sets, options)
	c.ranking.Standings = analysis.Rank(sets)
}

// isSavedFromSameRuns goes by the fit that two snapshots with runs hold.
func (s side) isSavedFromSameRuns(other side) bool {
	if s.saved == nil || other.saved == nil {
		return false
	}
	a, b := s.saved.Current().Model(), other.saved.Current().Model()
	return a.Name == b.Name && a.Description == b.Description && a.Settings.Equal(b.Settings)
}

func (f *sourceFlags) models(ctx context.Context, sides []side) (pins []engine.Pin, err error) {
	for _, s := range sides {
		settings, err := f.modelOf(ctx, s)
		if err != nil {
			return nil, err
		}
		f.noteAllUnreached(settings)
		pins = append(pins, engine.Pin{Name: s.name, Settings: settings})
	}
	return pins, nil
}

func (f *sourceFlags) modelOf(ctx context.Context, s side) (engine.Settings, error) {
	if s.saved != nil {
		return s.saved.Settings, nil
	}
	result, err := s.source.Fit(ctx, s.set)
	if err != nil {
		return engine.Settings{}, err
	}
	return f.adjust(result.Settings)
}

// warningsOf names the set, unless a warning is about them all.
func warningsOf(sides []side) (warnings []string) {
	for _, s := range sides {
		for _, warning := range s.set.Warnings {
			if slices.ContainsFunc(sides, func(other side) bool { return !slices.Contains(other.set.Warnings, warning) }) {
				warning = s.name + ": " + warning
			}
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

// withinSnapshot compares a snapshot's sets of runs, and its settings with its pins.
func (f *sourceFlags) withinSnapshot(p project.Project, options analysis.CompareOptions) (c comparison, err error) {
	f.noteAllUnreached(p.Settings)
	c.subject = p.Name
	if len(p.Comparisons()) > 0 {
		c.measured = p.Comparisons()
		c.ranking = answer.RankingOf(p)
		c.isOfSamples = !p.Whole()
		if !c.isOfSamples && options.NeedsEveryTask { // they have been compared without that
			c.measured = project.Compare(p.Sets(), options)
		}
	}
	c.baseline = p.Baseline
	for _, pin := range scenarios.Baselines(p.Pins) {
		pin.Settings, err = f.apply(pin.Settings)
		if err != nil {
			return c, err
		}
		c.models = append(c.models, pin)
	}
	switch {
	case c.models != nil:
		c.models = append(c.models, engine.Pin{Name: answer.Now, Settings: p.Settings})
	case p.ComparesPolicies():
		c.policies = &p
	case c.measured == nil:
		err = errTooFewToCompare
	}
	return c, err
}
