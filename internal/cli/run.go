package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

func newRunCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [SCENARIO]",
		Short: "Print the dashboard's figures",
		Example: `  agentodds run --steps 30 --step-success 92%
  agentodds run order-pipeline --format json > snapshot.json
  agentodds run my-agent.toml --slo-success 99% --check`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	settings, format := addSettingFlags(cmd), addFormatFlag(cmd)
	check := cmd.Flags().Bool("check", false, "exit 1 unless every objective is met")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		sc, err := settings.load(args)
		if err != nil {
			return err
		}
		if *check {
			if err := needObjective(sc.Settings); err != nil {
				return err
			}
		}
		result, err := printRun(cmd.Context(), streams, sc, format.value)
		if err != nil || !*check {
			return err
		}
		return checkObjectives(result)
	}
	return cmd
}

func printRun(ctx context.Context, streams Streams, sc scenarios.Scenario, format string) (*engine.Result, error) {
	result, err := evaluate(ctx, streams, engine.Request{Settings: sc.Settings, Pins: sc.Pins, Task: sc.Task})
	if err != nil {
		return nil, err
	}
	switch format {
	case "json":
		_, err = streams.Out.Write(report.Snapshot(sc, result))
	case "csv":
		printWarnings(streams.Err, report.Warnings(sc.Settings).Notes)
		err = report.WriteCSV(streams.Out, engine.Baseline{Name: sc.Name, Result: result})
	default:
		err = report.WriteText(streams.Out, report.Run(sc, result)...)
	}
	return result, err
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

func checkObjectives(result *engine.Result) error {
	var misses []error
	for _, o := range result.Objectives() {
		if o.Verdict == engine.Met {
			continue
		}
		source := result.Source(o.Figure)
		basis, remedy := "("+source.Basis(o.Figure).String()+")", "more --tasks may decide it"
		if source.Uncertain() {
			basis, remedy = "with its 95% range", "the whole range must meet it, and more evidence may decide it"
		}
		if caveat := result.Settings.Caveat(); caveat != "" {
			remedy = strings.ToLower(caveat[:1]) + strings.TrimSuffix(caveat[1:], ".")
		}
		miss := fmt.Errorf("%s %s: %s is %s %s, and the objective is %s", o.Key, o.Verdict, o.Figure, report.Stated(source, o.Figure), basis, o.Key.Format(o.Target))
		if o.Verdict == engine.Undecided {
			miss = fmt.Errorf("%w; %s", miss, remedy)
		}
		misses = append(misses, miss)
	}
	if misses != nil {
		return shortfall{errors.Join(misses...)}
	}
	return nil
}
