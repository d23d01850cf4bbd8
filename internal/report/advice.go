package report

import (
	"slices"

	"github.com/agentodds/agentodds/engine"
)

// Advice returns the levers, the changes that reach the target, and the best
// policy. The rows of the first two match r.Advice.Levers and ToTarget.
func Advice(r *engine.Result) []Section {
	return []Section{levers(r), toTarget(r), bestPolicy(r)}
}

func levers(r *engine.Result) Section {
	s := Section{ID: "levers", Title: Titled("Levers, best first", r.Figures), Head: []string{"", "success", "silent", "cost"}, Bars: true}
	most := 1e-9
	for _, m := range r.Advice.Levers {
		most = max(most, ChangeOf(engine.Success, r.Figures, m.Figures).By)
	}
	anyTie := false
	for i, m := range r.Advice.Levers {
		gain, label := ChangeOf(engine.Success, r.Figures, m.Figures), m.Text
		if !gain.Noise && tiesWithTheOneAbove(r.Advice.Levers, i) {
			label += " (tie)"
			anyTie = true
		}
		bar := max(gain.By, 0) / most
		if gain.Noise {
			bar = 0
		}
		s.addBar(bar, Good, label, gain.String(),
			ChangeOf(engine.SilentWrong, r.Figures, m.Figures).String(), ChangeOf(engine.CostPerSuccess, r.Figures, m.Figures).String())
	}
	s.Note("Points of success (now %s) and of silent errors, and %s per success.",
		WithMargin(engine.Success, r.Figures.Of(engine.Success)), r.Settings.Format(engine.Unit))
	if anyTie {
		s.Note("A tie is within the noise of the lever above it, and may as well come first.")
	}
	return s
}

// tiesWithTheOneAbove reports whether only chance may have put a lever below the one before it.
func tiesWithTheOneAbove(levers []engine.Move, i int) bool {
	if i == 0 || levers[i].Figures.Exact() && levers[i-1].Figures.Exact() {
		return false
	}
	gap := ChangeOf(engine.Success, levers[i-1].Figures, levers[i].Figures)
	return gap.Noise || gap.By == 0
}

// tooClose reports whether a simulated success that does not clear the target may yet meet it.
func tooClose(r *engine.Result, f *engine.Figures) bool {
	return !f.Exact() && f.Of(engine.Success).High >= r.Target
}

// Shortfall says that the advice found no way to its target, and no more surely than it knows.
func Shortfall(r *engine.Result) string {
	search := r.Advice.Search
	switch {
	case tooClose(r, search.Closest.Figures), slices.ContainsFunc(r.Advice.ToTarget, func(reach engine.Reach) bool { return tooClose(r, reach.Figures) }):
		return "nothing that was found clearly reaches " + target(r) + "; the best is too close to call"
	case !search.Exhaustive:
		return "no one setting, and no policy that was found, reaches " + target(r)
	}
	return "no one setting and no policy reaches " + target(r)
}

func toTarget(r *engine.Result) Section {
	s := Section{ID: "target", Title: Titled("To reach "+target(r)+" with one setting", r.Figures), Head: []string{"", "now", "needs", "success"}}
	for _, reach := range r.Advice.ToTarget {
		k, success := reach.Key, WithMargin(engine.Success, reach.Figures.Of(engine.Success))
		switch {
		case !reach.Reached && tooClose(r, reach.Figures) && reach.Settings.Equal(r.Settings):
			s.addBar(0, Muted, k.Info().Title, r.Settings.Format(k), "maybe as is", success)
		case !reach.Reached && tooClose(r, reach.Figures):
			s.addBar(0, Muted, k.Info().Title, r.Settings.Format(k), "maybe "+reach.Settings.Format(k), success)
		case !reach.Reached:
			s.addBar(0, Muted, k.Info().Title, r.Settings.Format(k), "none does", "at most "+success)
		case reach.Settings.Equal(r.Settings):
			s.addBar(0, Good, k.Info().Title, r.Settings.Format(k), "no change", success)
		default:
			s.addBar(0, Good, k.Info().Title, r.Settings.Format(k), reach.Settings.Format(k), success)
		}
	}
	if r.Settings.NamedSteps() != nil {
		s.Note("These move the chain's value. A step that has its own keeps it.")
	}
	return s
}

func target(r *engine.Result) string { return engine.SLOSuccess.Format(r.Target) }
