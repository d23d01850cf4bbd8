package view

import (
	"slices"
	"strconv"

	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A taskGrid has a mark for each trial of each task.
type taskGrid struct {
	*measure.Measurement
	rows, labels, pitch int // labels is the width of the names
	tasks, trials       int // how many are in sight
	// place gives a mark's column and row, and the row's name if the mark starts one. Trials count from the first in sight, as 0.
	place func(pair measure.Pair, trial int) (x, y int, name string)
}

// newTaskGrid gives each task a row, if they fit. Otherwise the tasks run across.
func newTaskGrid(m *measure.Measurement, width, mostRows int) taskGrid {
	trials := (max(m.MaxPairs(), len(m.History)) + len(m.Tasks) - 1) / len(m.Tasks)
	if len(m.Tasks) <= mostRows {
		return rowForEachTask(m, width, trials)
	}
	return rowsForEachTrial(m, width, trials, mostRows)
}

func rowForEachTask(m *measure.Measurement, width, trials int) taskGrid {
	const longestName = 24
	g := taskGrid{Measurement: m, rows: len(m.Tasks), tasks: len(m.Tasks)}
	for task := range m.Tasks {
		g.labels = max(g.labels, min(ansi.StringWidth(m.TaskName(task)), longestName)+1)
	}
	g.pitch = canvas.Clamp((width-g.labels)/trials, 1, 2)
	g.trials = (width - g.labels) / g.pitch
	g.place = func(pair measure.Pair, trial int) (x, y int, name string) {
		if trial == 0 {
			name = text.Clean(mask.Name(m.TaskName(pair.Task)))
		}
		return trial, pair.Task, name
	}
	return g
}

func rowsForEachTrial(m *measure.Measurement, width, trials, mostRows int) taskGrid {
	g, tasks := taskGrid{Measurement: m, labels: len("trial 100 ")}, len(m.Tasks)
	g.pitch = canvas.Clamp((width-g.labels)/tasks, 1, 2)
	room := (width - g.labels) / g.pitch
	rowsEach := min((tasks+room-1)/room, mostRows)
	columns := min(room, (tasks+rowsEach-1)/rowsEach) // so that the rows are of even length
	g.tasks = min(tasks, columns*rowsEach)
	g.trials = min(trials, mostRows/rowsEach)
	g.rows = g.trials * rowsEach
	g.place = func(pair measure.Pair, trial int) (x, y int, name string) {
		if pair.Task == 0 {
			name = "trial " + strconv.Itoa(pair.Trial)
		}
		return pair.Task % columns, trial*rowsEach + pair.Task/columns, name
	}
	return g
}

func (g taskGrid) draw(box canvas.Canvas) {
	title := "Tasks"
	if g.tasks < len(g.Tasks) {
		title = "First " + numfmt.Count(g.tasks) + " tasks"
	}
	names, marks := box.Box(title, false).SplitLeft(g.labels)
	box.Key(g.legend("   "), g.legend(" "))
	skipped := max(g.latestTrial()-g.trials, 0)
	for order := skipped * len(g.Tasks); order < (skipped+g.trials)*len(g.Tasks); order++ {
		pair := measure.Pair{Task: order % len(g.Tasks), Trial: order/len(g.Tasks) + 1}
		if order < len(g.Pairs) {
			pair = g.Pairs[order]
		}
		if pair.Task >= g.tasks {
			continue
		}
		x, y, name := g.place(pair, pair.Trial-1-skipped)
		if name != "" {
			names.Text(0, y, names.Fit(name, names.W-1), theme.Muted)
		}
		if mark := g.markOf(pair); mark != notYet || order < g.MaxPairs() {
			marks.Put(x*g.pitch, y, mark.Text, mark.Style)
		}
	}
}

// latestTrial is that of the last run to have started.
func (g taskGrid) latestTrial() int {
	for _, pair := range slices.Backward(g.Pairs) {
		if g.markOf(pair) != notYet {
			return pair.Trial
		}
	}
	return 1
}

var (
	onlyNew    = canvas.Span{Text: "▲", Style: theme.Good}
	onlyOld    = canvas.Span{Text: "▼", Style: theme.Bad}
	bothPassed = canvas.Span{Text: "■", Style: theme.Muted}
	bothFailed = canvas.Span{Text: "✗", Style: theme.Muted}
	passed     = canvas.Span{Text: "■", Style: theme.Good}
	failed     = canvas.Span{Text: "✗", Style: theme.Bad}
	noOutcome  = canvas.Span{Text: "?", Style: theme.Warning}
	underWay   = canvas.Span{Text: "○", Style: theme.Title}
	notYet     = canvas.Span{Text: "·", Style: theme.Border}
)

func (g taskGrid) markOf(pair measure.Pair) canvas.Span {
	all := pair.Runs[:g.Agents]
	first, last := all[0].Outcome == runs.Succeeded, all[len(all)-1].Outcome == runs.Succeeded
	switch {
	case !slices.ContainsFunc(all, func(r measure.Run) bool { return r.State != measure.Waiting }):
		return notYet
	case slices.ContainsFunc(all, func(r measure.Run) bool { return r.State != measure.Ended }):
		return underWay
	case slices.ContainsFunc(all, func(r measure.Run) bool { return r.Outcome == runs.NoOutcome }):
		return noOutcome
	case g.Agents == 1 && first:
		return passed
	case g.Agents == 1:
		return failed
	case first && last:
		return bothPassed
	case first:
		return onlyOld
	case last:
		return onlyNew
	}
	return bothFailed
}

func (g taskGrid) legend(gap string) (line canvas.Line) {
	add := func(mark canvas.Span, meaning string) {
		line = append(line, canvas.Span{Text: gap}, mark, canvas.Span{Text: " " + meaning, Style: theme.Muted})
	}
	if g.Agents == 1 {
		add(passed, "passed")
		add(failed, "failed")
	} else {
		add(onlyNew, "only new")
		add(onlyOld, "only old")
		add(bothPassed, "both passed")
		add(bothFailed, "neither")
	}
	if g.AsFailed.Pairs > g.Recorded.Pairs {
		add(noOutcome, "no outcome")
	}
	add(underWay, "running")
	return line[1:]
}
