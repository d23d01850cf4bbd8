package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/scenarios"
)

func newAdviseCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "advise [SCENARIO]",
		Short: "Rank what to change first, and find the cheapest policy for a target",
		Example: `  agentodds advise
  agentodds advise order-pipeline --target 97% --format json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	settings, format := addSettingFlags(cmd), addFormatFlag(cmd)
	target := cmd.Flags().String("target", "", "the `SHARE` of success to reach; exit 1 if nothing does (default: slo_success, or 95%)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		sc, err := settings.load(args)
		if err != nil {
			return err
		}
		request := engine.Request{Settings: sc.Settings, Advise: true, Target: sc.Settings.DefaultTarget()}
		if cmd.Flags().Changed("target") {
			request.Target, err = settings.parser.Share("--target", *target)
			if err != nil {
				return err
			}
		}
		result, err := advise(cmd.Context(), streams, request)
		if err != nil {
			return err
		}
		switch format.value {
		case "json":
			_, err = streams.Out.Write(report.AdviceJSON(sc.Name, result))
		case "csv":
			printWarnings(streams.Err, report.Warnings(sc.Settings).Notes)
			err = report.WriteAdviceCSV(streams.Out, result)
		default:
			err = report.WriteText(streams.Out, report.WholeAdvice(result)...)
		}
		asked := cmd.Flags().Changed("target") || sc.Settings.Get(engine.SLOSuccess) != engine.Unset
		if err == nil && asked && !result.Advice.Reachable() {
			return shortfall{errors.New(report.Shortfall(result))}
		}
		return err
	}
	return cmd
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
