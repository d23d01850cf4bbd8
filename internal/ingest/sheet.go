package ingest

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"maps"
	"slices"
)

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

// A sheet's limits. Its empty cells take time too, as far as the last that is filled in each row.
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
