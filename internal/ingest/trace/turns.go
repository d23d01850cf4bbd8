package trace

import "github.com/agentodds/agentodds/internal/runs"

// turn is the calls that one caller made together.
type turn struct {
	caller runs.Caller
	// rounds holds the calls by how often their id had been tried: a framework
	// may retry a call without asking the model again.
	rounds [][]runs.Call
	tries  map[uint32]callTry
	// failedAt holds when each tool last failed.
	failedAt map[runs.Name]uint64
	end      uint64
}

// callTry is the latest try at a call.
type callTry struct {
	round int
	end   uint64
}

func newTurn(caller runs.Caller) *turn {
	return &turn{caller: caller, tries: map[uint32]callTry{}, failedAt: map[runs.Name]uint64{}}
}

// add reports whether the call may be a retry, though the record does not say so.
func (t *turn) add(s *span) (doubtful bool) {
	last, tried := t.tries[s.callID]
	round := last.round
	if tried && !s.beginsBefore(last.end) {
		round++
	}
	if s.callID != 0 {
		t.tries[s.callID] = callTry{round, s.end}
	} else {
		end, failed := t.failedAt[s.Tool]
		doubtful = failed && !s.beginsBefore(end)
	}
	if s.Failed {
		t.failedAt[s.Tool] = s.end
	}
	if round == len(t.rounds) {
		t.rounds = append(t.rounds, nil)
	}
	t.rounds[round] = append(t.rounds[round], s.Call)
	t.end = max(t.end, s.end)
	return doubtful
}

func (s *span) beginsBefore(end uint64) bool {
	const millisecond = 1_000_000
	if s.start%millisecond == 0 {
		return s.start+millisecond <= end // JavaScript rounds starts down
	}
	return s.start < end
}

// callerState is how far one caller has come, in order of time.
type callerState struct {
	models int // in the whole trace
	turn   *turn
	// asked is whether it has asked its model at all, and askedSince whether it has since its last call.
	asked, askedSince bool
}

// continues reports whether a call belongs to the caller's last turn: it ran
// beside that turn's calls, or the model had no word between them. One model
// span alone is no sign that all are recorded.
func (c *callerState) continues(s *span) bool {
	return c.turn != nil && (s.beginsBefore(c.turn.end) || c.models > 1 && c.asked && !c.askedSince)
}

// addTurns gives a run the calls of spans that are in order of time. It reports
// whether any may be a retry that is not counted as one.
func addTurns(run *runs.Run, spans []span) (doubtful bool) {
	callers := map[runs.Caller]*callerState{}
	for _, s := range spans {
		if callers[s.caller] == nil {
			callers[s.caller] = &callerState{}
		}
		if s.isModel {
			callers[s.caller].models++
		}
	}
	var turns []*turn
	for i := range spans {
		s := &spans[i]
		c := callers[s.caller]
		if s.isModel {
			c.asked = true
			c.askedSince = true
		}
		if !s.isCall {
			continue
		}
		if !c.continues(s) {
			c.turn = newTurn(s.caller)
			turns = append(turns, c.turn)
		}
		doubtful = c.turn.add(s) || doubtful
		c.askedSince = false
	}
	for _, t := range turns {
		for _, calls := range t.rounds {
			run.AddTurn(t.caller, calls...)
		}
	}
	return doubtful
}
