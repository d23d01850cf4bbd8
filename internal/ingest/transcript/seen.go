package transcript

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/runs"
)

// seen holds the turns and calls of some logs that are known to be related, so that even short ids tell a copy.
type seen struct {
	replies map[string]*turn
	usages  map[string]bool
	calls   map[callKey]*call
}

// A callKey has the arguments too if the id may be a counter, since each agent may number its calls from 1. Otherwise it
// must not, since two records of one call may lay them out differently.
type callKey struct {
	id        string
	arguments runs.Arguments
}

func (c *call) key() callKey {
	const shortestUniqueEnd = 6
	end := c.id[strings.LastIndexAny(c.id, idSeparators)+1:]
	if len(end) < shortestUniqueEnd || strings.Trim(end, "0123456789") == "" {
		return callKey{c.id, c.Arguments}
	}
	return callKey{id: c.id}
}

func newSeen() *seen {
	return &seen{map[string]*turn{}, map[string]bool{}, map[callKey]*call{}}
}

// take returns clones of a log's turns without what has been seen, and the last turn that was a copy, if any.
// A copy fills in what its original lacks.
func (s *seen) take(l *Log) (own []*turn, lastCopy *turn) {
	// A reply with no id is a copy if one follows it. A running total of tokens names a reply only until the logs part.
	hasParted := false
	for _, t := range l.turns {
		fresh := s.freshCalls(t)
		original := s.replies[t.id]
		repeatsUsage := len(t.calls) == 0 && l.forkOf != "" && !hasParted && s.usages[t.usageID]
		if original != nil {
			original.spending = original.atLeast(t.spending)
		}
		isCopy := original != nil || len(fresh) < len(t.calls) || repeatsUsage
		if isCopy {
			lastCopy = t
		}
		if isCopy && !hasParted {
			own = nil
		}
		if isCopy && len(fresh) == 0 {
			continue
		}
		clone := *t
		clone.calls = fresh
		if isCopy {
			clone.spending = spending{}
		}
		hasParted = hasParted || t.isNamed()
		own = append(own, &clone)
	}
	s.add(own)
	return own, lastCopy
}

func (t *turn) isNamed() bool { return t.id != "" || t.usageID != "" || len(t.calls) > 0 }

func (s *seen) freshCalls(t *turn) (fresh []*call) {
	for _, c := range t.calls {
		switch original := s.calls[c.key()]; {
		case original == nil:
			fresh = append(fresh, new(*c))
		case !original.answered:
			*original = *c
		}
	}
	return fresh
}

func (s *seen) add(turns []*turn) {
	for _, t := range turns {
		if t.id != "" && s.replies[t.id] == nil {
			s.replies[t.id] = t
		}
		if t.usageID != "" {
			s.usages[t.usageID] = true
		}
		for _, c := range t.calls {
			if c.id != "" {
				s.calls[c.key()] = c
			}
		}
	}
}

// repeatsEndOf reports whether a log has the last turn of another that can be told by an id.
func (l *Log) repeatsEndOf(other *Log) bool {
	for _, end := range slices.Backward(other.turns) {
		if end.isNamed() {
			return slices.ContainsFunc(l.turns, end.isSameAs)
		}
	}
	return false
}

func (t *turn) isSameAs(other *turn) bool {
	switch {
	case t.id != "":
		return t.id == other.id
	case len(t.calls) > 0:
		return len(other.calls) > 0 && t.calls[0].key() == other.calls[0].key()
	}
	return t.usageID == other.usageID
}
