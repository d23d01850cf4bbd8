package slider

import "testing"

func TestMovingAlongTheStops(t *testing.T) {
	s := New([]float64{0, 1, 2, 5, 10, 100}, 3, false) // 3 is no stop
	for name, test := range map[string]struct{ got, want float64 }{
		"a step down":        {s.Stride(-1, Fine), 2},
		"a step up":          {s.Stride(1, Fine), 5},
		"a large step":       {s.Stride(1, Coarse), 10},
		"to the end":         {s.Stride(1, ToTheEnd), 100},
		"the track's middle": {s.At(6, 13), 3},
		"left of the track":  {s.At(-9, 13), 0},
	} {
		if test.got != test.want {
			t.Errorf("%s gives %v, want %v", name, test.got, test.want)
		}
	}
}

func TestAKnobLeavesTheStartAtOnceAndAClickPutsItWhereItAimed(t *testing.T) {
	stops := make([]float64, 101)
	for i := range stops {
		stops[i] = float64(i)
	}
	for width := 6; width <= 40; width++ {
		if plain, switched := New(stops, 1, false).Knob(width), New(stops, 1, true).Knob(width); plain != 1 || switched != 3 {
			t.Errorf("on %d columns, the second stop is at %d, and that of a switch at %d", width, plain, switched)
		}
		for column := range width {
			if got := New(stops, New(stops, 0, false).At(column, width), false).Knob(width); got != column {
				t.Errorf("a click at %d of %d puts the knob at %d", column, width, got)
			}
		}
	}
}
