package cli

import (
	"fmt"
	"regexp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// readFlags say which of the recorded runs to take, and what they leave open.
type readFlags struct {
	ingest.Options
	set                    *pflag.FlagSet
	columns, where         []string
	passMark, errorPattern string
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
	flags.StringVar(&f.Scorer, "scorer", "", "Inspect, Harbor: the `NAME` of the scorer or reward that gives the outcome (default: the first)")
	flags.StringVar(&f.errorPattern, "error-pattern", "", "conversations: a result with no error flag is an error if its text matches this `REGEXP`")
	flags.StringArrayVar(&f.columns, "column", nil, "tables: `ROLE=COLUMN`, once for each column to name; the roles are "+
		text.List(table.Roles(), "and"))
	flags.StringSliceVar(&f.Judge.Success, "success", nil, "the outcome `VALUES` that mean success; all others then mean failure")
	flags.StringVar(&f.passMark, "pass-mark", "", "the least `SCORE` that is a success (default: 1, on a scale from 0 to 1)")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{aboutRuns: nil} })
	cmd.Flags().AddFlagSet(flags)
	cmd.MarkFlagsMutuallyExclusive("success", "pass-mark")
	return f
}

func (f *readFlags) options() (ingest.Options, error) {
	options := f.Options
	if f.passMark != "" {
		mark, ok := vocab.ParseScore(f.passMark)
		if !ok {
			return options, fmt.Errorf("--pass-mark must be a number, not %s", vocab.Quote(f.passMark))
		}
		options.Judge.PassMark = &mark
	}
	var err error
	if f.errorPattern != "" {
		options.ErrorPattern, err = regexp.Compile(f.errorPattern)
	}
	if err != nil {
		return options, fmt.Errorf("--error-pattern: %s", text.Clean(err.Error()))
	}
	options.Columns, err = table.ParseColumns(f.columns)
	if err != nil {
		return options, fmt.Errorf("--column: %w", err)
	}
	options.Where, err = runs.ParseConditions(f.where)
	return options, err
}

// needRuns refuses a flag that would be ignored, since what was named holds no runs to read.
func (f *readFlags) needRuns() (err error) {
	f.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && flag.Name != "no-text" {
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
	}
	return options
}
