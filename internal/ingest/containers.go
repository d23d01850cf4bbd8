package ingest

import (
	"slices"

	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/lazyjson"
)

// A container streams a JSON object that holds many runs or spans.
type container interface {
	// holds reports whether read handles this member, which is a list or an object.
	holds(name string, isList bool) bool
	read(name string) error
	// finish gets the object's other members, except lists that came after the first member that it holds.
	finish(rest lazyjson.Object) error
}

// wrappers are the keys under which a document may hold its records.
var wrappers = []string{"runs", "rows", "records", "results", "data", "items", "attempts", "traces", "events"}

// containerOf detects a container from the next member's name and the members before it, or returns nil.
func (p *parser) containerOf(name string, before lazyjson.Object) container {
	isList := p.stream.PeekKind() == '['
	isLone := func() bool { return p.opensFile && p.lists == 0 && !table.NamesRun(before) }
	var h container
	var formatName string
	switch {
	case !isList && name == "results" && before.Has("evalId"):
		return promptfooDocument{p}
	case !isList:
		return nil
	case isOTLPList(name) && (name != "batches" || !table.NamesRun(before)):
		h, formatName = otlpDocument{p}, "OTLP"
	case name == tau2Results, name == tau2Lists:
		h, formatName = &tau2Document{parser: p}, tau2Name
	case name == "samples" && p.lists == 0 && before.Has(inspectDataset):
		h, formatName = p.newInspectDocument(), inspectName
	case name == "samples" && isLone():
		return &samplesDocument{inspectDocument: p.newInspectDocument()}
	case name != "events" && slices.Contains(wrappers, name) && isLone() && formatOf(before) == nil: // a span has events too
		return wrapper{p}
	default:
		return nil
	}
	p.queue(func() { p.file.found(&format{name: formatName}) })
	return h
}

// wrapper is a document with a list of records of any format.
type wrapper struct{ *parser }

func (wrapper) holds(name string, isList bool) bool { return isList && slices.Contains(wrappers, name) }
func (w wrapper) read(string) error                 { return w.readValue() }
func (wrapper) finish(lazyjson.Object) error        { return nil }

// promptfooDocument has its list one level down, beside a table that repeats it.
type promptfooDocument struct{ *parser }

func (promptfooDocument) holds(name string, isList bool) bool { return name == "results" && !isList }
func (promptfooDocument) finish(lazyjson.Object) error        { return nil }

func (d promptfooDocument) read(string) error {
	return d.stream.Members(func(name string) error {
		if name == "results" {
			return d.readValue()
		}
		return d.skipInPieces()
	})
}

// skipInPieces passes over a value whose lists may together be larger than a record.
func (p *parser) skipInPieces() error {
	if p.stream.PeekKind() == '{' {
		return p.stream.Members(func(string) error { return p.skipInPieces() })
	}
	return p.stream.Elements(p.stream.SkipValue)
}

func isOTLPList(name string) bool {
	return name == "resourceSpans" || name == "resource_spans" || name == "batches" || isLogs(name)
}

func isLogs(name string) bool { return name == "resourceLogs" || name == "resource_logs" }

// otlpDocument hands spans to the collector, which makes runs of them once all files are read.
type otlpDocument struct{ *parser }

func (otlpDocument) holds(name string, isList bool) bool { return isList && isOTLPList(name) }
func (otlpDocument) finish(lazyjson.Object) error        { return nil }

func (d otlpDocument) read(name string) error {
	if isLogs(name) {
		return d.spans.ResourceLogs(d.stream)
	}
	return d.spans.ResourceSpans(d.stream)
}
