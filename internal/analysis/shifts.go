package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// Shift is a change in a figure that is too large for chance.
type Shift struct {
	Figure string `json:"figure"`
	// At is the start of the first run after it.
	At time.Time `json:"at"`
	// Before and After are of the runs as far as the figure's next shift on either side, and of the same tasks if there are SameTasks.
	Before     float64 `json:"before"`
	After      float64 `json:"after"`
	RunsBefore int     `json:"runs_before"`
	RunsAfter  int     `json:"runs_after"`
	Unit       string  `json:"unit,omitempty"` // of a cost
	// SameTasks counts those that ran on both sides, where the shift is found within tasks.
	SameTasks int `json:"same_tasks,omitempty"`
	// Changed has the versions, models and the like that changed with it.
	Changed []LabelChange `json:"changed,omitempty"`
	// Tool is the one whose errors moved most with it, if any clearly did.
	Tool       string     `json:"tool,omitempty"`
	ToolErrors *ToolShift `json:"tool_errors,omitempty"`
}

// ToolShift is a tool's errors for each run, on either side of a shift.
type ToolShift struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// Share is its part in the change of all the tools that moved the same way.
	Share float64 `json:"share"`
}

// IsOfShare is false for a shift in cost.
func (s Shift) IsOfShare() bool {
	return s.Figure == SuccessFigure || s.Figure == ScoreFigure || s.Figure == ZeroRecoveryFigure
}

func (s Shift) isForTheWorse() bool { return s.IsOfShare() == (s.After < s.Before) }

// A series is the runs that count in a figure, in order of time.
type series struct {
	metric
	set      *runs.Set
	runs     []timedRun
	readings []stats.Reading
}

func (g metric) seriesOf(set *runs.Set, timed []timedRun) series {
	s := series{metric: g, set: set}
	for _, run := range timed {
		if value, counts := g.of(run.Run); counts {
			s.add(run, g.onScale(value))
		}
	}
	return s
}

func (s *series) add(run timedRun, value float64) {
	tied := len(s.runs) > 0 && s.runs[len(s.runs)-1].Start == run.Start
	s.readings = append(s.readings, stats.Reading{Value: value, Weight: run.Weight, Group: run.task, Tied: tied})
	s.runs = append(s.runs, run)
}

// changes gives the figure's shifts, and the changes that come from the mix of tasks. Of the search within tasks
// and that over all runs, the one that fewer runs bear on needs more proof, so that it adds few alarms.
func (s series) changes() (shifts, mixes []Shift) {
	recurring, mostLast := s.recurring()
	if mostLast {
		shifts = recurring.shiftsWithinTasks(stats.ForOneLook)
		return shifts, slices.DeleteFunc(s.without(shifts).ofTheMix().shiftsOverall(stats.ForManyLooks), s.explains)
	}
	for _, shift := range s.shiftsOverall(stats.ForOneLook) {
		if recurring.denies(shift) {
			mixes = append(mixes, shift)
		} else {
			shifts = append(shifts, shift)
		}
	}
	if shifts == nil {
		shifts = recurring.shiftsWithinTasks(stats.ForManyLooks)
	}
	return shifts, mixes
}

func (s series) shiftsOverall(least stats.Proof) []Shift { return s.shifts(stats.Look{Proof: least}) }

func (s series) shiftsWithinTasks(least stats.Proof) []Shift {
	return s.shifts(stats.Look{Proof: least, WithinGroups: true})
}

// shifts lists them in order of time.
func (s series) shifts(look stats.Look) (shifts []Shift) {
	edges := slices.Concat([]int{0}, cutsOf(s.readings, s.lookAfter(0, look), s.lookAfter(1, look)), []int{len(s.runs)})
	for i := 1; i < len(edges)-1; i++ {
		before, after := s.runs[edges[i-1]:edges[i]], s.runs[edges[i]:edges[i+1]]
		shift := Shift{
			Figure: s.figure, At: startOf(after[0]), Unit: s.unit,
			Before: *s.mean(before), After: *s.mean(after), RunsBefore: len(before), RunsAfter: len(after),
		}
		if look.WithinGroups {
			shift.keepTo(onSameTasks(before, after, s.value))
		}
		if max(shift.Before, shift.After) >= s.leastRatio*min(shift.Before, shift.After) {
			shift.Changed = labelChanges(s.set, before, after)
			shift.blame(s.set, errorsByTool(before), errorsByTool(after))
			shifts = append(shifts, shift)
		}
	}
	return shifts
}

// lookAfter is for a shift beside that many others. While runs are followed, it takes more to be named than to stay named.
func (s series) lookAfter(others int, look stats.Look) stats.Look {
	if s.set.ShiftsSeen != nil && s.set.ShiftsSeen[s.figure] <= others {
		look.Proof *= stats.ForManyLooks
	}
	return look
}

// ShiftsByFigure counts them, for the next look at runs that are followed.
func (f *Figures) ShiftsByFigure() map[string]int {
	counts := map[string]int{}
	for _, s := range f.Shifts {
		counts[s.Figure]++
	}
	return counts
}

// cutsOf looks for further changes only on either side of one that it has found, which adds no alarm to a steady series.
func cutsOf(series []stats.Reading, first, further stats.Look) []int {
	cut, found := stats.ChangePoint(series, first)
	if !found {
		return stats.Spell(series, first)
	}
	between := func(from, to int) []int {
		if place, found := stats.ChangePoint(series[from:to], further); found {
			return []int{from + place}
		}
		return nil
	}
	earlier, later := between(0, cut), between(cut, len(series))
	if earlier == nil && later == nil {
		return []int{cut}
	}
	// The first cut may have been drawn by the others alone, so it must show between them too.
	from, to := slices.Max(append(earlier, 0)), slices.Min(append(later, len(series)))
	return slices.Concat(earlier, between(from, to), later)
}

// toolErrors is the mean of a tool's errors in a run, and the variance of that mean.
type toolErrors struct{ mean, variance float64 }

func errorsByTool(all []timedRun) map[runs.Name]toolErrors {
	var weight float64
	for _, run := range all {
		weight += run.Weight
	}
	tools, inRun := map[runs.Name]toolErrors{}, map[runs.Name]float64{}
	for _, run := range all {
		clear(inRun)
		for _, call := range run.Calls {
			if call.Failed {
				inRun[call.Tool] += run.Weight / weight
			}
		}
		for tool, part := range inRun {
			tools[tool] = toolErrors{tools[tool].mean + part, tools[tool].variance + part*part} // which errs on the wide side
		}
	}
	return tools
}

// blame names the tool whose errors moved most in the way that would explain the shift.
func (s *Shift) blame(set *runs.Set, before, after map[runs.Name]toolErrors) {
	const leastStandardErrors = 3
	moved := func(tool runs.Name) float64 { return after[tool].mean - before[tool].mean }
	tools := slices.Sorted(maps.Keys(after))
	if !s.isForTheWorse() {
		moved = func(tool runs.Name) float64 { return before[tool].mean - after[tool].mean }
		tools = slices.Sorted(maps.Keys(before))
	}
	if len(tools) == 0 {
		return
	}
	var total float64
	for _, tool := range tools {
		total += max(moved(tool), 0)
	}
	most := slices.MaxFunc(tools, func(a, b runs.Name) int { return cmp.Compare(moved(a), moved(b)) })
	if most != 0 && moved(most) > leastStandardErrors*math.Sqrt(before[most].variance+after[most].variance) {
		s.Tool = text.Clean(set.Text(most))
		s.ToolErrors = &ToolShift{Before: before[most].mean, After: after[most].mean, Share: moved(most) / total}
	}
}
