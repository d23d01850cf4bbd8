package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs/fit"
	"github.com/agentodds/agentodds/internal/runs/read"
	"github.com/agentodds/agentodds/internal/runs/summary"
	"github.com/agentodds/agentodds/internal/text"
)

// fitCommand holds the flags of `fit`.
type fitCommand struct {
	streams  Streams
	settings *settingFlags
	reading  *readFlags
	output   *outputFlags
	screen   *screenFlags
	format   *choiceFlag
	open     bool
}

func newFitCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit FILE…",
		Short: "Estimate a scenario from recorded runs",
		Long: `Estimate a scenario from recorded runs, and check it against them.

FILE is a file, a folder, or - for standard input, plain or gzipped: τ-bench or τ²-bench
results, an Inspect log, OTLP/JSON spans, or a table in CSV or JSON Lines with a row for
each run (task,success) or each attempt (run,step,error,outcome).
A setting flag pins a value that you know.`,
		Example: `  agentodds fit results.json -o my-agent.toml
  agentodds fit logs/ --retries 2 --open
  agentodds fit traces.jsonl.gz --task-attr app.task --outcome-attr app.solved
  agentodds fit runs.csv --column outcome=grade --success A,B`,
	}
	c := &fitCommand{
		streams: streams, settings: addSettingFlags(cmd), reading: addReadFlags(cmd),
		output: addOutputFlags(cmd), screen: addScreenFlags(cmd), format: addFormatFlag(cmd),
	}
	cmd.Flags().BoolVar(&c.open, "open", false, "open the fitted scenario in the dashboard")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error { return c.run(cmd.Context(), paths) }
	return cmd
}

func (c *fitCommand) run(ctx context.Context, paths []string) error {
	switch {
	case len(paths) == 0 && terminal(c.streams.In) != nil:
		return errors.New("fit needs recorded runs: name a file or a folder, or pipe them in")
	case c.open && c.format.value != "text":
		return fmt.Errorf("--open shows the dashboard, so it cannot go with --format %s", c.format.value)
	case len(paths) == 0:
		paths = []string{"-"}
	}
	// Before the reading, which can be long.
	if err := c.output.check(paths); err != nil {
		return err
	}
	result, err := c.fit(ctx, paths)
	if err != nil {
		return err
	}
	if err := errors.Join(c.print(result), c.output.write(c.streams, paths, result)); err != nil || !c.open {
		return err
	}
	streams := c.streams
	if keyboard := keyboardFor(streams, paths); keyboard != nil {
		defer func() { _ = keyboard.Close() }()
		streams.In = keyboard
	}
	return c.screen.open(ctx, streams, summary.Scenario(c.output.scenarioName(paths), result))
}

func (c *fitCommand) fit(ctx context.Context, paths []string) (*fit.Result, error) {
	base, err := c.settings.apply(engine.Defaults())
	if err != nil {
		return nil, err
	}
	options, err := c.reading.options()
	if err != nil {
		return nil, err
	}
	progress := newProgressLine(c.streams.Err)
	defer progress.clear()
	options.Stdin = c.streams.In
	options.Progress = func(done, total int64) {
		if done <= total {
			progress.show("Read %d of %d MB", done/1e6, total/1e6)
		} else {
			progress.show("Read %d MB", done/1e6)
		}
	}
	set, err := read.Paths(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	progress.clear()
	progress.next = time.Time{}
	progress.show("Fitting the model to %s", numfmt.Plural(len(set.Runs), "run", "runs"))
	pinned := slices.DeleteFunc(engine.Keys(), func(k engine.Key) bool { return !c.settings.given(k) })
	return fit.Runs(ctx, set, base, pinned)
}

func (c *fitCommand) print(result *fit.Result) error {
	write, warnings := summary.WriteText, result.Cautions // the text has the others in their places
	switch c.format.value {
	case "json":
		write = summary.WriteJSON
		warnings = result.Warnings()
	case "csv":
		write = summary.WriteCSV
		warnings = result.Warnings()
	}
	out := c.streams.Out
	if c.output.isStream(out) { // the scenario takes the report's place
		out = io.Discard
		warnings = result.Warnings()
	}
	err := write(out, result)
	printWarnings(c.streams.Err, warnings)
	return err
}

func printWarnings(w io.Writer, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(w, "agentodds: warning:", text.Clean(warning))
	}
}

// keyboardFor opens the terminal itself where standard input brought the runs.
// It returns nil where there is no need, or no terminal.
func keyboardFor(streams Streams, paths []string) *os.File {
	if !slices.Contains(paths, "-") || terminal(streams.Out) == nil {
		return nil
	}
	name := "/dev/tty"
	if runtime.GOOS == "windows" {
		name = "CONIN$"
	}
	keyboard, _ := os.OpenFile(name, os.O_RDWR, 0)
	return keyboard
}
