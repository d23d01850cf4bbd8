package view

import (
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// comparesSets reports whether the view compares sets of runs in place of models.
// Pins and a changed setting ask about the model, and pins and a changed policy about the replay.
func comparesSets(s *scene.Scene, d scene.Draft) bool {
	if s.OnRuns(d) {
		return len(d.Project.Comparisons()) > 0 && !d.AsProject().ComparesPolicies()
	}
	asksAboutModel := len(d.Pins) > 0 && !d.Settings.Equal(d.Project.Settings)
	return len(d.Project.Comparisons()) > 0 && !asksAboutModel
}

func (*compare) IsWide(s *scene.Scene) bool { return comparesSets(s, s.Draft) }

// rowsOfSets lists their places as the table has them, with the row at which the cursor starts: the best, or else the open set.
func rowsOfSets(p project.Project) (places []int, start int) {
	if ranking := answer.RankingOf(p); ranking.Leads() {
		for _, row := range ranking.Rows {
			places = append(places, row.Set)
		}
		return places, 0
	}
	for place := range p.Sets() {
		places = append(places, place)
	}
	return places, p.Place()
}

// chosenRow also gives the place of its set.
func (v *compare) chosenRow(p project.Project) (row, place int) {
	places, start := rowsOfSets(p)
	row = canvas.Clamp(start+v.offset, 0, len(places)-1)
	return row, places[row]
}

func (v *compare) updateSets(h Host, p project.Project, msg tea.Msg) bool {
	chosen, place := v.chosenRow(p)
	_, start := rowsOfSets(p)
	switch msg.(type) {
	case Opened:
		h.Scene().InList = true
		h.Scene().Page = card.FollowCursor
	case Enter:
		h.OpenSet(place)
		_, start = rowsOfSets(h.Next().Project)
		v.offset = chosen - start
	default:
		used := list{h.Scene(), &chosen, len(p.Sets())}.update(msg)
		v.offset = chosen - start
		return used
	}
	return true
}

// layOutSets compares the chosen set with the first.
func (v *compare) layOutSets(s *scene.Scene, p project.Project, room canvas.Canvas) Layout {
	const leastWidth, usualFlips, zoomedFlips = 96, 4, 200
	chosen, place := v.chosenRow(p)
	result, flips := p.Comparisons()[max(place-1, 0)], usualFlips
	if s.Only != nil {
		flips = zoomedFlips
	}
	table, headline := answer.SetsTable(p), answer.ComparisonVerdict(result)
	if ranking := answer.RankingOf(p); ranking.Leads() {
		table, headline = ranking.Table(), ranking.Verdict()
	}
	sets := card.List(table, card.Cursor{At: chosen, Focused: s.InList})
	sets.Caption = "enter opens a set"
	cards := []card.Card{sets}
	if chart := answer.ChangesChart([]analysis.Comparison{result}); chart.Rows != nil {
		if len(p.Sets()) > 2 {
			chart.Title = room.Fit(result.Name+" against the first, "+result.Against+", in points", room.W-4)
		}
		cards = append(cards, differenceCard(chart.Title, chart.Rows[0], card.ToneStyles[answer.ComparisonTone(result.Verdict)]))
	}
	cards = append(cards, changesCard(result, room.W >= leastWidth))
	if tasks := answer.FlipsTable(result, flips); !tasks.Empty() {
		cards = append(cards, card.Table(tasks))
	}
	return underHeadline(s, room, headline, func(room canvas.Canvas) Layout { return Cards(s, room, leastWidth, cards...) })
}

// changesCard leaves out p sooner than move the verdicts to a table of their own.
func changesCard(r analysis.Comparison, withP bool) card.Card {
	changes := answer.ChangesTable(r)
	if column := slices.Index(changes.Head, "p"); !withP {
		changes.Head = slices.Delete(changes.Head, column, column+1)
		for i, row := range changes.Rows {
			changes.Rows[i].Cells = slices.Delete(row.Cells, column, column+1)
		}
	}
	return card.Table(changes)
}

// differenceCard draws the interval of the change in success, beside no change at all.
func differenceCard(title string, change doc.IntervalRow, style theme.Style) card.Card {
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
