package budget

import "testing"

func TestScale(t *testing.T) {
	tenth := With(t.Context(), 0.1)
	for _, c := range []struct{ count, floor, want int }{{1000, 20, 100}, {100, 20, 20}, {5, 20, 5}} {
		if got := Scale(tenth, c.count, c.floor); got != c.want {
			t.Errorf("a tenth of %d with a floor of %d is %d, want %d", c.count, c.floor, got, c.want)
		}
		if got := Scale(t.Context(), c.count, c.floor); got != c.count {
			t.Errorf("with no budget set, %d becomes %d", c.count, got)
		}
	}
}
