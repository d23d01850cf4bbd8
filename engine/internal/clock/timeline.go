package clock

import (
	"math"

	"github.com/agentodds/agentodds/engine/internal/task"
)

// mostMoments bounds a timeline. One that would outgrow it doubles its Step.
const mostMoments = 400

// A Timeline divides a run into equal time buckets. Its methods do nothing on nil.
type Timeline struct {
	Step    float64 // seconds
	Moments []Moment

	until    float64 // the end of the last task
	isOpen   bool    // the circuit has opened, and its closing is not noted yet
	closesAt float64
}

// A Moment is one bucket.
type Moment struct {
	Sent, Accepted         int
	Ended                  [task.GaveUp + 1]int
	Running, Waiting, Open Level // tasks, and 1 while the circuit is
}

// A Level is a count that goes up and down.
type Level struct {
	Mean float64 // over the bucket, once the timeline is finished

	change, weighted float64 // the sum of its changes, and of each multiplied by its time
}

func (l *Level) add(at, by float64) {
	l.change += by
	l.weighted += by * at
}

func (l *Level) merge(later Level) {
	l.change += later.change
	l.weighted += later.weighted
}

// settle sets Mean, given the count at the start of the bucket, and returns the count at its end.
func (l *Level) settle(before, end, step float64) float64 {
	l.Mean = max(before+(l.change*end-l.weighted)/step, 0)
	return before + l.change
}

// newTimeline has a round step, and room for a run a little longer than the span.
func newTimeline(span float64) *Timeline {
	least := 1.2 * span / mostMoments
	step := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, times := range []float64{2, 2.5, 2} {
		if step < least {
			step *= times
		}
	}
	return &Timeline{Step: step, Moments: make([]Moment, mostMoments)}
}

func (t *Timeline) at(time float64) *Moment {
	place := time / t.Step
	for ; place >= mostMoments; place /= 2 {
		t.coarsen()
	}
	return &t.Moments[int(place)]
}

func (t *Timeline) coarsen() {
	t.Step *= 2
	for i := range mostMoments / 2 {
		m, later := t.Moments[2*i], &t.Moments[2*i+1]
		m.Sent += later.Sent
		m.Accepted += later.Accepted
		for outcome, tasks := range later.Ended {
			m.Ended[outcome] += tasks
		}
		m.Running.merge(later.Running)
		m.Waiting.merge(later.Waiting)
		m.Open.merge(later.Open)
		t.Moments[i] = m
	}
	clear(t.Moments[mostMoments/2:])
}

func (t *Timeline) called(now float64, answer task.Answer) {
	if t == nil || answer == task.CircuitOpen {
		return
	}
	m := t.at(now)
	m.Sent++
	if answer == task.Accepted {
		m.Accepted++
	}
}

func (t *Timeline) addRunning(now, tasks float64) {
	if t != nil {
		t.at(now).Running.add(now, tasks)
	}
}

func (t *Timeline) waited(from, to float64) {
	if t != nil && to > from {
		t.at(from).Waiting.add(from, 1)
		t.at(to).Waiting.add(to, -1)
	}
}

// opened notes the closing only later, since that may be long after the run has ended.
func (t *Timeline) opened(from, to float64) {
	if t == nil {
		return
	}
	t.closeCircuit(from)
	t.at(from).Open.add(from, 1)
	t.closesAt = to
	t.isOpen = true
}

// closeCircuit notes the last opening's end, or that time if it is sooner.
func (t *Timeline) closeCircuit(by float64) {
	if at := min(t.closesAt, by); t.isOpen {
		t.at(at).Open.add(at, -1)
	}
}

func (t *Timeline) ended(now float64, outcome task.Outcome) {
	if t != nil {
		t.at(now).Ended[outcome]++
		t.until = max(t.until, now)
	}
}

// finished works out the levels. It ends with the last task, or at that time if it is sooner.
func (t *Timeline) finished(by float64) *Timeline {
	if t == nil {
		return nil
	}
	t.closeCircuit(t.until)
	t.Moments = t.Moments[:int(min(t.until, max(by-t.Step, 0))/t.Step)+1]
	var running, waiting, open float64
	for i := range t.Moments {
		m, end := &t.Moments[i], float64(i+1)*t.Step
		running = m.Running.settle(running, end, t.Step)
		waiting = m.Waiting.settle(waiting, end, t.Step)
		open = m.Open.settle(open, end, t.Step)
	}
	return t
}
