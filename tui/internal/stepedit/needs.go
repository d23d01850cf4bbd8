package stepedit

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/engine"
)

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
