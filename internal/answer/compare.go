package answer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// Compared is sets of runs, models, or both.
type Compared struct {
	Measured []analysis.Comparison
	Models   ModelComparison
	Warnings []string // about runs that were not fitted
	Subject  string   // the scenario that the models are pins of, or ""
	Check    *Check   // or nil
}

// Compare leads with what was measured, if anything was.
func Compare(c Compared) doc.Document {
	d := doc.Document{Kind: "Comparison", Title: c.title(), Warnings: slices.Concat(c.Warnings, c.Models.Warnings())}
	if c.Subject != "" && len(c.Measured) == 0 {
		d.Title = c.Subject + ": " + d.Title
	}
	d.Data.JSON = func() doc.JSON { return comparisonData(c.Models, c.Measured, c.Check.data()) }
	if len(c.Measured) > 0 {
		c.addMeasured(&d)
		d.Data.CSV = func() doc.Sheet { return comparisonSheet(c.Measured) }
	}
	if len(c.Models) > 0 {
		c.addModels(&d)
		d.Data.CSV = func() doc.Sheet { return resultsSheet(c.Models...) }
		assumed := doc.Section{Heading: assumedHeading, IsDetail: true}
		assumed.Add(SettingsTable("Settings of "+c.Models[0].Name, c.Models[0].Settings))
		d.Sections = append(d.Sections, assumed)
	}
	c.Check.addTo(&d)
	return withGlossary(d)
}

func (c Compared) title() string {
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

func (c Compared) addMeasured(d *doc.Document) {
	section := doc.Section{Heading: countedHeading}
	if chart := ChangesChart(c.Measured); chart.Rows != nil {
		section.Draw(chart, "")
	}
	if len(c.Measured) == 1 {
		const flips = 10
		r := c.Measured[0]
		d.Say(ComparisonVerdict(r), otherVerdicts(r))
		d.Tone = ComparisonTone(r.Verdict)
		d.Caveats = howSureOfComparison(r)
		if lead := r.Lead(); lead != nil && lead.Verdict == r.Verdict {
			d.Caveats = slices.Insert(d.Caveats, 0, "In brackets is the 95% interval.")
		}
		section.Add(ChangesTable(r), FlipsTable(r, flips))
		d.Sections = append(d.Sections, section)
		return
	}
	d.Say(tallyOfSets(c.Measured))
	d.Caveats = []string{fmt.Sprintf("The verdicts are corrected for %d comparisons. No set was held against any but the first.", len(c.Measured))}
	section.Add(standings(c.Measured))
	const flips = 2
	each := doc.Section{Heading: "Each set against the first", IsDetail: true}
	for _, r := range c.Measured {
		changes := ChangesTable(r)
		changes.Title = ComparisonVerdict(r)
		each.Add(changes, FlipsTable(r, flips))
	}
	d.Sections = append(d.Sections, section, each)
}

func (c Compared) addModels(d *doc.Document) {
	columns, lead := c.Models, ""
	if len(c.Measured) > 0 {
		lead = "The model: "
	}
	if len(columns) > 2 {
		d.Say(lead + leader(columns))
	}
	for i, column := range columns[1:] {
		d.Say(fmt.Sprintf(`%sFor "%s", %s`, lead, column.Name, text.Uncapitalised(ModelComparison{columns[0], column}.Verdict())))
		d.Caveats = append(d.Caveats, columns.NamedControl(i+1))
	}
	grounds := "A model's answer is only as good as its settings."
	if columns.Fitted() {
		grounds = Premise
	}
	d.Caveats = append(d.Caveats, columns.HowSure(), grounds)
	section := doc.Section{Heading: modelledHeading}
	addComparison(&section, columns)
	d.Sections = append(d.Sections, section)
}

// leader names the column with the most success, if it is clear of all the others.
func leader(columns ModelComparison) string {
	success := func(b engine.Baseline) float64 { return b.Figures.Of(engine.Success).Value }
	best := slices.MaxFunc(columns, func(a, b engine.Baseline) int { return cmp.Compare(success(a), success(b)) })
	for _, other := range columns {
		if other.Result != best.Result && ChangeOf(engine.Success, other.Figures, best.Figures).Negligible() {
			return fmt.Sprintf(`Of the %d, "%s" and "%s" have the highest success, with no clear difference between them.`, len(columns), best.Name, other.Name)
		}
	}
	return fmt.Sprintf(`Of the %d, "%s" has the highest success: %s.`, len(columns), best.Name, Stated(best.Figures, engine.Success))
}

func addComparison(section *doc.Section, columns ModelComparison) {
	section.Draw(outcomeBars(columns), "")
	section.Add(columns.tables()...)
	for _, column := range columns {
		objectives := Objectives(column.Result)
		objectives.Title += ": " + column.Name
		section.Add(objectives)
	}
	if columns.LengthIsFree() {
		section.Draw(columns.LengthChart(), "◆ is each one's own length.")
	}
}
