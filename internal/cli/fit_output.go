package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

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
