package engine

import (
	"math"

	"github.com/agentodds/agentodds/internal/stats"
)

// clearlyAbove reports whether a exceeds b by more than chance would make it.
func clearlyAbove(a, b Estimate) bool { return a.Value-b.Value > stats.NoiseBetween(a, b) }

func (f *Figures) lostAt(step int) float64 { return f.Steps[step].SilentWrong + f.Steps[step].GivenUp }

// clearlyLosesMost reports whether a step loses more of the simulated tasks than any other, beyond chance.
func (f *Figures) clearlyLosesMost(step int) bool {
	next := 0.0
	for i := range f.Steps {
		if i != step {
			next = max(next, f.lostAt(i))
		}
	}
	noise := stats.Z95 * math.Sqrt((f.lostAt(step)+next)/float64(f.Tasks))
	if f.load != nil { // tasks are not independent
		noise = max(noise, f.Of(Success).Margin())
	}
	return len(f.Steps) > 1 && f.lostAt(step)-next > noise
}
