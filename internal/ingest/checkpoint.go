package ingest

import (
	"io"

	"github.com/agentodds/agentodds/internal/runs"
)

// A partialRead is all that some files have given, except their spans, which the trace.Collector holds.
type partialRead struct {
	runs     []*runs.Run
	sources  []runs.Source
	leftOut  []runs.Omission
	warnings []string
	pending
}

func (r *reader) readSoFar() partialRead {
	return partialRead{r.set.Runs, r.set.Sources, r.set.LeftOut, r.set.Warnings, r.pending}
}

// rollBack drops what has been read since the partial read was taken.
func (r *reader) rollBack(y partialRead) {
	r.set.Runs, r.set.Sources, r.set.LeftOut, r.set.Warnings = y.runs, y.sources, y.leftOut, y.warnings
	r.pending = y.pending
}

// restart replaces what the reader holds with copies of those partial reads, in order.
func (r *reader) restart(partials ...partialRead) {
	set := r.set
	set.Runs, set.Sources, set.LeftOut, set.Warnings = nil, nil, nil, nil
	r.pending = pending{}
	for _, y := range partials {
		set.Runs = append(set.Runs, y.runs...)
		set.Sources = append(set.Sources, y.sources...)
		set.LeftOut = append(set.LeftOut, y.leftOut...)
		for _, warning := range y.warnings {
			set.Warn("%s", warning)
		}
		r.addPending(y.pending)
	}
}

func (p *pending) addPending(more pending) {
	p.results = append(p.results, more.results...)
	p.tau2.indexes = append(p.tau2.indexes, more.tau2.indexes...)
	p.tau2.separate = append(p.tau2.separate, more.tau2.separate...)
	p.tau2.discarded = append(p.tau2.discarded, more.tau2.discarded...)
	p.inspectLogs = append(p.inspectLogs, more.inspectLogs...)
	p.logs = append(p.logs, more.logs...)
	for _, kind := range more.unknownKinds {
		p.addUnknownKind(kind)
	}
	p.skipped = append(p.skipped, more.skipped...)
	p.failures = append(p.failures, more.failures...)
	p.duplicates = append(p.duplicates, more.duplicates...)
	p.usedRule = p.usedRule || more.usedRule
	p.usedUsualRule = p.usedUsualRule || more.usedUsualRule
}

// A checkpoint is the reader's state at the end of a file, before open runs are closed. Reading resumes from it
// when the file grows.
type checkpoint struct {
	partialRead
	conversations conversations
	readMore      func(in io.Reader, linesBefore int) error
}

// saveCheckpoint saves one if the file may grow, and reports whether it did.
func (r *reader) saveCheckpoint(readMore func(in io.Reader, linesBefore int) error) bool {
	if r.mayGrow {
		r.checkpoint = &checkpoint{r.readSoFar(), r.conversations, readMore}
	}
	return r.mayGrow
}
