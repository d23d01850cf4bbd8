package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/project"
)

// sourceFlags are those of a command that takes a scenario, or recorded runs in its place.
type sourceFlags struct {
	*settingFlags
	reading *readFlags
	streams Streams
}

func addSourceFlags(cmd *cobra.Command, streams Streams) *sourceFlags {
	return &sourceFlags{settingFlags: addSettingFlags(cmd), reading: addReadFlags(cmd), streams: streams}
}

// options pin only the unit. Any other setting is a what-if, on the model that the runs give.
func (f *sourceFlags) options() (options project.Options, err error) {
	options.Base, err = f.apply(engine.Defaults()) // before the reading, which can be long
	if err != nil {
		return options, err
	}
	if f.given(engine.Unit) {
		options.Pinned = []engine.Key{engine.Unit}
	}
	options.Adjust = f.adjust
	options.Options, err = f.reading.options()
	options.Stdin = f.streams.In
	return options, err
}

// open opens what args name, or the default scenario, with the flags applied. It fits no model.
func (f *sourceFlags) open(ctx context.Context, args []string, follow bool) (project.Project, error) {
	options, err := f.options()
	if err != nil {
		return project.Project{}, err
	}
	options.Follow = follow
	p, err := withProgress(ctx, f.streams, func(tell func(engine.Progress)) (project.Project, error) {
		options.Tell = tell
		source, err := project.Locate(args, options)
		if err == nil && !source.AreRuns {
			err = f.reading.needRuns()
		}
		if err != nil {
			return project.Project{}, err
		}
		return source.Open(ctx)
	})
	if err == nil && len(f.keys()) > 0 {
		p.Task = 0 // the snapshot's task belongs to other settings
		f.noteAllUnreached(p.Settings)
	}
	return p, err
}

func (f *sourceFlags) fit(ctx context.Context, p project.Project) (project.Project, error) {
	return withProgress(ctx, f.streams, func(tell func(engine.Progress)) (project.Project, error) { return p.Fit(ctx, tell) })
}

// printEach runs a command on what args name, with its model, or on each set that --by makes of it. A shortfall stops no other set.
func (f *sourceFlags) printEach(ctx context.Context, args []string, format string, command func(project.Project) error) error {
	if f.reading.By != "" && format != "text" {
		return fmt.Errorf("%s prints one set as %s: pick it with --where, or use fit or compare with --by", f.cmd.Name(), strings.ToUpper(format))
	}
	p, err := f.open(ctx, args, false)
	if err != nil {
		return err
	}
	onModel := func(p project.Project) error {
		p, err := f.fit(ctx, p)
		if err != nil {
			return err
		}
		return command(p)
	}
	if f.reading.By == "" || len(p.Sets()) == 1 {
		return onModel(p)
	}
	var shortfalls []error
	for i, set := range p.Sets() {
		if i > 0 {
			fmt.Fprintln(f.streams.Out)
		}
		err := onModel(p.Opening(i))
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
