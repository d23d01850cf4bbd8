package ingest

import (
	"cmp"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// places tell on which line of its file a part of a record stands.
type places []placed

type placed struct {
	value    lazyjson.Value
	lastLine int
}

// place notes a value that the stream has just given.
func (p *parser) place(value lazyjson.Value) {
	if p.file.options.excerpts != nil {
		p.places = append(p.places, placed{value, p.stream.Line()})
	}
}

// lineFinder is nil unless excerpts are wanted.
func (p *parser) lineFinder() func(lazyjson.Value) int {
	if p.file.options.excerpts == nil {
		return nil
	}
	return func(part lazyjson.Value) int { return cmp.Or(p.places.lineOf(part), p.stream.Line()) }
}

// lineOf is 0 for a value that is not in the file as such, like JSON within a string.
func (all places) lineOf(part lazyjson.Value) int {
	for _, p := range all {
		if lines, isPart := p.value.LinesFrom(part); isPart {
			return p.lastLine - lines
		}
	}
	return 0
}
