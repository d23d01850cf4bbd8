package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/text"
)

// headerLines is how far down a file its header is looked for.
const headerLines = 50

// heading is a row that may be the header, under one delimiter.
type heading struct {
	row
	delimiter rune
	score     int
}

func newCSVReader(in io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(in)
	reader.Comma = delimiter
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = delimiter != '\t'
	return reader
}

// findHeading picks the delimiter and the row that give the most known column
// names, which passes over titles and notes.
func findHeading(head string, known map[string]bool) (heading, error) {
	best := heading{score: -1}
	lines := strings.SplitAfterN(head, "\n", headerLines+1)
	for _, delimiter := range ",;\t|" {
		offset := 0
		for i, line := range lines[:min(len(lines), headerLines)] {
			cells, _ := newCSVReader(strings.NewReader(head[offset:]), delimiter).Read()
			offset += len(line)
			if strings.TrimSpace(line) == "" {
				continue
			}
			if score := scoreHeading(cells, known); score > best.score || score == best.score && i+1 < best.line {
				best = heading{row: row{line: i + 1, cells: cells}, delimiter: delimiter, score: score}
			}
		}
	}
	for i, cell := range best.cells {
		best.cells[i] = strings.TrimSpace(text.AsUTF8(cell))
	}
	return best, best.checkIsHeader(lines)
}

func scoreHeading(cells []string, known map[string]bool) int {
	names := map[string]bool{}
	for _, cell := range cells {
		if known[key(cell)] {
			names[key(cell)] = true
		}
	}
	if filled(cells) > 1 {
		return 2*len(names) + 1
	}
	return 2 * len(names)
}

// checkIsHeader catches a row of data that looks like a header because it holds
// a word such as "pass": that word is in its column again, or a full row stands above it.
func (h heading) checkIsHeader(lines []string) error {
	column := slices.IndexFunc(h.cells, isOutcomeWord)
	if h.score > 3 || column < 0 {
		return nil
	}
	for i, line := range lines[:min(len(lines), headerLines)] {
		cells, _ := newCSVReader(strings.NewReader(line), h.delimiter).Read()
		if i+1 == h.line || len(cells) != len(h.cells) {
			continue
		}
		if above := i+1 < h.line; above && filled(cells) > 1 || key(cells[column]) == key(h.cells[column]) {
			return fmt.Errorf("%w: no row of known column names comes before %s on line %d; "+
				"add a header such as task,outcome, or name yours with --column outcome=COLUMN",
				ErrNoRuns, vocab.Quote(h.cells[column]), h.line)
		}
	}
	return nil
}

func isOutcomeWord(cell string) bool {
	_, err := vocab.Judge{}.Outcome(cell)
	return err == nil && !vocab.Blank(cell) && strings.Trim(key(cell), "0123456789") != ""
}

// filled counts the cells that are not empty.
func filled(cells []string) int {
	n := 0
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}
