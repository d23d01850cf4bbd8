package cli

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/load"
	"github.com/agentodds/agentodds/internal/runs/record"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// A side is one thing to compare: a scenario, a set of runs, or a snapshot with both.
type side struct {
	name, arg string
	scenario  *scenarios.Scenario // nil for runs, until they are fitted
	set       *runs.Set           // nil without all the runs
	options   load.Options
}

// toCompare measures runs where every side has them. It fits them only where a model is asked about.
func (f *sourceFlags) toCompare(ctx context.Context, args []string, options analysis.CompareOptions, progress func(string)) (c comparison, err error) {
	sides, err := f.sides(ctx, args, progress)
	switch {
	case err != nil:
		return c, err
	case len(sides) == 1 && sides[0].scenario != nil:
		return f.withinSnapshot(*sides[0].scenario, options)
	case len(sides) == 1:
		return c, errors.New("these runs are one set: name another, or split them with --by COLUMN")
	case len(sides) == 0:
		return c, errTooFewToCompare
	}
	nameApart(sides)
	c.measured = measured(sides, options)
	if c.measured == nil || len(f.keys()) > 0 || slices.ContainsFunc(sides, func(s side) bool { return s.scenario != nil }) {
		c.models, err = f.models(ctx, sides, progress)
		return c, err
	}
	c.warnings = warningsOf(sides)
	return c, nil
}

var errTooFewToCompare = errors.New("compare needs two scenarios or sets of runs, or one snapshot with pins")

func (f *sourceFlags) sides(ctx context.Context, args []string, progress func(string)) (sides []side, err error) {
	for _, arg := range args {
		sc, err := f.open([]string{arg})
		unread, areRuns := errors.AsType[*load.Unread](err)
		var sets []*runs.Set
		if areRuns {
			sets, err = unread.Read(ctx, progress)
		}
		if err != nil {
			return nil, err
		}
		if arg == "-" && areRuns && unread.Options.By == "" {
			sets[0].Name = "stdin" // not "fitted", since they are compared as they are
		}
		for _, set := range sets {
			sides = append(sides, side{name: set.Name, arg: arg, set: set, options: unread.Options})
		}
		if !areRuns {
			sides = append(sides, side{name: sc.Name, arg: arg, scenario: &sc, set: wholeRuns(sc)})
		}
	}
	if !f.hasReadRuns {
		err = f.reading.needRuns()
	}
	return sides, err
}

func wholeRuns(sc scenarios.Scenario) *runs.Set {
	if book := record.Unseal(sc.Runs); book != nil && book.Current().Whole() {
		return book.Current().Set
	}
	return nil
}

// nameApart lets the file tell sides of one name apart.
func nameApart(sides []side) {
	uses := map[string]int{}
	for _, s := range sides {
		uses[s.name]++
	}
	for i, s := range sides {
		if uses[s.name] == 1 {
			continue
		}
		sides[i].name = text.Clean(mask.Name(s.arg))
		if s.options.By != "" {
			sides[i].name += " " + s.name
		}
	}
}

// measured is nil unless every side has runs. Snapshots of the same runs differ only in their models.
func measured(sides []side, options analysis.CompareOptions) []analysis.Comparison {
	var sets []*runs.Set
	models := map[string]bool{}
	for i, s := range sides {
		if s.set == nil {
			return nil
		}
		sets = append(sets, s.set.Named(s.name))
		model := strconv.Itoa(i)
		if s.scenario != nil {
			model = record.Unseal(s.scenario.Runs).Current().Model
		}
		models[model] = true
	}
	if len(models) == 1 {
		return nil
	}
	return analysis.Compare(sets, options)
}

func (f *sourceFlags) models(ctx context.Context, sides []side, progress func(string)) (pins []engine.Pin, err error) {
	for _, s := range sides {
		if s.scenario == nil {
			results, err := load.Fit(ctx, []*runs.Set{s.set}, s.options, progress)
			if err != nil {
				return nil, err
			}
			s.scenario = &scenarios.Scenario{Settings: results[0].Settings}
		}
		sc, err := f.override(*s.scenario)
		if err != nil {
			return nil, err
		}
		pins = append(pins, engine.Pin{Name: s.name, Settings: sc.Settings})
	}
	return pins, nil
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
func (f *sourceFlags) withinSnapshot(sc scenarios.Scenario, options analysis.CompareOptions) (c comparison, err error) {
	sc, err = f.override(sc)
	if err != nil {
		return c, err
	}
	c.subject = sc.Name
	if book := record.Unseal(sc.Runs); book != nil && len(book.Measured) > 0 {
		c.measured = book.Measured
		c.isOfSamples = !book.Whole()
		if !c.isOfSamples && options.NeedsEveryTask { // the book has been compared without that
			c.measured = book.Compare(options)
		}
	}
	for _, pin := range sc.Pins {
		pin.Settings, err = f.apply(pin.Settings)
		if err != nil {
			return c, err
		}
		c.models = append(c.models, pin)
	}
	if c.models != nil {
		c.models = append(c.models, engine.Pin{Name: "now", Settings: sc.Settings})
	} else if c.measured == nil {
		err = errTooFewToCompare
	}
	return c, err
}
