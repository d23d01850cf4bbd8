package ingest

import (
	"io"

	"github.com/agentodds/agentodds/internal/runs"
)

// A readSoFar is all that some files have given but for their spans, which the collector holds.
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

// goBackTo drops what has been read since the partial read was taken.
func (r *reader) goBackTo(y partialRead) {
	r.set.Runs, r.set.Sources, r.set.LeftOut, r.set.Warnings = y.runs, y.sources, y.leftOut, y.warnings
	r.pending = y.pending
}

// restart has the reader hold those partial reads, one after another, and no more. It leaves them as they are.
func (r *reader) restart(yields ...partialRead) {
	set := r.set
	set.Runs, set.Sources, set.LeftOut, set.Warnings = nil, nil, nil, nil
	r.pending = pending{}
	for _, y := range yields {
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
	p.tau2.apart = append(p.tau2.apart, more.tau2.apart...)
	p.tau2.discarded = append(p.tau2.discarded, more.tau2.discarded...)
	p.inspectLogs = append(p.inspectLogs, more.inspectLogs...)
	p.beginnings = append(p.beginnings, more.beginnings...)
	p.skipped = append(p.skipped, more.skipped...)
	p.faults = append(p.faults, more.faults...)
	p.repeats = append(p.repeats, more.repeats...)
	p.usedRule = p.usedRule || more.usedRule
	p.usedUsualRule = p.usedUsualRule || more.usedUsualRule
}

// A pause is the reader at the end of a file, before it took that for the end.
type pause struct {
	partialRead
	talk   conversations
	readOn func(in io.Reader, linesBefore int) error
}

// pause notes how to go on with the file, if it may grow, and reports whether it may.
func (r *reader) pause(readOn func(in io.Reader, linesBefore int) error) bool {
	if r.mayGrow {
		r.paused = &pause{r.readSoFar(), r.talk, readOn}
	}
	return r.mayGrow
}
