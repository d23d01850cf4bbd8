package tui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/bubbles/viewport"
	"github.com/charmbracelet/lipgloss"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

func (m *Model) showEvidence() {
	m.toggleHelp()
	m.state.helpIsEvidence = true
}

// splitWarning takes a row for the first of the warnings, if there are any.
func (state *State) splitWarning(body canvas.Canvas) (draw func(), rest canvas.Canvas) {
	warnings := answer.Warnings(state.scene.Settings)
	if len(warnings) == 0 {
		return func() {}, body
	}
	row, rest := body.SplitTop(1)
	return func() {
		row = row.Sub(1, 0, row.W-2, 1)
		hint := canvas.Line{{Text: "  " + numfmt.Plural(len(warnings), "warning", "warnings") + ": press ", Style: theme.Muted}, {Text: "!", Style: theme.Title}}
		words, corner := row.SplitLeft(row.W - row.LineWidth(hint))
		lines := words.Wrap(text.Shorten(warnings[0], 2*row.W), words.W-words.Width(" …"))
		if len(lines) > 1 {
			lines[0] += " …"
		}
		words.Text(0, 0, strings.Join(lines[:min(len(lines), 1)], ""), theme.Warning)
		corner.Line(0, 0, hint)
	}, rest
}

// layOutEvidence is the help's box, with what the figures rest on in place of the keys.
func (state *State) layOutEvidence(body canvas.Canvas) (box canvas.Canvas, window viewport.Model) {
	const widest = 90
	s, width := state.scene.Settings, min(body.Inside().W, widest)
	inputs := answer.Inputs(s)
	if !s.Uncertain() {
		inputs.Note("None: each value is taken as certain. To give one a range, press enter on its slider and type it as 60..90.")
	}
	if means := answer.MeansOverTasks(s); means != "" {
		inputs.Note("%s", means)
	}
	var blocks []string
	for _, section := range []doc.Table{{Title: "Warnings", Notes: answer.Warnings(s)}, inputs} {
		if !section.Empty() {
			blocks = append(blocks, inProse(body.Sheet, section, width))
		}
	}
	return state.helpBox(body, lipgloss.NewStyle().Width(width).Render(strings.Join(blocks, "\n\n")))
}

// inProse writes a section of labels, values and ranges as lines of text.
func inProse(sheet *canvas.Sheet, section doc.Table, width int) string {
	lines := []string{theme.Strong.Tagged(section.Title)}
	add := func(item string) {
		for i, line := range sheet.Wrap(sheet.Shown(item), width-2) {
			lines = append(lines, [...]string{sheet.Shown("• "), "  "}[min(i, 1)]+line)
		}
	}
	for _, row := range section.Rows {
		add(fmt.Sprintf("%s: %s (%s)", row.Cells[0], row.Cells[1], row.Cells[2]))
	}
	for _, note := range section.Notes {
		add(note)
	}
	return strings.Join(lines, "\n")
}
