// Package keys ties actions to their names and their keys.
package keys

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/tui/internal/theme"
)

// An Action is something that a user can do to a T.
type Action[T any] struct {
	Name  string   // by which the finder lists it; "" for a key that only moves about
	Keys  []string // as Bubble Tea names them; a rare action has none
	Do    func(T) tea.Cmd
	Words string // more that it may be looked for by

	NeedsNoModel bool // it works on recorded runs that have not been fitted
}

// New is an action that has no command for the program.
func New[T any](name string, do func(T), keys ...string) Action[T] {
	return Cmd(name, func(on T) tea.Cmd {
		do(on)
		return nil
	}, keys...)
}

// Cmd is an action that has a command for the program.
func Cmd[T any](name string, do func(T) tea.Cmd, keys ...string) Action[T] {
	return Action[T]{Name: name, Keys: keys, Do: do}
}

// With is New for one of the things that a function can do.
func With[T, Argument any](name string, do func(T, Argument), argument Argument, keys ...string) Action[T] {
	return New(name, func(on T) { do(on, argument) }, keys...)
}

// Also adds words to find the action by.
func (a Action[T]) Also(words string) Action[T] {
	a.Words = words
	return a
}

var keyNames = strings.NewReplacer(" ", "space", "pgup", "PgUp", "pgdown", "PgDn", "left", "←", "right", "→", "up", "↑", "down", "↓")

// Key is the first of its keys as it is shown, or "".
func (a Action[T]) Key() string {
	if len(a.Keys) == 0 {
		return ""
	}
	return keyNames.Replace(a.Keys[0])
}

// Hints pairs up keys and what they do, for the footer.
func Hints(words ...string) (hints []key.Binding) {
	for pair := range slices.Chunk(words, 2) {
		hints = append(hints, key.NewBinding(key.WithKeys(pair[0]), key.WithHelp(pair[0], pair[1])))
	}
	return hints
}

// Help returns the component that lists keys, in the theme's tags.
func Help() help.Model {
	return help.Model{ShortSeparator: "  ", Styles: help.Styles{
		ShortKey: theme.Title.Tag(), ShortDesc: theme.Muted.Tag(), ShortSeparator: theme.Plain.Tag(),
		FullKey: theme.Title.Tag(), FullDesc: theme.Plain.Tag(), FullSeparator: theme.Plain.Tag(),
	}}
}
