package answer

import (
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// A lever is a move, and what it changes.
type lever struct {
	engine.Move
	success, silent, cost, time Change
}

func newLever(r *engine.Result, m engine.Move) lever {
	change := func(figure engine.Figure) Change { return ChangeOf(figure, r.Figures, m.Figures) }
	return lever{m, change(engine.Success), change(engine.SilentWrong), change(engine.CostPerSuccess), change(timeOf(r))}
}

func leversOf(r *engine.Result) []lever {
	return each(r.Advice.Levers, func(m engine.Move) lever { return newLever(r, m) })
}

// timeOf is the figure of time that the levers are held to.
func timeOf(r *engine.Result) engine.Figure {
	if r.Settings.Get(engine.SLOSecondsP95) != engine.Unset {
		return engine.SecondsP95
	}
	return engine.Seconds
}

// timeMatters reports whether the levers need a column of time: for an objective, for load, for parallel steps, or for a lever that makes them so.
func timeMatters(r *engine.Result) bool {
	savesTime := slices.ContainsFunc(r.Advice.Levers, func(m engine.Move) bool { return m.Key == engine.Parallel })
	return r.Settings.Timed() && (savesTime || r.Figures.Load() != nil || r.Settings.Get(engine.Parallel) == 1 || timeOf(r) == engine.SecondsP95)
}

// idle reports whether the lever shows in neither column of points, and saves little.
// Of one whose effect is lost in the noise, that is not known.
func (l lever) idle(points numfmt.Column, now *engine.Figures) bool {
	const worthSaving = 0.05 // of the cost of a success or, under load, of the time
	saves := !l.cost.Noise && -l.cost.Value > worthSaving*now.Of(engine.CostPerSuccess).Value
	saves = saves || l.Key == engine.Parallel && l.time.Value < 0
	saves = saves || now.Load() != nil && !l.time.Noise && -l.time.Value > worthSaving*now.Of(l.time.Figure).Value
	return (!l.success.Noise || l.success.Uncertain) && l.success.hiddenIn(points) && points.Hides(l.silent.Value) && !saves
}

func leversTable(r *engine.Result) MovesTable {
	s := MovesTable{Table: doc.Table{ID: "levers", Title: Titled("Levers, best first", r.Figures), Head: []string{"", "success", "silent", "cost"}, Bars: true}}
	switch {
	case r.Figures.Fitted():
		s.Title = Titled("Levers in the model", r.Figures)
		s.Head = []string{"", "success", "95% range", "silent", "cost"}
	case r.Figures.Uncertain():
		s.Head = []string{"", "success", "95% range", "first", "silent", "cost"}
	}
	if timeMatters(r) {
		s.Head = append(s.Head, "time")
	}
	all, most := leversOf(r), 1e-9
	var shifts []float64
	for _, l := range all {
		most = max(most, l.success.Value)
		shifts = append(shifts, l.success.Value, l.silent.Value)
	}
	points := numfmt.Differences(shifts...)
	costs := numfmt.Amounts(r.Figures.Of(engine.CostPerSuccess).Value)
	times := numfmt.Measures(math.Round(10*r.Figures.Of(timeOf(r)).Value) / 10)
	addTime := func(l lever) {
		if row := &s.Rows[len(s.Rows)-1]; timeMatters(r) {
			row.Cells = append(row.Cells, l.time.in(times))
		}
	}
	var idle []string
	anyTie := false
	for i, l := range all {
		if l.idle(points, r.Figures) {
			idle = append(idle, text.Uncapitalised(l.Text))
			continue
		}
		label, bar := l.Text, 0.0
		if !points.Hides(l.success.Value) {
			bar = max(l.success.Value, 0) / most
		}
		if r.Figures.Uncertain() {
			s.addUncertainLever(l, bar, points, costs)
			addTime(l)
			continue
		}
		if !l.success.Noise && tiesWithTheOneAbove(r.Advice.Levers, i) {
			label += tie
			anyTie = true
		}
		if l.success.Noise {
			bar = 0
		}
		s.addMove(l.Move, bar, doc.Good, label, l.success.in(points), l.silent.in(points), l.cost.in(costs))
		addTime(l)
	}
	if idle != nil {
		s.Note("Next to no effect on success: %s.", strings.Join(idle, "; "))
	}
	switch unit := r.Settings.Format(engine.Unit); {
	case s.Rows == nil:
	case r.Figures.Fitted():
		s.Note("Points of success and of silent errors, and %s per success.", unit)
	case r.Figures.Uncertain():
		s.Note("Points of success and of silent errors, and %s per success. First: in how many draws it gains most.", unit)
	default:
		s.Note("Points of success (now %s) and of silent errors, and %s per success.", Stated(r.Figures, engine.Success), unit)
	}
	s.Note("%s", timeNote(r, s.Moves))
	s.noteCaveats()
	for _, move := range s.Moves {
		if assumed := move.Assumed(); assumed != nil {
			values := each(assumed, func(k engine.Key) string { return valueInPlay(r.Settings, k) })
			s.Note("* %s rests on %s.", move.Text, text.List(values, "and"))
		}
	}
	if r.Figures.Load() != nil && slices.ContainsFunc(all, func(l lever) bool { return l.success.Noise }) {
		s.Note("Noise is too little to tell in a lever's runs, which are fewer where the storm stays. It may still be several points.")
	}
	if r.Advice.IsCut {
		s.Note("%s", notAllWasTried)
	}
	if anyTie {
		s.Note("A tie is within the noise of the lever above it, and may as well come first.")
	}
	return s
}

// timeNote says what the column of time holds, and which columns have simulated figures beside exact odds.
func timeNote(r *engine.Result, moves []engine.Move) string {
	var sentences, simulated []string
	hasSimulated := func(figure engine.Figure) bool {
		return slices.ContainsFunc(moves, func(m engine.Move) bool { return m.Figures.Basis(figure) == stats.Simulated })
	}
	if hasSimulated(engine.Success) {
		simulated = append(simulated, "success")
	}
	if hasSimulated(engine.Cost) {
		simulated = append(simulated, "cost")
	}
	if moves != nil && timeMatters(r) {
		sentences = append(sentences, map[engine.Figure]string{engine.Seconds: "Time: mean seconds.", engine.SecondsP95: "Time: p95 seconds."}[timeOf(r)])
	}
	if timeMatters(r) && hasSimulated(timeOf(r)) {
		simulated = append(simulated, "time")
	}
	if r.Figures.Exact() && simulated != nil {
		sentences = append(sentences, "Simulated, in some rows or all: "+text.List(simulated, "and")+".")
	}
	return strings.Join(sentences, " ")
}

func (s *MovesTable) addUncertainLever(l lever, bar float64, points, costs numfmt.Column) {
	label := l.Text
	if l.Assumed() != nil {
		label += "*"
	}
	cells, tone := []string{label, l.success.in(points), l.success.rangeIn(points)}, doc.Plain
	if !l.Figures.Fitted() {
		cells = append(cells, howOften(l.First))
		tone = doc.Good
	}
	s.addMove(l.Move, bar, tone, append(cells, l.silent.in(points), l.cost.in(costs))...)
}

// ranksByDraws reports whether levers have the share of draws in which they come first.
func ranksByDraws(f *engine.Figures) bool { return f.Uncertain() && !f.Fitted() }

// howOften writes a share of the draws, which are too few for a decimal.
func howOften(share float64) string {
	if share < 1 {
		share = min(share, 0.99)
	}
	return numfmt.Fixed(100*share, 0) + "%"
}

// tiesWithTheOneAbove reports whether only chance may have put a lever below the one before it.
func tiesWithTheOneAbove(levers []engine.Move, i int) bool {
	if i == 0 || levers[i].Figures.Exact() && levers[i-1].Figures.Exact() || isOverloaded(levers[i].Figures) != isOverloaded(levers[i-1].Figures) {
		return false
	}
	gap := ChangeOf(engine.Success, levers[i-1].Figures, levers[i].Figures)
	return gap.Noise || gap.Value == 0
}

const notAllWasTried = "The runs are so large that not every change was tried. With fewer tasks, more would be."

const tie = " (tie)"
