package engine

import (
	"fmt"
	"slices"
)

// Cautions says where the figures depend on something that the model leaves out, and which settings it
// ignores.
func (s Settings) Cautions() (cautions []string) {
	if early := s.restartsIntoOutage(); early != nil {
		cautions = append(cautions, "The figures lean on restarts: "+early.String()+". With no restarts they may be far worse.")
	}
	if s.values[Branches] > 1 && s.uses(Write) {
		cautions = append(cautions, "A step that writes keeps one branch, however many are set.")
	}
	if s.hasQuorumAboveBranches() {
		cautions = append(cautions, "A quorum above the number of branches counts as all of them.")
	}
	if s.isSet(Arrivals) && !s.Timed() {
		cautions = append(cautions, "Load depends on how long attempts take, which is not known. The figures assume "+AttemptSeconds.Format(s.values[AttemptSeconds])+" until the attempt time is set.")
	}
	if !s.isSet(Arrivals) && (s.isSet(RateLimit) || s.uses(Downtime) || s.isSet(Concurrency)) {
		cautions = append(cautions, "A rate limit, downtime and concurrency have no effect until tasks a minute is set.")
	}
	if s.values[SLOSilentWrong] == 1 {
		cautions = append(cautions, "The objective for silent errors is 100%, which anything meets. For one in a hundred, write 1%.")
	}
	return cautions
}

func (s *Settings) hasQuorumAboveBranches() bool {
	isAbove := func(step Step) bool {
		branches := s.valueAt(&step, Branches)
		return branches > 1 && s.valueAt(&step, Quorum) > branches
	}
	return s.named == nil && isAbove(Step{}) || slices.ContainsFunc(s.named, isAbove)
}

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
