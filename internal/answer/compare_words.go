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

// mostChanged lists the figures besides success that are worth a clause: any duplicates, and the weightiest others, up to two in all.
func (c ModelComparison) mostChanged(row int) []engine.Figure {
	all := []engine.Figure{engine.OrphanedWrites, engine.Cost, c.time()}
	if c.isUnderLoad() {
		all = []engine.Figure{engine.Calls, c.time()}
	}
	if c.Change(row, engine.Success).Negligible() { // otherwise it mostly mirrors success
		all = append(all, engine.SilentWrong)
	}
	slices.SortStableFunc(all, func(a, b engine.Figure) int { return cmp.Compare(c.weight(row, b), c.weight(row, a)) })
	all = slices.DeleteFunc(slices.Insert(all, 0, engine.Duplicates), func(f engine.Figure) bool { return c.weight(row, f) < leastTold || c.repeats(row, f) })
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
		what := strings.ToLower(figure.Title())
		if figure == engine.Duplicates {
			what += " of " + cmp.Or(c.base().Settings.BlindWritesInWords(), c.Rows[row].Settings.BlindWritesInWords())
		}
		return fmt.Sprintf("%s %s from %s to %s in 1,000 tasks", what, verb, count(before), count(after))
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
	return fmt.Sprintf("From %s to %s, %s", c.called(c.Base), c.called(row), c.Verdict(row))
}

// Subject is the row to speak of: the present settings if no pin has them, and otherwise the one with the most success.
func (c ModelComparison) Subject() (best int) {
	c = c.withoutRepeatedNow()
	if last := len(c.Rows) - 1; c.Rows[last].Name == Now {
		return last
	}
	success := func(row int) float64 { return numfmt.Tidy(c.Rows[row].Figures.Of(engine.Success).Value) }
	for row := range c.Rows {
		if best == c.Base || row != c.Base && success(row) > success(best) {
			best = row
		}
	}
	return best
}

// summary is the answer of a report, and then what was changed for it.
func (c ModelComparison) summary() (verdict, changed string) {
	const mostListed = 6
	row := c.Subject()
	from, to := c.base().Settings, c.Rows[row].Settings
	switch changes := FirstChanges(from, to, mostListed); len(Changed(from, to)) {
	case 0:
		changed = c.Control(row) + "."
	case 1:
		changed = "What changed, and nothing else: " + changes + "."
	default:
		changed = "What changed, all at once: " + changes + "."
	}
	switch isNow := c.Rows[row].Name == Now; {
	case len(c.Rows) == 2 && isNow:
		return text.Capitalised(c.Verdict(row)), changed
	case len(c.Rows) == 2, isNow:
		return c.NamedVerdict(row), changed
	case c.Tone(row, engine.Success) != doc.Good:
		return fmt.Sprintf("None has clearly more success than %s. %s", c.called(c.Base), c.NamedVerdict(row)), changed
	case len(Changed(from, to)) <= 2: // the change says more than a name does
		return fmt.Sprintf("With %s, %s", FirstChanges(from, to, 2), c.Verdict(row)), c.standing(row)
	}
	return c.NamedVerdict(row), c.standing(row) + " " + changed
}

// standing says that a row is the best, and no more surely than is known.
func (c ModelComparison) standing(best int) string {
	isAsGood := func(b engine.Baseline) bool {
		return b.Result != c.Rows[best].Result && ChangeOf(engine.Success, b.Figures, c.Rows[best].Figures).Negligible()
	}
	how := "has the most success"
	if c.any(isAsGood) {
		how = "ties for the most success"
	}
	return fmt.Sprintf("That is %s, which %s of the %d.", c.called(best), how, len(c.Rows))
}

// addTo opens a document with the table, and returns the section with the rest.
func (c ModelComparison) addTo(d *doc.Document) doc.Section {
	columns := c.Columns()
	d.Opening = append(d.Opening, doc.Block{Table: c.Table(columns, false)})
	section := doc.Section{Heading: "The comparison in detail", IsDetail: true}
	section.Draw(outcomeBars(c), "")
	for row, b := range c.Rows {
		details, objectives := c.Details(row, append(columns, engine.Success)...), Objectives(b.Result)
		details.Title = c.shortName(row) + ": " + details.Title
		objectives.Title += ": " + b.Name
		section.Add(details, objectives)
	}
	if c.LengthIsFree() {
		section.Draw(c.Pair(c.Subject()).LengthChart(), "◆ is each one's own length.")
	}
	return section
}

// Pair is the baseline and then one row, unless that is the same, under their short names.
func (c ModelComparison) Pair(row int) ModelComparison {
	short := func(row int) engine.Baseline {
		return engine.Baseline{Name: c.shortName(row), Result: c.Rows[row].Result}
	}
	return ModelComparison{Rows: each(slices.Compact([]int{c.Base, row}), short)}
}
