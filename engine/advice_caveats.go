package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// withCaveats adds what a move with figures assumes and risks, beside the settings that it starts from.
func (m Move) withCaveats(each sampler, from Settings) Move {
	if m.Settings.Equal(from) {
		return m
	}
	m.AddsDuplicates = m.addsDuplicates(each.ctx, from)
	m.Assumes = withoutBlanks(slices.Concat(m.Assumes, assumptions(&from, &m.Settings)))
	m.Risks = withoutBlanks(slices.Concat(
		[]string{m.blindRisk(from), writeBeforeReview(&from, &m.Settings), m.outageRisk(each)}, checkpointRisks(from, m.Settings), m.loadRisks()))
	return m
}

// assumptions has one for each thing that a change adds to the agent. Some may be blank.
func assumptions(from, to *Settings) []string {
	before, after := from.resolve(), to.resolve()
	rung := func(name string, success Key, count func(*chain.Link) int) string {
		for i := range min(len(before.Links), len(after.Links)) {
			if count(&after.Links[i]) > count(&before.Links[i]) {
				step := to.StepAt(i)
				return "a " + name + " is right " + success.Format(to.valueAt(&step, success)) + " of the time"
			}
		}
		return ""
	}
	fallback := rung("fallback", FallbackSuccess, func(l *chain.Link) int { return l.Fallbacks })
	return []string{
		when(from.has(Write, writeBlind) && !to.has(Write, writeBlind), "the other side honours an idempotency key"),
		reviewAssumption(from, to),
		fallback + when(fallback != "" && to.mayRefuse(), ", at a provider that is never down"),
		rung("replan", ReplanSuccess, func(l *chain.Link) int { return l.Replans }),
		when(to.values[Checkpoint] > 0 && to.values[Checkpoint] != from.values[Checkpoint] && to.values[CheckpointCost] == 0, "a checkpoint is free"),
		when(to.values[Steps] < from.values[Steps], "the steps that are left fail no more often"),
	}
}

func addsReview(from, to *Settings) bool { return !from.isSet(ReviewRecall) && to.isSet(ReviewRecall) }

func reviewAssumption(from, to *Settings) string {
	if !addsReview(from, to) {
		return ""
	}
	price := "one attempt"
	if from.values[ReviewCost] > 0 {
		price = to.Format(ReviewCost) + " " + to.unit
	}
	alarms := when(to.values[ReviewFalseAlarm] > 0, " and "+to.Format(ReviewFalseAlarm)+" of right work")
	return "a review flags " + to.Format(ReviewRecall) + " of wrong work" + alarms + ", and costs " + price
}

// writeBeforeReview names the last write that a new review comes too late for, or is "".
func writeBeforeReview(from, to *Settings) string {
	if !addsReview(from, to) {
		return ""
	}
	before, after, isNew := from.resolve(), to.resolve(), false
	for i, l := range slices.Backward(after.Links) {
		if after.EndsPhase(i) {
			isNew = l.Reviewed && !before.Links[i].Reviewed
		}
		if isNew && l.Write != chain.NoWrite {
			return "a review finds a wrong " + to.stepsInWords([]int{i}) + " only once it is done"
		}
	}
	return ""
}

// blindRisk names the blind writes that would be made twice more often, or that only luck keeps from it.
func (m Move) blindRisk(from Settings) string {
	s := &m.Settings
	c := s.resolve()
	if m.AddsDuplicates {
		return "more duplicates of " + s.stepsInWords(c.BlindWrites())
	}
	repeated := slices.DeleteFunc(repeatedWrites(c, from.resolve()), func(step int) bool { return c.Links[step].LostAck > 0 })
	if len(repeated) == 0 {
		return ""
	}
	return "duplicates of " + s.stepsInWords(repeated) + ", if a failed attempt can have written"
}

// stepsInWords names the first few of the steps at those positions.
func (s *Settings) stepsInWords(positions []int) string {
	const mostNamed = 3
	names := s.stepNames()
	var called []string
	for _, i := range positions[:min(len(positions), mostNamed)] {
		called = append(called, cmp.Or(when(names[i] != "", `"`+names[i]+`"`), fmt.Sprint("step ", i+1)))
	}
	if len(positions) > mostNamed {
		called = append(called, numfmt.Plural(len(positions)-mostNamed, "other step", "other steps"))
	}
	return text.List(called, "and")
}

// BlindWritesInWords names the steps that write with no key, or is "".
func (s Settings) BlindWritesInWords() string {
	if steps := s.resolve().BlindWrites(); steps != nil {
		return s.stepsInWords(steps)
	}
	return ""
}

// outageRisk says how much of a policy's or a restart's success depends on restarting during an outage, or is "" if little does.
func (m Move) outageRisk(each sampler) string {
	const shows = 0.0005
	if m.Key != Restarts && m.Key != Policy || m.Settings.restartsIntoOutage() == nil {
		return ""
	}
	with, without := m.Figures.Of(Success), each.success(m.Settings.with(Restarts, 0))
	if with.Value-without.Value < shows {
		return ""
	}
	return "only " + when(without.Margin() > 0, "about ") + numfmt.Percent(without.Value) + " if restarts come before an outage is over"
}

// checkpointRisks says what else a change of checkpoints does: it can make parallel steps wait, and hide work from a review.
func checkpointRisks(from, to Settings) (risks []string) {
	if from.values[Checkpoint] == to.values[Checkpoint] || from.named == nil {
		return nil
	}
	before, after := from.resolve(), to.resolve()
	if was, is := timeInSteps(before), timeInSteps(after); before.Overlaps && is > was {
		risks = append(risks, "checkpoints make parallel steps wait"+when(to.Timed(), ", for "+Deadline.Format(numfmt.Tidy(is-was))+" a task"))
	}
	for i, l := range after.Links {
		if before.Links[i].Reviewed && l.Resume > before.Links[i].Resume && !after.Links[l.Resume-1].Reviewed {
			return append(risks, "checkpoints hide earlier work from a review")
		}
	}
	return risks
}

// loadRisks warns of overload and storms. Some may be blank.
func (m Move) loadRisks() []string {
	l := m.Figures.load
	if l == nil {
		return nil
	}
	return []string{
		when(m.Figures.isOverloaded(), "the queue keeps growing"),
		when(l.Storms() > 0 && !l.isStormy(), fmt.Sprintf("a storm in %d of %d runs", l.Storms(), len(l.Runs))),
		when(l.isStormy() && m.Figures.Of(Success).Value > 0.5, "a storm in most runs, which tasks outwait only because the arrivals stop"),
	}
}

const restartsOutlastOutages = "The model lets any restart outlast an outage, however soon it comes. Policies that restart may do far worse."

// repeatedWrites lists the blind writes that have more ways to be repeated now than before.
func repeatedWrites(now, before *chain.Chain) []int {
	ways := func(c *chain.Chain, step int) int {
		l := c.Links[step]
		if c.HasReviews() {
			return l.Retries + l.Fallbacks + l.Replans + 2*c.Restarts
		}
		return l.Retries + l.Fallbacks + l.Replans + c.Restarts
	}
	return slices.DeleteFunc(now.BlindWrites(), func(step int) bool { return ways(now, step) <= ways(before, step) })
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

func withoutBlanks(all []string) []string {
	return slices.DeleteFunc(all, func(words string) bool { return words == "" })
}
