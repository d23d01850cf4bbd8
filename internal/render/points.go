package render

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"

	"github.com/agentodds/agentodds/internal/doc"
)

// Points writes a long list as JSON or CSV while it is being worked out, with a point on each line.
type Points struct {
	format  Format
	out     *bufio.Writer
	sheet   *csv.Writer
	head    doc.JSON
	started bool
}

// NewPoints takes the members that come before "points" in JSON.
func NewPoints(w io.Writer, format Format, head doc.JSON) *Points {
	out := bufio.NewWriter(w)
	return &Points{format: format, out: out, sheet: csv.NewWriter(out), head: head}
}

// Add writes a point. Close reports any error.
func (p *Points) Add(point doc.Data) {
	switch {
	case p.format == CSV:
		rows := point.CSV()
		if !p.started {
			_ = p.sheet.Write(rows[0])
		}
		_ = p.sheet.Write(rows[1])
	case p.started:
		fmt.Fprintf(p.out, ",\n%s", point.JSON())
	default:
		fmt.Fprintf(p.out, "%s,\"points\":[\n%s", bytes.TrimSuffix(p.head, []byte("}")), point.JSON())
	}
	p.started = true
}

// Close ends the list. With no point, nothing is written.
func (p *Points) Close() error {
	if p.format == JSON && p.started {
		fmt.Fprint(p.out, "\n]}\n")
	}
	p.sheet.Flush()
	return cmp.Or(p.sheet.Error(), p.out.Flush())
}
