package answer

import (
	"fmt"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
)

// Run is all that the dashboard shows of a result. It leads with what recorded runs show, unless their fitted settings have been changed.
func Run(sc project.Project, r *engine.Result) doc.Document {
	d := about("Reliability", sc.Scenario)
	runs := recordedIn(sc)
	if runs.areUnchanged() {
		sayWhatRunsShow(&d, runs.set.Figures)
	} else {
		d.Say(runs.aboutTheModel(odds(r)), runs.whatIf(), underLoad(r), r.Limit.String())
	}
	if len(r.Baselines) > 0 {
		d.Say(runs.aboutTheModel(WithBaselines(r).Verdict()))
	}
	objectives, tone := objectivesInWords(r)
	for _, objective := range objectives {
		d.Say(runs.aboutTheModel(objective))
	}
	d.Tone = tone
	d.Caveats = append([]string{runs.howSure(), basisOf(r), crossCheck(r)}, groundsOf(sc.Scenario)...)
	d.Sections = append([]doc.Section{runs.part()}, modelParts(sc.Scenario, r)...)
	d.Sections = append(d.Sections, assumptionsSection(sc.Settings))
	d.Data = doc.Data{
		JSON: func() doc.JSON { return Snapshot(sc, r) },
		CSV:  func() doc.Sheet { return resultsSheet(engine.Baseline{Name: sc.Name, Result: r}) },
	}
	return withGlossary(d)
}

func odds(r *engine.Result) string {
	share := func(figure engine.Figure) string { return Stated(r.Figures, figure) }
	return fmt.Sprintf("%s of tasks succeed, %s end silently wrong and %s give up.", share(engine.Success), share(engine.SilentWrong), share(engine.GivenUp))
}

func underLoad(r *engine.Result) string {
	l := r.Figures.Load()
	if l == nil {
		return ""
	}
	return "In a typical run: " + LoadVerdict(r, TypicalRun(l))
}

// objectivesInWords has the tone of the worst verdict.
func objectivesInWords(r *engine.Result) (sentences []string, tone doc.Tone) {
	for _, o := range r.Objectives() {
		value := Stated(r.Source(o.Figure), o.Figure)
		if o.Figure.IsTime() {
			value += " s"
		}
		sentences = append(sentences, fmt.Sprintf("The objective of %s is %s, at %s.", Goal(o), o.Verdict, value))
		tone = max(tone, VerdictTone(o.Verdict))
	}
	return sentences, tone
}

func crossCheck(r *engine.Result) string {
	if !r.Figures.Exact() || r.Figures.Uncertain() {
		return ""
	}
	return fmt.Sprintf("As a check, %s simulated tasks give %s.", r.Settings.Format(engine.TaskCount), Format(engine.Success, r.Simulated.Of(engine.Success)))
}

func modelParts(sc scenarios.Scenario, r *engine.Result) (parts []doc.Section) {
	add := func(heading string, isDetail bool, fill func(sectionBuilder)) {
		part := doc.Section{Heading: heading, IsDetail: isDetail}
		fill(sectionBuilder{Section: &part, scenario: sc, result: r})
		parts = append(parts, part)
	}
	if l := r.Figures.Load(); l != nil {
		add("The model under load", false, func(v sectionBuilder) { v.load(RunOfEachFate(l)...) })
	}
	add(modelledHeading, false, func(v sectionBuilder) {
		v.outcome()
		v.Add(Objectives(r), Observed(sc.Observed, r))
		if LengthIsFree(r.Settings) && r.Figures.Load() == nil {
			v.DrawOrAdd(v.curve(), presentSettings, Lengths(r, 8, ""))
		}
	})
	if len(r.Baselines) > 0 {
		add("The model against its pins", false, func(v sectionBuilder) { addComparison(v.Section, WithBaselines(r)) })
	}
	add("The model, step by step", true, sectionBuilder.steps)
	parts = append(parts, Recovery(sc.Observed, r))
	add("One simulated task", true, sectionBuilder.trace)
	return parts
}
