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
	"github.com/agentodds/agentodds/internal/stats"
)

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
