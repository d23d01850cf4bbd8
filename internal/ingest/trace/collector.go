// Package trace turns spans into runs, one for each trace. A Parser reads them in
// any of their shapes, and a Collector gathers them. Spans may come in any order
// and from several files, so nothing is a run until Finish.
package trace

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/runs"
)

// Options name the attributes that no convention does.
type Options struct {
	TaskAttribute, OutcomeAttribute string
	Judge                           vocab.Judge
	// Growing says that more may be read after Finish.
	Growing bool
}

func (o Options) taskKey() string    { return cmp.Or(o.TaskAttribute, runs.AttrTask) }
func (o Options) outcomeKey() string { return cmp.Or(o.OutcomeAttribute, runs.AttrOutcome) }

// Collector gathers spans by trace.
type Collector struct {
	set     *runs.Set
	options Options

	traces map[string]*trace
	order  []*trace
	// recent holds the traces that the document being read has added to.
	recent []*trace
	// spareSpans is the room that a trace has grown out of, for the next.
	spareSpans []span
	// ofResource holds those that the resource being read has added to.
	ofResource   []*trace
	logs         map[string]logged // by trace
	bySession    map[string][]*trace
	partialSpans partialSpans

	keys                         map[string]bool
	evaluation, unknownOperation string
	repeats                      int
	mayHideRetries               bool

	followState
}

// NewCollector returns a Collector that adds its runs to set.
func NewCollector(set *runs.Set, options Options) *Collector {
	return &Collector{
		set: set, options: options,
		traces: map[string]*trace{}, keys: map[string]bool{}, logs: map[string]logged{}, bySession: map[string][]*trace{},
	}
}

// EndDocument says that the spans so far came in a whole document.
func (c *Collector) EndDocument() {
	// Most traces come in one piece, and will not need their spare room.
	for _, t := range c.recent {
		if !t.trimmed {
			c.spareSpans = t.spans[:0]
			t.spans = slices.Clone(t.spans)
			t.trimmed = true
		}
	}
	c.recent = c.recent[:0]
	c.ofResource = c.ofResource[:0]
}

// CutOff says that the document being read ends too soon. The trace that was
// being written cannot be trusted to be whole.
func (c *Collector) CutOff() {
	if n := len(c.recent); n > 0 {
		c.recent[n-1].cutOff = true
		c.recent[n-1].isCounted = false
		c.usedPartial = true
	}
	c.EndDocument()
}

// Discard leaves out the traces that have been added to since Taken gave that count, as their file is skipped.
func (c *Collector) Discard(since int) {
	if c.taken == since {
		return
	}
	for _, t := range c.order {
		t.isDiscarded = t.isDiscarded || t.lastTaken > since
	}
	maps.DeleteFunc(c.logs, func(_ string, said logged) bool { return said.serial > since })
	c.usedPartial = true
	c.EndDocument()
}

func (c *Collector) add(f *fields) {
	t := c.traceOf(f)
	if n := len(c.ofResource); n == 0 || c.ofResource[n-1] != t {
		c.ofResource = append(c.ofResource, t)
	}
	s := span{
		id: f.id, parent: f.parent, start: f.start, end: f.end,
		isCall: f.isCall(), isMCP: f.isMCPCall(), isModel: f.isModel() && !f.isCall(), isAgent: f.isAgent(), isEntry: f.isEntry,
		isReview: f.isReview(), flagged: f.isReview() && !strings.EqualFold(f.verdict, runs.ReviewPassed),
	}
	if s.isCall {
		s.Call = c.set.NewCall(f.toolName(), f.arguments, runs.OfWrites)
		c.set.Excerpts.Locate(s.Call, f.source, f.line)
		c.set.Excerpts.Answer(s.Call, cmp.Or(f.result, f.exception, f.status))
	}
	s.Failed = f.failed || vocab.IsError(f.errorType) || s.isCall && f.returnedError != ""
	s.hasCallID = f.callID != ""
	if f.mayBeCall() {
		c.unknownOperation = f.operation
	}
	s.Tokens = float32(min(f.tokens(), math.MaxFloat32))
	s.Cost = float32(min(cmp.Or(f.cost, f.inputCost+f.outputCost), math.MaxFloat32))
	if s.isAgent && !s.isCall {
		s.Tool = c.set.Intern(f.name)
	}
	if s.isCall || s.hasCallID {
		s.callID = f.callKey()
	}
	if s.isCall {
		s.Step = uint32(c.set.Intern(f.step))
		s.Number = uint16(min(jsonstream.Scalar(f.number).Amount(), math.MaxUint16))
		s.Kind = f.recovery
		s.Branch = uint8(min(jsonstream.Scalar(f.branch).Amount(), math.MaxUint8))
		s.Seconds = s.duration()
	}
	if s.Failed && (s.isCall || s.hasCallID || s.mayBeRoot()) {
		for _, said := range []string{f.status, f.exception, f.returnedError, f.errorType} {
			if s.Message == 0 {
				s.Message = c.set.Message(said)
			}
		}
	}
	t.add(s, &f.attributes)
	c.noteSession(t, cmp.Or(f.conversation, f.session))
	c.noteSpan(t, s)
}

// endResource gives the traces of a resource what their spans do not say.
func (c *Collector) endResource(resource *attributes) {
	for _, t := range c.ofResource {
		t.inherit(resource)
		t.awaitsRoot = t.awaitsRoot || resource.received != ""
		t.addLabels(resource.labels, resourceRank)
	}
	c.ofResource = c.ofResource[:0]
}

// describe records attributes of a trace as a whole, which rank as those of its root.
func (c *Collector) describe(name, source string, a *attributes) {
	t := c.trace(name, source)
	t.invalidateRun()
	t.agent = t.agent || a.agent
	t.task = cmp.Or(a.task, t.task)
	t.addLabels(a.labels, rootRank)
	if a.outcome != "" {
		t.outcome = a.outcome
		t.outcomeRank = math.MaxUint64
	}
	if a.review.Given {
		t.review = a.review
		t.reviewRank = math.MaxUint64
	}
}

// mostKeys bounds the attribute names that are remembered for suggestions.
const mostKeys = 1000

func (c *Collector) noteKey(key string) {
	if len(c.keys) < mostKeys || key == c.options.taskKey() || key == c.options.outcomeKey() {
		c.keys[key] = true
	}
}

// toolName falls back on the span's name, which the conventions make of the operation and the tool.
func (f *fields) toolName() string {
	return cmp.Or(f.tool, strings.TrimPrefix(strings.TrimPrefix(f.name, "execute_tool "), "tools/call "))
}

func (c *Collector) trace(name, source string) *trace {
	c.taken++
	t := c.traces[name]
	if t == nil {
		t = &trace{name: name, source: source, lostSpans: c.evicted[name], spans: c.spareSpans}
		c.spareSpans = nil
		c.traces[name] = t
		c.order = append(c.order, t)
	}
	t.lastTaken = c.taken
	if n := len(c.recent); n == 0 || c.recent[n-1] != t {
		c.recent = append(c.recent, t)
	}
	return t
}

// A label is an attribute that serves as a column. Where spans disagree, the
// least rank counts: the root's, then the earliest span's, then the resource's.
type label struct {
	column, value string
	rank          uint64
}

const rootRank, resourceRank = 0, math.MaxUint64

func namesModel(key string) bool {
	return key == "gen_ai.request.model" || key == "llm.model_name" || key == "ai.model.id" || key == "mlflow.llm.model"
}

func (a *attributes) addModel(model string) {
	if model != "" {
		a.labels = append(a.labels, label{column: runs.ModelColumn, value: model})
	}
}

func (t *trace) addLabels(labels []label, rank uint64) {
	for _, l := range labels {
		l.rank = rank
		i := slices.IndexFunc(t.labels, func(other label) bool { return other.column == l.column })
		if i < 0 {
			t.labels = append(t.labels, l)
		} else if rank < t.labels[i].rank {
			t.labels[i] = l
		}
	}
}
