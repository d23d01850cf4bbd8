package view

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

var aboutLoad = []string{
	"Elsewhere each task runs alone, so more retries always look safe and jitter useless. Real tasks share a provider, with a rate limit and bad half minutes.",
	"This view runs them all on one clock. It shows the calls against the limit, the tasks that pile up, and whether a short incident turns into a long one.",
	"O turns load on, with values to start from. Its settings are in the group Load.",
	"For an example, o opens retry-storm, and T has the tour storm.",
}

func (v *underLoad) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	r, l := s.Result, s.Result.Figures.Load()
	if l == nil {
		return underHeadline(s, room, "Load is off. Press O to turn it on.", func(room canvas.Canvas) Layout {
			return notice(s, room, "Many tasks, one provider", aboutLoad...)
		})
	}
	index := v.index(l)
	areas := answer.LoadChart(r, index, s.Baseline())
	var ids []string
	for _, panel := range areas.Panels {
		ids = append(ids, panel.ID)
	}
	areas.Panels = slices.DeleteFunc(areas.Panels, func(p doc.Panel) bool { return !s.Picked(p.ID) })
	lines, _ := splitHeadline(room, answer.LoadVerdict(r, index))
	top, below := room.SplitTop(max(len(lines), 2)) // so that the picture holds still while the sentence changes
	if s.Tour != nil {
		top, below = room.SplitTop(0)
	}
	until := areas.Time.Max
	if v.tick > 0 {
		step := l.Runs[index].Step
		moments := max(int(until/step)*v.tick/replayTicks, 1)
		until = float64(moments) * step
		lines, _ = splitHeadline(room, answer.LoadAt(r, index, moments))
	}
	return Layout{Panels: ids, Draw: func() {
		top.Sub(1, 0, top.W, top.H).Lines(0, lines[:min(len(lines), top.H)])
		inner := below.Box(below.Fit(v.title(r, index, until), below.W-4), false)
		chart.Areas(drawRuns(inner, l, index), areas, until)
		below.Caption(theme.Muted, v.captions()...)
	}}
}

func (v *underLoad) title(r *engine.Result, index int, until float64) string {
	l, where := r.Figures.Load(), ""
	if r.Figures.Uncertain() {
		where = " at the sliders"
	}
	run := fmt.Sprintf("Simulated run %d of %d%s", index+1, len(l.Runs), where)
	switch {
	case v.tick > 0:
		return run + ", at " + numfmt.Short(numfmt.Tidy(until)) + " s"
	case l.Partial:
		return "The start of a simulated run…"
	}
	return run + ": " + numfmt.Percent(l.Runs[index].Success) + " succeed"
}

func (v *underLoad) captions() []string {
	switch {
	case v.IsPlaying():
		return []string{"W pause · esc stop"}
	case v.tick > 0:
		return []string{"W go on · esc stop"}
	}
	return []string{"W replay · < > runs · G another kind of run · O load off", "W replay · < > runs · G other kind"}
}

var fateLooks = [...]canvas.Span{
	answer.Calm: {Text: "█", Style: theme.Good}, answer.Unrecovered: {Text: "▓", Style: theme.Warning}, answer.Stormy: {Text: "▒", Style: theme.Bad},
}

// drawRuns gives each run a cell, where they differ in kind and there are rows to spare. It returns the room that is left.
func drawRuns(c canvas.Canvas, l *engine.Load, chosen int) canvas.Canvas {
	const leastHeight = 22
	var counts [len(fateLooks)]int
	for _, run := range l.Runs {
		counts[answer.FateOf(run)]++
	}
	if c.H < leastHeight || c.W < 1 || slices.Contains(counts[:], len(l.Runs)) {
		return c
	}
	lines := (len(l.Runs) + c.W - 1) / c.W
	perLine := (len(l.Runs) + lines - 1) / lines
	above, strip := c.SplitTop(c.H - lines - 1)
	legend := canvas.Styled("All the runs", theme.Strong)
	for fate, name := range [...]string{answer.Calm: "no storm", answer.Unrecovered: "not recovered", answer.Stormy: "storm"} {
		if counts[fate] > 0 {
			legend = append(legend, canvas.Span{Text: "  "}, fateLooks[fate], canvas.Span{Text: fmt.Sprintf(" %d %s", counts[fate], name), Style: theme.Muted})
		}
	}
	strip.Line(0, 0, append(legend, canvas.Span{Text: "  ◆ shown", Style: theme.Muted}))
	for i, run := range l.Runs {
		cell, look := strip.Sub(i%perLine, 1+i/perLine, 1, 1), fateLooks[answer.FateOf(run)]
		if i == chosen {
			look.Text = "◆"
		}
		cell.Put(0, 0, look.Text, look.Style)
		cell.Mark(canvas.OnView, i)
	}
	return above
}
