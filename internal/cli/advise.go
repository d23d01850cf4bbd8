package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/runs/findings"
	"github.com/agentodds/agentodds/scenarios"
)

func newAdviseCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "advise [SCENARIO or RUNS…]",
		Short: "Rank what to change first, and find the cheapest policy for a target",
		Example: `  agentodds advise
  agentodds advise order-pipeline --target 97% --format json`,
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	source, format := addSourceFlags(cmd, streams), addFormatFlag(cmd)
	target := cmd.Flags().String("target", "", "the `SHARE` of success to reach; exit 1 if nothing does (default: slo_success, or 95%)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		share, err := source.optionalShare("target", *target)
		if err != nil {
			return err
		}
		return source.printEach(cmd.Context(), args, format.value, func(sc scenarios.Scenario) error {
			return printAdvice(cmd.Context(), streams, sc, share, format.value)
		})
	}
	return cmd
}

// printAdvice takes the scenario's own target where it is given none.
func printAdvice(ctx context.Context, streams Streams, sc scenarios.Scenario, target *float64, format string) error {
	request := engine.Request{Settings: sc.Settings, Advise: true, Target: *cmp.Or(target, new(sc.Settings.DefaultTarget()))}
	result, err := advise(ctx, streams, request)
	if err != nil {
		return err
	}
	switch format {
	case "json":
		_, err = streams.Out.Write(report.AdviceJSON(sc.Name, result))
	case "csv":
		printWarnings(streams.Err, report.Warnings(sc.Settings).Notes)
		err = report.WriteAdviceCSV(streams.Out, result)
	default:
		err = report.WriteText(streams.Out, findings.Before(sc.Runs, report.WholeAdvice(result))...)
	}
	asked := target != nil || sc.Settings.Get(engine.SLOSuccess) != engine.Unset
	if err == nil && asked && !result.Advice.Reachable() {
		return shortfall{errors.New(report.Shortfall(result))}
	}
	return err
}

// advise stops once the advice is whole, since it prints no curve and no trace.
// It goes on only where the user has asked for more tasks to sharpen an estimate.
func advise(ctx context.Context, streams Streams, request engine.Request) (*engine.Result, error) {
	tasks := request.Settings.Get(engine.TaskCount)
	return evaluateUntil(ctx, streams, request, func(r *engine.Result) bool {
		wantsMore := !r.Figures.Exact() && tasks > max(float64(r.Figures.Tasks), engine.TaskCount.Info().Default)
		return r.Advice != nil && r.Advice.Search != nil && !wantsMore
	})
}
