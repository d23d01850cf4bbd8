// Package keys ties keys to what they do, and to their line in the help.
package keys

import (
	"slices"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A Binding acts on a T. It is given the index of the key that was pressed.
type Binding[T any] struct {
	key.Binding
	Act func(on T, which int) tea.Cmd
}

// A Group is bindings under one title in the help.
type Group[T any] struct {
	Title    string
	Bindings []Binding[T]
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

// Cmd binds keys to an action that has a command for the program.
func Cmd[T any](shown, help string, act func(T, int) tea.Cmd, keys ...string) Binding[T] {
	return Binding[T]{key.NewBinding(key.WithKeys(keys...), key.WithHelp(shown, help)), act}
}

// Each binds keys to an action that tells them apart.
func Each[T any](shown, help string, act func(T, int), keys ...string) Binding[T] {
	return Cmd(shown, help, func(on T, which int) tea.Cmd {
		act(on, which)
		return nil
	}, keys...)
}

// One binds keys that all do the same.
func One[T any](shown, help string, act func(T), keys ...string) Binding[T] {
	return Each(shown, help, func(on T, _ int) { act(on) }, keys...)
}

// Pairs takes keys in pairs, the first of each for -1 and the second for +1.
func Pairs[T any](shown, help string, act func(T, int), keys ...string) Binding[T] {
	return Each(shown, help, func(on T, which int) { act(on, 2*(which%2)-1) }, keys...)
}
