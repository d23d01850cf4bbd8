// Package render writes a document as text, JSON, CSV, HTML or Markdown.
package render

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/internal/version"
)

// A Format is one of those, by the name that --format takes.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	CSV      Format = "csv"
	HTML     Format = "html"
	Markdown Format = "markdown"
)

// IsData reports whether the format has only a document's Data.
func (f Format) IsData() bool { return f == JSON || f == CSV }

// IsPage reports whether the format is for a reader who does not have the program.
func (f Format) IsPage() bool { return f == HTML || f == Markdown }

// Write writes the document in that format.
func Write(w io.Writer, format Format, d doc.Document) (err error) {
	switch format {
	case JSON:
		_, err = w.Write(Indented(d.Data.JSON()))
	case CSV:
		err = csv.NewWriter(w).WriteAll(d.Data.CSV())
	case HTML:
		err = htmlOf(asPage(d)).Render(w)
	case Markdown:
		_, err = io.WriteString(w, markdownOf(asPage(d)))
	default:
		_, err = io.WriteString(w, TextFor(0, d))
	}
	return err
}

// listOfNumbers matches one as json.Indent writes it. No string can match, since a string has no line break.
var listOfNumbers = regexp.MustCompile(`\[\n[^][{}"]*]`)

// Indented lays JSON out for people. A list of numbers stays on one line.
func Indented(value doc.JSON) []byte {
	var b bytes.Buffer
	_ = json.Indent(&b, value, "", "  ") // it is valid, since doc encoded it
	b.WriteByte('\n')
	return listOfNumbers.ReplaceAllFunc(b.Bytes(), func(list []byte) []byte {
		return fmt.Appendf(nil, "[%s]", bytes.Join(bytes.Fields(list[1:len(list)-1]), []byte(" ")))
	})
}

const caveatsHeading, warningsHeading = "How sure this is", "Warnings"

// whatToSet ends a warning with the keys that would settle it, which are of no use without the program.
var whatToSet = regexp.MustCompile(` Set [a-z]+_[a-z_, ]+\.$`)

// asPage has the highlights and the first warning on the first screen, and ends with all the warnings and the glossary.
func asPage(d doc.Document) doc.Document {
	d = d.Tidied()
	d.Also = slices.Concat(d.Also, d.Highlights)
	d.Warnings = slices.Clone(d.Warnings)
	for i, warning := range d.Warnings {
		d.Warnings[i] = whatToSet.ReplaceAllString(warning, "")
	}
	if len(d.Warnings) > 0 {
		lead := "A warning: "
		if len(d.Warnings) > 1 {
			lead = fmt.Sprintf("The first of %d warnings: ", len(d.Warnings))
		}
		d.Caveats = append(d.Caveats, lead+text.FullStopped(d.Warnings[0]))
	}
	if len(d.Warnings) > 1 {
		d.Sections = append(d.Sections, doc.Section{Heading: warningsHeading, Lead: d.Warnings, IsDetail: true})
	}
	if len(d.Glossary) > 0 {
		d.Sections = append(d.Sections, doc.Section{Heading: "Words used here", Lead: d.Glossary, IsDetail: true})
	}
	return d
}

func madeBy(o doc.Origin) string {
	return strings.TrimSpace(o.Needs + " Made by agentodds " + version.String() + ".")
}
