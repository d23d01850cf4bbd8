package scene

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/tui/internal/canvas"
)

// Sliders is where the user is in the list of settings.
type Sliders struct {
	Focus   Item
	Group   string     // the one that is unfolded
	Subject engine.Key // the last focused key that can change the figures
	Step    int        // the chosen one; see ChosenStep
	Editing bool       // the sliders are that step's, and not the chain's
}

// An Item is a place in the list of settings: a key, or a group's heading. A
// heading is the bitwise complement of its group's first key.
type Item int

// IsHeading reports whether the item is a group's heading.
func (it Item) IsHeading() bool { return it < 0 }

// Key is the item's key or, for a heading, the first of its group.
func (it Item) Key() engine.Key {
	if it.IsHeading() {
		return engine.Key(^it)
	}
	return engine.Key(it)
}

// Group is the name of the item's group.
func (it Item) Group() string { return it.Key().Info().Group }

// IsPerStep reports whether a step has a slider for the key.
func IsPerStep(k engine.Key) bool { return k.Info().PerStep || k == engine.Checkpoint }

// Items lists the sliders and headings that can be reached at present.
func (s *Sliders) Items() (items []Item) {
	group := ""
	for _, k := range engine.Keys() {
		info := k.Info()
		if s.Editing {
			if IsPerStep(k) {
				items = append(items, Item(k))
			}
			continue
		}
		if !info.Core && info.Group != group {
			group = info.Group
			items = append(items, ^Item(k))
		}
		if info.Core || info.Group == s.Group {
			items = append(items, Item(k))
		}
	}
	return items
}

// FocusOn moves the focus, and unfolds the group that holds the key.
func (s *Sliders) FocusOn(it Item) {
	s.Focus = it
	if it.IsHeading() || s.Editing {
		return
	}
	info := it.Key().Info()
	if !info.Core {
		s.Group = info.Group
	}
	if !info.Moot {
		s.Subject = it.Key()
	}
}

// FocusOnEffective moves the focus from a setting that has no effect to the first that has one.
func (s *Sliders) FocusOnEffective(settings engine.Settings) {
	if s.Editing || HasEffect(settings, s.Subject) {
		return
	}
	for _, k := range engine.Keys() {
		if HasEffect(settings, k) {
			s.FocusOn(Item(k))
			return
		}
	}
}

// HasEffect reports whether the chain's value of the key can move the figures.
func HasEffect(settings engine.Settings, k engine.Key) bool {
	return !k.Info().Moot && settings.Inert(k) == ""
}

// MoveFocus goes round at the ends.
func (s *Sliders) MoveFocus(by int) {
	items := s.Items()
	s.FocusOn(items[(max(slices.Index(items, s.Focus), 0)+by+len(items))%len(items)])
}

// Fold opens or closes a group, and focuses its heading.
func (s *Sliders) Fold(heading Item, open bool) {
	s.Focus = heading
	switch {
	case open:
		s.Group = heading.Group()
	case s.Group == heading.Group():
		s.Group = ""
	}
}

// FoldOpenGroup needs one to be open.
func (s *Sliders) FoldOpenGroup() {
	items := s.Items()
	s.Fold(items[slices.IndexFunc(items, func(it Item) bool { return it.IsHeading() && it.Group() == s.Group })], false)
}

// ChosenStep is the position of the chosen step in that chain.
func (s *Sliders) ChosenStep(settings engine.Settings) int {
	return canvas.Clamp(s.Step, 0, int(settings.Get(engine.Steps))-1)
}

// Cycles reports whether Enter gives the item its next value, where for others it asks for one.
func (s *Sliders) Cycles(it Item) bool {
	kind := it.Key().Info().Kind
	return !it.IsHeading() && (kind == engine.Switch || kind == engine.Choice || s.Editing && it.Key() == engine.Checkpoint)
}

// EditStep gives the sliders, and the keys, to the chosen step. It never starts
// where a second Enter would change a value unasked.
func (s *Scene) EditStep() {
	s.Editing = true
	s.InList = false
	if !slices.Contains(s.Items(), s.Focus) || s.Cycles(s.Focus) {
		s.Focus = Item(engine.StepSuccess)
	}
}

// StopEditing gives the sliders back to the chain, and the keys to the view.
func (s *Scene) StopEditing() {
	if s.Editing {
		s.Editing = false
		s.InList = true
		s.FocusOn(s.Focus)
	}
}

// A Dial is one slider's current value and stops, for the chain or for one step.
type Dial struct {
	Value float64
	Stops []float64
	Text  string
	Doubt engine.Doubt
	Own   bool // the step has a value of its own
	// ByStep says that every step has its own value. Text then gives their
	// range, since no step uses the chain's Value.
	ByStep bool
}

// Dial reads a key in those settings.
func (s *Sliders) Dial(settings engine.Settings, k engine.Key) Dial {
	d := Dial{Value: settings.Get(k), Stops: k.Info().Stops, Text: settings.Format(k), Doubt: settings.Doubt(k)}
	if k == engine.AttemptSeconds && d.Doubt.Assumed {
		d.Text = "unknown"
	}
	if !s.Editing {
		d.ByStep = AllOwn(settings, k)
		if d.ByStep {
			d.Text = rangeOfOwn(settings, k)
		}
		return d
	}
	step := settings.StepAt(s.ChosenStep(settings))
	if k == engine.Checkpoint {
		if step.Checkpoint {
			return Dial{Value: 1, Stops: []float64{0, 1}, Text: "after it", Own: true}
		}
		return Dial{Stops: []float64{0, 1}, Text: "off"}
	}
	if value, own := step.Own[k]; own {
		return Dial{Value: value, Stops: d.Stops, Text: step.Format(k), Doubt: step.Doubt(k), Own: true}
	}
	return d
}

// AllOwn reports whether every step has its own value of the key.
func AllOwn(settings engine.Settings, k engine.Key) bool {
	return settings.Unreached(k) == int(settings.Get(engine.Steps))
}

func rangeOfOwn(settings engine.Settings, k engine.Key) string {
	var values []float64
	for _, step := range settings.NamedSteps() {
		values = append(values, step.Own[k])
	}
	least, most := slices.Min(values), slices.Max(values)
	switch kind := k.Info().Kind; {
	case least == most:
		return k.Format(least)
	case kind == engine.Choice, kind == engine.Switch, least == engine.Unset:
		return "varies"
	}
	return strings.TrimRight(k.Format(least), "%× s") + "–" + k.Format(most)
}
