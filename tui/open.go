package tui

import (
	"cmp"
	"context"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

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

// newestFirst also tells each file's time, since saves of one scenario look alike.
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
		p = p.After(before.Project.PinnedSets(before.Pins))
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
		m.startTour(p.Tour)
		return nil
	}
	m.show(file.Name, p)
	if p.Update() != nil { // followed runs bring their own updates
		return m.watch(nil)
	}
	return m.watch(&file)
}

// show puts a project that has been opened on screen.
func (m *Model) show(name string, p project.Project) {
	if m.next.Tour != nil {
		m.leaveTour()
	}
	m.state.scene.StopEditing()
	m.state.scene.FocusOnLive(p.Settings)
	m.say("Opened " + name + ". Press u to go back.")
	m.commit(m.draftOf(p))
	if p.ExpectsRuns() {
		m.switchTo(m.homeView())
	}
}
