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
func (r *reader) list(paths []string) ([]input, error) {
	var inputs []input
	seen := map[string]bool{}
	add := func(path string, in input) {
		identity, _ := filepath.Abs(path)
		if target, err := filepath.EvalSymlinks(identity); err == nil {
			identity = target
		}
		if seen[identity] {
			r.set.Warn("%s is named twice, and is read once.", in.name)
			return
		}
		seen[identity] = true
		inputs = append(inputs, in)
	}
	for _, path := range paths {
		if path == "-" {
			add(path, input{name: "stdin", open: func() (io.ReadCloser, error) { return io.NopCloser(r.options.Stdin), nil }})
			continue
		}
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			err = walk(path, add)
		} else if err == nil {
			add(path, fileInput(path, info))
		}
		if err != nil {
			return nil, plainPathError(err)
		}
	}
	return inputs, nil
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
	var path *fs.PathError
	if errors.As(err, &path) {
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
