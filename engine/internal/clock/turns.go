package clock

import (
	"math"
	"math/bits"
)

// An event is the next time that a task affects the others. It is two words with no pointer, compared as one
// number, since most of a storm's time goes to sorting these.
type event struct {
	time uint64 // the bits of the seconds, which sort as they do
	tie  uint64 // its order among those of one moment, and then its slot
}

// ending is the tie-break order of a task that ends. Any other uses its number.
const ending = 0

func newEvent(due float64, order, slot int) event {
	return event{math.Float64bits(due), uint64(order)<<32 | uint64(slot)}
}

func (t event) due() float64 { return math.Float64frombits(t.time) }
func (t event) ends() bool   { return t.tie>>32 == ending }
func (t event) slot() int    { return int(uint32(t.tie)) }

// before returns 1 or 0, without a branch.
func (t event) before(other event) int {
	_, borrow := bits.Sub64(t.tie, other.tie, 0)
	_, borrow = bits.Sub64(t.time, other.time, borrow)
	return int(borrow)
}

// eventHeap is a min-heap. It is written out because container/heap calls through an interface.
type eventHeap []event

func (h *eventHeap) push(t event) {
	*h = append(*h, t)
	all, place := *h, len(*h)-1
	for place > 0 && t.before(all[(place-1)/2]) == 1 {
		all[place] = all[(place-1)/2]
		place = (place - 1) / 2
	}
	all[place] = t
}

func (h *eventHeap) dropFirst() {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	if len(*h) > 0 {
		h.replaceFirst(last)
	}
}

func (h eventHeap) replaceFirst(t event) {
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
