package chart

import (
	"slices"
	"unicode/utf8"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// railway is empty unless stages run side by side, and there is the room to draw their tracks.
func (s stream) railway(height int) doc.Railway {
	const leastPitch = 5
	if s.width/len(s.Stages) < leastPitch || !slices.ContainsFunc(s.Stages, func(stage doc.Stage) bool { return stage.Early }) {
		return doc.Railway{}
	}
	if r := s.Railway(); 1+r.Tracks+leastPlot <= height {
		return r
	}
	return doc.Railway{}
}

// drawLine puts all stages on one track, which is double under those that start early.
func (s stream) drawLine(row canvas.Canvas) {
	row.Fill(0, 0, s.width, "─", theme.Border)
	for i, stage := range s.Stages {
		if span := s.span(row, i); stage.Early {
			span.Fill(0, 0, span.W, "═", theme.Accent)
		}
	}
}

// The ways in which a rail leaves a cell.
const (
	left = 1 << iota
	right
	up
	down
)

var railGlyphs = [...]string{
	left: "─", right: "─", left | right: "─", up | down: "│",
	left | up: "╯", left | down: "╮", right | up: "╰", right | down: "╭",
	left | right | up: "┴", left | right | down: "┬", left | up | down: "┤", right | up | down: "├", left | right | up | down: "┼",
}

// rails are the ways out of each cell, by track and column.
type rails [][]int

func (r rails) across(track, from, to int) {
	for x := from; x < to; x++ {
		r[track][x] |= right
		r[track][x+1] |= left
	}
}

func (r rails) between(x, track, other int) {
	for y := min(track, other); y < max(track, other); y++ {
		r[y][x] |= down
		r[y+1][x] |= up
	}
}

// drawRails changes tracks only at the ends of a stop.
func (s stream) drawRails(c canvas.Canvas, railway doc.Railway) {
	cells := make(rails, railway.Tracks)
	for track := range cells {
		cells[track] = make([]int, s.width+1)
	}
	for _, stop := range railway.Stops {
		entry, exit := s.ends(stop)
		cells.across(stop.Track, entry, exit)
	}
	for _, rail := range railway.Rails {
		from, to := railway.Stops[rail.From], railway.Stops[rail.To]
		_, fork := s.ends(from)
		join, _ := s.ends(to)
		cells.between(fork, from.Track, rail.Track)
		cells.across(rail.Track, fork, join)
		cells.between(join, rail.Track, to.Track)
	}
	cells[0][0] |= left
	for track, row := range cells {
		for x, ways := range row[:s.width] {
			c.Put(x, track, railGlyphs[ways], theme.Muted)
		}
	}
}

// ends are the columns at which rails join a stop, and fork from it.
func (s stream) ends(stop doc.Stop) (entry, exit int) {
	if stop.Stage < 0 {
		return 0, 0
	}
	from, to := s.columns(stop.Stage)
	last := to - 1 - len(s.gateMarks(stop.Stage))
	if stop.Gate {
		return last, to
	}
	return from, last
}

// gateMarks are the review and the checkpoint that follow a stage.
func (s stream) gateMarks(stage int) (marks canvas.Line) {
	if s.Stages[stage].Reviewed {
		marks = append(marks, canvas.Span{Text: "◆", Style: theme.Second})
	}
	if s.Stages[stage].Checkpoint {
		marks = append(marks, canvas.Span{Text: "▼", Style: theme.Accent})
	}
	return marks
}

// drawStops marks each stage on its track, and each gate on the first.
func (s stream) drawStops(c canvas.Canvas, railway doc.Railway) {
	tracks := make([]int, len(s.Stages))
	for _, stop := range railway.Stops {
		if !stop.Gate {
			tracks[stop.Stage] = stop.Track
		}
	}
	for i, stage := range s.Stages {
		span := s.span(c.Row(tracks[i]), i)
		if stage.Branching != nil {
			s.drawBranching(span, i)
		} else if s.gap() > 0 {
			span.Put(s.middle(span), 0, "●", theme.Plain)
		}
	}
	for i := range s.Stages {
		span, marks := s.span(c, i), s.gateMarks(i)
		marks = marks[:min(len(marks), span.W)]
		span.Line(span.W-len(marks), 0, marks)
	}
	for i, stage := range s.Stages { // last, since they matter most where stages share a column
		span := s.span(c.Row(tracks[i]), i)
		if glyph, style := WriteMark(stage.Write); glyph != "" {
			span.Put(s.middle(span), 0, glyph, style)
		}
	}
}

// branchWords are the longest that fit between a stage's ends, or "".
func (s stream) branchWords(stage int) (words string, room int) {
	from, to := s.columns(stage)
	room = to - from - 2 - len(s.gateMarks(stage))
	for _, words := range s.Stages[stage].Branching {
		if utf8.RuneCountInString(words) <= room {
			return words, room
		}
	}
	return "", room
}

func (s stream) drawBranching(span canvas.Canvas, stage int) {
	words, room := s.branchWords(stage)
	if words == "" {
		span.Put(s.middle(span), 0, "≡", theme.Plain)
		return
	}
	wide := span.Width(words)
	span.Text(canvas.Clamp(s.middle(span)-(wide-1)/2, 1, 1+room-wide), 0, words, theme.Strong)
}

// hasBranchGlyph reports whether any stage with branches is too narrow for words.
func (s stream) hasBranchGlyph() bool {
	for i, stage := range s.Stages {
		if words, _ := s.branchWords(i); stage.Branching != nil && words == "" {
			return true
		}
	}
	return false
}

// commonBranching describes the branches, if all stages that have them have the same.
func (s stream) commonBranching() (words string) {
	for _, stage := range s.Stages {
		switch {
		case stage.Branching == nil:
		case words != "" && words != stage.Branching[0]:
			return ""
		default:
			words = stage.Branching[0]
		}
	}
	return words
}
