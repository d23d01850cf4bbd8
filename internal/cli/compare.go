package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

func newCompareCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare A B…",
		Short: "Test whether a set of runs is better than another, or put scenarios side by side",
		Long: `Hold each of A B… against the first, and rank three or more sets of runs.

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
	all := cmd.Flags().Bool("all", false, "in text, also print each of many sets against the first")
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
		c.all = *all
		if gate == nil {
			return c.print(cmd.Context(), streams, format)
		}
		if c.isOfSamples {
			return errSampledSnapshot
		}
		c.gate, err = checkMeasured(*gate, c.measured)
		if err != nil {
			return err
		}
		return cmp.Or(c.print(cmd.Context(), streams, format), shortOf(c.gate.Failures))
	}
	return cmd
}

var errSampledSnapshot = errors.New("this snapshot had room for only some of its runs, and a check needs them all: name their files")

// A comparison is of runs, of models, or of both.
type comparison struct {
	measured []analysis.Comparison
	ranking  answer.Ranking
	all      bool             // text has the details of many sets too
	policies *project.Project // a snapshot that has pinned policies and no other pins, or nil
	models   []engine.Pin
	baseline int           // among the models
	warnings []string      // about runs that were not fitted
	subject  string        // the snapshot whose pins are the models, if any
	gate     *answer.Check // nil with no check
	// isOfSamples says that measured is as a snapshot stored it, without all the runs.
	isOfSamples bool
}

func (c comparison) print(ctx context.Context, streams Streams, format formatFlag) (err error) {
	if c.policies != nil && c.gate == nil {
		return printReplay(streams, *c.policies, format, nil)
	}
	columns := make([]engine.Baseline, len(c.models))
	for i, pin := range c.models {
		columns[i].Name = pin.Name
		columns[i].Result, err = evaluate(ctx, streams, engine.Request{Settings: pin.Settings})
		if err != nil {
			return err
		}
	}
	defer printWarnings(streams.Err, c.warnings)
	compared := answer.Compared{Measured: c.measured, Ranking: c.ranking, Models: answer.ModelComparison{Rows: columns, Base: c.baseline, ArePins: c.subject != ""}, Subject: c.subject, Check: c.gate}
	if format.format().IsPage() { // it is read apart from standard error
		compared.Warnings = c.warnings
	}
	d := answer.Compare(compared)
	if format.format() == render.Text && !c.all && c.gate == nil && c.models == nil && c.ranking.Leads() {
		d = d.Brief("--all prints each set against the first. `agentodds advise` combines them.")
	}
	return format.print(streams, d)
}

// gateFlags make a comparison a check for a build.
type gateFlags struct {
	cmd                *cobra.Command
	check, sharedTasks bool
	margin, costMargin string
}

func addGateFlags(cmd *cobra.Command) *gateFlags {
	f := &gateFlags{cmd: cmd}
	cmd.Flags().BoolVar(&f.check, "check", false, "exit 1 if a set of runs is worse than the first, did not finish, or costs far more")
	cmd.Flags().StringVar(&f.margin, "margin", "", "check, and also exit 1 unless success is shown to be no more than this `SHARE` worse")
	cmd.Flags().StringVar(&f.costMargin, "cost-margin", "50%", "check, and allow a success to cost this `SHARE` more; or off")
	cmd.Flags().BoolVar(&f.sharedTasks, "shared-tasks", false, "in a check, a subset was meant: leave out the tasks that only the first set has")
	return f
}

// gate is nil unless a check is asked for.
func (f *gateFlags) gate(source *sourceFlags) (*answer.Gate, error) {
	margin, err := readMargin(source.settingFlags, f.margin)
	if err != nil {
		return nil, err
	}
	costMargin, err := readCostMargin(f.costMargin)
	if err != nil {
		return nil, err
	}
	setsCostMargin := costMargin != nil && f.cmd.Flags().Changed("cost-margin")
	if !f.check && margin == nil && !setsCostMargin {
		return nil, nil
	}
	return &answer.Gate{Margin: margin, CostMargin: costMargin, NeedsCost: setsCostMargin}, nil
}

// readMargin refuses a bare 1 or 0.5: meant as points and read as a share, it would let anything pass.
func readMargin(flags *settingFlags, typed string) (*float64, error) {
	const mostBare = 0.2
	margin, err := flags.optionalShare("margin", typed)
	if err == nil && margin != nil && *margin > mostBare && !strings.ContainsAny(typed, "%％") {
		return nil, fmt.Errorf("--margin %s would allow a fall of %s points: write it with a %% sign, such as 3%%", text.Clean(typed), numfmt.Points(*margin))
	}
	return margin, err
}

// readCostMargin gives nil for none. It refuses a bare 2, which may mean 2%, 200% or twice as much.
func readCostMargin(typed string) (*float64, error) {
	if numparse.IsUnset(typed) {
		return nil, nil
	}
	digits, isPercent := strings.CutSuffix(numparse.Plain(typed), "%")
	margin, err := numparse.Number(digits, numparse.Unstated)
	if err != nil || margin < 0 || margin >= 1 && !isPercent {
		return nil, fmt.Errorf("--cost-margin must be a rise with a %% sign, such as 50%% or 200%%, or off, not %q", text.Shorten(typed, 40))
	}
	if isPercent {
		margin /= 100
	}
	return &margin, nil
}

func checkMeasured(gate answer.Gate, results []analysis.Comparison) (*answer.Check, error) {
	if results == nil {
		return nil, errors.New("--check compares sets of recorded runs; to hold a scenario to its objectives, use `agentodds run --check`")
	}
	failures, err := gate.Failures(results)
	return &answer.Check{Passing: gate.Passing(results), Failures: failures}, err
}
