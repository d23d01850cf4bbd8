package panel

import (
	"strings"

	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// Status is the row under the panels: the pins or else the last change, and the warnings. With none of these, it tells a newcomer where to begin.
func Status(s *scene.Scene, c canvas.Canvas, isFirstView bool) {
	c = c.Sub(1, 0, c.W-2, 1)
	warnings := answer.Warnings(s.Settings)
	if len(warnings) > 0 {
		hint := canvas.Line{{Text: "  " + numfmt.Plural(len(warnings), "warning", "warnings"), Style: theme.Warning}, {Text: ": press ", Style: theme.Muted}, {Text: "!", Style: theme.Title}}
		var corner canvas.Canvas
		c, corner = c.SplitLeft(c.W - c.LineWidth(hint))
		corner.Line(0, 0, hint)
	}
	switch {
	case len(s.Result.Baselines) > 0 && s.Tour == nil && s.Project.HasModel():
		drawPins(s, c)
	case s.Last != nil && s.Tour == nil:
		const label = "Last change:"
		room := c.W - len(label) - 1
		c.Line(0, 0, canvas.Labelled(label, c.Fit(text.ShortenMiddle(s.Last.What, max(room, 2)), max(room, 0))))
	case len(warnings) > 0:
		c.Lines(0, c.Abridged(text.Shorten(warnings[0], 2*c.W), c.W, 1, theme.Warning))
	case isFirstView && s.Project.Current() == nil && s.Tour == nil:
		c.Text(0, 0, "New? T starts a tour. N describes your own agent.", theme.Muted)
	}
}

// drawPins shortens the names until all fit, and leaves out now if that is not enough.
func drawPins(s *scene.Scene, c canvas.Canvas) {
	const longestName, leastName = 28, 3
	pins := s.Result.Baselines
	var items []canvas.Line
	for letters := longestName; letters >= leastName; letters-- {
		items = canvas.EachStyled(theme.Muted, "Pins")
		for i, pin := range pins {
			item := canvas.Styled(" "+c.Fit(pin.Name, letters)+" "+answer.Roughly(pin.Figures, engine.Success)+" ", theme.Muted)
			if i == s.ChosenPin(len(pins)) {
				item[0].Style = theme.Baseline
			}
			if i == s.ChosenPin(len(pins)) && c.Profile == termenv.Ascii {
				item[0].Text = "[" + strings.TrimSpace(item[0].Text) + "]"
			}
			items = append(items, item)
		}
		items = append(items, canvas.Styled(" now "+answer.Roughly(s.Result.Figures, engine.Success), theme.Strong))
		if len(c.Flow(items, c.W, 1)) == 1 {
			break
		}
	}
	x := 0
	for i, item := range items {
		if x+c.LineWidth(item) > c.W {
			return
		}
		if i > 0 && i <= len(pins) {
			c.Sub(x, 0, c.LineWidth(item), 1).Mark(canvas.OnPin, i-1)
		}
		x = c.Line(x, 0, item) + 1
	}
}
