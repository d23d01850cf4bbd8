package exact

import (
	"sync"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// A way is how one pass can go through a stage. Where nothing is reviewed,
// marks do not matter, and every pass counts as marked.
type way int

const (
	staysClean way = iota
	getsMarked
	staysMarked
	stopsClean
	stopsMarked
	wayCount
)

// passOdds hold a chance for each way.
type passOdds [wayCount]float64

// moveOdds hold one for each way that moves on, as the pass that finishes must.
type moveOdds [stopsClean]float64

func (p *passOdds) moves() moveOdds { return moveOdds(p[:stopsClean]) }

// unchanged is the odds that leave the finishing pass as it is.
var unchanged = moveOdds{staysClean: 1, staysMarked: 1}

// A group is the passes that are to stop and are still running, and whether
// the one that finishes has a mark.
type group struct {
	clean, marked int
	lastMarked    bool
}

// A transition is one way for a whole group to go through a stage.
type transition struct {
	to     int             // the group after it
	orders float64         // in how many orders its passes can go so
	passes [wayCount]uint8 // how many go each way
	last   way             // of the pass that finishes
}

// A space is every group and transition that so many restarts allow for.
type space struct {
	restarts    int
	groups      []group // the smallest first
	transitions []transition
	first       []int // the transitions of group g are those from first[g] to first[g+1]
	rows        []int // the states with r restarts are those from rows[r] to rows[r+1]
	starts      []int // the group in which a phase begins, by the passes that are to stop
	empty       int   // how many groups have no pass left to stop
}

// spaces are by restarts: plain, and with marks.
var spaces = func() (all [chain.MaxRestarts + 1][2]func() *space) {
	for restarts := range all {
		all[restarts][0] = sync.OnceValue(func() *space { return newSpace(restarts, false) })
		all[restarts][1] = sync.OnceValue(func() *space { return newSpace(restarts, true) })
	}
	return all
}()

func spaceOf(c *chain.Chain) *space {
	if c.HasReviews() {
		return spaces[c.Restarts][1]()
	}
	return spaces[c.Restarts][0]()
}

func newSpace(restarts int, withMarks bool) *space {
	s := &space{restarts: restarts, rows: []int{0}, first: []int{0}}
	for size := range restarts + 1 {
		s.starts = append(s.starts, len(s.groups))
		for marked := 0; withMarks && marked <= size; marked++ {
			s.groups = append(s.groups, group{size - marked, marked, false}, group{size - marked, marked, true})
		}
		if !withMarks {
			s.groups = append(s.groups, group{0, size, true})
		}
		s.rows = append(s.rows, s.rows[size]+len(s.groups))
	}
	s.empty = s.rows[1]
	index := map[group]int{}
	for i, g := range s.groups {
		index[g] = i
	}
	for _, g := range s.groups {
		s.addTransitions(g, index)
		s.first = append(s.first, len(s.transitions))
	}
	return s
}

func (s *space) addTransitions(from group, index map[group]int) {
	lasts := []way{staysClean, getsMarked}
	if from.lastMarked {
		lasts = []way{staysMarked}
	}
	for _, last := range lasts {
		for clean := range from.clean + 1 {
			for newlyMarked := range from.clean - clean + 1 {
				for marked := range from.marked + 1 {
					s.transitions = append(s.transitions, transition{
						to:     index[group{clean, marked + newlyMarked, last != staysClean}],
						orders: choose(from.clean, clean) * choose(from.clean-clean, newlyMarked) * choose(from.marked, marked),
						passes: [wayCount]uint8{
							staysClean: uint8(clean), getsMarked: uint8(newlyMarked), staysMarked: uint8(marked),
							stopsClean: uint8(from.clean - clean - newlyMarked), stopsMarked: uint8(from.marked - marked),
						},
						last: last,
					})
				}
			}
		}
	}
}

// at is the place of the pair i ≥ j in a triangle that is kept row by row.
func at(i, j int) int { return i*(i+1)/2 + j }

var pascal = func() []float64 {
	t := make([]float64, at(chain.MaxBranches+1, 0))
	for n := range chain.MaxBranches + 1 {
		t[at(n, 0)], t[at(n, n)] = 1, 1
		for k := 1; k < n; k++ {
			t[at(n, k)] = t[at(n-1, k-1)] + t[at(n-1, k)]
		}
	}
	return t
}()

func choose(n, k int) float64 { return pascal[at(n, k)] }
