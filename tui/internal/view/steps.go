package view

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// steps lists each step's part in the whole. Its cursor is the scene's Step,
// since the sliders edit that one.
type steps struct{}

func (*steps) About() About {
	return About{Title: "Steps", HasRows: true, ListHints: listHints("edit step")}
}

func (*steps) Update(h Host, msg tea.Msg) bool {
	const rowsPerNotch = 3
	s := h.Scene()
	rows := list{s, &s.Step, int(s.Settings.Get(engine.Steps))}
	switch msg := msg.(type) {
	case Opened:
		s.InList = true
	case Enter:
		s.EditStep()
	case Wheel:
		rows.move(rowsPerNotch * msg.Down)
	case TurnPage:
		if room, ok := h.Room(); ok {
			rows.move(msg.By * max(layOutSteps(s, room).rows.H, 1))
		}
	default:
		return rows.update(msg)
	}
	return true
}

func (*steps) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	return Layout{Draw: layOutSteps(s, room).draw}
}

// A stepColumn is one figure of every step, as a number and a bar.
type stepColumn struct {
	title, short string
	style        theme.Style
	value        func(engine.StepFigures) float64
	format       func(float64) string
	from, to     float64 // the values of an empty and a full bar
}

func stepColumns(f *engine.Figures) []stepColumn {
	columns := []stepColumn{
		{"first try", "odds", theme.Good, func(s engine.StepFigures) float64 { return s.FirstTry }, numfmt.Percent, 0.9, 1},
		{"silent errors", "silent", theme.Warning, func(s engine.StepFigures) float64 { return s.SilentWrong }, report.Part, 0, 0},
		{"give-ups", "give-ups", theme.Bad, func(s engine.StepFigures) float64 { return s.GivenUp }, report.Part, 0, 0},
		{"recovery cost", "recovery", theme.Second, func(s engine.StepFigures) float64 { return s.RecoveryCost }, numfmt.Amount, 0, 0},
	}
	for _, step := range f.Steps {
		columns[0].from = max(min(columns[0].from, math.Ceil(step.FirstTry*10-1.1)/10), 0)
		// Both kinds of loss share a scale, so that their bars can be compared.
		columns[1].to = max(columns[1].to, step.SilentWrong, step.GivenUp)
		columns[3].to = max(columns[3].to, math.Abs(step.RecoveryCost))
	}
	columns[2].to = columns[1].to
	// Odds are all near 100%, so their bars start higher, and the heading says where.
	scale := " " + numfmt.Fixed(columns[0].from*100, 0) + "–100"
	columns[0].title += scale + "%"
	columns[0].short += scale
	return columns
}

// A stepTable is the view's panel, divided.
type stepTable struct {
	*scene.Scene
	box, head, rows, below canvas.Canvas
	notes                  []canvas.Line
}

func layOutSteps(s *scene.Scene, c canvas.Canvas) stepTable {
	const mostNotes = 4
	t, inner := stepTable{Scene: s, box: c}, c.Inside()
	t.notes = c.Paragraph(report.WorstStep(s.Result.Figures), inner.W, theme.Accent)
	if s.Tour == nil {
		t.notes = append(t.notes, c.Paragraph(t.aboutStep(s.ChosenStep(s.Settings)), inner.W, theme.Muted)...)
		t.notes = t.notes[:min(len(t.notes), mostNotes)]
	}
	t.head, inner = inner.SplitTop(1)
	t.rows, t.below = inner.SplitTop(inner.H - len(t.notes))
	return t
}

func (t stepTable) draw() {
	f := t.Result.Figures
	t.box.Box(report.Titled("Each step's part in the whole", f), t.InList)
	t.box.Caption(theme.Muted, "★ worst · w write · W blind write · ▼ checkpoint after it", "★ worst · w W write · ▼ checkpoint")
	t.below.Lines(0, t.notes)

	digits, nameWidth := len(fmt.Sprint(len(f.Steps))), len("step")
	for i := range f.Steps {
		nameWidth = max(nameWidth, min(len(report.StepName(f, i)), t.head.W/4))
	}
	left := 2 + digits + 1 + nameWidth + 4
	columns := stepColumns(f)
	pitch := (t.head.W - left + 1) / len(columns)
	for i, column := range columns {
		t.head.Text(left+i*pitch, 0, column.heading(t.head.Sheet, pitch), theme.Muted)
	}
	cursor, worst := t.ChosenStep(t.Settings), f.WorstStep()
	top := card.ScrolledTo(cursor, len(f.Steps), t.rows.H)
	if len(f.Steps) > t.rows.H {
		t.head.Text(2, 0, fmt.Sprintf("%d–%d/%d", top+1, top+t.rows.H, len(f.Steps)), theme.Muted)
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
		row.Sub(3+digits, 0, nameWidth, 1).Text(0, 0, report.StepName(f, i), style)
		drawStepMarks(row.Sub(left-3, 0, 2, 1), f.Steps[i])
		for n, column := range columns {
			column.draw(row.Sub(left+n*pitch, 0, pitch-1, 1), f.Steps[i])
		}
	}
}

func (column stepColumn) heading(sheet *canvas.Sheet, pitch int) string {
	if sheet.Width(column.title) >= pitch {
		return column.short
	}
	return column.title
}

func drawStepMarks(c canvas.Canvas, step engine.StepFigures) {
	if step.Write == "blind" {
		c.Put(0, 0, "W", theme.Bad)
	} else if step.Write != "" {
		c.Put(0, 0, "w", theme.Accent)
	}
	if step.Checkpoint {
		c.Put(1, 0, "▼", theme.Accent)
	}
}

func (column stepColumn) draw(c canvas.Canvas, step engine.StepFigures) {
	value := column.value(step)
	number := column.format(value)
	end := max(len("100.0%"), len(number))
	c.Right(end, 0, number, theme.Plain)
	chart.Bar(c.Sub(end+1, 0, c.W, 1), (math.Abs(value)-column.from)/(column.to-column.from), column.style)
}

// aboutStep gives a step's whole name, and what it sets for itself.
func (t stepTable) aboutStep(position int) string {
	step := t.Settings.StepAt(position)
	var own []string
	for _, k := range engine.Keys() {
		if value, ok := step.Own[k]; ok {
			own = append(own, k.String()+" "+k.Format(value))
		}
	}
	name := report.StepName(t.Result.Figures, position)
	if own == nil {
		return name + ": no values of its own. Enter edits it."
	}
	return name + ": " + strings.Join(own, ", ") + "."
}
