package read

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

type scalar = jsonstream.Scalar

// chatMessage is a message of τ-bench or τ²-bench.
type chatMessage struct {
	Role       scalar      `json:"role"`
	Name       scalar      `json:"name"`
	ID         scalar      `json:"id"`
	ToolCallID scalar      `json:"tool_call_id"`
	Requestor  scalar      `json:"requestor"`
	Error      *errorValue `json:"error"`
	Text       chatText    `json:"content"`
	ToolCalls  []chatCall  `json:"tool_calls"`
	// ToolMessages holds the results of calls that were made together.
	ToolMessages []chatMessage `json:"tool_messages"`
	Cost         scalar        `json:"cost"`
	Usage        struct {
		Prompt     scalar `json:"prompt_tokens"`
		Completion scalar `json:"completion_tokens"`
	} `json:"usage"`
}

type chatCall struct {
	ID        scalar    `json:"id"`
	Name      scalar    `json:"name"`
	Requestor scalar    `json:"requestor"`
	Arguments arguments `json:"arguments"`
	Function  struct {
		Name      scalar    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
}

// failed goes by the flag and by the text, since some tools return an error
// where they should raise it. Against a flag, the text must be clear.
func (m *chatMessage) failed() bool {
	if m.Error == nil {
		return m.Text.startsError
	}
	return m.Error.failed || m.Text.statesError
}

// settle gives a call the result that the message holds.
func (c *conversation) settle(call *runs.Call, result *chatMessage) {
	call.Failed = result.failed()
	if call.Failed && result.Error != nil {
		call.Message = c.set.Message(result.Error.said)
	}
	if call.Failed && call.Message == 0 {
		call.Message = c.set.Message(result.Text.start())
	}
}

// tick is a moment of a voice conversation in τ²-bench.
type tick struct {
	Said    chatMessage   `json:"agent_chunk"`
	Calls   []chatCall    `json:"agent_tool_calls"`
	Results []chatMessage `json:"agent_tool_results"`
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
			c.asked = c.asked[:0]
			c.turn(m)
		case m.Role == "user" && m.Text.isOutput && i > 0 && messages[i-1].Text.isAction:
			c.action(&messages[i-1], m)
		case len(m.ToolMessages) > 0:
			c.read(m.ToolMessages)
		case m.Role == "user":
			c.asked = c.asked[:0]
		case m.Role == "tool" && m.Requestor != "user":
			c.result(m)
		}
	}
}

// readTicks keeps calls waiting from turn to turn, since a result may come ticks later.
func (c *conversation) readTicks(ticks []tick) {
	for i := range ticks {
		t := &ticks[i]
		t.Said.ToolCalls = t.Calls
		c.turn(&t.Said)
		for j := range t.Results {
			c.result(&t.Results[j])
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

func (m *chatMessage) tokens() float64 { return m.Usage.Prompt.Amount() + m.Usage.Completion.Amount() }

// turn adds a message's calls, which bear what it cost.
func (c *conversation) turn(m *chatMessage) {
	c.run.Tokens += m.tokens()
	c.run.Cost += m.Cost.Amount()
	var calls []runs.Call
	for _, call := range m.ToolCalls {
		if call.Requestor != "user" {
			c.asked = append(c.asked, askedCall{id: call.ID, index: len(c.run.Calls) + len(calls)})
			calls = append(calls, runs.Call{
				Tool:      c.set.Intern(string(cmp.Or(call.Name, call.Function.Name))),
				Arguments: runs.Arguments(cmp.Or(call.Arguments, call.Function.Arguments)),
			})
		}
	}
	if len(calls) > 0 {
		calls[0].Tokens = float32(m.tokens())
		calls[0].Cost = float32(m.Cost.Amount())
	}
	c.run.AddTurn(0, calls...)
}

// action adds a call that the agent wrote as text.
func (c *conversation) action(asked, output *chatMessage) {
	call := runs.Call{
		Tool: c.set.Intern(asked.Text.tool), Arguments: runs.Arguments(asked.Text.arguments),
		Tokens: float32(asked.tokens()), Cost: float32(asked.Cost.Amount()),
	}
	c.settle(&call, output)
	c.run.AddTurn(0, call)
}

func (c *conversation) result(m *chatMessage) {
	id := cmp.Or(m.ToolCallID, m.ID)
	for i, call := range c.asked {
		if call.id == id || call.id == "" || id == "" {
			c.settle(&c.run.Calls[call.index], m)
			c.asked = slices.Delete(c.asked, i, i+1)
			return
		}
	}
	if m.Name != "" {
		call := runs.Call{Tool: c.set.Intern(string(m.Name))}
		c.settle(&call, m)
		c.run.Calls = append(c.run.Calls, call)
	}
}
