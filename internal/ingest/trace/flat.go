package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
)

// The names that exporters give to the parts of a span.
var (
	traceKeys  = []string{"trace_id", "traceId", "traceID", "context.trace_id", "context.traceId", "spanContext.traceId"}
	spanKeys   = []string{"span_id", "spanId", "spanID", "context.span_id", "context.spanId", "spanContext.spanId"}
	parentKeys = []string{"parent_span_id", "parentSpanId", "parentSpanID", "parent_id", "parentId", "parent.span_id", "parentSpanContext.spanId"}
	startKeys  = []string{"start_time", "startTime", "start_time_unix_nano", "startTimeUnixNano", "timestamp"}
	endKeys    = []string{"end_time", "endTime", "end_time_unix_nano", "endTimeUnixNano"}
	statusKeys = []string{"status.code", "status.status_code", "status_code", "statusCode", "status"}
)

// IsSpan reports whether a record is one span of OpenTelemetry's, in no wrapper. A table's row may have a span's id too.
func IsSpan(o lazyjson.Object) bool { return o.Has(traceKeys...) && isSpanOfAnyTrace(o) }

func isSpanOfAnyTrace(o lazyjson.Object) bool {
	switch {
	case o.Has("tool", "tool_name", "step"):
		return false
	case o.Has(spanKeys...):
		return o.Has("attributes", "tags", "span_kind") || o.Has("name", "operationName") && o.Has(startKeys...)
	}
	return o.Has("id") && o.Has(startKeys...) && (o.Get("attributes").IsObject() || o.Has("localEndpoint"))
}

func (p *Parser) flatSpan(o lazyjson.Object) *fields {
	f := &fields{
		trace: traceNameOf(o.First(traceKeys...)), name: o.Text("name", "operationName"),
		id: spanKey(cmp.Or(o.Text(spanKeys...), o.Text("id"))), parent: spanKey(o.Text(parentKeys...)),
		start: uint64(o.First(startKeys...).Instant()), end: uint64(o.First(endKeys...).Instant()),
		failed: isErrorStatus(o.Text(statusKeys...)),
	}
	if f.end == 0 && f.start != 0 {
		f.end = f.start + uint64(min(o.Get("duration").Amount(), 1e15)*1e3) // in microseconds
	}
	if f.parent == 0 {
		f.parent = spanKey(o.Get("references").FirstObject().Text("spanID"))
	}
	f.status = o.Text("status.message", "status.description", "status_message")
	f.spanKind = o.Text("span_kind", "span_type")
	f.agent = f.isCall() || f.isModel() || f.isAgent()
	sink := taggedSink{spanSink{p, &f.attributes}, f}
	takeAll(o.First("attributes", "tags"), sink)
	for _, m := range o {
		if key, isAttribute := strings.CutPrefix(m.Name, "attributes."); isAttribute { // as in a data frame of Phoenix's
			takeOne(key, m.Value, sink, mostLevels)
		}
	}
	for event := range o.First("events", "logs").Objects() {
		sink := &eventSink{Parser: p, a: &f.attributes}
		takeAll(event.First("attributes", "fields"), sink)
		sink.finish()
	}
	p.quote(f, o, "output")
	p.inheritResource(f, o.First("resource.attributes", "process.tags", "resource"))
	return f
}

func (p *Parser) inheritResource(f *fields, list lazyjson.Value) {
	var resource attributes
	takeAll(list, spanSink{p, &resource})
	f.task = cmp.Or(f.task, resource.task)
	f.outcome = cmp.Or(f.outcome, resource.outcome)
	f.labels = append(f.labels, resource.labels...)
}

// taggedSink also reads the status, which Jaeger and Zipkin keep among the attributes.
type taggedSink struct {
	spanSink
	f *fields
}

func isStatusTag(key string) bool {
	return key == "error" || key == "otel.status_code" || key == "otel.status_description"
}

func (s taggedSink) wants(key string) bool { return s.spanSink.wants(key) || isStatusTag(key) }

func (s taggedSink) take(key, value string) {
	switch key {
	case "error":
		s.f.failed = s.f.failed || vocab.IsError(value)
		s.f.status = cmp.Or(s.f.status, value)
	case "otel.status_code":
		s.f.failed = s.f.failed || isErrorStatus(value)
	case "otel.status_description":
		s.f.status = value
	}
	s.spanSink.take(key, value)
}

// mostLevels is how far into objects attributes are looked for, as in {"tool": {"name": …}}.
const mostLevels = 4

// takeAll reads attributes that come as an object, as a list of keys and values, or as either within a string.
func takeAll(all lazyjson.Value, sink attributeSink) {
	all = all.Inner()
	members := all.Object()
	isEncoded := slices.ContainsFunc(members, func(m lazyjson.Member) bool { return strings.HasPrefix(m.Name, "mlflow.") })
	for _, m := range members {
		if isEncoded { // MLflow writes each value as JSON within a string
			m.Value = m.Value.Inner()
		}
		takeOne(m.Name, m.Value, sink, mostLevels)
	}
	for pair := range all.Objects() {
		key, value := splitPair(pair)
		takeOne(key.Text(), value, sink, 0)
	}
}

func takeOne(key string, value lazyjson.Value, sink attributeSink, levels int) {
	switch {
	case !value.IsSet():
	case sink.wants(key) && (!value.IsObject() || namesArguments(key) || namesResult(key) || key == "error"):
		sink.take(key, value.Written())
	case levels > 0:
		for _, m := range value.Object() {
			takeOne(key+"."+m.Name, m.Value, sink, levels-1)
		}
	}
}

// IsSpanList reports whether a record has a list of spans, as one trace of Jaeger's does.
func IsSpanList(o lazyjson.Object) bool { return isSpanOfAnyTrace(o.Get("spans").FirstObject()) }

// IsJaeger reports whether a record is a trace or a span as Jaeger writes them.
func IsJaeger(o lazyjson.Object) bool {
	return o.Has("traceID") && (IsSpanList(o) || o.Has("operationName") && IsSpan(o))
}

// Spans reads a record that IsSpanList or IsSpan.
func (p *Parser) Spans(o lazyjson.Object) error {
	if !IsSpanList(o) {
		return p.add(p.flatSpan(o))
	}
	processes := o.Get("processes").Object()
	names := map[string]bool{}
	for span := range o.Get("spans").Objects() {
		f := p.flatSpan(span)
		f.trace = cmp.Or(f.trace, traceNameOf(o.First(traceKeys...)))
		p.inheritResource(f, processes.Get(span.Text("processID")).Get("tags"))
		names[f.trace] = true
		if err := p.add(f); err != nil {
			return err
		}
	}
	if len(names) == 1 {
		for name := range names {
			p.describeFromKeys(name, o)
		}
	}
	return nil
}

// describeFromKeys takes the keys beside the spans of one trace as its attributes.
func (p *Parser) describeFromKeys(name string, o lazyjson.Object) {
	a := &attributes{}
	if p.c.options.TaskAttribute == "" {
		a.task = o.Text("task", "task_id")
	}
	if p.c.options.OutcomeAttribute == "" {
		a.outcome = o.Text("outcome", "success", "passed", "correct", "resolved", "reward")
	}
	for _, m := range o.Flat(1) {
		takeOne(m.Name, m.Value, spanSink{p, a}, 0)
	}
	p.describe(name, a)
}

func (p *Parser) describe(name string, a *attributes) {
	p.queue(func() { p.c.describe(name, p.source, a) })
}
