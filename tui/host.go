package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// host is a Model as its views see it. These methods are not the Model's own,
// which would export them.
type host struct{ m *Model }

// toView reports whether the open view had a use for the message.
func (m *Model) toView(msg tea.Msg) bool { return m.state.views.Current().Update(host{m}, msg) }

func (h host) Scene() *scene.Scene      { return &h.m.state.scene }
func (h host) Next() scene.Draft        { return h.m.next }
func (h host) Waiting() bool            { return h.m.waiting() }
func (h host) Edit(d scene.Draft)       { h.m.edit(d) }
func (h host) Change(s engine.Settings) { h.m.change(s, nil) }
func (h host) Say(message string)       { h.m.say(message) }
func (h host) Complain(err error)       { h.m.complain(err) }

func (h host) ChangeSteps(s engine.Settings) { h.m.changeSteps(s, nil) }

func (h host) ChangePolicy(p policy.Policy) { h.m.changePolicy(p) }

func (h host) Before() (scene.Draft, bool) { return h.m.beforeLastChange() }

func (h host) StartAfresh(sc scenarios.Scenario) {
	if h.m.next.OnStage() {
		h.m.leaveTour()
	}
	h.m.watch(nil)
	d := h.m.withPresentPins(scene.DraftOf(project.Of(sc)))
	d.StepsEdited = true
	h.m.commit(d)
}

// OpenSet keeps the replay, which is of all the sets.
func (h host) OpenSet(place int) {
	p := h.m.next.Project.Opening(place)
	p.Replay = project.Replay{}
	kept := cmp.Or(h.m.state.offStage, &h.m.next).Replay
	h.m.watch(nil)
	h.m.show(p.Name, p)
	if h.m.next.Project.Current() == p.Current() {
		h.m.next.Replay = kept
	}
}

func (h host) OpenTask(set, task int) {
	if set != h.m.next.Project.Place() {
		h.OpenSet(set)
	}
	if set == h.m.next.Project.Place() {
		h.m.switchTo(h.m.state.views.Named(view.RunsTitle))
		h.m.toView(view.ShowTask{Task: task})
	}
}

func (h host) ShowReplay() { h.m.switchTo(h.m.state.views.Named(view.ReplayTitle)) }

func (h host) Pins() ([]scenarios.Pin, int) {
	if d := h.m.next; h.m.onRuns() {
		return d.Replay.Pins, d.Replay.Baseline
	}
	return h.m.next.Pins, h.m.next.Base
}

func (h host) ChangePins(pins []scenarios.Pin, base int) {
	d := h.m.next
	if h.m.onRuns() {
		d.Replay.Pins, d.Replay.Baseline = pins, base
	} else {
		d.Pins, d.Base = pins, base
	}
	h.m.commit(d)
}

func (h host) Shown() scenarios.Shown {
	s, open := &h.m.state.scene, h.m.state.views.Current()
	shown := scenarios.Shown{View: strings.ToLower(open.About().Title), Panels: s.Only}
	if keeper, keeps := open.(view.Keeper); keeps && s.Result != nil {
		keeper.Keep(s, &shown)
	}
	return shown.Tidied()
}

func (h host) Prompt(question string, answer func(string) error) { h.m.ask(question, answer) }

func (h host) LongPrompt(question string, answer func(string) error) {
	h.m.ask(question, answer).input.CharLimit = longAnswer
}

func (h host) Room() (canvas.Canvas, bool) {
	body, ok := h.m.measureBody()
	if !ok {
		return body, false
	}
	return h.m.state.frame(body).room, true
}

func (h host) Show(v view.View) bool {
	views := h.m.state.views
	if views.Current() == v {
		return false
	}
	h.m.switchTo(slices.Index(views.All, v))
	return true
}
