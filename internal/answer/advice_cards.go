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

// Cards has first the way to the user's target, if there is one, and then the best of the levers. Each stands alone.
func Cards(r *engine.Result) (cards []Card) {
	levers := leversWorthTaking(r)
	if policy := policyFor(r); policy != nil && !leverLeads(r, levers) {
		cards = append(cards, policyCard(r, *policy))
	}
	for _, l := range levers {
		repeats := func(c Card) bool { return c.Move.Key == l.Key || l.isMostOf(c.Move) }
		if len(cards) < mostCards && !slices.ContainsFunc(cards, repeats) {
			cards = append(cards, newCard(r, actionOf(r, l.Move), l.Move))
		}
	}
	return numberCards(cards)
}

func numberCards(cards []Card) []Card {
	for i := range cards {
		cards[i].Title = fmt.Sprint(i+1, ". ", cards[i].Action)
	}
	return cards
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

func actionOf(r *engine.Result, m engine.Move) string {
	switch m.Key {
	case engine.Write:
		return "Give " + r.Settings.BlindWritesInWords() + " an idempotency key"
	case engine.Retries, engine.Restarts:
		return "Allow " + text.Uncapitalised(m.Text)
	case engine.RetryPool, engine.Budget, engine.Deadline, engine.RateLimit:
		return "Raise the " + titleOf(m.Key) + " from " + r.Settings.Format(m.Key) + " to " + m.Settings.Format(m.Key)
	case engine.Fallbacks, engine.Replans:
		if r.Settings.Get(m.Key) == 0 && r.Settings.Unreached(m.Key) == 0 {
			return strings.Replace(m.Text, "One more", "Give each step a", 1)
		}
		return "Give each step " + text.Uncapitalised(m.Text)
	case engine.Checkpoint, engine.RetryBudget, engine.Circuit:
		return "Add " + text.Uncapitalised(m.Text)
	case engine.CallRetries:
		return "Set the " + text.Uncapitalised(strings.Replace(m.Text, ":", " to", 1))
	case engine.Branches:
		if m.Step != "" {
			return `Take a vote of three on "` + m.Step + `"`
		}
		return "Take a " + text.Uncapitalised(m.Text)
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
		e.add(doc.Good, "no more duplicates, now about "+inAThousand(duplicatesOf(r).Value)+" in 1,000 tasks (±"+inAThousand(duplicatesOf(r).Margin())+")")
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
	after, before := toldApart(figure, to, from)
	switch figure {
	case engine.SecondsP95:
		after = "a p95 time of " + after + " s"
	case engine.Seconds:
		after += " s a task"
	case engine.CostPerSuccess:
		after += " " + unit + " a success"
	case engine.TotalCost:
		after += " " + unit + " a task with its losses"
	default:
		after += " " + unit + " a task"
	}
	return after + ", not " + strings.TrimPrefix(before, "about ")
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
		risks = append(risks, "it misses the objective of "+text.List(missed, "and"))
	}
	if undecided := otherGoals(r, m, engine.Undecided); undecided != nil && m.Key == engine.Policy {
		risks = append(risks, "it may miss the objective of "+text.List(undecided, "and"))
	}
	return risks
}

func newCard(r *engine.Result, action string, m engine.Move) Card {
	e, c := effectsOf(r, m), Card{Action: action, Move: m}
	if e.costs == nil {
		e.costs = []string{"little or nothing more to run"}
		if share(costOf(r), r.Figures, m.Figures) <= -leastSaid {
			e.costs = []string{"less to run"}
		}
	}
	c.addFact("Gains", doc.Good, e.gains...)
	c.addFact("Costs", doc.Plain, e.costs...)
	c.addFact("Risks", doc.Warning, risksOf(r, m)...)
	c.addFact("Assumes", doc.Muted, m.Assumes...)
	return c
}

func (c *Card) addFact(label string, tone doc.Tone, phrases ...string) {
	if len(phrases) > 0 {
		c.Facts = append(c.Facts, doc.Fact{Label: label, Text: strings.Join(phrases, "; "), Tone: tone})
	}
}

// AdviceVerdict is the one recommendation, in a sentence or two.
func AdviceVerdict(r *engine.Result, cards []Card) (verdict string, _ doc.Tone) {
	now := "Success is " + Stated(r.Figures, engine.Success) + ". "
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
	case cards == nil:
		return now + "None of the changes that were tried clearly raises it.", doc.Plain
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
		return "That reaches " + aim(r) + " already.", doc.Good
	case isMet:
		return "That reaches " + aim(r) + ", and so would the first change below, for less.", doc.Good
	case leverLeads(r, leversWorthTaking(r)):
		return "The first change below reaches " + aim(r) + ", which no way of recovering that was tried does.", doc.Good
	case search.Cheapest == nil:
		return outOfReach(r) + whatItWouldTake(r), doc.Warning
	case policy == nil, !meetsAll(r, *policy):
		return "Whether " + aim(r) + " can be reached is undecided: the best policy gets there at the likeliest values, which may be off.", doc.Warning
	}
	return "The first change below is the cheapest way" + foundIfNotAll(search) + " to " + aim(r) + ".", doc.Good
}

// whatItWouldTake names the first single setting that meets the aims, or is "".
func whatItWouldTake(r *engine.Result) string {
	for _, reach := range r.Advice.ToTarget {
		if reach.Reached && meetsAll(r, reach.Move) {
			return " It would take " + text.Uncapitalised(reach.Text) + "."
		}
	}
	return ""
}

// howSureOfCards is the caveat of a report that opens with them.
func howSureOfCards(r *engine.Result, cards []Card) string {
	var sentences []string
	if len(cards) > 1 && endsDuplicates(r, cards[0].Move) {
		sentences = append(sentences, "Ask again once the first change is made, since duplicates hold back what the others gain.")
	} else if len(cards) > 1 {
		sentences = append(sentences, "The order weighs gain against cost. Each change is worked out alone, so the gains do not add up.")
	}
	switch {
	case r.Figures.Uncertain():
		sentences = append(sentences, "In brackets are 95% ranges.")
	case len(cards) > 0:
		sentences = append(sentences, `A figure with "about" or ± is simulated; the others are exact for these settings.`)
	}
	if r.Advice.IsCut && (cards == nil || !meetsAll(r, cards[0].Move)) { // otherwise the details say so
		sentences = append(sentences, notAllWasTried)
	}
	return strings.Join(sentences, " ")
}
