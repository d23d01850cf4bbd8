package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/text"
)

const (
	textWidth = 96
	indent    = "  "
)

// A textWriter puts a blank line between the things that it writes.
type textWriter struct {
	strings.Builder
	width int // of paragraphs
}

// TextFor is the text of a document for a terminal with that many columns, or for a file if that is 0.
// It has the document's tables, and none of its charts.
func TextFor(columns int, d doc.Document) string {
	const leastColumns = 40
	d = d.Tidied()
	w := textWriter{width: textWidth}
	answer := []string{d.Answer} // on one line, for a search of a log
	if columns >= leastColumns {
		w.width = min(textWidth, columns-2*len(indent))
		answer = wrap(d.Answer, columns)
	}
	title := d.Title
	if d.About != "" {
		title += ": " + d.About
	}
	w.paragraphs("", title)
	w.WriteString("\n" + strings.Join(answer, "\n") + "\n")
	w.paragraphs("", d.Also...)
	for _, block := range d.Opening {
		w.table(block.Table)
	}
	w.table(doc.Table{Title: caveatsHeading, Notes: d.Caveats})
	w.table(doc.Table{Title: warningsHeading, Notes: d.Warnings})
	for _, section := range d.Sections {
		w.gap()
		w.WriteString("== " + section.Heading + " ==\n")
		w.paragraphs("", section.Lead...)
		for _, block := range section.Blocks {
			w.table(block.Table)
		}
	}
	if d.Rest != "" {
		w.gap()
		w.paragraphs("", d.Rest)
	}
	return w.String()
}

func (w *textWriter) gap() { w.WriteString("\n") }

// paragraphs hang the further lines of a list's item under its words.
func (w *textWriter) paragraphs(margin string, all ...string) {
	for _, paragraph := range all {
		hang := strings.Repeat(" ", len(doc.ListNumber(paragraph)))
		w.WriteString(margin + strings.Join(wrap(paragraph, w.width-len(hang)), "\n"+margin+hang) + "\n")
	}
}

func wrap(paragraph string, width int) []string {
	return text.Wrap(strings.Fields(paragraph), width, ansi.StringWidth)
}

func (w *textWriter) table(t doc.Table) {
	if t.Empty() {
		return
	}
	w.gap()
	w.WriteString(t.Title + "\n")
	widths := t.Widths()
	if t.Wraps && len(t.Rows) > 0 {
		narrowLabels(widths, w.width)
	}
	if len(t.Rows) > 0 && t.Head != nil {
		w.row(t.Head, widths)
	}
	for _, row := range t.Rows {
		lines := row.Cells[:1]
		if t.Wraps && ansi.StringWidth(lines[0]) > widths[0] {
			lines = strings.Split(ansi.Wrap(lines[0], widths[0]-len(indent), ""), "\n")
		}
		w.row(slices.Concat(lines[:1], row.Cells[1:]), widths)
		for _, line := range lines[1:] {
			w.row([]string{indent + line}, widths)
		}
	}
	for _, fact := range t.Facts {
		const labelWidth = 9
		lines := wrap(fact.Text, w.width-labelWidth)
		fmt.Fprintf(w, "%s%-*s%s\n", indent, labelWidth, fact.Label, strings.Join(lines, "\n"+indent+strings.Repeat(" ", labelWidth)))
	}
	w.paragraphs(indent, t.Notes...)
}

// narrowLabels takes from the first column what makes a table too wide.
func narrowLabels(widths []int, room int) {
	const leastWidth = 40
	for _, width := range widths[1:] {
		room -= width + len(indent)
	}
	widths[0] = min(widths[0], max(room, leastWidth))
}

// row aligns the label left, and the rest right.
func (w *textWriter) row(cells []string, widths []int) {
	line := ""
	for i, cell := range cells {
		padding := strings.Repeat(" ", max(widths[i]-ansi.StringWidth(cell), 0))
		if i == 0 {
			line += indent + cell + padding
		} else {
			line += indent + padding + cell
		}
	}
	w.WriteString(strings.TrimRight(line, " ") + "\n")
}
