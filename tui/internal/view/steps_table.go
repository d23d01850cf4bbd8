package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A stepColumn is one figure of every step, as a number and perhaps a bar.
type stepColumn struct {
	title, short string
	style        theme.Style
	value        func(engine.StepFigures) float64
	numbers      numfmt.Column
	full         float64 // the value of a full bar; 0 for no bars
	digits       int     // the width of the widest number
}

func stepColumns(f *engine.Figures, sheet *canvas.Sheet) []stepColumn {
	var mostLost, dearest float64 // both kinds of loss share a scale, so that their bars can be compared
	for _, step := range f.Steps {
		mostLost = max(mostLost, step.SilentWrong, step.GivenUp)
		dearest = max(dearest, math.Abs(step.RecoveryCost))
	}
	numbers := answer.StepColumnsOf(f)
	columns := []stepColumn{
		{"first try", "1st try", theme.Good, func(s engine.StepFigures) float64 { return s.FirstTry }, numbers.FirstTry, 0, 0},
		{"silently wrong", "wrong", theme.Warning, func(s engine.StepFigures) float64 { return s.SilentWrong }, numbers.SilentWrong, mostLost, 0},
		{"given up", "given up", theme.Bad, func(s engine.StepFigures) float64 { return s.GivenUp }, numbers.GivenUp, mostLost, 0},
		{"recovery cost", "cost", theme.Second, func(s engine.StepFigures) float64 { return s.RecoveryCost }, numbers.RecoveryCost, dearest, 0},
	}
	if cost := &columns[len(columns)-1]; f.Exact() && f.Basis(engine.RecoveryCost) == stats.Simulated { // or else the title says so
		cost.title = "recovery (sim.)"
		cost.short = "sim. cost"
	}
	for i := range columns {
		column := &columns[i]
		for _, step := range f.Steps {
			column.digits = max(column.digits, sheet.Width(column.numbers.Value(column.value(step))))
		}
	}
	return columns
}

// A stepTable is the panel that lists the steps, divided.
type stepTable struct {
	*scene.Scene
	box, head, rows, below canvas.Canvas
	footnote               canvas.Canvas // on steps that overlap
	notes                  []canvas.Line
}

const givenUpFootnote = "A give-up is put down to the first step listed that would be exhausted."

// noteRows describe the chosen step, if there is room. Their number is fixed, so that the chart does not jump.
const noteRows = 2

// stepTableHeight is what the table needs to list every step.
func stepTableHeight(s *scene.Scene, room canvas.Canvas) int {
	const notesFrom = 24
	height := 1 + len(s.Result.Figures.Steps) + 2
	if s.Tour == nil && room.H >= notesFrom {
		height += noteRows
		if answer.StepsOverlap(s.Result) {
			height++
		}
	}
	return height
}

func layOutStepTable(s *scene.Scene, c canvas.Canvas) stepTable {
	const manyRows = 12
	t, inner := stepTable{Scene: s, box: c}, c.Inside()
	t.head, t.rows = inner.SplitTop(1)
	if s.Tour == nil && t.rows.H-noteRows >= min(len(s.Result.Figures.Steps), manyRows) {
		t.rows, t.below = t.rows.SplitTop(t.rows.H - noteRows)
		notes := c.Paragraph(aboutStep(s), inner.W, theme.Muted)
		t.notes = notes[:min(len(notes), noteRows)]
	}
	if answer.StepsOverlap(s.Result) && t.rows.H > min(len(s.Result.Figures.Steps), manyRows) && inner.W >= len(givenUpFootnote) {
		t.rows, t.footnote = t.rows.SplitTop(t.rows.H - 1)
	}
	return t
}

func editingCaptions(settings engine.Settings) []string {
	if couldOverlap(settings) {
		const hint = "steps could overlap: | lets them"
		return []string{hint + " · + add · D needs · B branches · V review", hint + " · D needs", hint}
	}
	return []string{
		"+ add · R rename · J K move · X remove · D needs · B branches · V review",
		"+ add · X remove · D needs · B branches · V review",
	}
}

func (t stepTable) draw() {
	f := t.Result.Figures
	title := answer.WithoutRanges("Each step's part in the whole", f)
	t.box.Box(title, t.InList)
	if t.Tour == nil {
		t.box.Caption(theme.Muted, editingCaptions(t.Settings)...)
	}
	if t.footnote.H > 0 {
		t.footnote.Text(0, 0, givenUpFootnote, theme.Muted)
	} else if answer.StepsOverlap(t.Result) {
		besideTitle(t.box, title, "given up: at the first listed to run out", "give-ups: in list order")
	}
	t.below.Lines(0, t.notes)

	digits := len(fmt.Sprint(len(f.Steps)))
	columns := stepColumns(f, t.head.Sheet)
	marks := 1
	if slices.ContainsFunc(f.Steps, func(s engine.StepFigures) bool { return s.Write != "" || s.Checkpoint }) || t.Result.Schedule[len(f.Steps)-1].Reviewed {
		marks += 3
	}
	nameWidth, starts := t.divide(columns, 2+digits+1, marks)
	for i, column := range columns {
		t.head.Text(starts[i], 0, column.title, theme.Muted)
	}
	cursor, worst := t.ChosenStep(t.Settings), f.WorstStep()
	top := card.ScrolledTo(cursor, len(f.Steps), t.rows.H)
	if len(f.Steps) > t.rows.H {
		t.head.Text(2, 0, fmt.Sprintf("%d–%d of %d", top+1, top+t.rows.H, len(f.Steps)), theme.Muted)
	}
	for i := top; i < min(len(f.Steps), top+t.rows.H); i++ {
		row := t.rows.Row(i - top)
		row.Mark(canvas.OnRow, i)
		style := card.DrawCursor(row, i == cursor, t.InList)
		if i == worst {
			row.Put(1, 0, "★", theme.Bad)
			style = cmp.Or(style, theme.Bad)
		}
		row.Right(2+digits, 0, fmt.Sprint(i+1), theme.Muted)
		row.Text(3+digits, 0, t.name(i, nameWidth), style)
		drawStepMarks(row.Sub(4+digits+nameWidth, 0, 2, 1), f.Steps[i], t.Result.Schedule[i])
		for n, column := range columns {
			column.draw(row.Sub(starts[n], 0, starts[n+1]-starts[n]-1, 1), f.Steps[i])
		}
	}
}

// divide shares the width between the names and the columns, and shortens the
// titles if it must. It returns where each column starts, and where the last ends.
func (t stepTable) divide(columns []stepColumn, beforeName, afterName int) (nameWidth int, starts []int) {
	const leastName, shortTitlesBelow = 12, 72
	width := func(column stepColumn) int { return max(len(column.title), column.digits) + 2 }
	spare := t.head.W + 2 - beforeName - afterName
	for i := range columns {
		if t.head.W < shortTitlesBelow {
			columns[i].title = columns[i].short
		}
		spare -= width(columns[i])
	}
	nameWidth = leastName
	for i := range t.Result.Figures.Steps {
		nameWidth = max(nameWidth, min(t.head.Width(t.name(i, t.head.W)), spare))
	}
	forBars := max(spare-nameWidth, 0) / (len(columns) - 1)
	starts = []int{beforeName + nameWidth + afterName}
	for i, column := range columns {
		starts = append(starts, starts[i]+width(column)+min(i, 1)*forBars)
	}
	return nameWidth, starts
}

// name has the step's branches after it, in as many words as fit.
func (t stepTable) name(position, width int) string {
	name := answer.StepName(t.Result.Figures, position)
	for _, words := range answer.Branching(t.Result.Schedule[position]) {
		if both := name + ", " + words; t.head.Width(both) <= width {
			return both
		}
	}
	return t.head.Fit(name, width)
}

func drawStepMarks(c canvas.Canvas, step engine.StepFigures, slot engine.Slot) {
	glyph, style := chart.WriteMark(step.Write)
	c.Put(0, 0, glyph, style)
	if slot.Reviewed {
		c.Put(1, 0, "◆", theme.Second)
	} else if step.Checkpoint {
		c.Put(1, 0, "▼", theme.Accent)
	}
}

func (column stepColumn) draw(c canvas.Canvas, step engine.StepFigures) {
	value := column.value(step)
	c.Right(column.digits, 0, column.numbers.Value(value), theme.Plain)
	if column.full > 0 {
		chart.Bar(c.Sub(column.digits+1, 0, c.W, 1), math.Abs(value)/column.full, column.style)
	}
}

// aboutStep gives the chosen step's whole name, what it needs, and what it sets for itself.
func aboutStep(s *scene.Scene) string {
	position := s.ChosenStep(s.Settings)
	step := s.Settings.StepAt(position)
	var own []string
	if step.Needs != nil {
		own = append(own, "needs "+needsInWords(step))
	}
	for _, k := range engine.Keys() {
		if _, ok := step.Own[k]; ok {
			own = append(own, strings.ToLower(k.Info().Title)+" "+step.Format(k))
		}
	}
	name := answer.StepName(s.Result.Figures, position)
	if own == nil {
		return name + ": no values of its own. Enter edits it."
	}
	return name + ": " + strings.Join(own, ", ") + "."
}
