package trace

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// halves holds the spans of which only the start, or only the end, has come.
type halves struct {
	waiting map[uint64]half // by span
	count   int
}

type half struct {
	*fields
	place int
}

// addHalf takes in the span once its start and a later record have come, and it has ended.
func (c *Collector) addHalf(f *fields) {
	c.taken++
	h := &c.halves
	if h.waiting == nil {
		h.waiting = map[uint64]half{}
	}
	other, found := h.waiting[f.id]
	if !found {
		h.waiting[f.id] = half{f, h.count}
		h.count++
		return
	}
	other.fill(f)
	if other.spanKind != "" && other.end != 0 && other.trace != "" {
		delete(h.waiting, f.id)
		c.add(other.fields)
	}
}

func (f *fields) fill(from *fields) {
	// A patch need not name the parent, and is then taken for a root until its post comes.
	if f.spanKind == "" {
		f.trace = cmp.Or(from.trace, f.trace)
	}
	f.trace = cmp.Or(f.trace, from.trace)
	f.name = cmp.Or(f.name, from.name)
	f.parent = cmp.Or(f.parent, from.parent)
	f.start = cmp.Or(f.start, from.start)
	f.end = cmp.Or(f.end, from.end)
	f.failed = f.failed || from.failed
	f.status = cmp.Or(f.status, from.status)
	f.spanKind = cmp.Or(f.spanKind, from.spanKind)
	f.callID = cmp.Or(f.callID, from.callID)
	f.arguments = cmp.Or(f.arguments, from.arguments)
	f.task = cmp.Or(f.task, from.task)
	f.outcome = cmp.Or(f.outcome, from.outcome)
	f.total = cmp.Or(f.total, from.total)
	f.cost = cmp.Or(f.cost, from.cost)
	f.labels = slices.Concat(f.labels, from.labels)
}

// addLoneHalves takes in the spans that never ended, or came whole. An end alone does not say what the span was.
func (c *Collector) addLoneHalves() {
	var lone []half
	for _, h := range c.halves.waiting {
		if h.spanKind != "" && h.trace != "" {
			lone = append(lone, h)
		}
	}
	slices.SortFunc(lone, func(a, b half) int { return a.place - b.place })
	for _, h := range lone {
		c.add(h.fields)
	}
	if unused := len(c.halves.waiting) - len(lone); unused > 0 {
		c.set.Warn("%s no start or no trace in these files, and cannot be counted.", numfmt.Plural(unused, "span has", "spans have"))
	}
	c.hasGuessed = c.hasGuessed || len(c.halves.waiting) > 0
	c.halves = halves{}
}
