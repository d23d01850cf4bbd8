package engine

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/study"
)

const agreementCases = 180

// Each case runs twice: with no limit, and with its limits out of reach, which
// is the same task by way of the code that watches them.
func TestSimulationAgreesWithTheClosedForm(t *testing.T) {
	forRandomSettings(t, study.Size(40, agreementCases), func(t *testing.T, s Settings) {
		s = s.withClosedForm()
		free := s.withoutLimits()
		exact := Exact(free)
		for _, run := range []*Simulation{simulatedEitherWay(t, free), simulatedEitherWay(t, outOfReach(t, s))} {
			checkShares(t, run, exact)
			checkMeans(t, run, exact)
		}
	})
}

// simulatedEitherWay takes, by the seed, the reference stream and the jumps
// after it, or scripts.
func simulatedEitherWay(t *testing.T, s Settings) *Simulation {
	if s.count(Seed)%3 == 0 {
		return scripted(s, s.count(TaskCount))
	}
	return simulated(t, s, s.count(TaskCount))
}

// outOfReach keeps each limit in force, but where no task can meet it.
func outOfReach(t *testing.T, s Settings) Settings {
	for _, k := range limitsInForce(s) {
		switch k {
		case RetryPool, Deadline:
			s = s.with(k, k.Info().Max)
		case Budget:
			s = s.with(k, k.Info().Max).with(Reserve, s.Get(Reserve)/2)
		case Snowball:
			s = s.with(k, 1e-12)
		case Breaker: // off, it always costs attempts; see twins
			s = s.with(k, 1)
		default:
			t.Fatalf("outOfReach cannot vary the limit %s", k)
		}
	}
	return s
}

// checkShare allows five standard errors, and a few tasks more for rare events.
func checkShare(t *testing.T, name string, got, want float64, n int) {
	allowed := 5*math.Sqrt(want*(1-want)/float64(n)) + 3/float64(n)
	if want == 0 || want == 1 {
		allowed = 0
	}
	if math.Abs(got-want) > allowed {
		t.Errorf("%s: simulated %v, exact %v", name, got, want)
	}
}

func checkShares(t *testing.T, run *Simulation, exact *Figures) {
	tasks := float64(run.Tasks)
	for _, f := range []Figure{Success, SilentWrong, GivenUp, ZeroRecovery, ReportedSuccess} {
		if exact.Basis(f) == stats.Exact {
			checkShare(t, f.String(), run.Of(f).Value, exact.Of(f).Value, run.Tasks)
		}
	}
	for i, step := range exact.Steps {
		if exact.gap != lacksAmounts { // parallel steps may be exhausted in another order
			checkShare(t, fmt.Sprint("given up at step ", i), run.Steps[i].GivenUp, step.GivenUp, run.Tasks)
		}
		if math.Abs(run.Steps[i].SilentWrong-step.SilentWrong) > 5*math.Sqrt(step.SilentWrong/tasks)+3/tasks {
			t.Errorf("silent errors of step %d: simulated %v, exact %v", i, run.Steps[i].SilentWrong, step.SilentWrong)
		}
	}
	for i, rung := range exact.Rungs {
		if got := run.Rungs[i]; !near(got.Tried, rung.Tried, 0.06) || !near(got.Resolved, rung.Resolved, 0.06) {
			t.Errorf("rung: simulated %+v, exact %+v", got, rung)
		}
	}
}

func agrees(got Estimate, want float64) bool {
	return math.Abs(got.Value-want) <= 5*got.Margin()/stats.Z95+1e-3*max(want, 1)
}

func checkMeans(t *testing.T, run *Simulation, exact *Figures) {
	means := []Figure{Attempts, Cost, Seconds, TotalCost}
	if run.Succeeded > 1000 && exact.Basis(RecoveryCost) == stats.Exact {
		means = append(means, RecoveryCost, CostPerSuccess)
		for n, want := range exact.Hops {
			checkShare(t, fmt.Sprint(n, " hops"), run.Hops[n], want, run.Succeeded)
		}
		checkRecoveryParts(t, run, exact)
	}
	for _, f := range means {
		if got, want := run.Of(f), exact.Of(f).Value; exact.Basis(f) == stats.Exact && !agrees(got, want) {
			t.Errorf("%s: simulated %v, exact %v", f, got, want)
		}
	}
}

func checkRecoveryParts(t *testing.T, run *Simulation, exact *Figures) {
	parts := func(f *Figures) []float64 {
		all := []float64{f.Recovery.Retry, f.Recovery.Fallback, f.Recovery.Replan, f.Recovery.Restart}
		for _, step := range f.Steps {
			all = append(all, step.RecoveryCost)
		}
		return all
	}
	allowed := 3*run.Of(RecoveryCost).Margin() + 0.005
	if got, want := parts(run.Figures), parts(exact); !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= allowed }) {
		t.Errorf("recovery cost by kind and step: simulated %v, exact %v", got, want)
	}
}

// A twin is settings with a closed form that must give a figure of settings
// without one. It is how a key that never enters the closed form is held to it.
type twin struct {
	key           Key
	figure        Figure
	limited, free string
}

const (
	oneSlipAllowed = "steps=5 step_success=80% recall=1 retries=0 checkpoint=1 "
	alwaysEconomy  = "steps=5 step_success=90% budget=1e6 reserve=100% "
	poolOfOne      = "steps=5 step_success=70% retries=2 restarts=0 retry_pool=1 "
)

var twins = []twin{
	{RetryPool, Success, "retry_pool=0", "retries=0"},
	{LostUpdates, Success, poolOfOne + "lost_updates=100%", poolOfOne + "retry_pool=unset"},
	{Breaker, Attempts, "recall=1 retries=0 restarts=0 breaker=off", "recall=0"},
	{Budget, Success, oneSlipAllowed + "restarts=5 budget=6", oneSlipAllowed + "restarts=1"},
	{Deadline, Success, oneSlipAllowed + "restarts=5 deadline=6", oneSlipAllowed + "restarts=1"},
	{Reserve, Cost, alwaysEconomy + "economy_cost=3", "steps=5 step_success=90% attempt_cost=3"},
	{EconomyCost, Cost, alwaysEconomy + "economy_cost=0.5", "steps=5 step_success=90% attempt_cost=0.5"},
	{EconomyFactor, Success, alwaysEconomy + "economy_factor=2", "steps=5 step_success=80%"},
	// After a failure every later step fails: 0.9 × 0.9 × 0.99.
	{Snowball, Success, "step_success=90% recall=1 retries=1 restarts=0 steps=3 snowball=100%", "steps=1 recall=0 step_success=80.19%"},
	{Compensate, Undos, "steps=2 step_success=60% recall=1 retries=0 restarts=0 write=keyed compensate=on", ""},
}

func TestLimitsAgreeWithTheirTwins(t *testing.T) {
	const tasks = 50_000
	for _, c := range twins {
		s := given(t, c.limited)
		want := Exact(given(t, c.free)).Of(c.figure).Value
		if c.figure == Undos { // one undo for each task that gives up at its second step
			want = Exact(s).Steps[1].GivenUp
		}
		if got := simulated(t, s, tasks).Of(c.figure); !agrees(got, want) {
			t.Errorf("%s: %s is %v, but the closed form gives %v", c.limited, c.figure, got, want)
		}
		if got := simulated(t, s.with(c.key, c.key.Info().Default), tasks).Of(c.figure); agrees(got, want) {
			t.Errorf("%s: %s plays no part", c.limited, c.key)
		}
	}
}

// A key is covered if it moves the closed form in several of the random cases,
// or has a twin. A moot one must vary, and move nothing.
func TestTheAgreementCoversEveryKey(t *testing.T) {
	const several = 5
	isMoot := func(k Key) bool { return k.Info().Moot || k == TimeSpread } // which moves only percentiles
	hasTwin := func(k Key) bool {
		return slices.ContainsFunc(twins, func(c twin) bool { return c.key == k }) || slices.ContainsFunc(loadRules, func(r loadRule) bool { return r.key == k })
	}
	varied, moved := map[Key]int{}, map[Key]int{}
	for seed := range agreementCases {
		s := randomSettings(t, seed).withClosedForm().withoutLimits()
		figures := sync.OnceValue(func() string { return fmt.Sprint(*Exact(s)) })
		for _, k := range Keys() {
			reset := s.with(k, k.Info().Default)
			isSettled := moved[k] >= several || hasTwin(k) && !isMoot(k) || varied[k] >= 4*several && isMoot(k)
			if isSettled || s.Format(k) == Defaults().Format(k) || k == Steps && s.named != nil {
				continue
			}
			varied[k]++
			if f := Exact(reset); f == nil || fmt.Sprint(*f) != figures() {
				moved[k]++
			}
		}
	}
	for _, k := range Keys() {
		moot := isMoot(k)
		if moot && (varied[k] < several || moved[k] > 0) || !moot && !hasTwin(k) && moved[k] < several {
			t.Errorf("%s is varied in %d cases, and moves the closed form in %d", k, varied[k], moved[k])
		}
	}
}
