package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/date"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/otlp/export"
	"github.com/agentodds/agentodds/scenarios"
)

// spanFlags hold what was typed for the options of `spans`.
type spanFlags struct{ keepClean, start, every string }

func newSpansCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "spans [SCENARIO or RUNS…]",
		Short: "Write simulated tasks as OpenTelemetry spans (OTLP/JSON Lines)",
		Example: `  agentodds spans order-pipeline --start -1h > traces.jsonl
  agentodds spans --tasks 100000 --keep-clean 10% | gzip > sample.jsonl.gz
  agentodds spans --retries 2 --shared-cause 30% | agentodds fit -`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	settings, f := addSourceFlags(cmd, streams), &spanFlags{}
	cmd.Flags().StringVar(&f.keepClean, "keep-clean", "100%", "the `SHARE` of traces with no recovery to keep; all others are kept")
	cmd.Flags().StringVar(&f.start, "start", "2026-01-01T00:00:00Z", "the `TIME` of the first task: a date, now, or a while ago, as -1h")
	cmd.Flags().StringVar(&f.every, "every", "1s", "the `TIME` from the start of one task to the start of the next; not with arrivals")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		sc, err := settings.open(cmd.Context(), args, false)
		if err == nil {
			sc, err = settings.fit(cmd.Context(), sc)
		}
		if err != nil {
			return err
		}
		options, err := f.options(&settings.parser)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("every") && sc.Settings.Get(engine.Arrivals) != engine.Unset {
			return errors.New("--every cannot be used with arrivals, which decides when each task starts")
		}
		options.Service = cmp.Or(sc.Name, "agent")
		progress := newProgressLine(streams.Err)
		if terminal(streams.Out) == nil {
			options.Progress = func(tasks int) {
				progress.show("Simulated %s of %s tasks", numfmt.Count(tasks), sc.Settings.Format(engine.TaskCount))
			}
		}
		counts, err := export.Write(cmd.Context(), streams.Out, sc.Settings, options)
		progress.clear()
		if err == nil && options.KeepClean < 1 {
			fmt.Fprintf(streams.Err, "Kept %s of %s.\n", numfmt.Count(counts.Written), numfmt.Plural(counts.Simulated, "trace", "traces"))
		}
		return err
	}
	return cmd
}

// options reads the share and the time by the rules of the settings.
func (f *spanFlags) options(parser *engine.Parser) (options export.Options, err error) {
	const longestEvery = 1e9
	if _, _, err := numparse.Share(f.keepClean); err != nil {
		return options, fmt.Errorf("--keep-clean must be %s, not %s", numparse.ShareRange, vocab.Quote(f.keepClean))
	}
	options.KeepClean, err = parser.Share("--keep-clean", f.keepClean)
	if err != nil {
		return options, fmt.Errorf("--keep-clean %s mixes bare percentages with bare fractions; write every share with %%", f.keepClean)
	}
	seconds, err := numparse.Seconds(f.every)
	if err != nil || seconds < 0 || seconds > longestEvery {
		return options, fmt.Errorf("--every must be a time such as 2, 1.5s or 500ms, not %s", vocab.Quote(f.every))
	}
	options.Every = time.Duration(seconds * float64(time.Second))
	options.Start, err = parseStart(f.start, time.Now())
	return options, err
}

func parseStart(typed string, now time.Time) (time.Time, error) {
	if strings.EqualFold(typed, "now") {
		return now, nil
	}
	start, _ := date.Parse(typed, date.Unknown)
	if ago, notAgo := time.ParseDuration(typed); notAgo == nil && ago < 0 {
		start = now.Add(ago)
	}
	if start.Year() < 1971 || start.Year() > 2200 {
		return start, fmt.Errorf("--start must be now, a while ago such as -1h, or a time such as 2026-03-01T09:00:00Z "+
			"in the years 1971 to 2200, not %s", vocab.Quote(typed))
	}
	return start, nil
}
