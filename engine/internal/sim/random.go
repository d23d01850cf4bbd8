package sim

import (
	"math"
	"math/rand/v2"
	"sync/atomic"
)

// rng is Mulberry32 for the reference stream and PCG after it: over millions of tasks Mulberry32 is
// measurably biased.
type rng struct {
	reference     bool
	mulberry      mulberry32
	pcg           rand.PCG
	distributions *rand.Rand // draws from pcg

	script  []int     // the choices to make before any is left to chance; see script.go
	listing bool      // none has been yet, and the first that is will be noted
	fork    []float64 // the chance of each of its options
}

func (d *rng) reset(seed uint32, block int) {
	d.reference = block == 0
	if d.reference {
		d.mulberry = newMulberry32(seed)
	}
	d.distributions = rand.New(&d.pcg)
	// Neighbouring seeds give related streams, so seed again from the output.
	d.pcg.Seed(uint64(seed), uint64(block))
	d.pcg.Seed(d.pcg.Uint64(), d.pcg.Uint64())
}

// uniform draws from [0, 1).
func (d *rng) uniform() float64 {
	if d.reference {
		return d.mulberry.uniform()
	}
	return toUnit(d.pcg.Uint64())
}

func toUnit(bits uint64) float64 { return float64(int64(bits>>11)) / (1 << 53) }

// Roll draws even at a chance of 0 or 1, as the reference stream demands.
func (d *rng) Roll(chance float64) bool {
	if len(d.script) > 0 {
		return d.scripted() == 1
	}
	if d.listing {
		d.noteFork([]float64{1 - chance, min(chance, 1)})
	}
	if d.reference { // uniform, written out: this is the hottest call
		return d.mulberry.uniform() < chance
	}
	return toUnit(d.pcg.Uint64()) < chance
}

// jump returns the first step with trouble in [from, to), or to.
func (d *rng) jump(h *hazard, from, to int) int {
	if len(d.script) > 0 {
		return from + d.scripted()
	}
	if d.listing {
		d.noteFork(h.chances(from, to))
	}
	return h.next(from, to, d.distributions.ExpFloat64())
}

// Spread draws from [0.5, 1.5). No script reaches past such a draw.
func (d *rng) Spread() float64 {
	d.listing = false
	return 0.5 + d.uniform()
}

// Normal never uses the reference stream. No script reaches past such a draw.
func (d *rng) Normal() float64 {
	d.listing = false
	return d.distributions.NormFloat64()
}

func (d *rng) scripted() int {
	choice := d.script[0]
	d.script = d.script[1:]
	return choice
}

func (d *rng) noteFork(options []float64) {
	d.fork = options
	d.listing = false
}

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
