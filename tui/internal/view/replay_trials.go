package view

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A trialsPanel has a column for each task, or for as many as fit, evenly. The hardest for the first agent come first.
type trialsPanel struct {
	project.Project
	columns   []trialsColumn
	chosen    int
	isFocused bool
	rows      int // for each agent
	names     int // the width of their names
}

// A trialsColumn is a task, by its place among the first agent's, with the trials of both agents.
type trialsColumn struct {
	task   int
	trials [2][]*runs.Run
}

func newTrialsPanel(p project.Project, chosen, boxWidth int) trialsPanel {
	const mostRows, longestName, borders = 4, 20, 4
	t := trialsPanel{Project: p, rows: 1}
	for _, set := range p.Sets() {
		t.rows = max(t.rows, min(set.MostTrials, mostRows))
		if len(p.Sets()) > 1 {
			t.names = max(t.names, min(len(set.Name), longestName, boxWidth/5)+1)
		}
	}
	t.fillColumns(max(boxWidth-borders-t.names, 0))
	t.chosen = canvas.Clamp(chosen, 0, len(t.columns)-1)
	return t
}

func (t *trialsPanel) fillColumns(most int) {
	now, columnOf := t.Policy(), map[string]int{}
	tasks := t.Sets()[now.Agent].ByTask
	t.columns = make([]trialsColumn, min(len(tasks), most))
	for i := range t.columns {
		task := i * len(tasks) / len(t.columns)
		t.columns[i] = trialsColumn{task, [2][]*runs.Run{tasks[task]}}
		columnOf[tasks[task][0].Task] = i
	}
	if !now.HasThen() {
		return
	}
	delete(columnOf, "")
	for _, trials := range t.Sets()[now.Then].ByTask {
		if i, shown := columnOf[trials[0].Task]; shown {
			t.columns[i].trials[1] = trials
		}
	}
	rate := func(trials []*runs.Run) float64 {
		successes, failures := runs.CountOutcomes(trials)
		return float64(successes) / float64(successes+failures)
	}
	slices.SortStableFunc(t.columns, func(a, b trialsColumn) int {
		return cmp.Or(cmp.Compare(rate(a.trials[0]), rate(b.trials[0])), cmp.Compare(rate(a.trials[1]), rate(b.trials[1])))
	})
}

func (t trialsPanel) height() int {
	if len(t.Sets()) > 1 {
		return 2*t.rows + 3
	}
	return t.rows + 2
}

func (t trialsPanel) draw(box canvas.Canvas, all *project.Replays) {
	const widestColumn = 3
	now := t.Policy()
	tasks := len(t.Sets()[now.Agent].ByTask)
	title := "Trials of " + numfmt.Plural(tasks, "task", "tasks") + ", from hard to easy"
	if len(t.columns) < tasks {
		title = "Trials of " + numfmt.OutOf(len(t.columns), tasks) + " tasks, from hard to easy"
	}
	labels, marks := box.Box(title, t.isFocused).SplitLeft(t.names)
	if len(t.columns) == 0 {
		return
	}
	legend := "■ right  · wrong  ✗ stopped"
	if figures := t.Sets()[now.Agent].Figures; figures.RunsWithOutcome < figures.Runs {
		legend += "  ? unknown"
	}
	besideTitle(box, title, legend)
	pitch := min(marks.W/len(t.columns), widestColumn)
	for i, agent := range now.Agents() {
		top := i * (t.rows + 1)
		if room := t.names - 1; room > 1 {
			labels.Text(0, top+(t.rows-1)/2, labels.Fit(text.ShortenMiddle(answer.AgentName(t.Project, agent), room), room), theme.Plain)
		}
		for x, column := range t.columns {
			area := marks.Sub(x*pitch, top, pitch, t.rows)
			area.Mark(canvas.OnView, x)
			t.drawColumn(area, column.trials[i], t.isFocused && x == t.chosen)
		}
	}
	if t.names > 0 && !now.HasThen() {
		marks.Text(0, t.rows+1+(t.rows-1)/2, marks.Fit("Pick an agent under Then, to see which of these it solves.", marks.W), theme.Muted)
	}
	if t.isFocused {
		box.Caption(theme.Title, box.Fit(answer.TaskInWords(t.columns[t.chosen].trials[0]), box.W-6))
	} else if all.Now.Result != nil {
		box.Caption(theme.Muted, answer.NeverSolved(all.Trials(), all.Now.Result))
	}
}

// drawColumn stacks the right trials from the bottom. With more trials than rows, each mark stands for an even part of them.
func (t trialsPanel) drawColumn(c canvas.Canvas, trials []*runs.Run, isChosen bool) {
	marks := [...]canvas.Span{
		runs.NoOutcome: {Text: "?", Style: theme.Muted}, runs.Succeeded: {Text: "■", Style: theme.Good}, runs.Failed: {Text: "·", Style: theme.Muted},
		runs.SilentlyWrong: {Text: "·", Style: theme.Muted}, runs.GivenUp: {Text: "✗", Style: theme.Bad},
	}
	sorted := slices.SortedFunc(slices.Values(trials), func(a, b *runs.Run) int { return cmp.Compare(a.Outcome-1, b.Outcome-1) }) // unknown last
	shown := min(len(sorted), t.rows)
	for row := range shown {
		mark := marks[sorted[(2*row+1)*len(sorted)/(2*shown)].Outcome]
		if isChosen {
			mark.Style = theme.Selected
		}
		c.Put(0, t.rows-1-row, mark.Text, mark.Style)
	}
}
