package view

import (
	"fmt"
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// steps shows each step's part in the whole, and edits the steps. Its cursor is
// the scene's Step, since the sliders edit that one.
type steps struct{ timeline visibility }

// A visibility is the user's choice to show or hide a panel.
type visibility int

const (
	automatic visibility = iota
	visible
	hidden
)

// StepsTitle is the title of the view of the steps.
const StepsTitle = "Steps"

func (v *steps) About() About {
	return About{
		Title: StepsTitle, HasRows: true, Actions: v.actions(),
		ListHints: keys.Hints("↑↓", "pick", "enter", "edit step", "tab", "sliders", "N", "new agent"),
	}
}

func (v *steps) Update(h Host, msg tea.Msg) bool {
	const rowsPerNotch = 3
	s := h.Scene()
	rows := list{s, &s.Step, int(h.Next().Settings.Get(engine.Steps))}
	switch msg := msg.(type) {
	case Opened:
		s.InList = true
	case Enter:
		s.EditStep()
	case Wheel:
		rows.move(rowsPerNotch * msg.Down)
	case TurnPage:
		rows.move(msg.By * v.measure(h).rowsInSight(s))
	case Reorder:
		v.move(h, msg.By)
	case ToggleTimeline:
		v.toggleTimeline(h)
	case ShowTimeline:
		v.timeline = visible
	case SlideShown:
		v.timeline = automatic
		return rows.update(msg)
	default:
		return rows.update(msg)
	}
	return true
}

func (v *steps) toggleTimeline(h Host) {
	isVisible := v.measure(h).timeline.H > 0
	h.Scene().Only = nil
	v.timeline = visible
	if isVisible {
		v.timeline = hidden
	}
}

func (v *steps) Keep(_ *scene.Scene, shown *scenarios.Shown) {
	if shown.Panels == nil && v.timeline == visible {
		shown.Panels = []string{"timeline"}
	}
}

// measure lays the view out without drawing. The panels are empty before the first result.
func (v *steps) measure(h Host) stepPanels {
	room, ok := h.Room()
	if !ok {
		return stepPanels{}
	}
	_, room = splitHeadline(room, answer.WorstStep(h.Scene().Result.Figures), steadyRows)
	return v.split(h.Scene(), room)
}

// LayOut has its headline on a slide too, since that names the step to look at.
func (v *steps) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	headline, below := splitHeadline(room, answer.WorstStep(s.Result.Figures), steadyRows)
	p := v.split(s, below)
	return Layout{Panels: []string{"stream", "table", "timeline"}, Draw: func() {
		room.Sub(1, 0, room.W, room.H).Lines(0, headline)
		if p.stream.H > 0 {
			drawLosses(s, p.stream, p.timeline.H == 0 && !s.OnStage())
		}
		if p.timeline.H > 0 {
			drawIdealPath(s, p.timeline)
		}
		if p.table.H > 0 {
			layOutStepTable(s, p.table).draw()
		}
	}}
}

// drawLosses has the key to its fills in the upper border, and that to its marks in the lower.
func drawLosses(s *scene.Scene, c canvas.Canvas, offersTimeline bool) {
	stream := answer.ShapedStreamChart(s.Result)
	keys := chart.Stream(c.Box(stream.Title, false), stream, s.ChosenStep(s.Settings))
	if offersTimeline {
		keys = append(prefixed("b timeline · ", keys), "b timeline")
	}
	c.Caption(theme.Muted, keys...)
	right, wrong, givenUp := stream.Lanes[0].Value+" right", stream.Lanes[1].Value, stream.Lanes[2].Value+" given up"
	if s.OnStage() { // the slide has that figure
		right = "right"
	}
	c.Heading(stream.Title, outcomeKey(c.Sheet, right, wrong+" silently wrong", givenUp), outcomeKey(c.Sheet, right, wrong+" wrong", givenUp),
		outcomeKey(c.Sheet, "right", "wrong", "given up"))
}

// stepPanels are the Steps view's panels, from the top. One that is left out is 0 high.
type stepPanels struct{ stream, timeline, table canvas.Canvas }

const leastPicture, leastTable = chart.LeastStream + 2, 6

// split adds the timeline unasked only for an agent with a shape, and where all
// three panels fit. If it is asked for and they do not, it takes the stream's place.
func (v *steps) split(s *scene.Scene, c canvas.Canvas) (p stepPanels) {
	const goodStream = 12
	if s.Only != nil {
		return pickedStepPanels(s, c)
	}
	path := idealPathHeight(s, c)
	forStream := c.H - path - stepTableHeight(s, c)
	wanted := v.timeline == visible || v.timeline == automatic && !answer.IsPlainChain(s.Result)
	switch {
	case wanted && forStream >= goodStream:
		p.stream, c = c.SplitTop(forStream)
		p.timeline, p.table = c.SplitTop(path)
	case v.timeline == visible:
		p.timeline, p.table = splitTimelineAndTable(s, c)
	default:
		p.stream, p.table = splitStreamAndTable(s, c)
	}
	return p
}

func pickedStepPanels(s *scene.Scene, c canvas.Canvas) (p stepPanels) {
	stream, timeline, table := s.Picked("stream"), s.Picked("timeline"), s.Picked("table")
	if timeline && (stream || table) {
		c, p.timeline = c.SplitTop(c.H - min(idealPathHeight(s, c), c.H/2))
	}
	switch {
	case stream && table:
		p.stream, p.table = splitStreamAndTable(s, c)
	case stream:
		p.stream = c
	case table:
		p.table = c
	default:
		p.timeline = c
	}
	return p
}

// splitStreamAndTable lists every step if that leaves the picture some room. Otherwise they share, or the one that matters more has it all.
func splitStreamAndTable(s *scene.Scene, c canvas.Canvas) (stream, table canvas.Canvas) {
	const roomy = 24
	spare := c.H - stepTableHeight(s, c)
	share := max(min((c.H+1)/2, c.H*2/5+3), leastPicture)
	canShare := c.H >= leastPicture+leastTable
	switch {
	case spare >= share, spare >= leastPicture-1 && c.H < roomy:
		return c.SplitTop(spare)
	case s.OnStage() && !canShare:
		return c.SplitTop(c.H)
	case !canShare, s.Editing && c.H < 2*leastPicture+leastTable:
		return c.SplitTop(0)
	}
	return c.SplitTop(share)
}

// splitTimelineAndTable serves the timeline first, since that was asked for.
func splitTimelineAndTable(s *scene.Scene, c canvas.Canvas) (timeline, table canvas.Canvas) {
	const manyRows = 14
	height := idealPathHeight(s, c)
	rest := min(stepTableHeight(s, c), leastTable)
	switch {
	case height+rest <= c.H:
		return c.SplitTop(max(height, c.H-stepTableHeight(s, c)))
	case c.H/2 >= manyRows:
		return c.SplitTop(c.H * 2 / 3)
	}
	return c.SplitTop(c.H)
}

// rowsInSight is how many steps a page turns by.
func (p stepPanels) rowsInSight(s *scene.Scene) int {
	switch {
	case p.timeline.H > 0:
		return idealPathRows(s, p.timeline)
	case p.table.H > 0:
		return max(layOutStepTable(s, p.table).rows.H, 1)
	}
	return 1
}

func criticalPathLines(s *scene.Scene, box canvas.Canvas) []canvas.Line {
	return box.Paragraph(answer.CriticalPath(s.Result), box.Inside().W, theme.Strong)
}

// aroundIdealPath counts the panel's rows that are not steps: its borders, its sentence and its axis.
func aroundIdealPath(s *scene.Scene, box canvas.Canvas) int {
	return 3 + len(criticalPathLines(s, box))
}

// idealPathHeight is what the timeline needs to show every step.
func idealPathHeight(s *scene.Scene, room canvas.Canvas) int {
	return len(s.Result.Schedule) + aroundIdealPath(s, room)
}

func idealPathRows(s *scene.Scene, box canvas.Canvas) int {
	return canvas.Clamp(box.H-aroundIdealPath(s, box), 1, len(s.Result.Schedule))
}

// drawIdealPath scrolls with the chosen step, and its axis with it.
func drawIdealPath(s *scene.Scene, c canvas.Canvas) {
	title := "Timeline with no failure, at mean times"
	if !s.Settings.Timed() {
		title = "Timeline with no failure"
	}
	inner := c.Box(title, false)
	_, inner = inner.SplitTop(inner.Lines(0, criticalPathLines(s, c)))

	steps, rows, cursor := len(s.Result.Schedule), idealPathRows(s, c), s.ChosenStep(s.Settings)
	top := card.ScrolledTo(cursor, steps, rows)
	pitch := chart.TimelinePitch(inner.H, rows)
	for i := range rows {
		row := inner.Sub(0, i*pitch, inner.W, pitch)
		row.Mark(canvas.OnRow, top+i)
		card.DrawCursor(row, top+i == cursor, s.InList)
	}
	timeline := answer.IdealTimeline(s.Result, top, rows)
	chart.Timeline(inner.Sub(2, 0, inner.W, inner.H), timeline, cursor-top)
	if rows < steps {
		besideTitle(c, title, fmt.Sprintf("%d–%d of %d", top+1, top+rows, steps))
	}
	legend := slices.Concat(chart.TimelineLegend(c.Sheet, timeline.Legend(), math.MaxInt)...)
	hinted := slices.Concat(legend, canvas.Styled(" · b hides", theme.Muted))
	if s.ShowsAllPanels() && c.LineWidth(hinted)+4 <= c.W {
		legend = hinted
	}
	c.Key(legend)
}
