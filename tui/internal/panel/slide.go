package panel

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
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
	const leastView, preferredView = 8, 10
	slide := s.Tour.Slides[s.Slide]
	words, style := slideWords(s, slide)
	var written, body slideBody // the slide's own words give the size, so that it holds still as a slider moves
	for _, figures := range slideFigures(s, slide.Headline, c) {
		written = arrangeSlide(c.Inside(), figures, slide.Text(s.Result), theme.Plain, 0)
		body = arrangeSlide(c.Inside(), figures, words, style, written.wordRows)
		if written.fits && written.height+2 <= c.H-stripHeight-preferredView {
			break
		}
	}
	area, below := c.SplitTop(min(written.height+2, c.H-stripHeight-leastView))
	return Placed{below, func() {
		inner := area.Box(slide.Title, true)
		area.Caption(theme.Muted, fmt.Sprintf("%d/%d", s.Slide+1, len(s.Tour.Slides)))
		body.draw(inner)
	}}
}

// A slideBody is a slide's words and figures, each in its place.
type slideBody struct {
	height, wordRows int
	fits             bool
	draw             func(canvas.Canvas)
}

// arrangeSlide puts the words beside the figures or, if that leaves them too narrow, above them.
// The words take that many rows or, for 0, as many as they need.
func arrangeSlide(c canvas.Canvas, figures figureRow, words string, style theme.Style, rows int) slideBody {
	const leastWords, longestLine, gap = 26, 110, 2
	width, height := figures.size()
	if beside := c.W - width - gap; beside >= leastWords {
		lines := c.Abridged(words, min(beside, longestLine), cmp.Or(rows, math.MaxInt), style)
		rows = max(len(lines), height)
		return slideBody{rows, rows, true, func(c canvas.Canvas) {
			figures.draw(c)
			c.Sub(width+gap, max(min(height-len(lines), c.H-len(lines)), 0)/3, c.W, c.H).Lines(0, lines)
		}}
	}
	lines := c.Abridged(words, c.W, cmp.Or(rows, math.MaxInt), style)
	rows = max(len(lines), rows)
	return slideBody{rows + 1 + height, rows, width <= c.W, func(c canvas.Canvas) {
		c.Lines(0, lines)
		figures.draw(c.Sub((c.W-width)/2, rows+1, c.W, c.H))
	}}
}

// slideWords is the slide's text only while the figures in it are the slide's.
// The number of tasks does not count, since a server may lower it.
func slideWords(s *scene.Scene, slide scenarios.Slide) (string, theme.Style) {
	written, _ := slide.Settings.With(engine.TaskCount, s.Settings.Get(engine.TaskCount))
	var changes []string
	if !written.Equal(s.Settings) { // far quicker than listing none, on every frame
		changes = answer.SlideChanges(written, s.Settings)
	}
	if len(changes) > 0 {
		return "Off the slide: " + strings.Join(changes[:min(len(changes), 6)], ", ") + ". Press r to return to it.", theme.Warning
	}
	if len(slide.Pins) > 0 && (len(s.Pins) == 0 || s.Pins[0].Name != slide.Pins[0].Name) {
		return "Off the slide: its baseline has changed. Press r to return to it.", theme.Warning
	}
	return slide.Text(s.Result), theme.Plain
}

// A labelledFigure is a number in large digits, if it has them, over the same in words.
type labelledFigure struct {
	digits chart.Figure
	style  theme.Style
	labels []canvas.Line
}

// A figureRow is figures side by side.
type figureRow struct {
	sheet   *canvas.Sheet
	figures []labelledFigure
}

// slideFigures lists the ways to show a slide's figure, from the largest to one
// in words alone. Where there is a baseline, its figure comes before.
func slideFigures(s *scene.Scene, figure engine.Figure, c canvas.Canvas) (rows []figureRow) {
	const doubleHeight, doubleWidth, leastWords = 32, 110, 40
	now := headlineOf(s.Result, figure, theme.Title, "")
	choices := [][]labelledFigure{{now}}
	if b := s.Baseline(); b != nil {
		before := headlineOf(b.Result, figure, theme.Second, text.Shorten(b.Name, 12))
		if tone := answer.ChangeOf(figure, b.Source(figure), s.Result.Source(figure)).Tone(); tone != doc.Muted {
			now.style = card.ToneStyles[tone]
		}
		arrow := labelledFigure{digits: chart.Figure{Text: "→"}, style: theme.Muted}
		choices = [][]labelledFigure{{before, arrow, now}, {now}}
	}
	for _, figures := range choices {
		if c.H >= doubleHeight && c.W >= doubleWidth {
			rows = append(rows, figureRow{c.Sheet, doubled(figures)})
		}
		rows = append(rows, figureRow{c.Sheet, figures})
	}
	if width, _ := rows[len(rows)-1].size(); width+leastWords <= c.Inside().W {
		return rows
	}
	now.digits = chart.Figure{}
	return append(rows, figureRow{c.Sheet, []labelledFigure{now}})
}

func doubled(figures []labelledFigure) (large []labelledFigure) {
	for _, f := range figures {
		f.digits.Double = true
		large = append(large, f)
	}
	return large
}

// headlineOf labels a figure with a baseline's name or, if that is empty, with what it is.
func headlineOf(r *engine.Result, figure engine.Figure, style theme.Style, baseline string) labelledFigure {
	source := r.Source(figure)
	value := figure.Format(source.Of(figure).Value)
	if !figure.IsShare() {
		value = numfmt.Short(source.Of(figure).Value)
	}
	label := canvas.Line{{Text: value, Style: theme.Strong}, {Text: " " + strings.ToLower(figure.Title()), Style: theme.Muted}}
	if baseline != "" {
		label[1].Text = " " + baseline
	}
	f := labelledFigure{chart.Figure{Text: value}, style, []canvas.Line{label}}
	if written := answer.RangeOf(source, figure); source.Uncertain() {
		f.labels = append(f.labels, canvas.Styled("range "+cmp.Or(written, "as narrow"), theme.Warning))
	} else if source.Basis(figure) == stats.Simulated {
		f.labels = append(f.labels, canvas.Styled(strings.TrimSpace("simulated "+answer.Margin(figure, source.Of(figure))), theme.Muted))
	}
	return f
}

func (f labelledFigure) size(sheet *canvas.Sheet) (width, digitsHeight int) {
	width, digitsHeight = f.digits.Size(sheet.ASCII)
	for _, label := range f.labels {
		width = max(width, sheet.LineWidth(label))
	}
	return width, digitsHeight
}

// gap follows the size of the digits.
func (r figureRow) gap() int {
	if r.figures[0].digits.Double {
		return 4
	}
	return 1
}

func (r figureRow) size() (width, height int) {
	for _, f := range r.figures {
		wide, high := f.size(r.sheet)
		width += wide + r.gap()
		height = max(height, high+len(f.labels))
	}
	return width - r.gap(), height
}

func (r figureRow) draw(c canvas.Canvas) {
	for _, f := range r.figures {
		wide, high := f.size(r.sheet)
		f.digits.Draw(c, f.style)
		c.Lines(high, f.labels)
		_, c = c.SplitLeft(wide + r.gap())
	}
}
