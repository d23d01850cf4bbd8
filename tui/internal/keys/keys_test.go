package keys

import "testing"

func TestAnActionHasItsArgumentAndShowsItsFirstKey(t *testing.T) {
	moved := 0
	a := With("Slide", func(at *int, by int) { *at += by }, -3, "shift+left", "H")
	a.Do(&moved)
	if moved != -3 || a.Key() != "shift+←" {
		t.Errorf("it moved by %d, and shows %q", moved, a.Key())
	}
}
