package fit

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
)

// likelihood computes the log-likelihood of a point. It holds scratch space, so it is for one goroutine.
type likelihood struct {
	*evidence
	model
	termWeights
	logs   []classLogs
	scores []float64
}

// termWeights weights the terms of the likelihood: outcomes alone, calls, and pass^k, which can replace outcomes.
type termWeights struct{ outcomes, calls, passes float64 }

// classLogs holds logs of chances in one class of task.
type classLogs struct {
	share, success, failure float64
	steps                   []stepLogs // one for each history
}

// stepLogs holds the log of a history's chance, and of the chance that the
// result which it kept is right.
type stepLogs struct{ seen, right float64 }

// at returns the log-likelihood. It falls steeply for a point whose level is out of reach.
func (l *likelihood) at(at point) float64 {
	const steepness = 1e4
	classes, miss := l.odds(at)
	for len(l.logs) < len(classes) {
		l.logs = append(l.logs, classLogs{})
		l.scores = append(l.scores, 0)
	}
	logs, scores := l.logs[:len(classes)], l.scores[:len(classes)]
	for i := range classes {
		logs[i].fillOutcomes(&classes[i], l.chain)
		if l.calls > 0 {
			logs[i].fillSteps(&classes[i], l.chain, l.histories)
		}
	}
	total := -steepness * miss * miss
	if l.passes > 0 {
		total += l.passes * l.scorePasses(logs)
	}
	for i := range l.observations {
		p, weight := &l.observations[i], l.calls
		if p.trials == nil {
			weight = l.outcomes
		}
		if weight == 0 {
			continue
		}
		for class := range logs {
			scores[class] = logs[class].score(p)
		}
		total += weight * p.weight * logSumOf(scores)
	}
	return total
}

// scorePasses scores each pass^k as a binomial share of the tasks, as if they were independent.
func (l *likelihood) scorePasses(logs []classLogs) (total float64) {
	for i, observed := range l.passAll {
		predicted := 0.0
		for _, class := range logs {
			predicted += math.Exp(class.share + float64(i+1)*class.success)
		}
		predicted = clampChance(predicted)
		total += observed*math.Log(predicted) + (1-observed)*math.Log1p(-predicted)
	}
	return total * l.tasks / float64(len(l.passAll))
}

func (c *classLogs) fillOutcomes(o *odds, shape chain) {
	success := min(max(o.success(shape), 1e-300), clampChance(1))
	c.share = math.Log(o.share)
	c.success = math.Log(success)
	c.failure = math.Log1p(-success)
}

func (c *classLogs) fillSteps(o *odds, shape chain, histories []history) {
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
		if h.unordered {
			flagged := clampChance(o.flaggedShare(shape))
			c.steps = append(c.steps, stepLogs{seen: float64(h.flagged[0])*math.Log(flagged) + float64(h.passed[0])*math.Log1p(-flagged)})
			continue
		}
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
			logs.right = math.Log1p(-min(wrong, clampChance(1)))
		}
		c.steps = append(c.steps, logs)
	}
}

// missed is the chance that an attempt which was not flagged is wrong.
func (o *odds) missed(step int, r rung) float64 {
	fail := o.steps[step].fail[r]
	return fail * (1 - o.recall) / (1 - fail*o.recall)
}

// score returns the log of the chance of this class and of the observation in it.
func (c *classLogs) score(p *observation) float64 {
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

// logSumOf is logSum for many. It passes over those too small to count.
func logSumOf(logs []float64) float64 {
	const negligible = -36
	most, sum := slices.Max(logs), 0.0
	if len(logs) == 1 {
		return most
	}
	for _, x := range logs {
		if x-most > negligible {
			sum += math.Exp(x - most)
		}
	}
	return most + math.Log(sum)
}
