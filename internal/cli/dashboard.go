package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/safefile"
	term "github.com/agentodds/agentodds/internal/terminal"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui"
)

func newDashboardCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use: "agentodds [SCENARIO or RUNS…]",
		Long: `agentodds shows how reliable a multi-step AI agent is: the exact odds, a seeded
simulation that checks them, and a trace that explains them.

With no command it opens the dashboard. SCENARIO is a built-in name, a TOML file
or a snapshot. RUNS are files or folders of recorded runs, which are followed as
they grow, and fitted when you ask about the model. Setting flags override either.`,
		Example: `  agentodds
  agentodds order-pipeline --recall 95%
  agentodds runs.json
  agentodds runs.json --tries 3 --review-recall 80%
  agentodds tour basics`,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	source, screen := addSourceFlags(cmd, streams), addScreenFlags(cmd)
	source.addPolicy()
	screen.reading = source.reading
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		keyed, done := withKeyboard(streams, args)
		defer done()
		p, err := source.open(cmd.Context(), args, interactive(keyed))
		switch {
		case err != nil:
			return suggestCommand(cmd, args, err)
		case interactive(keyed):
			screen.source = source.watched(args, p)
			return screen.open(cmd.Context(), keyed, p)
		case p.Replay.IsSet():
			return printReplay(keyed, p, plainText, nil)
		}
		return source.onEach(cmd.Context(), p, func(p project.Project) error { return screen.open(cmd.Context(), keyed, p) })
	}
	return cmd
}

// watched is the file to open again when it changes, or nil. Runs are followed in its place.
func (f *sourceFlags) watched(args []string, p project.Project) *tui.File {
	if len(args) != 1 || p.Update() != nil {
		return nil
	}
	if info, err := os.Stat(args[0]); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	options, _ := f.options() // they have been checked
	return new(tui.FileAt(args[0], options))
}

// suggestCommand catches a misspelt command, which looks like a scenario.
func suggestCommand(cmd *cobra.Command, args []string, err error) error {
	cmd.SuggestionsMinimumDistance = 2
	if err != nil && len(args) > 0 && !slices.Contains(scenarios.Names(), args[0]) && filepath.Ext(args[0]) == "" {
		if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
			return fmt.Errorf("%w; or did you mean the command %s?", err, near[0]) //nolint:staticcheck // it is a question
		}
	}
	return err
}

// lookFlags are the flags of a command that draws on the terminal.
type lookFlags struct {
	ascii bool
	theme *choiceFlag
}

func addLookFlags(cmd *cobra.Command) *lookFlags {
	f := &lookFlags{theme: addChoiceFlag(cmd, "theme", "the colours", "auto", "dark", "light", "contrast")}
	cmd.Flags().BoolVar(&f.ascii, "ascii", false, "draw with ASCII only")
	return f
}

func (f *lookFlags) look() tui.Look {
	return tui.Look{Profile: term.Profile(os.Getenv), ASCII: f.ascii, Theme: f.theme.value}
}

// screenFlags are the flags of a command that can open the dashboard.
type screenFlags struct {
	*lookFlags
	snapshots string
	source    *tui.File
	reading   *readFlags // or nil
}

func addScreenFlags(cmd *cobra.Command) *screenFlags {
	f := &screenFlags{lookFlags: addLookFlags(cmd)}
	cmd.Flags().StringVar(&f.snapshots, "snapshots", ".", "the `DIR` where snapshots, scenarios and reports are saved")
	return f
}

func interactive(streams Streams) bool {
	return terminal(streams.In) != nil && terminal(streams.Out) != nil && os.Getenv("TERM") != "dumb"
}

// open shows a project in the dashboard or, without a terminal, prints it.
func (f *screenFlags) open(ctx context.Context, streams Streams, p project.Project) error {
	if !interactive(streams) {
		_, err := printRun(ctx, streams, p, plainText)
		return err
	}
	return f.show(ctx, streams, tui.Options{Project: &p, Source: f.source})
}

// play leaves a snapshot open behind the tour of its pins.
func (f *screenFlags) play(ctx context.Context, streams Streams, tour scenarios.Tour, path string) error {
	var paths []string
	if tour.IsOfPins {
		paths = []string{path}
	}
	p, err := project.Open(ctx, paths, project.Options{})
	if err != nil {
		return err
	}
	return f.show(ctx, streams, tui.Options{Project: &p, Tour: &tour})
}

func (f *screenFlags) show(ctx context.Context, streams Streams, options tui.Options) error {
	options.Look = f.look()
	options.Save, options.Files = f.save, f.files
	model := tui.New(options)
	defer model.Close()
	return term.RunLocal(ctx, terminal(streams.In), terminal(streams.Out), model)
}

func (f *screenFlags) save(name string, data []byte) (string, error) {
	if err := os.MkdirAll(f.snapshots, 0o777); err != nil {
		return "", err
	}
	path, err := safefile.CreateNumbered(filepath.Join(f.snapshots, name), data, 0o666)
	return "Saved " + path, err
}

func (f *screenFlags) files() []tui.File {
	options := f.reading.forOtherFiles()
	files := tui.FilesIn(".", "in the current folder", options)
	if filepath.Clean(f.snapshots) != "." {
		files = append(files, tui.FilesIn(f.snapshots, "in "+text.Clean(f.snapshots), options)...)
	}
	return files
}

// withKeyboard reads keys from the terminal itself where standard input brings the runs.
func withKeyboard(streams Streams, paths []string) (_ Streams, done func()) {
	if !slices.Contains(paths, "-") || terminal(streams.Out) == nil {
		return streams, func() {}
	}
	name := "/dev/tty"
	if runtime.GOOS == "windows" {
		name = "CONIN$"
	}
	keyboard, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return streams, func() {}
	}
	streams.In = keyboard
	return streams, func() { _ = keyboard.Close() }
}
