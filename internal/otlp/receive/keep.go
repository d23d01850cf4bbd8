package receive

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/agentodds/agentodds/internal/ingest/trace"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/safefile"
)

// Keep says what is stored. The zero Keep stores what the readers use with no flags, masked as they mask it.
type Keep struct {
	All bool
	// Named are further attributes that are read, and Whole ones to store as they come. They are matched as columns are.
	Named, Whole []string
	// Key is for the digests of arguments. Without one, a Receiver makes its own.
	Key Key
	// NoText drops the errors' messages.
	NoText bool
}

// A filter applies a Keep to one request.
type filter struct {
	Keep
	needs    map[string]trace.Need
	patterns map[string]string // by message, since most come again
}

func (k Keep) newFilter() filter { return filter{k, map[string]trace.Need{}, map[string]string{}} }

func (s filter) isNamed(key string) bool {
	return runs.HasColumn(s.Named, key) || runs.HasColumn(s.Whole, key)
}

func (s filter) needOf(key string) trace.Need {
	need, known := s.needs[key]
	if known {
		return need
	}
	need = trace.NeedOf(key)
	if s.isNamed(key) || key == "service.name" {
		need = trace.ValueNeed
	}
	s.needs[key] = need
	return need
}

// filterAttributes drops and masks attributes. If that would drop all those of the agent conventions, it leaves
// one empty, so that the span is still read as an agent's.
func (s filter) filterAttributes(attributes pcommon.Map) {
	if s.All {
		return
	}
	var sign string
	var hasSign bool
	attributes.RemoveIf(func(key string, value pcommon.Value) bool {
		need := s.needOf(key)
		if need == trace.KeyNeed {
			sign = key
		}
		isKept := need > trace.KeyNeed && (need != trace.MessageNeed || !s.NoText)
		if isKept {
			s.mask(key, value)
		}
		hasSign = hasSign || isKept && trace.IsAgentKey(key)
		return !isKept
	})
	if sign != "" && !hasSign {
		attributes.PutStr(sign, "")
	}
}

// mask changes a value so that it reads as the same, and holds no secret.
func (s filter) mask(key string, value pcommon.Value) {
	if runs.HasColumn(s.Whole, key) {
		return
	}
	said := value.AsString()
	masked := said
	switch {
	case said == "":
	case s.needOf(key) == trace.EqualityNeed:
		masked = s.Key.digest(said)
	case trace.NeedOf(key) == trace.MessageNeed:
		masked = s.pattern(said)
	case key == trace.ErrorType && vocab.IsError(said):
		masked = cmp.Or(s.pattern(said), "error")
	default:
		masked = mask.Name(said)
	}
	if masked != said {
		value.SetStr(masked)
	}
}

func (s filter) pattern(message string) string {
	pattern, known := s.patterns[message]
	if !known {
		pattern = mask.Pattern(message)
		s.patterns[message] = pattern
	}
	return pattern
}

func (s filter) filterScope(scope pcommon.InstrumentationScope) {
	if !s.All {
		scope.Attributes().Clear()
		scope.SetName(mask.Name(scope.Name()))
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
func (s filter) addUnknown(dropped *droppedKeys, span ptrace.Span) {
	if s.All || !span.ParentSpanID().IsEmpty() {
		return
	}
	for key := range span.Attributes().All() {
		if s.needOf(key) == trace.NoNeed {
			dropped.add(key)
		}
	}
}

func (s filter) filterSpan(span ptrace.Span) {
	if s.All {
		return
	}
	kind := kindOf(span)
	if message := kind.ReturnedError(); message != "" { // its result is about to be dropped
		span.Status().SetCode(ptrace.StatusCodeError)
		span.Status().SetMessage(cmp.Or(span.Status().Message(), message))
	}
	// The names and errors of other spans hold URLs and SQL. Of those, only a root's error is read.
	if kind.IsAgentSpan() {
		span.SetName(mask.Name(span.Name()))
	} else {
		span.SetName("")
		s.NoText = s.NoText || !span.ParentSpanID().IsEmpty() && span.Flags()&trace.RemoteParent == 0
	}
	s.filterAttributes(span.Attributes())
	span.TraceState().FromRaw("")
	span.Links().RemoveIf(func(ptrace.SpanLink) bool { return true })
	span.Events().RemoveIf(func(event ptrace.SpanEvent) bool {
		event.SetName(nameOfEvent(event.Name()))
		return !s.filterEvent(event.Attributes())
	})
	if s.NoText {
		span.Status().SetMessage("")
	}
	span.Status().SetMessage(s.pattern(span.Status().Message()))
}

func kindOf(span ptrace.Span) (kind trace.SpanKind) {
	for key, value := range span.Attributes().All() {
		kind.Take(key, value.AsString)
	}
	return kind
}

// nameOfEvent keeps those of the conventions. Any other may be a line of a log.
func nameOfEvent(name string) string {
	if name == "exception" || name == "gen_ai.evaluation.result" {
		return name
	}
	return ""
}

// filterEvent reports whether the event has a task, an outcome, an evaluation or an exception. Nothing else is read of one.
func (s filter) filterEvent(attributes pcommon.Map) bool {
	attributes.RemoveIf(func(key string, value pcommon.Value) bool {
		need := s.needOf(key)
		isVerdict := key == runs.AttrTask || key == runs.AttrOutcome || strings.HasPrefix(key, "gen_ai.evaluation.") || s.isNamed(key)
		isKept := need == trace.ValueNeed && isVerdict || need == trace.MessageNeed && !s.NoText
		if isKept {
			s.mask(key, value)
		}
		return !isKept
	})
	return attributes.Len() > 0
}

// filterRecord reports whether the log record is kept.
func (s filter) filterRecord(record plog.LogRecord) bool {
	if s.All {
		return true
	}
	pcommon.NewValueEmpty().CopyTo(record.Body())
	record.SetEventName(nameOfEvent(record.EventName()))
	attributes := record.Attributes()
	if trace.EndsCall(func(key string) bool { _, has := attributes.Get(key); return has }) {
		s.filterEndOfCall(attributes)
		return true
	}
	s.NoText = true // an exception in a log is not read
	return s.filterEvent(record.Attributes())
}

func (s filter) filterEndOfCall(attributes pcommon.Map) {
	attributes.RemoveIf(func(key string, value pcommon.Value) bool {
		isMessage := strings.HasPrefix(key, "error")
		switch {
		case !trace.DescribesCall(key), isMessage && s.NoText:
			return true
		case isMessage:
			value.SetStr(s.pattern(value.AsString()))
		default:
			value.SetStr(mask.Name(value.AsString()))
		}
		return false
	})
}

// A Key makes the digests of arguments. Without it, nobody can test a guess at what they were.
type Key []byte

// NewKey lasts as long as the process.
func NewKey() Key { return Key(rand.Text()) }

// KeyIn returns the key that is kept in a folder, and makes both the first time.
func KeyIn(dataDir string) (Key, error) {
	path := filepath.Join(dataDir, "receive_key")
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, err
	}
	key, err := safefile.ReadOrCreate(path, func() ([]byte, error) { return NewKey(), nil })
	if err == nil && len(key) < len(NewKey()) {
		return nil, errors.New(path + " is too short to be a key; delete it")
	}
	return key, err
}

func (k Key) digest(arguments string) string {
	const bytes = 8
	sum := hmac.New(sha256.New, k)
	sum.Write([]byte(arguments))
	return hex.EncodeToString(sum.Sum(nil)[:bytes])
}
