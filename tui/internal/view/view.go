// Package view has the dashboard's views. To add one, write
// its type and give it a line in the list in set.go.
package view

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A View is a pointer to a struct with the view's own state. The struct starts
// at its zero value, and is copied for those who watch: replace a slice or a
// map in it, and never change one.
type View interface {
	About() About
	// Update takes a message of messages.go, and reports whether it had a use for it.
	Update(h Host, msg tea.Msg) bool
	// LayOut only measures. The room may have no cells, and the scene has a result.
	LayOut(s *scene.Scene, room canvas.Canvas) Layout
}

// An Asker is a view that needs more from the engine while it is open.
type Asker interface {
	Ask(s *scene.Scene, next scene.Draft, request *engine.Request)
}

// A Widener is a view that can ask for the strip of sliders in place of the sidebar, at any width.
type Widener interface {
	IsWide(s *scene.Scene) bool
}

// A Keeper is a view with more for a pin to remember than its name and any zoom.
type Keeper interface {
	Keep(s *scene.Scene, shown *scenarios.Shown)
}

// An Optional view has no tab while it has nothing to show.
type Optional interface {
	IsEmpty(s *scene.Scene) bool
}

// A Player is a view that moves by itself: while it is open and playing, it gets a Tick every TickEvery.
type Player interface {
	IsPlaying() bool
}

// A Quoter is a view that shows the text of recorded runs, from the scene's Private.
type Quoter interface {
	// Quotes lists the runs whose text it needs now, and MayQuote some that are read in the same pass.
	Quotes(s *scene.Scene) []*runs.Run
	MayQuote(s *scene.Scene) []*runs.Run
}

// About is what the header, the footer and the help say of a view.
type About struct {
	Title   string   // in lower case, its name in tours
	Actions []action // these work from any view
	// OnRuns work on recorded runs with no model, in place of any others with their keys.
	OnRuns   []action
	IsOfRuns bool // it shows recorded runs, and no model
	// ListHints are the footer's keys while the view has the up and down keys.
	ListHints []key.Binding
	HasRows   bool // Tab moves between the sliders and its rows
	// From this width on, if it is set, the view places the sidebar itself.
	SidebarFrom      int
	LeadsWithSuccess bool // so the panel below the sliders leaves it out
}

type action = keys.Action[Host]

// A Layout is a view as it would be drawn.
type Layout struct {
	Panels      []string // that a zoom can pick
	Page, Pages int
	Draw        func()
}

// Host is what a view may do with its dashboard.
type Host interface {
	// Scene is what is on screen. Its Result is nil at the very start.
	Scene() *scene.Scene
	// Room measures what the open view would be given to draw on, if anything.
	Room() (room canvas.Canvas, ok bool)
	// Show opens a view, and reports whether another was open.
	Show(View) bool

	// Next is the newest draft, and Waiting whether it is yet to be on screen.
	Next() scene.Draft
	Waiting() bool
	// Edit replaces the draft, with no place in the undo history. The rest can be undone.
	Edit(scene.Draft)
	Change(engine.Settings)
	ChangeSteps(engine.Settings)
	// Pins are those of the replay in the views of runs, and otherwise the model's.
	Pins() (pins []scenarios.Pin, base int)
	ChangePins(pins []scenarios.Pin, base int)
	// StartAfresh opens a scenario that no file holds.
	StartAfresh(scenarios.Scenario)
	ChangePolicy(policy.Policy)
	// OpenSet shows another of the sets of runs, and OpenTask the trials of one of a set's tasks.
	OpenSet(place int)
	OpenTask(set, task int)
	ShowReplay()
	// Shown is what a pin remembers of the screen.
	Shown() scenarios.Shown
	// Before is the draft before the last change, or run of changes to one slider.
	Before() (before scene.Draft, ok bool)

	Say(message string)
	Complain(error)
	// Prompt asks for a line of text, until answer accepts one.
	// LongPrompt takes more than a value or a short name.
	Prompt(question string, answer func(typed string) error)
	LongPrompt(question string, answer func(typed string) error)
}

// Cards lays out the cards that the scene picks, in columns of at least that width.
func Cards(s *scene.Scene, room canvas.Canvas, leastWidth int, cards ...card.Card) Layout {
	panels := panelsOf(cards)
	if picked := slices.DeleteFunc(slices.Clone(cards), func(c card.Card) bool { return !s.Picked(c.ID) }); len(picked) > 0 {
		cards = picked
	}
	page := card.Flow(room, leastWidth, cards, s.Page)
	return Layout{Panels: panels, Page: page.Number, Pages: page.Of, Draw: func() { page.Draw(pageKeys(s)) }}
}

func panelsOf(cards []card.Card) (panels []string) {
	for _, c := range cards {
		if c.ID != "" {
			panels = append(panels, c.ID)
		}
	}
	return panels
}

func pageKeys(s *scene.Scene) string {
	if s.OnStage() {
		return ""
	}
	return "PgUp PgDn"
}

// underHeadline lays a view out below a one-sentence headline. A slide's text replaces the headline.
func underHeadline(s *scene.Scene, room canvas.Canvas, sentence string, layOut func(room canvas.Canvas) Layout) Layout {
	return underRows(s, room, sentence, 0, layOut)
}

// underRows keeps at least that many rows for the headline.
func underRows(s *scene.Scene, room canvas.Canvas, sentence string, rows int, layOut func(room canvas.Canvas) Layout) Layout {
	if s.OnStage() {
		return layOut(room)
	}
	lines, below := splitHeadline(room, sentence, rows)
	layout := layOut(below)
	layout.Draw = Drawing{func() { room.Sub(1, 0, room.W, room.H).Lines(0, lines) }, layout.Draw}.Draw
	return layout
}

// A Drawing is panels that have been laid out, to be drawn in order.
type Drawing []func()

// Add appends a panel.
func (d *Drawing) Add(draw func()) { *d = append(*d, draw) }

// Draw draws them all.
func (d Drawing) Draw() {
	for _, draw := range d {
		draw()
	}
}

// steadyRows is what a view keeps for its headline, if its panels are to hold still while the sentence changes.
const steadyRows = 2

func splitHeadline(room canvas.Canvas, sentence string, leastRows int) (lines []canvas.Line, below canvas.Canvas) {
	const mostRows = 3
	lines = room.Abridged(sentence, room.W-2, mostRows, theme.Strong)
	_, below = room.SplitTop(max(len(lines), leastRows))
	return lines, below
}

// notice is a view that has only a few words to say.
func notice(s *scene.Scene, room canvas.Canvas, title string, paragraphs ...string) Layout {
	return Cards(s, room, room.W, card.Text(title, paragraphs...))
}

// working is a view that waits for the engine.
func working(s *scene.Scene, room canvas.Canvas, title string) Layout {
	return Cards(s, room, room.W, card.Card{Title: title, LayOut: func(*canvas.Sheet, int) card.Block {
		return card.Block{Height: 1, Draw: func(c canvas.Canvas) {
			chart.Progress(c, cmp.Or(s.Result.Progress, engine.Progress{Stage: "Working it out"}))
		}}
	}})
}

// hint names keys in a box's lower border, in the first text that fits. The stage has none.
func hint(s *scene.Scene, box canvas.Canvas, texts ...string) {
	if !s.OnStage() {
		box.Caption(theme.Muted, texts...)
	}
}

// besideTitle writes in a box's upper border, on the right, the first text that fits.
func besideTitle(box canvas.Canvas, title string, texts ...string) {
	box.Heading(title, canvas.EachStyled(theme.Muted, texts...)...)
}

// outcomeKey names the fills of the three outcomes, in their order.
func outcomeKey(sheet *canvas.Sheet, right, wrong, givenUp string) canvas.Line {
	return slices.Concat(chart.Legend(sheet, doc.Good, right+"  "), chart.Legend(sheet, doc.Warning, wrong+"  "), chart.Legend(sheet, doc.Bad, givenUp))
}
