package ingest

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/agentodds/agentodds/internal/date"
	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// sheetColumn tells the sheets of a workbook apart.
const sheetColumn = "sheet"

// readWorkbook reads each sheet that is shown and holds a table, as if it had been saved as CSV.
func (r *reader) readWorkbook(a *archive, in *io.SectionReader, source string) (err error) {
	if err := r.budget.spend(declaredSize(a.entries)); err != nil {
		return err
	}
	defer func() {
		if cause := recover(); cause != nil { // the library trusts some of what a file says
			err = errors.New("the workbook is damaged")
		}
	}()
	book, err := excelize.OpenReader(in, excelize.Options{UnzipSizeLimit: r.budget.mostBytes()})
	if err != nil {
		return fmt.Errorf("the workbook is damaged: %s", text.Clean(err.Error()))
	}
	defer func() { _ = book.Close() }()
	var read []string
	var noRuns error
	for _, sheet := range r.sheetsOf(book) {
		switch err := r.readSheet(book, sheet, source); {
		case err == nil:
			read = append(read, vocab.Quote(sheet))
		case errors.Is(err, table.ErrNoRuns):
			noRuns = cmp.Or(noRuns, fmt.Errorf("sheet %s: %w", vocab.Quote(sheet), err))
		case len(book.GetSheetList()) > 1 && !r.set.IsAskedFor(sheetColumn):
			return fmt.Errorf("sheet %s: %w; to read only another sheet, add --where sheet=NAME", vocab.Quote(sheet), err)
		default:
			return fmt.Errorf("sheet %s: %w", vocab.Quote(sheet), err)
		}
	}
	switch {
	case len(read) == 0 && noRuns != nil:
		return unknownFormat("a workbook with no table of runs: " + noRuns.Error())
	case len(read) == 0:
		return unknownFormat("a workbook that shows no sheet")
	case len(read) > 1 && !r.set.IsAskedFor(sheetColumn):
		r.set.Warn("%s: the sheets %s are read as one set. Pick one with --where sheet=NAME, or split them with --by sheet.", source, text.List(read, "and"))
	}
	return nil
}

// sheetsOf lists the sheets that the user has picked, or else the visible ones.
func (r *reader) sheetsOf(book *excelize.File) (shown []string) {
	var picked []string
	for _, sheet := range book.GetSheetList() {
		if isShown, _ := book.GetSheetVisible(sheet); isShown {
			shown = append(shown, sheet)
		}
		if slices.ContainsFunc(r.options.Where, func(c runs.Condition) bool { return c.Picks(sheetColumn, sheet) }) {
			picked = append(picked, sheet)
		}
	}
	if picked != nil {
		return picked
	}
	return shown
}

func (r *reader) readSheet(book *excelize.File, sheet, source string) error {
	saved, err := r.asCSV(book, sheet)
	if err != nil {
		return err
	}
	before := len(r.set.Runs)
	options := r.tableOptions()
	options.DecimalMark = numparse.Unstated // its numbers are stored with a point
	file, err := table.ReadCSV(saved, source, r.set, options)
	if err != nil {
		return err
	}
	reading := file.Finish(false)
	for _, run := range r.set.Runs[before:] {
		r.set.Label(run, sheetColumn, sheet)
	}
	r.set.Sources = append(r.set.Sources, runs.Source{Name: source, Format: tableName, Reading: "sheet " + vocab.Quote(sheet) + ": " + reading})
	return nil
}

func (r *reader) asCSV(book *excelize.File, name string) (io.Reader, error) {
	stored, err := book.Rows(name)
	if err != nil {
		return nil, table.ErrNoRuns // it is a chart
	}
	defer func() { _ = stored.Close() }()
	shown, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = shown.Close() }()
	var saved sheet
	for stored.Next() && shown.Next() {
		cells, err := cellsOf(stored, shown)
		// A cell of a few bytes may stand for a long text that many share.
		size, tooLarge := saved.add(cells)
		if err := errors.Join(err, tooLarge, r.ctx.Err(), r.budget.spend(int64(size))); err != nil {
			return nil, err
		}
	}
	return &saved, stored.Error()
}

// cellsOf takes numbers as they are stored, since they are shown rounded. But a time is stored in
// days, TRUE as 1, and a currency is known only from how it is shown.
func cellsOf(stored, shown *excelize.Rows) ([]string, error) {
	cells, err := stored.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	looks, err := shown.Columns()
	for i, look := range looks[:min(len(looks), len(cells))] {
		sign := strings.IndexAny(look, "$€£")
		switch at, mayBeDate := date.FromSpreadsheet(cells[i]); {
		case look == cells[i]:
		case mayBeDate && shownAsDate.MatchString(look): // its look may leave the order open
			cells[i] = at.Format(time.DateTime)
		case look == "TRUE", look == "FALSE", strings.Contains(look, ":"):
			cells[i] = look
		case sign >= 0:
			symbol, _ := utf8.DecodeRuneInString(look[sign:])
			cells[i] = string(symbol) + withoutExponent(cells[i])
		default:
			cells[i] = withoutExponent(cells[i])
		}
	}
	return cells, err
}

var shownAsDate = regexp.MustCompile(`\d/\d|\d[.-]\d+[.-]\d|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec`)

func withoutExponent(number string) string {
	x, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return number
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// A sheet holds the cells that are filled, and reads as CSV without the columns that have none.
// It has a line for each row, so that a line in a message is the row's number.
type sheet struct {
	rows    [][]cell
	spanned int
	// places gives each column that is used its place in a line, once reading has begun.
	places map[int]int
	line   bytes.Buffer
	out    *csv.Writer
}

type cell struct {
	column int
	value  string
}

// A sheet's limits. Empty cells count up to the last filled one in each row, since they take time too.
const (
	mostColumns = 2000
	mostSpanned = 100_000_000
)

var errSheetTooLarge = errors.New("it is past the limits of 2,000 columns in use, and 100 million cells from column A to its rows' ends; delete what lies beside the table")

// add returns the bytes in the row.
func (s *sheet) add(values []string) (size int, err error) {
	if s.places == nil {
		s.places = map[int]int{}
	}
	var filled []cell
	for column, value := range values {
		if value != "" {
			filled = append(filled, cell{column, value})
			s.places[column] = 0
			size += len(value)
		}
	}
	s.rows = append(s.rows, filled)
	s.spanned += len(values)
	if len(s.places) > mostColumns || max(s.spanned, len(s.rows)*len(s.places)) > mostSpanned {
		return size, errSheetTooLarge
	}
	return size, nil
}

func (s *sheet) Read(p []byte) (int, error) {
	if s.out == nil {
		s.out = csv.NewWriter(&s.line)
		for place, column := range slices.Sorted(maps.Keys(s.places)) {
			s.places[column] = place
		}
	}
	if s.line.Len() == 0 {
		if len(s.rows) == 0 {
			return 0, io.EOF
		}
		_ = s.out.WriteAll([][]string{s.valuesOf(s.rows[0])}) // a buffer takes all
		s.rows = s.rows[1:]
	}
	return s.line.Read(p)
}

// valuesOf makes all rows as wide as the widest, so that a remark beside the table has a column. A lone cell stays alone, as a note.
func (s *sheet) valuesOf(row []cell) []string {
	switch {
	case len(row) == 0:
		return nil
	case len(row) == 1 && s.places[row[0].column] == 0:
		return []string{row[0].value}
	}
	values := make([]string, len(s.places))
	for _, c := range row {
		values[s.places[c.column]] = c.value
	}
	return values
}
