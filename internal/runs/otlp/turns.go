package otlp

import "github.com/agentodds/agentodds/internal/runs"

// turn is the calls that one caller made together.
type turn struct {
	caller runs.Caller
	// rounds holds the calls by how often their id had been tried: a framework
	// may retry a call without asking the model again.
	rounds [][]runs.Call
	tries  map[uint32]int
	end    uint64
}

func (t *turn) add(s *span) {
	round := 0
	if s.callID != 0 {
		round = t.tries[s.callID]
		t.tries[s.callID]++
	}
	if round == len(t.rounds) {
		t.rounds = append(t.rounds, nil)
	}
	t.rounds[round] = append(t.rounds[round], s.Call)
	t.end = max(t.end, s.end)
}

// overlaps reports whether a call began before the turn's calls had all ended.
func (t *turn) overlaps(s *span) bool {
	const millisecond = 1_000_000
	if s.start%millisecond == 0 {
		return s.start+millisecond <= t.end // JavaScript rounds starts down
	}
	return s.start < t.end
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
	return c.turn != nil && (c.turn.overlaps(s) || c.models > 1 && c.asked && !c.askedSince)
}

// addTurns gives a run the calls of spans that are in order of time.
func addTurns(run *runs.Run, spans []span) {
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
			c.turn = &turn{caller: s.caller, tries: map[uint32]int{}}
			turns = append(turns, c.turn)
		}
		c.turn.add(s)
		c.askedSince = false
	}
	for _, t := range turns {
		for _, calls := range t.rounds {
			run.AddTurn(t.caller, calls...)
		}
	}
}
