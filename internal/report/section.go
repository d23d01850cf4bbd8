// Package report lays results out as sections and charts, and writes them as
// text, CSV and JSON. The dashboard, the commands and the handouts show the same ones.
package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/engine"
)

// Section is a titled table with notes below it.
type Section struct {
	ID    string // the panel's name in tours
	Title string
	Head  []string
	Rows  []Row
	Notes []string
	Bars  bool // a picture may draw each row's Bar after its first cell
	Wraps bool // text breaks a long first cell into lines

	footed []string // the notes that rows refer to
}

// Row is a line of a table. The first cell is its label.
type Row struct {
	Cells []string
	Bar   float64 // from 0 to 1
	Tone  Tone
	Move  *engine.Move // what the row proposes, if anything
}

// Tone says how a row should strike the reader. The words say it too.
type Tone int

// The tones.
const (
	Plain Tone = iota
	Good
	Warning
	Bad
	Muted
)

// Add appends a plain row.
func (s *Section) Add(cells ...string) { s.Rows = append(s.Rows, Row{Cells: cells}) }

func (s *Section) addBar(bar float64, tone Tone, cells ...string) {
	s.Rows = append(s.Rows, Row{Cells: cells, Bar: bar, Tone: tone})
}

// addMove marks the label with the move's notes, which endFootnotes must then write.
func (s *Section) addMove(move engine.Move, bar float64, tone Tone, cells ...string) {
	cells[0] += s.footnotes(move.Notes)
	s.Rows = append(s.Rows, Row{Cells: cells, Bar: bar, Tone: tone, Move: &move})
}

// Note appends a sentence below the table.
func (s *Section) Note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// Empty reports whether the section has nothing to say.
func (s Section) Empty() bool { return len(s.Rows)+len(s.Notes) == 0 }

// Widths returns the width of each column. A row of one cell runs across them all.
func (s Section) Widths() []int {
	var widths []int
	for _, row := range append([]Row{{Cells: s.Head}}, s.Rows...) {
		for i, cell := range row.Cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if len(row.Cells) > 1 {
				widths[i] = max(widths[i], ansi.StringWidth(cell))
			}
		}
	}
	return widths
}

const textWidth = 96

// listNumber starts a note that is an item of a list.
var listNumber = regexp.MustCompile(`^(\d+\.|\[\d+\]) `)

// IsListItem reports whether a note starts with its number.
func IsListItem(note string) bool { return listNumber.MatchString(note) }

// WriteText prints sections as aligned tables, and leaves out empty ones.
func WriteText(w io.Writer, sections ...Section) error {
	var b strings.Builder
	for _, s := range sections {
		if s.Empty() {
			continue
		}
		if b.Len() > 0 {
			b.WriteString("\n")
		}
		b.WriteString(s.Title + "\n")
		widths := s.Widths()
		if s.Wraps {
			narrowLabels(widths)
		}
		if len(s.Rows) > 0 && s.Head != nil {
			writeRow(&b, s.Head, widths)
		}
		for _, row := range s.Rows {
			s.writeWrapped(&b, row.Cells, widths)
		}
		for _, note := range s.Notes {
			hang := strings.Repeat(" ", len(listNumber.FindString(note)))
			b.WriteString("  " + strings.ReplaceAll(ansi.Wordwrap(note, textWidth-len(hang), ""), "\n", "\n  "+hang) + "\n")
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// narrowLabels takes from the first column what makes a table too wide.
func narrowLabels(widths []int) {
	const leastWidth, gap = 40, 2
	room := textWidth
	for _, width := range widths[1:] {
		room -= width + gap
	}
	widths[0] = min(widths[0], max(room, leastWidth))
}

func (s Section) writeWrapped(b *strings.Builder, cells []string, widths []int) {
	const hang = "  "
	if !s.Wraps || ansi.StringWidth(cells[0]) <= widths[0] {
		writeRow(b, cells, widths)
		return
	}
	lines := strings.Split(ansi.Wrap(cells[0], widths[0]-len(hang), ""), "\n")
	writeRow(b, append([]string{lines[0]}, cells[1:]...), widths)
	for _, line := range lines[1:] {
		writeRow(b, []string{hang + line}, widths)
	}
}

// footnotes adds the notes that the section does not have yet, and returns the marks of them all, as " [1] [3]".
func (s *Section) footnotes(notes []string) (marks string) {
	for _, note := range notes {
		if !slices.Contains(s.footed, note) {
			s.footed = append(s.footed, note)
		}
		marks += fmt.Sprintf(" [%d]", slices.Index(s.footed, note)+1)
	}
	return marks
}

// endFootnotes puts them below the notes so far.
func (s *Section) endFootnotes() {
	for i, note := range s.footed {
		s.Note("[%d] %s", i+1, note)
	}
}

func writeRow(b *strings.Builder, cells []string, widths []int) {
	line := ""
	for i, cell := range cells {
		padding := strings.Repeat(" ", max(widths[i]-ansi.StringWidth(cell), 0))
		if i == 0 {
			line += "  " + cell + padding
		} else {
			line += "  " + padding + cell
		}
	}
	b.WriteString(strings.TrimRight(line, " ") + "\n")
}
