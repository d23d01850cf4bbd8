package view

import (
	"testing"

	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
	tea "github.com/charmbracelet/bubbletea"
)

func TestAClonedSetKeepsItsOwnState(t *testing.T) {
	set := NewSet()
	set.Open = set.Named("advice")
	set.Current().(*advice).cursor = 2
	clone := set.Clone()
	set.Current().(*advice).cursor = 5
	if got := clone.Current().(*advice).cursor; got != 2 {
		t.Errorf("the clone's cursor is %d, want 2", got)
	}
}

func TestAListsCursorStaysOnItsRows(t *testing.T) {
	for msg, want := range map[tea.Msg]int{
		Move{By: -1}: 2,
		Move{By: 1}:  3,
		Adjust{Direction: -1, Stride: slider.ToTheEnd}: 0,
	} {
		cursor := 9 // the list has shrunk
		list{&scene.Scene{}, &cursor, 4}.update(msg)
		if cursor != want {
			t.Errorf("after %+v the cursor is %d, want %d", msg, cursor, want)
		}
	}
}
