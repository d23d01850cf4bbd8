package view

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// CompareTitle is that of the view of comparisons.
const CompareTitle = "Compare"

// compare has a row for each pin, and one for the present settings. Its cursor is the
// scene's Pin, since the strip of pins shows that too. It also compares sets of recorded runs.
type compare struct {
	offset int // of the cursor among sets, from where it starts
}

func (*compare) About() About {
	return About{Title: CompareTitle, HasRows: true, LeadsWithSuccess: true, ListHints: listHints("load it"), Actions: pinActions(), OnRuns: pinActions()}
}

func (v *compare) Update(h Host, msg tea.Msg) bool {
	s := h.Scene()
	if _, isTab := msg.(Tab); isTab && s.OnRuns(h.Next()) {
		return false
	}
	if comparesSets(s, h.Next()) {
		return v.updateSets(h, h.Next().Project, msg)
	}
	pins, _ := h.Pins()
	switch msg := msg.(type) {
	case Enter:
		withChosenPin(loadPin)(h)
	case Reorder:
		withChosenPin(func(h Host, place int) { movePin(h, place, place+msg.By) })(h)
	case SlideShown: // the cursor is among the user's own pins
	default:
		return !h.Next().OnStage() && list{s, &s.Pin, len(pins)}.update(msg)
	}
	return true
}

func (v *compare) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	if comparesSets(s, s.Draft) {
		return v.layOutSets(s, s.Project, room)
	}
	if s.OnRuns(s.Draft) {
		return layOutPolicies(s, room)
	}
	c := answer.WithBaselines(s.Result, s.Base)
	if s.OnStage() {
		return Cards(s, room, room.W, slideComparison(s, c, room)...)
	}
	subject := subjectOf(s, c)
	return underRows(s, room, comparisonHeadline(s, c, subject), steadyRows, func(room canvas.Canvas) Layout {
		rows := layOutRows(s, c, room)
		_, below := room.SplitTop(rows.box.H)
		return Layout{Draw: func() {
			rows.draw()
			drawSubject(c, subject, rows.columns, below)
		}}
	})
}

// subjectOf is the row that the headline and the details are of: that of a report, unless the user is among the pins.
func subjectOf(s *scene.Scene, c answer.ModelComparison) int {
	if chosen := s.ChosenPin(len(s.Pins)); s.InList && chosen != c.Base {
		return chosen
	}
	return c.Subject()
}

func comparisonHeadline(s *scene.Scene, c answer.ModelComparison, subject int) string {
	switch {
	case len(s.Pins) == 0 && s.Last != nil:
		return "Nothing is pinned yet. p pins these settings, and P what they were before."
	case len(s.Pins) == 0 && s.Project.Current() != nil:
		return "Nothing is pinned yet. Press p, then change a setting, or open other runs with o."
	case len(s.Pins) == 0:
		return "Nothing is pinned yet. Press p to keep these settings, then change one."
	case c.Rows[c.Base].Settings.Equal(c.Rows[subject].Settings):
		return "The baseline is the same as now. Make a change, or P pins what it was before."
	}
	return c.NamedVerdict(subject)
}

// drawSubject has what else differs, and then the curves, as far as there is room.
func drawSubject(c answer.ModelComparison, subject int, shown []engine.Figure, room canvas.Canvas) {
	const leastDetails, curveRows = 5, 8
	if table := c.Details(subject, append(shown, engine.Success)...); !table.Empty() && room.H >= leastDetails {
		table.Title = room.Fit(table.Title, room.W-4)
		details := card.Table(table)
		var area canvas.Canvas
		area, room = room.SplitTop(details.HeightIn(room))
		details.DrawIn(area)
	}
	pair := c.Pair(subject)
	switch {
	case room.H < curveRows:
	case pair.LengthIsFree() && c.Rows[subject].Figures.Of(engine.Success).Value > 0:
		curves := pair.LengthChart()
		chart.Lines(room.Box(curves.Title, false), curves)
	default:
		stream := answer.ShapedStreamChart(c.Rows[subject].Result)
		title := pair.Rows[len(pair.Rows)-1].Name + ": " + text.Uncapitalised(stream.Title)
		room.Caption(theme.Muted, chart.Losses(room.Box(room.Fit(title, room.W-4), false), stream)...)
	}
}

// slideComparison is a bar for before and one for now, and as much of what else differs as fits on the page.
func slideComparison(s *scene.Scene, c answer.ModelComparison, room canvas.Canvas) []card.Card {
	const thickest, nameWidth = 4, 8
	draw := func(area canvas.Canvas) {
		pitch := (area.H + 1) / len(c.Rows)
		for i, row := range c.Rows {
			bar := area.Sub(0, i*pitch, area.W, max(pitch-1, 1))
			bar.Text(0, (bar.H-1)/2, row.Name, theme.Strong)
			chart.Stack(bar.Sub(nameWidth, 0, bar.W, bar.H), answer.OutcomeBar(row.Figures))
		}
	}
	bars := card.Card{ID: "outcomes", Title: "How tasks end", LayOut: func(sheet *canvas.Sheet, _ int) card.Block {
		growth := card.Growth{Step: len(c.Rows), Most: (thickest - 1) * len(c.Rows)}
		return card.Block{Height: 2*len(c.Rows) - 1, Growth: growth, Draw: draw, Key: outcomeKey(sheet, "right", "silently wrong", "given up")}
	}}
	details := c.Details(len(c.Rows)-1, s.Tour.Slides[s.Slide].Headline)
	details.Rows = details.Rows[:canvas.Clamp(room.H-bars.HeightIn(room)-aroundRows, 0, len(details.Rows))]
	details.Title = room.Fit(details.Title, room.W-4)
	if len(details.Rows) == 0 {
		return []card.Card{bars}
	}
	return []card.Card{bars, card.Table(details)}
}
