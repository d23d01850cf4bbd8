package exact

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// A walk carries one class of task through the chain. It keeps the states
// before every step, so that a walk back can find each step's part.
type walk struct {
	*chain.Chain
	share               float64
	steps               []*stepOdds // steps that are alike share theirs
	fine, finishing     []triangle  // a_H and a_G: before each step, and after the last
	canFail, canSucceed bool
}

type stepOdds struct {
	visits          []visitOdds
	fine, finishing triangle // H and G
}

func newWalk(c *chain.Chain, class chain.Class) *walk {
	n, restarts := len(c.Links), c.Restarts
	w := &walk{
		Chain: c, share: class.Share, steps: make([]*stepOdds, n), canSucceed: true,
		fine: triangles(n+1, restarts), finishing: triangles(n+1, restarts),
	}
	w.fine[0][0] = 1
	w.finishing[0][0] = 1
	cursor := newOddsCursor(c, class)
	var odds *stepOdds
	for i := range c.Links {
		if cursor.moveTo(i) {
			odds = newStepOdds(cursor.visits, restarts)
			w.canFail = w.canFail || canFail(odds.visits)
			w.canSucceed = w.canSucceed && odds.fine[0] > 0
		}
		w.steps[i] = odds
		if c.Links[i].Resume == i {
			w.fine[i].beginPhase(restarts)
			w.finishing[i].beginPhase(restarts)
		}
		w.fine[i+1].forward(restarts, w.fine[i], odds.fine)
		w.finishing[i+1].forward(restarts, w.finishing[i], odds.finishing)
	}
	return w
}

func newStepOdds(visits []visitOdds, restarts int) *stepOdds {
	t := triangles(2, restarts)
	odds := &stepOdds{visits: slices.Clone(visits), fine: t[0], finishing: t[1]}
	odds.fine.setFine(restarts, visits)
	odds.finishing.setFinishing(restarts, visits)
	return odds
}

func (w *walk) success() float64 {
	return settle(w.fine[len(w.Links)].complete(w.Restarts), w.canSucceed, w.canFail)
}

// An oddsCursor hands out each step's visits, and reuses the last ones while
// the steps are alike.
type oddsCursor struct {
	chain    *chain.Chain
	class    chain.Class
	failures chain.Failures
	visits   []visitOdds
	last     *chain.Link
	lastQ    float64
}

func newOddsCursor(c *chain.Chain, class chain.Class) oddsCursor {
	return oddsCursor{chain: c, class: class, failures: c.Failures(class)}
}

// moveTo reports whether step i differs from the step before.
func (o *oddsCursor) moveTo(i int) (changed bool) {
	if !o.changesAt(i) {
		return false
	}
	o.visits = appendVisits(o.visits[:0], o.last, o.lastQ, o.class)
	return true
}

// changesAt is moveTo without working out the visits.
func (o *oddsCursor) changesAt(i int) bool {
	l := &o.chain.Links[i]
	q := o.failures.At(i)
	if o.last != nil && l.Rules == o.last.Rules && q == o.lastQ && (l.Replans == 0 || l.Replanned == o.last.Replanned) {
		return false
	}
	o.last, o.lastQ = l, q
	return true
}

func canFail(visits []visitOdds) bool {
	for i := range visits {
		if visits[i].spoiled > 0 || visits[i].stop > 0 {
			return true
		}
	}
	return false
}
