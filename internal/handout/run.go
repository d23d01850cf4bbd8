package handout

import (
	"fmt"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/scenarios"
)

// Run is all that the dashboard shows of a scenario's result. Recorded runs have the first word, unless the settings have left them.
func Run(sc project.Project, r *engine.Result) page.Document {
	d := page.Document{Kind: "Reliability", Title: sc.Name, About: sc.Description}
	runs := recordedIn(sc)
	if runs.speakForThemselves() {
		answerWith(&d, whatRunsShow(runs.set.Figures)...)
	} else {
		answerWith(&d, runs.aboutTheModel(odds(r)), runs.whatIf(), underLoad(r), r.Limit.String())
	}
	if len(r.Baselines) > 0 {
		answerWith(&d, runs.aboutTheModel(report.WithBaselines(r).Verdict()))
	}
	objectives, tone := objectivesInWords(r)
	for _, objective := range objectives {
		answerWith(&d, runs.aboutTheModel(objective))
	}
	d.Tone = tone
	d.Sure = append([]string{runs.howSure(), basisOf(r), crossCheck(r)}, groundsOf(sc.Scenario)...)
	d.Parts = append([]page.Part{runs.part()}, modelParts(sc.Scenario, r)...)
	d.Parts = append(d.Parts, assumptions(sc.Settings))
	return withGlossary(d)
}

func odds(r *engine.Result) string {
	share := func(figure engine.Figure) string { return report.Stated(r.Figures, figure) }
	return fmt.Sprintf("%s of tasks succeed, %s end silently wrong and %s give up.", share(engine.Success), share(engine.SilentWrong), share(engine.GivenUp))
}

func underLoad(r *engine.Result) string {
	l := r.Figures.Load()
	if l == nil {
		return ""
	}
	return "In a typical run: " + report.LoadVerdict(r, report.TypicalRun(l))
}

// objectivesInWords has the tone of the worst verdict.
func objectivesInWords(r *engine.Result) (sentences []string, tone report.Tone) {
	for _, o := range r.Objectives() {
		value := report.Stated(r.Source(o.Figure), o.Figure)
		if o.Figure.IsTime() {
			value += " s"
		}
		sentences = append(sentences, fmt.Sprintf("The objective of %s is %s, at %s.", report.Goal(o), o.Verdict, value))
		tone = max(tone, report.VerdictTone(o.Verdict))
	}
	return sentences, tone
}

func crossCheck(r *engine.Result) string {
	if !r.Figures.Exact() || r.Figures.Uncertain() {
		return ""
	}
	return fmt.Sprintf("As a check, %s simulated tasks give %s.", r.Settings.Format(engine.TaskCount), report.Format(engine.Success, r.Simulated.Of(engine.Success)))
}

func modelParts(sc scenarios.Scenario, r *engine.Result) (parts []page.Part) {
	add := func(heading string, isDetail bool, fill func(view)) {
		part := page.Part{Heading: heading, IsDetail: isDetail}
		fill(view{Part: &part, scenario: sc, result: r})
		parts = append(parts, part)
	}
	if l := r.Figures.Load(); l != nil {
		add("The model under load", false, func(v view) { v.load(report.RunOfEachFate(l)...) })
	}
	add(modelledHeading, false, func(v view) {
		v.outcome()
		v.Add(report.Objectives(r), report.Observed(sc.Observed, r))
		if report.LengthIsFree(r.Settings) && r.Figures.Load() == nil {
			v.DrawOrAdd(v.curve(), report.Lengths(r, 8, ""))
		}
	})
	if len(r.Baselines) > 0 {
		add("The model against its pins", false, func(v view) { addComparison(v.Part, report.WithBaselines(r)) })
	}
	add("The model, step by step", true, view.steps)
	add("What recovery hides and costs in the model", true, func(v view) {
		v.Lead = []string{report.RecoveryVerdict(r.Figures)}
		v.recovery()
	})
	add("One simulated task", true, view.trace)
	return parts
}
