package table

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

const (
	// headBytes is how much of a file is searched for its header.
	headBytes = 256 << 10
	// footRows is how many rows at its end may be totals.
	footRows = 3
)

// ReadCSV reads delimited text into set. Call Finish on the result.
func ReadCSV(in io.Reader, source string, set *runs.Set, options Options) (*CSV, error) {
	lines := &lineReader{in: in}
	buffered := bufio.NewReaderSize(lines, headBytes)
	head, _ := buffered.Peek(headBytes) // an error comes again with the rows
	lines.endsLinesWithCR = !bytes.Contains(head, []byte{'\n'})
	lines.fixLineEnds(head)

	isKnown := func(name string) bool { return options.Columns.mayHaveRoleBefore(startRole, name) } // a title may have a date
	heading, err := findHeading(string(head), isKnown)
	if err != nil {
		return nil, err
	}
	lines.delimiter = byte(heading.delimiter)
	layout, layoutErr := newLayout(heading.cells, options.Columns)
	for range heading.line - 1 {
		_, _ = buffered.ReadString('\n') // these lines are in the buffer
	}
	file := &CSV{
		builder: newBuilder(source, set, options, numparse.Unstated),
		reader:  newCSVReader(buffered, heading.delimiter), lines: lines, skipped: heading.line - 1,
	}
	file.layout = layout
	if heading.delimiter == ';' {
		file.usualStyle = numparse.Semicolons
	}
	file.reader.ReuseRecord = true
	unread := file.refill(lookahead)
	layoutErr = withHint(layout.widen(layoutErr, file.queue, options.Judge), filled(heading.cells) > 1)
	if err := cmp.Or(checkAreRuns(heading.cells, file.queue, options.Columns), layoutErr, unread); err != nil {
		return nil, err
	}
	file.detectFormats(file.queue)
	file.hasFullSample = len(file.queue) == lookahead
	return file, file.read()
}

// CSV is delimited text that is being read.
type CSV struct {
	builder
	reader  *csv.Reader
	lines   *lineReader
	skipped int
	queue   []row
	ended   bool
	// hasFullSample says that the file had all the lookahead rows, so more rows cannot change how it is read.
	hasFullSample bool
	// spare is the cells of a finished row, for reuse.
	spare []string
}

// CanResume reports whether ReadMore would give the same result as reading the whole file again.
func (f *CSV) CanResume() bool { return f.hasFullSample && !f.lines.endsLinesWithCR }

// ReadMore reads rows that have been added to the file, after so many lines.
func (f *CSV) ReadMore(in io.Reader, linesBefore int) error {
	f.lines = &lineReader{in: in, delimiter: f.lines.delimiter}
	f.reader = newCSVReader(f.lines, f.reader.Comma)
	f.reader.ReuseRecord = true
	f.skipped = linesBefore
	f.ended = false
	if err := f.refill(footRows); err != nil {
		return err
	}
	return f.read()
}

// Finish adds the runs of attempts to the set, and says how it read the columns. ReadMore may follow only if growing.
func (f *CSV) Finish(growing bool) (reading string) {
	f.growing = growing
	f.finish()
	if f.lines.truncated {
		f.set.Warn("%s is cut off. The rows before that are used.", f.source)
	}
	return f.String()
}

func (f *CSV) read() error {
	for len(f.queue) > 0 {
		r := f.queue[0]
		f.queue = slices.Delete(f.queue, 0, 1)
		if err := f.refill(footRows); err != nil {
			return err
		}
		if err := f.take(r, len(f.queue) == 0); err != nil {
			return err
		}
		f.spare = r.cells[:0]
	}
	return nil
}

// refill reads until so many rows are waiting, or the file ends.
func (f *CSV) refill(rows int) error {
	for len(f.queue) < rows && !f.ended {
		start := f.reader.InputOffset()
		cells, err := f.reader.Read()
		if errors.Is(err, io.EOF) {
			f.ended = true
			return nil
		}
		if err == nil && f.reader.InputOffset()-start > jsonstream.MaxRecord {
			err = jsonstream.ErrTooLarge
		}
		if err != nil {
			return err
		}
		f.lines.cells = 0
		line, _ := f.reader.FieldPos(0)
		if r := (row{line: line + f.skipped, cells: cells}); !f.isLayoutRow(r) {
			f.spare = append(f.spare, cells...)
			r.cells = f.spare
			f.spare = nil
			f.lines.sinceRow = 0
			f.queue = append(f.queue, r)
		}
	}
	return nil
}

// isLayoutRow is true of empty rows, rules, and the header, which files that
// were joined end to end have more than once.
func (f *CSV) isLayoutRow(r row) bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Trim(cell, " \t-:=`\x1a") != "" }) ||
		slices.EqualFunc(r.cells, f.header, func(cell, name string) bool {
			return strings.TrimSpace(strings.TrimPrefix(text.AsUTF8(cell), "\ufeff")) == name
		})
}

func (f *CSV) take(r row, last bool) error {
	mayBeCut := last && f.lines.endsInMidLine()
	var err error
	switch {
	case slices.ContainsFunc(r.cells, f.swallowsRows):
		return fmt.Errorf("line %d opens a quote that takes in the rows after it; close or remove the quote", r.line)
	case mayBeCut && (f.lines.truncated || len(r.cells) < slices.Max(f.column[:])):
		err = jsonstream.ErrCutOff
	case f.isNote(r):
		f.leaveOut(r, "a note or a total, not a run")
	case len(r.cells) > len(f.header) && filled(r.cells[len(f.header):]) > 0:
		return fmt.Errorf("line %d has %d cells and the header has %d; "+
			"put quotes round a cell that holds %q", r.line, len(r.cells), len(f.header), f.reader.Comma)
	default:
		err = f.add(r)
	}
	if err != nil && mayBeCut && f.looksCut(r, err) {
		f.leaveOut(r, "cut off")
		f.set.Warn("%s: the last line, %d, is cut off. The rest is used.", f.source, r.line)
		return nil
	}
	return err
}

// looksCut is whether a last line's error can come from missing its end.
func (f *CSV) looksCut(r row, err error) bool {
	var bad *cellError
	return errors.Is(err, jsonstream.ErrCutOff) || errors.As(err, &bad) && f.column[bad.role] == len(r.cells)
}

// swallowsRows is true of a cell that holds whole lines, all shaped like rows.
func (f *CSV) swallowsRows(cell string) bool {
	first := strings.IndexByte(cell, '\n')
	if first < 0 || len(f.header) < 2 {
		return false
	}
	last := strings.LastIndexByte(cell, '\n')
	for line := range strings.Lines(cell[first+1 : last+1]) {
		if strings.Count(line, string(f.reader.Comma)) != len(f.header)-1 {
			return false
		}
	}
	return last > first
}

// isNote is true of a comment, a line of prose and a row of totals.
func (f *CSV) isNote(r row) bool {
	first := strings.TrimSpace(r.cells[0])
	alone := len(f.header) > 1 && filled(r.cells) == 1
	isBeside := alone && first == "" && f.hasNoNamedCell(r)
	return strings.HasPrefix(first, "# ") || isBeside || alone && (len(r.cells) == 1 || strings.Count(first, " ") > 1) || f.isTotal(r)
}

func (f *CSV) hasNoNamedCell(r row) bool {
	for i, cell := range r.cells {
		if strings.TrimSpace(cell) != "" && (i >= len(f.header) || f.header[i] != "") {
			return false
		}
	}
	return true
}

var totals = []string{"total", "totals", "grandtotal", "subtotal", "sum", "average", "mean", "passrate", "successrate", "accuracy"}

// isTotal tells a row of totals from a task called "sum", which has an outcome or a trial, or is not at the foot
// of the table.
func (f *CSV) isTotal(r row) bool {
	if !f.ended || len(f.queue) >= footRows || !slices.Contains(totals, key(r.cells[0])) {
		return false
	}
	mark := cmp.Or(f.cell(r.cells, outcomeRole), f.cell(r.cells, errorRole))
	if f.agents != nil && f.agents[0] < len(r.cells) {
		mark = r.cells[f.agents[0]]
	}
	return strings.Contains(key(r.cells[0]), "total") ||
		mark != "0" && mark != "1" && !isOutcomeWord(mark) && f.cell(r.cells, trialRole) == ""
}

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
func findHeading(head string, isKnown func(key string) bool) (heading, error) {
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
			if score := scoreHeading(cells, isKnown); score > best.score || score == best.score && i+1 < best.line {
				best = heading{row: row{line: i + 1, cells: cells}, delimiter: delimiter, score: score}
			}
		}
	}
	for i, cell := range best.cells {
		best.cells[i] = strings.TrimSpace(text.AsUTF8(cell))
	}
	return best, best.checkIsHeader(lines)
}

func scoreHeading(cells []string, isKnown func(key string) bool) int {
	names := map[string]bool{}
	for _, cell := range cells {
		if isKnown(key(cell)) {
			names[key(cell)] = true
		}
	}
	if looksLikeWideRow(cells, names) {
		return 1
	}
	if filled(cells) > 1 {
		return 2*len(names) + 1
	}
	return 2 * len(names)
}

// looksLikeWideRow is true of a row such as "refund,pass,failed", whose only known names are several outcomes.
func looksLikeWideRow(cells []string, names map[string]bool) bool {
	outcomes := 0
	for _, cell := range cells {
		if isOutcomeWord(cell) {
			outcomes++
		} else if names[key(cell)] {
			return false
		}
	}
	return outcomes > 1 && !names[key(cells[0])]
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

const mostCells = 1_000_000

// lineReader limits the length of a row, and reads the line ends of old Macs.
type lineReader struct {
	in io.Reader
	// These count the bytes and the delimiters since the last row.
	sinceRow, cells int
	delimiter       byte
	last            byte
	endsLinesWithCR bool
	// truncated says that a compressed stream ended too soon.
	truncated bool
}

func (l *lineReader) Read(p []byte) (int, error) {
	if l.sinceRow > jsonstream.MaxRecord+headBytes {
		return 0, jsonstream.ErrTooLarge
	}
	if l.cells > mostCells {
		return 0, errors.New("a row has more cells than the limit of 1,000,000")
	}
	n, err := l.in.Read(p)
	if n > 0 {
		l.sinceRow += n
		l.cells += bytes.Count(p[:n], []byte{l.delimiter})
		l.last = p[n-1]
		l.fixLineEnds(p[:n])
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		l.truncated = true
		err = io.EOF
	}
	return n, err
}

func (l *lineReader) fixLineEnds(data []byte) {
	for i := 0; l.endsLinesWithCR && i < len(data); i++ {
		if data[i] == '\r' {
			data[i] = '\n'
		}
	}
}

func (l *lineReader) endsInMidLine() bool { return l.last != '\n' && l.last != '\r' }
