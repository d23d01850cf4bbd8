package answer

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/text"
)

// RunsAdvice is what to do about recorded runs, counted in them.
type RunsAdvice struct {
	project.Project
	Target    float64
	HasTarget bool // the user gave it
	// Found is under the review that there is, and IfReviewed under one that could be built. Either may be nil.
	Found, IfReviewed *Found
}

// Found is a search of policies, with its pick.
type Found struct {
	*replay.Search
	replay.Choice
	// Safer is a dearer policy that reaches the target on other tasks, where the pick does not. Otherwise it is nil.
	Safer *replay.Choice
	// Reachable says that one of the two reaches the target on tasks that it was not chosen on, however the runs with no outcome ended.
	Reachable bool
}

// likelyRecall is that of the review that advice imagines.
const likelyRecall = 0.8

// AdviseOnRuns searches under the review of the project's policy and, if that catches nothing, under one that does.
func AdviseOnRuns(p project.Project, target float64, hasTarget bool) RunsAdvice {
	a, review := RunsAdvice{Project: p, Target: target, HasTarget: hasTarget}, p.Policy().Review
	if review.Measured || review.Recall > 0 {
		a.Found = Find(p, review, target)
		return a
	}
	review.Recall = likelyRecall
	a.Found = Find(p, policy.Review{}, target)
	a.IfReviewed = Find(p, review, target)
	return a
}

// Find is nil where no set can be replayed.
func Find(p project.Project, review policy.Review, target float64) *Found {
	search := p.Trials().Search(review)
	if search == nil {
		return nil
	}
	f := &Found{Search: search, Choice: search.Choose(target)}
	f.Reachable = reaches(f.AtWorst(), target)
	if f.Reachable || !reaches(f.Seen.Success.Value, target) {
		return f
	}
	for _, aim := range higherAims(search, f.Seen.Success.Value) {
		dearer := search.Choose(aim)
		if !reaches(dearer.AtWorst(), target) {
			continue
		}
		f.Reachable = true
		if dearer.Policy != f.Policy {
			f.Safer = &dearer
		}
		break
	}
	return f
}

// higherAims climbs the frontier by a point at least, and ends with the best of all.
func higherAims(search *replay.Search, from float64) (aims []float64) {
	const step, most = 0.01, 8
	for _, point := range search.Frontier {
		if point.Success >= from+step && len(aims) < most {
			from = point.Success
			aims = append(aims, from)
		}
	}
	return append(aims, math.Inf(1))
}

// Advised is the safer policy if there is one, and otherwise the pick.
func (f *Found) Advised() replay.Choice { return *cmp.Or(f.Safer, &f.Choice) }

func reaches(success, target float64) bool { return success >= target-1e-9 }

// expected says what a pick gives on tasks that it was not chosen on.
func expected(c replay.Choice) string {
	return numfmt.Percent(c.Success.Value) + numfmt.Bracketed(c.Success.Low, c.Success.High, numfmt.Percent)
}

// Verdict says how the pick stands to the target.
func (f *Found) Verdict(p project.Project, target float64, hasTarget bool) string {
	aim, pick, expect := doc.PercentLabel(target), "to run "+choiceInWords(p, f.Choice), expected(f.Choice)
	switch {
	case !reaches(f.Seen.Success.Value, target) && !hasTarget:
		return "the best is " + pick + ". On other tasks, expect " + expect + "."
	case !reaches(f.Seen.Success.Value, target):
		return "no policy reaches " + aim + ". The best is " + pick + ". On other tasks, expect " + expect + "."
	case !f.Reachable:
		return "no policy is shown to reach " + aim + ". The cheapest that seems to is " + pick + ", but on other tasks expect " + expect + "."
	case f.Safer != nil:
		return "the cheapest way to " + aim + " in these runs is " + pick + ", but on other tasks expect " + expect + ". Safer is to run " +
			policyInWords(p, f.Safer.Policy) + ": " + expected(*f.Safer) + "."
	case reaches(f.Success.Low, target):
		return "the cheapest way to " + aim + " is " + pick + ". On other tasks, expect " + expect + "."
	}
	return "the cheapest way to " + aim + " in these runs is " + pick + ". It may fall short: on other tasks, expect " + expect + "."
}

func choiceInWords(p project.Project, f replay.Choice) string {
	if f.Tries+f.ThenTries > 1 && !f.Review.Flags() {
		return policyInWords(p, f.Policy) + ", but again only if a run is stopped"
	}
	return policyInWords(p, f.Policy)
}

// Shortfall is the clause for a target that is not reached as things are, or "".
func (a RunsAdvice) Shortfall() string {
	aim := doc.PercentLabel(a.Target)
	switch {
	case a.Found == nil:
		return "no policy can be held to " + aim + ", since " + a.whyNot().Error()
	case a.Found.Reachable:
		return ""
	case a.IfReviewed != nil && a.IfReviewed.Reachable:
		return "no policy reaches " + aim + " without a review; one that catches " + doc.PercentLabel(likelyRecall) + " would"
	}
	return "no policy is shown to reach " + aim
}

func (a RunsAdvice) whyNot() error { return cmp.Or(a.Replayed(a.Policy()).Err, replay.ErrUnshared) }

// subject is the set that the cap and the findings are of: the one that runs first.
func (a RunsAdvice) subject() *project.Set {
	if a.Found == nil {
		return a.Current()
	}
	return a.Sets()[a.Found.Advised().Agent]
}

// searches has the one for a review that is yet to be built only if that would gain.
func (a RunsAdvice) searches() (all []*Found) {
	if a.Found != nil {
		all = append(all, a.Found)
	}
	if f := a.IfReviewed; f != nil && (f.Seen.Success.Value > a.Found.Seen.Success.Value+1e-9 || f.Price < a.Found.Price) && !reaches(a.Found.Success.Low, a.Target) {
		all = append(all, f)
	}
	return all
}

// Document opens with the cards.
func (a RunsAdvice) Document() doc.Document {
	d := doc.Document{Kind: "Advice", Title: a.RunsName()}
	d.Warnings = a.warnings()
	a.say(&d)
	for _, card := range a.cards() {
		d.Opening = append(d.Opening, doc.Block{Table: card.Table})
	}
	details := doc.Section{Heading: "All that was tried", IsDetail: true}
	for _, f := range a.searches() {
		details.Blocks = append(details.Blocks, doc.Block{
			Chart: PolicyFrontier(a.Project, f.Search, nil, ""), Caption: frontierCaption, Table: frontierTable(a.Project, f), ShowsBoth: true,
		})
	}
	counted := countedSection(a.subject().Figures)
	counted.IsDetail = true
	d.Sections = []doc.Section{details, counted}
	d.Data = doc.Data{JSON: a.data, CSV: a.sheet}
	return withGlossary(d)
}

func (a RunsAdvice) warnings() []string {
	agents := []int{a.Place()}
	for _, f := range a.searches() {
		agents = slices.Concat(agents, f.Policy.Agents(), f.Advised().Agents())
	}
	return warningsOfAgents(a.Project, agents)
}

func (a RunsAdvice) say(d *doc.Document) {
	if a.Found == nil {
		d.Say(Headline(a.subject().Figures), text.Capitalised(a.whyNot().Error())+".")
		d.Say(highlightsOf(a.subject().Figures)...)
		d.Caveats = []string{countedIn(a.subject().Figures)}
		return
	}
	var gaps []string
	for _, f := range a.searches() {
		gaps = append(gaps, slices.DeleteFunc(ReplayGaps(a.Project, f.Seen), func(gap string) bool { return slices.Contains(gaps, gap) })...)
		verdict := f.Verdict(a.Project, a.Target, a.HasTarget)
		switch {
		case f.Policies == 1, !a.HasTarget && !a.isWorthACard(f):
			d.Say(Headline(a.subject().Figures))
			d.Say(highlightsOf(a.subject().Figures)...)
			if f.Policies == 1 && !isAsRecorded(f.Result) {
				d.Say("With the review, " + expected(f.Choice) + " of tasks end right.")
			}
		case f == a.IfReviewed:
			d.Say("If you build a review that catches " + doc.PercentLabel(likelyRecall) + ", " + verdict)
		case f.Review.Measured:
			d.Say("With the recorded judge, " + verdict)
		case f.Review.Flags():
			d.Say("With a review that catches " + doc.PercentLabel(f.Review.Recall) + ", " + verdict)
		default:
			d.Say("With no review, " + verdict)
		}
	}
	f := a.Found
	d.Say(gaps...)
	d.Say(WhatToRecord(a.Trials(), f.Policy))
	d.Caveats = []string{countedInTrials(f.Tasks) + " In brackets are 95% intervals."}
	if f.OtherTasks > 0 {
		d.Caveats = append(d.Caveats, numfmt.Plural(f.OtherTasks, "more task is", "more tasks are")+" left out, for lack of trials with an outcome from every agent.")
	}
	if f.Without != nil {
		names := each(f.Without, func(agent int) string { return AgentName(a.Project, agent) })
		d.Caveats = append(d.Caveats, "Not searched, for want of outcomes on the same tasks: "+someNames(names, len(names))+".")
	}
}

func (a RunsAdvice) cards() (cards []Card) {
	for _, f := range a.searches() {
		if a.isWorthACard(f) {
			cards = append(cards, a.policyCard(f.Advised(), f == a.IfReviewed))
		}
	}
	return numberCards(slices.Concat(cards, a.findingCards(), a.capCard()))
}

// isWorthACard is false where there is nothing to choose, or trying again after a stop gains nothing that shows.
func (a RunsAdvice) isWorthACard(f *Found) bool {
	return f.Policies > 1 && (len(a.Sets()) > 1 || f.Review.Flags() || f.Gain.Low > 0)
}

func (a RunsAdvice) policyCard(f replay.Choice, needsReview bool) Card {
	c, unit := Card{Action: "Run " + choiceInWords(a.Project, f)}, a.Trials().Unit()
	if needsReview {
		c.Action = "Build a review, and " + text.Uncapitalised(c.Action)
	}
	gains := "success of " + numfmt.Percent(f.Success.Value)
	if f.Result != f.Seen {
		gains += " on tasks that it was not chosen on"
	}
	switch seen := numfmt.Percent(f.Seen.Success.Value); {
	case f.Runs.Value > 1 && seen == numfmt.Percent(f.Success.Value):
		gains += ", against " + numfmt.Percent(f.AsRecorded) + " for one try"
	case f.Runs.Value > 1:
		gains += "; on these, " + seen + " against " + numfmt.Percent(f.AsRecorded) + " for one try"
	case seen != numfmt.Percent(f.Success.Value):
		gains += "; on these, " + seen
	}
	c.addFact("Gains", doc.Good, gains)
	c.addFact("Costs", doc.Plain, PriceInWords(f.Result, unit))
	if f.Seen.SilentWrong.Value > 0 {
		c.addFact("Risks", doc.Warning, numfmt.Percent(f.Seen.SilentWrong.Value)+" of these tasks end silently wrong")
	}
	if f.Review.Flags() && !f.Review.Measured {
		assumed := "the review " + ratesInWords(f.Review) + ", and errs afresh each time"
		if f.Review.Cost == 0 {
			assumed += "; it is taken as free"
		}
		c.addFact("Assumes", doc.Muted, assumed)
	}
	return c
}

// ofSubject follows an action, where there are several agents.
func (a RunsAdvice) ofSubject() string {
	if len(a.Sets()) == 1 {
		return ""
	}
	return ", in " + setName(a.subject().Name)
}

func (a RunsAdvice) capCard() []Card {
	caps, found := capsWorthSetting(a.subject().Figures)
	if !found {
		return nil
	}
	best := caps.Best()
	c := Card{Action: capInWords(caps, best) + a.ofSubject()}
	c.addFact("Gains", doc.Good, "saves "+numfmt.Fixed(100*caps.Saving(best), 0)+"% of the "+spending(caps))
	c.addFact("Risks", doc.Warning, "it keeps "+numfmt.OutOf(best.Successes, caps.None().Successes)+" successes here, and may lose more on new runs")
	return []Card{c}
}

// findingCards are those that can be acted on, by the failed runs that they bear on.
func (a RunsAdvice) findingCards() (cards []Card) {
	const most, mostNamed = 2, 3
	o := a.subject().Figures
	for _, f := range Findings(o) {
		var c Card
		switch f.Pick.kind {
		case withError:
			c.Action = "Fix the error of " + cmp.Or(text.Shorten(o.Errors[f.Pick.place].Tool, 40), "whole runs")
			f.Text = whereItComes(o.Errors[f.Pick.place]) + ", of which " + numfmt.Count(f.FailedRuns) + " failed"
		case neverTasks:
			c.Action = "Work on the " + numfmt.Plural(o.TasksNever, "task that never succeeds", "tasks that never succeed")
			f.Text = "these tasks: " + someNames(o.TaskNames.Never[:min(o.TasksNever, mostNamed)], o.TasksNever)
		case withDifference:
			c.Action = "Look into the " + causeLabel(f.Pick.cause(o))
			f.Text = strings.TrimSuffix(f.Text, ".")
		case looping:
			c.Action = "Break the loops"
		}
		if c.Action == "" || f.FailedRuns == 0 || len(cards) == most || isSample(o) {
			continue
		}
		c.Action += a.ofSubject()
		c.addFact("Gains", doc.Good, "at most "+numfmt.Points(float64(f.FailedRuns)/float64(o.RunsWithOutcome))+" points, if those failed runs all succeeded")
		c.addFact("Found", doc.Plain, f.Text)
		cards = append(cards, c)
	}
	return cards
}

func frontierTable(p project.Project, f *Found) doc.Table {
	unit := p.Trials().Unit()
	t := doc.Table{Title: "The best at each cost, with " + reviewInWords(f.Review, unit), Head: []string{"", "success", unit + " a task"}, Wraps: true}
	for _, point := range f.Frontier {
		t.Add(policyInWords(p, point.Policy), numfmt.Percent(point.Success), numfmt.Compact(point.Price))
	}
	t.Note("Of %s. These figures are on the tasks that they were chosen on.", numfmt.Plural(f.Policies, "policy", "policies"))
	return t
}
