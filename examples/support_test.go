package examples

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A ticket is one task of a bookshop's support agent, and what it should write.
type ticket struct {
	order    string
	paid     int
	expected []action
}

type action struct {
	Name      string    `json:"name"`
	Arguments arguments `json:"kwargs"`
}

type arguments struct {
	Order    string `json:"order_id"`
	Amount   int    `json:"amount,omitempty"`
	Postcode string `json:"postcode,omitempty"`
}

// supportRuns are in the layout of τ-bench. The agent tends to cancel orders that have shipped, to
// refund the list price and not what was paid, and to forget the second of two requests.
func supportRuns(dice *rand.Rand) string {
	const tickets, trials = 36, 4
	var b strings.Builder
	for task := 1; task <= tickets; task++ {
		t := ticketOf(task)
		for trial := range trials {
			made := t.handled(task, dice)
			messages := call(action{"get_order", arguments{Order: t.order}}, fmt.Sprintf(`{"paid": %d, "list_price": %d, "shipped": %t}`, t.paid, t.paid+10, t.expected == nil))
			for _, a := range made {
				if a.Name == "change_address" && dice.Float64() < 0.25 {
					messages += ", " + call(a, "Error: the address service timed out after 30 s")
				}
				messages += ", " + call(a, "done")
			}
			reward := 0
			if slices.Equal(made, t.expected) {
				reward = 1
			}
			fmt.Fprintf(&b, `{"task_id": %d, "trial": %d, "reward": %d, "info": {"task": {"actions": %s}}, "traj": [%s]}`+"\n",
				task, trial, reward, asJSON(append([]action{}, t.expected...)), messages)
		}
	}
	return b.String()
}

func ticketOf(task int) ticket {
	t := ticket{order: fmt.Sprint("B-", 1000+task), paid: 20 + task}
	refund, move := action{"refund_order", arguments{Order: t.order, Amount: t.paid}}, action{"change_address", arguments{Order: t.order, Postcode: fmt.Sprint(40200 + task)}}
	t.expected = [][]action{nil, {refund}, {move, refund}, {{"cancel_order", arguments{Order: t.order}}}}[task%4]
	return t
}

func (t ticket) handled(task int, dice *rand.Rand) []action {
	made := slices.Clone(t.expected)
	switch slips := dice.Float64() < []float64{0.7, 0.4, 0.25, 0.1}[task%4]; {
	case !slips:
	case made == nil:
		made = []action{{"cancel_order", arguments{Order: t.order}}}
	case made[0].Name == "refund_order":
		made[0].Arguments.Amount += 10
	default:
		made = made[:len(made)-1]
	}
	return made
}

func call(a action, result string) string {
	return fmt.Sprintf(`{"role": "assistant", "tool_calls": [{"function": {"name": %q, "arguments": %s}}]}, {"role": "tool", "content": %q}`, a.Name, asJSON(a.Arguments), result)
}

func asJSON[T any](value T) []byte {
	written, _ := json.Marshal(value) // these types always encode
	return written
}
