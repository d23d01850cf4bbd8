package runs

// assignSteps gives each call its step and kind, and counts the run's work.
func (r *Run) assignSteps() {
	if r.Detail == MarkedSteps {
		r.unfinished = r.assignMarkedSteps()
	} else {
		r.unfinished = r.assignStepsByTool()
	}
	r.unfinished = r.unfinished || r.Reviews.Rejected
	r.turns = nil
	r.CallCount = int32(len(r.Calls))
	for _, call := range r.Calls {
		if call.Failed {
			r.Errors++
		}
		if call.Kind != First {
			r.Hops++
		}
	}
	r.classifyFailure()
}

// classifyFailure tells from the calls what kind of failure the run's was.
func (r *Run) classifyFailure() {
	r.CutShort = r.Detail == ToolCalls && r.Outcome == GivenUp && !r.unfinished
	switch {
	case r.Outcome == Failed && r.unfinished:
		r.Outcome = GivenUp
	case r.Outcome == Failed:
		r.Outcome = SilentlyWrong
	}
}

// stepLabel is what a record calls a step, or one branch of it.
type stepLabel struct {
	step   uint32
	branch uint8
}

// markedStep is the latest that is known of a marked step, or of one branch.
type markedStep struct {
	step   uint32
	pass   int // restarts before it
	failed bool
}

// assignMarkedSteps follows the steps that the record names. It reports whether a step was left failing.
func (r *Run) assignMarkedSteps() bool {
	latest := make(map[stepLabel]markedStep, len(r.Calls))
	pass, afterFailure := 0, false
	for i := range r.Calls {
		call := &r.Calls[i]
		label := stepLabel{call.Step, call.Branch}
		last, seen := latest[label]
		inThisPass := seen && last.pass == pass
		if call.Kind == Unstated {
			call.Kind = First
			if inThisPass {
				call.Kind = kindOfRepeat(*call, last, afterFailure)
			}
		}
		if call.Kind == Restart {
			pass++
		}
		// A name that comes round again in a loop is a new step.
		if !seen || inThisPass && call.Kind == First {
			last.step = uint32(r.Steps)
			r.Steps++
		}
		call.Step, afterFailure = last.step, call.Failed
		latest[label] = markedStep{step: last.step, pass: pass, failed: call.Failed}
	}
	return leavesStepFailing(latest)
}

// leavesStepFailing takes one branch that passed to be enough, since no record gives the quorum.
func leavesStepFailing(latest map[stepLabel]markedStep) bool {
	passed := map[uint32]bool{}
	for label, last := range latest {
		if label.branch > 0 && !last.failed {
			passed[label.step] = true
		}
	}
	for label, last := range latest {
		if last.failed && !passed[label.step] {
			return true
		}
	}
	return false
}

// kindOfRepeat works out why a step that has been tried is tried again.
func kindOfRepeat(call Call, last markedStep, afterFailure bool) Kind {
	switch {
	case last.failed && call.Number != 1, call.Number > 1 && !afterFailure:
		return Retry
	case afterFailure:
		return Restart
	}
	return First
}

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

// assignStepsByTool takes a call to a tool that failed in an earlier turn as a retry,
// and any other call as a step. It reports whether a step was left failing.
func (r *Run) assignStepsByTool() bool {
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
