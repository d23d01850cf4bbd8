package panel

import (
	"cmp"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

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
	const doubleHeight, doubleWidth = 32, 110
	now := headlineOf(s.Result, figure, theme.Title, "")
	choices := [][]labelledFigure{{now}}
	if b := s.Baseline(); b != nil {
		before := headlineOf(b.Result, figure, theme.Second, text.Shorten(b.Name, 12))
		arrow := labelledFigure{digits: chart.Figure{Text: "→"}, style: theme.Muted}
		choices = [][]labelledFigure{{before, arrow, now}, {now}}
	}
	for _, figures := range choices {
		if c.H >= doubleHeight && c.W >= doubleWidth {
			rows = append(rows, figureRow{c.Sheet, doubled(figures)})
		}
		rows = append(rows, figureRow{c.Sheet, figures})
	}
	if last := rows[len(rows)-1]; last.leavesRoom(c) {
		return rows
	}
	now.digits = chart.Figure{}
	return append(rows, figureRow{c.Sheet, []labelledFigure{now}})
}

func (r figureRow) leavesRoom(c canvas.Canvas) bool {
	const leastWords = 40
	width, _ := r.size()
	return width+leastWords <= c.Inside().W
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
