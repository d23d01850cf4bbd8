package runs

import "iter"

// Caller tells the agents of one run apart. The zero Caller is the main agent.
type Caller uint32

// turn is the calls from start up to end, which one caller made together.
type turn struct {
	start, end int
	caller     Caller
}

// AddTurn adds calls that were made together, before any of their results was
// seen. A call that is appended to Calls is the main agent's, in a turn of its own.
func (r *Run) AddTurn(caller Caller, calls ...Call) {
	start := len(r.Calls)
	r.Calls = append(r.Calls, calls...)
	for i := start + 1; i < len(r.Calls); i++ {
		r.Calls[i].Joined = true
	}
	if len(calls) > 1 || len(calls) == 1 && caller != 0 {
		r.turns = append(r.turns, turn{start: start, end: len(r.Calls), caller: caller})
	}
}

// eachTurn yields the calls of each turn, as a part of Calls.
func (r *Run) eachTurn() iter.Seq2[Caller, []Call] {
	return func(yield func(Caller, []Call) bool) {
		noted := r.turns
		for start := 0; start < len(r.Calls); {
			next := turn{start: start, end: start + 1}
			if len(noted) > 0 && noted[0].start == start {
				next = noted[0]
				noted = noted[1:]
			}
			if !yield(next.caller, r.Calls[next.start:next.end]) {
				return
			}
			start = next.end
		}
	}
}

// shareAmounts gives each call of a turn an even part of what the turn used,
// so that their order does not matter.
func shareAmounts(calls []Call) {
	var tokens, cost float64
	for _, call := range calls {
		tokens += float64(call.Tokens)
		cost += float64(call.Cost)
	}
	for i := range calls {
		calls[i].Tokens = float32(tokens / float64(len(calls)))
		calls[i].Cost = float32(cost / float64(len(calls)))
	}
}
