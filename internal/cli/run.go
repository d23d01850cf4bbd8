package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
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
		return source.printEach(cmd.Context(), args, format.format(), func(p project.Project) error {
			if *check {
				if err := needObjective(p.Settings); err != nil {
					return err
				}
			}
			result, err := printRun(cmd.Context(), streams, p, format)
			if err != nil || !*check {
				return err
			}
			return shortOf(answer.UnmetObjectives(p, result))
		})
	}
	return cmd
}

func printRun(ctx context.Context, streams Streams, p project.Project, format formatFlag) (*engine.Result, error) {
	result, err := evaluate(ctx, streams, p.Request())
	if err != nil {
		return nil, err
	}
	return result, format.print(streams, answer.Run(p, result))
}

func needObjective(s engine.Settings) error {
	var names []string
	for _, k := range engine.Keys() {
		switch {
		case k.Info().Goal == "":
		case s.Get(k) != engine.Unset:
			return nil
		default:
			names = append(names, k.String())
		}
	}
	return fmt.Errorf("--check needs an objective: set %s", text.List(names, "or"))
}

// shortOf is nil with no failure.
func shortOf(failures []string) error {
	if len(failures) == 0 {
		return nil
	}
	return shortfall{errors.New(strings.Join(failures, "\n"))}
}
