package answer

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
)

// A MovesTable is a table whose rows each propose a move.
type MovesTable struct {
	doc.Table
	Moves []engine.Move
}

// addMove marks the label with the move's notes, which EndFootnotes must then write.
func (s *MovesTable) addMove(move engine.Move, bar float64, tone doc.Tone, cells ...string) {
	cells[0] += s.Footnotes(move.Notes)
	s.AddRow(bar, tone, cells...)
	s.Moves = append(s.Moves, move)
}
