package clock

import (
	"math"
	"math/bits"
)

// A turn is when a flight next does something that others can tell. It is two
// words with no pointer, compared as one number, since most of a storm is spent sorting them.
type turn struct {
	time uint64 // the bits of the seconds, which sort as they do
	tie  uint64 // its order among those of one moment, and then its slot
}

// ending is the order of a task that ends. Any other's is its number.
const ending = 0

func newTurn(due float64, order, slot int) turn {
	return turn{math.Float64bits(due), uint64(order)<<32 | uint64(slot)}
}

func (t turn) due() float64 { return math.Float64frombits(t.time) }
func (t turn) ends() bool   { return t.tie>>32 == ending }
func (t turn) slot() int    { return int(uint32(t.tie)) }

// before is 1 or 0, which takes no branch.
func (t turn) before(other turn) int {
	_, borrow := bits.Sub64(t.tie, other.tie, 0)
	_, borrow = bits.Sub64(t.time, other.time, borrow)
	return int(borrow)
}

// turns is a heap, with the first on top. It is written out because container/heap calls through an interface.
type turns []turn

func (h *turns) push(t turn) {
	*h = append(*h, t)
	all, place := *h, len(*h)-1
	for place > 0 && t.before(all[(place-1)/2]) == 1 {
		all[place] = all[(place-1)/2]
		place = (place - 1) / 2
	}
	all[place] = t
}

func (h *turns) dropFirst() {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	if len(*h) > 0 {
		h.replaceFirst(last)
	}
}

func (h turns) replaceFirst(t turn) {
	place := 0
	for child := 1; child < len(h); child = 2*place + 1 {
		if child+1 < len(h) {
			child += h[child+1].before(h[child])
		}
		if h[child].before(t) == 0 {
			break
		}
		h[place] = h[child]
		place = child
	}
	h[place] = t
}
