package report

import (
	"fmt"
	"math"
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
	for _, m := range r.Advice.Levers {
		gain := ChangeOf(engine.Success, r.Figures, m.Figures)
		s.addBar(max(gain.By, 0)/most, Good, m.Text, gain.String(),
			ChangeOf(engine.SilentWrong, r.Figures, m.Figures).String(), ChangeOf(engine.CostPerSuccess, r.Figures, m.Figures).String())
	}
	s.Note("Points of success (now %s) and of silent errors, and %s per success.",
		WithMargin(engine.Success, r.Figures.Of(engine.Success)), r.Settings.Format(engine.Unit))
	return s
}

func toTarget(r *engine.Result) Section {
	s := Section{ID: "target", Title: Titled("To reach "+target(r)+" with one setting", r.Figures), Head: []string{"", "now", "needs", "success"}}
	for _, reach := range r.Advice.ToTarget {
		k, success := reach.Key, WithMargin(engine.Success, reach.Figures.Of(engine.Success))
		switch {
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
		s.Note("Searching…")
		return s
	}
	if search.Cheapest == nil {
		best := search.Frontier[len(search.Frontier)-1]
		s.Note("No policy reaches %s. The best gives %s: %s.", target(r), numfmt.Percent(best.Success), best.Text)
	}
	for _, rec := range Recommendations(search) {
		label, withLosses := "Cheapest for "+target(r), ""
		if rec == search.LeastLoss {
			label = "Least cost with losses"
			withLosses = fmt.Sprintf(" It comes to %s a task, against %s now.",
				WithMargin(engine.TotalCost, rec.Figures.Of(engine.TotalCost)), numfmt.Amount(r.Figures.Of(engine.TotalCost).Value))
		}
		s.addBar(0, Good, label+": "+rec.Text, WithMargin(engine.Success, rec.Figures.Of(engine.Success)), WithMargin(engine.Cost, rec.Figures.Of(engine.Cost)))
		s.Note("%s rests on %s.%s", label, text.List(assumptions(rec), "and"), withLosses)
	}
	s.Note("Tried %s policies: %s. Within 0.1%% of the least cost, the simplest wins.", numfmt.Count(search.Tried), search.Scope)
	return s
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
		s.Add(points[i].Text, numfmt.Percent(points[i].Success), numfmt.Amount(points[i].Cost))
	}
	return s
}
