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

// A taskGrid has a mark for each trial of each task. A few tasks have a row each. Many run across, with rows for each trial.
type taskGrid struct {
	*measure.Measurement
	rows      int
	isNamed   bool // each task has a row
	labels    int  // the width of the names
	columns   int
	pitch     int
	trialRows int // how many rows a trial takes, where tasks run across
}

func newTaskGrid(m *measure.Measurement, width, mostRows int) taskGrid {
	const longestName, trialLabel = 24, len("trial 100 ")
	g := taskGrid{Measurement: m, isNamed: len(m.Tasks) <= mostRows, labels: trialLabel}
	trials := (max(m.MaxPairs(), len(m.History)) + len(m.Tasks) - 1) / len(m.Tasks)
	across := len(m.Tasks)
	if g.isNamed {
		across = trials
		g.labels = 0
		for task := range m.Tasks {
			g.labels = max(g.labels, min(ansi.StringWidth(m.TaskName(task)), longestName)+1)
		}
	}
	g.pitch = canvas.Clamp((width-g.labels)/across, 1, 2)
	g.columns = (width - g.labels) / g.pitch
	g.trialRows = min((across+g.columns-1)/g.columns, mostRows)
	if !g.isNamed { // in rows of even length
		g.columns = min(g.columns, (across+g.trialRows-1)/g.trialRows)
	}
	g.rows = g.trialRows * min(trials, mostRows/g.trialRows)
	if g.isNamed {
		g.rows = len(m.Tasks)
	}
	return g
}

func (g taskGrid) draw(box canvas.Canvas) {
	title := "Tasks"
	if shown := g.columns * g.trialRows; !g.isNamed && shown < len(g.Tasks) {
		title = "First " + numfmt.Count(shown) + " tasks"
	}
	names, marks := box.Box(title, false).SplitLeft(g.labels)
	box.Key(g.legend("   "), g.legend(" "))
	trialsShown := g.rows / g.trialRows
	if g.isNamed {
		trialsShown = g.columns
	}
	skipped := max(g.latestTrial()-trialsShown, 0)
	for place := skipped * len(g.Tasks); place < (skipped+trialsShown)*len(g.Tasks); place++ {
		pair := measure.Pair{Task: place % len(g.Tasks), Trial: place/len(g.Tasks) + 1}
		if place < len(g.Pairs) {
			pair = g.Pairs[place]
		}
		x, y, name := pair.Trial-1-skipped, pair.Task, g.TaskName(pair.Task)
		if !g.isNamed {
			y = x*g.trialRows + pair.Task/g.columns
			x = pair.Task % g.columns
			name = "trial " + strconv.Itoa(pair.Trial)
		}
		if !g.isNamed && pair.Task >= g.columns*g.trialRows {
			continue
		}
		if x == 0 && (g.isNamed || pair.Task == 0) {
			names.Text(0, y, names.Fit(text.Clean(mask.Name(name)), names.W-1), theme.Muted)
		}
		if mark := g.markOf(pair); mark != notYet || place < g.MaxPairs() {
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
