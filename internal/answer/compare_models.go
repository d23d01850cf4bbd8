package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// A ModelComparison is results side by side, each measured against one of them.
type ModelComparison struct {
	Rows    []engine.Baseline
	Base    int
	ArePins bool // the rows are numbered as on screen, so a long caption can give way to its number
}

// Now names the present settings among their pins.
const Now = "now"

// WithBaselines compares a result's baselines and then the result itself, against the baseline at that place.
func WithBaselines(r *engine.Result, base int) ModelComparison {
	return ModelComparison{append(slices.Clone(r.Baselines), engine.Baseline{Name: Now, Result: r}), base, true}
}

func (c ModelComparison) base() engine.Baseline { return c.Rows[c.Base] }

const longestName = 28

func (c ModelComparison) shortName(row int) string {
	name := c.Rows[row].Name
	if c.ArePins && utf8.RuneCountInString(name) > longestName {
		return fmt.Sprint("pin ", row+1)
	}
	return text.ShortenMiddle(name, longestName)
}

// called names a row in a sentence.
func (c ModelComparison) called(row int) string {
	name := c.shortName(row)
	if name == Now || c.ArePins && name != c.Rows[row].Name {
		return name
	}
	return `"` + name + `"`
}

func (c ModelComparison) any(test func(engine.Baseline) bool) bool {
	return slices.ContainsFunc(c.Rows, test)
}

func (c ModelComparison) uncertain() bool {
	return c.any(func(b engine.Baseline) bool { return b.Figures.Uncertain() })
}

// baseFirst is the order of JSON and CSV.
func (c ModelComparison) baseFirst() []engine.Baseline {
	if len(c.Rows) == 0 {
		return nil
	}
	return slices.Concat(c.Rows[c.Base:c.Base+1], c.Rows[:c.Base], c.Rows[c.Base+1:])
}

// withoutRepeatedNow leaves out the present settings where they are those of a pin, unless nothing would be left to compare.
func (c ModelComparison) withoutRepeatedNow() ModelComparison {
	last := len(c.Rows) - 1
	isSame := func(b engine.Baseline) bool { return b.Settings.Equal(c.Rows[last].Settings) }
	if last > 1 && c.Rows[last].Name == Now && slices.ContainsFunc(c.Rows[:last], isSame) {
		c.Rows = c.Rows[:last]
	}
	return c
}

// Change is that of a figure from the baseline to a row.
func (c ModelComparison) Change(row int, figure engine.Figure) Change {
	return ChangeOf(figure, c.base().Source(figure), c.Rows[row].Source(figure))
}

var (
	comparedFigures = []engine.Figure{
		engine.Success, engine.SilentWrong, engine.GivenUp, engine.ZeroRecovery,
		engine.Attempts, engine.Cost, engine.CostPerSuccess, engine.RecoveryCost, engine.TotalCost, engine.Seconds,
	}
	loadFigures  = []engine.Figure{engine.SecondsP95, engine.Calls, engine.RefusedCalls}
	writeFigures = []engine.Figure{engine.Duplicates, engine.OrphanedWrites}
)

// figuresToCompare are those of JSON, which has more where any is under load.
func figuresToCompare(all ...*engine.Figures) []engine.Figure {
	if !slices.ContainsFunc(all, func(f *engine.Figures) bool { return f.Load() != nil }) {
		return comparedFigures
	}
	return slices.Concat(comparedFigures, loadFigures)
}

func (c ModelComparison) isUnderLoad() bool {
	return c.any(func(b engine.Baseline) bool { return b.Figures.Load() != nil })
}

// applies is false for a figure of time, losses or load that no row has a use for.
func (c ModelComparison) applies(figure engine.Figure) bool {
	switch {
	case figure.IsTime() && !c.any(func(b engine.Baseline) bool { return b.Settings.Timed() }):
		return false
	case figure == engine.TotalCost:
		return c.any(func(b engine.Baseline) bool { return pricesLosses(b.Settings) })
	case figure == engine.SecondsP95 && c.any(func(b engine.Baseline) bool { return b.Settings.Get(engine.SLOSecondsP95) != engine.Unset }):
		return true
	case slices.Contains(loadFigures, figure):
		return c.isUnderLoad()
	}
	return true
}

// time is the p95 where that applies, and otherwise the mean.
func (c ModelComparison) time() engine.Figure {
	if c.applies(engine.SecondsP95) {
		return engine.SecondsP95
	}
	return engine.Seconds
}

// differs reports whether a row's figure is clearly not the baseline's, also as it is written.
func (c ModelComparison) differs(row int, figure engine.Figure) bool {
	if figure.IsCost() && !c.sharesUnit() {
		return c.applies(figure)
	}
	write := c.writer(figure, true)
	return c.applies(figure) && !c.Change(row, figure).Negligible() && write(c.Rows[row]) != write(c.base())
}

// Tone is good or bad where a row's figure differs, and otherwise plain.
func (c ModelComparison) Tone(row int, figure engine.Figure) doc.Tone {
	if !c.differs(row, figure) {
		return doc.Plain
	}
	return toneIfClear(c.Change(row, figure))
}

func (c ModelComparison) sharesUnit() bool {
	unit := c.base().Settings.Format(engine.Unit)
	return !c.any(func(b engine.Baseline) bool { return !strings.EqualFold(b.Settings.Format(engine.Unit), unit) })
}

// alike gives all shares the same decimals. An amount has its own, since their units differ.
func (c ModelComparison) alike(figure engine.Figure) column {
	figures := []engine.Figure{figure}
	if figure.IsShare() {
		figures = append(figures, engine.Success, engine.SilentWrong, engine.GivenUp)
	}
	var estimates []engine.Estimate
	for _, f := range figures {
		estimates = append(estimates, each(c.Rows, func(b engine.Baseline) engine.Estimate { return b.Source(f).Of(f) })...)
	}
	return columnOf(figure, estimates...)
}

// writer writes a figure alike for all rows. In brief, a sign stands for the margin or the range.
func (c ModelComparison) writer(figure engine.Figure, inBrief bool) func(engine.Baseline) string {
	alike, sharesUnit := c.alike(figure), c.sharesUnit()
	return func(b engine.Baseline) string {
		source := b.Source(figure)
		e := source.Of(figure)
		written := alike.Value(e.Value)
		switch {
		case slices.Contains(writeFigures, figure) && (inBrief || e.Value == 0):
			written = inAThousand(e.Value)
		case slices.Contains(writeFigures, figure):
			written = inAThousand(e.Value) + " ±" + inAThousand(e.Margin())
		case figure.IsCost() && !sharesUnit:
			written = figure.Format(e.Value) + " " + b.Settings.Format(engine.Unit)
		case !inBrief:
			written = alike.of(source, figure)
		}
		if inBrief && e.Value != 0 && (source.Uncertain() || e.Basis != stats.Exact) {
			return "≈" + written
		}
		return written
	}
}

var briefHeadings = map[engine.Figure]string{engine.SilentWrong: "silent", engine.Cost: "cost", engine.SecondsP95: "p95 s", engine.TotalCost: "with losses"}

// heading is a figure's name over a column.
func (c ModelComparison) heading(figure engine.Figure) string {
	switch {
	case slices.Contains(writeFigures, figure):
		return strings.ToLower(figure.Title()) + " in 1,000"
	case figure == engine.Calls:
		return "calls sent"
	case figure == engine.Cost && c.sharesUnit():
		return "cost (" + c.base().Settings.Format(engine.Unit) + ")"
	}
	return strings.ToLower(figure.Title())
}

// Columns are the main figures besides success in which some row differs from the baseline, the most telling first.
func (c ModelComparison) Columns() []engine.Figure {
	all := []engine.Figure{engine.Duplicates, engine.Calls, engine.Cost, c.time(), engine.SilentWrong, engine.GivenUp, engine.TotalCost}
	return slices.DeleteFunc(all, func(figure engine.Figure) bool {
		for row := range c.Rows {
			if c.differs(row, figure) && !c.repeats(row, figure) {
				return false
			}
		}
		return true
	})
}

// Table has each row's success, its change in points and those figures.
func (c ModelComparison) Table(columns []engine.Figure, inBrief bool) doc.Table {
	s := doc.Table{ID: "outcomes", Title: "Against " + c.called(c.Base), Head: []string{"", "success", "points"}, Bars: true, Wraps: true}
	for _, figure := range columns {
		heading := c.heading(figure)
		if inBrief {
			heading = cmp.Or(briefHeadings[figure], heading)
		}
		s.Head = append(s.Head, heading)
	}
	success, points := c.writer(engine.Success, inBrief), c.alike(engine.Success).Column
	for i, b := range c.Rows {
		change := c.Change(i, engine.Success)
		row := doc.Row{Cells: []string{b.Name, success(b), change.in(points)}, Bar: b.Figures.Of(engine.Success).Value, Tone: doc.Good}
		if ofChange := change.rangeIn(points); change.Uncertain && !inBrief && ofChange != "" {
			row.Cells[2] += " (" + ofChange + ")"
		}
		if i == c.Base {
			row.Cells[2] = ""
		}
		if c.ArePins && len(c.Rows) > 2 && b.Name != Now {
			row.Cells[0] = fmt.Sprint(i+1, ". ", b.Name)
		}
		row.CellTones = []doc.Tone{doc.Plain, doc.Plain, cmp.Or(c.Tone(i, engine.Success), doc.Muted)}
		s.Rows = append(s.Rows, row)
	}
	for _, figure := range columns {
		write := c.writer(figure, inBrief)
		for i, b := range c.Rows {
			s.Rows[i].Cells = append(s.Rows[i].Cells, write(b))
			s.Rows[i].CellTones = append(s.Rows[i].CellTones, c.Tone(i, figure))
		}
	}
	return s
}

// Details sets a row beside the baseline: the settings that differ, and the figures that do, but for those left out.
func (c ModelComparison) Details(row int, leftOut ...engine.Figure) doc.Table {
	base, other := c.base(), c.Rows[row]
	s := doc.Table{ID: "differences", Title: c.Control(row), Head: []string{"", c.shortName(c.Base), c.shortName(row), "change"}}
	if row == c.Base {
		return s
	}

	for _, d := range differencesOf(base, other) {
		s.AddRow(0, doc.Accent, append([]string{nameWithStep(d)}, ValuesOf(d, base.Settings, other.Settings)...)...)
	}
	for _, figure := range slices.Concat(comparedFigures, loadFigures, writeFigures) {
		if slices.Contains(leftOut, figure) || !c.differs(row, figure) || c.repeats(row, figure) {
			continue
		}
		write, change := c.writer(figure, false), c.Change(row, figure)
		cells := []string{c.heading(figure), write(base), write(other)}
		if !slices.Contains(writeFigures, figure) {
			cells = append(cells, change.in(c.alike(figure).Column))
		}
		s.Rows = append(s.Rows, doc.Row{Cells: cells, CellTones: []doc.Tone{doc.Plain, doc.Plain, doc.Plain, change.Tone()}})
	}
	if before, after := stormsOf(base), stormsOf(other); before != after {
		s.Add("runs with a storm", before, after)
	}
	if isOverloaded(other.Figures) {
		s.Note("%s", other.Figures.Load().Overload)
	}
	return s
}

// twins are the figures that are often another over again, as attempts are the cost where each costs 1.
var twins = map[engine.Figure]engine.Figure{engine.Attempts: engine.Cost, engine.Seconds: engine.Cost, engine.ZeroRecovery: engine.Success}

// repeats reports whether a figure is its twin, in the row and in the baseline.
func (c ModelComparison) repeats(row int, figure engine.Figure) bool {
	twin, hasTwin := twins[figure]
	isOther := func(b engine.Baseline) bool {
		return numfmt.Tidy(b.Figures.Of(figure).Value) != numfmt.Tidy(b.Figures.Of(twin).Value)
	}
	return hasTwin && !c.Pair(row).any(isOther)
}

func stormsOf(b engine.Baseline) string {
	if l := b.Figures.Load(); l != nil && l.Storms() > 0 {
		return numfmt.OutOf(l.Storms(), len(l.Runs))
	}
	return "none"
}

// Control says whether a row differs from the baseline in just one setting.
func (c ModelComparison) Control(row int) string {
	switch changed := Changed(c.base().Settings, c.Rows[row].Settings); len(changed) {
	case 0:
		return "No setting that moves the figures has changed"
	case 1:
		return fmt.Sprintf("A controlled comparison: only %s changed", nameWithStep(changed[0]))
	default:
		return fmt.Sprintf("Not a controlled comparison: %d settings changed", len(changed))
	}
}

// howSure says what is exact in the rows.
func (c ModelComparison) howSure() string {
	sentences := []string{`A figure with "about" or ±, its 95% interval, is simulated; the others are exact for these settings.`}
	if c.uncertain() {
		sentences = []string{"In brackets are 95% ranges, and changes are taken draw by draw."}
	}
	if !c.sharesUnit() {
		sentences = append(sentences, "Costs in different units are not subtracted.")
	}
	return strings.Join(sentences, " ")
}

// Warnings lists those of the rows, and says whose they are unless all have them.
func (c ModelComparison) Warnings() (warnings []string) {
	var all remarks
	for _, row := range c.Rows {
		all.add(row.Name, Warnings(row.Settings))
	}
	for _, warning := range all {
		if len(warning.rows) < len(c.Rows) {
			warning.words = text.List(warning.rows, "and") + ": " + warning.words
		}
		warnings = append(warnings, warning.words)
	}
	return warnings
}
