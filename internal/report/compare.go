package report

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
)

// A Comparison is two results or more side by side, each measured against the first.
type Comparison []engine.Baseline

// WithBaselines compares a result's baselines, and then the result as "now".
func WithBaselines(r *engine.Result) Comparison {
	return append(slices.Clone(r.Baselines), engine.Baseline{Name: "now", Result: r})
}

var comparedFigures = []engine.Figure{
	engine.Success, engine.SilentWrong, engine.GivenUp, engine.ZeroRecovery,
	engine.Attempts, engine.Cost, engine.CostPerSuccess, engine.RecoveryCost, engine.TotalCost, engine.Seconds,
}

var loadFigures = []engine.Figure{engine.SecondsP95, engine.Calls, engine.RefusedCalls}

// figuresToCompare has more where any is under load.
func figuresToCompare(all ...*engine.Figures) []engine.Figure {
	if !slices.ContainsFunc(all, func(f *engine.Figures) bool { return f.Load() != nil }) {
		return comparedFigures
	}
	return slices.Concat(comparedFigures, loadFigures)
}

// Sections are the whole comparison, as it is printed.
func (c Comparison) Sections(naming Naming) []Section {
	differ := c.Differences(naming)
	for i := 1; i < len(c); i++ {
		if len(c) > 2 {
			differ.Note("%s", c.NamedControl(i, naming))
		} else {
			differ.Note("%s.", c.Control(i, naming))
		}
	}
	outcomes := c.Outcomes()
	for i := 1; i < len(c) && c.Uncertain(); i++ {
		outcomes.Notes = slices.Insert(outcomes.Notes, i-1, c[i].Name+": "+Comparison{c[0], c[i]}.Verdict())
	}
	return []Section{differ, outcomes}
}

// Standalone is Sections with the columns' warnings, for a comparison that no report of one of them comes before.
func (c Comparison) Standalone() []Section {
	sections := c.Sections(ByKey)
	if c.Fitted() {
		sections[len(sections)-1].Note(Premise)
	}
	return append(sections, c.Warnings())
}

// Fitted reports whether any column is.
func (c Comparison) Fitted() bool {
	return slices.ContainsFunc(c, func(b engine.Baseline) bool { return b.Figures.Fitted() })
}

func (c Comparison) head() []string {
	return append([]string{""}, each(c, func(b engine.Baseline) string { return b.Name })...)
}

// Differences tabulates the settings that differ.
func (c Comparison) Differences(naming Naming) Section {
	s := Section{ID: "differences", Title: "Settings that differ", Head: c.head()}
	all := each(c, func(b engine.Baseline) engine.Settings { return b.Settings })
	for _, d := range differences(c...) {
		label := naming.Of(d)
		if d.Step != "" {
			label = d.Step + ": " + label
		}
		s.addBar(0, Warning, append([]string{label}, naming.Values(d, all...)...)...)
	}
	return s
}

func differences(columns ...engine.Baseline) []engine.Difference {
	var all []engine.Settings
	for _, c := range columns {
		all = append(all, c.Settings)
	}
	return engine.Differences(all...)
}

// Changed lists the settings that differ and can move the figures.
func Changed(a, b engine.Settings) []engine.Difference {
	return slices.DeleteFunc(engine.Differences(a, b), func(d engine.Difference) bool { return d.Moot })
}

// Control says whether a column differs from the first in just one setting.
func (c Comparison) Control(column int, naming Naming) string {
	switch changed := Changed(c[0].Settings, c[column].Settings); len(changed) {
	case 0:
		return "No setting that moves the figures has changed"
	case 1:
		return fmt.Sprintf("A controlled comparison: only %s changed", naming.Of(changed[0]))
	default:
		return fmt.Sprintf("Not a controlled comparison: %d settings changed", len(changed))
	}
}

// NamedControl is Control as a sentence that names its column.
func (c Comparison) NamedControl(column int, naming Naming) string {
	return c[column].Name + ": " + c.Control(column, naming) + "."
}

// Simulated names the columns that have a figure that is not exact.
func (c Comparison) Simulated() (names []string) {
	for _, column := range c {
		if !column.Figures.Exact() || isMixed(column.Figures) {
			names = append(names, column.Name)
		}
	}
	return names
}

// Uncertain reports whether any column is.
func (c Comparison) Uncertain() bool {
	return slices.ContainsFunc(c, func(b engine.Baseline) bool { return b.Figures.Uncertain() })
}

// Warnings lists those of the columns, and says whose they are unless all have them.
func (c Comparison) Warnings() Section {
	s := Section{ID: "warnings", Title: "Warnings"}
	owners := map[string][]string{}
	var order []string
	for _, column := range c {
		for _, warning := range Warnings(column.Settings).Notes {
			if owners[warning] == nil {
				order = append(order, warning)
			}
			owners[warning] = append(owners[warning], column.Name)
		}
	}
	for _, warning := range order {
		if names := owners[warning]; len(names) < len(c) {
			warning = text.List(names, "and") + ": " + warning
		}
		s.Note("%s", warning)
	}
	return s
}

// Successes writes each column's success, as the table of outcomes does.
func (c Comparison) Successes() []string {
	alike := c.alike(engine.Success)
	return each(c, func(b engine.Baseline) string { return alike.of(b.Figures, engine.Success) })
}

// Verdict says in a sentence how success in the last column stands to that in the first.
func (c Comparison) Verdict() string {
	first, last := c[0], c[len(c)-1]
	success := func(b engine.Baseline) string { return Stated(b.Figures, engine.Success) }
	change := ChangeOf(engine.Success, first.Figures, last.Figures)
	stands := fmt.Sprintf("%s points against", change)
	switch {
	case change.Uncertain && change.Noise && !change.Pending():
		return fmt.Sprintf("The evidence cannot tell whether success differs from %s: %s points%s.", first.Name, change, change.Bracketed())
	case change.Uncertain:
		return fmt.Sprintf("Success is %s: %s points%s against %s.", success(last), change, change.Bracketed(), first.Name)
	case change.Noise:
		stands = "within the noise of"
	case change.Negligible():
		stands = "no different from"
	}
	return fmt.Sprintf("Success is %s, %s %s (%s).", success(last), stands, first.Name, success(first))
}
