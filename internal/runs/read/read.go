// Package read finds recorded runs in files, folders and streams, and tells
// their format from their content.
package read

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
	"github.com/agentodds/agentodds/internal/runs/otlp"
	"github.com/agentodds/agentodds/internal/runs/table"
	"github.com/agentodds/agentodds/internal/runs/words"
	"github.com/agentodds/agentodds/internal/text"
)

// Options say what the files do not. The zero Options reads the usual forms.
type Options struct {
	TaskAttribute, OutcomeAttribute string
	Columns                         table.Columns
	Judge                           words.Judge
	// Scorer picks one of the scorers in an Inspect log.
	Scorer string
	// Where picks runs, and By is the column that splits them into sets.
	Where []runs.Condition
	By    string
	// NoText keeps nothing of the errors' messages.
	NoText bool
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Progress is told the bytes read so far, and of how many, or 0 if that is unknown.
	Progress func(done, total int64)
}

// reader holds what lasts from one file to the next.
type reader struct {
	ctx         context.Context
	options     Options
	set         *runs.Set
	stream      *jsonstream.Stream
	spans       *otlp.Collector
	tau2        tau2Folders
	inspectLogs []*inspectLog
	done, total int64
}

// Paths reads the runs in files and folders as one set; "-" is standard input.
// It fails where there is no run at all.
func Paths(ctx context.Context, paths []string, options Options) (*runs.Set, error) {
	options.By = ""
	sets, err := Sets(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	return sets[0], nil
}

// Sets is Paths, with a set for each value of the column Options.By.
func Sets(ctx context.Context, paths []string, options Options) ([]*runs.Set, error) {
	done := collectOften()
	defer done()
	set, err := readAll(ctx, paths, options)
	if err == nil {
		set, err = set.Where(options.Where)
	}
	sets := []*runs.Set{set}
	if err == nil && options.By != "" {
		sets, err = set.By(options.By, options.Where)
	}
	if err != nil {
		return nil, err
	}
	for _, set := range sets {
		warnOfMixtures(set)
		warnOfOddCalls(set)
		warnOfNames(set)
	}
	return sets, nil
}

func (o Options) newSet() *runs.Set {
	set := &runs.Set{NoText: o.NoText}
	for _, c := range o.Where {
		set.AskedFor = append(set.AskedFor, c.Column)
	}
	if o.By != "" {
		set.AskedFor = append(set.AskedFor, o.By)
	}
	return set
}

func readAll(ctx context.Context, paths []string, options Options) (*runs.Set, error) {
	r := &reader{ctx: ctx, options: options, set: options.newSet(), stream: jsonstream.New()}
	r.spans = otlp.NewCollector(r.set, otlp.Options{
		TaskAttribute: options.TaskAttribute, OutcomeAttribute: options.OutcomeAttribute, Judge: options.Judge,
	})
	inputs, err := r.list(paths)
	if err != nil {
		return nil, err
	}
	for _, in := range inputs {
		err := r.readInput(in)
		if in.inFolder && (errors.Is(err, ErrUnknownFormat) || errors.Is(err, table.ErrNoRuns)) {
			r.set.Warn("%s was skipped: it holds no runs in a known format.", in.name())
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", in.name(), err)
		}
	}
	if err := r.spans.Finish(); err != nil {
		return nil, err
	}
	r.finishInspect()
	r.finishTau2()
	return r.set, r.checkNotEmpty()
}

// input is one file to read.
type input struct {
	path     string
	inFolder bool
}

func (in input) name() string {
	if in.path == "-" {
		return "stdin"
	}
	return text.Clean(in.path)
}

// list expands folders, and passes over a file that is named twice.
func (r *reader) list(paths []string) ([]input, error) {
	var inputs []input
	seen := map[string]bool{}
	add := func(in input, size int64) {
		identity, _ := filepath.Abs(in.path)
		if target, err := filepath.EvalSymlinks(identity); err == nil {
			identity = target
		}
		if seen[identity] {
			r.set.Warn("%s is named twice, and is read once.", in.name())
			return
		}
		seen[identity] = true
		inputs = append(inputs, in)
		r.total += size
	}
	for _, path := range paths {
		if path == "-" {
			add(input{path: path}, 0)
			continue
		}
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			err = walk(path, add)
		} else if err == nil {
			add(input{path: path}, info.Size())
		}
		if err != nil {
			return nil, plainPathError(err)
		}
	}
	return inputs, nil
}

// walk finds the files in a folder and below it, but for hidden ones and τ²-bench's artifacts.
func walk(folder string, add func(input, int64)) error {
	root := folder + string(filepath.Separator) // so that a link to a folder is followed
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch hidden := err == nil && path != root && strings.HasPrefix(entry.Name(), "."); {
		case err == nil && entry.IsDir() && (hidden || isTau2Artifacts(path)):
			return filepath.SkipDir
		case hidden || err != nil:
			return err
		}
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			add(input{path: path, inFolder: true}, info.Size())
		}
		return err
	})
}

func plainPathError(err error) error {
	var path *fs.PathError
	if errors.As(err, &path) {
		return fmt.Errorf("%s: %w", text.Clean(path.Path), path.Err)
	}
	return err
}

func (r *reader) checkNotEmpty() error {
	switch set := r.set; {
	case len(set.Runs) > 0:
		return nil
	case len(set.LeftOut) > 0:
		return fmt.Errorf("no run can be used: %d left out, such as %s (%s)",
			len(set.LeftOut), text.Clean(set.LeftOut[0].Run), set.LeftOut[0].Reason)
	case len(set.Warnings) > 0:
		return fmt.Errorf("found no runs: %s The formats are %s", set.Warnings[0], knownFiles())
	case len(set.Sources) > 0:
		return fmt.Errorf("%s: found no runs in this %s file", set.Sources[0].Name, set.Sources[0].Format)
	}
	return errors.New("found no files to read")
}
