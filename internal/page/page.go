// Package page writes a document as one HTML file, or as Markdown.
package page

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/svg"
)

// A Document is an answer with all that stands behind it. Every string in it is plain text.
type Document struct {
	Kind, Title, About string

	Answer string
	Tone   report.Tone
	Also   []string // sentences that go on from the answer
	Sure   []string // how sure it is

	Parts []Part
	// AsSlides gives each part a page of its own, and lists them at the start.
	AsSlides bool
	Origin
}

// Origin says how to make a document again.
type Origin struct {
	Command []string // the program's arguments
	Needs   string   // a sentence on what else that takes, or ""
}

// A Part is blocks under a heading.
type Part struct {
	Heading string
	Lead    []string
	Blocks  []Block
	// IsDetail folds the part away in Markdown.
	IsDetail bool
}

// A Block is a picture, a section, or a picture with the section that stands for it where there are no pictures.
type Block struct {
	Picture *svg.Picture
	Section report.Section
}

// Add appends the sections that have something to say.
func (p *Part) Add(sections ...report.Section) {
	for _, s := range sections {
		if !s.Empty() {
			p.Blocks = append(p.Blocks, Block{Section: s})
		}
	}
}

// Draw appends pictures.
func (p *Part) Draw(pictures ...svg.Picture) {
	for _, picture := range pictures {
		p.Blocks = append(p.Blocks, Block{Picture: &picture})
	}
}

// DrawOrAdd appends a picture that says all that the section does.
func (p *Part) DrawOrAdd(picture svg.Picture, section report.Section) {
	p.Blocks = append(p.Blocks, Block{&picture, section})
}

// withoutBlanks leaves out the sentences and the parts that have nothing in them.
func (d Document) withoutBlanks() Document {
	said := func(sentences []string) []string {
		return slices.DeleteFunc(slices.Clone(sentences), func(s string) bool { return s == "" })
	}
	d.Also = said(d.Also)
	d.Sure = said(d.Sure)
	d.Parts = slices.DeleteFunc(slices.Clone(d.Parts), func(p Part) bool { return p.Blocks == nil })
	for i := range d.Parts {
		d.Parts[i].Lead = said(d.Parts[i].Lead)
	}
	return d
}

// Words is the text of the answer and of the sections.
func (d Document) Words() string {
	all := slices.Concat([]string{d.Answer}, d.Also, d.Sure)
	for _, part := range d.Parts {
		for _, block := range part.Blocks {
			s := block.Section
			all = append(all, slices.Concat([]string{s.Title}, s.Head, s.Notes)...)
			for _, row := range s.Rows {
				all = append(all, row.Cells[0])
			}
		}
	}
	return strings.Join(all, "\n")
}
