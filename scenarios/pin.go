package scenarios

import (
	"errors"
	"fmt"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/policy"
)

// MaxPins is how many pins a dashboard or a snapshot holds.
const MaxPins = 30

// A Pin is settings that are kept, to compare with and to present. Its name is the title of its slide.
type Pin struct {
	Name     string
	Settings engine.Settings
	// Policy is set where the pin is of a replay of recorded runs. The settings are then the defaults.
	Policy policy.Policy
	Shown
}

// ReplayView is the view of a pinned policy.
const ReplayView = "replay"

// PinOf keeps a policy.
func PinOf(name string, p policy.Policy) Pin {
	return Pin{Name: name, Settings: engine.Defaults(), Policy: p, Shown: Shown{View: ReplayView}}
}

// Baselines are the pins as the engine takes them.
func Baselines(pins []Pin) (all []engine.Pin) {
	for _, pin := range pins {
		all = append(all, engine.Pin{Name: pin.Name, Settings: pin.Settings})
	}
	return all
}

// TourOf has a slide for each pin, against the one before. There must be one.
func TourOf(name string, pins []Pin) Tour {
	tour := Tour{Name: name, IsOfPins: true}
	for i, pin := range pins {
		slide := Slide{Title: pin.Name, Settings: pin.Settings, Shown: pin.Tidied()}
		if pin.Policy.IsSet() {
			slide.Policy, slide.Shown = pin.Policy, pin.Shown
		}
		if i > 0 {
			slide.Pins = asBefore(pins[i-1].Settings)
			slide.Pins[0].Policy = pins[i-1].Policy
		}
		tour.Slides = append(tour.Slides, slide)
	}
	return tour
}

func asBefore(s engine.Settings) []Pin { return []Pin{{Name: "before", Settings: s}} }

func (sc *Scenario) readPins(list node) error {
	tables, err := list.tables()
	if err != nil {
		return err
	}
	if len(tables) > MaxPins {
		return fmt.Errorf("there are %d pins; the limit is %d", len(tables), MaxPins)
	}
	for i, table := range tables {
		pin, err := readPin(table, fmt.Sprint("pin ", i+1))
		if err != nil {
			return err
		}
		sc.Pins = append(sc.Pins, pin)
	}
	return nil
}

func readPin(table node, name string) (_ Pin, err error) {
	inputs, ok := table.field("inputs")
	if !ok {
		return Pin{}, table.atLine(errors.New(`a pin lacks "inputs"`))
	}
	sc := Scenario{Name: name}
	sc.Settings, err = readSettings(new(engine.Parser), engine.Defaults(), inputs, nil)
	if err != nil {
		return Pin{}, err
	}
	if err := sc.readAbout(table); err != nil {
		return Pin{}, err
	}
	shown, err := readShown(table)
	return Pin{Name: sc.Name, Settings: sc.Settings, Shown: shown}, err
}
