package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/scenarios"
)

func newAdviseCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "advise [SCENARIO or RUNS…]",
		Short: "Give a few things to build or set, and the cheapest policy for a target",
		Example: `  agentodds advise
  agentodds advise order-pipeline --target 97% --format json
  agentodds advise runs.csv --by model --target 60%
  agentodds advise --keep retries,fallbacks,replans,review
  agentodds advise research-agent -o best.toml && agentodds run best.toml --check`,
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	source, format := addSourceFlags(cmd, streams), addDocumentFormatFlag(cmd)
	source.addReview()
	target := cmd.Flags().String("target", "", "the `SHARE` of success to reach; exit 1 if no policy and no one setting does (default: slo_success, or 95%)")
	keep := cmd.Flags().StringArray("keep", nil, "leave these `KEYS` as they are, as retries,fallbacks,review")
	output := cmd.Flags().StringP("output", "o", "", "write the scenario with the best policy to this new TOML `FILE`")
	all := cmd.Flags().Bool("all", false, "in text, also print every lever, the policies and the settings")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		share, err := source.optionalShare("target", *target)
		if err != nil {
			return err
		}
		kept, err := answer.ParseKeep(strings.Join(*keep, ","))
		if err != nil {
			return fmt.Errorf("--keep: %w", err)
		}
		if _, err := os.Lstat(*output); err == nil {
			return fmt.Errorf("--output: %s exists already, and advise replaces no file", *output)
		}
		options := adviceOptions{target: share, keep: kept, format: format, output: *output, all: *all}
		source.reading.Split = ingest.SplitAgents
		p, err := source.open(cmd.Context(), args, false)
		switch {
		case err != nil:
			return err
		case p.IsOfFiles():
			return printAdviceOnRuns(source, p, options)
		}
		return printAdvice(cmd.Context(), streams, p, options)
	}
	return cmd
}

type adviceOptions struct {
	target *float64 // nil is the scenario's own
	keep   []engine.Key
	format formatFlag
	output string
	all    bool
}

func printAdvice(ctx context.Context, streams Streams, p project.Project, options adviceOptions) error {
	request := engine.Request{Settings: p.Settings, Advise: true, Keep: options.keep, HasOwnTarget: options.target != nil, Target: *cmp.Or(options.target, new(p.Settings.DefaultTarget()))}
	result, err := advise(ctx, streams, request)
	if err != nil {
		return err
	}
	advice := answer.Advice(p, result)
	if options.format.format() == render.Text && !options.all {
		advice = advice.Brief("--all prints every lever and policy that was tried.")
	}
	err = options.format.print(streams, advice)
	if err == nil && options.output != "" {
		err = writeBest(streams, p, result, options.output)
	}
	asked := options.target != nil || p.Settings.Get(engine.SLOSuccess) != engine.Unset
	if err == nil && asked && !result.Advice.Reachable() {
		return shortfall{errors.New(answer.Shortfall(result))}
	}
	return err
}

func printAdviceOnRuns(source *sourceFlags, p project.Project, options adviceOptions) error {
	ofModel := []string{"output", "keep"}
	for _, k := range source.keys() {
		if k != engine.SLOSuccess {
			ofModel = append(ofModel, flagName(k))
		}
	}
	if i := slices.IndexFunc(ofModel, source.cmd.Flags().Changed); i >= 0 {
		return fmt.Errorf("--%s is for a model, and advice on recorded runs is counted in them. "+
			"Write the model with `agentodds fit RUNS -o my-agent.toml`, and then run `agentodds advise my-agent.toml`", ofModel[i])
	}
	objectives, _ := source.adjust(engine.Defaults()) // they have been checked
	asked := options.target != nil || source.given(engine.SLOSuccess)
	advice := answer.AdviseOnRuns(p, *cmp.Or(options.target, new(objectives.DefaultTarget())), asked)
	d := advice.Document()
	if options.format.format() == render.Text && !options.all {
		d = d.Brief("--all prints the best policy at each cost, and all findings. `agentodds replay` counts any other.")
	}
	err := options.format.print(source.streams, d)
	if why := advice.Shortfall(); err == nil && asked && why != "" {
		return shortfall{errors.New(why)}
	}
	return err
}

// writeBest saves the cheapest policy, or else the closest, with the target as its objective.
func writeBest(streams Streams, p project.Project, r *engine.Result, path string) error {
	best := cmp.Or(r.Advice.Search.Cheapest, r.Advice.Search.Closest)
	settings, err := best.Settings.With(engine.SLOSuccess, r.Target)
	if err != nil {
		return err
	}
	advised := scenarios.Scenario{Name: p.Name, Description: "As advised: " + best.Text + ".", Settings: settings}
	if err := safefile.Create(path, advised.TOML(nil), 0o666); err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	fmt.Fprintf(streams.Err, "Wrote %s: %s.\n", path, best.Text)
	return nil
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
