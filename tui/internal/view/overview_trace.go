package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/viewport"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

func (v *overview) traceActions() []action {
	return []action{
		keys.New("Trace a task: the next line", v.next, "n"),
		keys.With("Trace a task: from the start", v.revealUpTo, 1, "t"),
		keys.New("Trace a task: all of it", v.revealAll, "a"),
		keys.With("Trace the next task that recovered", v.followInterest, engine.Recovered, "f"),
		keys.With("Trace the next task that was silently wrong", v.followInterest, engine.EndedWrong, "w"),
		keys.With("Trace the next task that gave up", v.followInterest, engine.EndedGivenUp, "g"),
	}
}

func (v *overview) showTrace(h Host) {
	h.Show(v)
	v.traceOpen = true
	if s := h.Scene(); s.Only != nil && !slices.ContainsFunc(s.Only, isTrace) {
		s.Only = []string{"trace"}
	}
}

// next starts afresh if all is shown.
func (v *overview) next(h Host) { v.revealUpTo(h, v.trace.revealed+1) }

func (v *overview) revealAll(h Host) {
	v.showTrace(h)
	v.trace = trace{}
	v.timeline.page = 0
}

func (v *overview) reveal(h Host, more int) {
	shown, _ := v.trace.lines(h.Scene().Result)
	v.revealUpTo(h, len(shown)+more)
}

func (v *overview) revealUpTo(h Host, lines int) {
	v.showTrace(h)
	v.timeline = taskTimeline{}
	v.trace = trace{revealed: max(lines, 1)}
	if _, isWhole := v.trace.lines(h.Scene().Result); isWhole {
		v.trace.revealed = 0
	}
}

func (v *overview) followInterest(h Host, interest engine.Interest) {
	ended := [...]string{engine.Recovered: "recovered", engine.EndedWrong: "was silently wrong", engine.EndedGivenUp: "gave up"}
	v.follow(h, func(run *engine.Simulation, after int) int { return run.Next(interest, after) }, ended[interest])
}

// follow traces the task that next finds.
func (v *overview) follow(h Host, next func(run *engine.Simulation, after int) int, ended string) {
	r := h.Scene().Result
	if r == nil {
		return
	}
	d, after := h.Next(), told(r).Task
	if h.Waiting() && d.Task > 0 {
		after = d.Task
	}
	d.Task = next(r.Simulated, after)
	switch {
	case d.Task > 0:
		v.revealAll(h)
		h.Edit(d)
	case r.Figures.Exact():
		h.Say("No simulated task " + ended + ".")
	default: // the dots are of a larger simulation
		h.Say(fmt.Sprintf("None of the %s that can be traced %s.", numfmt.Plural(r.Simulated.Tasks, "task", "tasks"), ended))
	}
}

// trace is how much of a task's trace is revealed, and how far it is scrolled.
type trace struct {
	revealed int // lines; 0 is all
	back     int // the rows by which it is scrolled up from its end
}

// told is the trace to show, which always has a task.
func told(r *engine.Result) *engine.Trace { return cmp.Or(r.Trace.Instead, &r.Trace) }

// lines are those that are revealed, and whether that is all.
func (t trace) lines(r *engine.Result) (lines []engine.TraceLine, isWhole bool) {
	if r != nil {
		lines = slices.DeleteFunc(slices.Clone(told(r).Lines), func(line engine.TraceLine) bool { return line.Brief == "" })
	}
	if t.revealed == 0 || t.revealed >= len(lines) {
		return lines, true
	}
	return lines[:t.revealed], false
}

// splitTrace puts the text beside the picture or, where it is narrow, below it.
func splitTrace(c canvas.Canvas) (picture, text canvas.Canvas) {
	const besideFrom, leastText, mostText, gap = 74, 36, 60, 3
	if c.W < besideFrom {
		return c.SplitTop(c.H / 2)
	}
	width := canvas.Clamp(c.W*3/8, leastText, mostText)
	return c.Sub(0, 0, c.W-width-gap, c.H), c.Sub(c.W-width, 0, width, c.H)
}

// window has each line in short, after its mark and its steps. It leaves the last column for the scroll bar.
func (t trace) window(r *engine.Result, c canvas.Canvas) viewport.Model {
	lines, _ := t.lines(r)
	digits := 2*len(fmt.Sprint(len(r.Schedule))) + 1
	var rows []string
	for _, line := range lines {
		glyph, style, words := traceMark(line)
		steps := ""
		switch {
		case line.LastStep > line.Step:
			steps = fmt.Sprintf("%d–%d", line.Step, line.LastStep)
		case line.Step > 0 && line.Kind != engine.Restart.String():
			steps = fmt.Sprint(line.Step)
		}
		for _, row := range c.Wrap(line.Brief, c.W-digits-5) {
			rows = append(rows, c.Tagged(canvas.Line{{Text: glyph, Style: style}, {Text: fmt.Sprintf(" %*s ", digits, steps), Style: theme.Muted}, {Text: row, Style: words}}))
			glyph, steps = " ", ""
		}
	}
	return scrolled(rows, c, len(rows)-c.H-t.back)
}

// scrolled is a viewport on the rows, from one of them.
func scrolled(rows []string, c canvas.Canvas, top int) viewport.Model {
	w := viewport.New(c.W, c.H)
	w.SetContent(strings.Join(rows, "\n"))
	w.SetYOffset(top)

	return w
}

func (t trace) draw(s *scene.Scene, c canvas.Canvas) {
	c.Mark(canvas.OnView, 0)
	r := s.Result
	lines, isWhole := t.lines(r)
	title := "Task " + numfmt.Count(told(r).Task)
	if isWhole {
		title += " " + answer.Ended(told(r).Outcome)
	}
	picture, text := splitTrace(c.Box(title, s.InList))
	if hasTimeline(r) && (answer.StepsOverlap(r) || r.Figures.Load() != nil) {
		timeline := answer.FittedTaskTimeline(r, max(picture.H-1, 1)).Until(lines[len(lines)-1].Seconds)
		chart.Timeline(picture, timeline, -1)
		c.Heading(title, slices.Concat(chart.TimelineLegend(c.Sheet, timeline.Legend(), math.MaxInt)...))
	} else {
		drawRailway(picture, r, lines)
	}
	window := t.window(r, text)
	text.Component(window.View())
	drawScrollBar(text.Sub(text.W-1, 0, 1, text.H), window)
	scroll := ""
	if window.TotalLineCount() > window.Height {
		scroll = "[ ] scroll · "
	}
	hint(s, c, scroll+"n line by line · f recovered · w wrong · g gave up", scroll+"n next · f w g others")
}

// drawScrollBar draws nothing if all is in sight.
func drawScrollBar(c canvas.Canvas, w viewport.Model) {
	all := w.TotalLineCount()
	if all <= w.Height {
		return
	}
	thumb := max(c.H*w.Height/all, 1)
	first := int(math.Round(w.ScrollPercent() * float64(c.H-thumb)))
	for y := range c.H {
		c.Put(0, y, "│", theme.Border)
		if y >= first && y < first+thumb {
			c.Put(0, y, "┃", theme.Muted)
		}
	}
}

func traceMark(line engine.TraceLine) (glyph string, style, words theme.Style) {
	switch {
	case slices.Contains([]string{"note", "arrival", "queue"}, line.Kind):
		return "·", theme.Muted, theme.Muted
	case line.Kind == "clean":
		return "✓", theme.Good, theme.Muted
	case line.Kind == engine.Succeeded.String():
		return "■", theme.Good, theme.Strong
	case line.Kind == engine.SilentlyWrong.String():
		return "■", theme.Warning, theme.Strong
	case line.Step == 0:
		return "■", theme.Bad, theme.Strong
	case line.Mark == engine.Unnoticed:
		return "?", theme.Warning, theme.Plain
	case line.Bad:
		return "✗", theme.Bad, theme.Plain
	case line.Kind == engine.Restart.String(), line.Kind == "undo":
		return "↺", theme.Accent, theme.Plain
	case line.Mark == engine.Mended:
		return "○", theme.Accent, theme.Plain
	}
	return "✓", theme.Accent, theme.Plain
}
