package report

import (
	"cmp"
	"fmt"
	"math"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// recommendations lists the policies that the search chose.
func recommendations(search *engine.Search) (all []*engine.Recommendation) {
	if search.Cheapest != nil {
		all = append(all, search.Cheapest)
	}
	if search.LeastLoss != nil {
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
	if search.Closest != nil && r.Figures.Uncertain() {
		s.Note("It rests on %s.", text.List(assumptions(search.Closest), "and"))
	}
	chosen := each(recommendations(search), func(rec *engine.Recommendation) *engine.Figures { return rec.Figures })
	successes, costs := figureColumn(engine.Success, chosen), figureColumn(engine.Cost, chosen)
	for _, rec := range recommendations(search) {
		label, withLosses := "Cheapest"+found+" for "+target(r), ""
		if rec == search.LeastLoss {
			label = "Least cost" + found + " with losses"
			withLosses = fmt.Sprintf(" It comes to %s a task, against %s now.",
				Stated(rec.Figures, engine.TotalCost), Stated(r.Figures, engine.TotalCost))
		}
		tone := Good
		if rec == search.Cheapest && againstTarget(r, rec.Figures) != engine.Met {
			tone = Warning
			s.Note("Whether it reaches %s is undecided: it does at the sliders' values, but not over its whole range.", target(r))
		}
		s.addMove(rec.Move, 0, tone, label+": "+rec.Text, successes.of(rec.Figures, engine.Success), costs.of(rec.Figures, engine.Cost))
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
	case tooClose(r, best.Figures) && r.Figures.Uncertain():
		lead = "No policy that was found reaches %s at the sliders' values, but within its range the best may. It gives %s: %s."
	case tooClose(r, best.Figures):
		lead = "Whether a policy reaches %s is too close to call. The best found gives %s: %s."
	case !r.Advice.Search.Exhaustive:
		lead = "No policy that was found reaches %s. The best found gives %s: %s."
	}
	return fmt.Sprintf(lead, target(r), Stated(best.Figures, engine.Success), best.Text)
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

func assumptions(rec *engine.Recommendation) []string {
	return each(rec.RestsOn, func(k engine.Key) string { return valueInPlay(rec.Settings, k) })
}

const frontierTitle = "Success against cost"

// Frontier tabulates up to a dozen points of the frontier.
func Frontier(r *engine.Result) Section {
	s := Section{ID: "frontier", Title: Titled(frontierTitle, r.Figures), Head: []string{"", "success", "cost"}}
	points := r.Advice.Search.Frontier
	stride := int(math.Ceil(float64(len(points)) / 12))
	var shown []engine.FrontierPoint
	for i := (len(points) - 1) % stride; i < len(points); i += stride {
		shown = append(shown, points[i])
	}
	success := func(p engine.FrontierPoint) engine.Estimate {
		return engine.Estimate{Value: p.Success, Low: p.Success - p.Margin, High: p.Success + p.Margin}
	}
	successes := columnOf(engine.Success, each(shown, success)...)
	costs := numfmt.Amounts(each(shown, func(p engine.FrontierPoint) float64 { return p.Cost })...)
	for _, p := range shown {
		s.Add(p.Text, successes.estimate(success(p)), costs.Value(p.Cost))
	}
	s.noteNoRanges(r.Figures)
	if !r.Figures.Exact() {
		s.Note("A policy counts as reaching the target only if its whole interval does.")
	}
	return s
}
