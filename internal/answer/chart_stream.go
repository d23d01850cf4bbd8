package answer

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// StreamTitle is that of StreamChart.
func StreamTitle(f *engine.Figures) string { return WithoutRanges("Where tasks are lost", f) }

// StreamChart follows the tasks along the steps: those that are still right,
// those that have gone silently wrong, and those that have given up. It ends at
// the chain's figures. On the way, it takes the steps to go wrong independently.
func StreamChart(f *engine.Figures) doc.Stream {
	chart := doc.Stream{Title: StreamTitle(f), Worst: f.WorstStep()}
	var right, wrong, givenUp []float64
	going, clean, scale := 1.0, 1.0, wrongScale(f)
	for _, step := range f.Steps {
		chart.Stages = append(chart.Stages, doc.Stage{Name: step.Name, Write: step.Write, Checkpoint: step.Checkpoint})
		going -= step.GivenUp
		clean *= 1 - scale*step.SilentWrong
		right = append(right, going*clean)
		wrong = append(wrong, going*(1-clean))
		givenUp = append(givenUp, 1-going)
	}
	value := func(figure engine.Figure) string { return figure.Format(f.Of(figure).Value) }
	chart.Lanes = []doc.Lane{
		{Shares: right, Value: value(engine.Success), Label: "right", Tone: doc.Good},
		{Shares: wrong, Value: value(engine.SilentWrong), Label: "silently wrong", Short: "wrong", Tone: doc.Warning},
		{Shares: givenUp, Value: value(engine.GivenUp), Label: "given up", Tone: doc.Bad},
	}
	const leastToMagnify = 1e-5
	if lost := 1 - going*clean; lost > leastToMagnify {
		chart.Floor = numfmt.Tidy(max(1-doc.RoundUp(1.5*lost), 0))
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
