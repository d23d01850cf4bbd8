package tui

import (
	"cmp"
	"errors"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/runs/load"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

func (m *Model) pickScenario() {
	var files []File
	for _, name := range scenarios.Names() {
		sc, err := scenarios.Builtin(name)
		files = append(files, File{Name: name, About: sc.Description, Open: func() (scenarios.Scenario, *scenarios.Tour, error) { return sc, nil, err }})
	}
	at := len(files)
	if hasRuns(m.next.Scenario) { // the next file is most likely more of them
		at = 0
	}
	m.pickFile("Open", slices.Insert(files, at, m.ownFiles()...))
}

func (m *Model) pickTour() {
	var files []File
	for _, name := range scenarios.TourNames() {
		tour, err := scenarios.BuiltinTour(name)
		files = append(files, File{Name: name, About: tour.Description, Open: func() (scenarios.Scenario, *scenarios.Tour, error) { return scenarios.Scenario{}, &tour, err }})
	}
	m.pickFile("Start a tour, or open a file", append(files, m.ownFiles()...))
}

// ownFiles are the user's.
func (m *Model) ownFiles() []File {
	if m.options.Files == nil {
		return nil
	}
	return newestFirst(m.options.Files())
}

func (m *Model) pickFile(title string, files []File) {
	var entries []entry
	for _, file := range files {
		entries = append(entries, entry{name: text.Clean(file.Name), about: text.Clean(file.About), choose: func() (tea.Cmd, error) { return m.open(file) }})
	}
	m.openPicker(title, entries, false)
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

func (m *Model) open(file File) (tea.Cmd, error) {
	m.stopOpening()
	sc, tour, err := file.Open()
	if slow, ok := errors.AsType[load.Slow](err); ok {
		return m.openSlowly(file.Name, slow), nil
	}
	if err != nil {
		return nil, err
	}
	if tour != nil {
		m.startTour(tour)
		return nil, nil
	}
	m.show(file.Name, afterPinnedRuns(m.next, sc))
	return m.watch(&file), nil
}

// afterPinnedRuns keeps the runs whose model is pinned, to compare with those of sc.
func afterPinnedRuns(before scene.Draft, sc scenarios.Scenario) scenarios.Scenario {
	return load.After(load.Pinned(before.Scenario, before.Pins), sc)
}

// show puts a scenario that has been opened on screen.
func (m *Model) show(name string, sc scenarios.Scenario) {
	if m.next.Tour != nil {
		m.leaveTour()
	}
	m.state.scene.StopEditing()
	m.state.scene.FocusOnLive(sc.Settings)
	m.say("Opened " + name + ". Press u to go back.")
	m.commit(m.draftOf(sc))
	if hasRuns(sc) {
		m.switchTo(m.homeView())
	}
}
