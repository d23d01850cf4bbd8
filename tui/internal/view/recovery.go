package view

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/report"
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
	var cards []card.Card
	for _, section := range slices.Concat([]report.Section{report.Objectives(r)}, report.Recovery(r), []report.Section{report.Observed(s.Project.Observed, r)}) {
		switch {
		case section.Empty():
		case section.ID == "hops" && r.Figures.Hops != nil:
			cards = append(cards, hopsCard(section.ID, s))
		case section.ID == "passes":
			cards = append(cards, passesCard(section.ID, s))
		default:
			cards = append(cards, card.Table(section))
		}
	}
	return underHeadline(s, room, report.RecoveryVerdict(r.Figures), func(room canvas.Canvas) Layout { return Cards(s, room, 39, cards...) })
}

func hopsCard(id string, s *scene.Scene) card.Card {
	hops := report.HopsChart(s.Result.Figures)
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

func passesCard(id string, s *scene.Scene) card.Card {
	f := s.Result.Figures
	passes, most := report.PassesChart(f, s.Project.Observed), len(f.PassAll)
	return card.Chart(id, passes.Title, 9, func(c canvas.Canvas) {
		all, atLeastOne := report.Passes(f, most)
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
