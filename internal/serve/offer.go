package serve

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/tui"
)

// files are the owner's library and the user's own.
func (s *session) files() (files []tui.File) {
	if s.Library != "" {
		files = s.offer(s.Library, "from this server's library")
	}
	if s.key != "" {
		files = append(files, s.offer(s.folder(), "one of your own files")...)
	}
	return files
}

// offer lists a folder's files so that they open in turn, and their errors do not name the folder.
// Guests get no files of runs: reading them is heavy work, and their errors may quote them.
func (s *session) offer(dir, about string) []tui.File {
	files := tui.FilesIn(dir, about, project.Options{})
	if s.key == "" {
		files = slices.DeleteFunc(files, func(f tui.File) bool { return ingest.HasEnding(f.Name) })
	}
	for i, file := range files {
		files[i].Path = ""
		files[i].Open = func(ctx context.Context, tell func(engine.Progress)) (project.Project, error) {
			p, err := s.open(ctx, file, tell)
			return s.forUser(p), withoutFolder(err, dir)
		}
	}
	return files
}

// open reads runs in a turn of their own, so that other files open meanwhile. It does not follow them, since each user's would be read again and again.
func (s *session) open(ctx context.Context, file tui.File, tell func(engine.Progress)) (p project.Project, err error) {
	done, err := s.reading.wait(ctx, file.Path)
	if err != nil {
		return p, err
	}
	source, err := project.Locate([]string{file.Path}, project.Options{AllowTour: true, Tell: tell})
	done()
	switch {
	case err != nil:
		return p, err
	case !source.AreRuns:
		return source.Open(ctx)
	case s.key == "":
		return p, fmt.Errorf("%s is no scenario, and the audience cannot open recorded runs", file.Name)
	}
	tell(engine.Progress{Stage: engine.Waiting})
	done, err = s.readingRuns.take(ctx)
	if err != nil {
		return p, err
	}
	defer done()
	tell(engine.Progress{Stage: "Reading"})
	return source.Open(ctx)
}

// forUser keeps the messages, tasks and files of recorded runs from a guest.
func (s *session) forUser(p project.Project) project.Project {
	if s.key == "" && p.Tour == nil {
		return p.ForAudience()
	}
	return p
}

func withoutFolder(err error, dir string) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.ReplaceAll(err.Error(), filepath.Clean(dir)+string(filepath.Separator), ""))
}
