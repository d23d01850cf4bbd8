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
	"github.com/agentodds/agentodds/internal/text"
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

// CostliestSteps lists up to that many steps, those that lose the most tasks first.
func CostliestSteps(f *engine.Figures, rows int) doc.Table {
	s := doc.Table{ID: "losses", Title: Titled("Tasks lost, by step", f), Bars: true}
	lost := func(position int) float64 { return lostAt(f, position) }
	positions := make([]int, len(f.Steps))
	for i := range positions {
		positions[i] = i
	}
	slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(lost(b), lost(a)) })
	shares := numfmt.Parts(lost(positions[0]))
	for _, i := range positions[:min(len(positions), rows)] {
		s.AddRow(lost(i)/lost(positions[0]), doc.Warning, text.Shorten(fmt.Sprint(i+1, " ", StepName(f, i)), 18), shares.Value(lost(i)))
	}
	return s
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
