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

// addOutcomes walks back, and finds at each stage the tasks that it spoils and
// what the successes spend on it.
func (w *walk) addOutcomes(s *sums) {
	s.Success += w.share * w.complete(w.fine[len(w.stages)])
	after := w.newStates(3)
	fineAfter, finishingAfter, spare := after[0], after[1], after[2]
	around, spoiled, scratch := w.newKernel(), w.newKernel(), w.newKernel()
	w.setEnd(fineAfter)
	w.setEnd(finishingAfter)
	redo := w.RedoCosts()
	for i, st := range slices.Backward(w.stages) {
		if i == len(w.stages)-1 || st.stageOdds != w.stages[i+1].stageOdds {
			w.setSpoiled(spoiled, st.visits, scratch)
		}
		w.setAround(around, w.fine[i], finishingAfter) // the first step to go wrong
		s.SilentWrong += w.share * around.dot(spoiled)
		w.setAround(around, w.finishing[i], finishingAfter)
		s.Steps[st.step].Marks += w.share * around.dot(spoiled)
		w.setAround(around, w.fine[i], fineAfter)
		w.addRecoveryCost(s, st, around, redo[st.step], scratch)

		w.backward(fineAfter, st.fine, spare)
		w.backward(finishingAfter, st.finishing, spare)
		if st.beginsPhase {
			w.endPhase(fineAfter)
			w.endPhase(finishingAfter)
		}
	}
}

// addRecoveryCost charges a step with the rungs and the restarts of one stage.
func (w *walk) addRecoveryCost(s *sums, st stage, around kernel, redo float64, scratch kernel) {
	if st.isReview {
		redo += w.Links[st.step].Review.Cost
	}
	part := &s.Steps[st.step]
	for j := range st.visits {
		v := &st.visits[j]
		finishes, met := w.expectedVisits(v, around, scratch)
		stops := met[stopsClean] + met[stopsMarked]
		for kind := range s.rungs {
			spent := finishes*v.fine.meanSpent(kind) + stops*v.quietStop.meanSpent(kind) +
				met[staysClean]*v.quietRight.meanSpent(kind) + met[getsMarked]*v.quietWrong.meanSpent(kind) + met[staysMarked]*v.quietMove.meanSpent(kind)
			s.rungs[kind] += spent
			part.RecoveryCost += spent
		}
		s.redone += stops * redo
		part.RecoveryCost += stops * redo
	}
}

// expectedVisits is the expected number of such visits by successful tasks: in the pass that finishes, and by way in
// the passes that stop.
func (w *walk) expectedVisits(v *visitOdds, around, scratch kernel) (finishes float64, met passOdds) {
	clear(scratch)
	w.add(scratch, w.share*v.chance, &v.quiet, v.fineMoves())
	for i, chance := range scratch {
		weight := chance * around[i]
		finishes += weight
		for way, passes := range w.transitions[i].passes {
			met[way] += weight * float64(passes)
		}
	}
	return finishes, met
}

// visitChances are how likely a task is to make one kind of visit to a stage.
type visitChances struct {
	made    byRestarts // by the restarts that it has used by then
	givesUp float64    // it is made with no restart left, and stops
}

// eachVisit reports the chances of each kind of visit to each stage. The passes
// before that visit must all stop somewhere in the phase.
func (w *walk) eachVisit(report func(step int, v *visitOdds, chances *visitChances)) {
	n := len(w.groups)
	// The chance that the passes of a group all stop in the rest of the phase:
	// after this stage, from it on, and from it on with one cause.
	allStop, fromHere, withCause := make([]float64, n), make([]float64, n), make([]float64, n)
	var passing []kernel // by cause
	var chances visitChances
	for i, st := range slices.Backward(w.stages) {
		if st.endsPhase {
			w.setDone(allStop, 1)
		}
		if i == len(w.stages)-1 || st.stageOdds != w.stages[i+1].stageOdds {
			passing = w.setPassing(passing, st.visits)
		}
		clear(fromHere)
		for j := range st.visits {
			w.pullBack(withCause, allStop, passing[j])
			for g, chance := range withCause {
				fromHere[g] += chance
			}
			chances = w.chancesOf(&st.visits[j], w.finishing[i], withCause)
			report(st.step, &st.visits[j], &chances)
		}
		allStop, fromHere = fromHere, allStop
	}
}

// setPassing gives each cause a kernel for the passes that are to stop, alone. It reuses those given.
func (w *walk) setPassing(kernels []kernel, visits []visitOdds) []kernel {
	for i := range visits {
		if i == len(kernels) {
			kernels = append(kernels, w.newKernel())
		}
		clear(kernels[i])
		w.add(kernels[i], visits[i].chance, &visits[i].all, unchanged)
	}
	return kernels
}

func (w *walk) chancesOf(v *visitOdds, before states, allStop []float64) (chances visitChances) {
	for r := range w.Restarts + 1 {
		chances.made[r] = w.share * kernel(w.row(before, r)).dot(allStop)
	}
	for g, weight := range w.row(before, w.Restarts) {
		stops := v.all[stopsClean]
		if w.groups[g].lastMarked {
			stops = v.all[stopsMarked]
		}
		chances.givesUp += w.share * weight * allStop[g] * stops
	}
	return chances
}

// addMeans adds what is counted over all tasks.
func (w *walk) addMeans(s *sums) {
	w.eachVisit(func(step int, v *visitOdds, chances *visitChances) {
		visits := 0.0
		for _, chance := range chances.made[:w.Restarts+1] {
			visits += chance
		}
		s.Attempts += visits * v.attempts
		s.Cost += visits * v.cost
		s.Seconds += visits * v.seconds
		for slot := range v.tried {
			s.Recoveries += visits * v.tried[slot]
			s.Tried[slot] += visits * v.tried[slot]
			s.Resolved[slot] += visits * v.resolved[slot]
		}
		s.GivenUp += chances.givesUp
		s.Steps[step].GivenUp += chances.givesUp
		s.Recoveries += chances.givesUp * float64(w.Restarts)
	})
	for r := range w.Restarts + 1 {
		s.Recoveries += w.share * w.done(w.finishing[len(w.stages)], r) * float64(r)
	}
	for i, st := range w.stages {
		if st.endsPhase {
			s.Cost += w.share * w.complete(w.finishing[i+1]) * w.SaveCost(st.step)
		}
	}
}

// addZeroRecovery takes one pass through the chain, with no hop.
func (w *walk) addZeroRecovery(s *sums) {
	clean, marked := w.share, 0.0
	for _, st := range w.stages {
		if st.beginsPhase {
			clean, marked = clean+marked, 0
		}
		var smooth moveOdds
		for i := range st.visits {
			v := &st.visits[i]
			for way, chance := range v.smooth {
				smooth[way] += v.chance * chance
			}
			stops := v.all[stopsClean] > 0 || marked > 0 && v.all[stopsMarked] > 0
			s.canHop = s.canHop || stops || v.tried != [chain.RungSlots]float64{}
		}
		marked = chain.Both(clean, smooth[getsMarked]) + chain.Both(marked, smooth[staysMarked])
		clean = chain.Both(clean, smooth[staysClean])
	}
	s.ZeroRecovery += clean + marked
}
