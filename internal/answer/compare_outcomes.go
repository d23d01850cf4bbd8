package answer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/text"
)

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
		s.Add(c.values(figure, changes)...)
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
