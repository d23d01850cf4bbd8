package answer

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/text"
)

// A ModelComparison is two results or more side by side, each measured against the first.
type ModelComparison []engine.Baseline

// WithBaselines compares a result's baselines, and then the result as "now".
func WithBaselines(r *engine.Result) ModelComparison {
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

// tables are the whole comparison.
func (c ModelComparison) tables() []doc.Table {
	differ := c.Differences()
	for i := 1; i < len(c); i++ {
		if len(c) > 2 {
			differ.Note("%s", c.NamedControl(i))
		} else {
			differ.Note("%s.", c.Control(i))
		}
	}
	outcomes := c.Outcomes()
	for i := 1; i < len(c) && c.Uncertain(); i++ {
		outcomes.Notes = slices.Insert(outcomes.Notes, i-1, c[i].Name+": "+ModelComparison{c[0], c[i]}.Verdict())
	}
	return []doc.Table{differ, outcomes}
}

// Fitted reports whether any column is.
func (c ModelComparison) Fitted() bool {
	return slices.ContainsFunc(c, func(b engine.Baseline) bool { return b.Figures.Fitted() })
}

func (c ModelComparison) head() []string {
	return append([]string{""}, each(c, func(b engine.Baseline) string { return b.Name })...)
}

// Differences tabulates the settings that differ.
func (c ModelComparison) Differences() doc.Table {
	s := doc.Table{ID: "differences", Title: "Settings that differ", Head: c.head()}
	all := each(c, func(b engine.Baseline) engine.Settings { return b.Settings })
	for _, d := range differencesOf(c...) {
		label := NameOf(d)
		if d.Step != "" {
			label = d.Step + ": " + label
		}
		s.AddRow(0, doc.Warning, append([]string{label}, valuesOf(d, all...)...)...)
	}
	return s
}

func differencesOf(columns ...engine.Baseline) []engine.Difference {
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
func (c ModelComparison) Control(column int) string {
	switch changed := Changed(c[0].Settings, c[column].Settings); len(changed) {
	case 0:
		return "No setting that moves the figures has changed"
	case 1:
		return fmt.Sprintf("A controlled comparison: only %s changed", NameOf(changed[0]))
	default:
		return fmt.Sprintf("Not a controlled comparison: %d settings changed", len(changed))
	}
}

// NamedControl is Control as a sentence that names its column.
func (c ModelComparison) NamedControl(column int) string {
	return c[column].Name + ": " + c.Control(column) + "."
}

// Simulated names the columns that have a figure that is not exact.
func (c ModelComparison) Simulated() (names []string) {
	for _, column := range c {
		if !column.Figures.Exact() || isMixed(column.Figures) {
			names = append(names, column.Name)
		}
	}
	return names
}

// Uncertain reports whether any column is.
func (c ModelComparison) Uncertain() bool {
	return slices.ContainsFunc(c, func(b engine.Baseline) bool { return b.Figures.Uncertain() })
}

// Warnings lists those of the columns, and says whose they are unless all have them.
func (c ModelComparison) Warnings() (warnings []string) {
	owners := map[string][]string{}
	var order []string
	for _, column := range c {
		for _, warning := range Warnings(column.Settings) {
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
		warnings = append(warnings, warning)
	}
	return warnings
}

// Successes writes each column's success, as the table of outcomes does.
func (c ModelComparison) Successes() []string {
	alike := c.alike(engine.Success)
	return each(c, func(b engine.Baseline) string { return alike.of(b.Figures, engine.Success) })
}

// Verdict says in a sentence how success in the last column stands to that in the first.
func (c ModelComparison) Verdict() string {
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
