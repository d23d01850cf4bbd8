package handout

import (
	"context"
	"fmt"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/svg"
	"github.com/agentodds/agentodds/scenarios"
)

// Swept works a plot out, as the sweep command does.
func Swept(ctx context.Context, s engine.Settings, p engine.Plot) (*report.SweepTable, error) {
	s = report.SureOfAxes(s, p.Axes)
	table := report.NewSweepTable(s, p)
	return table, engine.Sweep(ctx, s, p.Axes, p.Figure.SimulatedOnly(), table.Add)
}

// Sweep is a whole sweep, beside the result at the scenario's own settings.
func Sweep(sc scenarios.Scenario, now *engine.Result, table *report.SweepTable) page.Document {
	d := page.Document{Kind: "Sweep", Title: sc.Name, About: sc.Description}
	answerWith(&d, table.Verdict(), fmt.Sprintf("As set, with %s, it is %s.", report.AxesAt(now.Settings, table.Axes), report.Stated(now.Source(table.Figure), table.Figure)))
	d.Sure = []string{table.HowSure()}
	if !table.IsExact() {
		d.Sure = append(d.Sure, "Points whose intervals overlap may be in either order.")
	}
	d.Sure = append(d.Sure, groundsOf(sc)...)
	part := page.Part{Heading: modelledHeading}
	view{Part: &part, result: now}.sweep(table)
	d.Parts = []page.Part{part, assumptions(sc.Settings)}
	return withGlossary(d)
}

func (v view) sweep(table *report.SweepTable) {
	const mostCells = 10_000
	switch axes := table.Axes; {
	case len(axes) == 1:
		v.sweepOfOne(table)
	case len(axes[0].Values)*len(axes[1].Values) <= mostCells:
		v.Draw(svg.Heatmap(table.Heatmap(v.result)))
	}
	section := report.WithoutPremise(table.Section())
	section.Title = strings.ReplaceAll(section.Title, "_", " ")
	for i, head := range section.Head {
		section.Head[i] = strings.ReplaceAll(head, "_", " ")
	}
	v.Add(section)
}

func (v view) sweepOfOne(table *report.SweepTable) {
	if chart, isCurve := table.Chart(v.result); isCurve {
		v.Draw(svg.Lines(chart, presentSettings))
	} else if chart := table.Intervals(); chart.Rows != nil {
		v.Draw(svg.Intervals(chart))
	}
}
