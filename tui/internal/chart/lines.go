package chart

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

var markerGlyphs = [...]string{doc.Diamond: "◆", doc.Ring: "○", doc.Disc: "●", doc.Star: "★", doc.Dot: "•"}

// leastPlot is the fewest rows in which a chart is drawn.
const leastPlot = 2

// Lines draws main series as areas, one in front of another, and the rest as lines.
func Lines(c canvas.Canvas, l doc.Lines) {
	if c.H <= leastPlot {
		return
	}
	above, below := c.SplitTop(c.H - 1)
	p := drawCurves(above, l)
	widest := max(c.Width(l.X.Label(l.X.Min)), c.Width(l.X.Label(l.X.Max)))
	for _, tick := range l.X.Ticks(canvas.Clamp(p.W/(widest+5), 2, 10)) {
		under(below, p, l.X.Along(tick), 0, []string{l.X.Label(tick)}, theme.Muted)
	}
}

// LinesOverTable has a table in place of the labels of the x axis. It leaves out the columns that have no room.
func LinesOverTable(c canvas.Canvas, l doc.Lines, table doc.AxisTable) {
	if c.H <= leastPlot+len(table.Rows) {
		return
	}
	above, below := c.SplitTop(c.H - 1 - len(table.Rows))
	p, labels := drawCurves(above, l), 0
	below.Text(0, 0, table.Head, theme.Muted)
	for i, row := range table.Rows {
		labels = max(labels, below.Text(0, 1+i, row.Label, styles[row.Tone])+1)
	}
	for i, column := range table.Columns {
		if i == 0 {
			under(below, p, l.X.Along(column.X), labels, column.Cells, theme.Strong)
		} else if p.X-c.X+int(l.X.Along(column.X)*float64(p.W)) > labels {
			under(below, p, l.X.Along(column.X), labels, column.Cells, theme.Muted)
		}
	}
}

// under centres a column of cells below a place on a plot, from a least column of c on, unless it would touch another.
func under(c canvas.Canvas, p plot, along float64, least int, cells []string, style theme.Style) {
	const gap = 2
	wide := 0
	for _, cell := range cells {
		wide = max(wide, c.Width(cell))
	}
	middle, _ := p.cell(doc.Point{X: along})
	x := canvas.Clamp(p.X-c.X+middle-wide/2, least, c.W-wide)
	from, to := max(x-gap, least), min(x+wide+gap, c.W)
	for y := range cells {
		if !c.Blank(from, y, to-from) || x+wide > c.W {
			return
		}
	}
	for y, cell := range cells {
		c.Text(x+(wide-c.Width(cell)+1)/2, y, cell, style)
	}
}

// curves is a plot with its axes.
type curves struct {
	plot
	across, up doc.Axis
}

func drawCurves(c canvas.Canvas, l doc.Lines) plot {
	chart := curves{newPlot(splitScale(c, l.Y)), l.X, l.Y}
	if chart.W < 2 {
		return chart.plot
	}
	areas, lines := chart.divide(l.Series)
	chart.fill(areas)
	for _, band := range l.Bands {
		lines = slices.Insert(lines, 0, doc.Series{Points: band.Low, Tone: doc.Muted, Dotted: true}, doc.Series{Points: band.High, Tone: doc.Muted, Dotted: true})
	}
	lines = slices.DeleteFunc(lines, func(s doc.Series) bool {
		return s.Tone != doc.Second && len(areas) > 0 && chart.hugs(s, areas[len(areas)-1])
	})
	for _, s := range lines {
		manner := thick
		switch {
		case s.Dotted:
			manner = dotted
		case s.Tone == doc.Second: // the baseline matters most where it is close
			manner = overAll
		}
		chart.line(chart.scaled(s.Points...), manner, styles[s.Tone])
	}
	for _, m := range l.Markers {
		x, y := chart.cell(chart.scaled(m.Point)[0])
		chart.mark(x, y, markerGlyphs[m.Shape], styles[m.Tone])
		chart.spot(x, y).isMarker = true
	}
	chart.labelAll(l.Markers, areas, lines)
	return chart.plot
}

// divide lists the areas from the front to the back. An area stands on zero, and hides none of the top of the one behind it.
func (c curves) divide(all []doc.Series) (areas, lines []doc.Series) {
	const slack = 0.015
	for _, s := range all {
		isAbove := func(p doc.Point) bool { return c.up.Along(p.Y) > c.up.Along(areas[0].ValueAt(p.X))+slack }
		if s.Main && c.up.Min == 0 && (areas == nil || !slices.ContainsFunc(s.Points, isAbove)) {
			areas = slices.Insert(areas, 0, s)
		} else {
			lines = append(lines, s)
		}
	}
	return areas, lines
}

func (c curves) fill(areas []doc.Series) {
	layers := make([]layer, len(areas))
	for x := range c.W {
		for i, s := range areas {
			layers[i] = layer{c.heightOf(s, float64(x)/float64(c.W-1)) * float64(c.H), fills[s.Tone]}
		}
		c.stack(x, layers...)
	}
}

// heightOf is a series' share of the plot's height, that far along it. It is 0 in a gap.
func (c curves) heightOf(s doc.Series, along float64) float64 {
	x := c.across
	return c.up.Along(s.ValueAt(min(x.Min+along*(x.Max-x.Min), x.Max)))
}

// hugs reports whether a line stays within a row of the top of an area, behind which only scraps of it would show.
func (c curves) hugs(line, area doc.Series) bool {
	y := c.up
	return !slices.ContainsFunc(line.Points, func(p doc.Point) bool {
		return !math.IsNaN(p.Y) && math.Abs(y.Along(p.Y)-y.Along(area.ValueAt(p.X)))*float64(c.H) > 1
	})
}

// scaled puts points in the plot's terms. Far-off ones stay at the edge, since ntcharts does not clip.
func (c curves) scaled(points ...doc.Point) []doc.Point {
	all := make([]doc.Point, len(points))
	for i, p := range points {
		all[i] = doc.Point{X: c.across.Along(p.X), Y: c.up.Along(p.Y)}
		if math.IsNaN(p.Y) {
			all[i].Y = p.Y
		}
	}
	return all
}

func anyFill(theme.Style) bool { return true }

// labelAll names an area inside it. Beside it, the name could pass for that of a line, so it goes there only if there is none.
func (c curves) labelAll(markers []doc.Marker, areas, lines []doc.Series) {
	labelled := map[[2]int]bool{}
	for _, m := range slices.Backward(markers) {
		at := c.scaled(m.Point)[0]
		x, y := c.cell(at)
		switch {
		case labelled[[2]int{x, y}]: // one that is covered has no label
		case m.Shape == doc.Dot:
			c.labelNextTo(m.Label, styles[m.Tone], x, y)
		default:
			c.label(m.Label, styles[m.Tone], at, 1, anyFill)
		}
		labelled[[2]int{x, y}] = true
	}
	for i, s := range areas {
		if !c.labelInside(s, areas[:i]) && len(lines) == 0 && i == len(areas)-1 {
			c.labelBeside(s)
		}
	}
	for _, s := range lines {
		c.labelBeside(s)
	}
}

func (c curves) labelInside(s doc.Series, inFront []doc.Series) bool {
	along, floor := 0.15, 0.0
	if len(inFront) > 0 {
		along = 0.35
		floor = c.heightOf(inFront[len(inFront)-1], along)
	}
	middle := doc.Point{X: along, Y: (floor + c.heightOf(s, along)) / 2}
	return c.label(s.Label, theme.Strong, middle, c.H+c.W, func(fill theme.Style) bool { return fill == fills[s.Tone] })
}

func (c curves) labelBeside(s doc.Series) {
	for reach := 1; reach <= 2; reach++ {
		for _, along := range []float64{0.8, 0.6, 0.95, 0.4, 0.2} {
			at, ok := s.At(along)
			if ok && c.label(s.Label, styles[s.Tone], c.scaled(at)[0], reach, anyFill) {
				return
			}
		}
	}
}
