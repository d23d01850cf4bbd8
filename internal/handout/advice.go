package handout

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/scenarios"
)

// Advice is for a result whose search is done. It leads with the policy where a target was asked for,
// and otherwise with what to fix first.
func Advice(sc scenarios.Scenario, r *engine.Result, targetWasGiven bool) page.Document {
	d := page.Document{Kind: "Advice", Title: sc.Name, About: sc.Description}
	runs, lever := recordedIn(sc), report.BestLever(r)
	policy, gives, tone := report.PolicyVerdict(r)
	if runs.set != nil {
		lever = inTheModel(lever)
		policy = inTheModel(policy)
	}
	switch {
	case targetWasGiven || r.Settings.Get(engine.SLOSuccess) != engine.Unset:
		d.Tone = tone
		answerWith(&d, policy, gives, lever)
	case runs.speakForThemselves():
		answerWith(&d, runs.headline(), runs.firstFinding(), lever)
	default:
		answerWith(&d, lever, policy, gives)
	}
	answerWith(&d, runs.whatIf())
	d.Sure = append([]string{runs.howSure(), basisOf(r)}, groundsOf(sc)...)
	if !r.Advice.Search.Exhaustive {
		d.Sure = append(d.Sure, "Not every policy was tried, so a better one may exist.")
	}
	part := page.Part{Heading: modelledHeading}
	view{Part: &part, result: r}.advice()
	part.Add(report.HowSure(r))
	d.Parts = []page.Part{runs.part(), part, assumptions(sc.Settings)}
	return d
}
