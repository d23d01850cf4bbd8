package sim

import "math"

// mulberry32 is the generator of the reference stream.
type mulberry32 uint32

func (m *mulberry32) skip(draws int) { *m += mulberry32(draws) * 0x6D2B79F5 }

func (m *mulberry32) next() uint32 {
	m.skip(1)
	t := uint32(*m)
	t = (t ^ t>>15) * (t | 1)
	t ^= t + (t^t>>7)*(t|61)
	return t ^ t>>14
}

func (m *mulberry32) uniform() float64 { return float64(m.next()) / (1 << 32) }

// outputBelow is the output below which uniform would be less than the chance.
func outputBelow(chance float64) uint64 { return uint64(math.Ceil(chance * (1 << 32))) }

// firstBelow draws once for each bound until a draw is below it, and returns
// how many were not.
func (m *mulberry32) firstBelow(bounds []uint64) (i int) {
	state := *m // a local can stay in a register
	for i < len(bounds) && uint64(state.next()) >= bounds[i] {
		i++
	}
	*m = state
	return i
}
