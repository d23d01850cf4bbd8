package view

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
)

// ReplayTitle is that of the view of a policy on recorded runs.
const ReplayTitle = "Replay"

// replayed has the sliders of a policy, what it would have done, and the trials that it is counted in.
type replayed struct {
	focus    policy.Key
	inTrials bool // the keys go to the trials, and not to the sliders
	column   int  // among the trials
}

func (v *replayed) About() About {
	hints := keys.Hints("↑↓", "pick", "←→", "adjust", "enter", "type", "=", "target", "tab", "trials", "1", "model")
	if v.inTrials {
		hints = keys.Hints("←→", "task", "enter", "its runs", "tab", "sliders", "1", "model")
	}
	actions := []action{
		keys.New("Replay the cheapest way to a target", v.askForTarget, "=").Also("best policy search"),
		keys.New("Give a slider its default", v.restoreDefault, "d"),
	}
	for k := range policy.Cost + 1 {
		actions = append(actions, keys.With("Replay: "+strings.ToLower(k.Title()), v.jumpTo, k).Also(k.Help()))
	}
	return About{Title: ReplayTitle, IsOfRuns: true, ListHints: hints, OnRuns: actions}
}

func (*replayed) IsEmpty(s *scene.Scene) bool { return !s.Project.ExpectsRuns() }

// focusIn is the focused slider or, if the policy has no such, its tries.
func (v *replayed) focusIn(p project.Project) policy.Key {
	if slices.Contains(p.Policy().Keys(len(p.Sets())), v.focus) {
		return v.focus
	}
	return policy.Tries
}

func (v *replayed) Update(h Host, msg tea.Msg) bool {
	p := h.Next().AsProject()
	if p.Current() == nil {
		return false
	}
	switch msg := msg.(type) {
	case SlideShown:
		v.focusOnChange(msg.Slide)
	case Tab:
		v.inTrials = !v.inTrials && !h.Next().OnStage()
	case Up:
		wasInTrials := v.inTrials
		v.inTrials = false
		return wasInTrials
	case Click:
		v.click(h, p, msg.Target)
	case Drag:
		k := policy.Key(msg.Target.Index)
		stops := p.Trials().Stops(p.Policy(), k)
		setPolicy(h, k, slider.New(stops, stops[0], false).At(msg.Column, msg.Target.W))
	case Wheel:
		if msg.Target.Kind != canvas.OnPolicy && msg.Target.Kind != canvas.OnPolicyTrack {
			return false
		}
		v.click(h, p, msg.Target)
		return v.updateSliders(h, p, Adjust{Direction: -msg.Down})
	default:
		if v.inTrials {
			return v.updateTrials(h, p, msg)
		}
		return v.updateSliders(h, p, msg)
	}
	return true
}

// focusOnChange goes to the first slider that a slide moves.
func (v *replayed) focusOnChange(slide scenarios.Slide) {
	v.inTrials = false
	for _, before := range slide.Pins {
		for k := range policy.Cost + 1 {
			if before.Policy.Get(k) != slide.Policy.Get(k) {
				v.focus = k
				return
			}
		}
	}
}

// click takes a second one on a task as Enter.
func (v *replayed) click(h Host, p project.Project, target canvas.Target) {
	if target.Kind != canvas.OnView {
		v.focus, v.inTrials = policy.Key(target.Index), false
		return
	}
	if v.inTrials && v.column == target.Index {
		v.updateTrials(h, p, Enter{})
	}
	v.column, v.inTrials = target.Index, true
}

func (v *replayed) updateSliders(h Host, p project.Project, msg tea.Msg) bool {
	now, k := p.Policy(), v.focusIn(p)
	switch msg := msg.(type) {
	case Move:
		all := now.Keys(len(p.Sets()))
		v.focus = all[(slices.Index(all, k)+msg.By+len(all))%len(all)]
	case Adjust:
		setPolicy(h, k, slider.New(p.Trials().Stops(now, k), now.Get(k), false).Stride(msg.Direction, msg.Stride))
	case Enter:
		h.LongPrompt(k.Title()+" (now "+answer.PolicyValue(p, now, k)+")", func(typed string) error { return setTypedPolicy(h, k, typed) })
	default:
		return false
	}
	return true
}

func (v *replayed) updateTrials(h Host, p project.Project, msg tea.Msg) bool {
	room, _ := h.Room()
	trials := newTrialsPanel(p, v.column, room.W)
	tasks := len(trials.columns)
	switch msg := msg.(type) {
	case Move:
		v.inTrials = false
	case Adjust:
		list{h.Scene(), &v.column, tasks}.move(strideOf(msg, tasks))
	case Enter:
		if tasks > 0 {
			h.OpenTask(p.Policy().Agent, trials.columns[trials.chosen].task)
		}
	default:
		return false
	}
	return true
}
