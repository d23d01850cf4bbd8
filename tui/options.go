// Package tui is the dashboard, as a Bubble Tea model.
//
// A dashboard is handed all that it may do, and has no globals, so the same
// model serves a local terminal and many remote ones in one process.
package tui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
)

// Options say what a dashboard shows at first, and what it may do. Only
// Scenario is required.
type Options struct {
	Scenario scenarios.Scenario
	Project  *project.Project // with recorded runs, in place of Scenario
	Source   *File            // where the scenario came from, to reload it when that changes
	Tour     *scenarios.Tour  // a tour to start
	Resume   *State           // carry on from here, in place of all above
	Look     Look

	// Save stores a new file under the given name or one like it, and returns a
	// message that says where. Without it nothing can be saved.
	Save func(name string, data []byte) (message string, err error)
	// Files lists what can be opened besides the built-in scenarios and tours.
	Files func() []File
	// Context, if set, is that of the engine's work.
	Context context.Context
	// MaxTasks, if above 0, is the largest simulation that may be asked for.
	MaxTasks int
	// MaxEvents, if above 0, is the most attempts in a task that has a timeline.
	MaxEvents int
	// Refuse, if set, says why settings may not be asked for. Those that the dashboard starts with must pass: see State.Check.
	Refuse func(engine.Settings) error
	// Changed is told of each new state. It must not block.
	Changed func(State)
	// Back, if set, is the command for Esc, unless that has a prompt, a list to pick from or the help to close.
	Back tea.Cmd
	// HasAudience says that the room sees other screens, so this one can have the presenter's notes.
	HasAudience bool
}

// Look is what a terminal can show, and how its user likes it.
type Look struct {
	Profile termenv.Profile
	ASCII   bool
	Theme   string // "dark", "light" or "contrast"; anything else suits either background
}

// Badge is the message that puts a few words in a corner of the screen.
type Badge string
