package tui

import (
	"cmp"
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
	// Open runs in the background, and calls tell with its progress if it is slow.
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
	d := scene.DraftOf(p)
	m.markSaved(p.Settings)
	if len(d.AllPins()) == 0 {
		return m.withPresentPins(d)
	}
	m.state.scene.Pin = max(len(p.Pins), len(p.Replay.Pins)) - 1
	m.markPinsSaved(d.AllPins())
	return d
}

func (m *Model) withPresentPins(d scene.Draft) scene.Draft {
	d.Pins, d.Base, d.HasCaptions = m.next.Pins, m.next.Base, m.next.HasCaptions
	moved := m.next.AsProject().MovedTo(d.Project)
	d.Replay.Pins, d.Replay.Baseline = moved.Pins, moved.Baseline
	return d
}

// watch reloads the file when it changes, and stops watching any other.
func (m *Model) watch(file *File) tea.Cmd {
	m.stopWatch()
	m.private.problem = notice{}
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
// waits until the file stops changing, so as not to read half a file.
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
	m.private.problem = notice{}
	if err != nil {
		m.private.status = notice{}
		m.private.problem = notice{text.Clean(err.Error()) + " (keeping the last good settings)", true}
		return
	}
	m.say("Reloaded " + name + ".")
	if m.state.offStage != nil {
		own := *m.state.offStage
		own.Replay = own.AsProject().MovedTo(p)
		own.Project = p
		own.Settings = p.Settings
		own.StepsEdited = false
		m.state.offStage = &own
	} else {
		m.state.scene.FocusOnEffective(p.Settings)
		m.commit(m.draftOf(p))
	}
}

func (m *Model) pickScenario() {
	var entries []entry
	for _, name := range scenarios.Names() {
		sc, err := scenarios.Builtin(name)
		entries = append(entries, m.builtinEntry(name, sc.Description, project.Of(sc), err))
	}
	at := len(entries)
	if m.next.Project.ExpectsRuns() { // the next file is most likely more of them
		at = 0
	}
	m.openPicker("Open", slices.Insert(entries, at, m.fileEntries()...), false)
}

func (m *Model) pickTour() {
	var entries []entry
	for _, name := range scenarios.TourNames() {
		tour, err := scenarios.BuiltinTour(name)
		entries = append(entries, m.builtinEntry(name, tour.Description, project.Project{Tour: &tour}, err))
	}
	m.openPicker("Start a tour, or open a file", append(entries, m.fileEntries()...), false)
}

func (m *Model) builtinEntry(name, about string, p project.Project, err error) entry {
	return entry{name: name, about: about, choose: func() tea.Cmd {
		m.stopOpening()
		return m.opened(File{Name: name}, p, err)
	}}
}

// fileEntries are the user's own files.
func (m *Model) fileEntries() (entries []entry) {
	if m.options.Files == nil {
		return nil
	}
	for _, file := range newestFirst(m.options.Files()) {
		entries = append(entries, entry{name: text.Clean(file.Name), about: text.Clean(file.About), choose: func() tea.Cmd { return m.open(file) }})
	}
	return entries
}

// newestFirst also adds each file's time to its description, since saves of one scenario look alike.
func newestFirst(files []File) []File {
	files = slices.Clone(files)
	modified := map[string]int64{}
	for i, file := range files {
		modified[file.Path] = stampOf(file.Path).modified
		if at := modified[file.Path]; at != 0 {
			files[i].About = time.Unix(0, at).Format("2 Jan 2006 15:04 MST  ") + file.About
		}
	}
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(modified[b.Path], modified[a.Path]) })
	return files
}

// open keeps the runs whose model is pinned, to compare with those of the file.
func (m *Model) open(file File) tea.Cmd {
	before := m.next
	o := &opening{name: file.Name, stopped: "Stopped opening " + file.Name + ".", holdsKeys: true}
	return m.startOpening(o, func(ctx context.Context, tell func(engine.Progress)) func() tea.Cmd {
		p, err := file.Open(ctx, tell)
		p = p.After(before.AsProject().PinnedSets())
		return func() tea.Cmd {
			if err != nil {
				o.held = nil // they were meant for the file, and would clear the complaint
			}
			return m.opened(file, p, err)
		}
	})
}

func (m *Model) opened(file File, p project.Project, err error) tea.Cmd {
	switch {
	case err != nil:
		m.complain(err)
		return nil
	case p.Tour != nil:
		return m.startTour(p.Tour)
	}
	m.show(file.Name, p)
	if p.Update() != nil { // followed runs bring their own updates
		return m.watch(nil)
	}
	return m.watch(&file)
}

// show puts a project that has been opened on screen.
func (m *Model) show(name string, p project.Project) {
	if m.next.OnStage() {
		m.leaveTour()
	}
	m.state.scene.StopEditing()
	m.state.scene.FocusOnEffective(p.Settings)
	next := "Press u to go back."
	if len(p.Pins)+len(p.Replay.Pins) > 0 {
		next = "Space presents its pins; u goes back."
	}
	m.say("Opened " + name + ". " + next)
	m.commit(m.draftOf(p))
	if p.ExpectsRuns() {
		m.switchTo(openingView(m.state.views, p))
	}
}
