package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

const restartsOutlastOutages = "The model lets any restart outlast an outage, however soon it comes. Policies that restart may do far worse."

// outageNote says how much of a move's success depends on restarting during an outage, or is "" if little
// does.
func outageNote(each sampler, m Move) string {
	const shows = 0.0005
	early := m.Settings.restartsIntoOutage()
	if early == nil {
		return ""
	}
	with, without := m.Figures.Of(Success), each.success(m.Settings.with(Restarts, 0))
	if with.Value-without.Value < shows {
		return ""
	}
	return fmt.Sprintf("This leans on restarts: %s. With none, success is %s%s.", early, when(without.Margin() > 0, "about "), numfmt.Percent(without.Value))
}

// blindRisk warns that these steps' blind writes can be repeated, or is "" for no steps.
func blindRisk(steps []int, s *Settings) string {
	const mostNamed = 3
	if len(steps) == 0 {
		return ""
	}
	links, names := s.resolve().Links, s.stepNames()
	var called []string
	for _, step := range steps[:min(len(steps), mostNamed)] {
		called = append(called, cmp.Or(names[step], fmt.Sprint("step ", step+1)))
	}
	if len(steps) > mostNamed {
		called = append(called, numfmt.Plural(len(steps)-mostNamed, "other step", "other steps"))
	}
	risk := "A retry, fallback or restart can make the blind write of " + text.List(called, "and") + " twice. The figures count that as silently wrong"
	if slices.ContainsFunc(steps, func(step int) bool { return links[step].LostAck == 0 }) {
		return risk + ", but assume that a failed attempt never wrote (lost_ack 0%)."
	}
	return risk + "."
}

// repeatedWrites lists the blind writes that have more ways to be repeated now than before, which may be nil.
func repeatedWrites(now, before *chain.Chain) []int {
	ways := func(c *chain.Chain, step int) int {
		if c == nil {
			return 0
		}
		l := c.Links[step]
		if c.HasReviews() {
			return l.Retries + l.Fallbacks + l.Replans + 2*c.Restarts
		}
		return l.Retries + l.Fallbacks + l.Replans + c.Restarts
	}
	return slices.DeleteFunc(now.BlindWrites(), func(step int) bool { return ways(now, step) <= ways(before, step) })
}

// checkpointNote says what else a change of checkpoints does: it can make parallel steps wait, and hide work from a review.
func checkpointNote(from, to Settings) string {
	if from.values[Checkpoint] == to.values[Checkpoint] || from.named == nil {
		return ""
	}
	before, after := from.resolve(), to.resolve()
	var effects []string
	if was, is := timeInSteps(before), timeInSteps(after); before.Overlaps && is > was {
		effects = append(effects, "make steps wait that ran at once"+when(to.Timed(), ", which adds "+Deadline.Format(numfmt.Tidy(is-was))+" to a task"))
	}
	for i, l := range after.Links {
		if before.Links[i].Reviewed && l.Resume > before.Links[i].Resume && !after.Links[l.Resume-1].Reviewed {
			effects = append(effects, "hide the work before them from a review")
			break
		}
	}
	return when(effects != nil, "These checkpoints "+strings.Join(effects, ", and ")+".")
}

// timeInSteps is the time of the ideal path, without its reviews.
func timeInSteps(c *chain.Chain) (seconds float64) {
	for _, slot := range newSchedule(c) {
		seconds = max(seconds, slot.End, slot.ReviewEnd)
	}
	for _, l := range c.Links {
		seconds -= l.ReviewMade().Seconds
	}
	return numfmt.Tidy(seconds)
}

// moveNotes lists the caveats of a lever, or of a change of one setting.
func moveNotes(each sampler, from Settings, m Move) []string {
	repeated := repeatedWrites(m.Settings.resolve(), from.resolve())
	notes := append(slices.Clone(m.Notes), blindRisk(repeated, &m.Settings), checkpointNote(from, m.Settings))
	if m.Key == Restarts && !m.Settings.Equal(from) {
		notes = append(notes, outageNote(each, m))
	}
	return withoutBlanks(append(notes, loadNotes(from, m)...))
}

// policyNotes lists the caveats of a policy; sample gives its duplicates. Some notes may be blank.
func policyNotes(each sampler, from Settings, m Move, sample *Figures) []string {
	risk := blindRisk(repeatedWrites(m.Settings.resolve(), nil), &m.Settings)
	duplicates := numfmt.Significant(1000*sample.Of(Duplicates).Value, 2)
	made := when(duplicates > 0, "Duplicates in 1,000 simulated tasks: about "+numfmt.Short(duplicates)+".")
	review := when(m.Settings.isSet(ReviewRecall) && !from.isSet(ReviewRecall), reviewAssumption(&from, &m.Settings))
	return append([]string{review, risk, made, checkpointNote(from, m.Settings), outageNote(each, m)}, loadNotes(from, m)...)
}

func withoutBlanks(all []string) []string {
	return slices.DeleteFunc(all, func(words string) bool { return words == "" })
}
