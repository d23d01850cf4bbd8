package tui

import (
	"fmt"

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
	titles := make([]string, len(s.views.All))
	for i, v := range s.views.All {
		if optional, is := v.(view.Optional); !is || !optional.IsEmpty(&s.scene) || i == s.views.Open {
			titles[i] = v.About().Title
		}
	}
	drawHeader(c, s.scene.Project.Name, titles, s.views.Open)
}

// drawHeader has a digit for each view that has a title. As room runs out it drops the
// tabs' padding, the product's name, and then the titles of the closed views.
// A name that is too long beside the titles is left for the sliders to show.
func drawHeader(c canvas.Canvas, name string, titles []string, open int) {
	const product = "agentodds"
	title := canvas.Line{{Text: product, Style: theme.Title}, {Text: " · ", Style: theme.Muted}, {Text: name}}
	var tabs []canvas.Line
	width := 0
	for _, form := range []tabForm{paddedTabs, tightTabs, digitsAlone} {
		tabs, width = nil, 0
		for i, title := range titles {
			tabs = append(tabs, form.tab(i+1, title, i == open))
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
		bar.Sub(x, 0, c.LineWidth(tab), 1).Mark(canvas.OnTab, i)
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
	if title == "" {
		return nil
	}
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
	if form != paddedTabs && digit > 1 {
		tab = append(canvas.Line{{Text: " "}}, tab...)
	}
	return tab
}
