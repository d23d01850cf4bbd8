package chart

import (
	"slices"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// Losses is Stream with a column under each stage, of the tasks that it loses.
func Losses(c canvas.Canvas, chart doc.Stream) (keys []string) {
	const leastScale = 0.05 // so that a small loss looks small
	s, scale := stream{chart, c.W - ScaleWidth}, leastScale
	for _, stage := range s.Stages {
		scale = max(scale, stage.Lost[0].Share+stage.Lost[1].Share)
	}
	axis := doc.Axis{Max: numfmt.Tidy(doc.RoundUp(scale)), Label: doc.PercentLabel}
	below, keys := s.drawHeading(c, -1)
	if below.H <= leastPlot {
		return keys
	}
	above, figures := below.SplitTop(below.H - 1)
	if s.drawLossFigures(figures.Sub(ScaleWidth, 0, c.W, 1)) {
		figures.Text(0, 0, "lost", theme.Muted)
		below = above
	}
	s.drawLossColumns(newPlot(splitScale(below, axis)), axis)
	return keys
}

// drawLossColumns draws the worst of the stages that share a column.
func (s stream) drawLossColumns(p plot, axis doc.Axis) {
	const widest = 7
	tallest := make([]float64, p.W)
	for i, stage := range s.Stages {
		span := s.span(p.Canvas, i)
		wide := max(min(span.W-s.gap(), widest), 1)
		from := span.X - p.X + max(s.middle(span)-(wide-1)/2, 0)
		first := axis.Along(stage.Lost[0].Share) * float64(p.H)
		both := visible(axis.Along(stage.Lost[0].Share+stage.Lost[1].Share), p.H) * float64(p.H)
		if stage.Lost[0].Share > stage.Lost[1].Share {
			first = max(first, min(both, 1.0/8))
		}
		for x := from; x < min(from+wide, p.W) && both > tallest[x]; x++ {
			tallest[x] = both
			p.stack(x, layer{first, fills[stage.Lost[0].Tone]}, layer{both, fills[stage.Lost[1].Tone]})
		}
	}
}

// drawLossFigures writes each stage's loss under it, and reports whether there is the room for all.
func (s stream) drawLossFigures(row canvas.Canvas) bool {
	if slices.ContainsFunc(s.Stages, func(stage doc.Stage) bool { return row.Width(stage.LostInAll) >= s.width/len(s.Stages) }) {
		return false
	}
	for i, stage := range s.Stages {
		style := theme.Muted
		if i == s.Worst {
			style = theme.Strong
		}
		centre(s.span(row, i), 0, stage.LostInAll, style)
	}
	return true
}
