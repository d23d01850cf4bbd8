package ingest

import (
	"runtime/debug"
	"slices"
	"testing"
)

func TestTheCollectorIsPutBackAfterTheLastRead(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(120))
	var seen []int
	look := func() {
		percent := debug.SetGCPercent(100)
		debug.SetGCPercent(percent)
		seen = append(seen, percent)
	}
	first, second := collectOften(), collectOften()
	look()
	first()
	look()
	second()
	look()
	if want := []int{50, 50, 120}; !slices.Equal(seen, want) {
		t.Errorf("got %v, want %v", seen, want)
	}
}
