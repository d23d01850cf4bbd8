package handout

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/report"
)

// Advice is for a result whose search is done. It leads with the policy where a target was asked for,
// and otherwise with what to fix first.
func Advice(sc project.Project, r *engine.Result, targetWasGiven bool) page.Document {
	d := page.Document{Kind: "Advice", Title: sc.Name, About: sc.Description}
	runs := recordedIn(sc)
	policy, gives, tone := report.PolicyVerdict(r)
	policy = runs.aboutTheModel(policy)
	lever := report.BestLever(r)
	part := page.Part{Heading: modelledHeading}
	switch {
	case targetWasGiven || r.Settings.Get(engine.SLOSuccess) != engine.Unset:
		d.Tone = tone
		answerWith(&d, policy, gives, lever)
	case runs.speakForThemselves(): // what was counted is firmer than the model's advice
		answerWith(&d, whatRunsShow(runs.set.Figures)...)
		part.Lead = []string{lever, "No target was given, so the tables aim at " + engine.SLOSuccess.Format(r.Target) + "."}
	default:
		answerWith(&d, lever, policy, gives)
	}
	answerWith(&d, runs.whatIf())
	d.Sure = append([]string{runs.howSure(), basisOf(r)}, groundsOf(sc.Scenario)...)
	if !r.Advice.Search.Exhaustive {
		d.Sure = append(d.Sure, "Not every policy was tried, so a better one may exist.")
	}
	view{Part: &part, result: r}.advice()
	part.Add(report.WithoutPremise(report.HowSure(r)))
	d.Parts = []page.Part{runs.part(), part, assumptions(sc.Settings)}
	return withGlossary(d)
}
