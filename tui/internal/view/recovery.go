package view

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// recovery shows what recovery hides, and what it costs.
type recovery struct{}

func (*recovery) About() About { return About{Title: "Recovery"} }

func (*recovery) Update(Host, tea.Msg) bool { return false }

func (*recovery) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	r := s.Result
	section := answer.Recovery(s.Project.Observed, r)
	all := doc.Section{}
	all.Add(answer.Objectives(r))
	all.Blocks = append(all.Blocks, section.Blocks...)
	all.Add(answer.Observed(s.Project.Observed, r))
	var cards []card.Card
	for _, block := range all.Blocks {
		switch chart := block.Chart.(type) {
		case doc.Columns:
			cards = append(cards, hopsCard(block.Table.ID, chart, s))
		case doc.Lines:
			cards = append(cards, passesCard(block.Table.ID, chart, r.Figures))
		default:
			cards = append(cards, card.Table(block.Table))
		}
	}
	return underHeadline(s, room, section.Lead[0], func(room canvas.Canvas) Layout { return Cards(s, room, 39, cards...) })
}

func hopsCard(id string, hops doc.Columns, s *scene.Scene) card.Card {
	return card.Chart(id, hops.Title, 7, func(c canvas.Canvas) {
		above, key := c.SplitTop(c.H - 1)
		chart.Columns(above, hops)
		legend := "% of successes, by recovery actions"
		if s.Result.Figures.Uncertain() {
			legend = "% of successes, at the sliders"
		}
		key.Text(0, 0, legend, theme.Muted)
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
			{{Text: ofAll, Style: theme.Accent}, {Text: all}},
			{{Text: ofOne, Style: theme.Good}, {Text: atLeastOne}},
		}, c.W, 3)
		above, below := c.SplitTop(c.H - len(key))
		chart.Lines(above, passes)
		below.Lines(0, key)
	})
}
