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
		newSweepCommand(streams),
		newAdviseCommand(streams),
		newTourCommand(streams),
		newServeCommand(streams),
		newFitCommand(streams),
		newSpansCommand(streams),
		newReceiveCommand(streams),
	)
	addHelpTopics(root)
	return root
}
