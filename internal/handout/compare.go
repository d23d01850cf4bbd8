package handout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/runs/findings"
	"github.com/agentodds/agentodds/internal/svg"
	"github.com/agentodds/agentodds/internal/text"
)

// A Comparison is of sets of runs, of models, or of both.
type Comparison struct {
	Measured []analysis.Comparison
	Models   report.Comparison
	Warnings []string // about runs that were not fitted
	Subject  string   // the scenario that the models are pins of, or ""
}

// Document leads with what was measured, if anything was.
func (c Comparison) Document() page.Document {
	d := page.Document{Kind: "Comparison", Title: c.title()}
	if c.Subject != "" && len(c.Measured) == 0 {
		d.Title = c.Subject + ": " + d.Title
	}
	assumed := page.Part{Heading: assumedHeading, IsDetail: true}
	assumed.Add(report.Section{Title: "Warnings about the runs", Notes: c.Warnings})
	if len(c.Measured) > 0 {
		c.addMeasured(&d)
	}
	if len(c.Models) > 0 {
		c.addModels(&d)
		assumed.Add(c.Models.Warnings(), report.SettingsTable("Settings of "+c.Models[0].Name, c.Models[0].Settings))
	}
	d.Sure = append(d.Sure, firstWarning(slices.Concat(c.Warnings, c.Models.Warnings().Notes)))
	d.Parts = append(d.Parts, assumed)
	return withGlossary(d)
}

func (c Comparison) title() string {
	var names []string
	for _, column := range c.Models {
		names = append(names, column.Name)
	}
	if len(c.Measured) > 0 {
		names = []string{c.Measured[0].Against}
	}
	for _, r := range c.Measured {
		names = append(names, r.Name)
	}
	if len(names) > 3 {
		return numfmt.Count(len(names)-1) + " others against " + names[0]
	}
	return text.List(names[1:], "and") + " against " + names[0]
}

func (c Comparison) addMeasured(d *page.Document) {
	part := page.Part{Heading: countedHeading}
	if chart := findings.ChangesChart(c.Measured); chart.Rows != nil {
		part.Draw(svg.Intervals(chart))
	}
	if len(c.Measured) == 1 {
		const flips = 10
		r := c.Measured[0]
		answerWith(d, findings.Verdict(r), findings.OtherVerdicts(r))
		d.Tone = findings.Tone(r.Verdict)
		d.Sure = findings.HowSure(r)
		if lead := r.Lead(); lead != nil && lead.Verdict == r.Verdict {
			d.Sure = slices.Insert(d.Sure, 0, "In brackets is the 95% interval.")
		}
		changes := findings.Changes(r)
		changes.Notes = nil // they are above
		part.Add(changes, findings.Flips(r, flips))
		d.Parts = append(d.Parts, part)
		return
	}
	answerWith(d, findings.Tally(c.Measured))
	d.Sure = []string{fmt.Sprintf("The verdicts are corrected for %d comparisons. No set was held against any but the first.", len(c.Measured))}
	sections, each := findings.Comparison(c.Measured), page.Part{Heading: "Each set against the first", IsDetail: true}
	part.Add(sections[0])
	each.Add(sections[1:]...)
	d.Parts = append(d.Parts, part, each)
}

func (c Comparison) addModels(d *page.Document) {
	columns, lead := c.Models, ""
	if len(c.Measured) > 0 {
		lead = "The model: "
	}
	if len(columns) > 2 {
		answerWith(d, lead+leader(columns))
	}
	for i, column := range columns[1:] {
		answerWith(d, fmt.Sprintf(`%sFor "%s", %s`, lead, column.Name, text.Uncapitalised(report.Comparison{columns[0], column}.Verdict())))
		d.Sure = append(d.Sure, columns.NamedControl(i+1, report.ByTitle))
	}
	grounds := "A model's answer is only as good as its settings."
	if columns.Fitted() {
		grounds = report.Premise
	}
	d.Sure = append(d.Sure, columns.HowSure(), grounds)
	part := page.Part{Heading: modelledHeading}
	addComparison(&part, columns)
	d.Parts = append(d.Parts, part)
}

// leader names the column with the most success, if it is clear of all the others.
func leader(columns report.Comparison) string {
	success := func(b engine.Baseline) float64 { return b.Figures.Of(engine.Success).Value }
	best := slices.MaxFunc(columns, func(a, b engine.Baseline) int { return cmp.Compare(success(a), success(b)) })
	for _, other := range columns {
		if other.Result != best.Result && report.ChangeOf(engine.Success, other.Figures, best.Figures).Negligible() {
			return fmt.Sprintf(`Of the %d, "%s" and "%s" have the highest success, with no clear difference between them.`, len(columns), best.Name, other.Name)
		}
	}
	return fmt.Sprintf(`Of the %d, "%s" has the highest success: %s.`, len(columns), best.Name, report.Stated(best.Figures, engine.Success))
}

func addComparison(part *page.Part, columns report.Comparison) {
	part.Draw(outcomeBars(columns))
	part.Add(columns.Sections(report.ByTitle)...)
	for _, column := range columns {
		objectives := report.Objectives(column.Result)
		objectives.Title += ": " + column.Name
		part.Add(objectives)
	}
	if columns.LengthIsFree() {
		part.Draw(svg.Lines(columns.LengthChart(), "◆ is each one's own length."))
	}
}
