package analysis

import (
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// StuckAfter is how many failures make a step stuck.
const StuckAfter = 3

// Stuck counts the steps that kept failing, whatever their arguments.
type Stuck struct {
	Steps int `json:"steps"`
	Runs  int `json:"runs"`
	// MostFailures is that of the worst such step, and Tool is what it called last.
	MostFailures int    `json:"most_failures"`
	Tool         string `json:"tool"`
}

// IsStuck reports whether a step of the run kept failing.
func IsStuck(set *runs.Set, run *runs.Run) bool {
	var s Stuck
	s.count(set, run)
	return s.Runs > 0
}

func (s *Stuck) count(set *runs.Set, run *runs.Run) {
	if run.Errors < StuckAfter {
		return
	}
	before, failures := s.Steps, map[uint32]int{}
	for _, call := range run.Calls {
		if !call.Failed {
			continue
		}
		failures[call.Step]++
		if failures[call.Step] == StuckAfter {
			s.Steps++
		}
		if failures[call.Step] > max(s.MostFailures, StuckAfter-1) {
			s.MostFailures = failures[call.Step]
			s.Tool = text.Clean(set.Text(call.Tool))
		}
	}
	if s.Steps > before {
		s.Runs++
	}
}
