package chart

import (
	"math"

	"github.com/NimbleMarkets/ntcharts/sparkline"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// canMagnify needs two rows for the first lane, one of them to say so. Where
// tracks have taken rows, it makes do with the least that gives it those.
func (s stream) canMagnify(height int, hasTracks bool) bool {
	const alwaysFrom = 5
	if s.Floor == 0 || height >= alwaysFrom {
		return s.Floor > 0
	}
	s.Lanes = s.Magnified()
	return hasTracks && laneHeight(s.Lanes[0], 2) == 2 && s.height(2) <= height
}

func (s stream) drawLanes(c canvas.Canvas, hasTracks bool) {
	if s.canMagnify(c.H, hasTracks) {
		s.Lanes = s.Magnified()
	} else {
		s.Floor = 0
	}
	scale := 2 * c.H // the rows of the whole, of which no lane may need all
	for scale > 1 && s.height(scale) > c.H {
		scale--
	}
	_, c = c.SplitTop(c.H - s.height(scale))
	for i, lane := range s.Lanes {
		var area canvas.Canvas
		area, c = c.SplitTop(laneHeight(lane, scale))
		s.drawLane(area, lane, scale, i == 0 && s.Floor > 0)
	}
}

func laneHeight(lane doc.Lane, scale int) int {
	rows := 1
	for _, share := range lane.Shares {
		rows = max(rows, int(math.Ceil(share*float64(scale)-1e-9)))
	}
	return rows
}

func (s stream) height(scale int) (rows int) {
	for _, lane := range s.Lanes {
		rows += laneHeight(lane, scale)
	}
	return rows
}

func (s stream) drawLane(c canvas.Canvas, lane doc.Lane, scale int, cutOff bool) {
	columns := min(len(lane.Shares), s.width)
	model := sparkline.New(columns, c.H, sparkline.WithStyle(styles[lane.Tone].Tag()), sparkline.WithNoAutoMaxValue(),
		sparkline.WithMaxValue(float64(c.H)/float64(scale)))
	for i := range columns { // a column that stages share shows the last of them
		model.Push(visible(lane.Shares[(i+1)*len(lane.Shares)/columns-1], scale))
	}
	model.DrawColumnsOnly()
	for i := range columns {
		from, to := i*s.width/columns, (i+1)*s.width/columns
		stretchColumn(c.Sub(from, 0, to-from-s.gap(), c.H), &model.Canvas, i)
	}
	last := int(math.Round(lane.Shares[len(lane.Shares)-1] * float64(scale))) // the label goes where the lane ends
	if cutOff {
		last = max(last, 2)
		c.Text(s.width+1, c.H-1, s.floorLabel(), theme.Muted)
	}
	c.Line(s.width+1, c.H-max(last, 1), canvas.Line{{Text: lane.Value, Style: theme.Strong}, {Text: " " + lane.Label, Style: styles[lane.Tone]}})
}

func (s stream) floorLabel() string { return "bars cut at " + doc.PercentLabel(s.Floor) }
