package tui

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

// File is a scenario, a snapshot, a tour or recorded runs that a dashboard can open.
type File struct {
	Name  string
	About string
	// Open runs in the background. It tells of its progress if that is slow.
	Open func(ctx context.Context, tell func(engine.Progress)) (project.Project, error)
	// Path, if set, is watched: a scenario is opened again when it changes.
	Path string
}

// FilesIn lists the files in a folder that may open: TOML, then JSON, then other files of runs.
func FilesIn(dir, about string, options project.Options) (files []File) {
	entries, _ := os.ReadDir(dir) // a folder that is not there yet has no files
	for _, ext := range append([]string{".toml", ".json"}, ingest.Endings...) {
		for _, entry := range entries {
			if strings.EqualFold(filepath.Ext(entry.Name()), ext) && !entry.IsDir() {
				path := filepath.Join(dir, entry.Name())
				files = append(files, File{text.Clean(entry.Name()), about, FileAt(path, options).Open, path})
			}
		}
	}
	return files
}

// FileAt is the file at a path, which opens with those options.
func FileAt(path string, options project.Options) File {
	return File{Name: text.Clean(path), Path: path, Open: func(ctx context.Context, tell func(engine.Progress)) (project.Project, error) {
		own := options
		own.Tell = tell
		own.AllowTour = true
		return project.Open(ctx, []string{path}, own)
	}}
}

// draftOf keeps the pins, unless the project brings its own.
func (m *Model) draftOf(p project.Project) scene.Draft {
	d := scene.Draft{Project: p, Settings: p.Settings, Pins: m.next.Pins, Task: p.Task}
	m.noteSaving(p.Settings)
	if p.Pins != nil {
		d.Pins = slices.Clone(p.Pins)
		m.state.scene.Pin = len(p.Pins) - 1
	}
	return d
}

// watch follows one file in place of any other.
func (m *Model) watch(file *File) tea.Cmd {
	m.stopWatch()
	m.private.problem = (notice{})
	if file == nil || file.Path == "" {
		return nil
	}
	var ctx context.Context
	ctx, m.stopWatch = context.WithCancel(m.ctx)
	return m.awaitChange(ctx, *file, stampOf(file.Path))
}

// A stamp tells versions of a file apart. It is zero for a missing one.
type stamp struct{ size, modified int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// awaitChange polls, which also catches editors that save by renaming. It
// waits for a change to hold still, so as not to read half a file.
func (m *Model) awaitChange(ctx context.Context, file File, known stamp) tea.Cmd {
	const every = 150 * time.Millisecond
	return m.inBackground(func() func() tea.Cmd {
		for before, now := known, known; now == known || now != before; before, now = now, stampOf(file.Path) {
			select {
			case <-ctx.Done():
				return func() tea.Cmd { return nil }
			case <-time.After(every):
			}
		}
		known = stampOf(file.Path)
		p, err := file.Open(ctx, nil)
		if p.Tour != nil {
			err = scenarios.ErrTour
		}
		return func() tea.Cmd {
			if ctx.Err() != nil {
				return nil
			}
			m.reload(file.Name, p, err)
			return m.awaitChange(ctx, file, known)
		}
	})
}

func (m *Model) reload(name string, p project.Project, err error) {
	m.private.problem = (notice{})
	if err != nil {
		m.private.status = notice{}
		m.private.problem = notice{text.Clean(err.Error()) + " (keeping the last good settings)", true}
		return
	}
	m.say("Reloaded " + name + ".")
	if m.beforeTour != nil {
		m.beforeTour.Project = p
		m.beforeTour.Settings = p.Settings
		m.beforeTour.StepsEdited = false
	} else {
		m.state.scene.FocusOnLive(p.Settings)
		m.commit(m.draftOf(p))
	}
}
