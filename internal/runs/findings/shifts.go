package findings

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs/observe"
	"github.com/agentodds/agentodds/internal/text"
)

var shiftingFigures = []string{observe.SuccessFigure, observe.ZeroRecoveryFigure, observe.RecoveryCostFigure, observe.CostPerRunFigure}

func subjectOf(figure string) string {
	switch figure {
	case observe.SuccessFigure:
		return "Success"
	case observe.ZeroRecoveryFigure:
		return "The share with no recovery"
	case observe.CostPerRunFigure:
		return "Recovery cost per run"
	}
	return "Recovery cost per success"
}

// FirstShift tells of the first figure that has shifted, or is "".
func FirstShift(o *observe.Figures) string {
	if len(o.Shifts) == 0 || o.Timeline == nil {
		return ""
	}
	return shiftsInWords(shiftsOf(o, o.Shifts[0].Figure), o.Timeline)
}

func shiftsOf(o *observe.Figures, figure string) []observe.Shift {
	return slices.DeleteFunc(slices.Clone(o.Shifts), func(s observe.Shift) bool { return s.Figure != figure })
}

// shifts has a finding for each figure that has any. It tells of a tool once.
func shifts(o *observe.Figures) (found []Finding) {
	var told []string
	for _, figure := range shiftingFigures {
		all := shiftsOf(o, figure)
		if len(all) == 0 || o.Timeline == nil {
			continue
		}
		words := shiftsInWords(all, o.Timeline)
		if len(found) == 0 && figure != observe.SuccessFigure && o.Success != nil {
			words += " Success shows no shift."
		}
		chief, when := chiefOf(all), ""
		if len(all) > 1 {
			when = " around " + clockOf(o.Timeline).inFull(chief.At)
		}
		if o.ToolCalls > 0 && !slices.Contains(told, chief.Tool) && (chief.Tool != "" || len(found) == 0) {
			words += " " + toolOfShift(chief, when)
			told = append(told, chief.Tool)
		}
		found = append(found, Finding{Text: words, Pick: shiftPick(chief)})
	}
	return found
}

// chiefOf is the first that is at least half the size of the largest, and so the start of an outage and not its end.
func chiefOf(all []observe.Shift) observe.Shift {
	size := func(s observe.Shift) float64 { return math.Abs(s.After - s.Before) }
	var largest float64
	for _, s := range all {
		largest = max(largest, size(s))
	}
	return all[slices.IndexFunc(all, func(s observe.Shift) bool { return size(s) >= largest/2 })]
}

func shiftsInWords(all []observe.Shift, t *observe.Timeline) string {
	c, write := clockOf(t), numfmt.Percent
	if all[0].Unit != "" {
		write = numfmt.Amount
	}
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
	return subjectOf(all[0].Figure) + " " + text.List(moves, "and") + "."
}

func toolOfShift(s observe.Shift, when string) string {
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

func clockOf(t *observe.Timeline) clock {
	const day = 24 * time.Hour
	if len(t.Periods) == 0 {
		return clock{time.DateTime, time.DateTime}
	}
	first, last := t.Periods[0].From, t.Periods[len(t.Periods)-1].To
	hasHours := slices.ContainsFunc(t.Periods, func(p observe.Period) bool { return !p.From.Equal(p.From.Truncate(day)) })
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
