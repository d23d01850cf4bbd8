package answer

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// A choice is a policy that the search chose, with what it was chosen for.
type choice struct {
	*engine.Recommendation
	label string
}

// foundIfNotAll qualifies the best of a search that did not try everything.
func foundIfNotAll(search *engine.Search) string {
	if search.Exhaustive {
		return ""
	}
	return " found"
}

// choices lists the best with what the scenario has first, where that is not the best of all.
func choices(r *engine.Result) (all []choice) {
	search, found := r.Advice.Search, foundIfNotAll(r.Advice.Search)
	best := choice{search.Cheapest, "Cheapest" + found + " for " + target(r)}
	if search.Cheapest == nil {
		best = choice{search.Closest, "Closest" + found + " to " + target(r)}
	}
	if search.AsBuilt != best.Recommendation {
		all = append(all, choice{search.AsBuilt, "Best with what it has"})
	}
	all = append(all, best)
	if search.LeastLoss != nil {
		all = append(all, choice{search.LeastLoss, "Least cost" + found + " with losses"})
	}
	return all
}

func policyTable(r *engine.Result) MovesTable {
	s := MovesTable{Table: doc.Table{ID: "policy", Title: Titled("The best policy", r.Figures), Head: policyHead(r), Wraps: true}}
	search := r.Advice.Search
	if search == nil {
		s.Note("%s", cmp.Or(r.Progress, engine.Progress{Stage: "Searching"}))
		return s
	}
	if !search.Exhaustive {
		s.Title = Titled("Policy: the best found", r.Figures)
	}
	if search.Closest != nil {
		s.Note("%s", outOfReach(r))
	}
	s.addChoices(r)
	s.Note("%s", asItIs(r))
	if missed := otherGoals(r, noMove(r), engine.Missed); missed != nil && search.Closest != nil {
		s.Note("As it is, it misses %s.", text.List(missed, "and"))
	}
	if r.Figures.Load() != nil && search.Cheapest != nil {
		s.Note("%s", loadOf(search.Cheapest))
	}
	if r.Figures.Load() != nil {
		s.Note("%s", refusalsAreFree)
	}
	if len(r.Keep) > 0 {
		s.Note("Kept as set: %s.", text.List(each(r.Keep, titleOf), "and"))
	}
	s.noteCaveats()
	return s
}

// asItIs gives the present figures, for comparison with the policies.
func asItIs(r *engine.Result) string {
	now := "Now: " + Stated(r.Figures, engine.Success) + " at a cost of " + Stated(r.Figures, engine.Cost)
	if !r.Settings.Timed() {
		return now + "."
	}
	p95 := r.Source(engine.SecondsP95).Of(engine.SecondsP95)
	return now + ", with a p95 of " + p95Column([]engine.Estimate{p95}).Value(p95.Value) + " s. Each p95 is simulated."
}

// loadOf lists the settings of load that the cheapest policy was tried with, since its name has only those that it changes.
func loadOf(cheapest *engine.Recommendation) string {
	var values []string
	for _, k := range engine.Keys() {
		if k.Info().Group == engine.Arrivals.Info().Group && (k == engine.CallRetries || isWorthListing(cheapest.Settings, k)) {
			values = append(values, valueInPlay(cheapest.Settings, k))
		}
	}
	return "The cheapest was tried with " + text.List(values, "and") + ". With other values it may miss."
}

// policyBasisTable says what the chosen policies rest on, and how they were found. It is empty until they have been.
func policyBasisTable(r *engine.Result) MovesTable {
	s := MovesTable{Table: doc.Table{ID: "basis", Title: "Behind the policies"}}
	search := r.Advice.Search
	if search == nil {
		return s
	}
	tried := "Tried all %s policies: %s."
	if !search.Exhaustive {
		tried = "Tried %s policies, by climbing from several starts among those of %s. A better one may exist."
	}
	s.noteAssumptions(r)
	if hasOwnLadders(r.Settings) {
		s.Note("A step that is not named keeps any retries, fallbacks, replans or order of its own.")
	}
	s.Note(tried+" %s", numfmt.Count(search.Tried), search.Scope, tieRule(r))
	return s
}

func policyHead(r *engine.Result) []string {
	if r.Settings.Timed() {
		return []string{"", "success", "cost", "p95"}
	}
	return []string{"", "success", "cost"}
}

// withP95 adds a policy's p95 time to its cells, if the settings have times.
func withP95(r *engine.Result, p95 engine.Estimate, all numfmt.Column, cells ...string) []string {
	if r.Settings.Timed() {
		return append(cells, all.Value(p95.Value)+" s")
	}
	return cells
}

// p95Column has no more digits than a percentile is good for.
func p95Column(all []engine.Estimate) numfmt.Column {
	return numfmt.Measures(each(all, func(e engine.Estimate) float64 { return numfmt.Significant(e.Value, 3) })...)
}

func (s *MovesTable) addChoices(r *engine.Result) {
	all := choices(r)
	chosen := each(all, func(c choice) *engine.Figures { return c.Figures })
	successes, costs := figureColumn(engine.Success, chosen), figureColumn(engine.Cost, chosen)
	times := p95Column(each(all, func(c choice) engine.Estimate { return c.SecondsP95 }))
	for _, c := range all {
		tone, verdict := doc.Good, verdictOn(r, c)
		if verdict != "" {
			tone = doc.Warning
		}
		// The first note has said that the closest misses the target.
		if verdict != "" && (c.Recommendation != r.Advice.Search.Closest || aim(r) != target(r)) {
			s.Note("%s", verdict)
		}
		s.addMove(c.Move, 0, tone, withP95(r, c.SecondsP95, times, c.label+": "+c.Text, successes.of(c.Figures, engine.Success), costs.of(c.Figures, engine.Cost))...)
	}
	if search := r.Advice.Search; search.Cheapest != nil && search.AsBuilt == search.Cheapest {
		s.Note("The cheapest needs no new fallback, replan, review or key.")
	}
}

// verdictOn says which objectives a policy does not clearly meet, or is "" if it meets them all.
func verdictOn(r *engine.Result, c choice) string {
	asked := c.Recommendation != r.Advice.Search.LeastLoss || r.Settings.Get(engine.SLOSuccess) != engine.Unset
	var missed, undecided []string
	for _, o := range c.Objectives(r.Target) {
		switch {
		case o.Key == engine.SLOSuccess && !asked:
		case o.Verdict == engine.Missed:
			missed = append(missed, Goal(o))
		case o.Verdict == engine.Undecided:
			undecided = append(undecided, Goal(o))
		}
	}
	switch {
	case missed != nil:
		return c.label + " misses " + text.List(missed, "and") + "."
	case undecided != nil && c.Recommendation == r.Advice.Search.Cheapest && r.Figures.Uncertain() && r.Settings.Timed():
		return "Whether it reaches " + aim(r) + " is undecided: it does at the sliders' values, but not over its whole range."
	case undecided != nil:
		return c.label + " is undecided on " + text.List(undecided, "and") + "."
	}
	return ""
}

func (s *MovesTable) noteAssumptions(r *engine.Result) {
	var said []string
	for _, c := range choices(r) {
		values := valuesAssumed(c.Recommendation)
		further := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return slices.Contains(said, value) })
		switch {
		case len(values)-len(further) < len(said) || said == nil:
			s.Note("%s rests on %s.", c.label, text.List(values, "and"))
		case len(further) > 0:
			s.Note("%s also rests on %s.", c.label, text.List(further, "and"))
		}
		said = values
		if c.Recommendation == r.Advice.Search.LeastLoss {
			s.Note("%s comes to %s a task, against %s now.", c.label, Stated(c.Figures, engine.TotalCost), Stated(r.Figures, engine.TotalCost))
		}
	}
}

// outOfReach says that no policy meets the aims, and no more surely than is known.
func outOfReach(r *engine.Result) string {
	switch best := r.Advice.Search.Closest; {
	case mayDo(r, best.Move) && r.Figures.Uncertain():
		return "No policy that was found reaches " + aim(r) + " at the likeliest values, but within its range the best may."
	case mayDo(r, best.Move):
		return "Whether a policy reaches " + aim(r) + " is too close to call."
	case !best.Figures.Load().Sound():
		return "No policy that was found reaches " + aim(r) + soundly + "."
	case !r.Advice.Search.Exhaustive:
		return "No policy that was found reaches " + aim(r) + "."
	}
	return "No policy reaches " + aim(r) + "."
}

func tieRule(r *engine.Result) string {
	if r.Figures.Basis(engine.Cost) == stats.Exact {
		return "Within 0.1% of the least cost, the simplest wins."
	}
	if r.Figures.Load() != nil {
		return "Within 2% or the noise of the least cost, the simplest wins, and then the quickest."
	}
	return "Within 0.1% or the noise of the least cost, the simplest wins."
}

func hasOwnLadders(s engine.Settings) bool {
	return s.Unreached(engine.Retries)+s.Unreached(engine.Fallbacks)+s.Unreached(engine.Replans)+s.Unreached(engine.Policy) > 0
}

func valuesAssumed(rec *engine.Recommendation) []string {
	return each(rec.RestsOn, func(k engine.Key) string { return valueInPlay(rec.Settings, k) })
}

const frontierTitle = "Success against cost"

// Frontier tabulates up to a dozen points of the frontier.
func Frontier(r *engine.Result) doc.Table {
	s := doc.Table{ID: "frontier", Title: Titled(frontierTitle, r.Figures), Head: policyHead(r), Wraps: true}
	points := r.Advice.Search.Frontier
	stride := int(math.Ceil(float64(len(points)) / 12))
	var shown []engine.FrontierPoint
	for i := (len(points) - 1) % stride; i < len(points); i += stride {
		shown = append(shown, points[i])
	}
	successes := columnOf(engine.Success, each(shown, func(p engine.FrontierPoint) engine.Estimate { return p.Success })...)
	costs := numfmt.Amounts(each(shown, func(p engine.FrontierPoint) float64 { return p.Cost })...)
	times := p95Column(each(shown, func(p engine.FrontierPoint) engine.Estimate { return p.SecondsP95 }))
	for _, p := range shown {
		s.Add(withP95(r, p.SecondsP95, times, p.Text, successes.estimate(p.Success), costs.Value(p.Cost))...)
	}
	s.Notes = slices.Clone(r.Advice.Search.Notes)
	if aim(r) != target(r) {
		s.Note("These go by success and cost alone, and may miss the other objectives.")
	}
	if r.Figures.Exact() && r.Figures.Basis(engine.Cost) == stats.Simulated {
		s.Note("Success is exact, and cost is simulated.")
	}
	noteNoRanges(&s, r.Figures)
	if !r.Figures.Exact() {
		s.Note("A policy counts as reaching the target only if its whole interval does.")
	}
	return s
}
