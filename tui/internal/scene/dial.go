package scene

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
)

// A Dial is one slider's value as it stands, for the chain or for one step.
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
