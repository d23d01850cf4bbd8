package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// underLoad shows one run of tasks that share a provider, over time.
type underLoad struct {
	run    int // from 1; 0 is a typical one
	tick   int // of a replay, from 1; 0 if there is none
	paused bool
	// arrivals are those with which load was last turned off, or 0.
	arrivals float64
}

const (
	replayTicks   = 120
	usualArrivals = 200
)

func (v *underLoad) About() About {
	return About{Title: "Load", ListHints: keys.Hints("enter", "load on or off", "tab", "sliders"), Actions: []action{
		keys.New("Turn load on or off", v.toggle),
		keys.New("Watch a run under load, or pause it", v.replay, "W").Also("replay"),
		keys.With("Next run under load", v.stepRun, 1, ">"),
		keys.With("Previous run under load", v.stepRun, -1, "<"),
		keys.New("Another kind of run under load", v.otherKind).Also("storm"),
	}}
}

func (*underLoad) IsEmpty(s *scene.Scene) bool {
	return s.Settings.Get(engine.Arrivals) == engine.Unset
}

func (v *underLoad) IsPlaying() bool { return v.tick > 0 && !v.paused }

func (v *underLoad) Update(h Host, msg tea.Msg) bool {
	switch msg := msg.(type) {
	case Opened:
		v.tick = 0
		s := h.Scene()
		s.InList = h.Next().Settings.Get(engine.Arrivals) == engine.Unset
		if !s.InList && s.Focus == scene.Item(engine.Steps) {
			focusOnLoad(h)
		}
	case Tab:
		return h.Next().Settings.Get(engine.Arrivals) == engine.Unset
	case Enter:
		v.toggle(h)
	case SlideShown:
		*v = underLoad{}
	case Tick:
		if v.IsPlaying() {
			v.tick = (v.tick + 1) % (replayTicks + 1)
		}
	case Up:
		wasReplaying := v.tick > 0
		v.tick = 0
		return wasReplaying
	case Click:
		v.run = msg.Target.Index + 1
	default:
		return false
	}
	return true
}

func focusOnLoad(h Host) {
	k := engine.CallRetries
	if !h.Next().Settings.HasEffect(k) {
		k = engine.Arrivals
	}
	h.Scene().InList = false
	h.Scene().FocusOn(scene.Item(k))
}

// toggle keeps the other settings of load, so that it can be turned on again as it was.
func (v *underLoad) toggle(h Host) {
	h.Show(v)
	v.tick = 0
	s := h.Next().Settings
	if s.Get(engine.Arrivals) != engine.Unset {
		v.arrivals = s.Get(engine.Arrivals)
		off, _ := s.Certain(engine.Arrivals).With(engine.Arrivals, engine.Unset)
		h.Change(off)
		h.Scene().InList = true
		h.Say("Load is off: tasks no longer meet. u takes that back.")
		return
	}
	on := withSensibleLoad(s, cmp.Or(v.arrivals, usualArrivals), h.Scene().Result)
	h.Change(on)
	focusOnLoad(h)
	h.Say(fmt.Sprintf("Load is on: %s tasks a minute, rate limit %s, downtime %s.",
		on.Format(engine.Arrivals), on.Format(engine.RateLimit), on.Format(engine.Downtime)))
}

// withSensibleLoad adds a limit with room to spare and an incident, unless the settings have either. The result may be nil.
func withSensibleLoad(s engine.Settings, arrivals float64, r *engine.Result) engine.Settings {
	const headroom, downtime = 1.5, 30
	attempts := s.Get(engine.Steps)
	if r != nil {
		attempts = max(attempts, r.Simulated.Of(engine.Attempts).Value)
	}
	s, _ = s.With(engine.Arrivals, arrivals) // these values are all in range
	if s.Get(engine.RateLimit) == engine.Unset && s.Get(engine.Downtime) == 0 {
		s, _ = s.With(engine.RateLimit, math.Min(numfmt.Significant(headroom*arrivals*attempts, 2), engine.RateLimit.Info().Max))
		s, _ = s.With(engine.RefusalsCount, 1)
		s, _ = s.With(engine.Downtime, downtime)
	}
	return s
}

// shown opens the view, and returns its runs. With no load it says so, and returns nil.
func (v *underLoad) shown(h Host) *engine.Load {
	h.Show(v)
	if r := h.Scene().Result; r != nil && r.Figures.Load() != nil {
		return r.Figures.Load()
	}
	h.Say("There is no load. Enter turns it on.")
	return nil
}

// index is that of the run to show. One that has not been simulated yet gives way to a typical one.
func (v *underLoad) index(l *engine.Load) int {
	if v.run < 1 || v.run > len(l.Runs) {
		return answer.TypicalRun(l)
	}
	return v.run - 1
}

func (v *underLoad) replay(h Host) {
	if v.shown(h) != nil {
		v.paused = v.IsPlaying()
		v.tick = max(v.tick, 1)
	}
}

func (v *underLoad) stepRun(h Host, by int) {
	if l := v.shown(h); l != nil {
		v.run = (v.index(l)+by+len(l.Runs))%len(l.Runs) + 1
	}
}

func (v *underLoad) otherKind(h Host) {
	l := v.shown(h)
	if l == nil {
		return
	}
	now := v.index(l)
	differs := func(run engine.LoadRun) bool { return answer.FateOf(run) != answer.FateOf(l.Runs[now]) }
	ahead := slices.IndexFunc(slices.Concat(l.Runs[now:], l.Runs[:now]), differs)
	if ahead < 0 {
		h.Say("The runs so far are all of one kind. < and > step through them.")
		return
	}
	v.run = (now+ahead)%len(l.Runs) + 1
}

var aboutLoad = []string{
	"Elsewhere each task runs alone, so more retries always look safe and jitter useless. Real tasks share a provider, with a rate limit and bad half minutes.",
	"This view runs them all on one clock. It shows the calls against the limit, the tasks that pile up, and whether a short incident turns into a long one.",
	"It starts with values that you can then move, in the group Load.",
	"For an example, o opens retry-storm, and T has the tour storm.",
}

func (v *underLoad) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	r, l := s.Result, s.Result.Figures.Load()
	if l == nil {
		turnOn := "Load is off. Press Enter to turn it on."
		if !s.InList {
			turnOn = "Load is off. Press Tab and then Enter to turn it on."
		}
		return underHeadline(s, room, turnOn, func(room canvas.Canvas) Layout {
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
	sentence, until := answer.LoadVerdict(r, index), areas.Time.Max
	lines, _ := splitHeadline(room, sentence, steadyRows)
	rows := max(len(lines), steadyRows)
	if room.H >= 30 && room.W < 100 { // its sentence often takes a third
		rows = steadyRows + 1
	}
	if v.tick > 0 {
		step := l.Runs[index].Step
		moments := max(int(until/step)*v.tick/replayTicks, 1)
		until = float64(moments) * step
		sentence = answer.LoadAt(r, index, moments)
	}
	return underRows(s, room, sentence, rows, func(room canvas.Canvas) Layout {
		return Layout{Panels: ids, Draw: func() {
			inner := room.Box(room.Fit(v.title(r, index, until), room.W-4), false)
			chart.Areas(drawRuns(inner, l, index), areas, until)
			hint(s, room, v.caption())
		}}
	})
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
	return run
}

func (v *underLoad) caption() string {
	switch {
	case v.IsPlaying():
		return "W pause · esc stop"
	case v.tick > 0:
		return "W go on · esc stop"
	}
	return "W watch it · < > runs"
}

var fateMarks = [...]canvas.Span{
	answer.Calm: {Text: "●", Style: theme.Good}, answer.Unrecovered: {Text: "○", Style: theme.Warning}, answer.Stormy: {Text: "✗", Style: theme.Bad},
}

// drawRuns gives each run a cell, where they differ in kind and there are rows to spare. It returns the room that is left.
func drawRuns(c canvas.Canvas, l *engine.Load, chosen int) canvas.Canvas {
	const leastHeight = 22
	var counts [len(fateMarks)]int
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
			legend = append(legend, canvas.Span{Text: "  "}, fateMarks[fate], canvas.Span{Text: fmt.Sprintf(" %d %s", counts[fate], name), Style: theme.Muted})
		}
	}
	strip.Line(0, 0, append(legend, canvas.Span{Text: "  ◆ shown", Style: theme.Muted}))
	for i, run := range l.Runs {
		cell, look := strip.Sub(i%perLine, 1+i/perLine, 1, 1), fateMarks[answer.FateOf(run)]
		if i == chosen {
			look.Text = "◆"
		}
		cell.Put(0, 0, look.Text, look.Style)
		cell.Mark(canvas.OnView, i)
	}
	return above
}
