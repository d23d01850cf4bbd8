package traces

import "github.com/agentodds/agentodds/internal/runs"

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
