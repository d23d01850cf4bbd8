package engine

import (
	"math"
	"math/rand/v2"
)

// Tasks run in blocks, each with a stream of its own, so that a seed gives the
// same result on any number of cores. Block 0 is the reference stream.
const (
	referenceTasks = 2000
	blockTasks     = 1 << 16
)

func blockStart(block int) int {
	if block == 0 {
		return 0
	}
	return referenceTasks + (block-1)*blockTasks
}

func blockOf(task int) int {
	if task < referenceTasks {
		return 0
	}
	return 1 + (task-referenceTasks)/blockTasks
}

// dice are Mulberry32 for the reference stream and PCG after it: over millions
// of tasks Mulberry32 is measurably biased.
type dice struct {
	reference bool
	mulberry  mulberry32
	pcg       rand.PCG
	shaped    *rand.Rand // draws from pcg

	guided  bool // choices come from the script; see sim_script.go
	script  []int
	listing bool
	fork    []float64
}

func (d *dice) reset(seed uint32, block int) {
	d.reference, d.mulberry = block == 0, mulberry32(seed)
	if d.shaped == nil {
		d.shaped = rand.New(&d.pcg)
	}
	// Neighbouring seeds give related streams, so seed again from the output.
	d.pcg.Seed(uint64(seed), uint64(block))
	d.pcg.Seed(d.pcg.Uint64(), d.pcg.Uint64())
}

// uniform draws from [0, 1).
func (d *dice) uniform() float64 {
	if d.reference {
		return d.mulberry.uniform()
	}
	return float64(int64(d.pcg.Uint64()>>11)) / (1 << 53)
}

// roll draws even at a chance of 0 or 1, as the reference stream demands.
func (d *dice) roll(chance float64) bool {
	if d.guided {
		if choice, ok := d.follow(func() []float64 { return []float64{1 - chance, min(chance, 1)} }); ok {
			return choice == 1
		}
	}
	return d.uniform() < chance
}

// jump returns the first step with trouble in [from, to), or to.
func (d *dice) jump(h *hazard, from, to int) int {
	if d.guided {
		if choice, ok := d.follow(func() []float64 { return h.chances(from, to) }); ok {
			return from + choice
		}
	}
	return h.next(from, to, d.shaped.ExpFloat64())
}

// spread draws from [0.5, 1.5). No script reaches past such a draw.
func (d *dice) spread() float64 {
	d.guided = false
	return 0.5 + d.uniform()
}

// maybe draws only when in doubt, so that keys outside the core leave the
// reference stream alone while they are at their defaults.
func (d *dice) maybe(chance float64) bool { return chance > 0 && (chance >= 1 || d.roll(chance)) }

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
