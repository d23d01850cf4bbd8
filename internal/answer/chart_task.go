package answer

import (
	"fmt"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
)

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

// TaskEnding says how and when the traced task ended.
func TaskEnding(r *engine.Result) string {
	ending := "ended"
	for _, line := range r.Trace.Lines {
		switch line.Kind {
		case engine.Succeeded.String():
			ending = "succeeded"
		case engine.SilentlyWrong.String():
			ending = "silently wrong"
		case engine.GaveUp.String():
			ending = "gave up"
		}
	}
	if r.Settings.Timed() {
		return ending + ", " + inSeconds(r.Trace.Seconds)
	}
	return ending
}
