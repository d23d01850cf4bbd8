package engine

import (
	"context"
	"slices"
	"time"

	"github.com/agentodds/agentodds/engine/internal/sim"
)

// Request says what to work out. Only Settings is required.
type Request struct {
	Settings Settings
	Task     int // the task for the trace; 0 is the first of the Follow kind
	Follow   Interest
	Pins     []Pin // baselines to work out too
	Plot     *Plot // a figure to sweep
	Advise   bool
	Target   float64 // of the advice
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
	Figures   *Figures    // exact or, where the settings are Limited, from a larger simulation
	Simulated *Simulation // of TaskCount tasks, once Done
	ByLength  []LengthPoint
	Horizons  []Horizon // for 50%, 80% and 90%
	Worst     WorstCase
	Limit     string // a sentence that names what limits success
	Trace     Trace
	Baselines []Baseline
	Grid      *Grid   // if there is a Plot; nil while it is being worked out
	Advice    *Advice // likewise, if Advise is set
	// Done says that all but Grid and Advice is final. Until then the
	// simulations are smaller than they will be.
	Done bool

	simulator *simulator
	refined   bool
}

// WorstCase holds upper bounds for one task. They follow from the settings
// alone, and no task need reach them.
type WorstCase struct{ Attempts, Cost, Seconds float64 }

// Source returns the best figures that have f: Figures, unless only the
// simulation gives it.
func (r *Result) Source(f Figure) *Figures {
	if r.Figures.Basis(f) == BasisNone {
		return r.Simulated.Figures
	}
	return r.Figures
}

// Evaluate works out a request in full. If progress is not nil, it is called
// with partial results on the way. The only error is that of ctx.
func Evaluate(ctx context.Context, request Request, progress func(*Result)) (*Result, error) {
	if progress == nil {
		progress = func(*Result) {}
	}
	e := evaluation{ctx: ctx, progress: progress}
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
	ctx      context.Context
	progress func(*Result)
}

func (e *evaluation) snapshot() *Result {
	r := e.Result
	r.Done = r.final() && r.baselinesFinal()
	return &r
}

func (r *Result) final() bool { return r.refined && r.Simulated.Tasks == r.Settings.count(TaskCount) }

func (r *Result) baselinesFinal() bool {
	return !slices.ContainsFunc(r.Baselines, func(b Baseline) bool { return !b.final() })
}

// run keeps what it can of the previous result. Its first stage is short and
// cannot be cancelled, so that a held key still sees the figures move.
func (e *evaluation) run(request Request, previous *Result) {
	e.begin(request, previous)
	const patience = 40 * time.Millisecond // better a short wait than a flicker
	brief, stop := context.WithTimeout(e.ctx, patience)
	e.addGrid(brief)
	e.addAdvice(brief)
	stop()
	for _, stage := range []struct {
		needed func() bool
		run    func()
	}{
		{func() bool { return !e.refined }, e.refine},
		{func() bool { return !e.baselinesFinal() }, e.finishBaselines},
		{func() bool { return e.Plot != nil && e.Grid == nil }, func() { e.addGrid(e.ctx) }},
		{func() bool { return e.Advise && e.Advice == nil }, func() { e.addAdvice(e.ctx) }},
		{func() bool { return e.Advice != nil && e.Advice.Search == nil }, e.addSearch},
		{func() bool { return e.Simulated.Tasks < e.Settings.count(TaskCount) }, e.finishSimulation},
	} {
		if e.ctx.Err() == nil && stage.needed() {
			e.progress(e.snapshot())
			stage.run()
		}
	}
}

func (e *evaluation) begin(request Request, previous *Result) {
	if previous != nil && previous.Settings.Equal(request.Settings) {
		e.Result = *previous
		if !request.Plot.equal(previous.Plot) {
			e.Grid = nil
		}
		if !request.Advise || request.Target != previous.Target {
			e.Advice = nil
		}
	} else {
		e.Result = firstLook(request.Settings)
	}
	e.Request = request
	e.Trace = newTrace(e.simulator, e.Simulated, e.Task, e.Follow)
	e.Baselines = nil
	for _, pin := range request.Pins {
		e.Baselines = append(e.Baselines, baseline(pin, previous))
	}
}

// firstLook is final where that is quick.
func firstLook(s Settings) Result {
	ctx := context.Background()
	r := Result{Request: Request{Settings: s}, simulator: newSimulator(s), refined: !s.Limited()}
	tasks := min(s.count(TaskCount), effort{1e6, 20, sim.ReferenceTasks}.tasksFor(r.simulator))
	r.Simulated, _ = r.simulator.run(ctx, tasks, nil) // this context never ends
	r.Worst = WorstCase(r.simulator.plan.WorstCase())
	r.Figures = gauge{ctx, rough}.figures(s)
	r.ByLength = gauge{ctx, glance}.byLength(s, r.Figures.Of(Success))
	r.Limit = "Working out what limits success…"
	if r.refined {
		g := gauge{ctx: ctx}
		r.Horizons = g.horizons(s, r.ByLength)
		r.Limit = g.limit(s, r.Figures)
	}
	return r
}

// refine replaces the first estimates of Limited settings.
func (e *evaluation) refine() {
	g := gauge{e.ctx, fair}
	figures := gauge{e.ctx, thorough}.figures(e.Settings)
	byLength := g.byLength(e.Settings, figures.Of(Success))
	horizons, limit := g.horizons(e.Settings, byLength), g.limit(e.Settings, figures)
	if e.ctx.Err() == nil {
		e.Figures = figures
		e.ByLength = byLength
		e.Horizons = horizons
		e.Limit = limit
		e.refined = true
	}
}

func (e *evaluation) finishSimulation() {
	adopt := func(run *Simulation) {
		e.Simulated = run
		e.Trace = newTrace(e.simulator, run, e.Task, e.Follow)
		if !e.Figures.Exact() && run.Tasks > e.Figures.Tasks {
			e.adoptEstimate(run.Figures)
		}
	}
	run, err := e.simulator.run(e.ctx, e.Settings.count(TaskCount), func(soFar *Simulation) {
		adopt(soFar)
		e.progress(e.snapshot())
	})
	if err == nil {
		adopt(run)
	}
}

// adoptEstimate takes a run that has outgrown the estimate as the estimate.
func (e *evaluation) adoptEstimate(figures *Figures) {
	e.Figures = figures
	e.ByLength = slices.Clone(e.ByLength)
	p := &e.ByLength[slices.IndexFunc(e.ByLength, func(p LengthPoint) bool { return p.Steps == e.Settings.count(Steps) })]
	p.Current = figures.Of(Success)
	if e.Settings.hasCheckpoints() {
		p.Checkpoint = p.Current
	} else {
		p.Restart = p.Current
	}
}

func baseline(pin Pin, previous *Result) Baseline {
	if previous != nil {
		for _, known := range append([]Baseline{{Result: previous}}, previous.Baselines...) {
			if known.Settings.Equal(pin.Settings) {
				alone := *known.Result
				alone.Request = Request{Settings: pin.Settings}
				alone.Baselines = nil
				alone.Grid = nil
				alone.Advice = nil
				return Baseline{pin.Name, &alone}
			}
		}
	}
	return Baseline{pin.Name, new(firstLook(pin.Settings))}
}

func (e *evaluation) finishBaselines() {
	for i, b := range e.Baselines {
		if b.final() {
			continue
		}
		r, err := Evaluate(e.ctx, Request{Settings: b.Settings}, nil)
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

func (e *evaluation) addAdvice(ctx context.Context) {
	if e.Advise && e.Advice == nil && e.refined {
		e.Advice = newAdvice(ctx, e.Settings, e.Figures, e.Target)
	}
}

func (e *evaluation) addSearch() {
	advice := *e.Advice
	advice.Search = searchPolicies(e.ctx, e.Settings, e.Target)
	if advice.Search != nil {
		e.Advice = &advice
	}
}
