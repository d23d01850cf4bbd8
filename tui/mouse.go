package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// A drag lasts from a press on a track to the release, wherever the mouse goes.
type drag struct {
	canvas.Target
	moved bool
}

// mouse goes by the frame on screen, since that is what the user aimed at.
func (m *Model) mouse(msg tea.MouseMsg) tea.Cmd {
	switch {
	case msg.Action == tea.MouseActionRelease:
		m.dragging = nil
	case msg.Action == tea.MouseActionMotion:
		m.dragTo(msg.X)
	case m.private.prompt == nil:
		m.dragging = nil
		for _, target := range slices.Backward(m.drawn().targets) {
			if target.Contains(msg.X, msg.Y) {
				return m.hit(target, msg)
			}
		}
	}
	return nil
}

func (m *Model) hit(target canvas.Target, msg tea.MouseMsg) tea.Cmd {
	m.private.status = notice{}
	m.warned = warning{}
	switch picker := m.private.picker; {
	case msg.Button == tea.MouseButtonWheelUp:
		m.wheel(target, msg, -1)
	case msg.Button == tea.MouseButtonWheelDown:
		m.wheel(target, msg, 1)
	case msg.Button != tea.MouseButtonLeft:
	case picker == nil && target.Kind == canvas.OnTab:
		m.state.help = false
		return m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{rune('1' + target.Index)}})
	case picker == nil:
		m.click(target, msg.X)
	case target.Kind == canvas.OnRow:
		picker.list.Select(target.Index)
		return m.choosePicked()
	}
	return nil
}

func (m *Model) click(target canvas.Target, x int) {
	switch target.Kind {
	case canvas.OnBody, canvas.OnTab:
	case canvas.OnItem, canvas.OnTrack:
		it := m.pointAt(target)
		if it.IsHeading() || m.state.scene.Cycles(it) {
			m.openItem()
		}
	case canvas.OnPin:
		m.state.scene.Pin = target.Index
		view.PickBaseline(host{m})
	case canvas.OnRow:
		m.state.scene.InList = true
		m.toView(view.Click{Target: target})
	case canvas.OnDots:
		if m.state.views.Open != firstView {
			m.switchTo(firstView)
		}
		m.toView(view.Click{Target: target})
	case canvas.OnView, canvas.OnPolicy, canvas.OnPolicyTrack:
		m.toView(view.Click{Target: target})
	}
	if target.Kind == canvas.OnTrack || target.Kind == canvas.OnPolicyTrack {
		m.dragging = &drag{Target: target}
		m.dragTo(x)
	}
}

// pointAt focuses the item that a target stands for.
func (m *Model) pointAt(target canvas.Target) scene.Item {
	it := scene.Item(target.Index)
	m.state.scene.InList = false
	m.state.scene.FocusOn(it)
	return it
}

func (m *Model) dragTo(x int) {
	switch track := m.dragging; {
	case track == nil:
	case track.Kind == canvas.OnPolicyTrack:
		m.toView(view.Drag{Target: track.Target, Column: x - track.X})
	default:
		k := engine.Key(track.Index)
		d := m.dial(k)
		m.set(k, slider.New(d.Stops, d.Stops[0], d.Switched).At(x-track.X, track.W))
	}
}

func (m *Model) wheel(target canvas.Target, msg tea.MouseMsg, down int) {
	switch {
	case m.private.picker != nil:
		m.private.picker.move(down)
	case m.state.help:
		m.scrollHelp(msg)
	case target.Kind == canvas.OnItem, target.Kind == canvas.OnTrack:
		it := m.pointAt(target)
		if it.IsHeading() {
			m.state.scene.MoveFocus(down)
		} else {
			m.slide(it, -down, slider.Fine)
		}
	default:
		used := m.toView(view.Wheel{Target: target, Down: down})
		if !used {
			m.turnPage(down)
		}
	}
}
