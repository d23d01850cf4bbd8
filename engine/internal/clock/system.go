package clock

import (
	"math/rand/v2"

	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/engine/internal/task"
)

// A system is one run under way. The queue takes no memory: tasks start in order,
// so the next arrival is drawn only once the one before it has left the queue.
type system struct {
	provider

	arrivals *rand.Rand
	seeds    rand.PCG // of the tasks' dice
	arrived  int      // tasks that have left the queue
	nextAt   float64  // when the next one arrives, or did
	running  turns
	flights  []*flight // by slot
	spare    []*flight

	mostTasks int
	// lastToStart is the task after which a hurried run takes no more, if none has ended by then. Otherwise it is 0.
	lastToStart int

	logs  func(number int) bool // may be nil
	ended func(*flight)
}

const mostCallsInAHurry = 10_000

// A flight is a task that is running.
type flight struct {
	task.Agenda
	dice
	slot, number int
	arrival      float64
}

func (f *flight) record(p *Plan) sim.Record {
	return sim.Record{Number: f.number, Arrival: f.arrival, Class: p.Odds[f.Class].Class, Totals: f.Totals, Events: *f.Log}
}

func newSystem(p *Plan, r Repeat) *system {
	s := &system{provider: newProvider(p), mostTasks: p.Tasks}
	if r.Hurried > 0 {
		s.lastToStart = max(mostCallsInAHurry/p.IdealCalls(), 1)
	}
	if r.Timed {
		s.timeline = newTimeline(p.span())
	}
	// Neighbouring seeds give related streams, so seed again from the output.
	s.seeds.Seed(uint64(p.seed), r.Stream<<32|uint64(r.Number))
	s.seeds.Seed(s.seeds.Uint64(), s.seeds.Uint64())
	s.arrivals = rand.New(rand.NewPCG(s.seeds.Uint64(), s.seeds.Uint64()))
	s.drawArrival()
	return s
}

func (s *system) drawArrival() { s.nextAt += s.arrivals.ExpFloat64() / s.Load.Arrivals }

// step does the next thing that other tasks can tell, and reports false if none is left.
func (s *system) step() bool {
	hasRoom := s.arrived < s.mostTasks && len(s.running) < s.MostRunning
	switch {
	case hasRoom && (len(s.running) == 0 || max(s.nextAt, s.now) < s.running[0].due()):
		s.start()
	case len(s.running) == 0:
		return false
	default:
		s.take(s.running[0])
	}
	return true
}

// start takes the next task from the queue, or as it arrives.
func (s *system) start() {
	s.now = max(s.now, s.nextAt)
	s.work++
	s.arrived++
	if s.arrived == s.lastToStart {
		s.mostTasks = s.arrived
	}
	f := s.newFlight()
	f.number = s.arrived
	f.arrival = s.nextAt
	f.pcg.Seed(s.seeds.Uint64(), s.seeds.Uint64())
	f.Log = nil
	if s.logs != nil && s.logs(f.number) {
		f.Log = &task.Log{}
	}
	f.Begin(s.now - f.arrival)
	s.vitals.arrived(f.arrival, f.Queued)
	s.timeline.waited(f.arrival, f.arrival+f.Queued)
	s.drawArrival()
	if f.Ended() {
		s.end(f)
		return
	}
	s.timeline.addRunning(s.now, 1)
	s.running.push(newTurn(s.now, f.number, f.slot))
}

func (s *system) newFlight() *flight {
	if last := len(s.spare) - 1; last >= 0 {
		f := s.spare[last]
		s.spare = s.spare[:last]
		return f
	}
	f := &flight{slot: len(s.flights)}
	s.flights = append(s.flights, f)
	f.shaped = rand.New(&f.pcg)
	f.Agenda = *task.NewAgenda(task.New(s.Plan.Plan, &f.dice))
	f.Provider = &s.provider
	return f
}

// take ends the first flight, or takes it as far as its next call or its end.
func (s *system) take(first turn) {
	f := s.flights[first.slot()]
	if first.due() > s.now { // it can be a rounding error less
		s.now = first.due()
	}
	if first.ends() {
		s.running.dropFirst()
		s.timeline.addRunning(s.now, -1)
		s.end(f)
		return
	}
	f.Advance()
	f.AdvanceToCall()
	order := f.number
	if f.Ended() {
		order = ending
	}
	s.running.replaceFirst(newTurn(f.arrival+f.Due(), order, f.slot))
}

func (s *system) end(f *flight) {
	s.lastToStart = 0
	s.vitals.ended(f)
	s.timeline.ended(f.arrival+f.Clock, f.Outcome)
	s.ended(f)
	s.spare = append(s.spare, f)
}

type dice struct {
	pcg    rand.PCG
	shaped *rand.Rand // draws from pcg
}

func (d *dice) uniform() float64         { return float64(int64(d.pcg.Uint64()>>11)) / (1 << 53) }
func (d *dice) Roll(chance float64) bool { return d.uniform() < chance }
func (d *dice) Spread() float64          { return 0.5 + d.uniform() }
func (d *dice) Normal() float64          { return d.shaped.NormFloat64() }
