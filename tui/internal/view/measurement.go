package view

import (
	"fmt"
	"strings"
	"time"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// Measurement draws one that is under way: the answer so far, the evidence, and the tasks.
type Measurement struct {
	*measure.Measurement
	Commands []string
	Now      time.Time
}

// Draw lays out by the size and the plan alone, so no run moves a panel.
func (m Measurement) Draw(c canvas.Canvas) {
	const title, headlineRows, leastAnswer = "Success so far", 4, 13
	grid := newTaskGrid(m.Measurement, c.W-4, min(c.H-leastAnswer, c.H*2/5)-2)
	box, below := c.SplitTop(c.H - grid.rows - 2)
	headline, picture := box.Box(title, false).SplitTop(headlineRows)
	box.Heading(title, canvas.Styled("the interval, run by run", theme.Muted))
	box.Caption(theme.Plain, answer.MeasuredSpending(m.Measurement))
	m.drawHeadline(headline)
	m.funnel().Draw(picture)
	grid.draw(below)
}

func (m Measurement) drawHeadline(c canvas.Canvas) {
	const digitsWidth = 19
	e := m.Estimate(m.Recorded)
	figure, what := numfmt.Percent(e.Value), " succeed"
	if m.Agents == 2 {
		figure, what = numfmt.SignedPoints(e.Value), " points"
	}
	first := canvas.Line{{Text: figure + what, Style: theme.Strong}, {Text: "  95% interval " + answer.MeasuredInterval(m.Plan, e), Style: theme.Muted}}
	if m.Recorded.Pairs == 0 {
		first = canvas.Styled("Waiting for the first outcomes", theme.Strong)
	}
	if !c.ASCII && c.W > 70 {
		chart.Figure{Text: figure}.Draw(c, theme.Strong)
		_, c = c.SplitLeft(digitsWidth)
	}
	c.Line(0, 0, first)
	for agent, command := range m.Commands {
		x := 0
		if m.Agents == 2 {
			x = c.Text(0, 1+agent, fmt.Sprintf("%s %6s  ", m.AgentName(agent), numfmt.Percent(m.Recorded.Success(agent))), theme.Plain)
		}
		c.Text(x, 1+agent, c.Fit(text.ShortenMiddle(text.Clean(mask.Text(command)), c.W-x), c.W-x), theme.Muted)
	}
}

// funnel has twice the room for steps whenever they have filled it, and closes in as the interval does.
func (m Measurement) funnel() chart.Funnel {
	f := chart.Funnel{Steps: m.History, Span: 25, Y: doc.Shares}
	for f.Span < len(f.Steps) {
		f.Span *= 2
	}
	f.Span = max(min(f.Span, m.MaxPairs()), len(f.Steps))
	if m.HasGoal() {
		f.Above, f.Below = answer.MeasuredSides(m.Plan)
	}
	if m.Objective != nil {
		f.Bar = *m.Objective
	}
	if m.Margin != nil {
		f.Bar = -*m.Margin
	}
	if m.Agents == 2 {
		now := m.Estimate(m.Recorded)
		reach := min(doc.RoundUp(1.25*max(-now.Low, now.High, -f.Bar, 0.05)), 1)
		f.Y = doc.Axis{Min: -reach, Max: reach, Label: func(x float64) string { return strings.TrimSuffix(numfmt.SignedPoints(x), ".0") }}
	}
	return f
}

// UnderWay names the run that has been going the longest, since that one holds up the answer.
func (m Measurement) UnderWay() string {
	for _, pair := range m.Pairs[len(m.History):] {
		for agent, run := range pair.Runs {
			if run.State != measure.Running {
				continue
			}
			words := fmt.Sprintf("%s on %s, for %s", m.AgentName(agent), text.ShortenMiddle(text.Clean(mask.Name(m.TaskName(pair.Task))), 28),
				max(m.Now.Sub(run.Start), 0).Truncate(time.Second))
			if m.Running() > 1 {
				words += fmt.Sprintf(", and %d more", m.Running()-1)
			}
			if m.Verdict() != measure.Undecided {
				return "decided; waiting for " + words
			}
			return "running " + words
		}
	}
	return ""
}
