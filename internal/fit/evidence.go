package fit

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/runs"
)

// term is so many of the thing with this index.
type term struct {
	index int
	count float64
}

// trial is a run as the likelihood sees it.
type trial struct {
	steps   []term // of histories
	outcome runs.Outcome
}

// piece is evidence that shares one class of task: either
// some trials in full, or only how many succeeded and failed.
type piece struct {
	trials              []trial
	successes, failures int
	weight              float64 // how often it occurs
}

// evidence is the runs, boiled down. Most steps, runs and tasks are like many
// others, so each distinct one is kept once.
type evidence struct {
	histories []history
	pieces    []piece
	// passAll is pass^1, pass^2, … as far as nearly every task has trials.
	passAll []float64
	tasks   float64
}

// gatherer interns histories and pieces.
type gatherer struct {
	evidence
	historyIndex map[history]int
	pieceIndex   map[string]int
}

// gather boils down the tasks. If joint, a run's outcome is tied to its own
// steps; otherwise steps and outcomes are separate pieces.
func gather(tasks [][]*runs.Run, joint bool) *evidence {
	g := &gatherer{historyIndex: map[history]int{}, pieceIndex: map[string]int{}}
	for _, task := range tasks {
		var trials []trial
		for _, run := range task {
			trials = append(trials, trial{steps: g.internSteps(run), outcome: run.Outcome})
		}
		if joint {
			g.add(piece{trials: trials, weight: task[0].Weight})
		} else {
			g.separate(task, trials)
		}
	}
	return &g.evidence
}

func (g *gatherer) separate(task []*runs.Run, trials []trial) {
	weight := task[0].Weight
	for _, t := range trials {
		for _, step := range t.steps {
			g.add(piece{trials: []trial{{steps: []term{{index: step.index, count: 1}}}}, weight: step.count * weight})
		}
	}
	if successes, failures := runs.CountOutcomes(task); successes+failures > 0 {
		g.add(piece{successes: successes, failures: failures, weight: weight})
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

func (g *gatherer) internSteps(run *runs.Run) []term {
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

// add counts a piece together with any that is like it.
func (g *gatherer) add(p piece) {
	key := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(p.successes)), uint64(p.failures))
	for _, t := range p.trials {
		key = appendTerms(append(key, byte(t.outcome)), t.steps)
	}
	if index, known := g.pieceIndex[string(key)]; known {
		g.pieces[index].weight += p.weight
		return
	}
	g.pieceIndex[string(key)] = len(g.pieces)
	g.pieces = append(g.pieces, p)
}
