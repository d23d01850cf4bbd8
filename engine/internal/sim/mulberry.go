package sim

import (
	"math"
	"sync/atomic"
)

// mulberry32 is the generator of the reference stream. Each output follows from
// the seed and its place alone, so the first ones can be looked up.
type mulberry32 struct {
	*outputs
	place int // of the next output
}

// outputs caches the first outputs of one seed. It never changes.
type outputs struct {
	seed  uint32
	first []uint32
}

// lastOutputs are kept, since the sliders move far more often than the seed.
var lastOutputs atomic.Pointer[outputs]

func newMulberry32(seed uint32) mulberry32 {
	const kept = 1 << 17 // enough for the reference tasks at the defaults
	known := lastOutputs.Load()
	if known == nil || known.seed != seed {
		known = &outputs{seed, make([]uint32, kept)}
		for place := range known.first {
			known.first[place] = outputAt(seed, place)
		}
		lastOutputs.Store(known)
	}
	return mulberry32{outputs: known}
}

func outputAt(seed uint32, place int) uint32 {
	t := seed + uint32(place+1)*0x6D2B79F5
	t = (t ^ t>>15) * (t | 1)
	t ^= t + (t^t>>7)*(t|61)
	return t ^ t>>14
}

func (m *mulberry32) next() uint32 {
	place := m.place
	m.place++
	if place < len(m.first) {
		return m.first[place]
	}
	return outputAt(m.seed, place)
}

func (m *mulberry32) uniform() float64 { return float64(m.next()) / (1 << 32) }

// outputBelow is the output below which uniform would be less than the chance.
func outputBelow(chance float64) uint64 { return uint64(math.Ceil(chance * (1 << 32))) }

// firstBelow draws once for each bound until a draw is below it, and returns
// how many were not.
func (m *mulberry32) firstBelow(bounds []uint64) (i int) {
	if m.place+len(bounds) <= len(m.first) {
		for ahead := m.first[m.place:][:len(bounds)]; i < len(bounds) && uint64(ahead[i]) >= bounds[i]; {
			i++
		}
	} else {
		for i < len(bounds) && uint64(outputAt(m.seed, m.place+i)) >= bounds[i] {
			i++
		}
	}
	m.place += min(i+1, len(bounds))
	return i
}
