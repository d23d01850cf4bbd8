package chart

import (
	"math"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A rowScale puts round values, or multiples of the limit, at the edges between rows. A label is that of its row's lower edge.
type rowScale struct {
	tick        float64
	rowsPerTick int
	limitHalves int // the height of the limit in half rows; 0 if it is not drawn
}

func newRowScale(p doc.Panel, peak float64, rows int) rowScale {
	const tooFarAbove = 5 // times the peak, at which a limit would leave nothing to see
	if p.Shares {
		return rowScale{tick: 1, rowsPerTick: rows}
	}
	if p.Limit == 0 || p.Limit > tooFarAbove*peak || peak > 2*p.Limit*float64(rows) {
		tick := doc.RoundUp(max(peak, 1e-3) / float64(min(rows, 2+rows/4)))
		return rowScale{tick: tick, rowsPerTick: canvas.Clamp(int(float64(rows)*tick/max(peak, tick)), 1, rows-1)}
	}
	// A limit of a few rows may lie in the middle of one, or the picture could take only half of its room.
	const mostOddHalves = 5
	halves := canvas.Clamp(int(2*float64(rows)*p.Limit/max(peak, p.Limit)), 2, 2*(rows-1))
	if halves%2 == 1 && halves <= mostOddHalves {
		return rowScale{tick: 2 * p.Limit, rowsPerTick: halves, limitHalves: halves}
	}
	return rowScale{tick: p.Limit, rowsPerTick: halves / 2, limitHalves: halves / 2 * 2}
}

func (s rowScale) rows(value float64) float64 { return value / s.tick * float64(s.rowsPerTick) }

func (s rowScale) drawLabels(c canvas.Canvas, p doc.Panel) {
	label := func(row int, text string, style theme.Style) { c.Right(c.W-1, c.H-1-row, c.Fit(text, c.W-1), style) }
	if p.Shares {
		label(0, "0%", theme.Muted)
		label(c.H-1, "100%", theme.Muted)
		return
	}
	for ticks := 0; ticks*s.rowsPerTick < c.H; ticks++ {
		label(ticks*s.rowsPerTick, shortLabel(float64(ticks)*s.tick), theme.Muted)
	}
	if s.limitHalves > 0 { // its line may be hidden all along
		label(s.limitHalves/2, shortLabel(p.Limit), theme.Strong)
		s.drawLimit(c.Sub(c.W-1, 0, 1, c.H))
	}
}

func shortLabel(value float64) string {
	switch {
	case value >= 1e6:
		return numfmt.Short(numfmt.Significant(value/1e6, 3)) + "M"
	case value >= 1e5:
		return numfmt.Short(numfmt.Significant(value/1e3, 3)) + "k"
	}
	return numfmt.Short(numfmt.Significant(value, 4))
}

func (s rowScale) limitGlyph(c canvas.Canvas) string {
	switch {
	case c.ASCII:
		return "="
	case s.limitHalves%2 == 1:
		return "─"
	}
	return "▁"
}

func (s rowScale) drawLimit(column canvas.Canvas) {
	if y := column.H - 1 - s.limitHalves/2; s.limitHalves > 0 && column.Blank(0, y, 1) {
		column.Put(0, y, s.limitGlyph(column), theme.Strong)
	}
}

var eighths = []string{"", "▁", "▂", "▃", "▄", "▅", "▆", "▇"}

// drawStack gives each cell to the layer that has most of it. The top one is filled in part, or has a mark if the stack goes on.
func (s rowScale) drawStack(column canvas.Canvas, p doc.Panel, tops []float64) {
	total := s.rows(tops[len(tops)-1])
	for row := 0; row < column.H && float64(row) < total-1e-9; row++ {
		layer, most := s.widestIn(row, tops)
		glyph, filled := layerGlyph(layer, len(tops)), total-float64(row)
		if layer == 0 && filled <= 1+1e-9 {
			filled = most
		}
		switch parts := max(int(math.Round(8*filled)), 1); {
		case row == column.H-1 && filled > 1.5:
			glyph = "▲"
		case parts >= len(eighths):
		case layer == 0 || column.Colours && !column.ASCII: // a part of a cell has only its colour to tell its layer
			glyph = eighths[parts]
		case filled < 0.5 && row > 0:
			continue
		}
		column.Put(0, column.H-1-row, glyph, styles[p.Layers[layer].Tone])
	}
}

// widestIn returns the layer that has most of a row, and how much of it.
func (s rowScale) widestIn(row int, tops []float64) (layer int, most float64) {
	from := 0.0
	for i, top := range tops {
		if part := min(s.rows(top), float64(row+1)) - max(from, float64(row)); part > most {
			layer, most = i, part
		}
		from = s.rows(top)
	}
	return layer, most
}

// drawBehind draws the other run where it is higher than this one. Where it is lower, its line shows through all but the first layer.
func (s rowScale) drawBehind(column canvas.Canvas, level float64, tops []float64) {
	rowOf := func(value float64) int { return min(int(math.Ceil(s.rows(value)-1e-9)), column.H) - 1 }
	top := rowOf(level)
	layer, _ := s.widestIn(top, tops)
	if y := column.H - 1 - top; column.Blank(0, y, 1) || layer > 0 && top < rowOf(tops[len(tops)-1]) {
		column.Put(0, y, "╌", theme.Second)
	}
	for y := column.H - top; y < column.H; y++ {
		if column.Blank(0, y, 1) {
			column.Put(0, y, "·", theme.Second)
		}
	}
}
