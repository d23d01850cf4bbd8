package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/handout"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/runs/findings"
	"github.com/agentodds/agentodds/internal/runs/measure"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

func newCompareCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare A B…",
		Short: "Test whether a set of runs is better than another, or put scenarios side by side",
		Long: `Hold each of A B… against the first.

Recorded runs are paired by task and tested: success is better, worse or undecided.
Scenarios are put side by side, and setting flags apply to all of them. A snapshot on
its own is compared with its pins.`,
		Example: `  agentodds compare old-runs.json new-runs.json --check
  agentodds compare runs.csv --by model
  agentodds compare coding-task coding-fewer-steps coding-checked
  agentodds compare before.json after.json --format markdown`,
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	source, format := addSourceFlags(cmd, streams), addDocumentFormatFlag(cmd)
	check := cmd.Flags().Bool("check", false, "exit 1 if success in a set of runs is worse than in the first")
	marginFlag := cmd.Flags().String("margin", "", "check, and exit 1 unless success is shown to be no more than this `SHARE` worse")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		margin, err := readMargin(source, *marginFlag)
		if err != nil {
			return err
		}
		c, err := source.toCompare(cmd.Context(), args)
		if err != nil {
			return err
		}
		isGate := *check || margin != nil
		if isGate && c.measured == nil {
			return errors.New("--check compares sets of recorded runs; to hold a scenario to its objectives, use `agentodds run --check`")
		}
		if isGate {
			c.warnings = append(c.warnings, tasksUnchecked(c.measured)...)
			c.gate = &handout.Check{Passing: passing(c.measured, margin), Failure: checkMeasured(c.measured, margin)}
		}
		if err := c.print(cmd.Context(), streams, format); err != nil || !isGate {
			return err
		}
		return c.gate.Failure
	}
	return cmd
}

// readMargin refuses a bare 1 or 0.5: meant as points and read as a share, it would let anything pass.
func readMargin(source *sourceFlags, typed string) (*float64, error) {
	const mostBare = 0.2
	margin, err := source.optionalShare("margin", typed)
	if err == nil && margin != nil && *margin > mostBare && !strings.ContainsAny(typed, "%％") {
		return nil, fmt.Errorf("--margin %s would allow a fall of %s points: write it with a %% sign, such as 3%%", text.Clean(typed), numfmt.Points(*margin))
	}
	return margin, err
}

// A comparison is of runs, of models, or of both.
type comparison struct {
	measured []measure.Result
	models   []engine.Pin
	warnings []string       // about runs that were not fitted
	subject  string         // the snapshot whose pins are the models, if any
	gate     *handout.Check // nil with no check
}

func (c comparison) print(ctx context.Context, streams Streams, format formatFlag) (err error) {
	columns := make(report.Comparison, len(c.models))
	for i, pin := range c.models {
		columns[i].Name = pin.Name
		columns[i].Result, err = evaluate(ctx, streams, engine.Request{Settings: pin.Settings})
		if err != nil {
			return err
		}
	}
	defer printWarnings(streams.Err, c.warnings)
	switch {
	case format.isDocument():
		d := handout.Comparison{Measured: c.measured, Models: columns, Warnings: c.warnings, Subject: c.subject}.Document()
		if c.gate != nil {
			c.gate.AddTo(&d)
		}
		return format.write(streams.Out, d)
	case format.value == "json":
		_, err = streams.Out.Write(report.CompareJSON(columns, c.measured...))
		return err
	case format.value == "csv" && len(columns) == 0:
		return findings.WriteComparisonCSV(streams.Out, c.measured)
	case format.value == "csv":
		printWarnings(streams.Err, columns.Warnings().Notes)
		return report.WriteCSV(streams.Out, columns...)
	}
	sections := findings.Comparison(c.measured)
	if len(columns) > 0 {
		sections = append(sections, columns.Standalone()...)
	}
	return report.WriteText(streams.Out, sections...)
}
