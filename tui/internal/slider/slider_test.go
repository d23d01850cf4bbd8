package slider

import "testing"

func TestMovingAlongTheStops(t *testing.T) {
	s := New([]float64{0, 1, 2, 5, 10, 100}, 3) // 3 is no stop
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
