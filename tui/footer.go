package tui

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/bubbles/key"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// keyHints lists the keys of the moment, the most needed first.
func (s screen) keyHints() []key.Binding {
	all := keys.Hints("↑↓", "pick", "←→", "adjust", "enter", s.enterHint())
	about := s.views.Current().About()
	switch {
	case s.hints != nil:
		return s.hints
	case s.private.picker != nil:
		return keys.Hints("↑↓", "pick", "enter", "choose", "esc", "close")
	case s.help:
		return keys.Hints("↑↓", "scroll", "space", "more", "esc", "close", "q", "quit")
	case s.scene.Editing:
		all = append(all, keys.Hints("esc", "done", "/", "find", "d", "like other steps")...)
	case s.scene.InList, s.scene.OnRuns(s.scene.Draft):
		all = slices.Clone(about.ListHints)
	case about.HasRows:
		all = append(all, keys.Hints("tab", "list")...)
	}
	for _, h := range keys.Hints("p", "pin", "s", "save", "u", "undo", "/", "find", "?", "help", "q", "quit") {
		if !slices.ContainsFunc(all, func(other key.Binding) bool { return other.Help().Key == h.Help().Key }) {
			all = append(all, h)
		}
	}
	return all
}

func (s screen) enterHint() string {
	switch {
	case s.scene.Focus.IsHeading():
		return "fold"
	case s.scene.Cycles(s.scene.Focus):
		return "change"
	}
	return "type"
}

// drawFooter shows the prompt or the keys. A notice takes the place of the
// keys, and grows upward over the view if it is long.
func (s screen) drawFooter(whole, footer canvas.Canvas) {
	const mostNoticeLines = 4
	n := cmp.Or(s.private.status, s.private.opening.notice(), s.private.problem)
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

// drawHints drops the least needed keys until the rest fit. The last three stay. The stage has none.
func (s screen) drawHints(c canvas.Canvas) {
	const progressWidth = 28
	isClean := s.scene.OnStage() && s.private.picker == nil && !s.help && len(s.hints) == 0
	if underWay := s.progress(); underWay.Stage != "" && !s.scene.OnStage() && !s.scene.OnRuns(s.scene.Draft) {
		var corner canvas.Canvas
		c, corner = c.SplitLeft(c.W - progressWidth - 1)
		chart.Progress(corner.Sub(1, 0, progressWidth-1, 1), underWay)
	} else if badge := cmp.Or(s.private.badge, s.scene.Project.Status().Badge); badge != "" {
		c.Right(c.W, 0, " "+badge+" ", theme.Selected)
		c, _ = c.SplitLeft(c.W - c.Width(badge) - 2)
	}
	if isClean && s.private.hasNotes {
		s.drawNotes(c)
	}
	if isClean {
		return
	}
	help, hints := keys.Help(), s.keyHints()
	width := func() (columns int) {
		for _, h := range hints {
			columns += c.Width(h.Help().Key + " " + h.Help().Desc + help.ShortSeparator)
		}
		return columns - len(help.ShortSeparator)
	}
	for kept := 3; len(hints) > kept && width() > c.W-1; {
		hints = slices.Delete(hints, len(hints)-kept-1, len(hints)-kept)
	}
	c.Sub(1, 0, c.W, 1).Component(help.ShortHelpView(hints))
}

// progress is that of long work, in a word that fits the footer. It is zero if none is under way.
func (s screen) progress() engine.Progress {
	r := s.scene.Result
	switch tasks := s.scene.Settings.Get(engine.TaskCount); {
	case r.Progress.Stage == engine.Waiting:
		return r.Progress
	case !r.Done && float64(r.Simulated.Tasks) < tasks && r.Figures.Load() == nil:
		return engine.Progress{Stage: "simulating", Fraction: float64(r.Simulated.Tasks) / tasks}
	case r.Progress.Fraction > 0:
		return engine.Progress{Stage: "working", Fraction: r.Progress.Fraction}
	}
	return engine.Progress{}
}
