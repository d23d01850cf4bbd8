// Package stepedit adds, renames, moves and removes the steps of a chain, and
// sets and keeps in order what each needs. A position counts copies, from 0.
package stepedit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
)

// A chain is named steps, and the one that holds a position.
type chain struct {
	steps []engine.Step
	at    int
}

// open finds the step at a position. Steps that have no names are given them.
func open(s engine.Settings, position int) chain {
	s, _ = s.WithStepAt(0, s.StepAt(0)) // a step that is there already cannot be wrong
	c := chain{steps: s.NamedSteps()}
	for c.at < len(c.steps)-1 && position >= c.steps[c.at].Repeat {
		position -= c.steps[c.at].Repeat
		c.at++
	}
	return c
}

// positionOf is that of a step's first copy.
func (c chain) positionOf(index int) (position int) {
	for _, step := range c.steps[:index] {
		position += step.Repeat
	}
	return position
}

// into puts the steps into the settings. An error names the step, since the engine's index does not count copies.
func (c chain) into(s engine.Settings) (engine.Settings, error) {
	s, err := s.WithSteps(c.steps)
	if fault, ok := errors.AsType[*engine.StepError](err); ok {
		return s, fmt.Errorf("%q: %w", text.Shorten(c.steps[fault.Index].Name, 30), fault.Err)
	}
	return s, err
}

func sameName(a, b string) bool { return text.Fold(a) == text.Fold(b) }

func needs(step engine.Step, name string) bool {
	return slices.ContainsFunc(step.Needs, func(need string) bool { return sameName(need, name) })
}

// replaceNeed gives every later step that needs the chosen one those names in its place.
func (c chain) replaceNeed(names ...string) {
	old := c.steps[c.at].Name
	for i := c.at + 1; i < len(c.steps); i++ {
		step := &c.steps[i]
		if !needs(*step, old) {
			continue
		}
		step.Needs = slices.DeleteFunc(step.Needs, func(need string) bool { return sameName(need, old) })
		for _, name := range names {
			if !needs(*step, name) {
				step.Needs = append(step.Needs, name)
			}
		}
	}
}

// New replaces all steps with those of a list that has commas between the names.
func New(s engine.Settings, list string) (engine.Settings, error) {
	var c chain
	for name := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(name) != "" {
			c.steps = append(c.steps, engine.Step{Name: name})
		}
	}
	if c.steps == nil {
		return s, errors.New("name at least one step, as in: plan, search, answer")
	}
	return c.into(s)
}

// Add puts a step after the one at the position, and returns the new one's position.
func Add(s engine.Settings, position int, name string) (engine.Settings, int, error) {
	c := open(s, position)
	c.steps = slices.Insert(c.steps, c.at+1, engine.Step{Name: name, Repeat: 1})
	s, err := c.into(s)
	return s, c.positionOf(c.at + 1), err
}

// Rename renames the step at the position, with all its copies.
func Rename(s engine.Settings, position int, name string) (engine.Settings, error) {
	c := open(s, position)
	c.replaceNeed(name)
	c.steps[c.at].Name = name
	return c.into(s)
}

// Move swaps a step, with all its copies, and its neighbour in the direction -1
// or +1. It returns the step's new position.
func Move(s engine.Settings, position, direction int) (engine.Settings, int, error) {
	c := open(s, position)
	to := c.at + direction
	switch to {
	case -1:
		return s, position, errors.New("the step is first already")
	case len(c.steps):
		return s, position, errors.New("the step is last already")
	}
	first, second := c.steps[min(c.at, to)], c.steps[max(c.at, to)]
	if needs(second, first.Name) {
		return s, position, fmt.Errorf("%q needs %q, and so must come after it", second.Name, first.Name)
	}
	copyNumber := position - c.positionOf(c.at)
	c.steps[c.at], c.steps[to] = c.steps[to], c.steps[c.at]
	s, err := c.into(s)
	return s, c.positionOf(to) + copyNumber, err
}

// Remove takes away the step at the position, or one of its copies. Steps that
// needed it then need what it needed.
func Remove(s engine.Settings, position int) (engine.Settings, error) {
	c := open(s, position)
	switch step := &c.steps[c.at]; {
	case step.Repeat > 1:
		step.Repeat--
		return c.into(s)
	case len(c.steps) == 1:
		return s, errors.New("a task needs at least one step")
	case step.Needs == nil && c.at > 0:
		c.replaceNeed(c.steps[c.at-1].Name)
	default:
		c.replaceNeed(step.Needs...)
	}
	c.steps = slices.Delete(c.steps, c.at, c.at+1)
	return c.into(s)
}

// SetNeeds gives the step at the position what it needs: earlier steps by name
// or number, with commas between; "none"; or "previous", which is the default.
// A step's name wins over these words, and over a number.
func SetNeeds(s engine.Settings, position int, list string) (engine.Settings, error) {
	c := open(s, position)
	step := &c.steps[c.at]
	list = strings.TrimSpace(list)
	switch name, isName := c.named(list); {
	case isName: // it may have commas in it
		step.Needs = []string{name}
	case sameName(list, "none"):
		step.Needs = []string{}
	case sameName(list, "previous"):
		step.Needs = nil
	default:
		step.Needs = c.listed(list)
		if step.Needs == nil {
			return s, errors.New("name the steps that it needs, or type none")
		}
	}
	return c.into(s)
}

// listed leaves a word that is no step as it is, for the engine to refuse.
func (c chain) listed(list string) (names []string) {
	for word := range strings.SplitSeq(list, ",") {
		word = strings.TrimSpace(word)
		name, isName := c.named(word)
		if !isName {
			name = c.numbered(word)
		}
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// named finds an earlier step, and spells its name as it does.
func (c chain) named(word string) (name string, ok bool) {
	for _, step := range c.steps[:c.at] {
		if sameName(step.Name, word) {
			return step.Name, true
		}
	}
	return "", false
}

// numbered is the name of the step with that number on screen, or else the word.
func (c chain) numbered(word string) string {
	number, _ := strconv.Atoi(word) // 0 is no step's
	for _, step := range c.steps {
		if number >= 1 && number <= step.Repeat {
			return step.Name
		}
		number -= step.Repeat
	}
	return word
}
