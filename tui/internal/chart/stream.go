package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// LeastStream is the height from which a stream reads well.
const LeastStream = 6

// A stream lays stages out over a number of columns. Where they are too many, they share columns.
type stream struct {
	doc.Stream
	width int
}

// Stream draws the stages in a row, and under them the lanes, stacked from 0% to 100%.
// Each stage is a row for the mouse. It returns keys to its marks, the longest first.
func Stream(c canvas.Canvas, chart doc.Stream, chosen int) (keys []string) {
	s := stream{chart, c.W - ScaleWidth}
	below, keys := s.drawHeading(c, chosen)
	if below.H > 0 {
		s.drawLanes(newPlot(splitScale(below, doc.Shares)))
	}
	for i := range s.Stages {
		s.span(c.Sub(ScaleWidth, 0, c.W, c.H), i).Mark(canvas.OnRow, i)
	}
	return keys
}

// drawHeading returns the room below the stages, which is none if c is too small for both.
func (s stream) drawHeading(c canvas.Canvas, chosen int) (below canvas.Canvas, keys []string) {
	if c.H < leastPlot || s.width < 1 {
		return c.Sub(0, 0, 0, 0), nil
	}
	railway := s.railway(c.H)
	moreTracks := max(railway.Tracks-1, 0)
	heading, below := c.SplitTop(min(2, c.H-leastPlot) + moreTracks + s.rowsForNames(c.H-moreTracks))
	if heading.H > 1 {
		heading.Text(0, 0, "step", theme.Muted)
		s.drawStages(heading.Sub(ScaleWidth, 0, c.W, c.H), railway, chosen)
	}
	return below, s.keys(railway)
}

// drawLanes slopes each lane across a stage, from its share before it to that after.
func (s stream) drawLanes(p plot) {
	layers := make([]layer, len(s.Lanes))
	for x := range p.W {
		passed := float64(x+1) * float64(len(s.Stages)) / float64(p.W)
		stage := min(int(passed), len(s.Stages)-1)
		top := 0.0
		for i, lane := range s.Lanes {
			before := lane.Start
			if stage > 0 {
				before = lane.Shares[stage-1]
			}
			top += before + (passed-float64(stage))*(lane.Shares[stage]-before)
			layers[i] = layer{top * float64(p.H), fills[lane.Tone]}
		}
		p.stack(x, layers...)
	}
	first := s.Lanes[0]
	p.label(first.Label, theme.Strong, doc.Point{X: 0.15, Y: 0.2}, p.H, func(fill theme.Style) bool { return fill == fills[first.Tone] })
}

// keys name only the marks that are there.
func (s stream) keys(railway doc.Railway) (keys []string) {
	var marks []string
	name := func(words string, is func(doc.Stage) bool) {
		if slices.ContainsFunc(s.Stages, is) {
			marks = append(marks, words)
		}
	}
	name("═ side by side", func(stage doc.Stage) bool { return stage.Early && railway.Tracks == 0 })
	if s.hasBranchGlyph() {
		marks = append(marks, "≡ "+cmp.Or(s.commonBranching(), "branches"))
	}
	name("◆ review", func(stage doc.Stage) bool { return stage.Reviewed })
	name("▼ checkpoint", func(stage doc.Stage) bool { return stage.Checkpoint })
	name("W writes blind", func(stage doc.Stage) bool { return stage.Write == "blind" })
	name("w marks a write", func(stage doc.Stage) bool { return stage.Write != "" && stage.Write != "blind" })
	if s.Worst >= 0 {
		marks = append(marks, "★ worst")
	}
	for n := len(marks); n > 0; n-- {
		keys = append(keys, strings.Join(marks[:n], " · "))
	}
	return keys
}

// rowsForNames is 2 if every name can have enough letters to be known by, and else 1, for the stages that matter.
func (s stream) rowsForNames(height int) int {
	const leastPitch = 7
	switch {
	case s.Stages[0].Name == "" || height < LeastStream+3:
		return 0
	case s.width/len(s.Stages) < leastPitch:
		return 1
	}
	return 2
}

// span is a stage's part of c, with the gap to the next.
func (s stream) span(c canvas.Canvas, stage int) canvas.Canvas {
	from, to := s.columns(stage)
	return c.Sub(from, 0, max(to-from, 1), c.H)
}

func (s stream) columns(stage int) (from, to int) {
	return stage * s.width / len(s.Stages), (stage + 1) * s.width / len(s.Stages)
}

// gap is 1 where stages are wide enough to stand apart.
func (s stream) gap() int { return min(s.width/len(s.Stages)/3, 1) }

// drawStages gives a row to the numbers, one to each track, and any more to the names.
func (s stream) drawStages(c canvas.Canvas, railway doc.Railway, chosen int) {
	numbers, rest := c.SplitTop(1)
	tracks, names := rest.SplitTop(max(railway.Tracks, 1))

	if railway.Tracks > 0 {
		s.drawRails(tracks, railway)
	} else {
		s.drawLine(tracks)
	}
	s.drawStops(tracks, railway)
	s.drawNumbers(numbers.Sub(0, 0, s.width, 1), chosen)
	s.drawNames(names.Sub(0, 0, s.width, c.H), chosen)
}

func (s stream) middle(span canvas.Canvas) int { return (span.W - s.gap() - 1) / 2 }

// WriteMark is the letter for how a step writes, if it does.
func WriteMark(write string) (glyph string, style theme.Style) {
	switch write {
	case "":
		return "", theme.Plain
	case "blind":
		return "W", theme.Bad
	}
	return "w", theme.Accent
}

// drawNames wraps each name under its stage or, where stages are narrow, lets them take turns in the rows.
func (s stream) drawNames(c canvas.Canvas, chosen int) {
	const wrapFrom, longest = 11, 24
	pitch := s.width / len(s.Stages)
	for i, stage := range s.Stages {
		switch {
		case c.H == 2 && pitch >= wrapFrom:
			span := s.span(c, i)
			drawWrapped(span.Sub(0, 0, span.W-1, span.H), stage.Name)
		case c.H == 2:
			letters := 2*pitch - 2
			if i == 0 || i == len(s.Stages)-1 { // it cannot reach past the edge
				letters = pitch*3/2 - 2
			}
			s.drawOver(c.Row(i%2), i, c.Fit(stage.Name, letters), theme.Plain)
		case c.H == 1 && i == s.Worst:
			s.drawOver(c, i, c.Fit(stage.Name, min(longest, c.W)), theme.Bad)
		}
	}
	if c.H == 1 && chosen >= 0 {
		s.drawOver(c, chosen, c.Fit(s.Stages[chosen].Name, min(longest, c.W)), theme.Plain)
	}
}

func drawWrapped(c canvas.Canvas, name string) {
	lines := c.Wrap(name, c.W)
	for y, line := range lines[:min(len(lines), c.H)] {
		if y == c.H-1 && len(lines) > c.H {
			line = c.Fit(line+" "+lines[y+1], c.W)
		}
		centre(c, y, line, theme.Plain)
	}
}

// drawOver centres a label on a stage, unless it would touch another.
func (s stream) drawOver(row canvas.Canvas, stage int, label string, style theme.Style) {
	span, wide := s.span(row, stage), row.Width(label)
	x := canvas.Clamp(span.X-row.X+s.middle(span)-wide/2, 0, row.W-wide)
	from, to := max(x-1, 0), min(x+wide+1, row.W)
	if row.Blank(from, 0, to-from) {
		row.Text(x, 0, label, style)
	}
}

// drawNumbers numbers the chosen stage and the worst, and then round numbers as they fit.
func (s stream) drawNumbers(row canvas.Canvas, chosen int) {
	number := func(stage int) {
		label, style := fmt.Sprint(stage+1), theme.Muted
		if stage == s.Worst {
			label, style = "★"+label, theme.Bad
		}
		if stage == chosen {
			style = theme.Selected
		}
		s.drawOver(row, stage, label, style)
	}
	for _, stage := range []int{s.Worst, chosen} {
		if stage >= 0 {
			number(stage)
		}
	}
	count := len(s.Stages)
	numbers := doc.Axis{Max: float64(count), Whole: true}
	for _, n := range numbers.Ticks(min(s.width/(len(fmt.Sprint(count))+1), count)) {
		number(max(int(n)-1, 0))
	}
}
