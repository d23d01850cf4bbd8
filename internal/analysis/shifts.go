package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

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
		shifts = recurring.shifts(stats.Look{Proof: stats.ForOneLook, WithinGroups: true})
		return shifts, slices.DeleteFunc(s.without(shifts).taskMeans().shifts(stats.Look{Proof: stats.ForManyLooks}), s.explains)
	}
	for _, shift := range s.shifts(stats.Look{Proof: stats.ForOneLook}) {
		if recurring.contradicts(shift) {
			mixes = append(mixes, shift)
		} else {
			shifts = append(shifts, shift)
		}
	}
	if shifts == nil {
		shifts = recurring.shifts(stats.Look{Proof: stats.ForManyLooks, WithinGroups: true})
	}
	return shifts, mixes
}

// shifts lists them in order of time.
func (s series) shifts(look stats.Look) (shifts []Shift) {
	edges := slices.Concat([]int{0}, changePoints(s.readings, s.lookFor(0, look), s.lookFor(1, look)), []int{len(s.runs)})
	for i := 1; i < len(edges)-1; i++ {
		before, after := s.runs[edges[i-1]:edges[i]], s.runs[edges[i]:edges[i+1]]
		shift := Shift{
			Figure: s.figure, At: startOf(after[0]), Unit: s.unit,
			Before: *s.mean(before), After: *s.mean(after), RunsBefore: len(before), RunsAfter: len(after),
		}
		if look.WithinGroups {
			if same := onSameTasks(before, after, s.value); same.tasks > 0 {
				shift.Before = same.before
				shift.After = same.after
				shift.SameTasks = same.tasks
			}
		}
		if max(shift.Before, shift.After) >= s.leastRatio*min(shift.Before, shift.After) {
			shift.Changed = labelChanges(s.set, before, after)
			shift.findTool(s.set, errorsByTool(before), errorsByTool(after))
			shifts = append(shifts, shift)
		}
	}
	return shifts
}

// lookFor is the search for a shift after that many others. While runs are followed, a new shift needs more proof
// than one already reported.
func (s series) lookFor(others int, look stats.Look) stats.Look {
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

// changePoints looks for further changes only on either side of one that it has found, so a steady series gets no
// extra false alarms.
func changePoints(series []stats.Reading, first, further stats.Look) []int {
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

// findTool names the tool whose errors moved most in the direction that would explain the shift.
func (s *Shift) findTool(set *runs.Set, before, after map[runs.Name]toolErrors) {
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

// A task recurs if its runs span the first share of all the runs, which consecutive trials do not. It lasts if
// they span the second.
const recurs, lasts = 0.1, 0.3

// recurring keeps the runs of the tasks that recur, and reports whether most runs are of tasks that last.
// A sample has none, since it drops trials by how they went.
func (s series) recurring() (kept series, mostLast bool) {
	kept = series{metric: s.metric, set: s.set}
	if s.set.Sampled() {
		return kept, false
	}
	ends := map[int][2]int{} // each task's first and last place
	for i, run := range s.runs {
		first := i
		if known, seen := ends[run.task]; seen {
			first = known[0]
		}
		ends[run.task] = [2]int{first, i}
	}
	all, lasting := float64(len(s.runs)), 0
	for i, run := range s.runs {
		span := float64(ends[run.task][1] - ends[run.task][0])
		if span >= recurs*all {
			kept.add(run, s.readings[i].Value)
		}
		if span >= lasts*all {
			lasting++
		}
	}
	return kept, 2*lasting > len(s.runs)
}

// sameTasks is a figure on either side of a time, over the tasks that ran on both.
type sameTasks struct {
	tasks         int
	before, after float64
	// weight is the variance of a run within its task, over that of the change.
	weight float64
}

// onSameTasks weighs the tasks as Mantel and Haenszel do.
func onSameTasks(before, after []timedRun, value func(timedRun) float64) (same sameTasks) {
	var order []int
	sums := map[int][2]stats.Moments{}
	for side, all := range [][]timedRun{before, after} {
		for _, run := range all {
			both, seen := sums[run.task]
			if !seen {
				order = append(order, run.task)
			}
			both[side].Add(value(run), 1)
			sums[run.task] = both
		}
	}
	for _, task := range order {
		if a, b := sums[task][0], sums[task][1]; a.N > 0 && b.N > 0 {
			runs := float64(a.N + b.N)
			same.tasks++
			same.before += a.Sum * float64(b.N) / runs
			same.after += b.Sum * float64(a.N) / runs
			same.weight += float64(a.N) * float64(b.N) / runs
		}
	}
	same.before /= cmp.Or(same.weight, 1)
	same.after /= cmp.Or(same.weight, 1)
	return same
}

// placeOf is that of the first run after a shift.
func (s series) placeOf(shift Shift) int {
	place, _ := slices.BinarySearchFunc(s.runs, shift.At.UnixNano(), func(run timedRun, at int64) int { return cmp.Compare(run.Start, at) })
	return place
}

// without takes the shifts out of the readings.
func (s series) without(shifts []Shift) series {
	edges := []int{0}
	for _, shift := range shifts {
		edges = append(edges, s.placeOf(shift))
	}
	edges = append(edges, len(s.runs))
	s.readings = slices.Clone(s.readings)
	for i := 1; i < len(edges)-1; i++ {
		same := onSameTasks(s.runs[edges[i-1]:edges[i]], s.runs[edges[i]:edges[i+1]], func(run timedRun) float64 { return s.onScale(s.value(run)) })
		for later := edges[i]; later < len(s.readings); later++ {
			s.readings[later].Value -= same.after - same.before
		}
	}
	return s
}

// taskMeans replaces each reading by its task's mean, so that only the choice of tasks can move the series.
// Consecutive trials of a task are one choice.
func (s series) taskMeans() series {
	means := map[int]stats.Moments{}
	for i, run := range s.runs {
		sum := means[run.task]
		sum.Add(s.readings[i].Value-s.readings[0].Value, 1) // so that equal values leave no rounding error
		means[run.task] = sum
	}
	s.readings = slices.Clone(s.readings)
	choice := 0
	for i, run := range s.runs {
		if i > 0 && run.task != s.runs[i-1].task {
			choice++
		}
		s.readings[i].Value = means[run.task].Sum / float64(means[run.task].N)
		s.readings[i].Group = choice
	}
	return s
}

// atSameTasks says how much the series' own tasks moved at a shift, and whether that clearly differs
// from the shift. Where too few ran on both sides, nothing is known.
func (s series) atSameTasks(shift Shift) (moved float64, differs, known bool) {
	const standardErrors, leastWeight = 2, 5 // ten runs on each side
	place := s.placeOf(shift)
	same := onSameTasks(s.runs[:place], s.runs[place:], s.value)
	if same.weight < leastWeight {
		return 0, false, false
	}
	values := make([]float64, len(s.runs))
	for i, run := range s.runs {
		values[i] = s.value(run)
	}
	moved = same.after - same.before
	noise := standardErrors * stat.StdDev(values, nil) / math.Sqrt(same.weight) // which errs on the wide side
	return moved, math.Abs(shift.After-shift.Before-moved) > noise, true
}

// explains reports whether the same tasks moved about as much as a shift.
func (s series) explains(shift Shift) bool {
	_, differs, known := s.atSameTasks(shift)
	return known && !differs
}

// contradicts reports whether the same tasks clearly differ from a shift, and moved by under half of it.
func (s series) contradicts(shift Shift) bool {
	moved, differs, _ := s.atSameTasks(shift)
	return differs && moved/(shift.After-shift.Before) < 0.5
}

// A LabelChange is that of a column which tells agents apart, such as the version or the model.
type LabelChange struct {
	Column string `json:"column"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// labelChanges looks at the runs nearest to the shift: half of the shorter side, since the shift's time is
// rough, and then an eighth, since versions may be many.
func labelChanges(set *runs.Set, before, after []timedRun) (changes []LabelChange) {
	const leastRuns, longest = 5, 60
	short := func(label string) string { return text.ShortenMiddle(text.Clean(label), longest) }
	shorter := min(len(before), len(after))
	for _, column := range set.Columns() {
		if !runs.IsAgentColumn(column) {
			continue
		}
		valueOf := set.Column(column)
		for _, near := range []int{shorter / 2, shorter / 8} {
			near = min(max(near, leastRuns), shorter)
			was, is := usualValue(before[len(before)-near:], valueOf), usualValue(after[:near], valueOf)
			if was != "" && is != "" && was != is {
				changes = append(changes, LabelChange{short(column), short(was), short(is)})
				break
			}
		}
	}
	return changes
}

// usualValue is that of three runs in four, or "".
func usualValue(all []timedRun, valueOf func(*runs.Run) string) string {
	counts := map[string]int{}
	for _, run := range all {
		value := valueOf(run.Run)
		counts[value]++
		if 4*counts[value] >= 3*len(all) {
			return value
		}
	}
	return ""
}
