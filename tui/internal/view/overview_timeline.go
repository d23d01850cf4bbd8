package view

import (
	"fmt"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

// taskTimeline is the trace as a timeline. A task with too many rows is first
// shown whole, folded to fit; further pages have its rows in full.
type taskTimeline struct {
	on   bool
	page int
}

// A taskPanel is a task's timeline in a box, measured.
type taskPanel struct {
	title string
	// The legend is that of the whole task, so that every page has as many rows.
	legend         []canvas.Line
	legendInBorder bool
	rows, perPage  int
	last           int // page; 0 if all rows fit
}

func layOutTask(r *engine.Result, box canvas.Canvas) taskPanel {
	p := taskPanel{title: "Task " + numfmt.Count(r.Trace.Task) + ": " + answer.TaskEnding(r), rows: answer.TaskRows(r)}
	p.legend = chart.TimelineLegend(box.Sheet, answer.TaskActivities(r), box.Inside().W)
	p.legendInBorder = len(p.legend) == 1 && box.LineWidth(p.legend[0])+box.Width(p.title)+7 <= box.W
	p.perPage = max(box.H-p.otherRows(), 1)
	if p.rows > p.perPage {
		p.last = (p.rows + p.perPage - 1) / p.perPage
	}
	return p
}

// otherRows counts the borders, the axis and the legend.
func (p taskPanel) otherRows() int {
	if p.legendInBorder {
		return 3
	}
	return 3 + len(p.legend)
}

func (t *taskTimeline) turn(r *engine.Result, box canvas.Canvas, by int) {
	last := layOutTask(r, box).last
	t.page = canvas.Clamp(min(t.page, last)+by, 0, last)
}

func (t taskTimeline) draw(s *scene.Scene, c canvas.Canvas) {
	p := layOutTask(s.Result, c)
	c.Mark(canvas.OnView, 0)
	bars, below := c.Box(c.Fit(p.title, c.W-4), s.InList).SplitTop(p.perPage + 1)
	timeline, more := p.at(s.Result, min(t.page, p.last))
	chart.Timeline(bars, timeline, -1)
	if p.legendInBorder {
		c.Heading(p.title, p.legend[0])
	} else {
		below.Lines(0, p.legend[:min(len(p.legend), below.H)])
	}
	hint(s, c, more+"b story · z zoom · f recovered · w wrong · g gave up", more+"b story")
}

// at returns a page, and the start of a caption that tells of the others.
func (p taskPanel) at(r *engine.Result, page int) (timeline doc.Timeline, more string) {
	switch {
	case p.last == 0:
		return answer.TaskTimeline(r, 0, p.rows), ""
	case page == 0:
		return answer.WholeTaskTimeline(r, p.perPage), fmt.Sprintf("] all %s rows · ", numfmt.Count(p.rows))
	}
	first := min((page-1)*p.perPage, p.rows-p.perPage)
	return answer.TaskTimeline(r, first, p.perPage), fmt.Sprintf("[ ] part %d/%d · ", page, p.last)
}
