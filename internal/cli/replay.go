package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/project"
)

func newReplayCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay RUNS…",
		Short: "Count what a review, more tries or a second agent would gain in recorded runs",
		Long: `Count what a policy would have done in repeated trials, with no model.
An agent runs until a review passes its result or its tries are used up, and then another may.
The review is the one that the runs record, or else one that you assume.`,
		Example: `  agentodds replay runs.csv --tries 3 --review-recall 80% --review-false-alarm 5%
  agentodds replay runs.csv --by model --agent small --then large --review-recall 90%
  agentodds replay judged.csv --tries 2 --review-mark 0.7 --slo-success 60% --check`,
	}
	source := &sourceFlags{settingFlags: &settingFlags{cmd: cmd}, reading: addReadFlags(cmd), streams: streams, onlyReplays: true}
	source.addPolicy()
	flags, format := cmd.Flags(), addDocumentFormatFlag(cmd)
	flags.String("review-recall", "", "assume a review that flags this `SHARE` of wrong results (default: 0)")
	flags.String("review-false-alarm", "", "assume that it flags this `SHARE` of right ones too (default: 0)")
	flags.String("review-cost", "", "the `AMOUNT` that each review costs, in the runs' money or else in tokens")
	flags.String("review-seconds", "", "the `TIME` that each review takes")
	flags.String("slo-success", "", "the least `SHARE` of success, for --check")
	flags.String("slo-silent-wrong", "", "the most `SHARE` that may end silently wrong, for --check")
	delete(flags.Lookup("review-mark").Annotations, aboutRuns)
	check := flags.Bool("check", false, "exit 1 unless the replayed figures, by their intervals, meet every objective")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("replay needs recorded runs: name a file or a folder, or - for standard input")
		}
		source.reading.Split = ingest.SplitAgents
		p, err := source.open(cmd.Context(), args, false)
		if err != nil {
			return err
		}
		objectives, _ := source.adjust(engine.Defaults()) // they have been checked
		switch hasObjective := needObjective(objectives) == nil; {
		case !hasObjective && *check:
			return errors.New("--check needs an objective: give --slo-success or --slo-silent-wrong")
		case !hasObjective:
			return printReplay(streams, p, format, nil)
		}
		err = printReplay(streams, p, format, &objectives)
		if errors.As(err, new(shortfall)) && !*check { // the answer has said so
			return nil
		}
		return err
	}
	return cmd
}

// printReplay checks the objectives, if there are any.
func printReplay(streams Streams, p project.Project, format formatFlag, objectives *engine.Settings) error {
	if err := checkPolicy(p, p.Policy()); err != nil {
		return err
	}
	all := p.Replays()
	if objectives == nil {
		return format.print(streams, answer.Replay(all, nil))
	}
	if !p.Whole() {
		return errSampledSnapshot
	}
	check := answer.CheckOfReplay(p, all.Now.Result, *objectives)
	return cmp.Or(format.print(streams, answer.Replay(all, check)), shortOf(check.Failures))
}
