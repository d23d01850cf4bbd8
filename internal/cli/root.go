// Package cli is the command line. It takes its arguments and streams from the
// caller, so tests run it in process.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/internal/version"
)

// Streams are a command's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// A shortfall is a missed objective or an unreachable target: exit status 1.
type shortfall struct{ error }

// Run carries out a command line and returns its exit status: 0 for done, 1
// for a shortfall, 2 for an error.
func Run(ctx context.Context, args []string, streams Streams) int {
	root := newRoot(streams)
	root.SetArgs(joinSwitchValues(args))
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(streams.Err, "agentodds:", strings.TrimSpace(text.Clean(line)))
	}
	if errors.As(err, new(shortfall)) {
		return 1
	}
	return 2
}

func newRoot(streams Streams) *cobra.Command {
	root := newDashboardCommand(streams)
	root.Version = version.String()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.Err)
	root.SetUsageFunc(usage)
	root.SetFlagErrorFunc(suggestFlag)
	root.SetGlobalNormalizationFunc(foldFlagName)
	root.AddCommand(
		newRunCommand(streams),
		newScenariosCommand(streams),
		newCompareCommand(streams),
		newMeasureCommand(streams),
		newSweepCommand(streams),
		newAdviseCommand(streams),
		newReplayCommand(streams),
		newTourCommand(streams),
		newServeCommand(streams),
		newFitCommand(streams),
		newSpansCommand(streams),
		newReceiveCommand(streams),
	)
	addHelpTopics(root)
	return root
}

// usage lists a command's own flags, and says where the others are.
func usage(cmd *cobra.Command) error {
	w := cmd.OutOrStderr()
	fmt.Fprintf(w, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasExample() {
		fmt.Fprintf(w, "\nExamples:\n%s\n", cmd.Example)
	}
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintln(w, "\nCommands:")
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				fmt.Fprintf(w, "  %-11s %s\n", sub.Name(), sub.Short)
			}
		}
	}
	own := pflag.NewFlagSet(cmd.Name(), pflag.ContinueOnError)
	readsRuns, hasSettings := false, cmd.Flags().Lookup(flagName(engine.Steps)) != nil
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if _, isAboutRuns := f.Annotations[aboutRuns]; isAboutRuns {
			readsRuns = true
		} else if _, err := engine.ParseKey(f.Name); err != nil || !hasSettings {
			own.AddFlag(f)
		}
	})
	fmt.Fprintf(w, "\nFlags:\n%s", own.FlagUsagesWrapped(usageWidth))
	if hasSettings {
		fmt.Fprintln(w, "\nEvery setting is a flag, such as --steps 30 or --recall 90%: see `agentodds help settings`.")
	}
	if readsRuns {
		fmt.Fprintln(w, "To pick, split and read recorded runs, as with --where and --by: see `agentodds help runs`.")
	}
	return nil
}

const usageWidth = 100

// addHelpTopics lets `help` print the long lists of flags. They are no commands, which would hide files of those names.
func addHelpTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Short = "Help about a command, or about `settings` or `runs`"
	aboutCommand := help.Run
	help.Run = func(cmd *cobra.Command, args []string) {
		switch text.Fold(strings.Join(args, " ")) {
		case "settings":
			settingsUsage(cmd.OutOrStdout())
		case aboutRuns:
			runsUsage(cmd.OutOrStdout())
		default:
			aboutCommand(cmd, args)
		}
	}
}

func runsUsage(w io.Writer) {
	fmt.Fprintln(w, "These flags go with any command that takes recorded runs. `agentodds help fit` lists the formats.")
	fmt.Fprintf(w, "\n%s", addReadFlags(&cobra.Command{}).set.FlagUsagesWrapped(usageWidth))
}

func settingsUsage(w io.Writer) {
	fmt.Fprintln(w, "Each setting is a slider, a flag, and a key of scenario files.")
	group := ""
	for _, k := range engine.Keys() {
		info := k.Info()
		if info.Group != group {
			group = info.Group
			fmt.Fprintf(w, "\n%s:\n", group)
		}
		fmt.Fprintf(w, "  --%-18s %-12s %s\n", flagName(k), engine.Defaults().Format(k), info.Help)
	}
	fmt.Fprintln(w, "\nThe middle column is the default. Write a share as 80%, 0.8 or 4/5, and a time as 2, 1.5s or 500ms.")
	fmt.Fprintln(w, "For a value that you are unsure of, write a range such as 60%..90%: every figure then has one too.")
}
