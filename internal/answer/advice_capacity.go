package answer

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
)

// capacityTable is empty with no load, and until the policies have been searched.
func capacityTable(r *engine.Result) MovesTable {
	s := MovesTable{Table: doc.Table{ID: "capacity", Title: WithoutRanges("The most tasks a minute", r.Figures), Head: []string{"", "tasks a minute", "success"}}}
	if r.Advice.Search == nil || r.Advice.Search.Capacity == nil {
		return s
	}
	for _, most := range r.Advice.Search.Capacity {
		arrivals, success := most.Settings.Format(engine.Arrivals), Format(engine.Success, most.Figures.Of(engine.Success))
		if most.Reached {
			s.addMove(most.Move, 0, doc.Good, most.Text, "about "+arrivals, success)
		} else {
			s.addMove(most.Move, 0, doc.Muted, most.Text, "not even "+arrivals, success)
		}
	}
	s.Note("At which a run of %s tasks clearly reaches %s,%s. Now: %s.",
		r.Settings.Format(engine.TaskCount), aim(r), soundly, r.Settings.Format(engine.Arrivals))
	s.EndFootnotes()
	return s
}
