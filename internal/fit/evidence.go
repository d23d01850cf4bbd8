package fit

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/runs"
)

// term is an index with a count.
type term struct {
	index int
	count float64
}

// trial is a run as the likelihood sees it.
type trial struct {
	steps   []term // of histories
	outcome runs.Outcome
}

// observation is the data of one task, which has one class: either its trials in full, or only how many succeeded
// and failed.
type observation struct {
	trials              []trial
	successes, failures int
	weight              float64 // how often it occurs
}

// evidence is the runs in compact form: each distinct step history and observation is kept once, with a count.
type evidence struct {
	histories    []history
	observations []observation
	// passAll is pass^1, pass^2, … as far as nearly every task has trials.
	passAll []float64
	tasks   float64
}

// evidenceBuilder interns histories and pieces.
type evidenceBuilder struct {
	evidence
	historyIndex     map[history]int
	observationIndex map[string]int
}

// buildEvidence builds the evidence. If joint, a run's outcome is tied to its own steps; otherwise they are separate
// observations.
func buildEvidence(tasks [][]*runs.Run, joint bool) *evidence {
	g := &evidenceBuilder{historyIndex: map[history]int{}, observationIndex: map[string]int{}}
	for _, task := range tasks {
		var trials []trial
		for _, run := range task {
			trials = append(trials, trial{steps: g.internSteps(run), outcome: run.Outcome})
		}
		if joint {
			g.add(observation{trials: trials, weight: task[0].Weight})
		} else {
			g.separate(task, trials)
		}
	}
	return &g.evidence
}

func (g *evidenceBuilder) separate(task []*runs.Run, trials []trial) {
	weight := task[0].Weight
	for _, t := range trials {
		for _, step := range t.steps {
			g.add(observation{trials: []trial{{steps: []term{{index: step.index, count: 1}}}}, weight: step.count * weight})
		}
	}
	if successes, failures := runs.CountOutcomes(task); successes+failures > 0 {
		g.add(observation{successes: successes, failures: failures, weight: weight})
	}
}

func (e *evidence) addPasses(observed *analysis.Figures) {
	for _, pass := range observed.PassesOfAll() {
		e.passAll = append(e.passAll, pass.All.Value)
		e.tasks = float64(pass.Tasks)
	}
}

func termsOf(counts map[int]float64) []term {
	terms := make([]term, 0, len(counts))
	for _, index := range slices.Sorted(maps.Keys(counts)) {
		terms = append(terms, term{index: index, count: counts[index]})
	}
	return terms
}

func (g *evidenceBuilder) internSteps(run *runs.Run) []term {
	found := histories(run)
	counts := make(map[int]float64, len(found))
	for _, h := range slices.SortedFunc(maps.Keys(found), compareHistories) {
		if _, known := g.historyIndex[h]; !known {
			g.historyIndex[h] = len(g.histories)
			g.histories = append(g.histories, h)
		}
		counts[g.historyIndex[h]] = float64(found[h])
	}
	return termsOf(counts)
}

func appendTerms(key []byte, terms []term) []byte {
	key = binary.AppendUvarint(key, uint64(len(terms)))
	for _, t := range terms {
		key = binary.LittleEndian.AppendUint64(binary.AppendUvarint(key, uint64(t.index)), math.Float64bits(t.count))
	}
	return key
}

// add adds an observation, or adds its weight to an equal one.
func (g *evidenceBuilder) add(p observation) {
	key := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(p.successes)), uint64(p.failures))
	for _, t := range p.trials {
		key = appendTerms(append(key, byte(t.outcome)), t.steps)
	}
	if index, known := g.observationIndex[string(key)]; known {
		g.observations[index].weight += p.weight
		return
	}
	g.observationIndex[string(key)] = len(g.observations)
	g.observations = append(g.observations, p)
}

// history is all that the model can use of one step in one run.
type history struct {
	flagged, passed [rungCount]int32
	// kept is the rung of the attempt whose result the run went on with.
	kept rung
	// unordered says that this is one call, which may be a first attempt or any other.
	unordered bool
}

var rungOfKind = [...]rung{runs.Retry: retryRung, runs.Fallback: fallbackRung, runs.Replan: replanRung, runs.Restart: firstRung}

// The histories of a step that passed at once, and of one that was only flagged.
var (
	cleanStep   = history{passed: [rungCount]int32{1}, kept: firstRung}
	flaggedStep = history{flagged: [rungCount]int32{1}, kept: noRung}
)

// The same of a call that is only counted.
var (
	cleanCall   = history{passed: [rungCount]int32{1}, kept: noRung, unordered: true}
	flaggedCall = history{flagged: [rungCount]int32{1}, kept: noRung, unordered: true}
)

// histories counts the histories of a run's steps.
func histories(run *runs.Run) map[history]int {
	counts := map[history]int{}
	if run.Detail == runs.Counts {
		counts[flaggedCall] = int(run.Errors)
		counts[cleanCall] = int(run.CallCount - run.Errors)
		if run.CutShort {
			counts[flaggedCall]++
		}
	}
	if run.Detail < runs.ToolCalls {
		return counts
	}
	steps := make([]history, run.Steps)
	for _, call := range untilGivingUp(run) {
		step, r := &steps[call.Step], rungOfKind[call.Kind]
		if call.Failed {
			step.flagged[r]++
			step.kept = noRung
		} else {
			step.passed[r]++
			step.kept = r
		}
	}
	// No call records the final answer. In a run that was cut short, it is the failure that was noticed.
	if run.Detail == runs.ToolCalls {
		steps[len(steps)-1] = cleanStep
		if run.CutShort {
			steps[len(steps)-1] = flaggedStep
		}
	}
	for _, step := range steps {
		if step != (history{}) {
			counts[step]++
		}
	}
	return counts
}

// untilGivingUp drops the steps that a run without a breaker goes on to fail
// after it has given up, which say nothing about their odds.
func untilGivingUp(run *runs.Run) []runs.Call {
	end := len(run.Calls)
	if run.Detail != runs.MarkedSteps || run.Outcome != runs.GivenUp {
		return run.Calls
	}
	for i := end - 1; i > 0 && run.Calls[i].Failed && run.Calls[i].Kind != runs.Restart; i-- {
		if run.Calls[i].Kind == runs.First && run.Calls[i-1].Failed {
			end = i
		}
	}
	return run.Calls[:end]
}

func compareHistories(a, b history) int {
	return cmp.Or(slices.Compare(a.flagged[:], b.flagged[:]), slices.Compare(a.passed[:], b.passed[:]), int(a.kept-b.kept))
}
