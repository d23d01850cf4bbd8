package load

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs/record"
	"github.com/agentodds/agentodds/scenarios"
)

// ForAudience returns the scenario as someone without a key may see it: with numbers for its runs' messages, tasks and files.
func ForAudience(sc scenarios.Scenario) scenarios.Scenario {
	sc.Runs = record.ForAudience(sc.Runs, modelEditor{})
	book := record.Unseal(sc.Runs)
	if book != nil {
		sc.Name = book.Current().Name
	}
	if sc.Observed != nil {
		sc.Description = "" // it names the file that was fitted
	}
	sc.Settings = SettingsForAudience(sc.Settings)
	sc.Pins = PinsForAudience(sc.Pins, book.PrivateNames())
	return sc
}

// PinsForAudience numbers the pins that have one of the private names.
func PinsForAudience(pins []engine.Pin, private []string) []engine.Pin {
	pins = slices.Clone(pins)
	for i, pin := range pins {
		pins[i].Settings = SettingsForAudience(pin.Settings)
		if slices.Contains(private, pin.Name) {
			pins[i].Name = fmt.Sprint("pin #", i+1)
		}
	}
	return pins
}

// quotesFiles matches a warning with a file's name or a value from one.
var quotesFiles = regexp.MustCompile(`["/\\]|\.\pL|^\S+:`)

// SettingsForAudience has one sentence in place of the warnings that quote the files.
func SettingsForAudience(s engine.Settings) engine.Settings {
	warnings := s.Warnings()
	first := slices.IndexFunc(warnings, quotesFiles.MatchString)
	if first < 0 {
		return s
	}
	warnings[first] = "There are warnings about the files, which only those with a key can read."
	return s.WithWarnings(slices.DeleteFunc(warnings, quotesFiles.MatchString))
}

type modelEditor struct{}

// ForAudience gives no model for one that does not parse, and so could not be opened.
func (modelEditor) ForAudience(model, name string) string {
	sc, err := scenarios.Parse(name, []byte(model))
	if err != nil {
		return ""
	}
	sc.Name = name
	return string(ForAudience(sc).TOML(nil))
}
