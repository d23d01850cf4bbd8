package clock

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/engine/internal/task"
)

// A system is one run under way. The queue takes no memory: tasks start in order,
// so the next arrival is drawn only once the one before it has left the queue.
type system struct {
	provider

	arrivals *rand.Rand
	seeds    rand.PCG // of the tasks' random streams
	arrived  int      // tasks that have left the queue
	nextAt   float64  // when the next one arrives, or did
	running  eventHeap
	tasks    []*runningTask // by slot
	spare    []*runningTask

	mostTasks int
	// lastToStart is the task after which a hurried run takes no more, if none has ended by then. Otherwise it is 0.
	lastToStart int

	logs  func(number int) bool // may be nil
	ended func(*runningTask)
}

const mostCallsWithTimeLimit = 10_000

// A runningTask is a task that has left the queue and not ended.
type runningTask struct {
	task.Agenda
	rng
	slot, number int
	arrival      float64
}

func (f *runningTask) record(p *Plan) sim.Record {
	return sim.Record{Number: f.number, Arrival: f.arrival, Class: p.Odds[f.Class].Class, Totals: f.Totals, Events: *f.Log}
}

func newSystem(p *Plan, r Repeat) *system {
	s := &system{provider: newProvider(p), mostTasks: p.Tasks}
	if r.TimeLimit > 0 {
		s.lastToStart = max(mostCallsWithTimeLimit/p.IdealCalls(), 1)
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

// step handles the next event that affects other tasks, and reports false if none is left.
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
	f := s.newRunningTask()
	f.number = s.arrived
	f.arrival = s.nextAt
	f.pcg.Seed(s.seeds.Uint64(), s.seeds.Uint64())
	f.Log = nil
	if s.logs != nil && s.logs(f.number) {
		f.Log = &task.Log{}
	}
	f.Begin(s.now - f.arrival)
	s.healthStats.arrived(f.arrival, f.Queued)
	s.timeline.waited(f.arrival, f.arrival+f.Queued)
	s.drawArrival()
	if f.Ended() {
		s.end(f)
		return
	}
	s.timeline.addRunning(s.now, 1)
	s.running.push(newEvent(s.now, f.number, f.slot))
}

func (s *system) newRunningTask() *runningTask {
	if last := len(s.spare) - 1; last >= 0 {
		f := s.spare[last]
		s.spare = s.spare[:last]
		return f
	}
	f := &runningTask{slot: len(s.tasks)}
	s.tasks = append(s.tasks, f)
	f.distributions = rand.New(&f.pcg)
	f.Agenda = *task.NewAgenda(task.New(s.Plan.Plan, &f.rng))
	f.Provider = &s.provider
	return f
}

// take ends the task whose event is first, or advances it to its next call or its end.
func (s *system) take(first event) {
	f := s.tasks[first.slot()]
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
	s.running.replaceFirst(newEvent(f.arrival+f.Due(), order, f.slot))
}

func (s *system) end(f *runningTask) {
	s.lastToStart = 0
	s.healthStats.ended(f)
	s.timeline.ended(f.arrival+f.Clock, f.Outcome)
	s.ended(f)
	s.spare = append(s.spare, f)
}

type rng struct {
	pcg           rand.PCG
	distributions *rand.Rand // draws from pcg
}

func (d *rng) uniform() float64         { return float64(int64(d.pcg.Uint64()>>11)) / (1 << 53) }
func (d *rng) Roll(chance float64) bool { return d.uniform() < chance }
func (d *rng) Spread() float64          { return 0.5 + d.uniform() }
func (d *rng) Normal() float64          { return d.distributions.NormFloat64() }

// An event is the next time that a task affects the others. It is two words with no pointer, compared as one
// number, since most of a storm's time goes to sorting these.
type event struct {
	time uint64 // the bits of the seconds, which sort as they do
	tie  uint64 // its order among those of one moment, and then its slot
}

// ending is the tie-break order of a task that ends. Any other uses its number.
const ending = 0

func newEvent(due float64, order, slot int) event {
	return event{math.Float64bits(due), uint64(order)<<32 | uint64(slot)}
}

func (t event) due() float64 { return math.Float64frombits(t.time) }
func (t event) ends() bool   { return t.tie>>32 == ending }
func (t event) slot() int    { return int(uint32(t.tie)) }

// before returns 1 or 0, without a branch.
func (t event) before(other event) int {
	_, borrow := bits.Sub64(t.tie, other.tie, 0)
	_, borrow = bits.Sub64(t.time, other.time, borrow)
	return int(borrow)
}

// eventHeap is a min-heap. It is written out because container/heap calls through an interface.
type eventHeap []event

func (h *eventHeap) push(t event) {
	*h = append(*h, t)
	all, place := *h, len(*h)-1
	for place > 0 && t.before(all[(place-1)/2]) == 1 {
		all[place] = all[(place-1)/2]
		place = (place - 1) / 2
	}
	all[place] = t
}

func (h *eventHeap) dropFirst() {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	if len(*h) > 0 {
		h.replaceFirst(last)
	}
}

func (h eventHeap) replaceFirst(t event) {
	place := 0
	for child := 1; child < len(h); child = 2*place + 1 {
		if child+1 < len(h) {
			child += h[child+1].before(h[child])
		}
		if h[child].before(t) == 0 {
			break
		}
		h[place] = h[child]
		place = child
	}
	h[place] = t
}
