package view

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/bubbles/viewport"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// TraceKeys is the title of the trace's keys in the help.
const TraceKeys = "Trace"

func (v *overview) traceKeys() keys.Group[Host] {
	return keys.Group[Host]{Title: TraceKeys, Bindings: []keys.Binding[Host]{
		keys.Each("t n a", "start, next, show all", v.stepTrace, "t", "n", "a"),
		keys.Pairs(", .", "show less, show more", v.reveal, ",", "."),
		keys.One("f", "next task that recovered", v.follow(engine.Recovered, "recovered"), "f"),
		keys.One("w", "next silently wrong task", v.follow(engine.EndedWrong, "was silently wrong"), "w"),
		keys.One("g", "next task that gave up", v.follow(engine.EndedGivenUp, "gave up"), "g"),
	}}
}

// showTrace brings the trace into sight.
func (v *overview) showTrace(h Host) {
	h.Show(v)
	v.traceOpen = true
	if s := h.Scene(); s.Only != nil {
		s.Only = []string{"trace"}
	}
}

func (v *overview) stepTrace(h Host, which int) {
	const start, next = 0, 1
	switch which {
	case start:
		v.revealUpTo(h, 1)
	case next:
		v.reveal(h, 1)
	default:
		v.revealAll(h)
	}
}

func (v *overview) revealAll(h Host) {
	v.showTrace(h)
	v.trace = trace{}
	v.timeline.page = 0
}

func (v *overview) reveal(h Host, more int) {
	v.revealUpTo(h, len(v.trace.lines(h.Scene().Result))+more)
}

func (v *overview) revealUpTo(h Host, lines int) {
	v.showTrace(h)
	v.timeline = taskTimeline{}
	v.trace = trace{revealed: max(lines, 1), top: followEnd}
	if r := h.Scene().Result; r != nil && lines >= len(r.Trace.Lines) {
		v.trace.revealed = 0
	}
}

// follow returns the action that traces the next task of that interest.
func (v *overview) follow(interest engine.Interest, ended string) func(Host) {
	return func(h Host) {
		r := h.Scene().Result
		if r == nil {
			return
		}
		d, after := h.Next(), r.Trace.Task
		if h.Waiting() && d.Task > 0 {
			after = d.Task
		}
		d.Task = r.Simulated.Next(interest, after)
		if d.Task == 0 {
			h.Say("No simulated task " + ended + ".")
			return
		}
		v.revealAll(h)
		h.Edit(d)
	}
}

// trace is how much of a task's story is told, and how far it is scrolled.
type trace struct {
	revealed int // lines; 0 is all
	top      int // the first row in sight, or followEnd
}

// followEnd scrolls so that the last line revealed is in sight.
const followEnd = -1

func (t trace) lines(r *engine.Result) []engine.TraceLine {
	switch {
	case r == nil:
		return nil
	case t.revealed == 0:
		return r.Trace.Lines
	}
	return r.Trace.Lines[:min(t.revealed, len(r.Trace.Lines))]
}

// traceRows wraps the lines to a width, each after its mark.
func traceRows(lines []engine.TraceLine, c canvas.Canvas) (rows []string) {
	for _, line := range lines {
		glyph, style, words := traceMark(line)
		for _, row := range c.Wrap(line.Text, c.W-2) {
			rows = append(rows, c.Tagged(canvas.Line{{Text: glyph + " ", Style: style}, {Text: row, Style: words}}))
			glyph = " "
		}
	}
	return rows
}

// traceHeight is that of a panel as wide as c that holds the whole trace.
func traceHeight(r *engine.Result, c canvas.Canvas) int {
	return len(traceRows(r.Trace.Lines, c.Inside())) + 2
}

func (t trace) window(r *engine.Result, c canvas.Canvas) viewport.Model {
	w := viewport.New(c.W, c.H)
	w.SetContent(strings.Join(traceRows(t.lines(r), c), "\n"))
	w.SetYOffset(t.top)
	if t.top == followEnd {
		w.GotoBottom()
	}
	return w
}

func (t *trace) scroll(w viewport.Model, by int) {
	w.SetYOffset(w.YOffset + by)
	t.top = w.YOffset
}

func (t trace) draw(s *scene.Scene, c canvas.Canvas, w viewport.Model) {
	c.Mark(canvas.OnView, 0)
	whole, lines := s.Result.Trace, t.lines(s.Result)
	title := "Trace"
	if whole.Task > 0 {
		title += " of task " + numfmt.Count(whole.Task)
	}
	inner := c.Box(title, s.InList)
	if track := c.Sub(len(title)+4, 0, min(c.W-len(title)-7, 30), 1); track.W > 2 {
		track.Mark(canvas.OnViewTrack, 0)
		slider.Track(track, float64(len(lines)-1)/float64(len(whole.Lines)-1), theme.Accent)
	}
	inner.Component(w.View())
	more := ""
	if hidden := w.TotalLineCount() - w.VisibleLineCount(); hidden > 0 {
		more = fmt.Sprintf("[ ] %d more · ", hidden)
	}
	captions := []string{more + "t start · n next · a all · f recovered · w wrong · g gave up", more + "t start · n next · a all", more + "t n a"}
	if !answer.IsPlainChain(s.Result) {
		captions = []string{captions[0] + " · b timeline", captions[1] + " · b timeline", captions[2] + " · b timeline", captions[2]}
	}
	c.Caption(theme.Muted, captions...)
}

func traceMark(line engine.TraceLine) (glyph string, style, words theme.Style) {
	switch {
	case line.Kind == "note":
		return "·", theme.Muted, theme.Plain
	case line.Kind == "clean":
		return "✓", theme.Good, theme.Muted
	case line.Kind == engine.Succeeded.String():
		return "■", theme.Good, theme.Strong
	case line.Step == 0:
		return "■", theme.Bad, theme.Strong
	case line.Bad:
		return "✗", theme.Bad, theme.Plain
	case line.Kind == engine.Restart.String(), line.Kind == "undo":
		return "↺", theme.Warning, theme.Plain
	}
	return "✓", theme.Accent, theme.Plain
}
