package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// A Card is one thing to build or set, with what it gains, costs, risks and assumes.
type Card struct {
	doc.Table
	Action string // its title, without the number
	Move   engine.Move
}

const (
	mostCards = 3
	// A card is chosen for a change of worthSaying, as a share of what it was, and mentions one of leastSaid in a cost.
	worthSaying, leastSaid = 0.05, 0.01
)

// Cards has the policy first if the user gave a target, and then the best of the levers. Each stands alone.
func Cards(r *engine.Result) (cards []Card) {
	if policy := policyFor(r); policy != nil {
		cards = append(cards, policyCard(r, *policy))
	}
	for _, l := range leversWorthTaking(r) {
		repeats := func(c Card) bool { return c.Move.Key == l.Key || l.isMostOf(c.Move) }
		if len(cards) < mostCards && !slices.ContainsFunc(cards, repeats) {
			cards = append(cards, newCard(r, actionOf(r, l.Move), l.Move))
		}
	}
	for i := range cards {
		cards[i].Title = fmt.Sprint(i+1, ". ", cards[i].Action)
	}
	return cards
}

// isMostOf reports whether a policy has the lever in it, and hardly gains more.
func (l lever) isMostOf(policy engine.Move) bool {
	beyond := ChangeOf(engine.Success, l.Figures, policy.Figures).Value
	return policy.Key == engine.Policy && policy.Settings.Get(l.Key) == l.Settings.Get(l.Key) && beyond <= worthSaying*l.success.Value
}

// policyFor is the policy for the user's target, or the best so far. It is nil with no target, or where it would be no better.
func policyFor(r *engine.Result) *engine.Move {
	best, search := r.Advice.BestSoFar, r.Advice.Search
	if search != nil {
		best = &cmp.Or(search.Cheapest, search.Closest).Move
	}
	if !hasTarget(r) || best == nil || !isBetter(r, *best) {
		return nil
	}
	return best
}

// isBetter reports whether a policy comes closer to the aims or, where they are met already, meets them for less.
func isBetter(r *engine.Result, policy engine.Move) bool {
	if meetsAll(r, noMove(r)) {
		return meetsAll(r, policy) && share(engine.Cost, r.Figures, policy.Figures) <= -leastSaid
	}
	gains := ChangeOf(engine.Success, r.Figures, policy.Figures).Tone() == doc.Good
	missesLess := len(otherGoals(r, policy, engine.Missed)) < len(otherGoals(r, noMove(r), engine.Missed))
	return copes(policy.Figures) && (gains || missesLess || meetsAll(r, policy))
}

func meetsAll(r *engine.Result, m engine.Move) bool {
	return againstTarget(r, m.Figures) == engine.Met && otherGoals(r, m, engine.Missed, engine.Undecided) == nil && m.Figures.Load().Sound()
}

func policyCard(r *engine.Result, m engine.Move) Card {
	action := "Change how it recovers"
	if r.Advice.Search == nil {
		action += " (the best so far)"
	}
	c := newCard(r, action, m)
	c.Facts = slices.Insert(c.Facts, 0, doc.Fact{Label: "Set", Text: m.Text})
	return c
}

// leversWorthTaking are those that gain beyond the noise and do no harm, the best first. A fitted model has none, since it is no forecast.
func leversWorthTaking(r *engine.Result) []lever {
	all := slices.DeleteFunc(leversOf(r), func(l lever) bool {
		return r.Figures.Fitted() || l.IsYardstick || doesHarm(r, l) || !endsDuplicates(r, l.Move) && l.worth(r) <= 0
	})
	slices.SortStableFunc(all, func(a, b lever) int { return cmp.Compare(b.worth(r), a.worth(r)) })
	if i := slices.IndexFunc(all, func(l lever) bool { return endsDuplicates(r, l.Move) }); i > 0 && r.Figures.Load().Sound() {
		all = slices.Concat(all[i:i+1], all[:i], all[i+1:])
	}
	return all
}

// doesHarm reports whether a lever adds duplicates or losses, loses success, leaves a load that cannot be borne, or misses an objective that is met now.
func doesHarm(r *engine.Result, l lever) bool {
	metNow := otherGoals(r, noMove(r), engine.Met)
	breaksGoal := slices.ContainsFunc(otherGoals(r, l.Move, engine.Missed), func(goal string) bool { return slices.Contains(metNow, goal) })
	addsLosses := pricesLosses(r.Settings) && ChangeOf(engine.TotalCost, r.Figures, l.Figures).Tone() == doc.Bad

	losesSuccess := l.success.Tone() == doc.Bad && !calms(r, l.Move)
	return l.AddsDuplicates || breaksGoal || addsLosses || !copes(l.Figures) || losesSuccess
}

func pricesLosses(s engine.Settings) bool {
	return s.Get(engine.LossWrong)+s.Get(engine.LossGivenUp) > 0
}

// copes is false where tasks succeed only by waiting for the arrivals to stop.
func copes(f *engine.Figures) bool { return f.Load().Sound() && strainOf(f) == "" }

// strainOf is a sentence if the load is too much even with no incident, and otherwise "".
func strainOf(f *engine.Figures) string {
	if l := f.Load(); l != nil {
		return cmp.Or(l.Runs[TypicalRun(l)].Strain, l.Overload)
	}
	return ""
}

// calms reports whether a move makes the load bearable.
func calms(r *engine.Result, m engine.Move) bool { return !copes(r.Figures) && copes(m.Figures) }

func duplicatesOf(r *engine.Result) engine.Estimate {
	return r.Source(engine.Duplicates).Of(engine.Duplicates)
}

func endsDuplicates(r *engine.Result, m engine.Move) bool {
	return duplicatesOf(r).Value > 0 && m.Settings.BlindWritesInWords() == ""
}

// worth ranks the levers. It is the gain in success, over how many times dearer the work gets; or, where losses have a
// price, the share of the whole cost that is saved. Calming the load counts for more. A mere saving counts for
// less, and so do fewer steps, which change the task itself.
func (l lever) worth(r *engine.Result) float64 {
	const minor = 1e-4
	dearer := share(costOf(r), r.Figures, l.Figures)
	saved := -min(dearer, share(l.time.Figure, r.Figures, l.Figures))
	leastGain := 0.01 * (1 - r.Figures.Of(engine.Success).Value)
	switch gains := l.success.Tone() == doc.Good && l.success.Value >= leastGain; {
	case l.Key == engine.Steps && gains:
		return minor * l.success.Value
	case l.Key == engine.Steps:
	case calms(r, l.Move):
		return 1 + l.Figures.Of(engine.Success).Value/max(1+dearer, 1)
	case gains && pricesLosses(r.Settings):
		return -share(engine.TotalCost, r.Figures, l.Figures)
	case gains:
		return l.success.Value / max(1+dearer, 1)
	case saved >= worthSaying:
		return minor * saved
	}
	return 0
}

// costOf is the cost of a task or, under load, of a success, since a task that is refused costs nothing.
func costOf(r *engine.Result) engine.Figure {
	if r.Figures.Load() != nil {
		return engine.CostPerSuccess
	}
	return engine.Cost
}

// share is the change of an amount as a share of what it was, or 0 where that is noise or undefined.
func share(figure engine.Figure, from, to *engine.Figures) float64 {
	change := ChangeOf(figure, from, to)
	if was := from.Of(figure).Value; !change.Negligible() && was > 0 {
		return change.Value / was
	}
	return 0
}

func actionOf(r *engine.Result, m engine.Move) string {
	switch m.Key {
	case engine.Write:
		return "Key " + r.Settings.BlindWritesInWords() + ", so that nothing is done twice"
	case engine.Retries, engine.Restarts, engine.RetryPool, engine.Budget, engine.Deadline:
		return "Allow " + text.Uncapitalised(m.Text)
	case engine.Fallbacks, engine.Replans, engine.Checkpoint, engine.RetryBudget, engine.Circuit:
		return "Add " + text.Uncapitalised(m.Text)
	case engine.CallRetries:
		return "Set the " + text.Uncapitalised(strings.Replace(m.Text, ":", " to", 1))
	case engine.Branches:
		if m.Step != "" {
			return `Take a vote of three on "` + m.Step + `"`
		}
		return "Take a " + text.Uncapitalised(m.Text)
	case engine.RateLimit:
		return "Get a rate limit of " + m.Settings.Format(m.Key) + " calls a minute"
	case engine.FreshContext:
		return "Clear the context at each checkpoint"
	case engine.Steps:
		return "Cut it to " + numfmt.Plural(int(m.Settings.Get(engine.Steps)), "step", "steps")
	}
	return m.Text
}

// effects are the phrases of a card.
type effects struct{ gains, costs []string }

func (e *effects) add(tone doc.Tone, words string) {
	if tone == doc.Good {
		e.gains = append(e.gains, words)
	} else {
		e.costs = append(e.costs, words)
	}
}

func effectsOf(r *engine.Result, m engine.Move) (e effects) {
	now, then := r.Figures, m.Figures
	if endsDuplicates(r, m) {
		e.add(doc.Good, "ends about "+inAThousand(duplicatesOf(r).Value)+" duplicates in 1,000 tasks (±"+inAThousand(duplicatesOf(r).Margin())+")")
	}
	switch {
	case calms(r, m) && strainOf(now) != "":
		e.add(doc.Good, "it keeps up with the load")
	case calms(r, m) && then.Load().Storms() == 0:
		e.add(doc.Good, "no more storms")
	case calms(r, m):
		e.add(doc.Good, "far fewer storms")
	}
	if success := ChangeOf(engine.Success, now, then); !success.Negligible() || m.Key == engine.Policy {
		e.add(cmp.Or(toneIfClear(success), doc.Good), successInWords(success, then))
	}
	amount := func(figure engine.Figure, least float64) {
		if math.Abs(share(figure, now, then)) >= least {
			e.add(ChangeOf(figure, now, then).Tone(), amountInWords(figure, r.Settings, now, then))
		}
	}
	amount(costOf(r), leastSaid)
	if pricesLosses(r.Settings) {
		amount(engine.TotalCost, leastSaid)
	}
	if timeMatters(r) {
		amount(timeOf(r), worthSaying)
	}
	return e
}

func toneIfClear(c Change) doc.Tone {
	if c.Negligible() {
		return doc.Plain
	}
	return c.Tone()
}

func successInWords(change Change, then *engine.Figures) string {
	if change.Negligible() && !change.Uncertain {
		return "success is much the same, at " + Stated(then, engine.Success)
	}
	return fmt.Sprintf("%s points of success%s, to %s", change, change.Bracketed(), Stated(then, engine.Success))
}

// amountInWords gives "26 calls a task, not 21.2".
func amountInWords(figure engine.Figure, s engine.Settings, from, to *engine.Figures) string {
	unit := s.Format(engine.Unit)
	if figure.IsTime() {
		unit = "s"
	}
	per := map[engine.Figure]string{engine.CostPerSuccess: "a success", engine.TotalCost: "a task with its losses", engine.SecondsP95: "at most for 19 tasks in 20"}
	after, before := toldApart(figure, to, from)
	return fmt.Sprintf("%s %s %s, not %s", after, unit, cmp.Or(per[figure], "a task"), strings.TrimPrefix(before, "about "))
}

// toldApart writes an amount of each for a sentence, with three digits unless those are the same.
func toldApart(figure engine.Figure, a, b *engine.Figures) (first, second string) {
	write := func(f *engine.Figures, digits int) string {
		value := numfmt.Short(numfmt.Significant(f.Of(figure).Value, digits))
		if f.Uncertain() || f.Basis(figure) != stats.Exact {
			return "about " + value
		}
		return value
	}
	if write(a, 3) == write(b, 3) {
		return write(a, 5), write(b, 5)
	}
	return write(a, 3), write(b, 3)
}

// inAThousand scales a simulated mean for one task, and keeps a decimal only below one.
func inAThousand(mean float64) string {
	if count := 1000 * mean; count >= 1 {
		return numfmt.Short(math.Round(count))
	}
	return numfmt.Short(numfmt.Significant(1000*mean, 1))
}

func risksOf(r *engine.Result, m engine.Move) []string {
	risks := slices.Clone(m.Risks)
	silent, success := ChangeOf(engine.SilentWrong, r.Figures, m.Figures), ChangeOf(engine.Success, r.Figures, m.Figures)
	if silent.Tone() == doc.Bad && silent.Value > worthSaying*success.Value {
		risks = append(risks, numfmt.Points(silent.Value)+" points more end silently wrong")
	}
	if missed := otherGoals(r, m, engine.Missed); missed != nil {
		risks = append(risks, "it misses "+text.List(missed, "and"))
	}
	if undecided := otherGoals(r, m, engine.Undecided); undecided != nil && m.Key == engine.Policy {
		risks = append(risks, "it may miss "+text.List(undecided, "and"))
	}
	return risks
}

func newCard(r *engine.Result, action string, m engine.Move) Card {
	e, c := effectsOf(r, m), Card{Action: action, Move: m}
	if e.costs == nil {
		e.costs = []string{"little or nothing more to run"}
	}
	add := func(label string, tone doc.Tone, phrases []string) {
		if len(phrases) > 0 {
			c.Facts = append(c.Facts, doc.Fact{Label: label, Text: strings.Join(phrases, "; "), Tone: tone})
		}
	}
	add("Gains", doc.Good, e.gains)
	add("Costs", doc.Plain, e.costs)
	add("Risks", doc.Warning, risksOf(r, m))
	add("Assumes", doc.Muted, m.Assumes)
	return c
}

// AdviceVerdict is the one recommendation, in a sentence or two. Success is how to write that of the result.
func AdviceVerdict(r *engine.Result, cards []Card, success string) (verdict string, _ doc.Tone) {
	now := "Success is " + success + ". "
	if strain := strainOf(r.Figures); cards == nil && strain != "" {
		now += strain + " "
	}
	if hasTarget(r) {
		verdict, tone := targetVerdict(r)
		return now + verdict, tone
	}
	switch {
	case r.Figures.Fitted():
		return "The runs cannot show that any change to the model would gain.", doc.Plain
	case cards == nil && r.Advice.IsCut:
		return now + "None of the changes that could be tried clearly helps.", doc.Plain
	case cards == nil:
		return now + "Nothing that can be built or set clearly raises it.", doc.Plain
	case r.Figures.Uncertain():
		return now + "At the likeliest values, do this first: " + text.Uncapitalised(cards[0].Action) + ".", doc.Plain
	}
	return now + "Do this first: " + text.Uncapitalised(cards[0].Action) + ".", doc.Plain
}

func targetVerdict(r *engine.Result) (string, doc.Tone) {
	search, policy := r.Advice.Search, policyFor(r)
	switch isMet := meetsAll(r, noMove(r)); {
	case search == nil:
		return "Searching for the cheapest way to " + aim(r) + "…", doc.Plain
	case isMet && policy == nil:
		return "That reaches " + aim(r) + ", and nothing that was tried does so for clearly less.", doc.Good
	case isMet:
		return "That reaches " + aim(r) + ", and so would the first change below, for less.", doc.Good
	case search.Cheapest == nil:
		return outOfReach(r), doc.Warning
	case policy == nil, !meetsAll(r, *policy):
		return "Whether " + aim(r) + " can be reached is undecided: the best policy gets there at the likeliest values, which may be off.", doc.Warning
	}
	return "The first change below is the cheapest way" + foundIfNotAll(search) + " to " + aim(r) + ".", doc.Good
}

// howSureOfCards is the caveat of a report that opens with them.
func howSureOfCards(r *engine.Result, cards []Card) string {
	var sentences []string
	if len(cards) > 1 {
		sentences = append(sentences, "Each change is worked out alone, so the gains do not add up.")
	}
	switch {
	case r.Figures.Uncertain():
		sentences = append(sentences, "In brackets are 95% ranges.")
	case len(cards) > 0:
		sentences = append(sentences, `A figure with "about" or ± is simulated; the others are exact for these settings.`)
	}
	if r.Advice.IsCut {
		sentences = append(sentences, notAllWasTried)
	}
	return strings.Join(sentences, " ")
}
