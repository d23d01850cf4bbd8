package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// Advice says what to change first. Every figure in it comes from evaluating
// the changed settings.
type Advice struct {
	Levers   []Move // best first
	ToTarget []Reach
	Search   *Search // nil while it is being worked out
}

// Move is a change, with the settings that it leads to and their figures.
type Move struct {
	Key      Key    // the setting that it changes most directly
	Step     string // the one named step that it changes, or ""
	Text     string
	Settings Settings
	Figures  *Figures
}

// DefaultTarget is the success that advice aims for unless told otherwise:
// the objective if there is one, and otherwise 95%.
func (s Settings) DefaultTarget() float64 {
	if s.isSet(SLOSuccess) {
		return s.values[SLOSuccess]
	}
	return 0.95
}

// newAdvice returns nil if ctx ends first.
func newAdvice(ctx context.Context, s Settings, base *Figures, target float64) *Advice {
	g := gauge{ctx, effort{4e6, 5000, 200_000}}
	levers := slices.DeleteFunc(append(moves(s), fixFirst(gauge{ctx, fair}, s, base)), func(m Move) bool { return m.Settings.Equal(s) })
	for i := range levers {
		levers[i].Figures = g.figures(levers[i].Settings)
	}
	slices.SortStableFunc(levers, func(a, b Move) int {
		return cmp.Or(
			cmp.Compare(numfmt.Tidy(b.Figures.Of(Success).Value), numfmt.Tidy(a.Figures.Of(Success).Value)),
			cmp.Compare(a.Figures.Of(Cost).Value, b.Figures.Of(Cost).Value))
	})
	advice := &Advice{Levers: levers, ToTarget: reaches(gauge{ctx, fair}, s, target)}
	if ctx.Err() != nil {
		return nil
	}
	return advice
}

// moves lists the levers that are offered. Each also reaches the steps' own
// values. One that does not apply leaves the settings as they are.
func moves(s Settings) []Move {
	var all, last []Move
	for _, row := range ranked(func(r *adviceRoles) bool { return r.pull != nil }) {
		k, roles := row.key, &row.advised
		if roles.offered != nil && !roles.offered(&s) || s.Unreached(k) == 0 && s.Inert(k) != "" {
			continue
		}
		move := Move{Key: k, Text: roles.leverText, Settings: s.everywhere(k, row.pullWithinRange)}
		if roles.listsLast {
			last = append(last, move)
		} else {
			all = append(all, move)
		}
	}
	return append(all, last...)
}

func (r *keyRow) pullWithinRange(value float64) float64 {
	if value == Unset {
		return value
	}
	return min(r.advised.pull(value), r.Max)
}

// fixFirst finds the named step whose failures it pays most to halve. In a
// long chain it tries only those that lose the most tasks.
func fixFirst(g gauge, s Settings, base *Figures) Move {
	const mostTried = 24
	type candidate struct {
		position int
		lost     float64
	}
	var candidates []candidate
	position := 0
	for _, step := range s.named {
		c := candidate{position: position}
		for _, part := range base.Steps[position : position+step.Repeat] {
			c.lost += part.SilentWrong + part.GivenUp
		}
		candidates = append(candidates, c)
		position += step.Repeat
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.lost, a.lost) })
	best, most := Move{Settings: s}, math.Inf(-1)
	for _, c := range candidates[:min(len(candidates), mostTried)] {
		step := s.StepAt(c.position)
		success := s.valueAt(&step, StepSuccess)
		if step.Own == nil {
			step.Own = map[Key]float64{}
		}
		step.Own[StepSuccess] = halveMisses(success)
		fixed, err := s.WithStepAt(c.position, step)
		if err != nil || success == 1 {
			continue
		}
		if got := g.success(fixed).Value; got > most {
			copies := when(step.Repeat > 1, fmt.Sprintf(" (all %d)", step.Repeat))
			best = Move{Key: StepSuccess, Step: step.Name, Text: "Fix " + step.Name + copies + " first: halve its failures", Settings: fixed}
			most = got
		}
	}
	return best
}
