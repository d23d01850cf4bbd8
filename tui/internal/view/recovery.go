package view

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/panel"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// recovery shows what recovery hides, and what it costs.
type recovery struct{}

func (*recovery) About() About { return About{Title: "Recovery", LeadsWithSuccess: true} }

func (*recovery) Update(Host, tea.Msg) bool { return false }

// LayOut leads with one panel. The details are on the pages after it, and a tall window has the main ones below it too.
func (*recovery) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	const leastWidth = 39
	cards := detailCards(s)
	if s.Only != nil {
		return Cards(s, room, leastWidth, cards...)
	}
	panels := panelsOf(cards)
	lead, shown := splitRecovery(room)
	below := slices.DeleteFunc(slices.Clone(cards), func(c card.Card) bool { return shown[c.ID].H == 0 })
	cards = slices.DeleteFunc(cards, func(c card.Card) bool { return shown[c.ID].H > 0 || c.ID == "hops" || c.ID == "reported" }) // the lead has those two
	layout := Layout{Panels: panels, Pages: 1, Draw: func() {
		drawRecovery(s, lead, len(cards) > 0)
		for _, c := range below {
			c.DrawIn(shown[c.ID])
		}
	}}
	if len(cards) == 0 {
		return layout
	}
	page := card.Flow(room, leastWidth, cards, max(s.Page-1, 0)).After(1)
	layout.Pages = page.Of
	if s.Page > 0 {
		layout.Page = page.Number
		layout.Draw = func() { page.Draw(pageKeys(s)) }
	}
	return layout
}

// splitRecovery gives the details fixed places, by their ids, where there is the room.
func splitRecovery(room canvas.Canvas) (lead canvas.Canvas, details map[string]canvas.Canvas) {
	const leastHeight, leastWidth, leadRows = 50, 100, 24
	if room.H < leastHeight || room.W < leastWidth {
		return room, nil
	}
	lead, below := room.SplitTop(leadRows)
	left, right := below.SplitLeft(below.W / 2)
	cost, rungs := left.SplitTop(left.H / 2)
	spread, rest := right.SplitTop(10)
	passes, horizons := rest.SplitTop(rest.H - 5)
	return lead, map[string]canvas.Canvas{"cost": cost, "rungs": rungs, "spread": spread, "passes": passes, "horizons": horizons}
}

// drawRecovery has three figures, how many recoveries a success took, and the lesser figures.
func drawRecovery(s *scene.Scene, c canvas.Canvas, hasDetails bool) {
	r, basis := s.Result, stats.Exact
	if r.Figures.Basis(engine.RecoveryCost) != stats.Exact {
		basis = stats.Simulated
	}
	picture := panel.OutcomeBox(s, c, "Recovery", basis)
	if hasDetails {
		hint(s, c, "] details")
	}
	if !s.OnStage() { // a slide has its own figure
		picture = drawRecoveryFigures(r, picture)
	}
	if r.Figures.Hops == nil {
		chart.Columns(picture, doc.Columns{Segments: answer.OutcomeBar(r.Figures)})
	} else {
		chart.Columns(picture.Sub(0, 0, picture.W, picture.H-1), answer.HopsChart(r.Figures))
		picture.Text(0, picture.H-1, picture.Fit(hopsLegend(r.Figures), picture.W), theme.Muted)
	}
}

func hopsLegend(f *engine.Figures) string {
	if f.Uncertain() {
		return "% of successes, at the sliders"
	}
	if f.Exact() && f.HopsBasis() == stats.Simulated {
		return "% of simulated successes, by recoveries"
	}
	return "% of successes, by recoveries"
}

func detailCards(s *scene.Scene) (cards []card.Card) {
	r := s.Result
	var first doc.Section
	first.Add(answer.Observed(s.Project.Observed, r), answer.Objectives(r))
	for _, block := range append(first.Blocks, answer.Recovery(s.Project.Observed, r).Blocks...) {
		switch chart := block.Chart.(type) {
		case doc.Columns:
			cards = append(cards, hopsCard(block.Table.ID, chart, s))
		case doc.Lines:
			cards = append(cards, passesCard(block.Table.ID, chart, r.Figures))
		default:
			cards = append(cards, card.Table(block.Table))
		}
	}
	return cards
}

func hopsCard(id string, hops doc.Columns, s *scene.Scene) card.Card {
	return card.Chart(id, hops.Title, 7, func(c canvas.Canvas) {
		above, key := c.SplitTop(c.H - 1)
		chart.Columns(above, hops)
		key.Text(0, 0, key.Fit(hopsLegend(s.Result.Figures), key.W), theme.Muted)
	})
}

func passesCard(id string, passes doc.Lines, f *engine.Figures) card.Card {
	most := len(f.PassAll)
	return card.Chart(id, passes.Title, 9, func(c canvas.Canvas) {
		all, atLeastOne := answer.Passes(f, most)
		ofAll, ofOne := fmt.Sprintf("pass^%d, all %[1]d succeed: ", most), fmt.Sprintf("pass@%d, at least one: ", most)
		if f.Uncertain() { // the chart's labels say what they are, and the ranges need the room
			ofAll, ofOne = fmt.Sprintf("pass^%d: ", most), fmt.Sprintf("pass@%d: ", most)
		}
		key := c.Flow([]canvas.Line{
			{{Text: ofAll, Style: theme.Muted}, {Text: all}},
			{{Text: ofOne, Style: theme.Good}, {Text: atLeastOne}},
		}, c.W, 3)
		above, below := c.SplitTop(c.H - len(key))
		chart.Lines(above, passes)
		below.Lines(0, key)
	})
}

// drawRecoveryFigures has the main ones above the rows that it returns, and the lesser below.
func drawRecoveryFigures(r *engine.Result, c canvas.Canvas) canvas.Canvas {
	const figureRows, factRows = 6, 2
	figures, rest := c.SplitTop(figureRows)
	for i, lead := range answer.RecoveryLeads(r) {
		area, style := figures.Sub(i*figures.W/3, 0, figures.W/3-1, figures.H), theme.Strong
		if i == 0 {
			style = panel.SuccessStyle(r)
		}
		digits := chart.Figure{Text: lead.Digits}
		if wide, high := digits.Size(c.ASCII); wide <= area.W {
			digits.Draw(area, style)
			_, area = area.SplitTop(high)
		}
		y := area.Lines(0, area.Abridged(lead.Stated, area.W, 2, theme.Strong))
		area.Lines(y, area.Abridged(lead.Of, area.W, max(area.H-y, 1), theme.Muted))
	}

	var items []canvas.Line
	for _, fact := range answer.RecoveryFacts(r) {
		items = append(items, canvas.Labelled(fact.Cells[0], fact.Cells[1]))
	}
	facts := c.Flow(items, rest.W, 3)
	rows := factRows + min(rest.H/12, 1)
	picture, below := rest.SplitTop(rest.H - rows)
	below.Lines(max(rows-len(facts), 0), facts[:min(len(facts), rows)])
	return picture
}
