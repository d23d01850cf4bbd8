package answer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// NameOf names a setting that differs, as its slider does.
func NameOf(d engine.Difference) string {
	if k, err := engine.ParseKey(d.Name); err == nil {
		return titleOf(k)
	}
	return d.Name
}

// ValuesOf writes the setting in each of the settings that were compared. On the
// sliders, a step with no value of its own shows the chain's, and so it does here.
func ValuesOf(d engine.Difference, all ...engine.Settings) []string {
	k, err := engine.ParseKey(d.Name)
	if d.Step == "" && err == nil && k == engine.Checkpoint {
		return each(d.Values, Spacing)
	}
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

// Changed lists the settings that differ and can move the figures.
func Changed(a, b engine.Settings) []engine.Difference {
	return slices.DeleteFunc(engine.Differences(a, b), func(d engine.Difference) bool { return d.Moot })
}

func differencesOf(columns ...engine.Baseline) []engine.Difference {
	var all []engine.Settings
	for _, c := range columns {
		all = append(all, c.Settings)
	}
	return engine.Differences(all...)
}

// SlideChanges lists what differs between two settings, in a phrase each.
func SlideChanges(from, to engine.Settings) []string {
	return changePhrases(engine.Differences(from, to), from, to)
}

func changePhrases(differences []engine.Difference, from, to engine.Settings) (phrases []string) {
	for _, d := range differences {
		values := ValuesOf(d, from, to)
		phrase := fmt.Sprintf("%s %s → %s", nameWithStep(d), values[0], values[1])
		if d.Step != "" && values[0] == "blind" && values[1] == "keyed" { // for a reader who knows neither word
			phrase = `an idempotency key on "` + d.Step + `"`
		}
		phrases = append(phrases, phrase)
	}
	return phrases
}

// changesInWords lists how the settings differ from others, or is "" if they do not.
func changesInWords(lead string, from, to engine.Settings) string {
	changes := SlideChanges(from, to)
	if changes == nil {
		return ""
	}
	return lead + ": " + strings.Join(changes, ", ") + "."
}

// nameWithStep gives `write of "pay"`, for a setting of one step.
func nameWithStep(d engine.Difference) string {
	if d.Step == "" {
		return NameOf(d)
	}
	return NameOf(d) + ` of "` + d.Step + `"`
}

// FirstChanges lists at most that many phrases, of which the last may count the rest. Settings that move
// no figure count only where there is no other.
func FirstChanges(from, to engine.Settings, most int) string {
	changes := changePhrases(Changed(from, to), from, to)
	if changes == nil {
		changes = SlideChanges(from, to)
	}
	if len(changes) > most {
		changes = append(changes[:most-1], numfmt.Count(len(changes)-most+1)+" more")
	}
	if changes == nil {
		return ""
	}
	return text.List(changes, "and")
}
