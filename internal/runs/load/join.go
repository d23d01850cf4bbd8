package load

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/record"
	"github.com/agentodds/agentodds/scenarios"
)

// Pinned lists the whole sets of a scenario whose fitted models are among the pins.
func Pinned(sc scenarios.Scenario, pins []engine.Pin) (sets []*record.Set) {
	book := record.Unseal(sc.Runs)
	if book == nil || len(pins) == 0 {
		return nil
	}
	for i, set := range book.Sets {
		model, err := Scenario(book.Opening(i))
		if err == nil && set.Whole() && slices.ContainsFunc(pins, func(pin engine.Pin) bool { return pin.Settings.Equal(model.Settings) }) {
			sets = append(sets, set.Original())
		}
	}
	return sets
}

// After puts earlier sets before a scenario's own, so that they are compared. Without whole runs it stays as it is.
func After(earlier []*record.Set, sc scenarios.Scenario) scenarios.Scenario {
	book := record.Unseal(sc.Runs)
	if book == nil || len(earlier) == 0 || len(earlier)+len(book.Sets) > runs.MostSets || !book.Whole() {
		return sc
	}
	joined := record.NewBook(after(earlier, book.Sets)).Opening(len(earlier) + book.Open)
	if news := NewsOf(sc); news != nil {
		news.feed.earlier = earlier
		news.bind(joined) // which nobody has seen yet
	}
	sc.Runs = record.Reseal(sc.Runs, joined, record.OriginOf(sc.Runs))
	if record.IsForAudience(sc.Runs) {
		return ForAudience(sc)
	}
	return sc
}

// after gives each later set a name of its own.
func after(earlier, later []*record.Set) []*record.Set {
	sets := slices.Clone(earlier)
	for _, set := range later {
		set = set.Original() // numbers for an audience pair only within one book
		name := set.Name
		for n := 2; slices.ContainsFunc(sets, func(other *record.Set) bool { return other.Name == name }); n++ {
			name = fmt.Sprintf("%s (%d)", set.Name, n)
		}
		sets = append(sets, set.Named(name))
	}
	return sets
}
