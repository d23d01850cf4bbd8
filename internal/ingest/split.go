package ingest

import (
	"strings"

	"github.com/agentodds/agentodds/internal/runs"
)

// Split says when runs are split by their agents unasked.
type Split int

// The splits. Rivals are agents that ran the same tasks, and are not versions of one, which follow each other in time.
const (
	SplitNone Split = iota
	SplitRivals
	SplitAgents
)

// column is the one to split by, or "".
func (s Split) column(set *runs.Set) string {
	if s == SplitNone {
		return ""
	}
	column, values := agentsIn(set)
	if len(values) > runs.MostSets || column == "" || s == SplitRivals && !areRivals(set, column) {
		return ""
	}
	return column
}

func areRivals(set *runs.Set, column string) bool {
	valueOf, firstOfTask := set.Column(column), map[string]string{}
	for _, run := range set.Runs {
		first, seen := firstOfTask[run.Task]
		if seen && first != valueOf(run) && run.Task != "" {
			return !strings.Contains(runs.ColumnKey(column), "version")
		}
		firstOfTask[run.Task] = valueOf(run)
	}
	return false
}
