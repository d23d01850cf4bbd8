package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/date"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// sourceFlags are those of a command that takes a scenario, or recorded runs in its place.
type sourceFlags struct {
	*settingFlags
	reading *readFlags
	streams Streams
	policy  *policyFlags // nil for a command that replays nothing
	// onlyReplays says that even a snapshot is opened for its runs.
	onlyReplays bool
}

func addSourceFlags(cmd *cobra.Command, streams Streams) *sourceFlags {
	return &sourceFlags{settingFlags: addSettingFlags(cmd), reading: addReadFlags(cmd), streams: streams}
}

// options pin only the unit. Any other setting is a what-if, on the model that the runs give.
func (f *sourceFlags) options() (options project.Options, err error) {
	options.Base, err = f.apply(engine.Defaults()) // before the reading, which can be long
	if err != nil {
		return options, err
	}
	if f.given(engine.Unit) {
		options.Pinned = []engine.Key{engine.Unit}
	}
	options.Adjust = f.adjust
	options.Options, err = f.reading.options()
	options.Stdin = f.streams.In
	return options, err
}

// locate tells whether args name recorded runs, and so whose the review's flags are.
func (f *sourceFlags) locate(args []string, follow bool, tell func(engine.Progress)) (*project.Source, error) {
	switch {
	case f.policy.namesAgents():
		f.reading.Split = ingest.SplitAgents
	case follow: // for the dashboard
		f.reading.Split = ingest.SplitRivals
	}
	f.reviewsRuns = f.policy != nil // for now: they are checked below
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	options.Follow, options.Tell = follow, tell
	source, err := project.Locate(args, options)
	if err != nil || source.AreRuns {
		return source, err
	}
	f.reviewsRuns = f.onlyReplays || f.policy.namesAgents()
	if f.reviewsRuns {
		return source, f.reading.needRuns("review-mark")
	}
	_, err = f.apply(engine.Defaults())
	return source, cmp.Or(err, f.reading.needRuns())
}

// open opens what args name, or the default scenario, with the flags applied. It fits no model.
func (f *sourceFlags) open(ctx context.Context, args []string, follow bool) (project.Project, error) {
	p, err := withProgress(ctx, f.streams, func(tell func(engine.Progress)) (project.Project, error) {
		source, err := f.locate(args, follow, tell)
		if err != nil {
			return project.Project{}, err
		}
		return source.Open(ctx)
	})
	if err != nil {
		return p, err
	}
	if len(f.keys()) > 0 {
		p.Task = 0 // the snapshot's task belongs to other settings
		f.noteAllUnreached(p.Settings)
	}
	return f.policy.apply(p)
}

func (f *sourceFlags) fit(ctx context.Context, p project.Project) (project.Project, error) {
	return withProgress(ctx, f.streams, func(tell func(engine.Progress)) (project.Project, error) { return p.Fit(ctx, tell) })
}

// printEach opens what args name, for onEach.
func (f *sourceFlags) printEach(ctx context.Context, args []string, format render.Format, command func(project.Project) error) error {
	if f.reading.By != "" && format != render.Text {
		return fmt.Errorf("%s prints one set as %s: pick it with --where, or use fit or compare with --by", f.cmd.Name(), strings.ToUpper(string(format)))
	}
	p, err := f.open(ctx, args, false)
	if err != nil {
		return err
	}
	return f.onEach(ctx, p, command)
}

// onEach runs a command on a project, with its model, or on each set that --by makes of it. A shortfall stops no other set.
func (f *sourceFlags) onEach(ctx context.Context, p project.Project, command func(project.Project) error) error {
	onModel := func(p project.Project) error {
		p, err := f.fit(ctx, p)
		if err != nil {
			return err
		}
		return command(p)
	}
	if f.reading.By == "" || len(p.Sets()) == 1 {
		return onModel(p)
	}
	var shortfalls []error
	for i, set := range p.Sets() {
		if i > 0 {
			fmt.Fprintln(f.streams.Out)
		}
		err := onModel(p.Opening(i))
		if err != nil && !errors.As(err, new(shortfall)) {
			return err
		}
		shortfalls = append(shortfalls, ofSet(set.Name, err))
	}
	return errors.Join(shortfalls...)
}

// ofSet says which set an error is about, if there is an error.
func ofSet(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

// readFlags say which of the recorded runs to take, and what they leave open.
type readFlags struct {
	ingest.Options
	set                                        *pflag.FlagSet
	columns, where                             []string
	passMark, reviewMark, errorPattern, writes string
	decimalMark, dateOrder                     string
}

// aboutRuns annotates those flags, which the usage lists apart.
const aboutRuns = "runs"

func addReadFlags(cmd *cobra.Command) *readFlags {
	flags := pflag.NewFlagSet(aboutRuns, pflag.ContinueOnError)
	f := &readFlags{set: flags}
	flags.StringArrayVar(&f.where, "where", nil, "take only the runs with `COLUMN=VALUE`, or COLUMN=A,B; a span attribute, model, task and file serve as columns")
	flags.StringVar(&f.By, "by", "", "split the runs into a set for each value of this `COLUMN`")
	flags.BoolVar(&f.NoText, "no-text", false, "keep nothing of the errors' messages")
	flags.StringVar(&f.TaskAttribute, "task-attr", "", "spans: the `ATTRIBUTE` that names the task")
	flags.StringVar(&f.OutcomeAttribute, "outcome-attr", "", "spans: the `ATTRIBUTE`, score or feedback key that gives the outcome")
	flags.StringVar(&f.Judge.ReviewName, "review-attr", "", "the `ATTRIBUTE`, key or score that holds a judge's verdict or score of each run (tables: review, judge or verifier)")
	flags.StringVar(&f.reviewMark, "review-mark", "", "the least `SCORE` that such a review passes (default: 0.5, on a scale from 0 to 1)")
	flags.StringVar(&f.Scorer, "scorer", "", "Inspect, Harbor: the `NAME` of the scorer or reward that gives the outcome (default: the first)")
	flags.StringVar(&f.errorPattern, "error-pattern", "", "conversations: a result with no error flag is an error if its text matches this `REGEXP`")
	flags.StringVar(&f.writes, "writes", "", "the tools that change something are those whose names match this `REGEXP` (default: all but names such as get_… and search_…)")
	flags.StringArrayVar(&f.columns, "column", nil, "tables: `ROLE=COLUMN`, once for each column to name; the roles are "+
		text.List(table.Roles(), "and"))
	flags.StringVar(&f.decimalMark, "decimal-mark", "", "tables: the `MARK` before decimals, point or comma, where no number shows it")
	flags.StringVar(&f.dateOrder, "date-order", "", "tables: which comes `FIRST` in a date such as 03.01.2026, day or month, where no date shows it")
	flags.StringSliceVar(&f.Judge.Success, "success", nil, "the outcome `VALUES` that mean success; all others then mean failure")
	flags.StringVar(&f.passMark, "pass-mark", "", "the least `SCORE` that is a success (default: 1, on a scale from 0 to 1)")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{aboutRuns: nil} })
	cmd.Flags().AddFlagSet(flags)
	cmd.MarkFlagsMutuallyExclusive("success", "pass-mark")
	return f
}

func (f *readFlags) options() (ingest.Options, error) {
	options := f.Options
	var err, reviewErr error
	options.Judge.PassMark, err = readMark("--pass-mark", f.passMark)
	options.Judge.ReviewMark, reviewErr = readMark("--review-mark", f.reviewMark)
	if err := cmp.Or(err, reviewErr); err != nil {
		return options, err
	}
	var writesErr error
	options.ErrorPattern, err = readPattern("--error-pattern", f.errorPattern)
	options.Writes, writesErr = readPattern("--writes", f.writes)
	if err := cmp.Or(err, writesErr); err != nil {
		return options, err
	}
	options.Locale, err = readLocale(f.decimalMark, f.dateOrder)
	if err != nil {
		return options, err
	}
	options.Columns, err = table.ParseColumns(f.columns)
	if err != nil {
		return options, fmt.Errorf("--column: %w", err)
	}
	options.Where, err = runs.ParseConditions(f.where)
	return options, err
}

func readLocale(decimalMark, dateOrder string) (table.Locale, error) {
	marks := map[string]numparse.Style{"": numparse.Unstated, "point": numparse.DecimalPoint, ".": numparse.DecimalPoint, "comma": numparse.DecimalComma, ",": numparse.DecimalComma}
	orders := map[string]date.Order{"": date.Unknown, "day": date.DayFirst, "dmy": date.DayFirst, "month": date.MonthFirst, "mdy": date.MonthFirst}
	mark, isMark := marks[numparse.Plain(decimalMark)]
	order, isOrder := orders[numparse.Plain(dateOrder)]
	switch {
	case !isMark:
		return table.Locale{}, fmt.Errorf("--decimal-mark: %q is not point or comma", text.Clean(decimalMark))
	case !isOrder:
		return table.Locale{}, fmt.Errorf("--date-order: %q is not day or month", text.Clean(dateOrder))
	}
	return table.Locale{DecimalMark: mark, DateOrder: order}, nil
}

// readPattern is nil if none was typed.
func readPattern(flag, typed string) (*regexp.Regexp, error) {
	if typed == "" {
		return nil, nil
	}
	pattern, err := regexp.Compile(typed)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", flag, text.Clean(err.Error()))
	}
	return pattern, nil
}

// readMark is nil if none was typed.
func readMark(flag, typed string) (*float64, error) {
	if typed == "" {
		return nil, nil
	}
	mark, ok := vocab.ParseScore(typed)
	if !ok {
		return nil, fmt.Errorf("%s must be a number, not %s", flag, vocab.Quote(typed))
	}
	return &mark, nil
}

// needRuns refuses a flag that would be ignored, since what was named holds no runs to read.
func (f *readFlags) needRuns(except ...string) (err error) {
	f.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && flag.Name != "no-text" && !slices.Contains(except, flag.Name) {
			err = fmt.Errorf("--%s is for files of recorded runs, not for a scenario or a snapshot", flag.Name)
		}
	})
	return err
}

// forOtherFiles are the options of a file that the dashboard offers: the flags, but for those that pick runs. There may be no flags.
func (f *readFlags) forOtherFiles() project.Options {
	options := project.Options{Follow: true}
	if f != nil {
		options.Options, _ = f.options() // they have been checked
		options.Where = nil
		options.By = ""
		options.Split = ingest.SplitRivals
	}
	return options
}

// inCommand is the paths and these flags as they would be typed again. A pipe, or many paths, stands as FILE.
func (f *readFlags) inCommand(paths []string) []string {
	const mostPaths = 3
	var words []string
	for _, path := range paths {
		words = append(words, mask.Name(path))
	}
	if len(paths) > mostPaths || !ingest.CanFollow(paths) {
		words = []string{"FILE"}
	}
	f.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			words = append(words, asTyped(flag)...)
		}
	})
	return words
}
