package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// leastTold is the weight below which a change is left to the tables.
const leastTold = 0.05

// weight is how much a figure changed: an amount as a share of the larger, and the rest as a share of the tasks that
// fail. A duplicate counts double, since it is harm done and not only work lost.
func (c ModelComparison) weight(row int, figure engine.Figure) float64 {
	if !c.differs(row, figure) || figure.IsCost() && !c.sharesUnit() {
		return 0
	}
	value := func(b engine.Baseline, f engine.Figure) float64 { return b.Source(f).Of(f).Value }
	size, before, after := math.Abs(c.Change(row, figure).Value), c.base(), c.Rows[row]
	failing := max(1-min(value(before, engine.Success), value(after, engine.Success)), size)
	switch figure {
	case engine.Success:
		return size / failing
	case engine.Duplicates:
		return 2 * size / failing
	case engine.SilentWrong, engine.OrphanedWrites:
		return size / failing / 2
	}
	return size / max(value(before, figure), value(after, figure))
}

// mostChanged lists up to two figures besides success that are worth a clause, the weightiest first.
func (c ModelComparison) mostChanged(row int) []engine.Figure {
	all := []engine.Figure{engine.Duplicates, engine.OrphanedWrites, engine.Cost, engine.Seconds}
	if c.isUnderLoad() {
		all = []engine.Figure{engine.Duplicates, engine.Calls, engine.SecondsP95}
	}
	if c.Change(row, engine.Success).Negligible() { // otherwise it mostly mirrors success
		all = append(all, engine.SilentWrong)
	}
	all = slices.DeleteFunc(all, func(f engine.Figure) bool { return c.weight(row, f) < leastTold })
	slices.SortStableFunc(all, func(a, b engine.Figure) int { return cmp.Compare(c.weight(row, b), c.weight(row, a)) })
	if math.Abs(c.weight(row, engine.Cost)-c.weight(row, engine.Seconds)) < leastTold { // time only follows the cost
		all = slices.DeleteFunc(all, func(f engine.Figure) bool { return f == engine.Seconds })
	}
	return all[:min(len(all), 2)]
}

// clause says how one figure moved.
func (c ModelComparison) clause(row int, figure engine.Figure) string {
	before, after, change := c.base().Source(figure), c.Rows[row].Source(figure), c.Change(row, figure)
	verb := "fall"
	if change.Value > 0 {
		verb = "rise"
	}
	switch {
	case figure == engine.Success:
		return c.successClause(row, verb)
	case figure.IsShare():
		return fmt.Sprintf("silent errors %s from %s to %s", verb, Stated(before, figure), Stated(after, figure))
	case slices.Contains(writeFigures, figure):
		count := func(f *engine.Figures) string {
			if f.Of(figure).Value == 0 {
				return "0"
			}
			return "about " + inAThousand(f.Of(figure).Value)
		}
		return fmt.Sprintf("%s %s from %s to %s in 1,000 tasks", strings.ToLower(figure.Title()), verb, count(before), count(after))
	}
	from, to := toldApart(figure, before, after)
	to = strings.TrimPrefix(to, "about ")
	switch figure {
	case engine.Cost:
		return fmt.Sprintf("the cost %ss from %s to %s %s a task", verb, from, to, c.base().Settings.Format(engine.Unit))
	case engine.Calls:
		return fmt.Sprintf("the calls sent %s from %s to %s a task", verb, from, to)
	case engine.SecondsP95:
		return fmt.Sprintf("the p95 time %ss from %s to %s s", verb, from, to)
	}
	return fmt.Sprintf("the time %ss from %s to %s s a task", verb, from, to)
}

func (c ModelComparison) successClause(row int, verb string) string {
	before, after := Stated(c.base().Figures, engine.Success), Stated(c.Rows[row].Figures, engine.Success)
	switch change := c.Change(row, engine.Success); {
	case change.Uncertain && change.Noise && !change.Pending():
		return fmt.Sprintf("the evidence cannot tell whether success differs: %s points%s", change, change.Bracketed())
	case change.Uncertain:
		return fmt.Sprintf("success is %s: %s points%s", after, change, change.Bracketed())
	case change.Noise:
		return fmt.Sprintf("success is %s, within the noise of %s", after, before)
	case change.Negligible(), before == after:
		return "success stays at " + after
	}
	return fmt.Sprintf("success %ss from %s to %s", verb, before, after)
}

// Verdict says how a row stands to the baseline, and leads with what changed most. It starts in lower case.
func (c ModelComparison) Verdict(row int) string {
	figures := append([]engine.Figure{engine.Success}, c.mostChanged(row)...)
	slices.SortStableFunc(figures, func(a, b engine.Figure) int { return cmp.Compare(c.weight(row, b), c.weight(row, a)) })
	return strings.Join(each(figures, func(f engine.Figure) string { return c.clause(row, f) }), "; ") + "."
}

// NamedVerdict is Verdict as a sentence that says which rows it is of.
func (c ModelComparison) NamedVerdict(row int) string {
	const longestName = 40
	from, to := text.ShortenMiddle(c.base().Name, longestName), text.ShortenMiddle(c.Rows[row].Name, longestName)
	if to != Now {
		to = `"` + to + `"`
	}
	return fmt.Sprintf(`From "%s" to %s, %s`, from, to, c.Verdict(row))
}

// best is the row with the most success, other than the baseline.
func (c ModelComparison) best() (best int) {
	success := func(row int) float64 { return numfmt.Tidy(c.Rows[row].Figures.Of(engine.Success).Value) }
	for row := range c.Rows {
		if best == c.Base || row != c.Base && success(row) > success(best) {
			best = row
		}
	}
	return best
}

// summary is the answer of a report, which is of the best row, and then what was changed for it.
func (c ModelComparison) summary() (verdict, changed string) {
	const mostListed = 6
	row := c.best()
	switch {
	case len(c.Rows) > 2:
		verdict = c.standing(row) + " " + c.NamedVerdict(row)
	case c.Rows[row].Name == Now:
		verdict = text.Capitalised(c.Verdict(row))
	default:
		verdict = c.NamedVerdict(row)
	}
	changes := FirstChanges(c.base().Settings, c.Rows[row].Settings, mostListed)
	switch len(Changed(c.base().Settings, c.Rows[row].Settings)) {
	case 0:
		changed = c.Control(row) + "."
	case 1:
		changed = "What changed, and nothing else: " + changes + "."
	default:
		changed = "What changed, all at once: " + changes + "."
	}
	return verdict, changed
}

// standing says how the best row stands among the rest, and no more surely than is known.
func (c ModelComparison) standing(best int) string {
	isAsGood := func(b engine.Baseline) bool {
		return b.Result != c.Rows[best].Result && ChangeOf(engine.Success, b.Figures, c.Rows[best].Figures).Negligible()
	}
	switch {
	case c.Tone(best, engine.Success) != doc.Good:
		return fmt.Sprintf(`None of the %d has clearly more success than "%s".`, len(c.Rows), c.base().Name)
	case c.any(isAsGood):
		return fmt.Sprintf("Of the %d, more than one has about the most success.", len(c.Rows))
	}
	return fmt.Sprintf(`Of the %d, "%s" has the most success.`, len(c.Rows), c.Rows[best].Name)
}

// addTo opens a document with the table, and returns the section with the rest.
func (c ModelComparison) addTo(d *doc.Document) doc.Section {
	columns := c.Columns()
	d.Opening = append(d.Opening, doc.Block{Table: c.Table(columns, false)})
	section := doc.Section{Heading: "The comparison in detail", IsDetail: true}
	section.Draw(outcomeBars(c), "")
	for row, b := range c.Rows {
		details, objectives := c.Details(row, append(columns, engine.Success)...), Objectives(b.Result)
		details.Title = b.Name + ": " + details.Title
		objectives.Title += ": " + b.Name
		section.Add(details, objectives)
	}
	if c.LengthIsFree() {
		section.Draw(c.Pair(c.best()).LengthChart(), "◆ is each one's own length.")
	}
	return section
}

// Pair is the baseline, and then one row.
func (c ModelComparison) Pair(row int) ModelComparison {
	return ModelComparison{Rows: []engine.Baseline{c.base(), c.Rows[row]}}
}
