package tui

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
)

// change commits the settings if they differ from the newest, or shows the error.
func (m *Model) change(s engine.Settings, err error) {
	if err != nil {
		m.complain(err)
		return
	}
	if s.Equal(m.next.Settings) {
		return
	}
	d := m.next
	d.Settings = s
	d.Task = 0
	m.commitMove(d)
}

// changePolicy commits it if it differs from the newest.
func (m *Model) changePolicy(p policy.Policy) {
	if d := m.next; p != d.AsProject().Policy() {
		d.Replay.Policy = p
		m.commitMove(d)
	}
}

// commitMove is commit for the move of a slider.
func (m *Model) commitMove(d scene.Draft) {
	if m.dragging != nil && m.dragging.moved { // a whole drag is undone at once
		m.edit(d)
		return
	}
	m.commit(d)
	if m.dragging != nil {
		m.dragging.moved = true
	}
}

// changeSteps is change for an edit of the steps, which quit warns about until it is saved.
func (m *Model) changeSteps(s engine.Settings, err error) {
	before := m.edits
	m.change(s, err)
	m.next.StepsEdited = m.next.StepsEdited || m.edits != before
}

func (m *Model) reset() {
	if m.next.OnStage() {
		m.showSlide(m.next.Tour, m.next.Slide)
		return
	}
	if m.onRuns() {
		m.say("Back at the policy that the runs were opened with.")
		m.changePolicy(m.next.Project.Policy())
		return
	}
	m.say("Back at the scenario's values.")
	m.change(m.next.Project.Settings, nil)
	m.next.Held = nil
}

// set gives a key a value: the chain's, or that of the step being edited.
func (m *Model) set(k engine.Key, value float64) {
	switch d := m.dial(k); {
	case d.ByStep:
		m.complain(errByStep)
	case !m.state.scene.Editing:
		m.change(m.next.Settings.With(k, value))
	case value == d.Value:
	case k == engine.Checkpoint:
		m.changeStep(func(step *engine.Step) { step.Checkpoint = value > 0 })
	default:
		m.changeSteps(m.next.Settings.WithOwn(m.state.scene.ChosenStep(m.next.Settings), k, value))
	}
}

var (
	errByStep     = errors.New("every step has its own value; press 2 and then enter to edit a step")
	errNamedSteps = errors.New("the steps have names; press 2, and then + to add one or - to remove one")
)

func (m *Model) changeStep(edit func(*engine.Step)) { m.changeSteps(m.withStep(edit)) }

// withStep returns the newest settings, with the chosen step edited.
func (m *Model) withStep(edit func(*engine.Step)) (engine.Settings, error) {
	position := m.state.scene.ChosenStep(m.next.Settings)
	step := m.next.Settings.StepAt(position)
	edit(&step)
	return m.next.Settings.WithStepAt(position, step)
}

// dial reads a key in the newest settings.
func (m *Model) dial(k engine.Key) scene.Dial { return m.state.scene.Dial(m.next.Settings, k) }

// slide moves a slider, or folds a group.
func (m *Model) slide(it scene.Item, direction int, by slider.Stride) {
	k := it.Key()
	switch d, info := m.dial(k), k.Info(); {
	case it.IsHeading():
		m.state.scene.Fold(it, direction > 0)
	case info.Kind == engine.Label:
		m.complain(fmt.Errorf("the %s is text: press enter to type it", k))
	case k == engine.Steps && !answer.LengthIsFree(m.next.Settings):
		m.complain(errNamedSteps)
	case d.Stops == nil:
		step := [...]float64{slider.Fine: 1, slider.Coarse: 100, slider.ToTheEnd: info.Max}[by]
		m.set(k, min(max(d.Value+float64(direction)*step, info.Min), info.Max))
	default:
		m.set(k, d.Slider().Stride(direction, by))
	}
}

// restoreDefault gives the focused key its default or, for a step, the chain's value.
func (m *Model) restoreDefault() {
	k := m.state.scene.Focus.Key()
	switch {
	case m.state.scene.Focus.IsHeading():
	case m.state.scene.Editing && m.dial(k).Own:
		m.changeStep(func(step *engine.Step) {
			delete(step.Own, k)
			step.Checkpoint = step.Checkpoint && k != engine.Checkpoint
		})
	case m.state.scene.Editing:
	case k == engine.Unit:
		m.change(new(engine.Parser).Set(m.next.Settings, k, engine.Defaults().Format(k)))
	case m.dial(k).ByStep:
		m.complain(errByStep)
	default:
		m.change(m.next.Settings.Certain(k).With(k, k.Info().Default))
	}
}

// openItem folds a group, steps through a few choices, or asks for a value.
func (m *Model) openItem() {
	it := m.state.scene.Focus
	k, d := it.Key(), m.dial(it.Key())
	switch {
	case it.IsHeading():
		m.state.scene.Fold(it, m.state.scene.Group != it.Group())
	case d.ByStep:
		m.complain(errByStep)
	case m.state.scene.Cycles(it):
		m.set(k, float64((int(d.Value)+1)%len(d.Stops)))
	default:
		m.ask(k.Info().Title+" (now "+d.Text+")", func(typed string) error { return m.setTyped(k, typed) })
	}
}

func (m *Model) setTyped(k engine.Key, typed string) error {
	if k.Info().Kind == engine.Share {
		typed = m.asPercent(typed)
	}
	if m.state.scene.Editing {
		value, err := new(engine.Parser).Doubt(k, typed)
		if err != nil {
			return err
		}
		s, err := m.withStep(func(step *engine.Step) {
			if step.Own == nil {
				step.Own = map[engine.Key]float64{}
			}
			if step.Doubts == nil {
				step.Doubts = map[engine.Key]engine.Doubt{}
			}
			step.Own[k] = value.At
			step.Doubts[k] = value
		})
		if err == nil {
			m.changeSteps(s, nil)
		}
		return err
	}
	s, err := new(engine.Parser).Set(m.next.Settings, k, typed)
	if err == nil {
		m.change(s, nil)
	}
	return err
}

// asPercent reads a bare number as a percentage, and says so where a fraction may have been meant.
func (m *Model) asPercent(typed string) string {
	const likelyFraction = 0.5
	if number, err := strconv.ParseFloat(typed, 64); err == nil && number >= likelyFraction && number < 1 {
		m.say(fmt.Sprintf("Read as %s%%. For %s%%, type %[2]s.", typed, numfmt.Plain(numfmt.Tidy(100*number))))
	}
	return slider.AsPercent(typed)
}
