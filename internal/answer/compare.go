package answer

import (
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
	Ranking  Ranking // of the same sets
	Models   ModelComparison
	Warnings []string // about runs that were not fitted
	Subject  string   // the scenario that the models are pins of, or ""
	Check    *Check   // or nil
}

// Compare leads with what was measured, if anything was.
func Compare(c Compared) doc.Document {
	d := doc.Document{Kind: "Comparison", Title: c.title(), Warnings: slices.Concat(c.Warnings, c.Models.Warnings())}
	if c.Subject != "" && len(c.Measured) == 0 {
		d.Title = c.Subject
	}
	d.Data.JSON = c.data
	if len(c.Measured) > 0 {
		c.addMeasured(&d)
		d.Data.CSV = func() doc.Sheet { return comparisonSheet(c.Measured) }
	}
	if len(c.Models.Rows) > 0 {
		c.addModels(&d)
		d.Data.CSV = func() doc.Sheet { return resultsSheet(c.Models.baseFirst()...) }
		assumed := doc.Section{Heading: assumedHeading, IsDetail: true}
		assumed.Add(SettingsTable("Settings of "+c.Models.base().Name, c.Models.base().Settings))
		d.Sections = append(d.Sections, assumed)
	}
	c.Check.addTo(&d)
	return withGlossary(d)
}

func (c Compared) title() string {
	var names []string
	for _, column := range c.Models.baseFirst() {
		names = append(names, column.Name)
	}
	if len(c.Measured) > 0 {
		names = []string{c.Measured[0].Against}
	}
	for _, r := range c.Measured {
		names = append(names, r.Name)
	}
	if c.isRanked() {
		return numfmt.Count(len(names)) + " sets of runs"
	}
	if len(names) > 3 {
		return numfmt.Count(len(names)-1) + " others against " + names[0]
	}
	return text.List(names[1:], "and") + " against " + names[0]
}

// isRanked is false of a check, which is against the first.
func (c Compared) isRanked() bool { return c.Check == nil && c.Ranking.Leads() }

func (c Compared) addMeasured(d *doc.Document) {
	section := doc.Section{Heading: countedHeading}
	if chart := ChangesChart(c.Measured); chart.Rows != nil {
		section.Draw(chart, "")
	}
	if len(c.Measured) == 1 {
		const flips = 10
		r := c.Measured[0]
		d.Say(ComparisonVerdict(r), otherVerdicts(r))
		if r.Verdict == analysis.Undecided && c.Check == nil && r.Price != nil && !r.GainMayBeUndone() {
			d.Say(c.Ranking.chooseOnCost())
		}
		d.Tone = ComparisonTone(r.Verdict)
		d.Caveats = howSureOfComparison(r)
		if lead := r.Lead(); lead != nil && lead.Verdict == r.Verdict {
			d.Caveats = slices.Insert(d.Caveats, 0, "In brackets is the 95% interval.")
		}
		section.Add(ChangesTable(r), FlipsTable(r, flips))
		d.Sections = append(d.Sections, section)
		return
	}
	d.Caveats = []string{fmt.Sprintf("The verdicts are corrected for %d comparisons.", len(c.Measured))}
	section.Add(againstTheFirst(c.Measured))
	if c.isRanked() {
		const fewSets = 4
		d.Say(c.Ranking.Verdict())
		d.Opening = []doc.Block{{Table: c.Ranking.Table()}}
		section.IsDetail = len(c.Ranking.Rows) > fewSets
		if c.Ranking.Unit != "" {
			d.Caveats = append(d.Caveats, `Costs, and "beaten on both", are as counted, with no test.`)
		}
	} else {
		d.Say(tallyOfSets(c.Measured))
	}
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
	models := c.Models.withoutRepeatedNow()
	verdict, changed := models.summary()
	if len(c.Measured) > 0 {
		verdict = "In the model, " + text.Uncapitalised(verdict)
	}
	d.Say(verdict, changed)
	grounds := "A model's answer is only as good as its settings."
	if models.any(func(b engine.Baseline) bool { return b.Figures.Fitted() }) {
		grounds = Premise
	}
	d.Caveats = append(d.Caveats, models.howSure(), grounds)
	d.Sections = append(d.Sections, models.addTo(d))
}
