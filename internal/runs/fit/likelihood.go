package fit

import (
	"math"

	"github.com/agentodds/agentodds/internal/runs"
)

// likelihood scores a point by how probable it makes the evidence. It holds
// scratch space, so it is for one goroutine.
type likelihood struct {
	*evidence
	chain   chain
	weights []float64
	// outcomeWeight multiplies the pieces that hold only outcomes.
	outcomeWeight float64
	classes       [2]classLogs
}

// classLogs holds logs of chances in one class of task.
type classLogs struct {
	share, success, failure float64
	steps                   []stepLogs // one for each history
}

// stepLogs holds the log of a history's chance, and of the chance that the
// result which it kept is right.
type stepLogs struct{ seen, right float64 }

// at returns the log-likelihood.
func (l *likelihood) at(at point) float64 {
	classes := at.classes()
	for i, class := range classes {
		l.classes[i].fill(class, l.chain, l.histories)
	}
	total := 0.0
	for i, weight := range l.weights {
		if weight == 0 {
			continue
		}
		p := &l.pieces[i]
		score := l.classes[0].score(p)
		if len(classes) > 1 {
			score = logSum(score, l.classes[1].score(p))
		}
		if p.trials == nil {
			weight *= l.outcomeWeight
		}
		total += weight * score
	}
	return total
}

func (c *classLogs) fill(o odds, shape chain, histories []history) {
	success := min(max(o.success(shape), 1e-300), inside(1))
	c.share = math.Log(o.share)
	c.success = math.Log(success)
	c.failure = math.Log1p(-success)

	var share [2]float64
	var flagged, passed [2][rungCount]float64
	for i, step := range o.steps {
		share[i] = math.Log(step.share)
		for r, fail := range step.fail {
			flagged[i][r] = math.Log(fail * o.recall)
			passed[i][r] = math.Log1p(-fail * o.recall)
		}
	}
	c.steps = c.steps[:0]
	for _, h := range histories {
		seen := share
		for i := range seen {
			for r := range rungCount {
				seen[i] += float64(h.flagged[r])*flagged[i][r] + float64(h.passed[r])*passed[i][r]
			}
		}
		logs := stepLogs{seen: logSum(seen[0], seen[1])}
		if h.kept != noRung {
			stuck := math.Exp(seen[1] - logs.seen)
			wrong := (1-stuck)*o.missed(0, h.kept) + stuck*o.missed(1, h.kept)
			logs.right = math.Log1p(-min(wrong, inside(1)))
		}
		c.steps = append(c.steps, logs)
	}
}

// missed is the chance that an attempt which was not flagged is wrong.
func (o odds) missed(step int, r rung) float64 {
	fail := o.steps[step].fail[r]
	return fail * (1 - o.recall) / (1 - fail*o.recall)
}

// score returns the log of the chance of this class and of the piece in it.
func (c *classLogs) score(p *piece) float64 {
	total := c.share + float64(p.successes)*c.success + float64(p.failures)*c.failure
	for _, t := range p.trials {
		allRight := 0.0
		for _, step := range t.steps {
			total += step.count * c.steps[step.index].seen
			allRight += step.count * c.steps[step.index].right
		}
		// A run that gave up, or has no outcome, says nothing of what it kept.
		switch t.outcome {
		case runs.Succeeded:
			total += allRight
		case runs.SilentlyWrong:
			total += math.Log(max(-math.Expm1(allRight), 1e-300))
		}
	}
	return total
}

// logSum is log(eᵃ + eᵇ).
func logSum(a, b float64) float64 { return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b))) }
