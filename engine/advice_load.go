package engine

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// The values that advice tries under load. They are starting points, and the search looks further.
const (
	triedBudget         = 0.1
	triedCircuit        = 10
	triedCircuitSeconds = 10
	triedHeadroom       = 4.0 / 3 // of a cap, over the tasks that run when nothing is refused
)

const anotherProvider = "A fallback is taken to go to another provider, which has no rate limit and is never down."

// loadLevers lists the levers that apply only under load.
func loadLevers(s Settings) []Move {
	if !s.isSet(Arrivals) {
		return nil
	}
	most := roundCap(triedHeadroom * usuallyRunning(&s))
	levers := []Move{{Key: Concurrency, Text: "Run at most " + Concurrency.Format(most) + " tasks at once", Settings: s.withCertain(Concurrency, most)}}
	if !s.mayRefuse() {
		return levers
	}
	now := s.values[CallRetries]
	callRetries := func(n float64) Move {
		return Move{Key: CallRetries, Text: fmt.Sprintf("Call retries: %v, not %v", n, now), Settings: s.withCertain(CallRetries, n)}
	}
	for _, n := range slices.Compact([]float64{math.Floor(now / 2), math.Floor(now / 3), min(now+2, maxRetries)}) {
		levers = append(levers, callRetries(n))
	}
	if !s.idleEverywhere(Jitter) {
		levers = append(levers, Move{Key: Jitter, Text: "Add jitter", Settings: s.everywhere(Jitter, always(1))})
	}
	if !s.isSet(RetryBudget) && s.uses(CallRetries) {
		levers = append(levers, Move{Key: RetryBudget, Text: "A retry budget of " + RetryBudget.Format(triedBudget), Settings: s.withCertain(RetryBudget, triedBudget)})
	}
	if !s.isSet(Circuit) {
		guarded := s.withCertain(Circuit, triedCircuit).withCertain(CircuitSeconds, triedCircuitSeconds).everywhere(Fallbacks, func(n float64) float64 { return max(n, 1) })
		opens := fmt.Sprintf("The circuit opens for %d s after %d refusals in a row.", triedCircuitSeconds, triedCircuit)
		levers = append(levers, Move{Key: Circuit, Text: "A circuit and a fallback", Settings: guarded, Notes: []string{opens}})
	}
	return levers
}

// leverFigures makes fewer runs of a lever that leaves a storm as it is, since storms are slow to simulate.
func (sp sampler) leverFigures(s Settings, base *Figures) *Figures {
	if base.load.isStormy() {
		few := sp
		few.repeats = max(sp.repeats/5, min(sp.repeats, 5))
		if f := few.figures(s); f.load.isStormy() {
			return f
		}
	}
	return sp.figures(s)
}

// usuallyRunning is how many tasks run at once if nothing is refused, by Little's law.
func usuallyRunning(s *Settings) float64 {
	const work = 1e5
	alone := pairedSampler(context.Background(), work).simulated(s.with(Arrivals, Unset).Certain(AttemptSeconds))
	return s.values[Arrivals] / minute * alone.Of(Seconds).Value
}

func roundCap(running float64) float64 {
	return min(max(math.Ceil(numfmt.Significant(running, 2)), 1), keyTable[Concurrency].Max)
}

// loadNotes lists a move's assumptions under load, and warns of overload and storms. Some notes may be blank.
func loadNotes(from Settings, m Move) []string {
	if m.Figures.load == nil {
		return nil
	}
	storms, runs := m.Figures.load.Storms(), len(m.Figures.load.Runs)
	return []string{
		when(m.Settings.mayRefuse() && m.Settings.uses(Fallbacks) && !from.uses(Fallbacks), anotherProvider),
		when(m.Figures.isOverloaded(), "With this, the queue keeps growing."),
		when(storms > 0 && !m.Figures.load.isStormy(), fmt.Sprintf("A storm comes in %d of %d runs.", storms, runs)),
		when(m.Figures.load.isStormy() && m.Figures.Of(Success).Value > 0.5, "The storm still comes in most runs. A task that outwaits it succeeds only because the arrivals stop."),
	}
}
