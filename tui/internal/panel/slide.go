package panel

import (
	"fmt"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// Placed is a panel that has taken its rows from the top of a canvas.
type Placed struct {
	Below canvas.Canvas
	Draw  func()
}

// LayOutSlide places the tour's slide.
func LayOutSlide(s *scene.Scene, c canvas.Canvas) Placed {
	const leastView, leastWords = 8, 40
	slide := s.Tour.Slides[s.Slide]
	figure, labels := slideHeadline(s.Result, slide.Headline)
	big := chart.Figure{Text: figure, Double: c.H >= 32 && c.W >= 110}
	bigWidth, bigHeight := big.Size(c.ASCII)
	if bigWidth > c.W-4-leastWords {
		bigWidth, bigHeight = 0, 0
	}
	indent := max(bigWidth, c.LineWidth(labels[0]), 18) + 2
	words, style := slideWords(s, slide)
	lines := c.Paragraph(words, min(c.W-4-indent, 100), style)
	area, below := c.SplitTop(min(max(len(lines), bigHeight+len(labels))+2, c.H-stripHeight-leastView))
	return Placed{below, func() {
		inner := area.Box(slide.Title, true)
		area.Caption(theme.Muted, fmt.Sprintf("%d/%d", s.Slide+1, len(s.Tour.Slides)))
		if bigHeight > 0 {
			big.Draw(inner, theme.Title)
		}
		inner.Lines(bigHeight, labels)
		inner.Sub(indent, 0, inner.W, inner.H).Lines(0, lines)
	}}
}

func slideHeadline(r *engine.Result, figure engine.Figure) (value string, labels []canvas.Line) {
	source := r.Source(figure)
	value = figure.Format(source.Of(figure).Value)
	if !figure.IsShare() {
		value = numfmt.Short(source.Of(figure).Value)
	}
	labels = []canvas.Line{{{Text: value, Style: theme.Strong}, {Text: " " + strings.ToLower(figure.Title()), Style: theme.Muted}}}
	if !source.Exact() {
		labels = append(labels, canvas.Styled(strings.TrimSpace("simulated "+report.Margin(figure, source.Of(figure))), theme.Muted))
	}
	return value, labels
}

// slideWords is the slide's text only while the figures in it are the slide's.
// The number of tasks does not count, since a server may lower it.
func slideWords(s *scene.Scene, slide scenarios.Slide) (string, theme.Style) {
	written, _ := slide.Settings.With(engine.TaskCount, s.Settings.Get(engine.TaskCount))
	if changes := report.SlideChanges(written, s.Settings); len(changes) > 0 {
		return "Off the slide: " + strings.Join(changes[:min(len(changes), 6)], ", ") + ". Press r to return to it.", theme.Warning
	}
	if len(slide.Pins) > 0 && (len(s.Pins) == 0 || s.Pins[0].Name != slide.Pins[0].Name) {
		return "Off the slide: its baseline has changed. Press r to return to it.", theme.Warning
	}
	return slide.Text(s.Result), theme.Plain
}
