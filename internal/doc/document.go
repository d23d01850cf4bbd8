// Package doc is an answer as data: sentences, tables and charts, with its JSON and CSV.
// It knows nothing of the subject, nor of any medium.
package doc

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/text"
)

// A Document is an answer with all that stands behind it. Every string in it is plain text.
type Document struct {
	Kind, Title, About string

	Answer string
	Tone   Tone
	Also   []string // sentences that go on from the answer
	// Highlights repeat the sections' chief points, for the first screen of a page.
	Highlights []string
	Opening    []Block  // what stands between the answer and its caveats
	Caveats    []string // how sure the answer is
	Warnings   []string // what weakens its evidence

	Sections []Section
	Rest     string // in text, a sentence on where the details are, if they were left out
	// AsSlides gives each section a page of its own, and lists them at the start.
	AsSlides bool
	// Glossary explains the words that a page uses, to a reader who has not seen the program.
	Glossary []string
	Origin
	Data Data
}

// Origin says how to make a document again.
type Origin struct {
	Command []string // the program's arguments
	Needs   string   // a sentence on what else that takes, or ""
}

var needsNoQuotes = regexp.MustCompile(`^[\pL\pN%+,./:@_-][\pL\pN%+,./:=@_-]*$`)

// CommandLine is the command as a POSIX shell takes it.
func (o Origin) CommandLine() string {
	words := []string{"agentodds"}
	for _, word := range o.Command {
		if !needsNoQuotes.MatchString(word) {
			word = "'" + strings.ReplaceAll(text.Clean(word), "'", `'\''`) + "'"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// A Section is blocks under a heading.
type Section struct {
	Heading string
	Lead    []string
	Blocks  []Block
	// IsDetail folds the section away on a page.
	IsDetail bool
}

// A Block is a table, a chart, or a chart with the table that stands for it where there are no pictures.
type Block struct {
	Table   Table
	Chart   Chart
	Caption string // of the chart
	// ShowsBoth says that the table has more than the chart shows.
	ShowsBoth bool
}

// Say adds the sentences that are not empty. The first of all is the answer.
func (d *Document) Say(sentences ...string) {
	for _, sentence := range sentences {
		if d.Answer == "" {
			d.Answer = sentence
		} else {
			d.Also = append(d.Also, sentence)
		}
	}
}

// Add appends the tables that have something to say.
func (s *Section) Add(tables ...Table) {
	for _, t := range tables {
		if !t.Empty() {
			s.Blocks = append(s.Blocks, Block{Table: t})
		}
	}
}

// Draw appends a chart.
func (s *Section) Draw(chart Chart, caption string) { s.DrawOrAdd(chart, caption, Table{}) }

// DrawOrAdd appends a chart that says all that the table does.
func (s *Section) DrawOrAdd(chart Chart, caption string, table Table) {
	s.Blocks = append(s.Blocks, Block{Table: table, Chart: chart, Caption: caption})
}

// Tidied leaves out what is blank, and the notes that the opening has said already.
func (d Document) Tidied() Document {
	opening := slices.Concat([]string{d.Answer}, d.Also, d.Caveats)
	without := func(sentences []string, said ...string) []string {
		return slices.DeleteFunc(slices.Clone(sentences), func(s string) bool {
			return s == "" || slices.ContainsFunc(said, func(earlier string) bool { return earlier == s || strings.HasSuffix(earlier, ": "+s) })
		})
	}
	d.Also = without(d.Also)
	d.Caveats = without(d.Caveats)
	d.Sections = slices.Clone(d.Sections)
	for i := range d.Sections {
		s := &d.Sections[i]
		s.Lead = without(s.Lead)
		s.Blocks = slices.Clone(s.Blocks)
		for j := range s.Blocks {
			s.Blocks[j].Table.Notes = without(s.Blocks[j].Table.Notes, opening...)
		}
		s.Blocks = slices.DeleteFunc(s.Blocks, func(b Block) bool { return b.Chart == nil && b.Table.Empty() })
	}
	d.Sections = slices.DeleteFunc(d.Sections, func(s Section) bool { return len(s.Blocks) == 0 })
	return d
}

// Brief leaves out the details, and ends by saying where they are.
func (d Document) Brief(where string) Document {
	d.Sections = slices.DeleteFunc(slices.Clone(d.Sections), func(s Section) bool { return s.IsDetail })
	d.Rest = where
	return d
}

// Words is the text of the opening and of the tables, but for their figures.
func (d Document) Words() string {
	all := slices.Concat([]string{d.Answer}, d.Also, d.Highlights, d.Caveats, d.Warnings)
	for _, section := range append([]Section{{Blocks: d.Opening}}, d.Sections...) {
		for _, block := range section.Blocks {
			t := block.Table
			for _, fact := range t.Facts {
				all = append(all, fact.Text)
			}
			all = append(all, slices.Concat([]string{t.Title}, t.Head, t.Notes)...)
			for _, row := range t.Rows {
				all = append(all, row.Cells[0])
			}
		}
	}
	return strings.Join(all, "\n")
}
