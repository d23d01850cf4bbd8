package runs

// link gives each call its step and kind, and counts the run's work.
func (r *Run) link() {
	if r.Detail == MarkedSteps {
		r.unfinished = r.linkMarked()
	} else {
		r.unfinished = r.linkByTool()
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
	r.settle()
}

// settle tells from the calls what kind of failure the run's was.
func (r *Run) settle() {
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

// linkMarked follows the steps that the record names. It reports whether a
// step was left failing.
func (r *Run) linkMarked() bool {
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
