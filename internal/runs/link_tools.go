package runs

// callerTool is a tool as one caller uses it: no agent retries for another.
type callerTool struct {
	caller Caller
	tool   Name
}

// failingSteps holds the steps whose latest call failed, the longest waiting first.
type failingSteps map[callerTool][]uint32

// take removes and returns the step that a call to the tool retries, if any.
func (f failingSteps) take(key callerTool) (step uint32, found bool) {
	steps := f[key]
	switch len(steps) {
	case 0:
		return 0, false
	case 1:
		delete(f, key)
	default:
		f[key] = steps[1:]
	}
	return steps[0], true
}

// noStep marks a call that is no retry, until it has a step of its own.
const noStep = ^uint32(0)

// linkByTool takes a call to a tool that failed in an earlier turn as a retry,
// and any other call as a step. It reports whether a step was left failing.
func (r *Run) linkByTool() bool {
	failing := failingSteps{}
	for caller, calls := range r.eachTurn() {
		shareAmounts(calls)
		failing.matchRetries(caller, calls)
		for i := range calls {
			r.place(&calls[i])
		}
		failing.add(caller, calls)
	}
	r.Steps++ // the final answer
	return len(failing) > 0
}

// matchRetries gives each failing step at most one of a turn's calls. Where
// several could be its retry, one that failed is, whatever their order.
func (f failingSteps) matchRetries(caller Caller, calls []Call) {
	for _, failed := range [...]bool{true, false} {
		for i, call := range calls {
			if call.Failed != failed {
				continue
			}
			calls[i].Step = noStep
			if step, found := f.take(callerTool{caller, call.Tool}); found {
				calls[i].Step = step
			}
		}
	}
}

func (r *Run) place(call *Call) {
	switch {
	case call.Step == noStep:
		call.Step = uint32(r.Steps)
		call.Kind = First
		r.Steps++
	case call.Kind == Unstated:
		call.Kind = Retry
	}
}

// add notes the failures of a turn. Retries come before new steps in any order
// of the turn, because matchRetries serves the first failures first.
func (f failingSteps) add(caller Caller, calls []Call) {
	for _, call := range calls {
		if key := (callerTool{caller, call.Tool}); call.Failed {
			f[key] = append(f[key], call.Step)
		}
	}
}
