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

// TaskRows counts the rows of a task's timeline in full: one for each branch of each step.
func TaskRows(r *engine.Result) (rows int) {
	for _, slot := range r.Schedule {
		rows += slot.Branches
	}
	return rows
}

// TaskTimeline shows that many rows of the traced task, from the first.
func TaskTimeline(r *engine.Result, first, count int) doc.Timeline {
	var rows []doc.TimelineRow
	firstRows, next := make([]int, len(r.Schedule)), -first
	for i, slot := range r.Schedule {
		firstRows[i] = next
		next += slot.Branches
		for row := max(firstRows[i], 0); row < min(next, count); row++ {
			rows = append(rows, branchRow(r, i, row-firstRows[i], row == 0))
		}
	}
	return withEvents(r, rows, 0, func(e *engine.Event) int { return firstRows[e.Step] + e.Branch })
}

// branchRow names the step only on its first row in sight.
func branchRow(r *engine.Result, step, branch int, isTop bool) doc.TimelineRow {
	switch {
	case branch == 0:
		return doc.TimelineRow{Label: numberedStep(r.Figures, step)}
	case isTop:
		return doc.TimelineRow{Label: fmt.Sprintf("%d, branch %d", step+1, branch+1)}
	}
	return doc.TimelineRow{Label: fmt.Sprint("  branch ", branch+1)}
}

// WholeTaskTimeline folds the traced task into at most that many rows. A
// step's branches share one, and where that is not enough, so do several steps.
func WholeTaskTimeline(r *engine.Result, most int) doc.Timeline {
	const moments = 1000 // more than any screen tells apart
	steps := len(r.Schedule)
	together := (steps + most - 1) / most
	var rows []doc.TimelineRow
	for first := 0; first < steps; first += together {
		label := numberedStep(r.Figures, first)
		if last := min(first+together, steps); last > first+1 {
			label = fmt.Sprintf("steps %d–%d", first+1, last)
		} else if branches := r.Schedule[first].Branches; branches > 1 {
			label += fmt.Sprint(" ×", branches)
		}
		rows = append(rows, doc.TimelineRow{Label: label})
	}
	return withEvents(r, rows, r.Trace.Seconds/moments, func(e *engine.Event) int { return e.Step / together })
}

// withEvents adds each event to its row, if that is among them. Spans of one
// activity that end within the grain become one, so a long task makes few.
func withEvents(r *engine.Result, rows []doc.TimelineRow, grain float64, rowOf func(*engine.Event) int) doc.Timeline {
	newest := make([][doc.Activities]int, len(rows)) // from 1
	add := func(row int, from, to float64, activity doc.Activity) {
		spans, at := &rows[row].Spans, &newest[row][activity]
		to = min(to, r.Trace.Seconds) // a deadline cuts an attempt short
		if *at > 0 {
			if last := &(*spans)[*at-1]; to < last.To+grain && from > last.From-grain {
				last.To = max(last.To, to)
				return
			}
		}
		*spans = append(*spans, doc.Span{From: min(from, to), To: to, Activity: activity})
		*at = len(*spans)
	}
	for i := range r.Trace.Events {
		e := &r.Trace.Events[i]
		row := rowOf(e)
		if row < 0 || row >= len(rows) {
			continue
		}
		if e.Wait > 0 {
			add(row, e.Start-e.Wait, e.Start, doc.Waiting)
		}
		if e.Refusals > 0 && !e.TurnedAway {
			add(row, e.Start, e.Start+e.CallWait, doc.Refused)
		}
		add(row, startOfWork(e), e.Start+e.Seconds, activityOf(e))
	}
	if first := rowOf(&engine.Event{}); r.Trace.Queued > 0 && first >= 0 && first < len(rows) {
		add(first, 0, r.Trace.Queued, doc.Queueing)
	}
	return timelineOf(rows, r.Settings.Timed())
}

// startOfWork is after the calls that were refused, unless they are all that there is.
func startOfWork(e *engine.Event) float64 {
	if e.TurnedAway {
		return e.Start
	}
	return e.Start + e.CallWait
}

// TaskActivities lists all that occur in the traced task.
func TaskActivities(r *engine.Result) []doc.Activity {
	var occurs doc.ActivitySet
	for i := range r.Trace.Events {
		e := &r.Trace.Events[i]
		occurs[activityOf(e)] = true
		occurs[doc.Waiting] = occurs[doc.Waiting] || e.Wait > 0
		occurs[doc.Refused] = occurs[doc.Refused] || e.Refusals > 0
	}
	occurs[doc.Queueing] = r.Trace.Queued > 0
	return occurs.List()
}

func activityOf(e *engine.Event) doc.Activity {
	switch review := e.Kind == engine.Review; {
	case e.Kind == engine.Restart:
		return doc.Restarting
	case e.TurnedAway:
		return doc.Refused
	case review && e.Flagged:
		return doc.FlaggedReview
	case review && e.Failed:
		return doc.MissedReview
	case review:
		return doc.Reviewing
	case e.Failed && e.Flagged:
		return doc.FlaggedFailure
	case e.Failed:
		return doc.MissedFailure
	case e.Flagged:
		return doc.FalseAlarm
	}
	return doc.Attempting
}

// Ended says how a task ended, after its number.
func Ended(o engine.Outcome) string {
	return [...]string{engine.Succeeded: "succeeded", engine.SilentlyWrong: "ended silently wrong", engine.GaveUp: "gave up"}[o]
}

// TaskEnding says how and when the traced task ended.
func TaskEnding(r *engine.Result) string {
	if r.Settings.Timed() {
		return Ended(r.Trace.Outcome) + ", " + inSeconds(r.Trace.Seconds)
	}
	return Ended(r.Trace.Outcome)
}

// FittedTaskTimeline has all of the traced task in at most that many rows.
func FittedTaskTimeline(r *engine.Result, most int) doc.Timeline {
	if TaskRows(r) > most {
		return WholeTaskTimeline(r, most)
	}
	return TaskTimeline(r, 0, most)
}
