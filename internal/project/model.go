package project

import (
	"context"
	"sync/atomic"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/scenarios"
)

// A model is the fit of one set. The set's twins and its later readings share it.
type model struct {
	fitter *fitter // nil if it came from a snapshot
	latest atomic.Pointer[fitted]
}

type fitted struct {
	scenario scenarios.Scenario
	to       *analysis.Figures // which tell one reading from another
}

// A fitter fits the sets that were opened together. It does one at a time, so that many users of a server cannot crowd it.
type fitter struct {
	base   engine.Settings
	pinned []engine.Key
	turn   chan struct{}
}

func newFitter(o Options) *fitter {
	f := &fitter{base: engine.Defaults(), pinned: o.Pinned, turn: make(chan struct{}, 1)}
	if o.Pinned != nil {
		f.base = o.Base
	}
	return f
}

func (f *fitter) fit(ctx context.Context, set *runs.Set, figures *analysis.Figures, tell func(engine.Progress)) (*fit.Result, error) {
	if tell != nil {
		tell(engine.Progress{Stage: "Fitting the model to " + numfmt.Plural(len(set.Runs), "run", "runs")})
	}
	return fit.Runs(ctx, set, figures, f.base, f.pinned)
}

// Model is the scenario that was fitted to the set, or nil if none has been asked for.
// Where files are followed, it may be of an earlier reading.
func (s *Set) Model() *scenarios.Scenario {
	latest := s.model.latest.Load()
	switch {
	case latest == nil:
		return nil
	case s.original != nil:
		return new(scenarioForAudience(latest.scenario, s.Name))
	}
	return &latest.scenario
}

func (s *Set) setModel(sc scenarios.Scenario) { s.model.latest.Store(&fitted{sc, s.Figures}) }

// hasStaleModel reports whether runs have come since the fit.
func (s *Set) hasStaleModel() bool {
	latest := s.model.latest.Load()
	return latest != nil && latest.to != s.Figures
}

func (s *Set) ensureModel(ctx context.Context, tell func(engine.Progress)) error {
	return s.Original().fitIf(ctx, func() bool { return s.model.latest.Load() == nil }, tell)
}

// fitIf asks again once it has the turn, since another may have fitted the set meanwhile.
func (s *Set) fitIf(ctx context.Context, needed func() bool, tell func(engine.Progress)) error {
	if !needed() {
		return nil
	}
	f := s.model.fitter
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if !needed() {
		return nil
	}
	result, err := f.fit(ctx, s.Set, s.Figures, tell)
	if err == nil {
		s.setModel(result.Scenario(s.Name))
	}
	return err
}
