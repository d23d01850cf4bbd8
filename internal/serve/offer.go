package serve

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/runs/load"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui"
)

// files are the owner's library and the user's own.
func (s *session) files(ctx context.Context) (files []tui.File) {
	if s.Library != "" {
		files = s.offer(ctx, s.Library, "from this server's library")
	}
	if s.key != "" {
		files = append(files, s.offer(ctx, s.folder(), "one of your own files")...)
	}
	return files
}

// offer lists a folder's files so that they open in turn, and their errors do not name the folder.
// Guests get no files of runs: reading them is heavy work, and their errors may quote them.
func (s *session) offer(ctx context.Context, dir, about string) []tui.File {
	files := tui.FilesIn(dir, about)
	if s.key == "" {
		files = slices.DeleteFunc(files, func(f tui.File) bool { return ingest.HasEnding(f.Name) })
	}
	for i, file := range files {
		files[i].Path = ""
		files[i].Open = func() (sc scenarios.Scenario, tour *scenarios.Tour, err error) {
			done, err := s.reading.wait(ctx, file.Path)
			if err != nil {
				return sc, nil, err
			}
			defer done()
			sc, tour, err = file.Open()
			unread, areRuns := errors.AsType[*load.Unread](err)
			switch {
			case areRuns && s.key == "":
				return sc, nil, fmt.Errorf("%s is no scenario, and the audience cannot open recorded runs", file.Name)
			case areRuns:
				unread.Options.Live = nil // each user's would be fitted again and again
				return sc, nil, offeredRuns{unread, s.fitting, dir}
			}
			return s.forUser(sc), tour, withoutFolder(err, dir)
		}
	}
	return files
}

// forUser keeps the messages, tasks and files of recorded runs from a guest.
func (s *session) forUser(sc scenarios.Scenario) scenarios.Scenario {
	if s.key == "" {
		return load.ForAudience(sc)
	}
	return sc
}

func withoutFolder(err error, dir string) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.ReplaceAll(err.Error(), filepath.Clean(dir)+string(filepath.Separator), ""))
}

// offeredRuns are fitted in a turn of their own, so that other files open meanwhile.
type offeredRuns struct {
	load.Slow
	fitting turn
	dir     string
}

func (o offeredRuns) Open(ctx context.Context, progress func(string)) (scenarios.Scenario, error) {
	progress("Waiting for the server")
	done, err := o.fitting.take(ctx)
	if err != nil {
		return scenarios.Scenario{}, err
	}
	defer done()
	progress("Reading")
	sc, err := o.Slow.Open(ctx, progress)
	return sc, withoutFolder(err, o.dir)
}
