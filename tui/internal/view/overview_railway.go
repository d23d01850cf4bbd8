package view

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A pass is one way through the steps, from the start or from a checkpoint.
type pass struct {
	marks   []engine.Mark // by step
	spoiled bool          // it resumes after a failure that nobody noticed
	ending  canvas.Span   // a restart, or the end of the task
}

// passesOf reads the passes from as much of a trace as is revealed.
func passesOf(lines []engine.TraceLine, steps int) []pass {
	passes := []pass{{marks: make([]engine.Mark, steps)}}
	firstUnnoticed := steps
	for _, line := range lines {
		p := &passes[len(passes)-1]
		glyph, style, _ := traceMark(line)
		switch {
		case line.Kind == engine.Restart.String():
			p.ending = canvas.Span{Text: glyph, Style: style}
			passes = append(passes, pass{marks: make([]engine.Mark, steps)})
		case glyph == "■":
			p.ending = canvas.Span{Text: glyph, Style: style}
		case line.Mark != engine.NoMark:
			if slices.Max(p.marks) == engine.NoMark {
				p.spoiled = firstUnnoticed < line.Step-1
				if !p.spoiled {
					firstUnnoticed = steps
				}
			}
			for step := line.Step - 1; step < max(line.Step, line.LastStep); step++ {
				p.marks[step] = line.Mark
			}
			if line.Mark == engine.Unnoticed {
				firstUnnoticed = min(firstUnnoticed, line.Step-1)
			}
		}
	}
	return passes
}

var stops = [...]canvas.Span{
	engine.NoMark: {Text: "·", Style: theme.Border}, engine.Right: {Text: "●", Style: theme.Good}, engine.Mended: {Text: "○", Style: theme.Accent},
	engine.Unnoticed: {Text: "?", Style: theme.Warning}, engine.Flagged: {Text: "✗", Style: theme.Bad},
}

// A railway spreads the steps over a width. Where they are too many, they share columns.
type railway struct{ steps, width int }

func (r railway) column(step int) int {
	const widestPitch = 8
	if pitch := (r.width - 1) / max(r.steps-1, 1); pitch > 0 {
		return step * min(pitch, widestPitch)
	}
	return step * r.width / r.steps
}

// drawRailway has a row for each pass, under the steps' numbers. If they are too many, it has the last.
func drawRailway(c canvas.Canvas, r *engine.Result, lines []engine.TraceLine) {
	const labelWidth, endingWidth = 8, 3
	numbers, rows := c.SplitTop(1)
	rail := railway{len(r.Schedule), c.W - labelWidth - endingWidth}
	if rail.width < 1 {
		return
	}
	numbers.Text(0, 0, "step", theme.Muted)
	rail.drawNumbers(numbers.Sub(labelWidth, 0, c.W, 1), r)

	passes := passesOf(lines, rail.steps)
	pitch := canvas.Clamp((rows.H+1)/len(passesOf(told(r).Lines, rail.steps)), 1, 2)
	first := max(len(passes)-(rows.H+pitch-1)/pitch, 0)
	for i, p := range passes[first:] {
		row := rows.Row(i * pitch)
		row.Text(0, 0, fmt.Sprint("pass ", first+i+1), theme.Muted)
		rail.drawPass(row.Sub(labelWidth, 0, row.W, 1), p)
	}
	if key := rows.Row(rows.H - 1); key.Blank(0, 0, labelWidth) && rows.H > 2 {
		key.Lines(0, railwayKey(key)[:1])
	}
}

// drawNumbers also marks the checkpoints, unless every step has one.
func (r railway) drawNumbers(row canvas.Canvas, result *engine.Result) {
	const columnsToANumber = 12
	for _, n := range append([]float64{1}, doc.Axis{Max: float64(r.steps), Whole: true}.Ticks(max(r.width/columnsToANumber, 2))...) {
		label, x := fmt.Sprint(n), r.column(int(n)-1)
		if n > 0 && row.Blank(max(x-1, 0), 0, len(label)+1) {
			row.Text(x, 0, label, theme.Muted)
		}
	}
	steps := result.Figures.Steps[:r.steps-1]
	if !slices.ContainsFunc(steps, func(step engine.StepFigures) bool { return !step.Checkpoint }) {
		return
	}
	for i, step := range steps {
		if x := r.column(i+1) - 1; step.Checkpoint && row.Blank(x, 0, 1) {
			row.Put(x, 0, "▼", theme.Accent)
		}
	}
}

// drawPass turns the rail amber after a failure that nobody noticed.
func (r railway) drawPass(row canvas.Canvas, p pass) {
	worst := make([]engine.Mark, r.width) // by column
	rail, last := theme.Good, -1
	if p.spoiled {
		rail = theme.Warning
	}
	for step, mark := range p.marks {
		x := r.column(step)
		worst[x] = max(worst[x], mark)
		stop := stops[worst[x]]
		if mark != engine.NoMark && last >= 0 {
			row.Fill(last+1, 0, x-last-1, "─", rail)
		}
		if mark != engine.NoMark {
			last = x
		}
		if worst[x] == engine.Right {
			stop.Style = rail
		}
		if mark == engine.Unnoticed {
			rail = theme.Warning
		}
		row.Put(x, 0, stop.Text, stop.Style)
	}
	if p.ending.Text != "" {
		row.Line(last+1, 0, canvas.Line{{Text: " "}, p.ending, {Text: " "}})
	}
}

func railwayKey(c canvas.Canvas) []canvas.Line {
	var items []canvas.Line
	for mark, name := range [...]string{engine.Right: "right", engine.Mended: "mended", engine.Unnoticed: "missed", engine.Flagged: "flagged"} {
		if name != "" {
			items = append(items, canvas.Line{stops[mark], {Text: " " + name, Style: theme.Muted}})
		}
	}
	return c.Flow(items, c.W, 2)
}
