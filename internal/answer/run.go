package answer

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// Run is all that the dashboard shows of a result. It leads with what recorded runs show, unless their fitted
// settings have been changed, and then with any comparison with its pins.
func Run(p project.Project, r *engine.Result) doc.Document {
	d := about("Reliability", p.Scenario)
	runs := recordedIn(p)
	pins := WithBaselines(r, p.Baseline).withoutRepeatedNow()
	compares := pins.any(func(b engine.Baseline) bool { return len(Changed(b.Settings, r.Settings)) > 0 })
	var comparison doc.Section
	switch {
	case runs.areUnchanged():
		d.Say(Headline(runs.set.Figures))
		d.Highlights = highlightsOf(runs.set.Figures)
	case !compares:
		d.Say(runs.aboutTheModel(odds(r)), runs.whatIf(), underLoad(r), r.Limit.String())
	}
	if compares {
		verdict, changed := pins.summary()
		d.Say(runs.aboutTheModel(verdict), changed, runs.whatIf())
		comparison = pins.addTo(&d)
	}
	objectives, tone := objectivesInWords(r)
	for _, objective := range objectives {
		d.Say(runs.aboutTheModel(objective))
	}
	d.Tone = tone
	d.Caveats = append([]string{runs.howSure(), basisOf(r), crossCheck(r)}, groundsOf(p.Scenario)...)
	d.Sections = append([]doc.Section{runs.section(), comparison}, modelSections(p.Scenario, r)...)
	for i := range d.Sections {
		d.Sections[i].IsDetail = d.Sections[i].IsDetail || compares
	}
	d.Sections = append(d.Sections, assumptionsSection(p.Settings))
	d.Data = doc.Data{
		JSON: func() doc.JSON { return Snapshot(p, r) },
		CSV:  func() doc.Sheet { return resultsSheet(engine.Baseline{Name: p.Name, Result: r}) },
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

func modelSections(sc scenarios.Scenario, r *engine.Result) (sections []doc.Section) {
	add := func(heading string, isDetail bool, fill func(sectionBuilder)) {
		section := doc.Section{Heading: heading, IsDetail: isDetail}
		fill(sectionBuilder{Section: &section, scenario: sc, result: r})
		sections = append(sections, section)
	}
	if l := r.Figures.Load(); l != nil {
		add("The model under load", false, func(v sectionBuilder) { v.load(RunOfEachFate(l)...) })
	}
	add(modelledHeading, false, func(v sectionBuilder) {
		v.outcome()
		beside := Observed(sc.Observed, r)
		beside.Title = "Beside what was " + text.Uncapitalised(beside.Title)
		v.Add(Objectives(r), beside)
		switch {
		case !LengthIsFree(r.Settings):
		case r.Figures.Load() == nil:
			v.DrawOrAdd(v.curve(), presentSettings, Lengths(r, 8))
		default:
			v.Add(Lengths(r, 8))
		}
	})
	add("The model, step by step", true, sectionBuilder.steps)
	sections = append(sections, Recovery(sc.Observed, r))
	add("One simulated task", true, sectionBuilder.trace)
	return sections
}

func isWorthListing(s engine.Settings, k engine.Key) bool {
	return k.Info().Core || s.Format(k) != engine.Defaults().Format(k)
}

// HasBranches reports whether some step has several, so that the figure with no recovery is of one attempt at each step.
func HasBranches(r *engine.Result) bool {
	return slices.ContainsFunc(r.Schedule, func(slot engine.Slot) bool { return slot.Branches > 1 })
}

// outcomeTable puts the main figures beside the simulation that checks them.
func outcomeTable(r *engine.Result) doc.Table {
	s := doc.Table{ID: "outcome", Title: "Outcome", Head: []string{"", "exact", "simulated", "tasks"}}
	switch {
	case r.Figures.Uncertain():
		s.Head[1] = "estimate (95% range)"
	case !r.Figures.Exact():
		s.Head[1] = "estimated"
	case isMixed(r.Figures):
		s.Head[1] = "exact, or ±"
	}
	load := r.Figures.Load()
	if load != nil {
		s.Head[2] = "first run"
	}
	counts := []int{r.Simulated.Succeeded, r.Simulated.SilentlyWrong, r.Simulated.GaveUp}
	for i, f := range timedOnly(r.Settings, engine.Success, engine.SilentWrong, engine.GivenUp, engine.Attempts, engine.Cost, engine.Seconds) {
		cells := []string{f.Title(), Stated(r.Figures, f), Format(f, r.Simulated.Of(f))}
		if i < len(counts) {
			cells = append(cells, numfmt.Count(counts[i]))
		}
		s.Add(cells...)
	}
	bare := engine.NoRecovery.Title()
	switch {
	case load != nil:
		bare = "One try a step, no load"
	case HasBranches(r):
		bare = "With one attempt a step"
	}
	s.Add(bare, Stated(r.Figures, engine.NoRecovery))
	s.Note("%s", r.Limit)
	switch why, estimate := r.Settings.WhySimulated(), r.Figures.Estimated(); {
	case load != nil:
		s.Note("%s: the estimate is of %d whole runs, %s tasks in all. Its intervals come from how the runs differ. "+
			"Beside the first run, ± is how far single runs fall apart.", why, len(load.Runs), numfmt.Count(estimate.Tasks))
	case why != "" && estimate != nil:
		s.Note("%s: the estimate simulates %s tasks.", why, numfmt.Count(estimate.Tasks))
	}
	switch {
	case r.Figures.Fitted():
		s.Note("Each range takes in what the runs counted, whatever is changed.")
	case r.Figures.Uncertain():
		s.Note("The estimate and the simulation are at the sliders' values. The range is what the uncertain inputs leave open.")
	}
	means := "Attempts, cost (%s) and seconds are means."
	if !r.Settings.Timed() {
		means = "Attempts and cost (%s) are means."
	}
	s.Note("± is the 95%% interval, in points for a share. "+means, r.Settings.Format(engine.Unit))
	return s
}

// Observed puts the figures of recorded runs beside the model's.
func Observed(o *scenarios.Observed, r *engine.Result) doc.Table {
	if o == nil {
		return doc.Table{}
	}
	s := doc.Table{ID: "observed", Title: "Observed in " + numfmt.Plural(o.Runs, "run", "runs"), Head: []string{"", "observed", "model"}}
	if r.Figures.Uncertain() {
		s.Head[2] = "sliders"
	}
	for _, f := range engine.AllFigures() {
		if value, ok := o.Figures[f]; ok {
			s.Add(f.Title(), f.Format(value), modelled(r.Source(f), f))
		}
	}
	for k := 1; k < min(len(o.PassAll), len(r.Figures.PassAll)); k++ {
		s.Add(fmt.Sprintf("pass^%d", k+1), numfmt.Percent(o.PassAll[k]), numfmt.Percent(r.Figures.PassAll[k]))
	}
	return s
}

// modelled is brief, since it stands beside an observed figure in a narrow table.
func modelled(f *engine.Figures, figure engine.Figure) string {
	if f.Uncertain() {
		return figure.Format(f.Of(figure).Value)
	}
	return Stated(f, figure)
}

// Objectives lists each objective that is set, with its verdict.
func Objectives(r *engine.Result) doc.Table {
	s := doc.Table{ID: "objectives", Title: Titled("Objectives", r.Figures)}
	for _, o := range r.Objectives() {
		s.AddRow(0, VerdictTone(o.Verdict), Goal(o), Stated(r.Source(o.Figure), o.Figure), o.Verdict.String())
	}
	return s
}

// Goal words an objective: "success ≥ 99%".
func Goal(o engine.Objective) string {
	return o.Key.Info().Goal + " " + o.Key.Format(o.Target)
}

// VerdictTone is the tone in which to show a verdict.
func VerdictTone(v engine.Verdict) doc.Tone {
	return [...]doc.Tone{engine.Met: doc.Good, engine.Missed: doc.Bad, engine.Undecided: doc.Warning}[v]
}

// traceTable tells the story of one task.
func traceTable(r *engine.Result) doc.Table {
	s := doc.Table{ID: "trace", Title: "Trace"}
	for _, line := range r.Trace.Lines {
		s.Note("%s", line.Text)
	}
	return s
}
