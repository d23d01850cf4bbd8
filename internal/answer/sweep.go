package answer

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/scenarios"
)

// Swept works a plot out, as the sweep command does.
func Swept(ctx context.Context, s engine.Settings, p engine.Plot) (*SweepTable, error) {
	s = SureOfAxes(s, p.Axes)
	table := NewSweepTable(s, p)
	return table, engine.Sweep(ctx, s, p.Axes, p.Figure.SimulatedOnly(), table.Add)
}

// Sweep is a whole sweep, beside the result at the scenario's own settings. With none, it has no chart.
// Its data is long, and is written as it comes: see SweepPoint.
func Sweep(sc scenarios.Scenario, now *engine.Result, table *SweepTable) doc.Document {
	d := about("Sweep", sc)
	d.Warnings = Warnings(SureOfAxes(sc.Settings, table.Axes))
	d.Say(table.Verdict())
	if now != nil {
		d.Say(fmt.Sprintf("As set, with %s, it is %s.", AxesAt(now.Settings, table.Axes), Stated(now.Source(table.Figure), table.Figure)))
	}
	d.Caveats = []string{table.HowSure()}
	if !table.IsExact() {
		d.Caveats = append(d.Caveats, "Points whose intervals overlap may be in either order.")
	}
	d.Caveats = append(d.Caveats, groundsOf(sc, table.Axes...)...)
	section := doc.Section{Heading: modelledHeading}
	sectionBuilder{Section: &section, result: now}.sweep(table)
	d.Sections = []doc.Section{section, assumptionsSection(sc.Settings)}
	return withGlossary(d)
}

func (v sectionBuilder) sweep(table *SweepTable) {
	const mostCells = 10_000
	switch axes := table.Axes; {
	case v.result == nil:
	case len(axes) == 1:
		v.sweepOfOne(table)
	case len(axes[0].Values)*len(axes[1].Values) <= mostCells:
		v.Draw(table.Heatmap(v.result), "")
	}
	v.Add(table.withFootnotes())
}

func (v sectionBuilder) sweepOfOne(table *SweepTable) {
	if chart, isCurve := table.Chart(v.result); isCurve {
		v.Draw(chart, presentSettings)
	} else if chart := table.Intervals(); chart.Rows != nil {
		v.Draw(chart, "")
	}
}

// A SweepTable gathers a sweep's points. For two axes it is a grid of the one
// figure; for one axis, the main figures follow it.
type SweepTable struct {
	engine.Plot
	figures                      []engine.Figure
	section                      doc.Table
	values                       []engine.Estimate
	lowest, highest              extreme
	simulated, uncertain, fitted bool
	figureIsSimulated            bool // the chosen one, and not only those beside it
}

// An extreme is the first point with the least or the greatest value.
type extreme struct {
	value         float64
	stated, where string
}

// NewSweepTable has no points yet.
func NewSweepTable(settings engine.Settings, p engine.Plot) *SweepTable {
	axes := p.Axes
	s := &SweepTable{Plot: p, figures: []engine.Figure{p.Figure}}
	s.section = doc.Table{Title: p.Figure.Title() + " by " + titleOf(axes[0].Key), Head: []string{titleOf(axes[0].Key)}}
	if len(axes) == 2 {
		s.section.Title += " (down) and " + titleOf(axes[1].Key) + " (across)"
		s.section.Head = append([]string{""}, each(axes[1].Values, axes[1].Key.Format)...)
		return s
	}
	for _, other := range besides(settings, axes[0].Key) {
		if other != p.Figure {
			s.figures = append(s.figures, other)
		}
	}
	s.section.Head = append(s.section.Head, each(s.figures, func(f engine.Figure) string { return strings.ToLower(f.Title()) })...)
	return s
}

// besides are the figures that follow the chosen one. Ranges leave room for fewer.
func besides(s engine.Settings, swept engine.Key) []engine.Figure {
	switch {
	case s.Uncertain():
		return []engine.Figure{engine.Success, engine.SilentWrong, engine.Cost}
	case s.Timed() || swept == engine.AttemptSeconds:
		return []engine.Figure{engine.Success, engine.SilentWrong, engine.GivenUp, engine.Attempts, engine.Cost, engine.Seconds}
	}
	return []engine.Figure{engine.Success, engine.SilentWrong, engine.GivenUp, engine.Attempts, engine.Cost}
}

// Add takes the points in the order of engine.Sweep.
func (s *SweepTable) Add(p engine.SweepPoint) {
	if len(s.Axes) == 1 || len(s.values)%len(s.Axes[1].Values) == 0 {
		s.section.Add(p.Settings.Format(s.Axes[0].Key))
	}
	s.keep(p)
	row := &s.section.Rows[len(s.section.Rows)-1]
	for _, figure := range s.figures {
		row.Cells = append(row.Cells, Stated(p.Source(figure), figure))
		s.uncertain = s.uncertain || p.Figures.Uncertain()
		s.fitted = s.fitted || p.Figures.Fitted()
		s.simulated = s.simulated || p.Source(figure).Basis(figure) == stats.Simulated || !p.Figures.Exact()
	}
	if trouble := unsoundly(p.Figures); trouble != "" {
		marked := 0
		if len(s.Axes) == 2 {
			marked = len(row.Cells) - 1
		}
		row.Cells[marked] += s.section.Footnotes([]string{"Here " + trouble + ", and the figures lean on the arrivals stopping."})
	}
}

func (s *SweepTable) keep(p engine.SweepPoint) {
	source := p.Source(s.Figure)
	e := source.Range(s.Figure)
	s.values = append(s.values, e)
	s.figureIsSimulated = s.figureIsSimulated || source.Basis(s.Figure) == stats.Simulated
	if math.IsNaN(e.Value) {
		return
	}
	here := func() extreme { return extreme{e.Value, Stated(source, s.Figure), AxesAt(p.Settings, s.Axes)} }
	if s.lowest.where == "" || e.Value < s.lowest.value {
		s.lowest = here()
	}
	if s.highest.where == "" || e.Value > s.highest.value {
		s.highest = here()
	}
}

// HowSure says what is exact in the table.
func (s *SweepTable) HowSure() string {
	switch {
	case s.fitted && s.simulated:
		return "In brackets: the 95% range, which takes in what the runs counted. Some figures are simulated."
	case s.fitted:
		return "In brackets: the 95% range, which takes in what the runs counted."
	case s.uncertain && s.simulated:
		return "In brackets: the 95% range that the uncertain inputs leave. Some figures are simulated."
	case s.uncertain:
		return "In brackets: the 95% range that the uncertain inputs leave."
	case s.simulated:
		return "Some figures are simulated; ± is the 95% interval."
	}
	return "All figures are exact."
}

// IsExact reports whether no chance or doubt can have changed the order of the points.
func (s *SweepTable) IsExact() bool { return !s.figureIsSimulated && !s.uncertain }

func (s *SweepTable) withFootnotes() doc.Table {
	table := s.section
	table.EndFootnotes()
	return table
}

// Verdict says how far the figure ranges, and where its ends are.
func (s *SweepTable) Verdict() string {
	figure, points := s.Figure.Title(), numfmt.Plural(len(s.values), "point", "points")
	switch {
	case s.lowest.where == "":
		return fmt.Sprintf("%s has no value at the %s swept.", figure, points)
	case s.lowest.stated == s.highest.stated && !slices.ContainsFunc(s.values, func(e engine.Estimate) bool { return math.IsNaN(e.Value) }):
		return fmt.Sprintf("%s is %s at the %s swept.", figure, s.lowest.stated, points)
	}
	return fmt.Sprintf("%s ranges from %s, with %s, to %s, with %s.", figure, s.lowest.stated, s.lowest.where, s.highest.stated, s.highest.where)
}

// plotted is the result at the present settings, with the sweep as its Grid.
func (s *SweepTable) plotted(now *engine.Result) *engine.Result {
	r := *now
	r.Plot = &s.Plot
	r.Grid = &engine.Grid{Values: s.values, Exact: !s.figureIsSimulated, Ranged: s.uncertain && len(s.Axes) == 1}
	return &r
}

// Heatmap is for a whole sweep of two axes.
func (s *SweepTable) Heatmap(now *engine.Result) doc.Heatmap { return SweepHeatmap(s.plotted(now)) }

// Chart is for a whole sweep of one axis. It reports false where the values make no curve.
func (s *SweepTable) Chart(now *engine.Result) (doc.Lines, bool) {
	axis := s.Axes[0]
	var order []int
	for i, value := range axis.Values {
		if value != engine.Unset {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(axis.Values[a], axis.Values[b]) })
	order = slices.CompactFunc(order, func(a, b int) bool { return axis.Values[a] == axis.Values[b] })
	if kind := axis.Key.Info().Kind; len(order) < 3 || kind == engine.Choice {
		return doc.Lines{}, false
	}
	r := s.plotted(now)
	axis.Values = each(order, func(i int) float64 { return axis.Values[i] })
	r.Plot = &engine.Plot{Figure: s.Figure, Axes: []engine.Axis{axis}}
	r.Grid.Values = each(order, func(i int) engine.Estimate { return s.values[i] })
	return sweepChart(r, r.Grid.Values), true
}

// Intervals has a row for each value of one axis that gives a figure.
func (s *SweepTable) Intervals() doc.Intervals {
	chart := doc.Intervals{Title: s.Figure.Title() + " by " + titleOf(s.Axes[0].Key), Axis: bandAxis(s.Figure, s.values)}
	for i, e := range s.values {
		if cells := s.section.Rows[i].Cells; !math.IsNaN(e.Value) {
			chart.Rows = append(chart.Rows, doc.IntervalRow{Label: cells[0], Note: cells[1], Estimate: e, Tone: doc.Accent})
		}
	}
	return chart
}

// SweepHead is what comes before the points in JSON.
func SweepHead(axes []engine.Axis) doc.JSON {
	return doc.Encode(struct {
		Format int      `json:"format"`
		Vary   []string `json:"vary"`
	}{scenarios.Format, each(axes, func(a engine.Axis) string { return a.Key.String() })})
}

// SweepPoint is one point of a sweep. With simulated, its row has the figures that only a simulation gives.
func SweepPoint(p engine.SweepPoint, axes []engine.Axis, simulated bool) doc.Data {
	return doc.Data{
		JSON: func() doc.JSON { return pointJSON(p, axes) },
		CSV:  func() doc.Sheet { return pointRow(p, axes, simulated).addTo(nil) },
	}
}

func pointRow(p engine.SweepPoint, axes []engine.Axis, simulated bool) (r csvRow) {
	for _, axis := range axes {
		r.setting(axis.Key.String(), axis.Key, p.Settings.Get(axis.Key))
	}
	r.figures(p.Figures)
	if simulated {
		r.simulatedOnly(p.Simulated)
	}
	r.allSeries(p.Figures)
	if p.Figures.Uncertain() {
		r.ranges(p.Figures)
	}
	if p.Figures.Load() != nil || slices.ContainsFunc(axes, func(a engine.Axis) bool { return a.Key == engine.Arrivals }) {
		r.soundness(p.Figures)
	}
	return r
}

func pointJSON(p engine.SweepPoint, axes []engine.Axis) doc.JSON {
	parts := each(axes, func(a engine.Axis) doc.JSON { return jsonSetting{a.Key, p.Settings.Get(a.Key)}.field() })
	parts = append(parts, briefJSON(p.Figures))
	if p.Simulated != nil && p.Figures.Exact() {
		parts = append(parts, doc.Encode(struct {
			Simulated doc.JSON `json:"simulated"`
			Ranges    doc.JSON `json:"simulated_ranges,omitempty"`
		}{valuesJSON(p.Simulated, engine.Figure.SimulatedOnly), rangesJSON(p.Simulated, only(p.Simulated))}))
	}
	return doc.Join(parts...)
}
