package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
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
	return About{Title: "Load", Keys: keys.Group[Host]{Title: "Load", Bindings: []keys.Binding[Host]{
		keys.One("O", "load on, off", v.toggle, "O"),
		keys.One("W", "watch a replay; pause it", v.replay, "W"),
		keys.Pairs("< >", "the run before, the next", v.stepRun, "<", ">"),
		keys.One("G", "go to another kind of run", v.otherKind, "G"),
	}}}
}

func (v *underLoad) IsPlaying() bool { return v.tick > 0 && !v.paused }

func (v *underLoad) Update(h Host, msg tea.Msg) bool {
	switch msg := msg.(type) {
	case Opened:
		v.tick = 0
		if s := h.Scene(); h.Next().Settings.Get(engine.Arrivals) != engine.Unset && s.Focus == scene.Item(engine.Steps) {
			focusOnLoad(h)
		}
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
	if !scene.Live(h.Next().Settings, k) {
		k = engine.Arrivals
	}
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
	h.Say("There is no load. O turns it on.")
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
