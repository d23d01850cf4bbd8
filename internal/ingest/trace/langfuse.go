package trace

import (
	"cmp"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// IsLangfuse reports whether a record is a trace, an observation or a score of Langfuse's, in camelCase or snake_case.
func IsLangfuse(o lazyjson.Object) bool { return isObservation(o) || isScore(o) || isLangfuseTrace(o) }

func isObservation(o lazyjson.Object) bool {
	switch o.Text("type") {
	case "SPAN", "GENERATION", "EVENT", "TOOL", "AGENT", "CHAIN", "RETRIEVER", "EVALUATOR", "EMBEDDING", "GUARDRAIL":
		return o.Has("id") && o.Has("startTime", "start_time") && !o.Has("attributes")
	}
	return false
}

func isScore(o lazyjson.Object) bool {
	return o.Has("dataType", "data_type") && o.Has("name") && o.Has("traceId", "trace_id")
}

func isLangfuseTrace(o lazyjson.Object) bool {
	return isObservation(o.First("observations", "trace.observations").FirstObject()) ||
		o.Has("htmlPath", "html_path", "bookmarked", "trace.bookmarked") && o.Has("timestamp", "trace.timestamp")
}

// Langfuse reads such a record.
func (p *Parser) Langfuse(o lazyjson.Object) error {
	switch {
	case isObservation(o):
		return p.add(p.observation(o, ""))
	case isScore(o):
		p.langfuseScore(o, "")
		return nil
	}
	trace := o
	if o.Get("trace").IsObject() {
		trace = o.Get("trace").Object()
	}
	observations := o.Get("observations")
	if observations.FirstObject() == nil { // otherwise the trace's own list repeats these
		observations = trace.Get("observations")
	}
	name := traceName(cmp.Or(trace.Text("id"), observations.FirstObject().Text("traceId", "trace_id")))
	for observation := range observations.Objects() {
		if err := p.add(p.observation(observation, name)); err != nil {
			return err
		}
	}
	a := &attributes{agent: true}
	p.takeMetadata(a, trace.Get("metadata"))
	for _, key := range []string{"name", "release", "version", "environment", "sessionId", "session_id", "userId", "user_id"} {
		takeOne(key, trace.Get(key), spanSink{p, a}, 0)
	}
	p.describe(name, a)
	for _, scores := range []lazyjson.Value{trace.Get("scores"), o.Get("scores")} {
		for score := range scores.Objects() {
			p.langfuseScore(score, name)
		}
	}
	return nil
}

func (p *Parser) observation(o lazyjson.Object, within string) *fields {
	f := &fields{
		trace: cmp.Or(traceName(o.Text("traceId", "trace_id")), within), name: o.Text("name"), id: spanKey(o.Text("id")),
		start: uint64(o.First("startTime", "start_time").Instant()), end: uint64(o.First("endTime", "end_time").Instant()),
		failed: o.Text("level") == "ERROR",
	}
	// The trace itself is the root, and may have many observations straight under it.
	const theTrace = "the trace"
	f.parent = spanKey(cmp.Or(o.Text("parentObservationId", "parent_observation_id"), theTrace))
	f.isEntry = f.parent == spanKey(theTrace)
	f.agent = true
	f.status = o.Text("statusMessage", "status_message")
	f.spanKind = o.Text("type")
	if f.spanKind == "GENERATION" {
		f.spanKind = "LLM"
		f.addModel(o.Text("model", "providedModelName", "provided_model_name"))
	}
	metadata := o.Get("metadata").Inner()
	p.takeMetadata(&f.attributes, metadata)
	f.tool = metadata.Object().Text("attributes.gen_ai.tool.name", "attributes.tool.name")
	f.callID = metadata.Object().Text("attributes.gen_ai.tool.call.id", "tool_call_id")
	f.arguments = o.Get("input").Written()
	p.quote(f, o, "output")
	f.total = firstAmount(o, "usageDetails.total", "usage_details.total", "usage.total", "totalUsage", "totalTokens", "total_tokens")
	if f.total == 0 {
		f.input = firstAmount(o, "usageDetails.input", "usage_details.input", "usage.input", "promptTokens")
		f.output = firstAmount(o, "usageDetails.output", "usage_details.output", "usage.output", "completionTokens")
	}
	f.cost = firstAmount(o, "costDetails.total", "cost_details.total", "totalCost", "total_cost", "calculatedTotalCost", "calculated_total_cost")
	return f
}

func firstAmount(o lazyjson.Object, paths ...string) float64 {
	for _, path := range paths {
		if amount := o.Get(path).Amount(); amount > 0 {
			return amount
		}
	}
	return 0
}

// takeMetadata lets a key of the metadata name the task or the outcome, or be a column, as KEY or as metadata.KEY.
func (p *Parser) takeMetadata(a *attributes, metadata lazyjson.Value) {
	var found attributes
	for _, m := range metadata.Inner().Object() {
		if m.Name == "attributes" || m.Name == "resourceAttributes" { // of a span that came by OTLP
			takeAll(m.Value, spanSink{p, &found})
			continue
		}
		takeOne(m.Name, m.Value, spanSink{p, &found}, 1)
		takeOne("metadata."+m.Name, m.Value, spanSink{p, &found}, 1)
	}
	a.task = cmp.Or(found.task, a.task)
	a.outcome = found.outcome
	a.review = found.review
	a.labels = append(a.labels, found.labels...)
}

// langfuseScore ranks a score of the whole trace above one of an observation.
func (p *Parser) langfuseScore(o lazyjson.Object, within string) {
	at := o.First("timestamp", "createdAt", "created_at").Instant() + 1
	if o.First("observationId", "observation_id").Exists() {
		at = 0
	}
	trace := cmp.Or(traceName(o.Text("traceId", "trace_id")), within)
	p.score(trace, o.Text("name"), o.Text("value"), o.Text("stringValue", "string_value"), uint64(at))
}
