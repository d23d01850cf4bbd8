package report

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
)

// Naming is what settings are called.
type Naming int

// The namings.
const (
	ByKey   Naming = iota // as in files and flags
	ByTitle               // as on the sliders
)

// Of names the setting that differs.
func (n Naming) Of(d engine.Difference) string {
	if k, err := engine.ParseKey(d.Name); err == nil && n == ByTitle {
		return strings.ToLower(k.Info().Title)
	}
	return d.Name
}

// Values writes the setting in each of the settings that were compared. On the
// sliders, a step with no value of its own shows the chain's, and so it does here.
func (n Naming) Values(d engine.Difference, all ...engine.Settings) []string {
	k, err := engine.ParseKey(d.Name)
	if n == ByKey || d.Step == "" || err != nil || !k.Info().PerStep {
		return d.Values
	}
	values := slices.Clone(d.Values)
	for i, s := range all {
		if values[i] == "-" && hasStep(s, d.Step) && !slices.Contains(d.Values, s.Format(k)) {
			values[i] = s.Format(k)
		}
	}
	return values
}

// hasStep takes a chain with no named steps to have any step, since they are all alike.
func hasStep(s engine.Settings, name string) bool {
	steps := s.NamedSteps()
	return steps == nil || slices.ContainsFunc(steps, func(step engine.Step) bool { return text.Fold(step.Name) == text.Fold(name) })
}
