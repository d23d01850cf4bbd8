package keys

import (
	"slices"
	"testing"
)

func TestPairsAlternateDirections(t *testing.T) {
	var got []int
	b := Pairs("↑↓", "move", func(moves *[]int, by int) { *moves = append(*moves, by) }, "up", "down", "k", "j")
	for which := range b.Keys() {
		b.Act(&got, which)
	}
	if want := []int{-1, 1, -1, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
