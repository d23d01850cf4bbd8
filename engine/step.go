package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

const longestName = 200

// Step is a named step of the chain.
type Step struct {
	Name       string
	Repeat     int             // copies in a row; 0 means 1
	Checkpoint bool            // save after the last copy
	Needs      []string        // earlier steps that it builds on; nil means the step before
	Own        map[Key]float64 // values that win over the chain's
	Doubts     map[Key]Doubt   // of those values; each moves with its value
}

// StepError says which of the steps given to WithSteps is at fault.
type StepError struct {
	Index int
	Err   error
}

func (e *StepError) Error() string { return fmt.Sprintf("step %d: %v", e.Index+1, e.Err) }

// Unwrap returns the cause.
func (e *StepError) Unwrap() error { return e.Err }

func (st Step) equal(other Step) bool {
	return st.Name == other.Name && st.Repeat == other.Repeat && st.Checkpoint == other.Checkpoint &&
		(st.Needs == nil) == (other.Needs == nil) && slices.Equal(st.Needs, other.Needs) && maps.Equal(st.Own, other.Own) &&
		doubts(st.Doubts).alike(other.Doubts, st.own)
}

// NamedSteps returns a copy of the named steps, or nil for an even chain.
func (s Settings) NamedSteps() []Step { return cloneSteps(s.named) }

func cloneSteps(steps []Step) []Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].Needs = slices.Clone(steps[i].Needs)
		steps[i].Own = maps.Clone(steps[i].Own)
		steps[i].Doubts = maps.Clone(steps[i].Doubts)
	}
	return steps
}

// WithSteps returns s with these named steps, which fix the length of the
// chain. With none, the chain is even again. Errors are of type *StepError.
func (s Settings) WithSteps(steps []Step) (Settings, error) {
	if len(steps) == 0 {
		s.named = nil
		return s, nil
	}
	steps = cloneSteps(steps)
	length := 0
	earlier := map[string]int{}
	for i := range steps {
		step := &steps[i]
		step.Name = strings.TrimSpace(text.Clean(step.Name))
		if step.Name == "" {
			step.Name = fmt.Sprintf("step %d", length+1)
		}
		if step.Repeat == 0 {
			step.Repeat = 1
		}
		if err := step.check(earlier, maxSteps-length); err != nil {
			return s, &StepError{i, err}
		}
		length += step.Repeat
		earlier[text.Fold(step.Name)]++
	}
	changed := s
	changed.named, changed.labels = steps, nil
	if err := changed.checkBranches(); err != nil {
		return s, err
	}
	return changed.with(Steps, float64(length)).Certain(Steps), nil
}

// checkBranches refuses a step that writes, and has several branches of its own.
func (s *Settings) checkBranches() error {
	for i, step := range s.named {
		if step.Own[Branches] > 1 && s.valueAt(&step, Write) != writeNone {
			return &StepError{i, fmt.Errorf("%s writes, so it keeps one branch and cannot have %s", step.Name, Branches.Format(step.Own[Branches]))}
		}
	}
	return nil
}

// endsPhase reports whether a checkpoint follows the step, as one does if it has a review of its own.
func (st *Step) endsPhase() bool {
	recall, own := st.Own[ReviewRecall]
	return st.Checkpoint || own && recall != Unset
}

func (st *Step) check(earlier map[string]int, room int) error {
	switch {
	case utf8.RuneCountInString(st.Name) > longestName:
		return fmt.Errorf("the name is longer than %d characters", longestName)
	case st.Repeat < 1:
		return errors.New("repeat must be a whole number from 1 to 1,000")
	case st.Repeat > room:
		return errors.New("this takes the chain past its limit of 1,000 steps")
	}
	for _, need := range st.Needs {
		switch n := earlier[text.Fold(need)]; {
		case n > 1:
			return fmt.Errorf("needs %q, but %d earlier steps have that name", need, n)
		case n == 0 && len(earlier) == 0:
			return fmt.Errorf("needs %q, but there is no earlier step", need)
		case n == 0:
			return fmt.Errorf("needs %q, which is no earlier step; the nearest is %q", need, text.Nearest(need, slices.Sorted(maps.Keys(earlier))))
		}
	}
	for _, k := range slices.Sorted(maps.Keys(st.Own)) {
		if !keyTable[k].PerStep {
			return fmt.Errorf("%s is set for the whole chain, not for one step", k)
		}
		if !k.accepts(st.Own[k]) {
			return k.rangeError(numfmt.Plain(st.Own[k]))
		}
	}
	return st.checkDoubts()
}

// Unreached counts the steps that have their own value of k, and so ignore
// the chain's.
func (s Settings) Unreached(k Key) int {
	n := 0
	for _, step := range s.named {
		if _, own := step.Own[k]; own {
			n += step.Repeat
		}
	}
	return n
}

// StepAt returns the step at a position in the chain, counted from 0. For an
// even chain it has no values of its own.
func (s Settings) StepAt(position int) Step {
	switch {
	case s.named == nil && position < len(s.labels):
		return Step{Name: s.labels[position], Repeat: 1}
	case s.named == nil:
		return Step{Repeat: 1}
	}
	i := s.stepIndex(position)
	return cloneSteps(s.named[i : i+1])[0]
}

// WithStepAt replaces the step at a position, and with it all its copies. An
// even chain first becomes one of named steps.
func (s Settings) WithStepAt(position int, step Step) (Settings, error) {
	if position < 0 || position >= s.count(Steps) {
		return s, fmt.Errorf("there is no step %d", position+1)
	}
	s = s.withStepsNamed()
	steps := slices.Clone(s.named)
	steps[s.stepIndex(position)] = step
	return s.WithSteps(steps)
}

// withStepsNamed turns an even chain into named steps that do the same.
func (s Settings) withStepsNamed() Settings {
	if s.named != nil {
		return s
	}
	steps := make([]Step, s.count(Steps))
	for i := range steps {
		steps[i] = s.StepAt(i)
	}
	s, _ = s.WithSteps(steps) // they need nothing and have no values to be wrong
	return s
}

func (s *Settings) stepIndex(position int) int {
	for i := range s.named {
		position -= s.named[i].Repeat
		if position < 0 {
			return i
		}
	}
	return len(s.named) - 1
}

// prefix returns the settings for the first steps of the chain.
func (s Settings) prefix(length int) Settings {
	if s.named != nil {
		last := s.stepIndex(length - 1)
		s.named = slices.Clone(s.named[:last+1])
		before := 0
		for _, step := range s.named[:last] {
			before += step.Repeat
		}
		s.named[last].Repeat = length - before
	}
	return s.with(Steps, float64(length))
}

// withoutCheckpoints returns the settings with every checkpoint removed, but for those that reviews make.
func (s Settings) withoutCheckpoints() Settings {
	s.named = slices.Clone(s.named)
	for i := range s.named {
		s.named[i].Checkpoint = false
	}
	return s.with(Checkpoint, 0)
}

// HasCheckpoints reports whether a restart can resume anywhere but at the start.
func (s *Settings) HasCheckpoints() bool {
	butLast := s.named[:max(len(s.named)-1, 0)]
	return s.values[Checkpoint] > 0 || slices.ContainsFunc(s.named, func(step Step) bool { return step.Checkpoint }) ||
		slices.ContainsFunc(butLast, func(step Step) bool { return step.endsPhase() })
}

// everywhere maps the chain's value of k, and every step's own, with their doubts.
func (s Settings) everywhere(k Key, by change) Settings {
	if s.Unreached(k) > 0 {
		s.named = cloneSteps(s.named)
		for i := range s.named {
			if _, own := s.named[i].Own[k]; own {
				s.named[i].mapOwn(k, by)
			}
		}
	}
	s.doubts = s.doubts.mapped(k, s.values[k], by)
	return s.with(k, by(s.values[k]))
}

// WithOwn gives the step at a position a value of its own. Like a slider, it
// moves the doubt of the value that the step had.
func (s Settings) WithOwn(position int, k Key, value float64) (Settings, error) {
	step := s.stepWithOwn(position, k)
	step.Own[k] = value
	return s.WithStepAt(position, step)
}

// stepWithOwn returns the step at a position, overriding k with the chain's value if it did not. It copies the
// chain's draws too, so that the two stay correlated.
func (s Settings) stepWithOwn(position int, k Key) Step {
	step := s.StepAt(position)
	if _, own := step.Own[k]; own {
		return step
	}
	if step.Own == nil {
		step.Own = map[Key]float64{}
	}
	step.Own[k] = s.values[k]
	if d := s.Doubt(k); d.Open() {
		d.Draws = d.drawn(k, "")
		step.Doubts = doubts(step.Doubts).with(k, d)
	}
	return step
}

func (st *Step) mapOwn(k Key, by change) {
	st.Doubts = doubts(st.Doubts).mapped(k, st.Own[k], by)
	st.Own[k] = by(st.Own[k])
}

// checkDoubts validates the doubts, and drops those that are certain or whose key the step does not set.
func (st *Step) checkDoubts() error {
	for _, k := range slices.Sorted(maps.Keys(st.Doubts)) {
		d, err := st.Doubts[k].checked(k)
		if err != nil {
			return err
		}
		st.Doubts[k] = d
		if _, own := st.Own[k]; !own || !d.Open() {
			delete(st.Doubts, k)
		}
	}
	return nil
}
