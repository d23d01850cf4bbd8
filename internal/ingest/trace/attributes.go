package trace

import (
	"cmp"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/runs"
)

// attributes are the values that matter here, of a span or of its resource.
type attributes struct {
	operation, spanKind, tool, errorType   string
	vercelOperation, mcpMethod, callID     string
	task, outcome, keepClean, attempts     string
	step, number, kind, received           string
	branch, verdict, conversation, session string
	review                                 runs.Review
	// What a failure is called: by the span's status, and by an exception among its events.
	status, exception           string
	labels                      []label
	input, output, total        float64
	cost, inputCost, outputCost float64
	taskCost                    float64
	hasTaskCost                 bool // which may be 0, for a task whose calls were all refused
	// result is kept only where excerpts are wanted. returnedError is the message of one that is flagged as an error.
	arguments, result, returnedError string
	// agent is whether any attribute is from one of the agent conventions.
	agent bool
}

const mlflowKind = "mlflow.spanType"

// ErrorType is the attribute that says that a span failed, and may say how.
const ErrorType = "error.type"

func namesArguments(key string) bool {
	switch key {
	case "gen_ai.tool.call.arguments", "gen_ai.tool.args", "input.value", "ai.toolCall.args", "mlflow.spanInputs":
		return true
	}
	return false
}

func namesResult(key string) bool {
	switch key {
	case "gen_ai.tool.call.result", "gen_ai.output", "output.value", "ai.toolCall.result", "mlflow.spanOutputs":
		return true
	}
	return false
}

// text returns where the attribute with this key is kept, if it is kept as text.
func (a *attributes) text(key string) *string {
	switch key {
	case "gen_ai.operation.name":
		return &a.operation
	case "openinference.span.kind", mlflowKind:
		return &a.spanKind
	case "ai.operationId":
		return &a.vercelOperation
	case "mcp.method.name":
		return &a.mcpMethod
	case "gen_ai.tool.name", "tool.name", "ai.toolCall.name":
		return &a.tool
	case "gen_ai.tool.call.id", "gen_ai.tool.call_id", "tool_call.id", "ai.toolCall.id", "tool_use_id":
		return &a.callID
	case "gen_ai.conversation.id":
		return &a.conversation
	case "session.id":
		return &a.session
	case ErrorType:
		return &a.errorType
	case "error.message", "exception.message":
		return &a.exception
	case runs.AttrKeepClean:
		return &a.keepClean
	case runs.AttrReceived:
		return &a.received
	case runs.AttrTaskAttempts:
		return &a.attempts
	case runs.AttrStepIndex:
		return &a.step
	case runs.AttrAttemptNumber:
		return &a.number
	case runs.AttrRecoveryKind:
		return &a.kind
	case runs.AttrBranchIndex:
		return &a.branch
	case runs.AttrReviewVerdict:
		return &a.verdict
	}
	return nil
}

// amount is like text, for numeric attributes. A span may have a count under both its old and its new name, so the
// two share a field.
func (a *attributes) amount(key string) *float64 {
	switch key {
	case "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt",
		"ai.usage.inputTokens", "ai.usage.promptTokens":
		return &a.input
	case "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion",
		"ai.usage.outputTokens", "ai.usage.completionTokens":
		return &a.output
	case "llm.token_count.total", "mlflow.chat.tokenUsage.total_tokens":
		return &a.total
	case "llm.cost.total", "mlflow.llm.cost.total_cost", runs.AttrAttemptCost, runs.AttrReviewCost:
		return &a.cost
	case runs.AttrTaskCost:
		a.hasTaskCost = true
		return &a.taskCost
	case "gen_ai.usage.input_cost":
		return &a.inputCost
	case "gen_ai.usage.output_cost":
		return &a.outputCost
	}
	return nil
}

func (a *attributes) tokens() float64 { return cmp.Or(a.input+a.output, a.total) }

func (a *attributes) isReview() bool { return a.verdict != "" }

func (a *attributes) isCall() bool {
	if a.isReview() {
		return false
	}
	return a.operation == "execute_tool" || a.operation == "tool_call" || strings.EqualFold(a.spanKind, "TOOL") || a.number != "" ||
		a.vercelOperation == "ai.toolCall" || a.isMCPCall()
}

func (a *attributes) isMCPCall() bool { return a.mcpMethod == "tools/call" }

func (a *attributes) isAgent() bool {
	return a.operation == "invoke_agent" || a.operation == "agent_call" || strings.EqualFold(a.spanKind, "AGENT")
}

// isModel is whether the span says that it is a request to a model.
func (a *attributes) isModel() bool {
	return a.operation == "chat" || a.operation == "text_completion" || a.operation == "generate_content" || a.operation == "llm_call" ||
		strings.EqualFold(a.spanKind, "LLM") || a.spanKind == "CHAT_MODEL" ||
		strings.HasSuffix(a.vercelOperation, ".doGenerate") || strings.HasSuffix(a.vercelOperation, ".doStream")
}

// isStep is whether the span is one step of an agent's loop.
func (a *attributes) isStep() bool {
	return a.isModel() || a.isCall() || a.operation == "schedule_tool_calls"
}

// mayBeCall is whether an operation that is not known names a tool.
func (a *attributes) mayBeCall() bool {
	return a.tool != "" && a.operation != "" && !a.isStep() && !a.isAgent() && !a.isReview()
}

// IsAgentKey reports whether an attribute is from one of the agent conventions.
func IsAgentKey(key string) bool {
	space, _, _ := strings.Cut(key, ".")
	return space == "gen_ai" || space == "openinference" || space == "llm" || space == "agentodds" || key == "ai.operationId" || key == mlflowKind
}

// A Need is how much of an attribute the readers use, and so how much a receiver must store.
type Need uint8

// The needs, least first.
const (
	NoNeed Need = iota
	// KeyNeed: only the key, which marks the span as an agent's.
	KeyNeed
	// EqualityNeed: a call's arguments, which are only compared.
	EqualityNeed
	// MessageNeed: an error's message, which is read as its masked pattern.
	MessageNeed
	ValueNeed
)

// NeedOf returns the need for an attribute that the user has not named.
func NeedOf(key string) Need {
	var a attributes
	switch {
	case namesArguments(key):
		return EqualityNeed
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

// Take notes one attribute of the span.
func (k *SpanKind) Take(key string, value func() string) {
	if place := k.a.text(key); place != nil {
		*place = strings.Trim(value(), `"`)
	}
	if namesResult(key) {
		k.a.returnedError = returnedError(value())
	}
}

// ReturnedError is the message of a call whose result is flagged as an error, or "".
func (k *SpanKind) ReturnedError() string {
	if !k.a.isCall() {
		return ""
	}
	return k.a.returnedError
}

// IsAgentSpan reports whether the span is an agent, one of its steps, a part of a call, or a review.
func (k *SpanKind) IsAgentSpan() bool {
	return k.a.isAgent() || k.a.isStep() || k.a.callID != "" || k.a.isReview()
}
