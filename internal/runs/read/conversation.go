package read

import (
	"bytes"
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

type scalar = jsonstream.Scalar

// chatMessage is a message of τ-bench or τ²-bench.
type chatMessage struct {
	Role       scalar     `json:"role"`
	Name       scalar     `json:"name"`
	ID         scalar     `json:"id"`
	ToolCallID scalar     `json:"tool_call_id"`
	Requestor  scalar     `json:"requestor"`
	Error      scalar     `json:"error"`
	ErrorText  errorText  `json:"content"`
	ToolCalls  []chatCall `json:"tool_calls"`
	// ToolMessages holds the results of calls that were made together.
	ToolMessages []chatMessage `json:"tool_messages"`
	Cost         scalar        `json:"cost"`
	Usage        struct {
		Prompt     scalar `json:"prompt_tokens"`
		Completion scalar `json:"completion_tokens"`
	} `json:"usage"`
}

type chatCall struct {
	ID        scalar `json:"id"`
	Name      scalar `json:"name"`
	Requestor scalar `json:"requestor"`
	Function  struct {
		Name scalar `json:"name"`
	} `json:"function"`
}

// errorText is whether a message's text starts with "Error". The text is not kept.
type errorText bool

func (e *errorText) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	value, err := dec.ReadValue()
	*e = errorText(bytes.HasPrefix(value, []byte(`"Error`)))
	return err
}

func (m *chatMessage) failed() bool {
	if m.Error == "" {
		return bool(m.ErrorText)
	}
	return m.Error != "false"
}

// conversation pairs the agent's calls with their results.
type conversation struct {
	set *runs.Set
	run *runs.Run
	// asked holds the calls of the latest turn: ids repeat from turn to turn.
	asked []askedCall
}

type askedCall struct {
	id    scalar
	index int
}

func (c *conversation) read(messages []chatMessage) {
	for i := range messages {
		m := &messages[i]
		warnOfRole(c.set, m.Role)
		switch {
		case m.Role == "assistant":
			c.turn(m)
		case len(m.ToolMessages) > 0:
			c.read(m.ToolMessages)
		case m.Role == "user":
			c.asked = c.asked[:0]
		case m.Role == "tool" && m.Requestor != "user":
			c.result(m)
		}
	}
}

// warnOfRole speaks up for a message that would be passed over, though it may be a call or a result.
func warnOfRole(set *runs.Set, role scalar) {
	switch role {
	case "assistant", "tool", "user", "system", "developer":
	default:
		set.Warn("Some messages have a role other than system, user, assistant or tool, and are passed over.")
	}
}

// turn shares what a turn cost among the calls that it made.
func (c *conversation) turn(m *chatMessage) {
	tokens, cost := m.Usage.Prompt.Amount()+m.Usage.Completion.Amount(), m.Cost.Amount()
	c.run.Tokens += tokens
	c.run.Cost += cost
	c.asked = c.asked[:0]
	for _, call := range m.ToolCalls {
		if call.Requestor == "user" {
			continue
		}
		c.asked = append(c.asked, askedCall{id: call.ID, index: len(c.run.Calls)})
		c.run.Calls = append(c.run.Calls, runs.Call{
			Tool:   c.set.Intern(string(cmp.Or(call.Name, call.Function.Name))),
			Tokens: float32(tokens / float64(len(m.ToolCalls))),
			Cost:   float32(cost / float64(len(m.ToolCalls))),
		})
	}
}

func (c *conversation) result(m *chatMessage) {
	id := cmp.Or(m.ToolCallID, m.ID)
	for i, call := range c.asked {
		if call.id == id || call.id == "" || id == "" {
			c.run.Calls[call.index].Failed = m.failed()
			c.asked[i] = c.asked[0]
			c.asked = c.asked[1:]
			return
		}
	}
	if m.Name != "" {
		c.run.Calls = append(c.run.Calls, runs.Call{Tool: c.set.Intern(string(m.Name)), Failed: m.failed()})
	}
}
