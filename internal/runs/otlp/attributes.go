package otlp

import (
	"cmp"
	"strings"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

// text returns where the attribute with this key is kept, if it is kept as text.
func (a *attributes) text(key string) *string {
	switch key {
	case "gen_ai.operation.name":
		return &a.operation
	case "openinference.span.kind":
		return &a.spanKind
	case "ai.operationId":
		return &a.vercelOperation
	case "mcp.method.name":
		return &a.mcpMethod
	case "gen_ai.tool.name", "tool.name", "ai.toolCall.name":
		return &a.tool
	case "gen_ai.tool.call.id", "tool_call.id", "ai.toolCall.id":
		return &a.callID
	case "gen_ai.tool.call.arguments", "input.value", "ai.toolCall.args":
		return &a.arguments
	case "error.type":
		return &a.errorType
	case "error.message", "exception.message":
		return &a.exception
	case runs.AttrKeepClean:
		return &a.keepClean
	case runs.AttrTaskAttempts:
		return &a.attempts
	case runs.AttrStepIndex:
		return &a.step
	case runs.AttrAttemptNumber:
		return &a.number
	case runs.AttrRecoveryKind:
		return &a.kind
	}
	return nil
}

// amount is text for the attributes that are numbers. A span may carry a count
// under its old name and its new one, so the two share a place.
func (a *attributes) amount(key string) *float64 {
	switch key {
	case "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt",
		"ai.usage.inputTokens", "ai.usage.promptTokens":
		return &a.input
	case "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion",
		"ai.usage.outputTokens", "ai.usage.completionTokens":
		return &a.output
	case "llm.token_count.total":
		return &a.total
	case "llm.cost.total", runs.AttrAttemptCost:
		return &a.cost
	}
	return nil
}

func (a *attributes) tokens() float64 { return cmp.Or(a.input+a.output, a.total) }

func (a *attributes) isCall() bool {
	return a.operation == "execute_tool" || strings.EqualFold(a.spanKind, "TOOL") || a.number != "" ||
		a.vercelOperation == "ai.toolCall" || a.isMCPCall()
}

func (a *attributes) isMCPCall() bool { return a.mcpMethod == "tools/call" }

func (a *attributes) isAgent() bool {
	return a.operation == "invoke_agent" || strings.EqualFold(a.spanKind, "AGENT")
}

// isModel is whether the span says that it is a request to a model.
func (a *attributes) isModel() bool {
	return a.operation == "chat" || a.operation == "text_completion" || a.operation == "generate_content" ||
		strings.EqualFold(a.spanKind, "LLM") ||
		strings.HasSuffix(a.vercelOperation, ".doGenerate") || strings.HasSuffix(a.vercelOperation, ".doStream")
}

func (c *Collector) readAttributes(s *jsonstream.Stream, a *attributes) error {
	wanted := func(key string) bool {
		return a.text(key) != nil || a.amount(key) != nil || key == c.taskKey || key == c.outcomeKey || namesModel(key) || c.set.Wants(key)
	}
	return eachAttribute(s, wanted, func(key, value string) {
		if place := a.text(key); place != nil {
			*place = value
		} else if place := a.amount(key); place != nil {
			*place = jsonstream.Scalar(value).Amount()
		}
		c.takeNamed(a, key, value)
		c.takeLabel(a, key, value)
		a.agent = a.agent || isAgentKey(key)
	})
}

func isAgentKey(key string) bool {
	space, _, _ := strings.Cut(key, ".")
	return space == "gen_ai" || space == "openinference" || space == "llm" || space == "agentodds" || key == "ai.operationId"
}

// mostKeys bounds the attribute names that are remembered for suggestions.
const mostKeys = 1000

// takeNamed keeps the attributes that hold the task and the outcome.
func (c *Collector) takeNamed(a *attributes, key, value string) {
	if key == c.taskKey {
		a.task = value
	}
	if key == c.outcomeKey {
		a.outcome = value
	}
	isNamed := key == c.taskKey || key == c.outcomeKey
	if maySuggest := c.options.TaskAttribute != "" || c.options.OutcomeAttribute != ""; isNamed || maySuggest && len(c.keys) < mostKeys {
		c.keys[key] = true
	}
}

// readEventAttributes looks for the task and the outcome in a span event or a
// log record. An evaluation result counts as an attribute named after the evaluation.
func (c *Collector) readEventAttributes(s *jsonstream.Stream, a *attributes) error {
	var name, score, label string
	wanted := func(key string) bool {
		return strings.HasPrefix(key, "gen_ai.evaluation.") || key == "exception.message" || key == c.taskKey || key == c.outcomeKey
	}
	err := eachAttribute(s, wanted, func(key, value string) {
		c.takeNamed(a, key, value)
		switch key {
		case "exception.message":
			a.exception = value
		case "gen_ai.evaluation.name":
			name = value
		case "gen_ai.evaluation.score.value":
			score = value
		case "gen_ai.evaluation.score.label":
			label = value
		}
	})
	if name != "" {
		c.evaluation = name
		if c.options.Judge.PassMark != nil {
			label = ""
		}
		c.takeNamed(a, name, cmp.Or(label, score))
	}
	return err
}
