package sim

import (
	"math/rand/v2"
)

// dice are Mulberry32 for the reference stream and PCG after it: over millions
// of tasks Mulberry32 is measurably biased.
type dice struct {
	reference bool
	mulberry  mulberry32
	pcg       rand.PCG
	shaped    *rand.Rand // draws from pcg

	guided  bool // choices come from the script; see script.go
	script  []int
	listing bool      // note the fork at which the script ends
	fork    []float64 // the chance of each option there
}

func (d *dice) reset(seed uint32, block int) {
	d.reference = block == 0
	d.mulberry = mulberry32(seed)
	d.shaped = rand.New(&d.pcg)
	// Neighbouring seeds give related streams, so seed again from the output.
	d.pcg.Seed(uint64(seed), uint64(block))
	d.pcg.Seed(d.pcg.Uint64(), d.pcg.Uint64())
}

// uniform draws from [0, 1).
func (d *dice) uniform() float64 {
	if d.reference {
		return d.mulberry.uniform()
	}
	return toUnit(d.pcg.Uint64())
}

func toUnit(bits uint64) float64 { return float64(int64(bits>>11)) / (1 << 53) }

// Roll draws even at a chance of 0 or 1, as the reference stream demands.
func (d *dice) Roll(chance float64) bool {
	if d.guided {
		if choice, ok := d.scripted(func() []float64 { return []float64{1 - chance, min(chance, 1)} }); ok {
			return choice == 1
		}
	}
	if d.reference { // uniform, written out: this is the hottest call
		return d.mulberry.uniform() < chance
	}
	return toUnit(d.pcg.Uint64()) < chance
}

// jump returns the first step with trouble in [from, to), or to.
func (d *dice) jump(h *hazard, from, to int) int {
	if d.guided {
		if choice, ok := d.scripted(func() []float64 { return h.chances(from, to) }); ok {
			return from + choice
		}
	}
	return h.next(from, to, d.shaped.ExpFloat64())
}

// Spread draws from [0.5, 1.5). No script reaches past such a draw.
func (d *dice) Spread() float64 {
	d.guided = false
	return 0.5 + d.uniform()
}

// follow makes these the first choices of the next task.
func (d *dice) follow(choices []int) {
	d.script = choices
	d.guided = choices != nil || d.listing
}

// scripted returns the script's next choice. Where the script ends, the dice
// take over.
func (d *dice) scripted(options func() []float64) (choice int, ok bool) {
	if len(d.script) > 0 {
		choice = d.script[0]
		d.script = d.script[1:]
		return choice, true
	}
	d.guided = false
	if d.listing {
		d.fork = options()
	}
	return 0, false
}
