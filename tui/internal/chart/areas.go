package chart

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

const labelsWidth = 7

// Areas draws the panels as far as that time. Where rows are few, it leaves out the second, and then the third.
func Areas(c canvas.Canvas, a doc.Areas, until float64) {
	const leastRowsEach = 3
	panels, others := slices.Clone(a.Panels), 1+min(len(a.Spells), 1)
	for len(panels) > 1 && c.H-others < leastRowsEach*len(panels)+1 {
		panels = slices.Delete(panels, 1, 2)
	}
	_, right := c.SplitLeft(labelsWidth)
	if right.W < 2 || len(panels) == 0 {
		return
	}
	columns := newTimeColumns(a, right.W, until)
	above, _ := c.SplitTop(c.H - others)
	for i, rows := range panelRows(above.H, panels) {
		var area canvas.Canvas
		area, above = above.SplitTop(rows)
		columns.drawPanel(area, panels[i], i == 0)
	}
	columns.drawSpells(right.Row(c.H - others))
	timeScale{a.Time, right.W}.drawAxis(right.Row(c.H - 1))
}

// panelRows gives the first panel most, and one of shares least. Each has a row for its title.
func panelRows(height int, panels []doc.Panel) []int {
	rows, spare := make([]int, len(panels)), height-len(panels)
	rows[0] = height
	for i := 1; i < len(panels); i++ {
		rows[i] = 1 + max(spare/4, 2)
		if panels[i].Shares {
			rows[i] = 1 + max(spare/5, 2)
		}
		rows[0] -= rows[i]
	}
	return rows
}

// timeColumns are the stretches of time that a chart's columns stand for.
type timeColumns struct {
	doc.Areas
	count, shown int
	spells       []*doc.Spell // by column; the last that touches it, or nil
}

func newTimeColumns(a doc.Areas, count int, until float64) timeColumns {
	t := timeColumns{Areas: a, count: count, shown: int(math.Ceil(a.Time.Along(until) * float64(count))), spells: make([]*doc.Spell, count)}
	for i := range a.Spells {
		for x := range t.shown {
			if a.Spells[i].Touches(t.stretch(x)) {
				t.spells[x] = &a.Spells[i]
			}
		}
	}
	return t
}

func (t timeColumns) stretch(x int) (from, to float64) {
	width := t.Time.Max / float64(t.count)
	return float64(x) * width, float64(x+1) * width
}

func spellGlyph(s *doc.Spell) string {
	if s.Hatched {
		return "╱"
	}
	return "┊"
}

// drawSpells marks them on a row of their own too, since layers may hide their shade. Their names follow or lead them.
func (t timeColumns) drawSpells(row canvas.Canvas) {
	var names canvas.Line
	for i := range t.Spells {
		s := &t.Spells[i]
		names = append(names, canvas.Span{Text: " " + spellGlyph(s) + " " + s.Label + " ", Style: styles[s.Tone]})
	}
	first, last := t.count, -1
	for x := range t.shown {
		// Where spells meet, the panels have the last and this row the first.
		if i := slices.IndexFunc(t.Spells, func(s doc.Spell) bool { return s.Touches(t.stretch(x)) }); i >= 0 {
			s := &t.Spells[i]
			row.Put(x, 0, spellGlyph(s), styles[s.Tone])
			first = min(first, x)
			last = x
		}
	}
	switch wide := row.LineWidth(names); {
	case last < 0:
	case len(t.Spells) == 1 && last+wide < row.W:
		row.Text(last+2, 0, t.Spells[0].Label, names[0].Style)
	case last+wide >= row.W && wide <= first:
		row.Line(first-wide, 0, names)
	case wide <= row.W:
		row.Line(min(last+2, row.W-wide), 0, names)
	}
}

func (t timeColumns) drawPanel(c canvas.Canvas, p doc.Panel, isFirst bool) {
	title, body := c.SplitTop(1)
	labels, cells := body.SplitLeft(labelsWidth)
	tops, behind, peak := make([][]float64, t.count), make([]float64, t.count), 0.0
	for x := range tops {
		from, to := t.stretch(x)
		tops[x] = p.Tops(from, to)
		for _, layer := range p.Behind {
			behind[x] += layer.Mean(from, to)
		}
		peak = max(peak, tops[x][len(p.Layers)-1], behind[x])
	}
	if cells.H == 0 {
		return
	}
	scale := newRowScale(p, peak, cells.H)
	t.drawLegend(title, p, scale, isFirst)
	scale.drawLabels(labels, p)
	inside := newPlot(cells)
	baseline := make([]doc.Point, t.shown)
	for x := range t.shown {
		column := cells.Sub(x, 0, 1, cells.H)
		scale.drawStack(inside, x, p, tops[x])
		if y := column.H - 1 - scale.limitHalves/2; scale.limitHalves > 0 && y >= 0 && !inside.spot(x, y).taken {
			inside.mark(x, y, scale.limitGlyph(column), theme.Strong)
		}
		for y := range column.H {
			if s := t.spells[x]; s != nil && column.Blank(0, y, 1) {
				column.Put(0, y, spellGlyph(s), theme.Border)
			}
		}
		baseline[x] = doc.Point{X: float64(x) / float64(t.count-1), Y: min(scale.rows(behind[x])/float64(cells.H), 1)}
		if behind[x] == 0 {
			baseline[x].Y = math.NaN()
		}
	}
	inside.line(baseline, overAll, theme.Second)
	for x := t.shown; x < t.count; x++ {
		scale.drawLimit(cells.Sub(x, 0, 1, cells.H))
	}
}

func (t timeColumns) drawLegend(row canvas.Canvas, p doc.Panel, scale rowScale, isFirst bool) {
	legend := canvas.Styled(p.Title, theme.Strong)
	add := func(glyph string, style theme.Style, label string) {
		item := canvas.Line{{Text: "  " + glyph, Style: style}, {Text: " " + label, Style: theme.Muted}}
		if row.LineWidth(legend)+row.LineWidth(item) <= row.W {
			legend = append(legend, item...)
		}
	}
	for _, layer := range p.Layers {
		sample := Legend(row.Sheet, layer.Tone, "")[0]
		add(sample.Text, sample.Style, layer.Label)
	}
	switch {
	case scale.limitHalves > 0:
		add(scale.limitGlyph(row), theme.Strong, p.LimitName)
	case p.Limit > 0:
		add("", theme.Muted, "("+p.LimitName+", not drawn)")
	}
	const leastName = 3
	if room := row.W - row.LineWidth(legend) - 4; p.Behind != nil && (isFirst || room > row.Width(t.Behind)) && room >= leastName {
		add("⠶", theme.Second, row.Fit(t.Behind, room))
	}
	row.Line(0, 0, legend)
}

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
	if s.limitHalves > 0 {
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

// drawStack has a mark at the top if the stack goes on.
func (s rowScale) drawStack(inside plot, x int, p doc.Panel, tops []float64) {
	layers := make([]layer, len(tops))
	for i, top := range tops {
		layers[i] = layer{s.rows(top), fills[p.Layers[i].Tone]}
	}
	inside.stack(x, layers...)
	if layers[len(layers)-1].top > float64(inside.H)+0.5 {
		inside.mark(x, 0, "▲", theme.Plain)
	}
}
