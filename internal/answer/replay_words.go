package answer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/stats"
)

// AgentName is that of a set, for a sentence or a label.
func AgentName(p project.Project, agent int) string { return setName(p.Sets()[agent].Name) }

func triesInWords(tries int) string {
	if tries == 1 {
		return "once"
	}
	return "up to " + numfmt.Count(tries) + " times"
}

// PolicyInWords gives "small up to 2 times, then large once".
func PolicyInWords(p project.Project, one policy.Policy) string {
	words := "the agent " + triesInWords(one.Tries)
	if len(p.Sets()) > 1 {
		words = AgentName(p, one.Agent) + " " + triesInWords(one.Tries)
	}
	if one.HasThen() {
		words += ", then " + AgentName(p, one.Then) + " " + triesInWords(one.ThenTries)
	}
	return words
}

// PolicyName gives "small ×2, then large, recall 80%".
func PolicyName(p project.Project, one policy.Policy) string {
	stage := func(agent, tries int) string {
		if tries == 1 {
			return AgentName(p, agent)
		}
		return fmt.Sprint(AgentName(p, agent), " ×", tries)
	}
	parts := []string{stage(one.Agent, one.Tries)}
	if len(p.Sets()) == 1 && one != policy.Once(0, policy.Review{}) {
		parts[0] = numfmt.Plural(one.Tries, "try", "tries")
	}
	if one.HasThen() {
		parts = append(parts, "then "+stage(one.Then, one.ThenTries))
	}
	for _, k := range one.Keys(1)[1:] {
		if one.Get(k) != 0 {
			parts = append(parts, strings.TrimPrefix(k.Title(), "Review ")+" "+PolicyValue(p, one, k))
		}
	}
	return strings.Join(parts, ", ")
}

// PinName is the one or two sliders that have moved since the last pin, or else the whole policy.
func PinName(p project.Project) string {
	now, pins := p.Policy(), p.Replay.Pins
	if len(pins) == 0 || pins[len(pins)-1].Policy.Review.Measured != now.Review.Measured {
		return PolicyName(p, now)
	}
	var parts []string
	for _, k := range movedKeys(p, pins[len(pins)-1].Policy, now) {
		parts = append(parts, strings.ToLower(k.Title())+" "+PolicyValue(p, now, k))
	}
	if len(parts) == 0 || len(parts) > 2 || pins[len(pins)-1].Policy.Agent != now.Agent {
		return PolicyName(p, now)
	}
	return "and " + strings.Join(parts, ", ")
}

func movedKeys(p project.Project, from, to policy.Policy) []policy.Key {
	return slices.DeleteFunc(to.Keys(len(p.Sets())), func(k policy.Key) bool {
		goesWithoutSaying := k == policy.ThenTries && from.HasThen() != to.HasThen() && to.ThenTries < 2
		return from.Get(k) == to.Get(k) || goesWithoutSaying
	})
}

// PolicyValue writes that of one slider.
func PolicyValue(p project.Project, one policy.Policy, k policy.Key) string {
	switch value := one.Get(k); {
	case k == policy.Then && !one.HasThen():
		return "nobody"
	case k == policy.Agent, k == policy.Then:
		return AgentName(p, int(value))
	case k == policy.Recall, k == policy.FalseAlarm:
		return doc.PercentLabel(value)
	default:
		return numfmt.Compact(value)
	}
}

// PolicyChanges lists the sliders that differ, as "tries 1 → 2".
func PolicyChanges(p project.Project, from, to policy.Policy) (changes []string) {
	if from.Review.Measured != to.Review.Measured {
		return []string{"another review"}
	}
	for _, k := range movedKeys(p, from, to) {
		changes = append(changes, strings.ToLower(k.Title())+" "+PolicyValue(p, from, k)+" → "+PolicyValue(p, to, k))
	}
	return changes
}

func ratesInWords(r policy.Review) string {
	return fmt.Sprintf("flags %s of wrong results and %s of right ones", doc.PercentLabel(r.Recall), doc.PercentLabel(r.FalseAlarm))
}

func reviewInWords(r policy.Review, unit string) string {
	words := "no review"
	switch {
	case r.Measured:
		words = "the recorded judge, which passes a score of " + numfmt.Short(r.Mark) + " or more"
	case r.Flags():
		words = "an assumed review that " + ratesInWords(r)
	case r.Cost > 0:
		words = "a review that flags nothing"
	}
	if r.Cost > 0 {
		words += ", at " + numfmt.Short(r.Cost) + " " + unit + " each"
	}
	return words
}

// ReviewBasis says whether the review is measured or assumed.
func ReviewBasis(trials *replay.Trials, one policy.Policy) string {
	switch r := one.Review; {
	case r.Measured:
		recall, falseAlarm := trials.Flagged(one)
		return fmt.Sprintf("The review is measured. At this mark it flags %s of wrong results and %s of right ones.", numfmt.Percent(recall), numfmt.Percent(falseAlarm))
	case r.Flags():
		return "The review is assumed, and errs afresh each time. A real one may repeat its misses."
	}
	return "With no review, only a run that was stopped is tried again."
}

// IsAsRecorded reports whether a result is that of one try with no review.
func IsAsRecorded(r *replay.Result) bool {
	return r.Runs.Value == 1 && r.Gain.Value == 0 && r.Price == r.PriceAsRecorded
}

// SignedEstimate gives "+15.6 (+12.2 to +19.0)", in points.
func SignedEstimate(e stats.Estimate) string {
	return numfmt.SignedPoints(e.Value) + numfmt.Bracketed(e.Low, e.High, numfmt.SignedPoints)
}

// ToneOfChange is plain unless the whole interval is on one side of 0.
func ToneOfChange(e stats.Estimate) doc.Tone {
	switch {
	case e.Low > 0:
		return doc.Good
	case e.High < 0:
		return doc.Bad
	}
	return doc.Plain
}

// PriceInWords gives "1.29M tokens a task, 2.0 times as much".
func PriceInWords(r *replay.Result, unit string) string {
	words := numfmt.Compact(r.Price) + " " + unit + " a task"
	if unit == "runs" && r.Price == 1 {
		return "1 run a task"
	}
	if times := r.Price / r.PriceAsRecorded; unit != "runs" && r.PriceAsRecorded > 0 && times >= 1.005 {
		words += ", " + numfmt.Short(numfmt.Significant(times, 3)) + " times one try"
	}
	return words
}

// NeverSolved says how many tasks no try could mend. It is "" with none, or with one trial of one agent.
func NeverSolved(trials *replay.Trials, r *replay.Result) string {
	tasks := fmt.Sprintf("%s of the %s", numfmt.Count(r.NeverSolved), numfmt.Plural(r.Tasks, "task", "tasks"))
	switch {
	case r.NeverSolved == 0:
	case r.HasThen():
		return "Neither agent ever solved " + tasks + "."
	case trials.Of(r.Agent).MostTries > 1:
		return "Every trial failed in " + tasks + "."
	}
	return ""
}

// WhatToRecord says what the runs lack for a replay of further tries or a second agent, or is "".
func WhatToRecord(trials *replay.Trials, one policy.Policy) string {
	const again = "record every task three or four times, under one name, each with its outcome"
	switch hasOneTrial := trials.Of(one.Agent).MostTries == 1; {
	case hasOneTrial && trials.Agents() == 1:
		return "To see what another try would gain, " + again + ". For a second agent, record it on the same tasks, with a column such as model."
	case hasOneTrial:
		return "To see what another try of this agent would gain, " + again + "."
	}
	return ""
}

// ReplayGaps says what a result leaves out or fills in. It names nothing.
func ReplayGaps(p project.Project, r *replay.Result) (gaps []string) {
	trials := p.Trials()
	var all replay.Facts
	for _, agent := range r.Agents() {
		facts := trials.Of(agent)
		all.NoOutcome += facts.NoOutcome
		all.Unreviewed += facts.Unreviewed
		all.Unpriced[trials.Spent] += facts.Unpriced[trials.Spent]
		all.FirstTrialsOnly = all.FirstTrialsOnly || facts.FirstTrialsOnly
	}
	if set := p.Sets()[r.Agent]; !p.Whole() {
		gaps = append(gaps, fmt.Sprintf("The snapshot holds only a sample: %s tasks. Open the runs for all.", numfmt.OutOf(r.Tasks, set.Figures.Tasks)))
	}
	if r.Bounds != nil {
		gaps = append(gaps, fmt.Sprintf("%s left out: however such runs ended, success here is %s to %s.",
			numfmt.Plural(all.NoOutcome, "run with no outcome is", "runs with no outcome are"), roundShare(r.Bounds[0].Success.Value), roundShare(r.Bounds[1].Success.Value)))
	}
	if slices.ContainsFunc(r.Agents(), func(agent int) bool { return p.Sets()[agent].Figures.Score != nil }) {
		gaps = append(gaps, "Only a full score counts as right; --pass-mark sets a lower one.")
	}
	if all.Unreviewed > 0 && r.Review.Measured {
		gaps = append(gaps, numfmt.Plural(all.Unreviewed, "result has no review, and so passes.", "results have no review, and so pass."))
	}
	hasCost := func(set *project.Set) bool { return set.Figures.Cost != nil || set.Figures.MixesCurrencies }
	if trials.Unit() != trials.Currency && slices.ContainsFunc(p.Sets(), hasCost) {
		gaps = append(gaps, "Not all the runs have a cost in one currency, so policies are priced in "+trials.Unit()+".")
	}
	if all.FirstTrialsOnly {
		gaps = append(gaps, "Only first trials count, since how often a task ran goes with how it went.")
	}
	if lacking := all.Unpriced[trials.Spent]; trials.HasSpent && lacking > 0 {
		gaps = append(gaps, fmt.Sprintf("The agent's mean stands in for the %s of %s.", trials.Unit(), runsOf(lacking)))
	}
	return gaps
}
