package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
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
	tone         doc.Tone
	value        func(engine.StepFigures) float64
	numbers      numfmt.Column
	full         float64 // the value of a full bar; 0 for no bars
	digits, bar  int     // the widths of the widest number, and of a full bar
}

// stepColumns gives both kinds of loss one scale, on which a full bar is all the tasks that are lost.
func stepColumns(f *engine.Figures, rows []stepRow, sheet *canvas.Sheet) []stepColumn {
	allLost := f.Of(engine.SilentWrong).Value + f.Of(engine.GivenUp).Value
	numbers := answer.StepColumnsOf(f)
	columns := []stepColumn{
		{"first try", "1st try", doc.Plain, func(s engine.StepFigures) float64 { return s.FirstTry }, numbers.FirstTry, 0, 0, 0},
		{"silently wrong", "wrong", doc.Warning, func(s engine.StepFigures) float64 { return s.SilentWrong }, numbers.SilentWrong, allLost, 0, 0},
		{"given up", "given up", doc.Bad, func(s engine.StepFigures) float64 { return s.GivenUp }, numbers.GivenUp, allLost, 0, 0},
		{"recovery cost", "recovery", doc.Plain, func(s engine.StepFigures) float64 { return s.RecoveryCost }, numbers.RecoveryCost, 0, 0, 0},
	}
	if cost := &columns[len(columns)-1]; f.Exact() && f.Basis(engine.RecoveryCost) == stats.Simulated { // or else the title says so
		cost.title = "recovery (sim.)"
		cost.short = "sim. cost"
	}
	for i := range columns {
		column := &columns[i]
		for _, row := range rows {
			column.digits = max(column.digits, sheet.Width(column.numbers.Value(column.value(row.StepFigures))))
		}
	}
	return columns
}

// A stepRow is one step or, from the first to the last, several that are alike. Their parts are added up.
type stepRow struct {
	engine.StepFigures
	first, last int
}

const foldedName = "alike, added up"

// fewSteps is how many named steps the table always lists one by one.
const fewSteps = 10

// stepRows folds each run of like steps into a row, if there are more than fit. The chosen step and the worst keep their own.
func stepRows(s *scene.Scene, fitting int) (rows []stepRow) {
	r, chosen, worst := s.Result, s.ChosenStep(s.Settings), s.Result.Figures.WorstStep()
	steps := r.Figures.Steps
	folds := len(steps) > fitting && !listsEveryStep(s)
	areAlike := func(i, j int) bool {
		a, b := s.Settings.StepAt(i), s.Settings.StepAt(j)
		return steps[i].FirstTry == steps[j].FirstTry && maps.Equal(a.Own, b.Own) && a.Needs == nil && b.Needs == nil &&
			(steps[i].Checkpoint == steps[j].Checkpoint || j == len(steps)-1) && r.Schedule[i].Reviewed == r.Schedule[j].Reviewed
	}
	for i, step := range steps {
		if !folds || i == 0 || i == chosen || i-1 == chosen || i == worst || i-1 == worst || !areAlike(i-1, i) {
			rows = append(rows, stepRow{step, i, i})
			continue
		}
		row := &rows[len(rows)-1]
		row.last = i
		row.SilentWrong += step.SilentWrong
		row.GivenUp += step.GivenUp
		row.RecoveryCost += step.RecoveryCost
	}
	return rows
}

func listsEveryStep(s *scene.Scene) bool {
	return !answer.LengthIsFree(s.Settings) && len(s.Result.Figures.Steps) <= fewSteps
}

func (row stepRow) number() string {
	if row.last > row.first {
		return fmt.Sprintf("%d–%d", row.first+1, row.last+1)
	}
	return fmt.Sprint(row.first + 1)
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

// stepTableHeight is what the table needs for a few named steps. For others it goes by the room, so that no slider changes it.
func stepTableHeight(s *scene.Scene, room canvas.Canvas) int {
	const notesFrom = 24
	height := 1 + max(room.H/5, 3) + 2
	if listsEveryStep(s) {
		height = 1 + len(s.Result.Figures.Steps) + 2
	}
	if !s.OnStage() && room.H >= notesFrom {
		height += noteRows
		if answer.StepsOverlap(s.Result) {
			height++
		}
	}
	return height
}

func layOutStepTable(s *scene.Scene, c canvas.Canvas) stepTable {
	const manyRows = 7
	t, inner := stepTable{Scene: s, box: c}, c.Inside()
	t.head, t.rows = inner.SplitTop(1)
	if !s.OnStage() && t.rows.H-noteRows >= min(len(s.Result.Figures.Steps), manyRows) {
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
		return []string{"steps could overlap: / parallel lets them"}
	}
	return []string{"+ adds, - removes, R renames; / has needs, branches, review", "+ adds, - removes, R renames"}
}

func (t stepTable) draw() {
	f := t.Result.Figures
	title := answer.WithoutRanges("Each step's part in the whole", f)
	t.box.Box(title, t.InList)
	if !t.OnStage() {
		t.box.Caption(theme.Muted, editingCaptions(t.Settings)...)
	}
	if t.footnote.H > 0 {
		t.footnote.Text(0, 0, givenUpFootnote, theme.Muted)
	} else if answer.StepsOverlap(t.Result) {
		besideTitle(t.box, title, "given up: at the first listed to run out", "give-ups: in list order")
	}
	t.below.Lines(0, t.notes)

	rows := stepRows(t.Scene, t.rows.H)
	digits := len(fmt.Sprint(len(f.Steps)))
	if len(rows) < len(f.Steps) {
		digits = 2*digits + 1
	}
	columns := stepColumns(f, rows, t.head.Sheet)
	marks := 1
	if slices.ContainsFunc(f.Steps, func(s engine.StepFigures) bool { return s.Write != "" || s.Checkpoint }) || t.Result.Schedule[len(f.Steps)-1].Reviewed {
		marks += 3
	}
	nameWidth, starts := t.divide(columns, 2+digits+1, marks)
	for i, column := range columns {
		t.head.Text(starts[i], 0, column.title, theme.Muted)
	}
	cursor, worst := t.ChosenStep(t.Settings), f.WorstStep()
	top := card.ScrolledTo(slices.IndexFunc(rows, func(row stepRow) bool { return row.first == cursor }), len(rows), t.rows.H)
	shown := rows[top:min(len(rows), top+t.rows.H)]
	if len(shown) > 0 && len(shown) < len(rows) {
		t.head.Text(2, 0, fmt.Sprintf("%d–%d of %d", shown[0].first+1, shown[len(shown)-1].last+1, len(f.Steps)), theme.Muted)
	}
	for y, step := range shown {
		row, i := t.rows.Row(y), step.first
		row.Mark(canvas.OnRow, i)
		style, name := card.DrawCursor(row, i == cursor, t.InList), t.name(i, nameWidth)
		if i == worst {
			row.Put(1, 0, "★", theme.Bad)
			style = cmp.Or(style, theme.Bad)
		}
		if step.last > i {
			style, name = theme.Muted, row.Fit(foldedName, nameWidth)
		}
		row.Right(2+digits, 0, step.number(), theme.Muted)
		row.Text(3+digits, 0, name, style)
		drawStepMarks(row.Sub(4+digits+nameWidth, 0, 2, 1), step.StepFigures, t.Result.Schedule[i])
		for n, column := range columns {
			column.draw(row.Sub(starts[n], 0, starts[n+1]-starts[n]-1, 1), step.StepFigures)
		}
	}
}

// divide shares the width between the names and the columns, and shortens the
// titles if it must. It returns where each column starts, and where the last ends.
func (t stepTable) divide(columns []stepColumn, beforeName, afterName int) (nameWidth int, starts []int) {
	const leastName, shortTitlesBelow = 4, 90
	width := func(column stepColumn) int { return max(len(column.title), column.digits) + 2 }
	spare := t.head.W + 2 - beforeName - afterName
	for i := range columns {
		if t.head.W < shortTitlesBelow {
			columns[i].title = columns[i].short
		}
		spare -= width(columns[i])
	}
	nameWidth = max(min(len(foldedName), spare), leastName)
	for i := range t.Result.Figures.Steps {
		nameWidth = max(nameWidth, min(t.head.Width(t.name(i, t.head.W)), spare))
	}
	forBars := max(spare-nameWidth, 0) / 2
	starts = []int{beforeName + nameWidth + afterName}
	for i, column := range columns {
		starts = append(starts, starts[i]+width(column))
		if column.full > 0 {
			starts[i+1] += forBars
			columns[i].bar = forBars
		}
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
		chart.Bar(c.Sub(column.digits+1, 0, column.bar, 1), value/column.full, column.tone)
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
