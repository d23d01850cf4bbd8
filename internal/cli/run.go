package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
)

func newRunCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [SCENARIO or RUNS…]",
		Short: "Print the dashboard's figures",
		Example: `  agentodds run --steps 30 --step-success 92%
  agentodds run order-pipeline --format json > snapshot.json
  agentodds run runs.json --format html > report.html
  agentodds run my-agent.toml --slo-success 99% --check`,
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	source, format := addSourceFlags(cmd, streams), addDocumentFormatFlag(cmd)
	check := cmd.Flags().Bool("check", false, "exit 1 unless every objective is met")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return source.printEach(cmd.Context(), args, format.value, func(sc project.Project) error {
			if *check {
				if err := needObjective(sc.Settings); err != nil {
					return err
				}
			}
			result, err := printRun(cmd.Context(), streams, sc, format)
			if err != nil || !*check {
				return err
			}
			return shortOf(answer.UnmetObjectives(sc, result))
		})
	}
	return cmd
}

func printRun(ctx context.Context, streams Streams, sc project.Project, format formatFlag) (*engine.Result, error) {
	result, err := evaluate(ctx, streams, engine.Request{Settings: sc.Settings, Pins: sc.Pins, Task: sc.Task})
	if err != nil {
		return nil, err
	}
	return result, format.print(streams, answer.Run(sc, result))
}
