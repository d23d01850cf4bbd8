package answer

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/project"
)

// Advice is for a result whose search is done. It leads with the policy where a target was asked for,
// and otherwise with what to fix first.
func Advice(sc project.Project, r *engine.Result, targetWasGiven bool) doc.Document {
	d := about("Advice", sc.Scenario)
	runs := recordedIn(sc)
	policy, gives, tone := PolicyVerdict(r)
	policy = runs.aboutTheModel(policy)
	lever := BestLever(r)
	part := doc.Section{Heading: modelledHeading}
	switch {
	case targetWasGiven || r.Settings.Get(engine.SLOSuccess) != engine.Unset:
		d.Tone = tone
		d.Say(policy, gives, lever)
	case runs.areUnchanged(): // what was counted is firmer than the model's advice
		sayWhatRunsShow(&d, runs.set.Figures)
		part.Lead = []string{lever, "No target was given, so the tables aim at " + engine.SLOSuccess.Format(r.Target) + "."}
	default:
		d.Say(lever, policy, gives)
	}
	d.Say(runs.whatIf())
	d.Caveats = append([]string{runs.howSure(), basisOf(r)}, groundsOf(sc.Scenario)...)
	if !r.Advice.Search.Exhaustive {
		d.Caveats = append(d.Caveats, "Not every policy was tried, so a better one may exist.")
	}
	sectionBuilder{Section: &part, result: r}.advice()
	part.Add(HowSureOfAdvice(r))
	d.Sections = []doc.Section{runs.part(), part, assumptionsSection(sc.Settings)}
	d.Data = doc.Data{JSON: func() doc.JSON { return adviceData(sc.Name, r) }, CSV: func() doc.Sheet { return adviceSheet(r) }}
	return withGlossary(d)
}
