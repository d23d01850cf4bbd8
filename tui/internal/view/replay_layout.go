package view

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/panel"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// LayOut goes by the size and the runs alone, so that no slider moves a panel.
func (v *replayed) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	const leastAbove = 22
	switch {
	case s.Project.Current() == nil:
		return notice(s, room, ReplayTitle,
			"No recorded runs are open. This view counts what a review, more tries or a second agent would have gained in yours.",
			"Press o to open a file with several trials of each task.")
	case s.Replays == nil || s.Replays.Profiles == nil:
		return working(s, room, ReplayTitle)
	}
	var d Drawing
	sliders := panel.Policy{Replays: s.Replays, Focus: v.focusIn(s.Replays.Project), IsFocused: !v.inTrials}
	trials := newTrialsPanel(s.Replays.Project, v.column, room.W)
	trials.isFocused = v.inTrials
	switch {
	case s.OnStage():
		above, strip := room.SplitTop(room.H - 1)
		d.Add(func() { drawReplayOutcome(s, above) })
		d.Add(func() { sliders.DrawStrip(strip) })
		return Layout{Draw: d.Draw}
	case room.H-trials.height() >= leastAbove, v.inTrials:
		var below canvas.Canvas
		room, below = room.SplitTop(room.H - trials.height())
		d.Add(func() { trials.draw(below, s.Replays) })
	}
	side, outcome := panel.SplitPolicy(room)
	d.Add(func() { sliders.Draw(side) })
	d.Add(func() { drawReplayOutcome(s, outcome) })
	return Layout{Draw: d.Draw}
}

func drawReplayOutcome(s *scene.Scene, box canvas.Canvas) {
	const title, leastPicture = "Outcome", 4
	all, inside := s.Replays, box.Box(title, false)
	if all.Now.Err != nil {
		inside.Lines(0, inside.Abridged(text.Capitalised(all.Now.Err.Error())+".", inside.W, inside.H, theme.Warning))
		return
	}
	tasks := numfmt.Plural(all.Now.Result.Tasks, "task", "tasks")
	if all.Project.Whole() {
		besideTitle(box, title, "replayed from your runs, on "+tasks, "on "+tasks)
	} else {
		box.Heading(title, canvas.EachStyled(theme.Warning, "on the snapshot's sample of "+tasks, "a sample of "+tasks, "a sample")...)
	}
	picture := panel.PolicyOutcome(s, inside)
	remarks := replayRemarks(all, picture)
	picture, below := picture.SplitTop(picture.H - len(remarks))
	below.Lines(0, remarks)
	switch {
	case picture.H < leastPicture, all.Search == nil:
	case all.Search.Policies == 1:
		outcomes := answer.OutcomesByReview(all)
		chart.Lines(picture, outcomes)
		box.Caption(theme.Muted, outcomes.Title)
	default:
		chart.Lines(picture, answer.PolicyFrontier(all.Project, all.Search, all.Now.Result, answer.Now))
		axis := canvas.Styled(all.Trials().Unit()+" a task →", theme.Muted)
		box.Key(
			slices.Concat(chart.Legend(box.Sheet, doc.Good, "the best policy at each cost  • an agent as recorded  "), axis),
			slices.Concat(chart.Legend(box.Sheet, doc.Good, "best policy  • agent  "), axis), axis)
	}
}

// replayRemarks say what is left out, and what to record, in half the room at most.
func replayRemarks(all *project.Replays, room canvas.Canvas) (lines []canvas.Line) {
	r := all.Now.Result
	gaps := answer.ReplayGaps(all.Project, r)
	if all.LeftOut > 0 {
		gaps = append(gaps, numfmt.Plural(all.LeftOut, "task lacks", "tasks lack")+" the trials for this policy.")
	}
	if s := all.Search; s != nil && (s.Tasks != r.Tasks || s.Without != nil) {
		gaps = append(gaps, "The chart has "+numfmt.Plural(len(s.Agents), "agent", "agents")+", on "+numfmt.Plural(s.Tasks, "shared task", "shared tasks")+".")
	}
	if room.H < 2 {
		return nil
	}
	lines = room.Abridged(strings.Join(gaps, " "), room.W, room.H/2, theme.Warning)
	if left := room.H/2 - len(lines); left > 0 && len(all.Project.Sets()) == 1 {
		lines = append(lines, room.Abridged(answer.WhatToRecord(all.Trials(), r.Policy), room.W, left, theme.Plain)...)
	}
	return lines
}
