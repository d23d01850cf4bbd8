package answer

import (
	"fmt"
	"slices"
	"strings"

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
		cells := append([]string{label}, ValuesOf(d, all...)...)
		s.Rows = append(s.Rows, doc.Row{Cells: cells, Tone: doc.Warning, CellTones: slices.Repeat([]doc.Tone{doc.Accent}, len(cells))})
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

// Outcomes tabulates the figures, but for any that are to be left out.
func (c ModelComparison) Outcomes(leftOut ...engine.Figure) doc.Table {
	s := doc.Table{ID: "outcomes", Title: "Outcomes, cost and time", Head: c.head()}
	priced := slices.ContainsFunc(c, func(column engine.Baseline) bool {
		return column.Settings.Get(engine.LossWrong)+column.Settings.Get(engine.LossGivenUp) > 0
	})
	timed := slices.ContainsFunc(c, func(column engine.Baseline) bool { return column.Settings.Timed() })
	noise := false
	for _, figure := range c.figures() {
		if figure == engine.TotalCost && !priced || figure.IsTime() && !timed || slices.Contains(leftOut, figure) {
			continue
		}
		changes := each(c, func(column engine.Baseline) Change {
			return ChangeOf(figure, c[0].Source(figure), column.Source(figure))
		})
		noise = noise || slices.ContainsFunc(changes, func(change Change) bool { return change.Noise && !change.Uncertain })
		tones := append([]doc.Tone{doc.Plain, doc.Plain}, each(changes[1:], Change.Tone)...)
		s.Rows = append(s.Rows, doc.Row{Cells: c.values(figure, changes), CellTones: tones})
		if ranges := c.ranges(figure, changes); c.Uncertain() && strings.Join(ranges[1:], "") != "" {
			s.AddRow(0, doc.Muted, ranges...)
		}
	}
	s.Rows = append(s.Rows, c.storms()...)
	for _, column := range c {
		if isOverloaded(column.Figures) {
			s.Note("%s: %s", column.Name, column.Figures.Load().Overload)
		}
	}
	s.Note("%s", c.howToRead(noise))
	return s
}

// figures has the p95 time too where it has an objective.
func (c ModelComparison) figures() []engine.Figure {
	all := figuresToCompare(each(c, func(b engine.Baseline) *engine.Figures { return b.Figures })...)
	hasObjective := slices.ContainsFunc(c, func(b engine.Baseline) bool { return b.Settings.Get(engine.SLOSecondsP95) != engine.Unset })
	if hasObjective && !slices.Contains(all, engine.SecondsP95) {
		return slices.Concat(all, []engine.Figure{engine.SecondsP95})
	}
	return all
}

// storms is a row if any column has one.
func (c ModelComparison) storms() []doc.Row {
	row, total := doc.Row{Cells: []string{"Runs with a storm"}}, 0
	for _, column := range c {
		cell := "-"
		if l := column.Figures.Load(); l != nil && !l.Partial {
			cell = fmt.Sprintf("%d of %d", l.Storms(), len(l.Runs))
			total += l.Storms()
		}
		row.Cells = append(row.Cells, cell)
	}
	if total == 0 {
		return nil
	}
	return []doc.Row{row}
}

func (c ModelComparison) sharesUnit() bool {
	first := c[0].Settings.Format(engine.Unit)
	return !slices.ContainsFunc(c, func(b engine.Baseline) bool { return !strings.EqualFold(b.Settings.Format(engine.Unit), first) })
}

// values is a figure's row. A cost has its unit in the label or, where they differ, in each cell.
func (c ModelComparison) values(figure engine.Figure, changes []Change) []string {
	alike, cells := c.alike(figure), []string{figure.Title()}
	if figure == engine.Cost && c.sharesUnit() {
		cells[0] = withUnit(figure, c[0].Settings)
	}
	for i, column := range c {
		e := column.Source(figure).Of(figure)
		cell := alike.estimate(e)
		switch {
		case figure.IsCost() && !c.sharesUnit():
			cell = Format(figure, e) + " " + column.Settings.Format(engine.Unit)
		case column.Figures.Uncertain():
			cell = alike.Value(e.Value)
		}
		if i > 0 {
			cell = fmt.Sprintf("%s %8s", cell, "("+changes[i].in(alike.Column)+")")
		}
		cells = append(cells, cell)
	}
	return cells
}

// ranges is the row below a figure's.
func (c ModelComparison) ranges(figure engine.Figure, changes []Change) []string {
	alike, cells := c.alike(figure), []string{"95% range"}
	for i, column := range c {
		cell := ""
		if column.Figures.Uncertain() {
			cell = RangeOf(column.Source(figure), figure)
		}
		if ofChange := changes[i].rangeIn(alike.Column); i > 0 && ofChange != "" {
			cell = strings.TrimSpace(cell + " (" + ofChange + ")")
		}
		cells = append(cells, cell)
	}
	return cells
}

func (c ModelComparison) sharesArrivals() bool {
	first := c[0].Settings
	return !slices.ContainsFunc(c, func(b engine.Baseline) bool {
		return b.Figures.Load() == nil || b.Settings.Get(engine.Arrivals) != first.Get(engine.Arrivals) || b.Settings.Get(engine.Seed) != first.Get(engine.Seed)
	})
}

// HowSure says what is exact in the columns.
func (c ModelComparison) HowSure() string {
	simulated := c.Simulated()
	switch {
	case c.Uncertain() && simulated != nil:
		return "Changes are taken draw by draw. Simulated: " + text.List(simulated, "and") + "."
	case c.Uncertain():
		return "Changes are taken draw by draw."
	case simulated == nil && slices.Contains(c.figures(), engine.SecondsP95):
		return "The p95 time is simulated, and the other figures are exact."
	case slices.ContainsFunc(c, func(b engine.Baseline) bool { return isMixed(b.Figures) }):
		return "Figures with ±, the 95% interval, are simulated; the others are exact."
	case simulated != nil:
		return "Simulated, with 95% intervals: " + text.List(simulated, "and") + "."
	}
	return "All figures are exact."
}

func (c ModelComparison) howToRead(noise bool) string {
	var sentences []string
	if len(c) > 1 {
		sentences = append(sentences, "In brackets: against the first column, in points for a share.")
	}
	sentences = append(sentences, c.HowSure())
	if len(c) > 1 && c.sharesArrivals() {
		sentences = append(sentences, "The columns have the same arrivals and seeds.")
	}
	if noise {
		sentences = append(sentences, `"noise" is a difference within the noise of the simulation.`)
	}
	if !c.sharesUnit() {
		sentences = append(sentences, "Costs in different units are not subtracted.")
	}
	return strings.Join(sentences, " ")
}

// alike gives all shares the same decimals. An amount has its own, since their units differ.
func (c ModelComparison) alike(figure engine.Figure) column {
	var estimates []engine.Estimate
	for _, other := range slices.Concat(comparedFigures, loadFigures) {
		if other == figure || other.IsShare() && figure.IsShare() {
			estimates = append(estimates, each(c, func(b engine.Baseline) engine.Estimate { return b.Source(other).Of(other) })...)
		}
	}
	return columnOf(figure, estimates...)
}

// NameOf names a setting that differs, as its slider does.
func NameOf(d engine.Difference) string {
	if k, err := engine.ParseKey(d.Name); err == nil {
		return titleOf(k)
	}
	return d.Name
}

// ValuesOf writes the setting in each of the settings that were compared. On the
// sliders, a step with no value of its own shows the chain's, and so it does here.
func ValuesOf(d engine.Difference, all ...engine.Settings) []string {
	k, err := engine.ParseKey(d.Name)
	if d.Step == "" && err == nil && k == engine.Checkpoint {
		return each(d.Values, Spacing)
	}
	if d.Step == "" || err != nil || !k.Info().PerStep {
		return d.Values
	}
	values := slices.Clone(d.Values)
	for i, s := range all {
		if values[i] == "-" && hasStep(s, d.Step) && !slices.Contains(d.Values, s.Format(k)) {
			values[i] = s.Format(k)
		}
	}
	return values
}

// hasStep takes a chain with no named steps to have any step, since they are all alike.
func hasStep(s engine.Settings, name string) bool {
	steps := s.NamedSteps()
	return steps == nil || slices.ContainsFunc(steps, func(step engine.Step) bool { return text.Fold(step.Name) == text.Fold(name) })
}
