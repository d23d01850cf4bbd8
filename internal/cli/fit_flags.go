package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/internal/runs/fit"
	"github.com/agentodds/agentodds/internal/runs/read"
	"github.com/agentodds/agentodds/internal/runs/summary"
	"github.com/agentodds/agentodds/internal/runs/table"
	"github.com/agentodds/agentodds/internal/runs/words"
	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// readFlags say what the recorded runs leave open.
type readFlags struct {
	read.Options
	columns  []string
	passMark string
}

func addReadFlags(cmd *cobra.Command) *readFlags {
	f, flags := &readFlags{}, cmd.Flags()
	flags.StringVar(&f.TaskAttribute, "task-attr", "", "spans: the `ATTRIBUTE` that names the task")
	flags.StringVar(&f.OutcomeAttribute, "outcome-attr", "", "spans: the `ATTRIBUTE`, or the evaluation, that gives the outcome")
	flags.StringVar(&f.Scorer, "scorer", "", "Inspect: the `NAME` of the scorer that gives the outcome (default: the first)")
	flags.StringArrayVar(&f.columns, "column", nil, "tables: `ROLE=COLUMN`, once for each column to name; the roles are "+
		text.List(table.Roles(), "and"))
	flags.StringSliceVar(&f.Judge.Success, "success", nil, "the outcome `VALUES` that mean success; all others then mean failure")
	flags.StringVar(&f.passMark, "pass-mark", "", "the least `SCORE` that is a success (default: 1, on a scale from 0 to 1)")
	cmd.MarkFlagsMutuallyExclusive("success", "pass-mark")
	return f
}

func (f *readFlags) options() (read.Options, error) {
	options := f.Options
	if f.passMark != "" {
		mark, ok := words.ParseScore(f.passMark)
		if !ok {
			return options, fmt.Errorf("--pass-mark must be a number, not %s", words.Quote(f.passMark))
		}
		options.Judge.PassMark = &mark
	}
	var err error
	options.Columns, err = table.ParseColumns(f.columns)
	if err != nil {
		return options, fmt.Errorf("--column: %w", err)
	}
	return options, nil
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
	return err == nil && summary.Unedited(data)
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
	content := summary.File(f.scenarioName(inputs), result)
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
	base := strings.TrimSuffix(filepath.Base(source), ".gz")
	name := strings.Trim(strings.TrimSuffix(base, filepath.Ext(base)), ".- ")
	return text.Shorten(text.Clean(cmp.Or(name, "fitted")), 60)
}
