package chart

import (
	"math"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A Funnel is an estimate whose interval narrows step by step. The interval is green above a bar, and red below it.
type Funnel struct {
	Steps []stats.Estimate
	Span  int // how many steps there is room for
	Y     doc.Axis
	Bar   float64
	// Above and Below name the two sides. Without them there is no bar.
	Above, Below string
}

// Draw puts the bar between two rows, so that each cell has one colour.
func (f Funnel) Draw(c canvas.Canvas) {
	const scaleWidth = 7
	scale, rest := c.SplitLeft(scaleWidth)
	inside, sides := rest.SplitLeft(rest.W - max(c.Width(f.Above), c.Width(f.Below)) - 3)
	rowsBelow := 0
	if f.Above != "" {
		rowsBelow = canvas.Clamp(int(math.Round(f.Y.Along(f.Bar)*float64(c.H))), 1, c.H-1)
		above := c.H - 1 - rowsBelow
		inside.Fill(0, above, inside.W, "▁", theme.Border)
		sides.Text(1, above, "▲ "+f.Above, theme.Good)
		sides.Text(1, above+1, "▼ "+f.Below, theme.Bad)
		scale.Right(scaleWidth-1, above, f.Y.Label(f.Bar), theme.Plain)
	}
	if rowsBelow < c.H-1 {
		scale.Right(scaleWidth-1, 0, f.Y.Label(f.Y.Max), theme.Muted)
	}
	scale.Right(scaleWidth-1, c.H-1, f.Y.Label(f.Y.Min), theme.Muted)
	f.drawSteps(newPlot(inside), rowsBelow)
}

func (f Funnel) drawSteps(p plot, rowsBelow int) {
	height := func(y float64) float64 {
		if y < f.Bar {
			return doc.Axis{Min: f.Y.Min, Max: f.Bar}.Along(y) * float64(rowsBelow)
		}
		return float64(rowsBelow) + doc.Axis{Min: f.Bar, Max: f.Y.Max}.Along(y)*float64(p.H-rowsBelow)
	}
	var line []doc.Point
	for x := 0; x < p.W && x*f.Span/p.W < len(f.Steps); x++ {
		step := f.Steps[min(max((x+1)*f.Span/p.W-1, x*f.Span/p.W), len(f.Steps)-1)] // the last in this column
		for row := range p.H {
			fill := theme.GreenFill
			if row < rowsBelow {
				fill = theme.RedFill
			}
			p.fillBetween(x, p.H-1-row, height(step.Low)-float64(row), height(step.High)-float64(row), fill)
		}
		point := doc.Point{X: float64(x) / float64(p.W-1), Y: height(step.Value) / float64(p.H)}
		if math.IsNaN(step.Value) {
			point.Y = step.Value
		}
		line = append(line, point)
	}
	p.line(line, overAll, theme.Strong)
}

// fillBetween fills a cell from one height in it to another. Even a sliver shows, since it holds up a verdict.
func (p plot) fillBetween(x, y int, low, high float64, fill theme.Style) {
	covered := min(high, 1) - max(low, 0)
	switch {
	case covered <= 0:
	case covered > 0.8 || p.ASCII:
		p.spot(x, y).fill = fill
		p.On(fill).Put(x, y, textures[fill], fill)
	case high < 1:
		p.Put(x, y, string(runes.LowerBlockElementFromFloat64(max(high, 0.125))), fill)
	case covered > 0.3:
		p.Put(x, y, "▀", fill)
	default:
		p.Put(x, y, "▔", fill)
	}
}
