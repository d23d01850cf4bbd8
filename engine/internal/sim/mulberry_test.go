package sim

import "testing"

func TestMulberry32(t *testing.T) {
	m := mulberry32(20261102)
	if got, want := [3]uint32{m.next(), m.next(), m.next()}, [3]uint32{337092977, 2082317134, 894760357}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
