package view

import (
	"fmt"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/theme"
	"github.com/charmbracelet/bubbles/viewport"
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

// trace is how much of a task's trace is revealed, and how far it is scrolled.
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

// traceWindow is a viewport on the lines, scrolled to a row or to followEnd.
func traceWindow(lines []engine.TraceLine, c canvas.Canvas, top int) viewport.Model {
	w := viewport.New(c.W, c.H)
	w.SetContent(strings.Join(traceRows(lines, c), "\n"))
	w.SetYOffset(top)
	if top == followEnd {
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

// taskTimeline is the trace as a timeline. A task with too many rows is first
// shown whole, folded to fit; further pages have its rows in full.
type taskTimeline struct {
	on   bool
	page int
}

// A taskPanel is a task's timeline in a box, measured.
type taskPanel struct {
	title string
	// The legend is that of the whole task, so that every page has as many rows.
	legend         []canvas.Line
	legendInBorder bool
	rows, perPage  int
	last           int // page; 0 if all rows fit
}

func layOutTask(r *engine.Result, box canvas.Canvas) taskPanel {
	p := taskPanel{title: "Task " + numfmt.Count(r.Trace.Task) + ": " + answer.TaskEnding(r), rows: answer.TaskRows(r)}
	p.legend = chart.TimelineLegend(box.Sheet, answer.TaskActivities(r), box.Inside().W)
	p.legendInBorder = len(p.legend) == 1 && box.LineWidth(p.legend[0])+box.Width(p.title)+7 <= box.W
	p.perPage = max(box.H-p.otherRows(), 1)
	if p.rows > p.perPage {
		p.last = (p.rows + p.perPage - 1) / p.perPage
	}
	return p
}

// otherRows counts the borders, the axis and the legend.
func (p taskPanel) otherRows() int {
	if p.legendInBorder {
		return 3
	}
	return 3 + len(p.legend)
}

// taskTimelineHeight is that of a panel as wide as c that holds every row, at twice its height.
func taskTimelineHeight(r *engine.Result, c canvas.Canvas) int {
	p := layOutTask(r, c)
	return 2*p.rows + p.otherRows()
}

func (t *taskTimeline) turn(r *engine.Result, box canvas.Canvas, by int) {
	last := layOutTask(r, box).last
	t.page = canvas.Clamp(min(t.page, last)+by, 0, last)
}

func (t taskTimeline) draw(s *scene.Scene, c canvas.Canvas) {
	p := layOutTask(s.Result, c)
	c.Mark(canvas.OnView, 0)
	bars, below := c.Box(c.Fit(p.title, c.W-4), s.InList).SplitTop(p.perPage + 1)
	timeline, more := p.at(s.Result, min(t.page, p.last))
	chart.Timeline(bars, timeline, -1)
	if p.legendInBorder {
		inBorder(c.Row(0), p.legend[0])
	} else {
		below.Lines(0, p.legend[:min(len(p.legend), below.H)])
	}
	c.Caption(theme.Muted, more+"b story · z zoom · f recovered · w wrong · g gave up", more+"b story · f w g", more+"b story")
}

// at returns a page, and the start of a caption that tells of the others.
func (p taskPanel) at(r *engine.Result, page int) (timeline doc.Timeline, more string) {
	switch {
	case p.last == 0:
		return answer.TaskTimeline(r, 0, p.rows), ""
	case page == 0:
		return answer.WholeTaskTimeline(r, p.perPage), fmt.Sprintf("] all %s rows · ", numfmt.Count(p.rows))
	}
	first := min((page-1)*p.perPage, p.rows-p.perPage)
	return answer.TaskTimeline(r, first, p.perPage), fmt.Sprintf("[ ] part %d/%d · ", page, p.last)
}
