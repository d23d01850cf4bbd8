package answer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/runs"
)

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
	if slices.ContainsFunc(p.Sets()[r.Agent].Original().Warnings, func(warning string) bool { return strings.HasPrefix(warning, runs.Mixture) }) {
		gaps = append(gaps, "The runs of several agents are taken as trials of one; --by splits them.")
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

// ReviewBasis says whether the review is measured or assumed.
func ReviewBasis(trials *replay.Trials, one policy.Policy) string {
	switch r := one.Review; {
	case r.Measured:
		recall, falseAlarm := trials.Flagged(one)
		if math.IsNaN(recall + falseAlarm) { // all the runs ended alike
			return "The review is measured."
		}
		return fmt.Sprintf("The review is measured. At this mark it flags %s of wrong results and %s of right ones.", numfmt.Percent(recall), numfmt.Percent(falseAlarm))
	case r.Flags():
		return "The review is assumed, and errs afresh each time. A real one may repeat its misses."
	}
	return "With no review, only a run that was stopped is tried again."
}

// warningsOfAgents are those about the reading of their runs.
func warningsOfAgents(p project.Project, agents []int) (warnings []string) {
	for _, agent := range agents {
		set := p.Sets()[agent]
		for _, warning := range slices.Concat(unreadIn(set.Figures), set.Warnings) {
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

func leftOutTasks(trials *replay.Trials, one policy.Policy) (sentences []string) {
	unshared, tooFew := trials.LeftOut(one)
	name := func(why string, tasks []string) {
		if tasks != nil {
			sentences = append(sentences, fmt.Sprintf("Left out, %s (%s): %s.", why, numfmt.Count(len(tasks)), someNames(tasks, len(tasks))))
		}
	}
	name("as only one agent ran them", unshared)
	name("with too few trials", tooFew)
	return sentences
}
