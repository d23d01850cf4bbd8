package panel

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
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

// LayOutSlide places the slide's title and words, with the largest figures that leave the view its room.
func LayOutSlide(s *scene.Scene, c canvas.Canvas) Placed {
	const leastView, preferredView, margin = 8, 11, 2
	slide, inside := s.Tour.Slides[s.Slide], c.Sub(margin, 0, c.W-2*margin, c.H)
	title, content := c.Abridged(slide.Title, inside.W, 3, theme.Title), modelSlide
	if s.OnRuns(s.Draft) {
		content = policySlide
	}
	top, shown := len(title), content(s, slide)
	var written, body slideBody // the slide's own words give the size, so that it holds still as a slider moves
	for _, figures := range shown.figureRows(c) {
		written = arrangeSlide(inside, figures, shown.own, theme.Plain, 0)
		body = arrangeSlide(inside, figures, shown.words, shown.style, written.wordRows)
		if written.fits && top+written.height <= c.H-preferredView {
			break
		}
	}
	height := min(top+written.height, c.H-leastView)
	_, below := c.SplitTop(height)
	return Placed{below, func() {
		inside.Lines(0, title)
		body.draw(inside.Sub(0, top, inside.W, height-top))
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

// figureRows lists the ways to show a slide's figure, from the largest to one
// in words alone. Where there is a baseline, its figure comes before.
func (s slideContent) figureRows(c canvas.Canvas) (rows []figureRow) {
	const doubleHeight, doubleWidth, leastWords = 32, 110, 40
	now := s.now
	choices := [][]labelledFigure{{now}}
	if s.before != nil {
		if s.change != doc.Muted && s.before.digits != now.digits {
			now.style = card.ToneStyles[s.change]
		}
		arrow := labelledFigure{digits: chart.Figure{Text: "→"}, style: theme.Muted}
		choices = [][]labelledFigure{{*s.before, arrow, now}, {now}}
	}
	for _, figures := range choices {
		figures = withoutRepeats(figures, s.words, c.ASCII)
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

// withoutRepeats takes a figure out of its label, where the large digits and the words both have it.
func withoutRepeats(figures []labelledFigure, words string, ascii bool) []labelledFigure {
	figures = slices.Clone(figures)
	for i, f := range figures {
		if !ascii && f.labels != nil && strings.Contains(words, f.digits.Text) {
			figures[i].labels = slices.Concat([]canvas.Line{canvas.Styled(strings.TrimSpace(f.labels[0][1].Text), theme.Muted)}, f.labels[1:])
		}
	}
	return figures
}

func doubled(figures []labelledFigure) (large []labelledFigure) {
	for _, f := range figures {
		f.digits.Double = true
		large = append(large, f)
	}
	return large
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
