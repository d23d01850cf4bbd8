package view

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

func (v *compare) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	if comparesSets(s.Draft) {
		return v.layOutSets(s, s.Project, room)
	}
	columns := baselineFirst(s)
	headline := "Nothing is pinned yet. Press p to keep these settings, then change one."
	switch same := columns[0].Settings.Equal(s.Settings); {
	case len(columns) > 1 && !same:
		headline = columns.Verdict()
	case len(columns) > 2:
		headline = "The baseline is the same as now. Make a change, or pick another with Tab and ↑↓."
	case len(columns) > 1:
		headline = "The baseline is the same as now. Make a change, or P pins what it was before."
	case s.Last == nil && s.Project.Current() != nil:
		headline = "Nothing is pinned yet. Press p, then change a setting, or open other runs with o."
	case s.Last != nil:
		headline = "Nothing is pinned yet. p pins these settings, and P what they were before."
	}
	return underHeadline(s, room, headline, func(room canvas.Canvas) Layout {
		return Cards(s, room, room.W, comparisonCards(s, columns, room)...)
	})
}

func baselineFirst(s *scene.Scene) answer.ModelComparison {
	columns := answer.WithBaselines(s.Result)
	chosen := s.ChosenPin(len(s.Result.Baselines))
	columns = slices.Concat(columns[chosen:chosen+1], columns[:chosen], columns[chosen+1:])
	for i := range columns {
		columns[i].Name = text.ShortenMiddle(columns[i].Name, 20)
	}
	return columns
}

// comparisonCards puts the picture first, unless that would push the table off
// the page. A slide leaves out what would need a second page.
func comparisonCards(s *scene.Scene, columns answer.ModelComparison, room canvas.Canvas) []card.Card {
	const curveRows, notesFrom = 8, 24
	table := comparisonCard(s, columns, room.H-3, s.Tour == nil && room.H >= notesFrom)
	besideTable := room.H - table.HeightIn(room)
	stacks := stacksCard(columns, besideTable-2)
	spare := besideTable - stacks.HeightIn(room)
	cards := []card.Card{stacks, table}
	switch {
	case spare < 0 && s.Tour != nil:
		return []card.Card{table}
	case spare < 0:
		cards = []card.Card{table, stacks}
	}
	if columns.LengthIsFree() && (s.Tour == nil || spare >= 2*curveRows) {
		curves := columns.LengthChart()
		cards = append(cards, card.Chart("curves", curves.Title, curveRows, func(c canvas.Canvas) { chart.Lines(c, curves) }))
	}
	return cards
}

// stacksCard has a bar for each column, divided by how its tasks end. It claims thick ones if that many rows hold them.
func stacksCard(columns answer.ModelComparison, rows int) card.Card {
	const thick, thickest = 3, 9
	height := len(columns) * canvas.Clamp(rows/len(columns), 1, thick)
	growth := card.Growth{Step: len(columns), Most: thickest * len(columns), Wanted: len(columns)}
	draw := func(c canvas.Canvas) {
		pitch := max((c.H+1)/len(columns), 1)
		nameWidth, valueWidth := 0, 0
		successes := columns.Successes()
		for i, column := range columns {
			nameWidth = max(nameWidth, c.Width(column.Name)+1)
			valueWidth = max(valueWidth, c.Width(successes[i])+1)
		}
		for i, column := range columns {
			area := c.Sub(0, i*pitch, c.W, max(pitch-1, 1)) // a gap sets thick bars apart
			area.Text(0, (area.H-1)/2, column.Name, theme.Strong)
			area.Right(nameWidth+valueWidth, (area.H-1)/2, successes[i], theme.Strong)
			chart.Stack(area.Sub(nameWidth+valueWidth+1, 0, area.W, area.H), answer.OutcomeBar(column.Figures))
		}
	}
	return card.Card{
		ID: "outcomes", Title: "How tasks end", Caption: "█ right · ▒ silently wrong · ░ given up",
		LayOut: func(*canvas.Sheet, int) card.Block {
			return card.Block{Height: height, Growth: growth, Draw: draw}
		},
	}
}

// comparisonCard is both tables in one, titled by how the present settings differ.
// Without its notes, the caption says what is exact.
func comparisonCard(s *scene.Scene, columns answer.ModelComparison, rows int, withNotes bool) card.Card {
	table, outcomes, now := columns.Differences(), columns.Outcomes(), len(columns)-1
	table.Title = outcomes.Title
	if now > 0 {
		table.Title = columns.Control(now)
	}
	if now > 1 {
		table.Title = "now: " + table.Title
	}
	for i := 1; i < now; i++ {
		table.Note("%s", columns.NamedControl(i))
	}
	var captions []string
	switch {
	case withNotes:
		table.Notes = append(table.Notes, outcomes.Notes...)
	case columns.Uncertain():
		captions = []string{"draw by draw"}
	case columns.Simulated() != nil:
		captions = []string{"± is simulated"}
	default:
		captions = []string{"exact"}
	}
	if over := len(table.Rows) + len(outcomes.Rows) - rows; s.Tour != nil && over > 0 {
		minor := []engine.Figure{engine.CostPerSuccess, engine.ZeroRecovery, engine.RecoveryCost}
		outcomes = columns.Outcomes(minor[:min(over, len(minor))]...)
	}
	table.Rows = append(table.Rows, outcomes.Rows...)
	c := card.Table(table)
	c.Caption = strings.Join(append(captions, pinKeys(s)...), " · ")
	return c
}

func pinKeys(s *scene.Scene) []string {
	switch pins := len(s.Result.Baselines); {
	case s.Tour != nil, pins == 0:
		return nil
	case pins > 1:
		return []string{"tab ↑↓ baseline, e rename, x unpin it"}
	}
	return []string{"e rename, x unpin the first"}
}
