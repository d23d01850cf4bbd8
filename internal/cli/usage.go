package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agentodds/agentodds/engine"
)

// usage lists a command's own flags first, then those for recorded runs, and the setting flags by group.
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
	own, reading := pflag.NewFlagSet(cmd.Name(), pflag.ContinueOnError), pflag.NewFlagSet(aboutRuns, pflag.ContinueOnError)
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if _, isAboutRuns := f.Annotations[aboutRuns]; isAboutRuns {
			reading.AddFlag(f)
		} else if _, err := engine.ParseKey(f.Name); err != nil {
			own.AddFlag(f)
		}
	})
	fmt.Fprintf(w, "\nFlags:\n%s", own.FlagUsagesWrapped(100))
	if reading.HasFlags() {
		fmt.Fprintf(w, "\nFor recorded runs:\n%s", reading.FlagUsagesWrapped(100))
	}
	if cmd.Flags().Lookup(flagName(engine.Steps)) != nil {
		settingsUsage(w)
	}
	return nil
}

func settingsUsage(w io.Writer) {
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
