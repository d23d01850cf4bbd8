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

	"github.com/agentodds/agentodds/internal/ingest/transcript"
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
	// within is the named folder or the archive that it was found in, if any.
	within    string
	inArchive bool
	// logsOnly says that it must not be read as a table.
	logsOnly bool
	// conversation is the folder of the conversation that it is a part of, if any.
	conversation string
	// stepOf is the folder of the trial that it records one step of, if any.
	stepOf string
}

func fileInput(path string, info fs.FileInfo) input {
	return input{name: text.Clean(path), path: path, info: info, open: func() (io.ReadCloser, error) {
		file, err := os.Open(path)
		return file, errors.Unwrap(err) // the caller names the file
	}}
}

// A lister finds the files to read. It remembers whose log each is, for files that are listed again and again.
type lister struct {
	identities map[string]transcript.Identity
}

func newLister() lister { return lister{map[string]transcript.Identity{}} }

// list expands folders, adds the sub-agents of named logs, and lists a file that is named twice only once.
func (l lister) list(paths []string, stdin io.Reader) (inputs []input, warnings []string, err error) {
	seen := map[string]bool{}
	addOnce := func(path string, in input) (isNew bool) {
		identity, _ := filepath.Abs(path)
		if target, err := filepath.EvalSymlinks(identity); err == nil {
			identity = target
		}
		if seen[identity] {
			return false
		}
		seen[identity] = true
		inputs = append(inputs, in)
		return true
	}
	add := func(path string, in input) {
		if !addOnce(path, in) {
			warnings = append(warnings, in.name+" is named twice, and is read once.")
		}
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
	for _, in := range l.subAgentsOf(inputs) {
		addOnce(in.path, in)
	}
	return inputs, warnings, nil
}

// walk finds the files in a folder and below it. It includes those that cannot be opened, so that they are
// reported.
func walk(folder string, add func(string, input)) error {
	root := folder + string(filepath.Separator) // so that a link to a folder is followed
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == root:
			return err
		case err == nil && entry.IsDir() && (isIgnoredFolder(entry.Name()) || holdsDependencies(path) || isTau2Artifacts(path)):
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

// isIgnoredFolder is true of hidden folders and of dependencies, whose fixtures are not the user's runs.
func isIgnoredFolder(name string) bool {
	return isHidden(name) || slices.Contains([]string{"node_modules", "bower_components", "site-packages", "dist-packages", "__pycache__"}, name)
}

// holdsDependencies looks for marker files, since a folder of runs may be called vendor or env too.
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
	inputs = selectFiles(inputs)
	for _, in := range inputs {
		if in.info != nil {
			r.total += in.info.Size()
		}
	}
	return r.readSelected(inputs)
}

func (r *reader) readSelected(inputs []input) error {
	for _, in := range inputs {
		if in.conversation == "" || in.conversation != r.conversations.folder {
			r.endConversations()
			r.conversations.folder = in.conversation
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
	r.current = in
	if in.inArchive {
		return r.readStream(opened, in.name, nil)
	}
	r.budget = budget{}
	file, _ := opened.(*os.File)
	return r.readStream(progressReader{opened, r}, in.name, file)
}

// progressReader counts the bytes of a named file, reports progress, and stops when the context ends.
type progressReader struct {
	in     io.Reader
	reader *reader
}

func (m progressReader) Read(p []byte) (int, error) {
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

// A readFailure is why a file that may hold runs could not be read.
type readFailure struct {
	in  input
	err error
}

// cause leaves out the list of formats.
func (f readFailure) cause() string {
	return strings.TrimSuffix(text.Clean(f.err.Error()), ". The formats are "+knownFiles)
}

// readOrSkip fails for a file that was named. A file found in a folder or an archive is skipped instead, and all
// that was read from it is dropped.
func (r *reader) readOrSkip(in input) error {
	before, taken := r.readSoFar(), r.spans.Taken()
	err := r.readInput(in)
	if err == nil || in.within == "" || r.ctx.Err() != nil || in.inArchive && errors.Is(err, errUnpacksTooFar) {
		return err
	}
	hadRuns := len(r.set.Runs) > len(before.runs) || len(r.logs) > len(before.logs) || r.spans.Taken() > taken || len(r.conversations.open) > 0
	r.rollBack(before)
	r.spans.Discard(taken)
	if in.conversation == "" {
		r.conversations = conversations{}
	}
	isDamaged := hasEndingOfRuns(in.name) && errors.As(err, new(damagedFileError))
	switch {
	case in.logsOnly:
	case errors.Is(err, ErrUnknownFormat) && !isDamaged:
		r.skipped = append(r.skipped, in.name)
	case hadRuns, hasEndingOfRuns(in.name), in.info != nil && in.info.IsDir():
		r.failures = append(r.failures, readFailure{in, err})
	default:
		r.set.Warn("%s was skipped: %v.", in.name, err)
	}
	return nil
}

// damagedFileError marks an unknown format that is more likely a corrupt file of runs.
type damagedFileError struct{ error }

func (d damagedFileError) Unwrap() error { return d.error }

// Endings are the extensions of files that hold runs. It leaves out .json, which may also be a snapshot.
var Endings = []string{".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".eval", ".gz", ".zst", ".zip", ".tar", ".tgz"}

// HasEnding reports whether a name has one of Endings.
func HasEnding(name string) bool {
	return slices.Contains(Endings, strings.ToLower(filepath.Ext(name)))
}

func hasEndingOfRuns(name string) bool {
	return HasEnding(name) || strings.EqualFold(filepath.Ext(name), ".json")
}

func (r *reader) warnOfSkipped() {
	const mostNamed = 3
	r.set.Unread = nil
	for i, f := range r.failures {
		r.set.Unread = append(r.set.Unread, f.in.name)
		if i < mostNamed {
			r.set.Warn("%s could not be read, and was skipped: %s.", f.in.name, f.cause())
		}
	}
	if more := len(r.failures) - mostNamed; more > 0 {
		r.set.Warn("%s could not be read either. To see why, name one alone, such as %s.", numfmt.Plural(more, "more file", "more files"), r.failures[mostNamed].in.name)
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
