package scene

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/slider"
)

// Sliders is where the user is in the list of settings.
type Sliders struct {
	Focus   Item
	Group   string     // the one that the user has unfolded
	Spread  int        // how many of the first groups a large window always shows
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

// Group is the name of the item's group, or "" for the core.
func (it Item) Group() string {
	switch info := it.Key().Info(); {
	case info.Core && info.Moot:
		return "Simulation"
	case info.Core:
		return ""
	default:
		return info.Group
	}
}

// Groups has the sliders of each group, those of the core first and those of the simulation last.
var Groups = func() (groups [][]Item) {
	var simulation []Item
	for _, k := range engine.Keys() {
		switch it, last := Item(k), len(groups)-1; {
		case k.Info().Core && k.Info().Moot:
			simulation = append(simulation, it)
		case last >= 0 && groups[last][0].Group() == it.Group():
			groups[last] = append(groups[last], it)
		default:
			groups = append(groups, []Item{it})
		}
	}
	return append(groups, simulation)
}()

// IsPerStep reports whether a step has a slider for the key.
func IsPerStep(k engine.Key) bool { return k.Info().PerStep || k == engine.Checkpoint }

// Items lists the sliders and headings that can be reached at present. A group that is always shown has no heading.
func (s *Sliders) Items() (items []Item) {
	for i, group := range Groups {
		switch {
		case s.Editing:
			items = append(items, slices.DeleteFunc(slices.Clone(group), func(it Item) bool { return !IsPerStep(it.Key()) })...)
		case i <= s.Spread:
			items = append(items, group...)
		case group[0].Group() == s.Group:
			items = append(append(items, ^group[0]), group...)
		default:
			items = append(items, ^group[0])
		}
	}
	return items
}

// Keys lists the chain's sliders that are unfolded.
func (s *Sliders) Keys() (keys []engine.Key) {
	for _, it := range s.Items() {
		if !it.IsHeading() && !s.Editing {
			keys = append(keys, it.Key())
		}
	}
	return keys
}

// SetSpread moves the focus from a heading that goes to the first slider of its group, and keeps a focused slider in sight.
func (s *Sliders) SetSpread(groups int) {
	s.Spread = groups
	if !slices.Contains(s.Items(), s.Focus) {
		s.FocusOn(Item(s.Focus.Key()))
	}
}

// FocusOn moves the focus, and unfolds the group that holds the key.
func (s *Sliders) FocusOn(it Item) {
	s.Focus = it
	if it.IsHeading() || s.Editing {
		return
	}
	s.Group = cmp.Or(it.Group(), s.Group)
	if !it.Key().Info().Moot {
		s.Subject = it.Key()
	}
}

// FocusOnEffective moves the focus from a setting that has no effect to the first that has one.
func (s *Sliders) FocusOnEffective(settings engine.Settings) {
	if s.Editing || settings.HasEffect(s.Subject) {
		return
	}
	for _, k := range engine.Keys() {
		if settings.HasEffect(k) {
			s.FocusOn(Item(k))
			return
		}
	}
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

// FoldOpenGroup also focuses its heading, if it has one.
func (s *Sliders) FoldOpenGroup() {
	items := s.Items()
	if i := slices.IndexFunc(items, func(it Item) bool { return it.IsHeading() && it.Group() == s.Group }); i >= 0 {
		s.Focus = items[i]
	}
	s.Group = ""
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
	// Switched says that the first stop is "off", and the second "on".
	Switched bool
}

// Slider is the dial's value among its stops, which it must have.
func (d Dial) Slider() slider.Slider { return slider.New(d.Stops, d.Value, d.Switched) }

// Dial reads a key in those settings.
func (s *Sliders) Dial(settings engine.Settings, k engine.Key) Dial {
	d := Dial{Value: settings.Get(k), Stops: k.Info().Stops, Text: settings.Format(k), Doubt: settings.Doubt(k)}
	if k == engine.AttemptSeconds && d.Doubt.Assumed {
		d.Text = "unknown"
	}
	d.Switched = k == engine.Checkpoint || k.Info().Kind == engine.Switch
	if k == engine.Checkpoint {
		d.Text = answer.Spacing(d.Text)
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
			return Dial{Value: 1, Stops: []float64{0, 1}, Text: "on", Own: true, Switched: true}
		}
		return Dial{Stops: []float64{0, 1}, Text: "off", Switched: true}
	}
	if value, own := step.Own[k]; own {
		return Dial{Value: value, Stops: d.Stops, Text: step.Format(k), Doubt: step.Doubt(k), Own: true, Switched: d.Switched}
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
