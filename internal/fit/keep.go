package fit

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
)

// mostWarnings bounds those that a scenario carries.
const mostWarnings = 20

// shuffle permutes the draws with a seed taken from the runs, so that the draws of different fits are
// independent.
func shuffle(draws []point, tasks [][]*runs.Run) {
	const enough = 10_000
	digest := fnv.New64a()
	for _, task := range tasks[:min(len(tasks), enough)] {
		for _, run := range task {
			fmt.Fprint(digest, run.Task, run.Name, run.Outcome, run.CallCount, run.Errors, run.Cost, run.Seconds)
		}
	}
	rand.New(rand.NewPCG(digest.Sum64(), uint64(len(tasks)))).Shuffle(len(draws), func(i, j int) { draws[i], draws[j] = draws[j], draws[i] })
}

// keepEvidence puts the draws, the assumptions, the counted intervals and the warnings in the settings.
func (f *fitter) keepEvidence() {
	keep := func(k engine.Key, d engine.Doubt) {
		if !f.isPinned(k) {
			d.At = f.Settings.Get(k)
			f.Settings = must(f.Settings.WithDoubt(k, d))
		}
	}
	for _, e := range f.Estimates {
		switch {
		case e.isUnconfirmed, e.draws == nil && e.Source == Assumed && slices.Contains(adviceAssumptions, e.Key):
			keep(e.Key, engine.Doubt{Assumed: true})
		case e.draws != nil:
			keep(e.Key, engine.Doubt{Draws: e.draws})
		}
	}
	keep(engine.FallbackOverlap, engine.Doubt{Assumed: true})
	if f.Observed.Seconds == nil {
		keep(engine.AttemptSeconds, engine.Doubt{Assumed: true})
	}
	f.Settings = f.Settings.WithCounted(f.counted())
	warnings := f.Warnings()
	if f.Misfit != "" { // it is the most serious, and only the first is shown
		warnings = slices.Insert(warnings[:len(warnings)-1], 0, f.Misfit)
	}
	for _, moreSerious := range []string{unmodelled, runs.Mixture, noOutcomes} {
		if at := slices.IndexFunc(warnings, func(w string) bool { return strings.HasPrefix(w, moreSerious) }); at > 0 {
			warnings = slices.Concat(warnings[at:at+1], warnings[:at], warnings[at+1:])
		}
	}
	f.Settings = f.Settings.WithWarnings(warnings[:min(len(warnings), mostWarnings)])
}

// adviceAssumptions are the keys that advice depends on, and that have no draws when the runs cannot estimate them.
var adviceAssumptions = []engine.Key{engine.Steps, engine.Retries, engine.Restarts, engine.FallbackSuccess, engine.ReplanSuccess}
