package page

import (
	"embed"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/svg"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/internal/version"
)

//go:embed page.html style.css
var files embed.FS

// All markup is in the template, which escapes whatever it is given.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page.html").Funcs(template.FuncMap{
		"clean": text.Clean, "version": version.String, "tone": toneClass, "table": newTable, "isItem": report.IsListItem,
		"pathWidth": func() int { return svg.PathWidth },
	}).ParseFS(files, "page.html", "style.css"))
})

// WriteHTML writes one file that has no script and fetches nothing.
func (d Document) WriteHTML(w io.Writer) error { return pageTemplate().Execute(w, d.withoutBlanks()) }

func toneClass(t report.Tone) string {
	return [...]string{report.Plain: "plain", report.Good: "good", report.Warning: "warning", report.Bad: "bad", report.Muted: "muted"}[t]
}

// A table is a section's rows, each with a cell for every column.
type table struct {
	// Class says up to which width a row is set as a card, since its figures would not fit on a line.
	Class string
	Head  []string // nil if it is blank
	Rows  []tableRow
}

type tableRow struct {
	Label  string
	Tone   report.Tone
	HasBar bool
	Bar    svg.Share
	Cells  []tableCell
}

type tableCell struct{ Head, Text string }

func newTable(s report.Section) table {
	columns := len(s.Widths())
	t, head := table{Class: widthClass(s)}, padded(s.Head, columns)
	if slices.Max(head) != "" {
		t.Head = head
	}
	for _, r := range s.Rows {
		row := tableRow{Label: r.Cells[0], Tone: r.Tone, HasBar: s.Bars && r.Bar > 0, Bar: svg.Share(min(r.Bar, 1))}
		for i, cell := range padded(r.Cells, columns)[1:] {
			row.Cells = append(row.Cells, tableCell{head[i+1], cell})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// widthClass goes by the letters that a row needs, if its label and its headings wrap.
func widthClass(s report.Section) string {
	const leastLabel, gap, fitsPhone, fitsTablet, fitsPage = 12, 2, 33, 58, 88
	s.Head = slices.Clone(s.Head)
	for i, head := range s.Head {
		s.Head[i] = slices.MaxFunc(strings.Split(strings.ReplaceAll(head, "-", "- "), " "), func(a, b string) int { return len(a) - len(b) })
	}
	widths := s.Widths()
	letters := min(widths[0], leastLabel)
	for _, width := range widths[1:] {
		letters += width + gap
	}
	switch {
	case letters <= fitsPhone:
		return "narrow"
	case letters <= fitsTablet:
		return "wide"
	case letters <= fitsPage:
		return "wider"
	}
	return "vast"
}

func padded(cells []string, columns int) []string {
	all := make([]string, columns)
	copy(all, cells)
	return all
}
