package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// Cautions says where the figures lean on what the model leaves out, and which settings it sets aside.
func (s Settings) Cautions() (cautions []string) {
	if early := s.restartsIntoOutage(); early != nil {
		cautions = append(cautions, "The figures lean on restarts: "+early.String()+". Set restarts to 0 to see them without.")
	}
	if s.values[Branches] > 1 && s.uses(Write) {
		cautions = append(cautions, "A step that writes keeps one branch, whatever branches is set to.")
	}
	return cautions
}

const restartsOutlastOutages = "The model lets any restart outlast an outage, however soon it comes. Policies that restart may do far worse."

// An earlyRestart comes so soon after a failure that the outage would often not be over.
type earlyRestart struct{ after, outage float64 }

func (e *earlyRestart) String() string {
	return fmt.Sprintf("the model lets each one outlast the outage, though it comes about %s after a fault that lasts %s",
		Outage.Format(e.after), Outage.Format(e.outage))
}

// restartsIntoOutage returns the restart that an outage is likeliest to outlast, if it comes within the outage's mean life.
func (s Settings) restartsIntoOutage() (earliest *earlyRestart) {
	if !s.uses(Restarts) || !s.uses(Outage) || !s.Timed() {
		return nil
	}
	soonest, redone := 1.0, 0.0
	for i, l := range s.resolve().Links {
		if l.Resume == i {
			redone = 0
		}
		after := redone + float64(1+l.Retries)*l.FailureSeconds
		for n := range l.Retries {
			after += l.Wait(n)
		}
		if after < soonest*l.Outage {
			soonest = after / l.Outage
			earliest = &earlyRestart{after, l.Outage}
		}
		redone += l.AttemptSeconds
	}
	return earliest
}

// outageNote says how much of a move's success rests on early restarts, if that shows.
func outageNote(each probe, m Move) string {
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

// blindRisk says what it risks to repeat those blind writes, or is "" for none.
func blindRisk(steps []int, s *Settings) string {
	const mostNamed = 3
	if steps == nil {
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

// repeatedWrites lists the blind writes that have more ways to be repeated in one chain than in another, which may be nil.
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
	steps := slices.DeleteFunc(now.BlindWrites(), func(step int) bool { return ways(now, step) <= ways(before, step) })
	if len(steps) == 0 {
		return nil
	}
	return steps
}

// moveNotes are those of a lever, or of a change of one setting.
func moveNotes(each probe, from Settings, m Move) []string {
	notes := append(m.Notes, blindRisk(repeatedWrites(m.Settings.resolve(), from.resolve()), &m.Settings))
	if m.Key == Restarts && !m.Settings.Equal(from) {
		notes = append(notes, outageNote(each, m))
	}
	return withoutBlanks(notes)
}

// policyNotes takes a simulation of the policy, for its duplicates. Some may be blank.
func policyNotes(each probe, from Settings, m Move, sample *Figures) []string {
	risk := blindRisk(repeatedWrites(m.Settings.resolve(), nil), &m.Settings)
	duplicates := numfmt.Significant(1000*sample.Of(Duplicates).Value, 2)
	made := when(duplicates > 0, "Duplicates in 1,000 simulated tasks: about "+numfmt.Short(duplicates)+".")
	review := when(m.Settings.isSet(ReviewRecall) && !from.isSet(ReviewRecall), reviewAssumption(&m.Settings))
	return []string{review, risk, made, outageNote(each, m)}
}

func withoutBlanks(all []string) []string {
	return slices.DeleteFunc(all, func(words string) bool { return words == "" })
}
