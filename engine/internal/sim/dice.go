package sim

import (
	"math/rand/v2"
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
