package fit

import (
	"encoding/binary"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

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

// piece is evidence that shares one class of task, ordinary or hard: either
// some trials in full, or only how many succeeded and failed.
type piece struct {
	trials              []trial
	successes, failures int
}

// evidence is the runs, boiled down. Most steps, runs and tasks are like many
// others, so each distinct one is kept once.
type evidence struct {
	histories []history
	pieces    []piece
	// tasks lists the pieces of each distinct task, and repeats says how many are like it.
	tasks   [][]term
	repeats []float64
}

// gatherer interns histories, pieces and tasks.
type gatherer struct {
	evidence
	historyIndex          map[history]int
	pieceIndex, taskIndex map[string]int
}

// gather boils down the tasks. If joint, a run's outcome is tied to its own
// steps; otherwise steps and outcomes are separate pieces.
func gather(tasks [][]*runs.Run, joint bool) *evidence {
	g := &gatherer{historyIndex: map[history]int{}, pieceIndex: map[string]int{}, taskIndex: map[string]int{}}
	for _, task := range tasks {
		var trials []trial
		for _, run := range task {
			trials = append(trials, trial{steps: g.internSteps(run), outcome: run.Outcome})
		}
		pieces := map[int]float64{}
		if joint {
			pieces[g.internPiece(piece{trials: trials})] = task[0].Weight
		} else {
			g.separate(task, trials, pieces)
		}
		g.addTask(termsOf(pieces))
	}
	return &g.evidence
}

func (g *gatherer) separate(task []*runs.Run, trials []trial, pieces map[int]float64) {
	weight := task[0].Weight
	for _, t := range trials {
		for _, step := range t.steps {
			alone := piece{trials: []trial{{steps: []term{{index: step.index, count: 1}}}}}
			pieces[g.internPiece(alone)] += step.count * weight
		}
	}
	if successes, failures := runs.CountOutcomes(task); successes+failures > 0 {
		pieces[g.internPiece(piece{successes: successes, failures: failures})] = weight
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

func (g *gatherer) internPiece(p piece) int {
	key := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(p.successes)), uint64(p.failures))
	for _, t := range p.trials {
		key = appendTerms(append(key, byte(t.outcome)), t.steps)
	}
	index, known := g.pieceIndex[string(key)]
	if !known {
		index = len(g.pieces)
		g.pieceIndex[string(key)] = index
		g.pieces = append(g.pieces, p)
	}
	return index
}

func (g *gatherer) addTask(pieces []term) {
	key := string(appendTerms(nil, pieces))
	index, known := g.taskIndex[key]
	if !known {
		index = len(g.tasks)
		g.taskIndex[key] = index
		g.tasks = append(g.tasks, pieces)
		g.repeats = append(g.repeats, 0)
	}
	g.repeats[index]++
}

// weights says how often each piece occurs: in the runs as they are or, given a
// source of randomness, in a resample of their tasks.
func (e *evidence) weights(random rand.Source) []float64 {
	weights := make([]float64, len(e.pieces))
	for i, pieces := range e.tasks {
		times := e.repeats[i]
		if random != nil {
			times = distuv.Poisson{Lambda: times, Src: random}.Rand()
		}
		for _, p := range pieces {
			weights[p.index] += times * p.count
		}
	}
	return weights
}
