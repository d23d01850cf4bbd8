package answer

import (
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// OverTime is the charts of a timeline. Its periods are evenly spaced, so that a pause takes no room and every point is as sure.
type OverTime struct {
	Title, Caption string
	Charts         []doc.Lines
	// Pick is the runs of the last period.
	Pick Pick
}

// OverTimeCharts has no charts unless the runs have times.
func OverTimeCharts(o *analysis.Figures) OverTime {
	t := o.Timeline
	if t == nil || len(t.Periods) < 2 {
		return OverTime{}
	}
	c, last := clockOf(t), t.Periods[len(t.Periods)-1]
	over := OverTime{
		Title:   "Over time, to " + c.inFull(last.To),
		Caption: fmt.Sprintf("a point is about %s · ◆ a shift", runsOf(t.Runs/len(t.Periods))),
		Pick:    Pick{kind: latestRuns, since: last.From.UnixNano()},
	}
	if len(o.Shifts) == 0 {
		over.Caption = fmt.Sprintf("a point is about %s · no shift beyond chance", runsOf(t.Runs/len(t.Periods)))
	}
	if len(o.Shifts) == 0 && len(o.MixChanges) > 0 {
		over.Caption = fmt.Sprintf("a point is about %s · the mix of tasks changes", runsOf(t.Runs/len(t.Periods)))
	}
	if t.Runs < o.Runs {
		over.Caption += " · " + numfmt.Count(o.Runs-t.Runs) + " have no time"
	}
	x := doc.Axis{Max: float64(len(t.Periods) - 1), Whole: true, Label: func(place float64) string {
		return t.Periods[min(max(int(place), 0), len(t.Periods)-1)].From.UTC().Format(c.short)
	}}
	shares := doc.Lines{Title: "Share of runs", X: x, Y: doc.Shares}
	if o.Score != nil {
		addLine(&shares, o, analysis.ScoreFigure, doc.Series{Label: "mean score", Tone: doc.Good}, func(p analysis.Period) *float64 { return p.Score })
	} else {
		addLine(&shares, o, analysis.SuccessFigure, doc.Series{Label: "success", Tone: doc.Good}, func(p analysis.Period) *float64 { return p.Success })
	}
	addLine(&shares, o, analysis.ZeroRecoveryFigure, doc.Series{Label: "no recovery", Tone: doc.Accent}, func(p analysis.Period) *float64 { return p.ZeroRecovery })
	figure, costOf := t.CostFigure, func(p analysis.Period) *float64 { return p.RecoveryCost }
	if len(shiftsOf(o, analysis.WholeCostFigure)) > 0 || o.ToolCalls == 0 {
		figure = analysis.WholeCostFigure
		costOf = func(p analysis.Period) *float64 { return p.Cost }
	}
	cost := doc.Lines{Title: subjectOf(figure), X: x}
	if t.CostUnit != analysis.UnnamedMoney {
		cost.Title += ", " + t.CostUnit
	}
	highest := addLine(&cost, o, figure, doc.Series{Tone: doc.Warning}, costOf)
	cost.Y = doc.Around(0, highest, numfmt.Short)
	over.Charts = slices.DeleteFunc([]doc.Lines{shares, cost}, func(l doc.Lines) bool { return l.Series == nil })
	return over
}

// addLine draws a figure, if any period has it, and marks the period in which each of its shifts has come.
func addLine(chart *doc.Lines, o *analysis.Figures, figure string, line doc.Series, of func(analysis.Period) *float64) (highest float64) {
	periods := o.Timeline.Periods
	if !slices.ContainsFunc(periods, func(p analysis.Period) bool { return of(p) != nil }) {
		return 0
	}
	for i, p := range periods {
		point := doc.Point{X: float64(i), Y: math.NaN()}
		if value := of(p); value != nil {
			point.Y = *value
			highest = max(highest, *value)
		}
		line.Points = append(line.Points, point)
	}
	line.Main = true
	chart.Series = append(chart.Series, line)
	for _, s := range shiftsOf(o, figure) {
		place := slices.IndexFunc(periods, func(p analysis.Period) bool { return !p.To.Before(s.At) })
		chart.Markers = append(chart.Markers, doc.Marker{Point: doc.Point{X: float64(place), Y: s.After}, Tone: doc.Strong})
		highest = max(highest, s.After)
	}
	return highest
}
