package answer

import (
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
)

// NameOf names a setting that differs, as its slider does.
func NameOf(d engine.Difference) string {
	if k, err := engine.ParseKey(d.Name); err == nil {
		return titleOf(k)
	}
	return d.Name
}

// valuesOf writes the setting in each of the settings that were compared. On the
// sliders, a step with no value of its own shows the chain's, and so it does here.
func valuesOf(d engine.Difference, all ...engine.Settings) []string {
	k, err := engine.ParseKey(d.Name)
	if d.Step == "" || err != nil || !k.Info().PerStep {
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
