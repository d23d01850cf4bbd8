package engine

import "slices"

// A runner simulates tasks, one at a time, and tallies them.
type runner struct {
	plan
	dice
	tally     *tally
	number    int // of the task under way, from 1
	times     int // how many tasks it stands for
	list      *scripts
	putAside  []int // tasks, by script
	recording bool
	events    []Event

	taskState
	current    visiting
	stuck      []stuckness // by step
	landings   []uint8     // by step, counted up to 2
	stuckSteps []int       // in order
	wrongSteps []int       // in order
	charges    []charge
}

type taskState struct {
	odds                  *taskOdds
	drawn                 int // the steps before this are known to be stuck or not
	attempts, hops        int
	restarted, poolUsed   int
	duplicates, uncounted int
	cost, clock           float64
}

type stuckness struct {
	cause        Cause
	fallbackDown bool
}

// A charge is cost beyond the ideal path. Its kind is FirstAttempt for what
// economy mode changed.
type charge struct {
	step int
	kind EventKind
	cost float64
}

// An opening is what is known of a visit's first attempt before it is made.
type opening uint8

const (
	undrawn opening = iota
	opensFailed
	opensFalseAlarm
)

func newRunner(p *plan) *runner {
	n := len(p.links)
	return &runner{plan: *p, tally: newTally(n), stuck: make([]stuckness, n), landings: make([]uint8, n)}
}

func (r *runner) beginBlock(block int) {
	r.number = blockStart(block)
	r.reset(uint32(r.settings.values[Seed]), block)
	if block >= firstScriptedBlock {
		r.list = r.scripts()
		r.putAside = make([]int, len(r.list.all))
	}
}

func (r *runner) runTask() Outcome {
	r.beginTask()
	for i, n := 0, len(r.links); i < n; {
		first := undrawn
		if !r.watchful || r.clearToEnd(i) {
			from := i
			i, first = r.nextTrouble(from)
			r.passClean(from, i)
			if i == n {
				break
			}
		}
		switch end := r.visit(i, first); {
		case end == movedOn:
			r.cost += r.saveCost[i]
			i++
		case end == exhausted && r.restarted < r.restarts:
			i = r.restart(i)
		default:
			r.giveUp(i, end)
			return r.count(GaveUp)
		}
	}
	if len(r.wrongSteps) > 0 || r.duplicates > 0 {
		return r.count(SilentlyWrong)
	}
	return r.count(Succeeded)
}

func (r *runner) beginTask() {
	for _, i := range r.stuckSteps {
		r.stuck[i] = stuckness{}
	}
	if len(r.writes) > 0 {
		clear(r.landings)
	}
	r.stuckSteps, r.wrongSteps, r.charges = r.stuckSteps[:0], r.wrongSteps[:0], r.charges[:0]
	r.taskState = taskState{odds: r.classOdds[0]}
	if len(r.classOdds) > 1 && r.maybe(r.hardShare) {
		r.odds = r.classOdds[1]
	}
	if r.reference {
		r.drawAllStuck()
	}
}

// drawAllStuck is how the reference stream begins a task.
func (r *runner) drawAllStuck() {
	steps := r.odds.steps
	if r.drawn = len(steps); !r.canStick {
		r.mulberry.skip(len(steps))
		return
	}
	for i := range steps {
		if r.mulberry.uniform() < steps[i].stuck {
			r.getStuck(i)
		}
	}
}

func (r *runner) getStuck(i int) {
	l := &r.links[i]
	r.stuckSteps = append(r.stuckSteps, i)
	if r.maybe(l.dependencyShare) {
		r.stuck[i] = stuckness{BrokenDependency, true}
	} else {
		r.stuck[i] = stuckness{StuckTool, l.fallbacks > 0 && r.maybe(l.overlap)}
	}
}

// clearToEnd reports whether clean steps from i on would meet no limit and
// no economy mode, so that they can be passed in one go.
func (r *runner) clearToEnd(i int) bool {
	n := len(r.links)
	return r.cost+r.cleanCost[n]-r.cleanCost[i] <= r.economyAbove && r.clock+r.cleanSeconds[n]-r.cleanSeconds[i] <= r.deadline
}

// nextTrouble returns the first step from i on whose first attempt is not
// right and accepted, and how that attempt goes.
func (r *runner) nextTrouble(i int) (int, opening) {
	if r.reference {
		return r.scan(i)
	}
	if i < r.drawn {
		if step, first := r.jumpSeen(i); step < r.drawn {
			return step, first
		}
		i = r.drawn
	}
	n := len(r.links)
	if i = r.jump(&r.odds.unseen, i, n); i == n {
		return n, undrawn
	}
	r.drawn = i + 1
	if odds := &r.odds.steps[i]; odds.stuck > 0 && r.maybe(odds.stuck/odds.trouble) {
		r.getStuck(i)
		return i, opensFailed
	}
	return i, r.kindOfTrouble(i)
}

// kindOfTrouble is for a step that is not stuck, and is known to have some.
func (r *runner) kindOfTrouble(i int) opening {
	if odds := &r.odds.steps[i]; odds.falseAlarm > 0 && !r.maybe(odds.fails/odds.troubleAgain()) {
		return opensFalseAlarm
	}
	return opensFailed
}

// scan is nextTrouble with a draw for each attempt, for the reference stream.
func (r *runner) scan(i int) (int, opening) {
	end, below := r.nextStuck(i), r.odds.failsBelow
	if !r.canFalseAlarm {
		return i + r.mulberry.firstBelow(below[i:end]), opensFailed
	}
	for ; i < end && uint64(r.mulberry.next()) >= below[i]; i++ {
		if r.maybe(r.odds.steps[i].falseAlarm) {
			return i, opensFalseAlarm
		}
	}
	return i, opensFailed
}

// jumpSeen is nextTrouble among the steps that a restart runs again.
func (r *runner) jumpSeen(i int) (int, opening) {
	end := r.nextStuck(i)
	if i = r.jump(&r.odds.seen, i, end); i == end {
		return end, opensFailed
	}
	return i, r.kindOfTrouble(i)
}

// nextStuck returns the first stuck step from i on, or the first not yet drawn.
func (r *runner) nextStuck(i int) int {
	if found, _ := slices.BinarySearch(r.stuckSteps, i); found < len(r.stuckSteps) {
		return r.stuckSteps[found]
	}
	return r.drawn
}

// passClean accounts for steps whose first attempts were right and accepted.
func (r *runner) passClean(from, to int) {
	if r.recording {
		r.recordClean(from, to)
	}
	r.attempts += to - from
	r.cost += r.cleanCost[to] - r.cleanCost[from]
	r.clock += r.cleanSeconds[to] - r.cleanSeconds[from]
	if len(r.writes) > 0 {
		for _, i := range r.writes[r.writesBefore[from]:r.writesBefore[to]] {
			r.land(i)
		}
	}
}

func (r *runner) recordClean(from, to int) {
	for i := from; i < to; i++ {
		l := &r.links[i]
		r.events = append(r.events, Event{
			Step: i, Number: 1, Duplicate: r.wouldDuplicate(i), Seconds: l.attemptSeconds, Cost: l.attemptCost + l.checkCost,
			Start: r.clock + r.cleanSeconds[i] - r.cleanSeconds[from],
		})
	}
}

func (r *runner) wouldDuplicate(i int) bool {
	return r.links[i].write == writeBlind && r.landings[i] > 0
}

// land records a write by step i, and reports whether it is a duplicate.
func (r *runner) land(i int) bool {
	if r.wouldDuplicate(i) {
		r.duplicates++
		r.landings[i] = 2
		return true
	}
	r.landings[i] = 1
	return false
}

// restart returns the step to go on from.
func (r *runner) restart(exhaustedStep int) int {
	resume := r.links[exhaustedStep].resume
	r.restarted++
	r.hops++
	r.charges = append(r.charges, charge{exhaustedStep, Restart, r.redo[exhaustedStep]})
	kept, _ := slices.BinarySearch(r.wrongSteps, resume)
	r.wrongSteps = r.wrongSteps[:kept]
	r.note(Restart, exhaustedStep, r.restarted)
	return resume
}

func (r *runner) giveUp(i int, end visitEnd) {
	r.tally.steps[i].givenUp += float64(r.times)
	if end == exhausted {
		r.note(outOfRestarts, i, 0)
		if r.settings.values[Breaker] == 0 {
			r.runInVain(i + 1)
		}
	}
	written := 0
	for _, step := range slices.Backward(r.writes) {
		if r.landings[step] > 0 {
			written++
			r.note(leftWritten, step, written)
		}
	}
	r.tally.written.add(float64(written), r.times)
}
