package view

import (
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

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
	wanted := v.timeline == shown || v.timeline == ifItHelps && !answer.IsPlainChain(s.Result)
	switch {
	case wanted && forStream >= goodStream:
		p.stream, c = c.SplitTop(forStream)
		p.timeline, p.table = c.SplitTop(path)
	case v.timeline == shown:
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
	case s.Tour != nil && !canShare:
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
