package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs/load"
	"github.com/agentodds/agentodds/internal/runs/record"
	"github.com/agentodds/agentodds/internal/runs/summary"
	"github.com/agentodds/agentodds/scenarios"
)

// sourceFlags are those of a command that takes a scenario, or recorded runs in its place.
type sourceFlags struct {
	*settingFlags
	reading     *readFlags
	streams     Streams
	hasReadRuns bool
	// follows says that runs are to be followed as they grow.
	follows bool
}

func addSourceFlags(cmd *cobra.Command, streams Streams) *sourceFlags {
	return &sourceFlags{settingFlags: addSettingFlags(cmd), reading: addReadFlags(cmd), streams: streams}
}

// load opens what args name, or the default scenario, and applies the flags. Recorded runs are fitted first.
func (f *sourceFlags) load(ctx context.Context, args []string) (scenarios.Scenario, error) {
	sc, err := f.open(args)
	if unread, ok := errors.AsType[*load.Unread](err); ok {
		sc, err = withProgress(ctx, f.streams, func(tell func(string)) (scenarios.Scenario, error) { return unread.Open(ctx, tell) })
	} else if err == nil {
		err = f.reading.needRuns()
	}
	if err != nil {
		return sc, err
	}
	return f.override(sc)
}

// open is load.File with the reading flags. Several paths are runs, to be read as one set.
func (f *sourceFlags) open(paths []string) (sc scenarios.Scenario, err error) {
	switch len(paths) {
	case 0:
		return scenarios.Builtin(scenarios.Default)
	case 1:
		sc, err = load.File(paths[0], f.streams.In)
	default:
		err = load.Several(paths)
	}
	if unread, ok := errors.AsType[*load.Unread](err); ok {
		f.hasReadRuns = true
		return sc, cmp.Or(f.prepare(unread), err)
	}
	return f.reading.hideText(sc), err
}

// prepare pins only the unit. Any other setting is a what-if, on the model that the runs give.
func (f *sourceFlags) prepare(unread *load.Unread) (err error) {
	unread.Options.Base, err = f.apply(engine.Defaults()) // before the reading, which can be long
	if err != nil {
		return err
	}
	if f.given(engine.Unit) {
		unread.Options.Pinned = []engine.Key{engine.Unit}
	}
	if f.follows {
		unread.Options.Live = &load.Live{Adjust: f.apply}
	}
	unread.Options.Options, err = f.reading.options()
	unread.Options.Stdin = f.streams.In
	return err
}

// eachSet gives a scenario for each set that --by has made, or else sc alone.
func (f *sourceFlags) eachSet(sc scenarios.Scenario) (all []scenarios.Scenario, err error) {
	book := record.Unseal(sc.Runs)
	if f.reading.By == "" || book == nil {
		return []scenarios.Scenario{sc}, nil
	}
	for i := range book.Sets {
		one, err := load.Scenario(book.Opening(i))
		if err == nil {
			one.Settings, err = f.apply(one.Settings)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}

// printEach runs a command on what args name, and on each set of it under a heading. A shortfall stops no other set.
func (f *sourceFlags) printEach(ctx context.Context, args []string, format string, command func(scenarios.Scenario) error) error {
	if f.reading.By != "" && format != "text" {
		return fmt.Errorf("%s prints one set as %s: pick it with --where, or use fit or compare with --by", f.cmd.Name(), strings.ToUpper(format))
	}
	sc, err := f.load(ctx, args)
	if err != nil {
		return err
	}
	sets, err := f.eachSet(sc)
	if err != nil {
		return err
	}
	if len(sets) == 1 {
		return command(sc)
	}
	var shortfalls []error
	for i, set := range sets {
		summary.WriteSetHeading(f.streams.Out, i, set.Name)
		err := command(set)
		if err != nil && !errors.As(err, new(shortfall)) {
			return err
		}
		shortfalls = append(shortfalls, ofSet(set.Name, err))
	}
	return errors.Join(shortfalls...)
}

// ofSet says which set an error is about, if there is an error.
func ofSet(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}
