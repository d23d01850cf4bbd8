package exact

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
)

// A walk carries one class of task through the chain. It keeps the states
// before every stage, so that a walk back can find each one's part.
type walk struct {
	*chain.Chain
	*space
	share               float64
	stages              []stage
	fine, finishing     []states // a_H and a_G: before each stage, and after the last
	canFail, canSucceed bool
}

// A stage is a step, or the review that follows one.
type stage struct {
	*stageOdds             // stages that are alike share theirs
	step                   int
	isReview               bool
	beginsPhase, endsPhase bool
}

type stageOdds struct {
	visits          []visitOdds
	fine, finishing kernel // H and G
}

func newWalk(c *chain.Chain, class chain.Class) *walk {
	w := &walk{Chain: c, space: spaceOf(c), share: class.Share, canSucceed: true}
	w.listStages(class)
	w.fine = w.newStates(len(w.stages) + 1)
	w.finishing = w.newStates(len(w.stages) + 1)
	w.fine[0][0] = 1
	w.finishing[0][0] = 1
	for i, st := range w.stages {
		if st.beginsPhase {
			w.beginPhase(w.fine[i])
			w.beginPhase(w.finishing[i])
		}
		w.forward(w.fine[i+1], w.fine[i], st.fine)
		w.forward(w.finishing[i+1], w.finishing[i], st.finishing)
	}
	return w
}

func (w *walk) listStages(class chain.Class) {
	w.stages = make([]stage, 0, len(w.Links)+1)
	cursor := newOddsCursor(w.Chain, class)
	var stepOdds, reviewOdds *stageOdds
	var review chain.Review
	for i := range w.Links {
		l := &w.Links[i]
		if cursor.moveTo(i) {
			stepOdds = w.newStageOdds(cursor.visits)
		}
		w.stages = append(w.stages, stage{stageOdds: stepOdds, step: i, beginsPhase: l.Resume == i, endsPhase: w.EndsPhase(i) && !l.Reviewed})
		if !l.Reviewed {
			continue
		}
		if l.Review != review {
			review = l.Review
			reviewOdds = w.newStageOdds(reviewVisits(review))
		}
		w.stages = append(w.stages, stage{stageOdds: reviewOdds, step: i, isReview: true, endsPhase: true})
	}
}

// newStageOdds also notes whether the stage can fail, or rules success out.
func (w *walk) newStageOdds(visits []visitOdds) *stageOdds {
	odds := &stageOdds{visits: slices.Clone(visits), fine: w.newKernel(), finishing: w.newKernel()}
	w.setFine(odds.fine, visits)
	w.setFinishing(odds.finishing, visits)
	w.canFail = w.canFail || canFail(visits)
	w.canSucceed = w.canSucceed && odds.fine[0] > 0
	return odds
}

func (w *walk) success() float64 {
	return clampChance(w.complete(w.fine[len(w.stages)]), w.canSucceed, w.canFail)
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
		if visits[i].spoiled[staysMarked] > 0 || visits[i].all[stopsClean] > 0 {
			return true
		}
	}
	return false
}
