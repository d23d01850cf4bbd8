package ingest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// input is one file to read, on disk or in an archive.
type input struct {
	name string
	open func() (io.ReadCloser, error)
	// path and info are those of a file on disk.
	path string
	info fs.FileInfo
	// within is the folder or the archive that was named in its place, if any.
	within    string
	inArchive bool
	// logsOnly says that it is no table, whatever it looks like.
	logsOnly bool
	// conversation is the folder of the one that it is a piece of, if any.
	conversation string
}

func fileInput(path string, info fs.FileInfo) input {
	return input{name: text.Clean(path), path: path, info: info, open: func() (io.ReadCloser, error) {
		file, err := os.Open(path)
		return file, errors.Unwrap(err) // the caller names the file
	}}
}

// list expands folders, and passes over a file that is named twice.
func listInputs(paths []string, stdin io.Reader) (inputs []input, warnings []string, err error) {
	seen := map[string]bool{}
	add := func(path string, in input) {
		identity, _ := filepath.Abs(path)
		if target, err := filepath.EvalSymlinks(identity); err == nil {
			identity = target
		}
		if seen[identity] {
			warnings = append(warnings, in.name+" is named twice, and is read once.")
			return
		}
		seen[identity] = true
		inputs = append(inputs, in)
	}
	for _, path := range paths {
		if path == "-" {
			add(path, input{name: "stdin", open: func() (io.ReadCloser, error) { return io.NopCloser(stdin), nil }})
			continue
		}
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			err = walk(path, add)
		} else if err == nil {
			add(path, fileInput(path, info))
		}
		if err != nil {
			return nil, nil, plainPathError(err)
		}
	}
	return inputs, warnings, nil
}

// walk finds the files in a folder and below it. One that cannot be opened is among them, for its reader to say so.
func walk(folder string, add func(string, input)) error {
	root := folder + string(filepath.Separator) // so that a link to a folder is followed
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == root:
			return err
		case err == nil && entry.IsDir() && (isPassedOver(entry.Name()) || holdsDependencies(path) || isTau2Artifacts(path)):
			return filepath.SkipDir
		case isHidden(entry.Name()), err == nil && entry.IsDir():
			return nil
		}
		info, unknown := os.Stat(path)
		if unknown != nil {
			info, _ = entry.Info()
		}
		isFaulty := err != nil || unknown != nil && (hasEndingOfRuns(path) || !errors.Is(unknown, fs.ErrNotExist)) // as for a link to nothing
		if info != nil && (isFaulty || info.Mode().IsRegular()) {
			in := fileInput(path, info)
			in.within = text.Clean(filepath.Clean(folder))
			add(path, in)
		}
		if info == nil && !errors.Is(unknown, fs.ErrNotExist) {
			return unknown
		}
		return nil
	})
}

// isPassedOver goes by the name of a folder: a hidden one, or one of a project's dependencies, whose fixtures are not the user's runs.
func isPassedOver(name string) bool {
	return isHidden(name) || slices.Contains([]string{"node_modules", "bower_components", "site-packages", "dist-packages", "__pycache__"}, name)
}

// holdsDependencies is for those whose names a folder of runs may have too, such as vendor or env.
func holdsDependencies(folder string) bool {
	marks := []string{"pyvenv.cfg", "conda-meta"}
	if filepath.Base(folder) == "vendor" {
		marks = []string{"modules.txt", "autoload.php", "bundle"}
	}
	return slices.ContainsFunc(marks, func(mark string) bool {
		_, missing := os.Lstat(filepath.Join(folder, mark))
		return missing == nil
	})
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "__MACOSX" }

func plainPathError(err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", text.Clean(path.Path), path.Err)
	}
	return err
}

// readInputs reads the named files, or those of one archive.
func (r *reader) readInputs(inputs []input) error {
	inputs = arrange(inputs)
	for _, in := range inputs {
		if in.info != nil {
			r.total += in.info.Size()
		}
	}
	return r.readArranged(inputs)
}

func (r *reader) readArranged(inputs []input) error {
	for _, in := range inputs {
		if in.conversation == "" || in.conversation != r.talk.folder {
			r.endConversations()
			r.talk.folder = in.conversation
		}
		switch err := r.readOrSkip(in); {
		case err == nil:
		case in.inArchive:
			return fmt.Errorf("%s: %w", mask.Name(in.relativeName()), err)
		default:
			return fmt.Errorf("%s: %w", mask.Name(in.name), err)
		}
	}
	r.endConversations()
	return nil
}

func (in input) relativeName() string {
	return strings.TrimPrefix(in.name, in.within+string(filepath.Separator))
}

func (r *reader) readInput(in input) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	if r.isCopy(in) {
		return nil
	}
	opened, err := in.open()
	if err != nil {
		return err
	}
	defer func() { _ = opened.Close() }()
	r.logsOnly = in.logsOnly
	if in.inArchive {
		return r.readStream(opened, in.name, nil)
	}
	r.budget = budget{}
	file, _ := opened.(*os.File)
	return r.readStream(meter{opened, r}, in.name, file)
}

// meter counts the bytes of a named file, shows progress and stops when asked to.
type meter struct {
	in     io.Reader
	reader *reader
}

func (m meter) Read(p []byte) (int, error) {
	r := m.reader
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.in.Read(p)
	r.budget.packed += int64(n)
	r.advance(int64(n))
	return n, err
}

func (r *reader) advance(bytes int64) {
	r.done += bytes
	if r.options.Progress != nil {
		r.options.Progress(r.done, r.total)
	}
}

// A file that was named must be read. One in a folder or an archive is skipped if it cannot be.

// A fault is why a file that may hold runs could not be read.
type fault struct {
	in  input
	err error
}

// cause leaves out the list of formats.
func (f fault) cause() string {
	return strings.TrimSuffix(text.Clean(f.err.Error()), ". The formats are "+knownFiles)
}

// readOrSkip keeps nothing of a file that it skips.
func (r *reader) readOrSkip(in input) error {
	before, taken := r.readSoFar(), r.spans.Taken()
	err := r.readInput(in)
	if err == nil || in.within == "" || r.ctx.Err() != nil || in.inArchive && errors.Is(err, errUnpacksTooFar) {
		return err
	}
	hadRuns := len(r.set.Runs) > len(before.runs) || r.spans.Taken() > taken || len(r.talk.open) > 0
	r.goBackTo(before)
	r.spans.Discard(taken)
	if in.conversation == "" {
		r.talk = conversations{}
	}
	isDamaged := hasEndingOfRuns(in.name) && errors.As(err, new(damage))
	switch {
	case in.logsOnly:
	case errors.Is(err, ErrUnknownFormat) && !isDamaged:
		r.skipped = append(r.skipped, in.name)
	case hadRuns, hasEndingOfRuns(in.name), in.info != nil && in.info.IsDir():
		r.faults = append(r.faults, fault{in, err})
	default:
		r.set.Warn("%s was skipped: %v.", in.name, err)
	}
	return nil
}

// damage is an unknown format that is more likely a file of runs whose writing went wrong.
type damage struct{ error }

func (d damage) Unwrap() error { return d.error }

// Endings are those of files that hold runs, if anything. JSON may also hold a snapshot.
var Endings = []string{".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".eval", ".gz", ".zst", ".zip", ".tar", ".tgz"}

// HasEnding reports whether a name has one of them.
func HasEnding(name string) bool {
	return slices.Contains(Endings, strings.ToLower(filepath.Ext(name)))
}

func hasEndingOfRuns(name string) bool {
	return HasEnding(name) || strings.EqualFold(filepath.Ext(name), ".json")
}

func (r *reader) warnOfSkipped() {
	const mostNamed = 3
	r.set.Unread = nil
	for i, f := range r.faults {
		r.set.Unread = append(r.set.Unread, f.in.name)
		if i < mostNamed {
			r.set.Warn("%s could not be read, and was skipped: %s.", f.in.name, f.cause())
		}
	}
	if more := len(r.faults) - mostNamed; more > 0 {
		r.set.Warn("%s could not be read either. To see why, name one alone, such as %s.", numfmt.Plural(more, "more file", "more files"), r.faults[mostNamed].in.name)
	}
	if len(r.skipped) > mostNamed {
		r.set.Warn("%s files were skipped, since they hold no runs in a known format: %s and others. To see why, name one alone.",
			numfmt.Count(len(r.skipped)), strings.Join(r.skipped[:mostNamed], ", "))
		return
	}
	for _, name := range r.skipped {
		r.set.Warn("%s was skipped: it holds no runs in a known format.", name)
	}
}
