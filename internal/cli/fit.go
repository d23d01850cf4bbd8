package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// fitCommand holds the flags of `fit`.
type fitCommand struct {
	streams          Streams
	settings         *settingFlags
	reading          *readFlags
	output           *outputFlags
	screen           *screenFlags
	format           formatFlag
	open, check, all bool
}

func newFitCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit FILE…",
		Short: "Find what went wrong in recorded runs, and estimate a scenario from them",
		Long: `Say what went wrong in recorded runs. With --all or -o, also estimate a scenario from them.

FILE is a file, a folder, an archive, or - for standard input. Its content tells the format:
  conversations  message lists, Claude Code, Codex, Gemini CLI, Copilot CLI, OpenCode, pi,
                 ATIF, SWE-agent, mini-swe-agent, OpenHands, τ-bench, τ²-bench, Inspect
  spans          OTLP/JSON, flat lists, Jaeger, Langfuse, LangSmith, MLflow
  outcomes       Harbor, Terminal-Bench, SWE-bench, promptfoo, DeepEval; each joins its log
  tables         CSV, JSON Lines or .xlsx, with a row for each run (task,success) or each
                 attempt (run,step,error,outcome)
A setting flag pins a value that you know.`,
		Example: `  agentodds fit results.json
  agentodds fit results.json -o my-agent.toml
  agentodds fit logs/ --retries 2 --open
  agentodds fit runs.csv --where model=small --slo-success 90% --check
  agentodds fit traces.jsonl.gz --task-attr app.task --outcome-attr app.solved
  agentodds fit runs.csv --column outcome=grade --success A,B`,
	}
	c := &fitCommand{
		streams: streams, settings: addSettingFlags(cmd), reading: addReadFlags(cmd),
		output: addOutputFlags(cmd), screen: addScreenFlags(cmd), format: addDocumentFormatFlag(cmd),
	}
	cmd.Flags().BoolVar(&c.open, "open", false, "open the runs and the fitted scenario in the dashboard")
	cmd.Flags().BoolVar(&c.check, "check", false, "exit 1 unless the counted figures, by their intervals, meet every objective")
	cmd.Flags().BoolVar(&c.all, "all", false, "in text, also print every finding and count, and the fitted model")
	c.screen.reading = c.reading
	cmd.RunE = func(cmd *cobra.Command, paths []string) error { return c.run(cmd.Context(), paths) }
	return cmd
}

func (c *fitCommand) run(ctx context.Context, paths []string) error {
	switch {
	case len(paths) == 0 && terminal(c.streams.In) != nil:
		return errors.New("fit needs recorded runs: name a file or a folder, or pipe them in")
	case c.open && c.format.format() != render.Text:
		return fmt.Errorf("--open shows the dashboard, so it cannot go with --format %s", c.format.value)
	case c.reading.By != "" && c.output.path != "":
		return errors.New("--output writes one scenario, and --by makes several: pick one with --where")
	case len(paths) == 0:
		paths = []string{"-"}
	}
	// Before the reading, which can be long.
	if err := c.output.check(paths); err != nil {
		return err
	}
	found, err := c.fit(ctx, paths)
	results := found.results
	if err != nil {
		return err
	}
	var check *answer.Check
	if c.check {
		check = answer.CheckOfFits(results)
	}
	if err := errors.Join(c.print(paths, results, check), c.output.write(c.streams, paths, results[0])); err != nil {
		return err
	}
	if c.open {
		err = c.show(ctx, paths, found)
	}
	if err != nil || !c.check {
		return err
	}
	return shortOf(check.Failures)
}

// fitted is sets of runs, with the fit of each.
type fitted struct {
	source  *project.Source
	sets    []*runs.Set
	results []*fit.Result
}

func (c *fitCommand) fit(ctx context.Context, paths []string) (fitted, error) {
	options, err := c.options(paths)
	if err != nil {
		return fitted{}, err
	}
	return withProgress(ctx, c.streams, func(tell func(engine.Progress)) (f fitted, err error) {
		options.Tell = tell
		f.source = project.Runs(paths, options)
		f.sets, err = f.source.Read(ctx)
		if err == nil && len(f.sets) == 0 {
			err = errors.New("found no runs to fit yet; `agentodds FILE` waits for them")
		}
		f.results = make([]*fit.Result, len(f.sets))
		for i := 0; err == nil && i < len(f.sets); i++ {
			if c.isBrief() && c.output.path == "" && !c.open && !c.check { // an objective on cost is in the fit's unit
				f.results[i] = f.source.Count(f.sets[i])
			} else {
				f.results[i], err = f.source.Fit(ctx, f.sets[i])
			}
		}
		return f, err
	})
}

// options pin every setting that is given.
func (c *fitCommand) options(paths []string) (options project.Options, err error) {
	options.Pinned = c.settings.keys()
	options.Follow = c.open && interactive(c.streams)
	if c.open && c.output.path != "" {
		options.Name = c.output.scenarioName(paths)
	}
	options.Base, err = c.settings.apply(engine.Defaults())
	if err == nil && c.check {
		err = needObjective(options.Base)
	}
	if err == nil {
		options.Options, err = c.reading.options()
	}
	options.Stdin = c.streams.In
	return options, err
}

// isBrief is false with a pinned value, which shows only in the model.
func (c *fitCommand) isBrief() bool {
	isPinned := slices.ContainsFunc(c.settings.keys(), func(k engine.Key) bool { return k.Info().Goal == "" })
	return c.format.format() == render.Text && !c.all && (!isPinned || c.output.path != "" || c.open)
}

// print sends the warnings to standard error, in every format.
func (c *fitCommand) print(paths []string, results []*fit.Result, check *answer.Check) (err error) {
	var d doc.Document
	if c.isBrief() {
		d = answer.FitInBrief(results, c.reading.inCommand(paths), check)
	} else {
		d = answer.Fit(results, c.reading.By != "", check)
	}
	format, warnings, isReplaced := c.format.format(), d.Warnings, c.output.isStream(c.streams.Out) // by the scenario
	if !format.IsPage() {
		d.Warnings = nil
	}
	if format.IsData() || isReplaced || c.isBrief() { // a whole report has the premise and the misfit in their places
		warnings = nil
		for _, r := range results {
			warnings = append(warnings, answer.OfSet(r, len(results), r.Warnings())...)
		}
	}
	if !isReplaced {
		err = c.format.print(c.streams, d)
	}
	printWarnings(c.streams.Err, warnings)
	return err
}

func (c *fitCommand) show(ctx context.Context, paths []string, found fitted) error {
	p, err := found.source.OpenFitted(found.sets, found.results)
	if err != nil {
		return err
	}
	streams, done := withKeyboard(c.streams, paths)
	defer done()
	if !interactive(streams) {
		p = project.Of(p.Scenario) // the findings have just been printed
	}
	return c.screen.open(ctx, streams, p)
}

// outputFlags say where the fitted scenario goes.
type outputFlags struct {
	path  string
	force bool
}

func addOutputFlags(cmd *cobra.Command) *outputFlags {
	f := &outputFlags{}
	cmd.Flags().StringVarP(&f.path, "output", "o", "", "write the fitted scenario to this TOML `FILE`")
	cmd.Flags().BoolVar(&f.force, "force", false, "let --output replace a file that fit did not write, or that has been edited")
	return f
}

// check refuses an output that cannot be written, or that would destroy the user's work.
func (f *outputFlags) check(inputs []string) error {
	if f.path == "" {
		return nil
	}
	if f.path == "-" {
		return errors.New("--output needs a file name; standard output has the report")
	}
	existing, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(f.path)); err != nil {
			return fmt.Errorf("--output: there is no folder %s", filepath.Dir(f.path))
		}
		return nil
	}
	if err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, existing) {
			return fmt.Errorf("--output: %s is one of the inputs", f.path)
		}
	}
	switch {
	case existing.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0: // these hold nothing to lose
		return nil
	case !existing.Mode().IsRegular():
		return fmt.Errorf("--output: %s is not a plain file, a pipe or a terminal", f.path)
	case f.force || existing.Size() == 0 || existing.Size() <= scenarios.MaxFileSize && f.isUnedited():
		return nil
	}
	return fmt.Errorf("%s is there already, and fit did not write it or it has been edited since; "+
		"choose another name, or add --force", f.path)
}

func (f *outputFlags) isUnedited() bool {
	data, err := os.ReadFile(f.path)
	return err == nil && answer.IsUneditedFit(data)
}

// isStream reports whether the output is another name of a stream, as /dev/stdout is.
func (f *outputFlags) isStream(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	stream, streamErr := file.Stat()
	output, outputErr := os.Stat(f.path)
	return streamErr == nil && outputErr == nil && os.SameFile(stream, output)
}

func (f *outputFlags) isPlainFile() bool {
	info, err := os.Stat(f.path)
	return err == nil && info.Mode().IsRegular()
}

func (f *outputFlags) write(streams Streams, inputs []string, result *fit.Result) error {
	content := answer.FittedScenarioFile(f.scenarioName(inputs), result)
	if f.isStream(streams.Out) {
		_, err := streams.Out.Write(content)
		return err
	}
	// Checked again, since the file may have changed while the runs were read.
	if err := f.check(inputs); err != nil || f.path == "" {
		return err
	}
	if err := safefile.Replace(f.path, content, 0o666); err != nil || !f.isPlainFile() {
		return err
	}
	fmt.Fprintf(streams.Err, "Wrote %s. Open it with: agentodds %[1]s\n", text.Clean(f.path))
	return nil
}

// scenarioName is the name of the output or else of the first input, without its endings.
func (f *outputFlags) scenarioName(inputs []string) string {
	source := cmp.Or(f.path, inputs[0])
	if filepath.Dir(f.path) == "/dev" || filepath.Base(filepath.Dir(f.path)) == "fd" {
		source = inputs[0] // stdout, or 63, is no name
	}
	return project.NameOf(source)
}
