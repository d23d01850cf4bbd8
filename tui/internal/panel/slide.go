package panel

import (
	"fmt"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// Placed is a panel that has taken its rows from the top of a canvas.
type Placed struct {
	Below canvas.Canvas
	Draw  func()
}

// LayOutSlide places the tour's slide, with the largest figures that leave the view its room.
func LayOutSlide(s *scene.Scene, c canvas.Canvas) Placed {
	const leastView, viewAtEase = 8, 10
	slide := s.Tour.Slides[s.Slide]
	words, style := slideWords(s, slide)
	var body slideBody
	for _, figures := range slideFigures(s, slide.Headline, c) {
		body = arrangeSlide(c.Inside(), figures, words, style)
		if body.fits && body.height+2 <= c.H-stripHeight-viewAtEase {
			break
		}
	}
	area, below := c.SplitTop(min(body.height+2, c.H-stripHeight-leastView))
	return Placed{below, func() {
		inner := area.Box(slide.Title, true)
		area.Caption(theme.Muted, fmt.Sprintf("%d/%d", s.Slide+1, len(s.Tour.Slides)))
		body.draw(inner)
	}}
}

// A slideBody is a slide's words and figures, each in its place.
type slideBody struct {
	height int
	fits   bool
	draw   func(canvas.Canvas)
}

// arrangeSlide puts the words beside the figures or, if that leaves them too narrow, above them.
func arrangeSlide(c canvas.Canvas, figures figureRow, words string, style theme.Style) slideBody {
	const leastWords, longestLine, gap = 26, 110, 2
	width, height := figures.size()
	if beside := c.W - width - gap; beside >= leastWords {
		lines := c.Paragraph(words, min(beside, longestLine), style)
		return slideBody{max(len(lines), height), true, func(c canvas.Canvas) {
			figures.draw(c)
			c.Sub(width+gap, max(min(height-len(lines), c.H-len(lines)), 0)/3, c.W, c.H).Lines(0, lines)
		}}
	}
	lines := c.Paragraph(words, c.W, style)
	return slideBody{len(lines) + 1 + height, width <= c.W, func(c canvas.Canvas) {
		c.Lines(0, lines)
		figures.draw(c.Sub((c.W-width)/2, len(lines)+1, c.W, c.H))
	}}
}

// slideWords is the slide's text only while the figures in it are the slide's.
// The number of tasks does not count, since a server may lower it.
func slideWords(s *scene.Scene, slide scenarios.Slide) (string, theme.Style) {
	written, _ := slide.Settings.With(engine.TaskCount, s.Settings.Get(engine.TaskCount))
	if changes := answer.SlideChanges(written, s.Settings); len(changes) > 0 {
		return "Off the slide: " + strings.Join(changes[:min(len(changes), 6)], ", ") + ". Press r to return to it.", theme.Warning
	}
	if len(slide.Pins) > 0 && (len(s.Pins) == 0 || s.Pins[0].Name != slide.Pins[0].Name) {
		return "Off the slide: its baseline has changed. Press r to return to it.", theme.Warning
	}
	return slide.Text(s.Result), theme.Plain
}
