package engine

import "slices"

// Exact returns the figures in closed form, or nil if s is Limited. It takes
// time in proportion to the number of steps.
func Exact(s Settings) *Figures {
	if s.Limited() {
		return nil
	}
	return exactFigures(newChain(s))
}

// exactSums gathers the classes of task, each weighted by its share.
type exactSums struct {
	success, silentWrong, givenUp, zeroRecovery float64
	attempts, cost, seconds                     float64
	tried, resolved                             [rungSlots]float64
	marks, stepGivenUp                          []float64
	canFail, canSucceed                         bool
	// These are weighted by success.
	hops     hopWeights
	rungs    rungCosts
	redone   float64
	stepCost []float64
}

func exactFigures(c *chain) *Figures {
	n := len(c.links)
	f := newFigures(c)
	sums := exactSums{marks: make([]float64, n), stepGivenUp: make([]float64, n), stepCost: make([]float64, n)}
	for _, class := range c.classes() {
		w := newWalk(c, class)
		w.addOutcomes(&sums)
		w.addMeans(&sums)
		w.addHops(&sums)
		f.addPasses(class.share, w.success())
		sums.canFail, sums.canSucceed = sums.canFail || w.canFail, sums.canSucceed || w.canSucceed
	}
	sums.fill(f, c)
	return f
}

// settle keeps 0 and 1 for what is impossible and what is certain.
func settle(chance float64, possible, avoidable bool) float64 {
	switch {
	case !possible:
		return 0
	case !avoidable:
		return 1
	}
	return min(max(chance, negligible), almostOne)
}

// tooRare is the success below which figures per success lose their digits.
const tooRare = 1e-250

func (sums *exactSums) fill(f *Figures, c *chain) {
	success := settle(sums.success, sums.canSucceed, sums.canFail)
	wrong := settle(sums.silentWrong, sums.silentWrong > 0, success+sums.givenUp > 0)
	givenUp := settle(sums.givenUp, sums.givenUp > 0, success+wrong > 0)
	v := &c.settings.values
	for figure, value := range map[Figure]float64{
		Success: success, SilentWrong: wrong, GivenUp: givenUp,
		ReportedSuccess: settle(success+wrong, success+wrong > 0, givenUp > 0),
		ZeroRecovery:    min(sums.zeroRecovery, 1),
		Attempts:        sums.attempts, Cost: sums.cost, Seconds: sums.seconds,
		TotalCost: sums.cost + wrong*v[LossWrong] + givenUp*v[LossGivenUp],
	} {
		f.values[figure] = exactly(value)
	}
	f.setRungs(c, &sums.tried, &sums.resolved)
	f.shareOutSilentWrong(sums.marks)
	for i := range f.Steps {
		f.Steps[i].GivenUp = sums.stepGivenUp[i]
	}
	if success > tooRare {
		sums.fillPerSuccess(f)
	}
}

func (sums *exactSums) fillPerSuccess(f *Figures) {
	per := 1 / sums.success
	r := RecoverySplit{Retry: sums.rungs[0] * per, Fallback: sums.rungs[1] * per, Replan: sums.rungs[2] * per, Restart: sums.redone * per}
	f.Recovery = r
	f.setRecoveryCost(exactly(r.Retry + r.Fallback + r.Replan + r.Restart))
	f.values[CostPerSuccess] = exactly(sums.cost * per)
	total := 0.0
	for _, weight := range sums.hops {
		total += weight
	}
	for _, weight := range sums.hops {
		f.Hops = append(f.Hops, weight/total)
	}
	for i := range f.Steps {
		f.Steps[i].RecoveryCost = sums.stepCost[i] * per
	}
}

// A walk carries one class of task through the chain. It keeps the states
// before every step, so that a walk back can find each step's part.
type walk struct {
	*chain
	share               float64
	steps               []*stepOdds
	fine, finishing     []triangle // before each step, and after the last
	canFail, canSucceed bool
}

type stepOdds struct {
	visits          []visit
	fine, finishing triangle
}

func newWalk(c *chain, class class) *walk {
	n, restarts := len(c.links), c.restarts
	w := &walk{chain: c, share: class.share, steps: make([]*stepOdds, n), canSucceed: true}
	w.fine, w.finishing = triangles(n+1, restarts), triangles(n+1, restarts)
	w.fine[0][0], w.finishing[0][0] = 1, 1
	cursor := oddsCursor{chain: c, factor: class.factor}
	var odds *stepOdds
	for i := range c.links {
		if cursor.moveTo(i) {
			t := triangles(2, restarts)
			odds = &stepOdds{slices.Clone(cursor.visits), t[0], t[1]}
			odds.fine.setFine(restarts, odds.visits)
			odds.finishing.setFinishing(restarts, odds.visits)
			w.canFail, w.canSucceed = w.canFail || canFail(odds.visits), w.canSucceed && odds.fine[0] > 0
		}
		w.steps[i] = odds
		if c.links[i].resume == i {
			w.fine[i].beginPhase(restarts)
			w.finishing[i].beginPhase(restarts)
		}
		w.fine[i+1].forward(restarts, w.fine[i], odds.fine)
		w.finishing[i+1].forward(restarts, w.finishing[i], odds.finishing)
	}
	return w
}

func (w *walk) success() float64 {
	return settle(w.fine[len(w.links)].complete(w.restarts), w.canSucceed, w.canFail)
}

// addOutcomes walks back, and finds at each step the tasks that it spoils and
// what the successes spend on it.
func (w *walk) addOutcomes(sums *exactSums) {
	restarts := w.restarts
	sums.success += w.share * w.fine[len(w.links)].complete(restarts)
	t := triangles(5, restarts)
	fineAfter, finishingAfter, around, spoiled, scratch := t[0], t[1], t[2], t[3], t[4]
	fineAfter.setEnd(restarts)
	finishingAfter.setEnd(restarts)
	redo := w.redoCosts()
	for i, odds := range slices.Backward(w.steps) {
		if i == len(w.steps)-1 || odds != w.steps[i+1] {
			spoiled.setSpoiled(restarts, odds.visits, scratch)
		}
		around.setAround(restarts, w.fine[i], finishingAfter) // the first step to go wrong
		sums.silentWrong += w.share * around.dot(spoiled)
		around.setAround(restarts, w.finishing[i], finishingAfter)
		sums.marks[i] += w.share * around.dot(spoiled)
		around.setAround(restarts, w.fine[i], fineAfter)
		w.addRecoveryCost(sums, i, around, redo[i])

		fineAfter.backward(restarts, odds.fine)
		finishingAfter.backward(restarts, odds.finishing)
		if w.links[i].resume == i {
			fineAfter.endPhase(restarts)
			finishingAfter.endPhase(restarts)
		}
	}
}

// setSpoiled makes t the step's odds for a task that finishes but is wrong
// here: the last pass is spoiled, or an earlier one had landed already.
func (t triangle) setSpoiled(restarts int, visits []visit, scratch triangle) {
	clear(t)
	for i := range visits {
		v := &visits[i]
		t.addStops(restarts, v.chance*v.spoiled, v.stop, v.move)
		if v.stop == v.quietStop.chance && v.move == v.quietMove.chance {
			continue
		}
		clear(scratch)
		scratch.addStops(restarts, 1, v.stop, v.move)
		scratch.addStops(restarts, -1, v.quietStop.chance, v.quietMove.chance)
		for j, landed := range scratch {
			t[j] += v.chance * v.fine.chance * max(landed, 0)
		}
	}
}

// redoCosts is, for each step, the first attempts that a restart there repeats.
func (c *chain) redoCosts() []float64 {
	costs := make([]float64, len(c.links))
	for i, l := range c.links {
		if costs[i] = l.attemptCost + l.checkCost; l.resume < i {
			costs[i] += costs[i-1]
		}
	}
	return costs
}

// addRecoveryCost charges step i with its rungs and its restarts. The slope
// of success in an ending's chance is how often successes meet that ending.
func (w *walk) addRecoveryCost(sums *exactSums, i int, around triangle, redo float64) {
	for j := range w.steps[i].visits {
		v := &w.steps[i].visits[j]
		stops, moves := powersOf(v.quietStop.chance, w.restarts), powersOf(v.quietMove.chance, w.restarts)
		var perFine, perStop, perMove float64
		for k := 0; k <= w.restarts; k++ {
			for d := 0; d <= k; d++ {
				weight := w.share * v.chance * around[at(k, d)] * binomial[at(k, d)]
				perFine += weight * stops[d] * moves[k-d]
				perStop += weight * v.fine.chance * float64(d) * stops[max(d-1, 0)] * moves[k-d]
				perMove += weight * v.fine.chance * float64(k-d) * stops[d] * moves[max(k-d-1, 0)]
			}
		}
		for kind := range sums.rungs {
			spent := perFine*v.fine.spent[kind] + perStop*v.quietStop.spent[kind] + perMove*v.quietMove.spent[kind]
			sums.rungs[kind] += spent
			sums.stepCost[i] += spent
		}
		redone := perStop * v.quietStop.chance * redo
		sums.redone += redone
		sums.stepCost[i] += redone
	}
}

// eachVisit reports how likely a task is to make each kind of visit to each
// step, by the number of restarts that it has used by then. The passes before
// that visit must all stop somewhere in the phase.
func (w *walk) eachVisit(report func(step int, v *visit, byRestarts *powers)) {
	restarts := w.restarts
	stops := make(triangle, triangleSize(restarts))
	var allStop powers // the chance that k passes stop in the rest of the phase
	for i, odds := range slices.Backward(w.steps) {
		if w.links[i].checkpoint || i == len(w.steps)-1 {
			allStop = powers{1}
		}
		var fromHere powers
		for j := range odds.visits {
			v := &odds.visits[j]
			clear(stops)
			stops.addStops(restarts, v.chance, v.stop, v.move)
			var byRestarts powers
			for k := 0; k <= restarts; k++ {
				chance := 0.0
				for d := 0; d <= k; d++ {
					chance += stops[at(k, d)] * allStop[k-d]
				}
				fromHere[k] += flush(chance)
				for r := k; r <= restarts; r++ {
					byRestarts[r] += w.share * w.finishing[i][at(r, k)] * chance
				}
			}
			report(i, v, &byRestarts)
		}
		allStop = fromHere
	}
}

// addMeans adds what is counted over all tasks.
func (w *walk) addMeans(sums *exactSums) {
	w.eachVisit(func(i int, v *visit, byRestarts *powers) {
		visits := 0.0
		for _, chance := range byRestarts[:w.restarts+1] {
			visits += chance
		}
		sums.attempts += visits * v.attempts
		sums.cost += visits * v.cost
		sums.seconds += visits * v.seconds
		for slot := range v.tried {
			sums.tried[slot] += visits * v.tried[slot]
			sums.resolved[slot] += visits * v.resolved[slot]
		}
		sums.givenUp += byRestarts[w.restarts] * v.stop
		sums.stepGivenUp[i] += byRestarts[w.restarts] * v.stop
	})
	noHop := w.share
	for i, odds := range w.steps {
		sums.cost += w.share * w.finishing[i+1].complete(w.restarts) * w.checkpointCost(i)
		noHop = times(noHop, unflagged(odds.visits))
	}
	sums.zeroRecovery += noHop
}

// unflagged is the chance that a step's first attempt is not flagged.
func unflagged(visits []visit) float64 {
	chance, flagged := 0.0, false
	for i := range visits {
		v := &visits[i]
		chance += v.chance * v.unflagged
		flagged = flagged || v.stop > 0 || v.tried != [rungSlots]float64{}
	}
	return settle(chance, chance > 0, flagged)
}
