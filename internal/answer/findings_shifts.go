package answer

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

var shiftingFigures = []string{
	analysis.ScoreFigure, analysis.SuccessFigure, analysis.ZeroRecoveryFigure, analysis.WholeCostFigure, analysis.RecoveryCostFigure, analysis.RecoveryPerRunFigure,
}

func subjectOf(figure string) string {
	switch figure {
	case analysis.SuccessFigure:
		return "Success"
	case analysis.ScoreFigure:
		return "The mean score"
	case analysis.ZeroRecoveryFigure:
		return "The share with no recovery"
	case analysis.WholeCostFigure:
		return "The cost of a run"
	case analysis.RecoveryPerRunFigure:
		return "Recovery cost per run"
	}
	return "Recovery cost per success"
}

// FirstShift tells of the first figure that has shifted, or is "".
func FirstShift(o *analysis.Figures) string {
	if len(o.Shifts) == 0 || o.Timeline == nil {
		return ""
	}
	return shiftsInWords(shiftsOf(o, o.Shifts[0].Figure), o.Timeline)
}

func shiftsOf(o *analysis.Figures, figure string) []analysis.Shift {
	return slices.DeleteFunc(slices.Clone(o.Shifts), func(s analysis.Shift) bool { return s.Figure != figure })
}

// shifts has a finding for each figure that has any. It tells of a tool once.
func shifts(o *analysis.Figures) (found []Finding) {
	var told []string
	var named []analysis.LabelChange
	for _, figure := range shiftingFigures {
		all := shiftsOf(o, figure)
		if len(all) == 0 || o.Timeline == nil {
			continue
		}
		words := shiftsInWords(all, o.Timeline)
		chief, when := chiefOf(all), ""
		if len(all) > 1 {
			when = " around " + clockOf(o.Timeline).inFull(chief.At)
		}
		for _, shift := range all {
			if fresh := without(shift.Changed, named); len(fresh) > 0 {
				words += " " + labelsInWords(fresh, shift, all, o.Timeline)
				named = append(named, fresh...)
			}
		}
		if len(found) == 0 && figure != analysis.SuccessFigure && figure != analysis.ScoreFigure && o.Success != nil {
			words += " Success shows no shift."
		}
		if o.ToolCalls > 0 && !slices.Contains(told, chief.Tool) && (chief.Tool != "" || len(found) == 0) {
			words += " " + toolOfShift(chief, when)
			told = append(told, chief.Tool)
		}
		found = append(found, Finding{Text: words, Pick: shiftPick(chief)})
	}
	return append(found, mixChange(o, named)...)
}

func without(all, named []analysis.LabelChange) []analysis.LabelChange {
	return slices.DeleteFunc(slices.Clone(all), func(c analysis.LabelChange) bool { return slices.Contains(named, c) })
}

// labelsInWords gives the time only where the figure has several shifts.
func labelsInWords(changes []analysis.LabelChange, s analysis.Shift, all []analysis.Shift, t *analysis.Timeline) string {
	var moves []string
	for _, c := range changes {
		moves = append(moves, fmt.Sprintf("%s went from %s to %s", c.Column, c.Before, c.After))
	}
	when := "At that time"
	if len(all) > 1 {
		when = "Around " + clockOf(t).inFull(s.At)
	}
	return when + ", " + text.List(moves, "and") + "."
}

// mixChange tells of the first figure that the mix of tasks has moved.
func mixChange(o *analysis.Figures, named []analysis.LabelChange) []Finding {
	if len(o.MixChanges) == 0 || o.Timeline == nil {
		return nil
	}
	all := slices.DeleteFunc(slices.Clone(o.MixChanges), func(s analysis.Shift) bool { return s.Figure != o.MixChanges[0].Figure })
	mix := chiefOf(all)
	when := clockOf(o.Timeline).inFull(mix.At)
	move := fmt.Sprintf("over all runs, %s went from %s to %s",
		text.Uncapitalised(subjectOf(mix.Figure)), writerOf(mix)(mix.Before), strings.TrimSpace(writerOf(mix)(mix.After)+" "+mix.Unit))
	words := fmt.Sprintf("The mix of tasks changed around %s: %s. Within tasks, no shift shows.", when, move)
	if len(shiftsOf(o, mix.Figure)) > 0 {
		words = fmt.Sprintf("The mix of tasks changed too, around %s. So %s.", when, move)
	}
	if fresh := without(mix.Changed, named); len(fresh) > 0 {
		words += " " + labelsInWords(fresh, mix, nil, o.Timeline)
	}
	return []Finding{{Text: words, Pick: Pick{kind: sinceShift, since: mix.At.UnixNano()}}}
}

func writerOf(s analysis.Shift) func(float64) string {
	if s.IsOfShare() {
		return numfmt.Percent
	}
	return numfmt.Amount
}

// chiefOf is the first that is at least half the size of the largest, and so the start of an outage and not its end.
func chiefOf(all []analysis.Shift) analysis.Shift {
	size := func(s analysis.Shift) float64 { return math.Abs(s.After - s.Before) }
	var largest float64
	for _, s := range all {
		largest = max(largest, size(s))
	}
	return all[slices.IndexFunc(all, func(s analysis.Shift) bool { return size(s) >= largest/2 })]
}

func shiftsInWords(all []analysis.Shift, t *analysis.Timeline) string {
	c, write := clockOf(t), writerOf(all[0])
	var moves []string
	for i, s := range all {
		verb, from, to := "fell", "", write(s.After)
		if s.After > s.Before {
			verb = "rose"
		}
		if i == 0 {
			from = " from " + write(s.Before)
			to = strings.TrimSpace(to + " " + s.Unit)
		}
		moves = append(moves, fmt.Sprintf("%s%s to %s around %s", verb, from, to, c.inFull(s.At)))
	}
	words := subjectOf(all[0].Figure) + " " + text.List(moves, "and")
	if all[0].SameTasks > 1 {
		words += ", on the same tasks"
	}
	return words + "."
}

func toolOfShift(s analysis.Shift, when string) string {
	e := s.ToolErrors
	if e == nil {
		return "No one tool's errors clearly moved with the shift" + when + "."
	}
	verb, change := "fell", "fall"
	if e.After > e.Before {
		verb, change = "rose", "rise"
	}
	counts := fmt.Sprintf("from %s to %s errors per 100 runs%s", numfmt.Fixed(100*e.Before, 0), numfmt.Fixed(100*e.After, 0), when)
	if e.Share < 0.5 {
		return fmt.Sprintf("Errors %s in several tools; the largest part, %s, was in %s, %s.", verb, wholePercent(e.Share), toolName(s.Tool), counts)
	}
	return fmt.Sprintf("The tool %s went %s, which is %s of the %s among tools that %s.", toolName(s.Tool), counts, wholePercent(e.Share), change, verb)
}

// A clock writes times as finely as the periods of a timeline need, and no finer.
type clock struct{ full, short string }

func clockOf(t *analysis.Timeline) clock {
	const day = 24 * time.Hour
	if len(t.Periods) == 0 {
		return clock{time.DateTime, time.DateTime}
	}
	first, last := t.Periods[0].From, t.Periods[len(t.Periods)-1].To
	hasHours := slices.ContainsFunc(t.Periods, func(p analysis.Period) bool { return !p.From.Equal(p.From.Truncate(day)) })
	switch span := last.Sub(first); {
	case span > 300*day:
		return clock{"2 Jan 2006", "Jan 2006"}
	case span > 30*day || !hasHours:
		return clock{"2 Jan 2006", "2 Jan"}
	case span > 5*day:
		return clock{"2 Jan 2006 15:04 MST", "2 Jan"}
	case span > 12*time.Hour:
		return clock{"2 Jan 2006 15:04 MST", "2 Jan 15:04"}
	case span > 20*time.Minute:
		return clock{"2 Jan 2006 15:04 MST", "15:04"}
	}
	return clock{"2 Jan 2006 15:04:05 MST", time.TimeOnly}
}

func (c clock) inFull(t time.Time) string { return t.UTC().Format(c.full) }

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
	highest := addLine(&cost, o, figure, doc.Series{Tone: doc.Accent}, costOf)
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
