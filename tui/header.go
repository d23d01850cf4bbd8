package tui

import (
	"fmt"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
	"github.com/agentodds/agentodds/tui/internal/view"
)

func (s screen) drawHeader(c canvas.Canvas) {
	if tour := s.scene.Tour; tour != nil {
		place := fmt.Sprintf("  %d/%d", s.scene.Slide+1, len(tour.Slides))
		c.Right(c.W-2, 0, c.Fit(tour.Name, c.W/2)+place, theme.Muted)
		return
	}
	name := s.scene.Project.Name
	if s.scene.OnRuns(s.scene.Draft) && s.views.Current().About().Title != view.RunsTitle {
		name = s.scene.Project.RunsName()
		if sets := len(s.scene.Project.Sets()); sets > 1 {
			name += ", " + numfmt.Count(sets) + " agents"
		}
	}
	drawHeader(c, name, s.tabs())
}

// A tab stands for the view at that index.
type tab struct {
	index  int
	title  string
	isOpen bool
}

// tabs has Replay next to Runs. The views of recorded runs have only their own, and Compare.
func (s screen) tabs() (tabs []tab) {
	const allTabsFrom = 90 // narrower, the model's views would lose their titles
	runs, replay := s.views.Named(view.RunsTitle), s.views.Named(view.ReplayTitle)
	order := []int{runs, replay, s.views.Named(view.CompareTitle)}
	if !s.scene.OnRuns(s.scene.Draft) {
		order = nil
		for i := range s.views.All {
			if i != replay {
				order = append(order, i)
			}
			if i == runs && (s.display.width >= allTabsFrom || s.views.Open == replay) {
				order = append(order, replay)
			}
		}
	}
	for _, i := range order {
		v := s.views.All[i]
		if optional, is := v.(view.Optional); !is || !optional.IsEmpty(&s.scene) || i == s.views.Open {
			tabs = append(tabs, tab{i, v.About().Title, i == s.views.Open})
		}
	}
	return tabs
}

// drawHeader has a digit for each tab. As room runs out it drops the
// tabs' padding, the product's name, and then the titles of the closed views.
// A name that is too long beside the titles is left for the sliders to show.
func drawHeader(c canvas.Canvas, name string, all []tab) {
	const product = "agentodds"
	title := canvas.Line{{Text: product, Style: theme.Title}, {Text: " · ", Style: theme.Muted}, {Text: name}}
	var tabs []canvas.Line
	width := 0
	for _, form := range []tabForm{paddedTabs, tightTabs, digitsAlone} {
		tabs, width = nil, 0
		for i, one := range all {
			tabs = append(tabs, form.tab(one.index+1, one.title, one.isOpen))
			if form != paddedTabs && i > 0 {
				tabs[i] = append(canvas.Line{{Text: " "}}, tabs[i]...)
			}
			width += c.LineWidth(tabs[i])
		}
		if room := c.W - width; room-2 >= c.LineWidth(title) || form != paddedTabs && room-1 >= len(product) {
			break
		}
	}
	left, bar := c.SplitLeft(c.W - width)
	switch {
	case c.LineWidth(title) <= left.W-2:
	case c.Width(name) < left.W:
		title = canvas.Styled(name, theme.Title)
	default:
		title = title[:1]
		c.Unplaced = name
	}
	left.Line(min(left.W-c.LineWidth(title)-1, 1), 0, title)
	x := 0
	for i, tab := range tabs {
		bar.Sub(x, 0, c.LineWidth(tab), 1).Mark(canvas.OnTab, all[i].index)
		x = bar.Line(x, 0, tab)
	}
}

type tabForm int

const (
	paddedTabs tabForm = iota
	tightTabs
	digitsAlone
)

func (form tabForm) tab(digit int, title string, open bool) canvas.Line {
	tab := canvas.Line{{Text: fmt.Sprint(digit), Style: theme.Title}, {Text: " " + title, Style: theme.Muted}}
	if form == digitsAlone && !open {
		tab[1].Text = ""
	}
	if form == paddedTabs {
		tab[0].Text = " " + tab[0].Text
		tab[1].Text += " "
	}
	if open {
		tab = canvas.Styled(tab[0].Text+tab[1].Text, theme.Selected)
	}
	return tab
}
