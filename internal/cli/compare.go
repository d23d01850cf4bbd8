package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/scenarios"
)

func newCompareCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare A B…",
		Short: "Test whether a set of runs is better than another, or put scenarios side by side",
		Long: `Hold each of A B… against the first.

Recorded runs are paired by task and tested: a set is better, worse or undecided.
Scenarios are put side by side, and setting flags apply to all of them. A snapshot on
its own is compared with its pins.`,
		Example: `  agentodds compare old-runs.json new-runs.json --check
  agentodds compare runs.csv --by model
  agentodds compare coding-task coding-fewer-steps coding-checked
  agentodds compare before.json after.json --format markdown`,
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	source, format := addSourceFlags(cmd, streams), addDocumentFormatFlag(cmd)
	gateFlags := addGateFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		gate, err := gateFlags.gate(source)
		if err != nil {
			return err
		}
		options := analysis.CompareOptions{NeedsEveryTask: gate != nil && !gateFlags.sharedTasks}
		c, err := withProgress(cmd.Context(), streams, func(tell func(engine.Progress)) (comparison, error) {
			return source.toCompare(cmd.Context(), args, options, tell)
		})
		if err != nil {
			return err
		}
		if gate == nil {
			return c.print(cmd.Context(), streams, format)
		}
		if c.isOfSamples {
			return errors.New("this snapshot had room for only some of its runs, and a check needs them all: name their files")
		}
		c.gate, err = checkMeasured(*gate, c.measured)
		if err != nil {
			return err
		}
		return cmp.Or(c.print(cmd.Context(), streams, format), shortOf(c.gate.Failures))
	}
	return cmd
}

// A comparison is of runs, of models, or of both.
type comparison struct {
	measured []analysis.Comparison
	models   []engine.Pin
	warnings []string      // about runs that were not fitted
	subject  string        // the snapshot whose pins are the models, if any
	gate     *answer.Check // nil with no check
	// isOfSamples says that measured is as a snapshot stored it, without all the runs.
	isOfSamples bool
}

func (c comparison) print(ctx context.Context, streams Streams, format formatFlag) (err error) {
	columns := make(answer.ModelComparison, len(c.models))
	for i, pin := range c.models {
		columns[i].Name = pin.Name
		columns[i].Result, err = evaluate(ctx, streams, engine.Request{Settings: pin.Settings})
		if err != nil {
			return err
		}
	}
	defer printWarnings(streams.Err, c.warnings)
	compared := answer.Compared{Measured: c.measured, Models: columns, Subject: c.subject, Check: c.gate}
	if format.format().IsPage() { // it is read apart from standard error
		compared.Warnings = c.warnings
	}
	return format.print(streams, answer.Compare(compared))
}
