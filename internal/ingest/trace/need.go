package trace

import (
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/runs"
)

// A Need is how much of an attribute the readers use.
type Need uint8

// The needs, least first.
const (
	NoNeed Need = iota
	// KeyNeed is of one that only shows the span to be an agent's.
	KeyNeed
	// SamenessNeed is of a call's arguments, which are only compared.
	SamenessNeed
	// MessageNeed is of an error's words.
	MessageNeed
	ValueNeed
)

// NeedOf tells it for an attribute of a span, a resource, an event or a log record that the user has not named.
func NeedOf(key string) Need {
	var a attributes
	switch {
	case namesArguments(key):
		return SamenessNeed
	case a.text(key) == &a.exception:
		return MessageNeed
	case isRead(key), runs.IsAgentColumn(key), key == runs.AttrTask, key == runs.AttrOutcome,
		key == evaluationName, key == evaluationScore, key == evaluationLabel:
		return ValueNeed
	case IsAgentKey(key):
		return KeyNeed
	}
	return NoNeed
}

func isRead(key string) bool {
	var a attributes
	return a.text(key) != nil || a.amount(key) != nil || namesArguments(key) || namesModel(key)
}

// CheckAttribute fails for a value that makes a span, and so its file, unreadable.
func CheckAttribute(key string, value func() string) (err error) {
	switch key {
	case runs.AttrRecoveryKind:
		_, err = vocab.Kind(value())
	case runs.AttrKeepClean:
		_, err = keptShare(value())
	}
	return err
}

// A SpanKind is told from a span's attributes.
type SpanKind struct{ a attributes }

// Take is given each of them.
func (k *SpanKind) Take(key string, value func() string) {
	if place := k.a.text(key); place != nil {
		*place = strings.Trim(value(), `"`)
	}
}

// IsAgents reports whether the span is an agent, a request to its model, a call or a review.
func (k *SpanKind) IsAgents() bool {
	return k.a.isAgent() || k.a.isModel() || k.a.isCall() || k.a.isReview()
}
