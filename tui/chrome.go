package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

func (s screen) drawHeader(c canvas.Canvas) {
	name := s.scene.Scenario.Name
	if s.scene.Tour != nil {
		name = s.scene.Tour.Name
	}
	fitsWithTitle := func(tabs []string) bool { return len(strings.Join(tabs, ""))+c.Width(name)+14 <= c.W }
	tabs := s.tabs(true)
	if !fitsWithTitle(tabs) {
		tabs = s.tabs(false)
	}
	title, bar := c.SplitLeft(c.W - len(strings.Join(tabs, "")))
	if fitsWithTitle(tabs) {
		title.Line(1, 0, canvas.Line{{Text: "agentodds", Style: theme.Title}, {Text: " · ", Style: theme.Muted}, {Text: name}})
	} else {
		title.Sub(1, 0, title.W-2, 1).Text(0, 0, name, theme.Title)
	}
	x := 0
	for i, tab := range tabs {
		style := theme.Muted
		if i == s.views.Open {
			style = theme.Selected
		}
		bar.Sub(x, 0, len(tab), 1).Mark(canvas.OnTab, i)
		x = bar.Text(x, 0, tab, style)
	}
}

func (s screen) tabs(numbered bool) (tabs []string) {
	for i, v := range s.views.All {
		tab := " " + v.About().Title + " "
		if numbered {
			tab = fmt.Sprint(" ", i+1, tab)
		}
		tabs = append(tabs, tab)
	}
	return tabs
}

// hints pairs up keys and what they do.
func hints(words ...string) (all []keys.Hint) {
	for pair := range slices.Chunk(words, 2) {
		all = append(all, keys.Hint{Key: pair[0], Does: pair[1]})
	}
	return all
}

// keyHints lists the keys of the moment, the most needed first.
func (s screen) keyHints() []keys.Hint {
	all := hints("↑↓", "pick", "←→", "adjust", "enter", "type")
	about := s.views.Current().About()
	switch {
	case s.hints != nil:
		return s.hints
	case s.private.picker != nil:
		return nil
	case s.help:
		return hints("space", "more", "esc", "close", "q", "quit")
	case s.scene.Editing:
		all = append(all, hints("d", "chain's value", "esc", "done")...)
	case s.scene.Tour != nil:
		all = hints("space", "next", "PgUp", "back", "←→", "adjust", "r", "to the slide", "esc", "leave", "z", "zoom", "c", "contrast")
	case s.scene.InList:
		all = slices.Clone(about.ListHints)
	case about.HasRows:
		all = append(all, hints("tab", "list")...)
	}
	for _, h := range hints("p", "pin", "s", "save", "r", "reset", "u", "undo", "o", "open", "T", "tours", "z", "zoom", "?", "help", "q", "quit") {
		if !slices.ContainsFunc(all, func(other keys.Hint) bool { return other.Key == h.Key }) {
			all = append(all, h)
		}
	}
	return all
}

// drawFooter shows the prompt or the keys. A notice takes the place of the
// keys, and grows upward over the view if it is long.
func (s screen) drawFooter(whole, footer canvas.Canvas) {
	const mostNoticeLines = 4
	n := cmp.Or(s.private.status, s.private.problem)
	style, bottom := theme.Good, whole.H
	if n.bad {
		style = theme.Bad
		n.text = "✗ " + n.text
	}
	if s.private.prompt != nil {
		s.private.prompt.draw(footer)
		bottom--
	} else if n.text == "" {
		s.drawHints(footer)
	}
	lines := whole.Paragraph(n.text, whole.W-2, style)
	lines = lines[:min(len(lines), mostNoticeLines)]
	area := whole.Sub(0, bottom-len(lines), whole.W, len(lines))
	area.Clear()
	area.Sub(1, 0, area.W, area.H).Lines(0, lines)
}

// drawHints drops the least needed keys until the rest fit. The last two stay.
func (s screen) drawHints(c canvas.Canvas) {
	badge := s.private.badge
	if tasks := s.scene.Settings.Get(engine.TaskCount); !s.scene.Result.Done && float64(s.scene.Result.Simulated.Tasks) < tasks {
		badge = "simulating " + numfmt.Fixed(100*float64(s.scene.Result.Simulated.Tasks)/tasks, 0) + "%"
	}
	if badge != "" {
		c.Right(c.W, 0, " "+badge+" ", theme.Selected)
		c, _ = c.SplitLeft(c.W - c.Width(badge) - 2)
	}
	var items []canvas.Line
	for _, h := range s.keyHints() {
		items = append(items, canvas.Line{{Text: h.Key, Style: theme.Title}, {Text: " " + h.Does, Style: theme.Muted}})
	}
	for len(items) > 2 && len(c.Flow(items, c.W-1, 2)) > 1 {
		items = slices.Delete(items, len(items)-3, len(items)-2)
	}
	if lines := c.Flow(items, c.W-1, 2); lines != nil {
		c.Line(1, 0, lines[0])
	}
}
