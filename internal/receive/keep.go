package receive

import (
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/node"
	"github.com/agentodds/agentodds/internal/runs/traces"
)

// Keep says what is stored. The zero Keep stores what the readers use with no flags, and so no prompt or result.
type Keep struct {
	All bool
	// Named are further attributes, which are matched as columns are.
	Named []string
	// NoText drops the errors' messages.
	NoText bool
}

// A sieve applies a Keep to one request.
type sieve struct {
	Keep
	needs map[string]traces.Need
}

func (k Keep) newSieve() sieve { return sieve{k, map[string]traces.Need{}} }

func (s sieve) isNamed(key string) bool {
	return slices.ContainsFunc(s.Named, func(name string) bool { return runs.ColumnKey(name) == runs.ColumnKey(key) })
}

func (s sieve) needOf(key string) traces.Need {
	need, known := s.needs[key]
	if known {
		return need
	}
	need = traces.NeedOf(key)
	if s.isNamed(key) || key == "service.name" {
		need = traces.ValueNeed
	}
	s.needs[key] = need
	return need
}

// sift leaves one empty attribute of an agent convention where it would drop them all, so that the span is still an agent's.
func (s sieve) sift(attributes pcommon.Map) {
	if s.All {
		return
	}
	var sign string
	var hasSign bool
	attributes.RemoveIf(func(key string, value pcommon.Value) bool {
		need := s.needOf(key)
		switch {
		case need == traces.KeyNeed:
			sign = key
		case need == traces.SamenessNeed && value.AsString() != "":
			value.SetStr(node.Digest(value.AsString()))
		}
		isKept := need > traces.KeyNeed && (need != traces.MessageNeed || !s.NoText)
		hasSign = hasSign || isKept && traces.IsAgentKey(key)
		return !isKept
	})
	if sign != "" && !hasSign {
		attributes.PutStr(sign, "")
	}
}

func (s sieve) siftScope(scope pcommon.InstrumentationScope) {
	if !s.All {
		scope.Attributes().Clear()
	}
}

// droppedKeys are attributes that are not stored: the first few, each once.
type droppedKeys []string

func (d *droppedKeys) add(key string) {
	const most = 20
	if len(*d) < most && !slices.Contains(*d, key) {
		*d = append(*d, key)
	}
}

// addUnknown adds the keys that a root span is about to lose, but for those of the agent conventions.
func (s sieve) addUnknown(dropped *droppedKeys, span ptrace.Span) {
	if s.All || !span.ParentSpanID().IsEmpty() {
		return
	}
	for key := range span.Attributes().All() {
		if s.needOf(key) == traces.NoNeed {
			dropped.add(key)
		}
	}
}

func (s sieve) siftSpan(span ptrace.Span) {
	if s.All {
		return
	}
	s.sift(span.Attributes())
	span.TraceState().FromRaw("")
	span.Links().RemoveIf(func(ptrace.SpanLink) bool { return true })
	span.Events().RemoveIf(func(event ptrace.SpanEvent) bool { return !s.siftEvent(event.Attributes()) })
	if s.NoText {
		span.Status().SetMessage("")
	}
}

// siftEvent reports whether the event has a task, an outcome, an evaluation or an exception. Nothing else is read of one.
func (s sieve) siftEvent(attributes pcommon.Map) bool {
	attributes.RemoveIf(func(key string, _ pcommon.Value) bool {
		need := s.needOf(key)
		isVerdict := key == runs.AttrTask || key == runs.AttrOutcome || strings.HasPrefix(key, "gen_ai.evaluation.") || s.isNamed(key)
		isKept := need == traces.ValueNeed && isVerdict || need == traces.MessageNeed && !s.NoText
		return !isKept
	})
	return attributes.Len() > 0
}

// siftRecord reports whether the log record is kept.
func (s sieve) siftRecord(record plog.LogRecord) bool {
	if s.All {
		return true
	}
	pcommon.NewValueEmpty().CopyTo(record.Body())
	s.NoText = true // an exception in a log is not read
	return s.siftEvent(record.Attributes())
}
