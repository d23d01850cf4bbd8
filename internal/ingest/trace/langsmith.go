package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// IsLangSmith reports whether a record is feedback, a "run" or a batch of runs of LangSmith's. Its run is a span.
func IsLangSmith(o lazyjson.Object) bool {
	return isLangSmithRun(o) || isFeedback(o) || isLangSmithRun(o.Get("post").FirstObject()) || isLangSmithRun(o.Get("patch").FirstObject())
}

func isLangSmithRun(o lazyjson.Object) bool {
	if !o.Has("id", "run_id") {
		return false
	}
	switch o.Text("run_type") {
	case "tool", "chain", "llm", "retriever", "embedding", "prompt", "parser":
		return o.Has("trace_id", "parent_run_id", "start_time", "inputs")
	}
	return o.Has("dotted_order") || o.Text("operation") == "patch" && o.Has("trace_id", "end_time")
}

func isFeedback(o lazyjson.Object) bool {
	return o.Has("feedback_source") && o.Has("key") && o.Has("run_id")
}

// LangSmith reads such a record.
func (p *Parser) LangSmith(o lazyjson.Object) error {
	if isFeedback(o) {
		at := o.First("modified_at", "created_at").Instant() + 1
		p.score(traceName(o.Text("trace_id", "run_id")), o.Text("key"), o.Text("score", "value"), "", uint64(at))
		return nil
	}
	if isLangSmithRun(o) {
		return p.langSmithRun(o, &fields{}, o.Has("operation"))
	}
	for _, list := range []lazyjson.Value{o.Get("post"), o.Get("patch")} {
		for run := range list.Objects() {
			if err := p.langSmithRun(run, &fields{}, true); err != nil {
				return err
			}
		}
	}
	return nil
}

// langSmithRun reads a run and any within it. The start of a run may be posted, and its end patched in later.
func (p *Parser) langSmithRun(o lazyjson.Object, parent *fields, mayBePartial bool) error {
	id := o.Text("id", "run_id")
	f := &fields{
		name: o.Text("name"), id: spanKey(id), parent: cmp.Or(spanKey(o.Text("parent_run_id")), parent.id),
		start: uint64(o.Get("start_time").Instant()), end: uint64(o.Get("end_time").Instant()),
	}
	f.trace = cmp.Or(traceName(o.Text("trace_id")), parent.trace, traceName(rootIn(o.Text("dotted_order"))))
	if f.parent == 0 {
		f.trace = cmp.Or(f.trace, traceName(id))
	}
	p.langSmithAttributes(f, o)
	whole := *f // f is the collector's once it is handed on
	if err := p.addLangSmith(f, mayBePartial || f.spanKind == "" || f.end == 0); err != nil {
		return err
	}
	p.feedbackStats(&whole, o.Get("feedback_stats"))
	for child := range o.Get("child_runs").Objects() {
		if err := p.langSmithRun(child, &whole, false); err != nil {
			return err
		}
	}
	return nil
}

// rootIn finds the first id in a list of times and ids, such as "20260101T000000000000Zid.2026…".
func rootIn(dottedOrder string) string {
	first, _, _ := strings.Cut(dottedOrder, ".")
	_, id, _ := strings.Cut(first, "Z")
	return id
}

func (p *Parser) langSmithAttributes(f *fields, o lazyjson.Object) {
	f.agent = true
	f.spanKind = o.Text("run_type")
	f.status = o.Get("error").Written()
	f.failed = f.status != "" && !strings.HasPrefix(f.status, "GraphInterrupt") // a pause to ask the user
	f.arguments = o.Get("inputs").Written()
	p.quote(f, o, "outputs")
	extra := o.Get("extra").Object()
	f.callID = extra.Text("tool_call_id")
	f.addModel(extra.Text("metadata.ls_model_name"))
	if p.c.options.TaskAttribute == "" {
		f.task = o.Text("reference_example_id")
	}
	p.takeMetadata(&f.attributes, o.First("extra.metadata", "metadata"))
	outputs := o.Get("outputs").Object()
	f.total = cmp.Or(o.Get("total_tokens").Amount(), tokensInOutputs(outputs))
	f.cost = o.Get("total_cost").Amount()
}

func tokensInOutputs(outputs lazyjson.Object) float64 {
	tokens := firstAmount(outputs, "usage_metadata.total_tokens", "llm_output.token_usage.total_tokens", "usage.total_tokens")
	for generations := range outputs.Get("generations").Items() {
		tokens = cmp.Or(tokens, generations.FirstObject().Get("message.kwargs.usage_metadata.total_tokens").Amount())
	}
	return tokens
}

// feedbackStats records each key's mean score, or its one value. The root's scores override the others.
func (p *Parser) feedbackStats(f *fields, stats lazyjson.Value) {
	var rank uint64
	if f.parent == 0 {
		rank = 1
	}
	for _, m := range stats.Object() {
		score := cmp.Or(m.Value.Get("avg").Text(), m.Value.Text())
		if values := m.Value.Get("values").Object(); score == "" && len(values) == 1 {
			score = values[0].Name
		}
		p.score(f.trace, m.Name, score, "", rank)
	}
}

func (p *Parser) addLangSmith(f *fields, isPartial bool) error {
	if !isPartial && f.trace != "" {
		return p.add(f)
	}
	f.source = p.source
	p.queue(func() { p.c.addPartial(f) })
	return nil
}

// partialSpans holds the spans of which only the start or only the end has come.
type partialSpans struct {
	waiting map[uint64]partialSpan // by span
	count   int
}

type partialSpan struct {
	*fields
	place int
}

// addPartial adds a span once both its start and its end have come.
func (c *Collector) addPartial(f *fields) {
	c.taken++
	h := &c.partialSpans
	if h.waiting == nil {
		h.waiting = map[uint64]partialSpan{}
	}
	other, found := h.waiting[f.id]
	if !found {
		h.waiting[f.id] = partialSpan{f, h.count}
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
	f.result = cmp.Or(f.result, from.result)
	f.returnedError = cmp.Or(f.returnedError, from.returnedError)
	f.task = cmp.Or(f.task, from.task)
	f.outcome = cmp.Or(f.outcome, from.outcome)
	f.review = cmp.Or(f.review, from.review)
	f.total = cmp.Or(f.total, from.total)
	f.cost = cmp.Or(f.cost, from.cost)
	f.labels = slices.Concat(f.labels, from.labels)
}

// findTraces gives each waiting span that names no trace that of its nearest ancestor with one.
func (c *Collector) findTraces() {
	waiting := c.partialSpans.waiting
	var traceOf map[uint64]string // by span
	for _, h := range waiting {
		if h.trace == "" && traceOf == nil {
			traceOf = c.tracesBySpan()
		}
		above := h.fields
		for depth := 0; h.trace == "" && above != nil && depth < jsonstream.MaxDepth; depth++ {
			h.trace = cmp.Or(above.trace, traceOf[above.parent])
			above = waiting[above.parent].fields
		}
	}
}

func (c *Collector) tracesBySpan() map[uint64]string {
	traceOf := map[uint64]string{}
	for _, t := range c.order {
		for _, s := range t.spans {
			traceOf[s.id] = t.name
		}
	}
	return traceOf
}

// flushPartials adds the spans that never ended, or came whole. An end with no start is dropped.
func (c *Collector) flushPartials() {
	c.findTraces()
	var lone []partialSpan
	for _, h := range c.partialSpans.waiting {
		if h.spanKind != "" && h.trace != "" {
			lone = append(lone, h)
		}
	}
	slices.SortFunc(lone, func(a, b partialSpan) int { return a.place - b.place })
	for _, h := range lone {
		c.add(h.fields)
	}
	if unused := len(c.partialSpans.waiting) - len(lone); unused > 0 {
		c.set.Warn("%s no start or no trace in these files, and cannot be counted.", numfmt.Plural(unused, "span has", "spans have"))
	}
	c.usedPartial = c.usedPartial || len(c.partialSpans.waiting) > 0
	c.partialSpans = partialSpans{}
}
