package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/measure/harness"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/numparse"
	term "github.com/agentodds/agentodds/internal/terminal"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui"
)

// measureCommand holds the flags of `measure`.
type measureCommand struct {
	cmd     *cobra.Command
	streams Streams
	format  formatFlag
	*lookFlags
	options                                        harness.Options
	tasksFile, timeout, margin, objective, maxCost string
}

func newMeasureCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "measure -o RUNS.csv 'COMMAND' ['NEW COMMAND']",
		Short: "Run an agent, or an old and a new one, and stop as soon as the answer is in",
		Long: `Run each command in the shell, with AGENTODDS_TASK and AGENTODDS_TRIAL in its environment,
until the new one is shown to be better or worse, or a margin or an objective is decided.

Exit status 0 is a success, 1 a failure and 125 no outcome; any other is a stopped run.
A last line such as {"cost": 0.02, "tokens": 900, "score": 0.8, "review": true} is optional.
Each run is saved as it ends. After Ctrl-C, the same command line carries on.`,
		Example: `  agentodds measure --tasks-file tasks.txt -o runs.csv './agent old' './agent new' --check
  agentodds measure --tasks-file tasks.txt -o runs.csv './agent "$AGENTODDS_TASK"' --slo-success 80%`,
	}
	c := &measureCommand{cmd: cmd, streams: streams, lookFlags: addLookFlags(cmd)}
	c.format = formatFlag{addChoiceFlag(cmd, "format", "how to print", "text", "json"), cmd}
	flags := cmd.Flags()
	flags.StringVarP(&c.options.Table, "output", "o", "", "the CSV `FILE` to keep the runs in")
	flags.StringVar(&c.tasksFile, "tasks-file", "", "a `FILE` with a task on each line, or - for standard input (default: a single task)")
	flags.IntVarP(&c.options.Jobs, "jobs", "j", 1, "make up to `N` runs at once")
	flags.StringVar(&c.timeout, "timeout", "", "stop a run after this `TIME`, such as 90s or 10m")
	flags.IntVar(&c.options.MaxRuns, "max-runs", 0, "make at most `N` runs in all (default: for each command, four of each task and at least 100)")
	flags.StringVar(&c.maxCost, "max-cost", "", "start no run that is expected to take the total past this `COST`")
	flags.StringVar(&c.margin, "margin", "", "check, and also stop once new is shown to be no more than this `SHARE` worse")
	flags.StringVar(&c.objective, "slo-success", "", "with one command, stop once success is shown to be above or below this `SHARE`")
	flags.BoolVar(&c.options.IsCheck, "check", false, "exit 1 if new is worse, or a margin or an objective is not shown to hold")
	flags.Uint32Var(&c.options.Seed, "seed", 0, "the same `NUMBER` gives the same order of runs (default: a new order)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c.options.Commands = args
		c.options.Agents = len(args)
		for _, read := range []func() error{c.checkArguments, c.readGoal, c.readTasks, c.readLimits} {
			if err := read(); err != nil {
				return err
			}
		}
		return c.run(cmd.Context())
	}
	return cmd
}

func (c *measureCommand) checkArguments() error {
	switch o := c.options; {
	case o.Agents < 1 || o.Agents > 2:
		return fmt.Errorf("measure takes one command or two, and was given %d: put each in single quotes", o.Agents)
	case slices.ContainsFunc(o.Commands, func(command string) bool { return strings.TrimSpace(command) == "" }):
		return errors.New("a command is empty")
	case !strings.EqualFold(filepath.Ext(o.Table), ".csv"):
		return errors.New("name a .csv file to keep the runs in, as with -o runs.csv")
	}
	return nil
}

func (c *measureCommand) readGoal() (err error) {
	o, shares := &c.options, &settingFlags{cmd: c.cmd}
	o.Margin, err = readMargin(shares, c.margin)
	if err != nil {
		return err
	}
	o.Objective, err = shares.optionalShare("slo-success", c.objective)
	o.IsCheck = o.IsCheck || o.Margin != nil
	switch {
	case err != nil:
		return err
	case o.Margin != nil && o.Agents == 1:
		return errors.New("--margin needs two commands; for one, give --slo-success")
	case o.Objective != nil && o.Agents == 2:
		return errors.New("--slo-success is for one command; for two, give --margin")
	case o.Objective != nil && *o.Objective == 1:
		return errors.New("no number of runs can show --slo-success 100%; give a lower one, such as 99%")
	case o.IsCheck && !o.HasGoal():
		return errors.New("--check needs a second command, or --slo-success")
	}
	return nil
}

func (c *measureCommand) readTasks() (err error) {
	if !c.cmd.Flags().Changed("tasks-file") {
		c.options.Tasks = []string{""}
		return nil
	}
	in := c.streams.In
	if c.tasksFile != "-" {
		file, err := os.Open(c.tasksFile)
		if err != nil {
			return fmt.Errorf("--tasks-file: %w", err)
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	c.options.Tasks, err = harness.ReadTasks(in)
	if err != nil {
		return fmt.Errorf("--tasks-file %s: %w", c.tasksFile, err)
	}
	return nil
}

func (c *measureCommand) readLimits() (err error) {
	const mostJobs, mostSeconds = 1000, 1e9
	o, given := &c.options, c.cmd.Flags().Changed
	o.HasSeed = given("seed")
	if !o.HasSeed {
		o.Seed = rand.Uint32()
	}
	if !given("max-runs") {
		o.MaxRuns = o.UsualRuns()
	}
	if o.MaxRuns < o.Agents || o.MaxRuns > measure.MostRuns {
		return fmt.Errorf("--max-runs counts the runs of all commands, and must be from %d to %s", o.Agents, numfmt.Count(measure.MostRuns))
	}
	if o.Jobs < 1 || o.Jobs > mostJobs {
		return fmt.Errorf("--jobs must be from 1 to %s", numfmt.Count(mostJobs))
	}
	if given("timeout") {
		seconds, err := numparse.Seconds(c.timeout)
		if err != nil || seconds < 0.001 || seconds > mostSeconds {
			return fmt.Errorf("--timeout must be a time above 0, such as 90s or 10m, not %q", text.Shorten(c.timeout, 40))
		}
		o.Timeout = time.Duration(seconds * float64(time.Second))
	}
	if given("max-cost") {
		o.MaxCost, err = numparse.Number(strings.TrimLeft(c.maxCost, "$€£"), numparse.Unstated)
		if err != nil || o.MaxCost <= 0 {
			return fmt.Errorf("--max-cost must be a number above 0, such as 1500 or 2.50, not %q", text.Shorten(c.maxCost, 40))
		}
	}
	return nil
}

func (c *measureCommand) run(ctx context.Context) error {
	h, err := harness.Open(c.options)
	if err != nil {
		return err
	}
	// Neither a second signal nor a closed pipe may end the process while it has commands to end.
	held := make(chan os.Signal, 1)
	signal.Notify(held, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	err = c.watch(ctx, h)
	signal.Stop(held)
	if err != nil {
		printWarnings(c.streams.Err, h.Warnings)
		return err
	}
	m := answer.Measured{Measurement: h.Now(), Table: text.Clean(c.options.Table), Earlier: h.Earlier, Warnings: h.Warnings}
	m.Output = harness.OutputFolder(m.Table)
	var status error
	switch {
	case m.Ending() == measure.Unended:
		status = context.Canceled
	case m.IsCheck:
		m.Check = answer.CheckOfMeasurement(m.Measurement)
		status = shortOf(m.Check.Failures)
	}
	return cmp.Or(c.format.print(c.streams, answer.Measure(m)), status)
}

// watch runs the measurement, and shows how far it is.
func (c *measureCommand) watch(ctx context.Context, h *harness.Harness) error {
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	running, ended := context.WithCancel(context.WithoutCancel(ctx))
	result := make(chan error, 1)
	go func() {
		result <- h.Run(ctx)
		ended()
	}()
	if !interactive(c.streams) {
		logProgress(running, c.streams.Err, h)
		return <-result
	}
	screen := tui.NewMeasuring(c.look(), c.options.Table, c.options.Commands, h.Now, interrupt)
	err := term.RunLocal(running, terminal(c.streams.In), terminal(c.streams.Out), screen)
	interrupt()
	return cmp.Or(<-result, err)
}

// logProgress writes a line after a second, and then ever less often, down to one a minute.
func logProgress(ctx context.Context, w io.Writer, h *harness.Harness) {
	for wait := time.Second; ; wait = min(2*wait, time.Minute) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
			fmt.Fprintln(w, "agentodds:", answer.MeasuredProgress(h.Now()))
		}
	}
}
