package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// A Comparison is two results or more side by side, each measured against the first.
type Comparison []engine.Baseline

// WithBaselines compares a result's baselines, and then the result as "now".
func WithBaselines(r *engine.Result) Comparison {
	return append(slices.Clone(r.Baselines), engine.Baseline{Name: "now", Result: r})
}

// A Change is how far a figure moved between two results.
type Change struct {
	Figure engine.Figure
	By     float64
	Noise  bool // simulated, and no larger than chance would make it
}

// ChangeOf compares a figure.
func ChangeOf(figure engine.Figure, from, to *engine.Figures) Change {
	a, b := from.Of(figure), to.Of(figure)
	c := Change{Figure: figure, By: b.Value - a.Value}
	simulated := from.Basis(figure) == engine.BasisSimulated || to.Basis(figure) == engine.BasisSimulated
	c.Noise = simulated && c.By != 0 && math.Abs(c.By) <= stats.NoiseBetween(stats.Estimate(a), stats.Estimate(b))
	return c
}

// Negligible reports whether the change is noise, or too small to show a digit.
func (c Change) Negligible() bool {
	if c.Figure.IsShare() {
		return c.Noise || numfmt.NoPoints(c.By)
	}
	return c.Noise || numfmt.NoAmount(c.By)
}

// String gives a share's change in points.
func (c Change) String() string {
	switch {
	case c.Noise:
		return "noise"
	case c.Figure.IsShare():
		return numfmt.SignedPoints(c.By)
	}
	return numfmt.SignedAmount(c.By)
}

var comparedFigures = []engine.Figure{
	engine.Success, engine.SilentWrong, engine.GivenUp, engine.ZeroRecovery,
	engine.Attempts, engine.Cost, engine.CostPerSuccess, engine.RecoveryCost, engine.TotalCost, engine.Seconds,
}

// Sections are the whole comparison, as it is printed.
func (c Comparison) Sections() []Section {
	differ := c.Differences(ByKey)
	for i := 1; i < len(c); i++ {
		if len(c) > 2 {
			differ.Note("%s", c.NamedControl(i, ByKey))
		} else {
			differ.Note("%s.", c.Control(i, ByKey))
		}
	}
	return []Section{differ, c.Outcomes()}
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

// Simulated names the columns that are not exact.
func (c Comparison) Simulated() (names []string) {
	for _, column := range c {
		if !column.Figures.Exact() {
			names = append(names, column.Name)
		}
	}
	return names
}

// Outcomes tabulates the figures, but for any that are to be left out.
func (c Comparison) Outcomes(leftOut ...engine.Figure) Section {
	s := Section{ID: "outcomes", Title: "Outcomes, cost and time", Head: c.head()}
	priced := slices.ContainsFunc(c, func(column engine.Baseline) bool {
		return column.Settings.Get(engine.LossWrong)+column.Settings.Get(engine.LossGivenUp) > 0
	})
	noise := false
	for _, figure := range comparedFigures {
		if figure == engine.TotalCost && !priced || slices.Contains(leftOut, figure) {
			continue
		}
		alike := c.alike(figure)
		cells := []string{figure.Title(), alike.estimate(c[0].Figures.Of(figure))}
		for _, column := range c[1:] {
			change := ChangeOf(figure, c[0].Figures, column.Figures)
			noise = noise || change.Noise
			cells = append(cells, fmt.Sprintf("%s %8s", alike.estimate(column.Figures.Of(figure)), "("+change.in(alike.Column)+")"))
		}
		s.Add(cells...)
	}
	basis := "All figures are exact."
	if simulated := c.Simulated(); simulated != nil {
		basis = "Simulated, with 95% intervals: " + text.List(simulated, "and") + "."
	}
	if noise {
		basis += ` "noise" is a difference within the noise of the simulation.`
	}
	if len(c) > 1 {
		basis = "In brackets: against the first column, in points for a share. " + basis
	}
	s.Note("%s", basis)
	return s
}

// alike gives all shares the same decimals. An amount has its own, since their units differ.
func (c Comparison) alike(figure engine.Figure) column {
	var estimates []engine.Estimate
	for _, other := range comparedFigures {
		if other == figure || other.IsShare() && figure.IsShare() {
			estimates = append(estimates, each(c, func(b engine.Baseline) engine.Estimate { return b.Figures.Of(other) })...)
		}
	}
	return columnOf(figure, estimates...)
}

// Successes writes each column's success, as the table of outcomes does.
func (c Comparison) Successes() []string {
	alike := c.alike(engine.Success)
	return each(c, func(b engine.Baseline) string { return alike.estimate(b.Figures.Of(engine.Success)) })
}

// Verdict says in a sentence how success in the last column stands to that in the first.
func (c Comparison) Verdict() string {
	first, last := c[0], c[len(c)-1]
	success := func(b engine.Baseline) string { return WithMargin(engine.Success, b.Figures.Of(engine.Success)) }
	change := ChangeOf(engine.Success, first.Figures, last.Figures)
	stands := fmt.Sprintf("%s points against", change)
	switch {
	case change.Noise:
		stands = "within the noise of"
	case change.Negligible():
		stands = "no different from"
	}
	return fmt.Sprintf("Success is %s, %s %s (%s).", success(last), stands, first.Name, success(first))
}
