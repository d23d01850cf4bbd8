package engine

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/text"
)

// Difference is a setting that is not the same in all of several Settings.
type Difference struct {
	Name   string   // the key's name, or "repeat", "needs" or "order"
	Step   string   // the named step that it belongs to, or ""
	Values []string // one for each of the Settings
	// Moot says that the setting cannot move the odds, cost or time: the
	// number of tasks (but under load), the seed, the unit and the objectives.
	Moot bool
}

// Differences lists what is not the same in all the given settings.
func Differences(all ...Settings) []Difference {
	var found []Difference
	add := func(d Difference, value func(i int) string) {
		for i := range all {
			d.Values = append(d.Values, value(i))
		}
		if slices.ContainsFunc(d.Values, func(v string) bool { return v != d.Values[0] }) {
			found = append(found, d)
		}
	}
	anyLoad := slices.ContainsFunc(all, func(s Settings) bool { return s.isSet(Arrivals) })
	for _, k := range Keys() {
		doubts := make([]Doubt, len(all))
		for i := range all {
			doubts[i] = all[i].Doubt(k)
		}
		add(Difference{Name: k.String(), Moot: keyTable[k].Moot && (k != TaskCount || !anyLoad)}, func(i int) string {
			if k == Unit {
				return all[i].unit
			}
			return distinctly(k, doubts[i], doubts)
		})
	}
	if slices.ContainsFunc(all, func(s Settings) bool { return s.named != nil }) {
		stepDifferences(all, add)
	}
	return found
}

// distinctly formats a value so that it differs from the others: in full if rounding would hide the
// difference, and with its range if only the draws differ.
func distinctly(k Key, d Doubt, others []Doubt) string {
	shown := d.format(k)
	if k == AttemptSeconds && d.Assumed {
		return "unknown"
	}
	for _, other := range others {
		switch {
		case plainZeros(other.format(k)) != plainZeros(shown):
		case other.At != d.At:
			return fmt.Sprint(d.At)
		case d.Draws != nil && d.At != Unset && !other.equal(d):
			return shown + " (" + d.Range(k) + ")"
		}
	}
	return shown
}

var trailingZeros = regexp.MustCompile(`(\.\d*[1-9])0+\b|\.0+\b`)

// plainZeros writes 80.0% as 80%, since a reader takes them for the same.
func plainZeros(shown string) string { return trailingZeros.ReplaceAllString(shown, "$1") }

// stepDifferences matches steps by name and, where a name repeats, by occurrence.
func stepDifferences(all []Settings, add func(Difference, func(i int) string)) {
	type identity struct {
		name string
		turn int
	}
	var order []identity
	steps := map[identity][]Step{}
	sequences := make([][]identity, len(all))
	for i, s := range all {
		turns := map[string]int{}
		for _, step := range s.withStepsNamed().named {
			id := identity{text.Fold(step.Name), turns[text.Fold(step.Name)]}
			turns[id.name]++
			if steps[id] == nil {
				steps[id] = make([]Step, len(all))
				order = append(order, id)
			}
			steps[id][i] = step
			sequences[i] = append(sequences[i], id)
		}
	}
	inAll := func(id identity) bool {
		return !slices.ContainsFunc(steps[id], func(s Step) bool { return s.Name == "" })
	}
	for _, id := range order {
		versions := steps[id]
		name := slices.MaxFunc(versions, func(a, b Step) int { return len(a.Name) - len(b.Name) }).Name
		for _, field := range stepFields(versions) {
			add(Difference{Name: field.name, Step: name}, func(i int) string { return field.show(versions[i]) })
		}
	}
	for i := range sequences {
		sequences[i] = slices.DeleteFunc(sequences[i], func(id identity) bool { return !inAll(id) })
	}
	add(Difference{Name: "order"}, func(i int) string {
		first := slices.IndexFunc(sequences, func(other []identity) bool { return slices.Equal(other, sequences[i]) })
		return fmt.Sprintf("as in %d", first+1)
	})
}

type stepField struct {
	name string
	show func(Step) string
}

// stepFields lists what any version of a step sets. An absent step sets nothing.
func stepFields(versions []Step) []stepField {
	const absent = "-"
	fields := []stepField{
		{"checkpoint", func(s Step) string { return cmp.Or(when(s.Checkpoint, "after it"), absent) }},
		{"needs", func(s Step) string {
			if s.Needs == nil {
				return absent
			}
			return "[" + strings.Join(s.Needs, ", ") + "]"
		}},
	}
	for _, k := range Keys() {
		var values []Doubt
		for _, version := range versions {
			if _, own := version.Own[k]; own {
				values = append(values, version.Doubt(k))
			}
		}
		if values != nil {
			fields = append(fields, stepField{k.String(), func(s Step) string {
				if _, own := s.Own[k]; own {
					return distinctly(k, s.Doubt(k), values)
				}
				return absent
			}})
		}
	}
	if slices.ContainsFunc(versions, func(s Step) bool { return s.Repeat > 1 }) && !slices.ContainsFunc(versions, func(s Step) bool { return s.Name == "" }) {
		fields = append(fields, stepField{"repeat", func(s Step) string { return fmt.Sprint(s.Repeat) }})
	}
	return fields
}
