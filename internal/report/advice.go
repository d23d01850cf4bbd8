package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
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

// Recommendations lists the policies that the search chose, as the rows of
// the policy section do.
func Recommendations(search *engine.Search) (all []*engine.Recommendation) {
	if search != nil && search.Cheapest != nil {
		all = append(all, search.Cheapest)
	}
	if search != nil && search.LeastLoss != nil {
		all = append(all, search.LeastLoss)
	}
	return all
}

func bestPolicy(r *engine.Result) Section {
	s := Section{ID: "policy", Title: Titled("The best policy", r.Figures), Head: []string{"", "success", "cost"}}
	search := r.Advice.Search
	if search == nil {
		s.Note("%s", cmp.Or(r.Progress, "Searching…"))
		return s
	}
	found, tried := "", "Tried all %s policies: %s."
	if !search.Exhaustive {
		s.Title = Titled("Policy: the best found", r.Figures)
		found, tried = " found", "Tried %s policies, by climbing from several starts among those of %s. A better one may exist."
	}
	if search.Closest != nil {
		s.Note("%s", closest(r))
	}
	for _, rec := range Recommendations(search) {
		label, withLosses := "Cheapest"+found+" for "+target(r), ""
		if rec == search.LeastLoss {
			label = "Least cost" + found + " with losses"
			withLosses = fmt.Sprintf(" It comes to %s a task, against %s now.",
				WithMargin(engine.TotalCost, rec.Figures.Of(engine.TotalCost)), WithMargin(engine.TotalCost, r.Figures.Of(engine.TotalCost)))
		}
		s.addBar(0, Good, label+": "+rec.Text, WithMargin(engine.Success, rec.Figures.Of(engine.Success)), WithMargin(engine.Cost, rec.Figures.Of(engine.Cost)))
		s.Note("%s rests on %s.%s", label, text.List(assumptions(rec), "and"), withLosses)
	}
	if hasOwnLadders(r.Settings) {
		s.Note("A step that has its own retries, fallbacks, replans or order keeps them.")
	}
	s.Note(tried+" %s", numfmt.Count(search.Tried), search.Scope, tieRule(r))
	return s
}

// closest tells of the most successful policy, where none meets the target.
func closest(r *engine.Result) string {
	best := r.Advice.Search.Closest
	lead := "No policy reaches %s. The best gives %s: %s."
	switch {
	case tooClose(r, best.Figures):
		lead = "Whether a policy reaches %s is too close to call. The best found gives %s: %s."
	case !r.Advice.Search.Exhaustive:
		lead = "No policy that was found reaches %s. The best found gives %s: %s."
	}
	return fmt.Sprintf(lead, target(r), WithMargin(engine.Success, best.Figures.Of(engine.Success)), best.Text)
}

func tieRule(r *engine.Result) string {
	if r.Figures.Exact() {
		return "Within 0.1% of the least cost, the simplest wins."
	}
	return "Within 0.1% or the noise of the least cost, the simplest wins."
}

func hasOwnLadders(s engine.Settings) bool {
	return s.Unreached(engine.Retries)+s.Unreached(engine.Fallbacks)+s.Unreached(engine.Replans)+s.Unreached(engine.Policy) > 0
}

func assumptions(rec *engine.Recommendation) (all []string) {
	for _, k := range rec.RestsOn {
		assumed := strings.ReplaceAll(k.String(), "_", " ") + " " + rec.Settings.Format(k)
		if n := rec.Settings.Unreached(k); n > 0 {
			assumed += fmt.Sprintf(" (own values at %s)", numfmt.Plural(n, "step", "steps"))
		}
		all = append(all, assumed)
	}
	return all
}

const frontierTitle = "Success against cost"

// Frontier tabulates up to a dozen points of the frontier.
func Frontier(r *engine.Result) Section {
	s := Section{ID: "frontier", Title: Titled(frontierTitle, r.Figures), Head: []string{"", "success", "cost"}}
	points := r.Advice.Search.Frontier
	stride := int(math.Ceil(float64(len(points)) / 12))
	for i := (len(points) - 1) % stride; i < len(points); i += stride {
		p := points[i]
		success := numfmt.Percent(p.Success)
		if p.Margin > 0 {
			success = WithMargin(engine.Success, engine.Estimate{Value: p.Success, Low: p.Success - p.Margin, High: p.Success + p.Margin})
		}
		s.Add(p.Text, success, numfmt.Amount(p.Cost))
	}
	if !r.Figures.Exact() {
		s.Note("A policy counts as reaching the target only if its whole interval does.")
	}
	return s
}
