package sim

import (
	"slices"
	"testing"
)

func TestMulberry32(t *testing.T) {
	m := newMulberry32(20261102)
	if got, want := [3]uint32{m.next(), m.next(), m.next()}, [3]uint32{337092977, 2082317134, 894760357}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOutputsThatAreKeptRunOnIntoThoseThatAreNot(t *testing.T) {
	bounds := slices.Repeat([]uint64{outputBelow(0.05)}, 20)
	for _, seed := range []uint32{7, 8, 7} {
		kept, fresh := newMulberry32(seed), mulberry32{outputs: &outputs{seed: seed}}
		for fresh.place < len(kept.first)+100 {
			if kept.firstBelow(bounds) != fresh.firstBelow(bounds) || kept.next() != fresh.next() {
				t.Fatalf("seed %d: they part at %d", seed, fresh.place)
			}
		}
	}
}
