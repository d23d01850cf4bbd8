package trace

import "github.com/agentodds/agentodds/internal/lazyjson"

// mlflowTrace unwraps a row of a search, which has the whole trace under a key of its own.
func mlflowTrace(o lazyjson.Object) lazyjson.Object {
	if o.Has("trace") && o.Has("spans") {
		return o.Get("trace").Inner().Object()
	}
	return o
}

// IsMLflow reports whether a record is a trace of MLflow's.
func IsMLflow(o lazyjson.Object) bool {
	o = mlflowTrace(o)
	return o.Has("data") && o.Has("info.trace_id", "info.request_id") && o.Has("data.spans")
}

// MLflow reads such a record.
func (p *Parser) MLflow(o lazyjson.Object) error {
	o = mlflowTrace(o)
	info := o.Get("info").Object()
	name := traceName(info.Text("trace_id", "request_id"))
	for span := range o.Get("data.spans").Objects() {
		f := p.flatSpan(span)
		f.trace = name
		if err := p.add(f); err != nil {
			return err
		}
	}
	a := &attributes{agent: true}
	for _, key := range []string{"request_metadata", "trace_metadata", "tags"} {
		for _, m := range info.Get(key).Object() {
			takeOne(m.Name, m.Value, spanSink{p, a}, 0)
		}
	}
	p.describe(name, a)
	for assessment := range info.Get("assessments").Objects() {
		if assessment.Has("feedback") && !assessment.Get("valid").IsFalse() { // one that was overridden is not valid
			at := assessment.First("last_update_time", "create_time", "last_update_time_ms", "create_time_ms").Instant()
			p.score(name, assessment.Text("assessment_name", "name"), assessment.Text("feedback.value"), "", uint64(at))
		}
	}
	return nil
}
