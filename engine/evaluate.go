package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/agentodds/agentodds/engine/internal/clock"
	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/internal/parallel"
	"github.com/agentodds/agentodds/internal/stats"
)

// Request says what to work out. Only Settings is required.
type Request struct {
	Settings     Settings
	Task         int // the task for the trace; 0 is the first of the Follow kind
	Follow       Interest
	Pins         []Pin // baselines to work out too
	Plot         *Plot // a figure to sweep
	Profiled     []Key // settings to give a Profile of, never in the first result
	Advise       bool
	Target       float64 // of the advice
	HasOwnTarget bool    // the user gave Target, in place of the settings' objective
	Keep         []Key   // settings that the advice leaves as they are
	// MaxEvents, if above 0, is the most that the trace may hold. That of a longer task has none.
	MaxEvents int
	// Ahead are the requests that are likely to follow. A Worker works them out once it is idle.
	Ahead []Request
}

// Pin is a named baseline.
type Pin struct {
	Name     string
	Settings Settings
}

// Baseline is a pin, worked out.
type Baseline struct {
	Name string
	*Result
}

// Result holds what a request gave, and the request itself.
type Result struct {
	Request
	Figures    *Figures    // exact or, where there is no closed form, from a larger simulation
	Simulated  *Simulation // of TaskCount tasks, once Done; under load, the first run
	ByLength   []LengthPoint
	Horizons   []Horizon // for 50%, 80% and 90%
	Worst      WorstCase
	WorstCalls float64 // the bound on calls, with their retries
	Schedule   []Slot  // of the ideal path, by step
	Limit      Limit
	Trace      Trace
	Baselines  []Baseline
	Grid       *Grid   // if there is a Plot; nil while it is being worked out
	Advice     *Advice // likewise, if Advise is set
	// Done says that all but Grid, Advice and the profiles is final. Until then the
	// simulations are smaller than they will be.
	Done bool
	// Progress says what is being worked out, and how far that is. It is zero in the last result.
	Progress Progress

	simulator *simulator
	profiles  []Profile
	// Figures are settled once what is simulated in them is of the larger simulation.
	// With no closed form, they are refined once the curves and the limit have followed.
	settled, refined bool
	// advisable is whether Figures are good enough to hold advice against.
	advisable bool
	// Of Uncertain settings, these say that the limit and the curves have been through the draws.
	limitDrawn, banded bool
}

// WorstCase holds upper bounds for one task. They follow from the settings
// alone, at the sliders' values, and no task need reach them. Seconds is infinite
// where times vary or tasks queue, and there is no deadline.
type WorstCase struct{ Attempts, Cost, Seconds float64 }

// MostAttempts is WorstCase.Attempts, with nothing else worked out.
func (s Settings) MostAttempts() float64 { return s.resolve().WorstCase().Attempts }

// Source returns the best figures that have f: Figures, unless only the
// simulation gives it.
func (r *Result) Source(f Figure) *Figures {
	if r.Figures.Basis(f) == stats.Lacking {
		return r.Simulated.Figures
	}
	return r.Figures
}

// Evaluate works out a request in full. If progress is not nil, it is called
// with partial results on the way, one call at a time. The only error is that of ctx.
func Evaluate(ctx context.Context, request Request, progress func(*Result)) (*Result, error) {
	if progress == nil {
		progress = func(*Result) {}
	}
	e := evaluation{ctx: ctx, updates: &publisher{deliver: progress}}
	e.run(request, nil)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return e.snapshot(), nil
}

// An evaluation improves one result stage by stage. It never changes what a
// snapshot points to, only its own fields.
type evaluation struct {
	Result
	ctx     context.Context
	updates *publisher
}

func (e *evaluation) snapshot() *Result {
	r := e.Result
	r.Done = r.final() && r.baselinesFinal()
	return &r
}

func (r *Result) final() bool {
	hasRanges := !r.lacksRanges() && !r.lacksLimit() && !r.lacksBands() && !r.lacksSimulatedRanges()
	return r.settled && r.refined && hasRanges && r.Simulated.Tasks == r.Settings.count(TaskCount)
}

func (r *Result) baselinesFinal() bool {
	return !slices.ContainsFunc(r.Baselines, func(b Baseline) bool { return !b.final() })
}

// run evaluates a request, reusing what it can of the known results. The first stage is short and cannot be
// cancelled, so that the figures move while a key is held.
func (e *evaluation) run(request Request, known []*Result) {
	parallel.Short(e.ctx, func() {
		e.begin(request, known)
		e.addWhatIsQuick()
	})
	stages := e.stages()
	next := slices.IndexFunc(stages, func(s stage) bool { return s.needed() })
	if next < 0 || e.ctx.Err() != nil {
		return
	}
	e.publish(Progress{Stage: stages[next].doing})
	parallel.Long(e.ctx, e.updates.tellWaiting, func(turn context.Context) {
		e.ctx = turn
		for i, stage := range stages {
			if turn.Err() != nil || !stage.needed() {
				continue
			}
			if i != next {
				e.publish(Progress{Stage: stage.doing})
			}
			stage.run()
		}
	})
}

func (e *evaluation) addWhatIsQuick() {
	const patience = 40 * time.Millisecond // better a short wait than a flicker
	brief, stop := context.WithTimeout(e.ctx, patience)
	if !e.Settings.isSet(Arrivals) { // whole runs are too slow for this
		e.addGrid(brief)
	}
	if !e.Figures.uncertain && !e.Settings.isSet(Arrivals) { // nor is advice under load
		e.addAdvice(brief, nil)
	}
	stop()
}

// A stage that is cancelled is still needed.
type stage struct {
	doing  string
	needed func() bool
	run    func()
}

func (e *evaluation) stages() []stage {
	return []stage{
		{simulating, func() bool { return e.Figures.load != nil && len(e.Figures.load.Runs) == 1 }, e.addFewRuns},
		{findingRanges, e.lacksRanges, e.addRanges},
		{findingLimit, e.lacksLimit, e.addUncertainLimit},
		{profiling, func() bool { return e.LacksProfiles() && e.Settings.isQuick() }, e.addProfiles},
		{simulating, func() bool { return e.Advise && !e.advisable }, e.estimateForAdvice},
		{tryingLevers, func() bool { return e.Advise && e.Advice == nil }, func() { e.addAdvice(e.ctx, e.updates) }},
		{searching, func() bool { return e.Advice != nil && e.Advice.Search == nil }, e.addSearch},
		{simulating, func() bool { return !e.settled }, e.settle},
		{simulating, func() bool { return !e.refined }, e.refine},
		{findingRanges, e.lacksBands, e.addBands},
		{"Working out the baselines", func() bool { return !e.baselinesFinal() }, e.finishBaselines},
		{"Working out the sweep", func() bool { return e.Plot != nil && e.Grid == nil }, func() { e.addGrid(e.ctx) }},
		{findingRanges, e.lacksGridBand, e.addGridBand},
		{findingRanges, e.lacksSimulatedRanges, e.addSimulatedRanges},
		{profiling, e.LacksProfiles, e.addProfiles},
		{simulating, func() bool { return e.Simulated.Tasks < e.Settings.count(TaskCount) }, e.finishSimulation},
	}
}

func (e *evaluation) publish(progress Progress) {
	r := e.snapshot()
	r.Progress = progress
	e.updates.publish(r)
}

// reusable is the known result or baseline with the request's settings, or nil. It prefers one that was asked the same.
func reusable(request Request, known []*Result) *Result {
	var alike []*Result
	for _, r := range known {
		alike = append(alike, r)
		for _, b := range r.Baselines {
			alike = append(alike, b.Result)
		}
	}
	alike = slices.DeleteFunc(alike, func(r *Result) bool { return !r.Settings.Equal(request.Settings) })
	if len(alike) == 0 {
		return nil
	}
	merit := func(r *Result) float64 {
		return switchValue(r.final()) + 2*switchValue(r.Grid != nil && request.Plot.equal(r.Plot)) + 2*switchValue(r.Advice != nil && request.Advise)
	}
	return slices.MaxFunc(alike, func(a, b *Result) int { return cmp.Compare(merit(a), merit(b)) })
}

func (e *evaluation) begin(request Request, known []*Result) {
	if previous := reusable(request, known); previous != nil {
		e.Result = *previous
		if !request.Plot.equal(previous.Plot) {
			e.Grid = nil
		}
		if !request.Advise || request.Target != previous.Target || !slices.Equal(request.Keep, previous.Keep) {
			e.Advice = nil
		}
	} else {
		e.Result = firstLook(request.Settings)
	}
	e.Request = request
	e.trace()
	e.Baselines = nil
	for _, pin := range request.Pins {
		e.Baselines = append(e.Baselines, baseline(pin, known))
	}
}

func (e *evaluation) trace() {
	e.Trace = newTrace(e.simulator, e.Simulated, e.Task, e.Follow)
	if e.Trace.Task == 0 {
		e.Trace.Instead = new(newTrace(e.simulator, e.Simulated, max(e.Simulated.Next(EndedWrong, 0), 1), e.Follow))
		e.Trace.Instead.Events = nil // it is told, and has no timeline
	}
	if e.MaxEvents > 0 && len(e.Trace.Events) > e.MaxEvents {
		e.Trace.Events = nil
		e.Trace.IsTooLong = true
	}
}

func baseline(pin Pin, known []*Result) Baseline {
	request := Request{Settings: pin.Settings}
	previous := reusable(request, known)
	if previous == nil {
		return Baseline{pin.Name, new(firstLook(pin.Settings))}
	}
	alone := *previous
	alone.Request = request
	alone.Baselines = nil
	alone.Grid = nil
	alone.Advice = nil
	return Baseline{pin.Name, &alone}
}

func (e *evaluation) finishBaselines() {
	for i, b := range e.Baselines {
		if b.final() {
			continue
		}
		r, err := Evaluate(e.ctx, Request{Settings: b.Settings, MaxEvents: e.MaxEvents}, func(partial *Result) {
			e.updates.republish(func() Progress { return Progress{b.Name + ": " + partial.Progress.Stage, partial.Progress.Fraction} })
		})
		if err != nil {
			return
		}
		e.Baselines = slices.Clone(e.Baselines)
		e.Baselines[i] = Baseline{b.Name, r}
	}
}

func (e *evaluation) addGrid(ctx context.Context) {
	if e.Plot != nil && e.Grid == nil {
		e.Grid = newGrid(ctx, e.Settings, *e.Plot)
	}
}

func (e *evaluation) addAdvice(ctx context.Context, updates *publisher) {
	if e.Advise && e.Advice == nil && e.advisable {
		e.Advice = newAdvice(ctx, e.Request, e.Figures, updates)
	}
}

func (e *evaluation) addSearch() {
	advice := *e.Advice
	advice.BestSoFar = nil
	advice.addReaches(e.ctx, e.Request, e.Figures, e.updates)
	j := newSearchJob(e.ctx, e.Request, e.Figures, &advice, e.updates)
	j.tell = func(best Move) {
		e.Advice = new(*e.Advice)
		e.Advice.BestSoFar = &best
		e.publish(j.meter.progress())
	}
	advice.Search = j.search()
	if advice.Search != nil && e.Figures.uncertain {
		advice.rangeFinalists(e.ctx, e.updates)
	}
	if e.ctx.Err() == nil {
		e.Advice = &advice
	}
}

// firstLook is the first, quick result, which is final for light settings. The reference tasks run on one
// core, and the rest on another.
func firstLook(s Settings) Result {
	if s.isSet(Arrivals) {
		return firstLookUnderLoad(s)
	}
	var r Result
	var tasks *simulator
	var run *Simulation
	parallel.Both(func() {
		tasks = newSimulator(s)
		count := min(s.count(TaskCount), effort{work: 1e6, least: 5, most: sim.ReferenceTasks}.tasksFor(tasks))
		run, _ = tasks.run(context.Background(), count, nil, nil) // this context never ends
	}, func() { r = firstFigures(s) })
	r.simulator = tasks
	r.Simulated = run
	if r.Figures.Exact() && !r.settled {
		r.Figures = r.Figures.completedBy(run.Figures, s.needsEstimate())
	}
	return r
}

// firstLookUnderLoad is one run, or as much of it as time allows. The curves have only the present length.
func firstLookUnderLoad(s Settings) Result {
	const patience = 7 * time.Millisecond
	r := fromSettingsAlone(s)
	r.simulator = newSimulator(s)
	run := r.simulator.repeat(sampler{ctx: context.Background()}, 1, clock.Repeat{TimeLimit: patience, Timed: true})
	r.Figures = run.figures
	r.Simulated = run.first
	r.ByLength = pendingCurves(s, r.Figures.Of(Success))
	if !r.Figures.Fitted() && r.Figures.isOverloaded() {
		r.Limit = limitSaying(r.Figures.load.Overload, Concurrency)
	}
	return r
}

func fromSettingsAlone(s Settings) Result {
	c := s.resolve()
	r := Result{Request: Request{Settings: s}, Schedule: newSchedule(c)}
	if s.counted == nil {
		r.Limit.Kind = LimitPending
	}
	worst := c.WorstCase()
	r.Worst = WorstCase{worst.Attempts, worst.Cost, worst.Seconds}
	r.WorstCalls = worst.Calls
	if !s.Timed() {
		r.Worst.Seconds = math.NaN()
	}
	return r
}

// firstFigures is the part of a first look that needs no reference tasks.
func firstFigures(s Settings) Result {
	ctx, r := context.Background(), fromSettingsAlone(s)
	r.Figures = Exact(s)
	r.refined = r.Figures != nil
	r.advisable = r.refined && !s.needsEstimate()
	r.settled = r.advisable && s.gap() == lacksNothing
	if !r.refined {
		r.Figures = newSampler(ctx, rough).simulated(s)
	}
	r.ByLength = newSampler(ctx, minimal).byLength(s, curveLengths(&s), r.Figures.Of(Success))
	if r.refined {
		r.Horizons = sampler{ctx: ctx}.horizons(s, r.ByLength)
	}
	if r.refined && !r.Figures.uncertain {
		r.Limit = sampler{ctx: ctx}.limit(s, r.Figures)
	}
	return r
}
