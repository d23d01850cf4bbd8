package doc

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// Table is a titled table with notes below it.
type Table struct {
	ID    string // the panel's name in tours
	Title string
	Head  []string
	Rows  []Row
	Notes []string
	Facts []Fact // in place of rows, for a card

	Bars  bool // a picture may draw each row's Bar after its first cell
	Wraps bool // text breaks a long first cell into lines

	footed []string // the notes that rows refer to
}

// A Fact is a few words after their label, such as "Gains".
type Fact struct {
	Label, Text string
	Tone        Tone
}

// Row is a line of a table. The first cell is its label.
type Row struct {
	Cells []string
	Bar   float64 // from 0 to 1
	Tone  Tone

	CellTones []Tone // for a screen, in place of Tone; may be nil
}

// Add appends a plain row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, Row{Cells: cells}) }

// AddRow appends a row with a bar, from 0 to 1, and a tone.
func (t *Table) AddRow(bar float64, tone Tone, cells ...string) {
	t.Rows = append(t.Rows, Row{Cells: cells, Bar: bar, Tone: tone})
}

// Note appends a sentence below the table, unless it comes to nothing.
func (t *Table) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); note != "" {
		t.Notes = append(t.Notes, note)
	}
}

// Empty reports whether the table has nothing to say.
func (t Table) Empty() bool { return len(t.Rows)+len(t.Notes)+len(t.Facts) == 0 }

// Widths returns the width of each column. A row of one cell runs across them all.
func (t Table) Widths() []int {
	var widths []int
	for _, row := range append([]Row{{Cells: t.Head}}, t.Rows...) {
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

var listNumber = regexp.MustCompile(`^(\d+\.|\[\d+\]) `)

// ListNumber is the "1. " or "[1] " with which a note starts if it is an item of a list, and otherwise "".
func ListNumber(note string) string { return listNumber.FindString(note) }

// Footnotes adds the notes that the table does not have yet, and returns the marks of them all, as " [1] [3]".
func (t *Table) Footnotes(notes []string) (marks string) {
	for _, note := range notes {
		if !slices.Contains(t.footed, note) {
			t.footed = append(t.footed, note)
		}
		marks += fmt.Sprintf(" [%d]", slices.Index(t.footed, note)+1)
	}
	return marks
}

// EndFootnotes puts them below the notes so far.
func (t *Table) EndFootnotes() {
	for i, note := range t.footed {
		t.Note("[%d] %s", i+1, note)
	}
}
