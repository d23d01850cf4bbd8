package answer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// IdealTimeline has a row for each of that many steps of the ideal path, from the first.
func IdealTimeline(r *engine.Result, first, count int) doc.Timeline {
	var rows []doc.TimelineRow
	timed := r.Settings.Timed()
	takesTime := timed && phaseEnd(r, len(r.Schedule)-1) > 0
	for i := first; i < min(first+count, len(r.Schedule)); i++ {
		slot := r.Schedule[i]
		row := doc.TimelineRow{Label: numberedStep(r.Figures, i)}
		activity := doc.Attempting
		if takesTime {
			row.Note = inSeconds(slot.End - slot.Start)
			activity = doc.WithSlack
		}
		if takesTime && slot.Critical {
			activity = doc.OnCriticalPath
		}
		row.Spans = []doc.Span{{From: slot.Start, To: slot.End, Activity: activity}}
		if slot.Reviewed {
			row.Spans = append(row.Spans, doc.Span{From: slot.ReviewStart, To: slot.ReviewEnd, Activity: doc.Reviewing})
		}
		if slot.Reviewed && timed && slot.ReviewEnd > slot.ReviewStart {
			row.Note += " + " + inSeconds(slot.ReviewEnd-slot.ReviewStart)
		}
		if r.Figures.Steps[i].Checkpoint {
			end := phaseEnd(r, i)
			row.Spans = append(row.Spans, doc.Span{From: end, To: end, Activity: doc.Saving})
		}
		rows = append(rows, row)
	}
	return timelineOf(rows, timed)
}

// phaseEnd is when all up to that step, and its review, has ended.
func phaseEnd(r *engine.Result, last int) (end float64) {
	for _, slot := range r.Schedule[:last+1] {
		end = max(end, slot.End, slot.ReviewEnd)
	}
	return end
}

// CriticalPath says how long the ideal path takes, and which steps decide that.
func CriticalPath(r *engine.Result) string {
	const mostNamed = 3
	length := phaseEnd(r, len(r.Schedule)-1)
	switch {
	case !r.Settings.Timed():
		return "No time was recorded, so this shows only the order."
	case length == 0:
		return "No step takes any time, so there is no critical path."
	}
	var slack []string
	for i, slot := range r.Schedule {
		if !slot.Critical {
			slack = append(slack, fmt.Sprint(i+1))
		}
	}
	takes := "The critical path takes " + inSeconds(length)
	switch last := len(slack) - 1; {
	case slack == nil:
		return takes + ", and every step is on it."
	case last == 0:
		return takes + "; only step " + slack[0] + " is off it."
	case last < mostNamed:
		return takes + "; steps " + strings.Join(slack[:last], ", ") + " and " + slack[last] + " are off it."
	}
	return takes + "; " + numfmt.Count(len(slack)) + " steps are off it."
}

// timelineOf fits the axis to the rows.
func timelineOf(rows []doc.TimelineRow, timed bool) doc.Timeline {
	var times []float64
	for _, row := range rows {
		for _, span := range row.Spans {
			times = append(times, span.From, span.To)
		}
	}
	var axis doc.Axis
	if times != nil {
		axis = doc.Axis{Min: slices.Min(times), Max: slices.Max(times)}
	}
	if axis.Min < axis.Max/4 { // too near the start to leave that out
		axis.Min = 0
	}
	if timed {
		axis.Label = inSeconds
	}
	return doc.Timeline{Time: axis, Rows: rows}
}

func inSeconds(time float64) string { return numfmt.Short(time) + " s" }

func numberedStep(f *engine.Figures, position int) string {
	if name := f.Steps[position].Name; name != "" {
		return fmt.Sprintf("%*d %s", len(fmt.Sprint(len(f.Steps))), position+1, name)
	}
	return StepName(f, position)
}
