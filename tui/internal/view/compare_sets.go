package view

import (
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/internal/runs/findings"
	"github.com/agentodds/agentodds/internal/runs/load"
	"github.com/agentodds/agentodds/internal/runs/record"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// comparedSets is the book whose sets the view compares in place of models, or nil.
// Pins and a changed setting ask about the model.
func comparedSets(d scene.Draft) *record.Book {
	book := record.Unseal(d.Scenario.Runs)
	if book == nil || len(book.Measured) == 0 || len(d.Pins) > 0 && !d.Settings.Equal(d.Scenario.Settings) {
		return nil
	}
	return book
}

func (*compare) IsWide(s *scene.Scene) bool { return comparedSets(s.Draft) != nil }

// chosenSet is the one that is open, until another is picked.
func (v *compare) chosenSet(book *record.Book) int {
	return canvas.Clamp(book.Open+v.pastOpenSet, 0, len(book.Sets)-1)
}

func (v *compare) updateSets(h Host, book *record.Book, msg tea.Msg) bool {
	chosen := v.chosenSet(book)
	switch msg.(type) {
	case Opened:
		h.Scene().InList = true
		h.Scene().Page = card.FollowCursor
	case Enter:
		sc, err := load.Scenario(book.Opening(chosen))
		if err != nil {
			h.Complain(err)
			return true
		}
		open := h.Next().Scenario.Runs
		sc.Runs = record.Reseal(open, record.Unseal(sc.Runs), record.OriginOf(open))
		v.pastOpenSet = 0
		h.Open(sc)
	default:
		used := list{h.Scene(), &chosen, len(book.Sets)}.update(msg)
		v.pastOpenSet = chosen - book.Open
		return used
	}
	return true
}

// layOutSets tells of the chosen set against the first.
func (v *compare) layOutSets(s *scene.Scene, book *record.Book, room canvas.Canvas) Layout {
	const leastWidth, usualFlips, zoomedFlips = 96, 4, 200
	chosen := v.chosenSet(book)
	result, flips := book.Measured[max(chosen-1, 0)], usualFlips
	if s.Only != nil {
		flips = zoomedFlips
	}
	sets := card.List(findings.Sets(book), card.Cursor{At: chosen, Focused: s.InList})
	sets.Caption = "enter opens a set"
	cards := []card.Card{sets}
	if chart := findings.ChangesChart([]analysis.Comparison{result}); chart.Rows != nil {
		cards = append(cards, differenceCard(chart.Title, chart.Rows[0], card.ToneStyles[findings.Tone(result.Verdict)]))
	}
	cards = append(cards, changesCard(result, room.W >= leastWidth))
	if tasks := findings.Flips(result, flips); !tasks.Empty() {
		cards = append(cards, card.Table(tasks))
	}
	return underHeadline(s, room, findings.Verdict(result), func(room canvas.Canvas) Layout { return Cards(s, room, leastWidth, cards...) })
}

// changesCard leaves out p sooner than move the verdicts to a table of their own.
func changesCard(r analysis.Comparison, withP bool) card.Card {
	changes := findings.Changes(r)
	if column := slices.Index(changes.Head, "p"); !withP {
		changes.Head = slices.Delete(changes.Head, column, column+1)
		for i, row := range changes.Rows {
			changes.Rows[i].Cells = slices.Delete(row.Cells, column, column+1)
		}
	}
	return card.Table(changes)
}

// differenceCard draws the interval of the change in success, beside no change at all.
func differenceCard(title string, change plot.Interval, style theme.Style) card.Card {
	draw := func(c canvas.Canvas) {
		const margin = 7
		reach := max(-change.Low, change.High, 0.01)
		at := func(x float64) int { return c.W/2 + int(math.Round(x/reach*float64(max(c.W/2-margin-1, 0)))) }
		low, high := at(change.Low), at(change.High)
		c.Right(low+1, 0, numfmt.SignedPoints(change.Low), style)
		c.Text(max(high, low+2), 0, numfmt.SignedPoints(change.High), style)
		c.Fill(0, 1, c.W, "─", theme.Border)
		c.Fill(low, 1, high-low+1, "━", style)
		c.Put(at(0), 1, "┼", theme.Strong)
		c.Put(at(change.Value), 1, "●", style)
		c.Text(0, 2, "← worse", theme.Muted)
		c.Text(at(0)-len("no change")/2, 2, "no change", theme.Muted)
		c.Right(c.W, 2, "better →", theme.Muted)
	}
	return card.Card{
		ID: "change", Title: title,
		LayOut: func(*canvas.Sheet, int) card.Block { return card.Block{Height: 3, Draw: draw} },
	}
}
