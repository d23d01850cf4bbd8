package answer

import (
	"context"
	"fmt"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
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
	d.Caveats = append(d.Caveats, groundsOf(sc)...)
	part := doc.Section{Heading: modelledHeading}
	sectionBuilder{Section: &part, result: now}.sweep(table)
	d.Sections = []doc.Section{part, assumptionsSection(sc.Settings)}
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
