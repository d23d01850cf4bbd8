package engine

import (
	"math"
	"sort"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// The arrivals to try are the numbers with two digits, from 0.1 to 99,000 tasks a minute.
const (
	triedInADecade = 90
	arrivalsToTry  = 6 * triedInADecade
)

func triedArrivals(i int) float64 {
	return numfmt.Tidy(float64(10+i%triedInADecade) * math.Pow10(i/triedInADecade-2))
}

// capacities gives the capacity of the present settings, and of the cheapest policy if that differs.
func (j *searchJob) capacities(search *Search) []Reach {
	all := []Reach{j.capacity("As it is", j.settings)}
	if best := search.Cheapest; best != nil && !best.Settings.Equal(j.settings) {
		all = append(all, j.capacity("With the best policy", best.Settings))
	}
	return all
}

// capacity finds the highest arrival rate that meets the constraints, assuming that lower rates do too. It
// bisects with a few runs, then confirms with full evaluations, going down until one passes.
func (j *searchJob) capacity(label string, s Settings) Reach {
	const roughWork = 1.6e5
	at := func(i int) Settings { return s.withCertain(Arrivals, triedArrivals(i)) }
	holds := func(f *Figures, margins float64) bool { return j.areMet(new(scoreOf(policy{}, &s, f)), margins) }
	rough, full := pairedSampler(j.ctx, roughWork), pairedSampler(j.ctx, 0).like(j.base)
	seemsToFail := func(i int) bool { return !holds(rough.simulated(at(i)), 0) }
	now := sort.Search(arrivalsToTry-1, func(i int) bool { return triedArrivals(i) >= s.values[Arrivals] })
	failing := sort.Search(now, seemsToFail)
	if failing == now {
		failing += sort.Search(arrivalsToTry-now, func(i int) bool { return seemsToFail(now + i) })
	}
	known := map[int]*Figures{}
	fails := func(i int) bool {
		if known[i] == nil {
			known[i] = full.simulated(at(i))
		}
		return !holds(known[i], atWorst)
	}
	i := max(failing-1, 0)
	for stride := 2; i > 0 && fails(i); stride *= 3 {
		failing = i
		i = max(i-stride, 0)
	}
	i += sort.Search(max(failing-i-1, 0), func(above int) bool { return fails(i + 1 + above) })
	reached := !fails(i)
	notes := []string{
		when(i == arrivalsToTry-1, "No more were tried."),
		when(reached && s.isSet(Concurrency), "This keeps the cap of "+s.Format(Concurrency)+" at once; a higher one may bear more."),
	}
	return Reach{Move{Key: Arrivals, Text: label, Settings: at(i), Figures: known[i], Notes: withoutBlanks(notes)}, reached}
}
