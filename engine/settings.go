package engine

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

const (
	longestUnit = 24
	defaultUnit = "calls"
)

// Settings hold a valid value for every key, and any named steps. Start from
// Defaults; the zero value is not usable.
type Settings struct {
	values   keyValues
	unit     string
	named    []Step
	labels   []string
	doubts   doubts
	counted  *Counted
	warnings []string
}

// Defaults returns every setting at its default.
func Defaults() Settings {
	s := Settings{unit: defaultUnit}
	for k := range keyTable {
		s.values[k] = keyTable[k].Default
	}
	return s
}

// Get returns the chain's value of k.
func (s Settings) Get(k Key) float64 { return s.values[k] }

// Format writes the chain's value of k as a slider shows it.
func (s Settings) Format(k Key) string {
	if k == Unit {
		return s.unit
	}
	return s.Doubt(k).format(k)
}

// With returns s with k set to value, or an error that gives the range. Like
// a slider, it moves the value's doubt with it.
func (s Settings) With(k Key, value float64) (Settings, error) {
	if !k.accepts(value) {
		return s, k.rangeError(numfmt.Plain(value))
	}
	if k == Steps && s.named != nil && value != s.values[Steps] {
		return s, fmt.Errorf("steps cannot be %s: the named steps make it %s", k.Format(value), s.Format(Steps))
	}
	changed := s.with(k, value)
	if err := changed.checkBranches(); err != nil {
		return s, err
	}
	return changed, nil
}

// with is With for a value that is known to be in range.
func (s Settings) with(k Key, value float64) Settings {
	s.values[k] = value
	return s
}

// withCertain is with, and also makes the value certain.
func (s Settings) withCertain(k Key, value float64) Settings { return s.Certain(k).with(k, value) }

func (s Settings) withUnit(unit string) (Settings, error) {
	unit = strings.TrimSpace(text.Clean(unit))
	if unit == "" || utf8.RuneCountInString(unit) > longestUnit {
		return s, Unit.rangeError(unit)
	}
	s.unit = unit
	return s, nil
}

// Labels returns the names that the trace gives to unnamed steps.
func (s Settings) Labels() []string { return slices.Clone(s.labels) }

// WithLabels gives the first steps of an even chain names to be shown by.
// Unlike named steps, labels leave the length of the chain free.
func (s Settings) WithLabels(labels []string) Settings {
	s.labels = nil
	for _, label := range labels[:min(len(labels), maxSteps)] {
		s.labels = append(s.labels, text.Shorten(text.Clean(label), longestName))
	}
	return s
}

// Equal reports whether s and other give the same results.
func (s Settings) Equal(other Settings) bool {
	return s.values == other.values && s.unit == other.unit &&
		slices.EqualFunc(s.named, other.named, Step.equal) && slices.Equal(s.labels, other.labels) &&
		s.doubts.alike(other.doubts, s.Get) && s.counted.equal(other.counted) && slices.Equal(s.warnings, other.warnings)
}

func (s *Settings) isSet(k Key) bool { return s.values[k] != Unset }

func (s *Settings) count(k Key) int { return int(s.values[k]) }

// anywhere reports whether the value of k at some step passes the test.
func (s *Settings) anywhere(k Key, test func(float64) bool) bool {
	if s.named == nil {
		return test(s.values[k])
	}
	return slices.ContainsFunc(s.named, func(step Step) bool { return test(s.valueAt(&step, k)) })
}

func (s *Settings) valueAt(step *Step, k Key) float64 {
	if value, own := step.Own[k]; own {
		return value
	}
	return s.values[k]
}

// uses reports whether k is above zero at some step.
func (s *Settings) uses(k Key) bool {
	return s.anywhere(k, func(value float64) bool { return value > 0 })
}

// has reports whether k has that value at some step.
func (s *Settings) has(k Key, value float64) bool {
	return s.anywhere(k, func(v float64) bool { return v == value })
}
