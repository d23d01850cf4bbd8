package trace

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/maphash"
	"math/big"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// A Parser reads spans and queues them as steps for the Collector. It changes nothing shared, so several can work
// on one file at once.
type Parser struct {
	c                   *Collector // for the steps; until they are taken, only its options may be read
	source              string
	queue               func(step func())
	taskKey, outcomeKey string
	uses                map[string]keyUse
	lineOf              func(lazyjson.Value) int
}

// NewParser returns a Parser for a chunk of one file. The steps that it queues must run in the order of the file.
// lineOf, where excerpts are wanted, gives the line of a value in the record that is being read.
func (c *Collector) NewParser(source string, queue func(step func()), lineOf func(lazyjson.Value) int) *Parser {
	return &Parser{c: c, source: source, queue: queue, lineOf: lineOf, taskKey: c.options.taskKey(), outcomeKey: c.options.outcomeKey(), uses: map[string]keyUse{}}
}

// fields is what is read of one span.
type fields struct {
	source, trace, name    string
	id, parent, start, end uint64
	failed, isEntry        bool
	recovery               runs.Kind
	line                   int
	attributes
}

// add checks a span and queues it for the Collector.
func (p *Parser) add(f *fields) (err error) {
	if f.trace == "" {
		return errors.New("a span has no trace id")
	}
	f.source = p.source
	f.recovery, err = vocab.Kind(f.kind)
	if err == nil {
		p.queue(func() { p.c.add(f) })
	}
	return err
}

// quote reads the result that a call's record has under that key, and notes the record's line where excerpts are wanted.
func (p *Parser) quote(f *fields, o lazyjson.Object, resultKey string) {
	if f.result == "" && (f.isCall() || f.spanKind == "") {
		p.takeResult(&f.attributes, o.Get(resultKey).Written())
	}
	if p.lineOf != nil && len(o) > 0 {
		f.line = p.lineOf(o[0].Value)
	}
}

func (p *Parser) takeResult(a *attributes, result string) {
	a.returnedError = cmp.Or(a.returnedError, returnedError(result))
	if p.lineOf != nil {
		a.result = result
	}
}

// A keyUse is what an attribute is needed for.
type keyUse struct{ wanted, isLabel, isAgents bool }

func (p *Parser) useOf(key string) keyUse {
	u, known := p.uses[key]
	if known {
		return u
	}
	u = keyUse{isLabel: p.c.set.WouldWant(key), isAgents: IsAgentKey(key)}
	u.wanted = u.isLabel || isRead(key) || p.isNamed(key) || namesResult(key)
	if u.wanted || len(p.uses) < mostKeys {
		p.uses[key] = u
		p.queue(func() {
			p.c.set.Wants(key)
			p.c.noteKey(key)
		})
	}
	return u
}

func (p *Parser) isNamed(key string) bool {
	return key == p.taskKey || key == p.outcomeKey || p.namesReview(key)
}

func (p *Parser) namesReview(key string) bool {
	return key != "" && key == p.c.options.Judge.ReviewName
}

// An attributeSink is given the attributes of a span or an event, in whichever shape they come.
type attributeSink interface {
	// wants is called for every key, and take for those that it accepts.
	wants(key string) bool
	take(key, value string)
}

// spanSink fills in attributes.
type spanSink struct {
	*Parser
	a *attributes
}

func (s spanSink) wants(key string) bool {
	u := s.useOf(key)
	s.a.agent = s.a.agent || u.isAgents
	return u.wanted
}

func (s spanSink) take(key, value string) {
	a := s.a
	if key == mlflowKind {
		value = strings.Trim(value, `"`) // it is JSON within a string, even in OTLP
	}
	if place := a.text(key); place != nil {
		*place = value
	} else if place := a.amount(key); place != nil {
		*place = jsonstream.Scalar(value).Amount()
	}
	switch {
	case namesArguments(key):
		a.arguments = value
	case namesResult(key):
		s.takeResult(a, value)
	case namesModel(key):
		a.addModel(value)
	}
	s.takeNamed(a, key, value)
	if value != "" && s.uses[key].isLabel {
		a.labels = append(a.labels, label{column: key, value: value})
	}
}

// takeNamed keeps the attributes that hold the task, the outcome and the review.
func (p *Parser) takeNamed(a *attributes, key, value string) {
	if key == p.taskKey {
		a.task = value
	}
	if key == p.outcomeKey {
		a.outcome = value
	}
	if p.namesReview(key) {
		a.review = vocab.Review(value)
	}
}

const (
	evaluationName  = "gen_ai.evaluation.name"
	evaluationScore = "gen_ai.evaluation.score.value"
	evaluationLabel = "gen_ai.evaluation.score.label"
)

// eventSink looks for the task and the outcome in a span event or a log record.
type eventSink struct {
	*Parser
	a                  *attributes
	name, score, label string
	call               loggedCall
}

func (s *eventSink) wants(key string) bool {
	return s.useOf(key).wanted && s.isNamed(key) || strings.HasPrefix(key, "gen_ai.evaluation.") || key == "exception.message" || DescribesCall(key)
}

func (s *eventSink) take(key, value string) {
	s.takeNamed(s.a, key, value)
	s.call.take(key, value)
	switch key {
	case "exception.message":
		s.a.exception = value
	case evaluationName:
		s.name = value
	case evaluationScore:
		s.score = value
	case evaluationLabel:
		s.label = value
	}
}

func (s *eventSink) finish() { s.takeScore(s.a, s.name, s.score, s.label) }

// takeScore counts an evaluation's result as an attribute that is named after the evaluation.
func (p *Parser) takeScore(a *attributes, name, score, label string) {
	if name == "" {
		return
	}
	p.useOf(name)
	p.queue(func() { p.c.evaluation = name })
	wantsScore := p.c.options.Judge.PassMark != nil
	if p.namesReview(name) {
		wantsScore = p.c.options.Judge.ReviewMark != nil || !vocab.Review(label).Given
	}
	if wantsScore {
		label = ""
	}
	p.takeNamed(a, name, cmp.Or(label, score))
}

// traceName writes a trace id in hex, whether it came as hex or as base64.
func traceName(id string) string {
	if len(id) == base64.StdEncoding.EncodedLen(16) && strings.HasSuffix(id, "==") {
		if raw, err := base64.StdEncoding.DecodeString(id); err == nil {
			return hex.EncodeToString(raw)
		}
	}
	return strings.TrimPrefix(strings.ToLower(id), "0x")
}

// traceNameOf also takes the number that Python has for an id, which is too long for a row's number.
func traceNameOf(id lazyjson.Value) string {
	const fewestDigits, mostDigits = 20, 39
	if !id.IsString() && len(id) >= fewestDigits && len(id) <= mostDigits {
		if number, ok := new(big.Int).SetString(id.Text(), 10); ok {
			return fmt.Sprintf("%032x", number)
		}
	}
	return traceName(id.Text())
}

var idSeed = maphash.MakeSeed()

// spanKey packs a span id into a number; 0 is no span.
func spanKey(id string) uint64 {
	if len(id) == base64.StdEncoding.EncodedLen(8) {
		if raw, err := base64.StdEncoding.DecodeString(id); err == nil {
			id = hex.EncodeToString(raw)
		}
	}
	if id == "" {
		return 0
	}
	if key, err := strconv.ParseUint(strings.TrimPrefix(id, "0x"), 16, 64); err == nil {
		return key
	}
	return maphash.String(idSeed, id)
}

// callKey is the same for each try at one call: it packs the call's id or else
// its tool and arguments. It is 0 where the span has neither.
func (f *fields) callKey() uint32 {
	switch {
	case f.callID != "":
		return keyOfCallID(f.callID)
	case f.arguments != "":
		return uint32(maphash.String(idSeed, f.toolName())) ^ uint32(runs.ArgumentsOf(f.arguments)) | 1
	}
	return 0
}

// nanoseconds reads a time of OTLP's, which some writers round to a float.
func nanoseconds(value string) uint64 {
	if n, err := strconv.ParseUint(value, 10, 64); err == nil {
		return n
	}
	return uint64(min(jsonstream.Scalar(value).Amount(), 1<<63))
}
