package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
)

// StepName is a step's name or, if it has none, "step" and its number.
func StepName(f *engine.Figures, position int) string {
	return cmp.Or(f.Steps[position].Name, fmt.Sprint("step ", position+1))
}

// stepsTable has a row for each step.
func stepsTable(r *engine.Result) doc.Table {
	f := r.Figures
	s := doc.Table{ID: "steps", Title: Titled("Steps: each one's part in the whole", f), Head: []string{"", "first try", "silently wrong", "given up", "recovery cost"}}
	columns := StepColumnsOf(f)
	for i, step := range f.Steps {
		marks := slotMarks(r.Schedule[i])
		if step.Write != "" {
			marks = append(marks, step.Write+" write")
		}
		if step.Checkpoint {
			marks = append(marks, "checkpoint")
		}
		label := fmt.Sprintf("%*d %s", len(fmt.Sprint(len(f.Steps))), i+1, step.Name)
		if marks != nil {
			label += " [" + strings.Join(marks, ", ") + "]"
		}
		s.Add(label, columns.FirstTry.Value(step.FirstTry), columns.SilentWrong.Value(step.SilentWrong),
			columns.GivenUp.Value(step.GivenUp), columns.RecoveryCost.Value(step.RecoveryCost))
	}
	noteNoRanges(&s, f)
	if f.Exact() && f.Basis(engine.RecoveryCost) == stats.Simulated {
		s.Note("Recovery cost is simulated. Where steps overlap, a give-up is put down to the first in this order that would be exhausted.")
	}
	s.Note("%s", WorstStep(f))
	return s
}

func slotMarks(slot engine.Slot) (marks []string) {
	switch {
	case slot.Quorum < slot.Branches:
		marks = append(marks, fmt.Sprintf("%d of %d branches", slot.Quorum, slot.Branches))
	case slot.Branches > 1:
		marks = append(marks, fmt.Sprint(slot.Branches, " branches"))
	}
	if slot.Vote {
		marks = append(marks, "vote")
	}
	if slot.Reviewed {
		marks = append(marks, "review")
	}
	return marks
}

// StepColumns write the figures of a chain's steps.
type StepColumns struct{ FirstTry, SilentWrong, GivenUp, RecoveryCost numfmt.Column }

// StepColumnsOf gives both kinds of loss the same decimals, so that they can be compared.
func StepColumnsOf(f *engine.Figures) StepColumns {
	var firstTries, losses, costs []float64
	for _, step := range f.Steps {
		firstTries = append(firstTries, step.FirstTry)
		losses = append(losses, step.SilentWrong, step.GivenUp)
		costs = append(costs, step.RecoveryCost)
	}
	parts := numfmt.Parts(losses...)
	return StepColumns{numfmt.Shares(firstTries...), parts, parts, numfmt.Amounts(costs...)}
}

// WorstStep names the step that does the most harm.
func WorstStep(f *engine.Figures) string {
	worst := f.WorstStep()
	switch {
	case f.Fitted():
		return "A fitted model cannot tell which step is the worst."
	case f.Uncertain() && !f.Ranged():
		return "Working out which step is the worst…"
	case worst < 0 && f.Uncertain():
		return "No one step is the worst in nine draws of ten."
	case worst < 0 && !f.Exact():
		return "No one step stands out beyond the noise."
	case worst < 0:
		return "No step stands out from the others."
	}
	name := fmt.Sprint(worst + 1)
	if f.Steps[worst].Name != "" {
		name += " (" + f.Steps[worst].Name + ")"
	}
	step, parts := f.Steps[worst], []string{}
	if lost := step.SilentWrong + step.GivenUp; lost > 0 {
		parts = append(parts, numfmt.Percent(numfmt.Tidy(lost/(f.Of(engine.SilentWrong).Value+f.Of(engine.GivenUp).Value)))+" of lost tasks")
	}
	if f.Recovery.Economy == 0 && step.RecoveryCost > 0 {
		parts = append(parts, numfmt.Percent(numfmt.Tidy(step.RecoveryCost/f.Of(engine.RecoveryCost).Value))+" of recovery cost")
	}
	if f.Uncertain() && len(parts) > 0 {
		parts[len(parts)-1] += ", at the sliders' values"
	}
	return strings.TrimSuffix("The worst step is "+name+": "+strings.Join(parts, ", "), ": ") + "." + ties(f, worst) + firstToBeRefused(f, worst)
}

func firstToBeRefused(f *engine.Figures, worst int) string {
	if worst == 0 && f.Load() != nil && f.Of(engine.RefusedCalls).Value > 0 {
		return " It is also where tasks first meet a refusal."
	}
	return ""
}

// ties says which steps lose as many tasks as the worst, or nearly, where that is the reason for its name.
func ties(f *engine.Figures, worst int) string {
	const near = 0.01 // of what the worst loses
	var alike []int
	asMany := "as many"
	for i := range f.Steps {
		gap := math.Abs(lostAt(f, worst) - lostAt(f, i))
		if i == worst || gap > near*lostAt(f, worst) {
			continue
		}
		alike = append(alike, i)
		if gap > 0 {
			asMany = "about as many"
		}
	}
	switch len(alike) {
	case 0, len(f.Steps) - 1:
		return ""
	case 1:
		return fmt.Sprintf(" Step %d loses %s.", alike[0]+1, asMany)
	}
	return fmt.Sprintf(" %d other steps lose %s.", len(alike), asMany)
}

func lostAt(f *engine.Figures, position int) float64 {
	return numfmt.Tidy(f.Steps[position].SilentWrong + f.Steps[position].GivenUp)
}

// Branching describes a step's branches, in ever fewer letters. It is nil for a plain step.
func Branching(slot engine.Slot) []string {
	all, enough := slot.Branches, slot.Quorum
	times := fmt.Sprint("×", all)
	switch {
	case all == 1:
		return nil
	case slot.Vote && enough < all:
		return []string{fmt.Sprintf("vote, %d of %d", enough, all), fmt.Sprintf("vote %d/%d", enough, all), fmt.Sprint("vote ", all), times}
	case slot.Vote:
		return []string{fmt.Sprint("vote of ", all), fmt.Sprint("vote ", all), times}
	case enough < all:
		return []string{fmt.Sprintf("%d of %d", enough, all), fmt.Sprintf("%d/%d", enough, all), times}
	}
	return []string{fmt.Sprint("all of ", all), fmt.Sprint("all ", all), times}
}

// startsEarly reports whether a step does not wait for the one before it.
func startsEarly(r *engine.Result, step int) bool {
	return step > 0 && !r.Figures.Steps[step-1].Checkpoint && !slices.Contains(r.Schedule[step].Awaits, step-1)
}

// StepsOverlap reports whether any steps run side by side.
func StepsOverlap(r *engine.Result) bool {
	for i := range r.Schedule {
		if startsEarly(r, i) {
			return true
		}
	}
	return false
}

// IsPlainChain reports whether the steps run in a row, with no branches and no reviews.
func IsPlainChain(r *engine.Result) bool {
	return !StepsOverlap(r) && !slices.ContainsFunc(r.Schedule, func(slot engine.Slot) bool { return slot.Branches > 1 || slot.Reviewed })
}

// LengthIsFree reports whether the setting of steps gives the length, which named steps would fix.
func LengthIsFree(s engine.Settings) bool { return s.Inert(engine.Steps) == "" }

// StreamTitle is that of StreamChart.
func StreamTitle(f *engine.Figures) string { return WithoutRanges("Where tasks are lost", f) }

// StreamChart follows the tasks along the steps: those that are still right,
// those that have gone silently wrong, and those that have given up. It ends at
// the chain's figures. On the way, it takes the steps to go wrong independently.
func StreamChart(f *engine.Figures) doc.Stream {
	chart := doc.Stream{Title: StreamTitle(f), Worst: f.WorstStep()}
	var right, wrong, givenUp []float64
	going, clean, scale := 1.0, 1.0, wrongScale(f)
	losses := numfmt.Shares()
	for i, step := range f.Steps {
		lost := [...]doc.Segment{{Share: step.SilentWrong, Tone: doc.Warning}, {Share: step.GivenUp, Tone: doc.Bad}}
		chart.Stages = append(chart.Stages, doc.Stage{Name: step.Name, Lost: lost, LostInAll: losses.Value(lostAt(f, i)), Write: step.Write, Checkpoint: step.Checkpoint})
		going -= step.GivenUp
		clean *= 1 - scale*step.SilentWrong
		right = append(right, going*clean)
		wrong = append(wrong, going*(1-clean))
		givenUp = append(givenUp, 1-going)
	}
	value := func(figure engine.Figure) string { return figure.Format(f.Of(figure).Value) }
	chart.Lanes = []doc.Lane{
		{Shares: right, Value: value(engine.Success), Label: "still right", Start: 1, Tone: doc.Good},
		{Shares: wrong, Value: value(engine.SilentWrong), Label: "silently wrong", Tone: doc.Warning},
		{Shares: givenUp, Value: value(engine.GivenUp), Label: "given up", Tone: doc.Bad},
	}
	return chart
}

// ShapedStreamChart is StreamChart with the agent's shape: what each step waits for, its branches and its review.
func ShapedStreamChart(r *engine.Result) doc.Stream {
	chart := StreamChart(r.Figures)
	for i, slot := range r.Schedule {
		stage := &chart.Stages[i]
		stage.Awaits = slot.Awaits
		stage.Early = startsEarly(r, i)
		stage.Branching = Branching(slot)
		stage.Reviewed = slot.Reviewed
	}
	return chart
}

// wrongScale turns a step's part of the silently wrong tasks into its chance of
// spoiling a finished task. The parts are in proportion to those chances, which
// must together leave the share that is right.
func wrongScale(f *engine.Figures) float64 {
	largest := 0.0
	for _, step := range f.Steps {
		largest = max(largest, step.SilentWrong)
	}
	if largest == 0 {
		return 0
	}
	success := f.Of(engine.Success).Value
	rightOfFinished := success / (success + f.Of(engine.SilentWrong).Value)
	low, high := 0.0, 1.0 // the chance of the step with the largest part
	for range 50 {
		middle, clean := (low+high)/2, 1.0
		for _, step := range f.Steps {
			clean *= 1 - middle*step.SilentWrong/largest
		}
		if clean > rightOfFinished {
			low = middle
		} else {
			high = middle
		}
	}
	return high / largest
}
