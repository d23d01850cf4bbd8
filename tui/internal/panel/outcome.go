package panel

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// OutcomeSize says how much the outcome says, and how much of its canvas it takes.
type OutcomeSize int

// The sizes.
const (
	Brief  OutcomeSize = iota // only the headline and the counts
	Full                      // as many rows as it has to say
	Narrow                    // Full, and the large figure above the headline if it does not fit beside it
	Tall                      // all of the canvas
)

// An outcome is the headline figure, the counts, and what there is to say of them, at one width.
type outcome struct {
	*scene.Scene
	big             chart.Figure
	bigHeight       int // 0 if there is no room for it
	indent, drop    int // of the headline
	headline, below []canvas.Line
}

// LayOutOutcome takes the outcome's rows from the top of c.
func LayOutOutcome(s *scene.Scene, c canvas.Canvas, size OutcomeSize) Placed {
	o := newOutcome(s, c, size)
	height := o.height()
	if size == Tall {
		height = c.H
	}
	area, below := c.SplitTop(height)
	return Placed{below, func() { o.draw(area) }}
}

func newOutcome(s *scene.Scene, c canvas.Canvas, size OutcomeSize) outcome {
	words, width := outcomeWords{s}, c.Inside().W
	o := outcome{Scene: s, headline: words.headline(), below: c.Flow(words.counts(), width, 2)}
	if size != Brief {
		o.below = append(o.below, words.commentary(c.Sheet, width)...)
	}
	o.big = chart.Figure{
		Text:   numfmt.Percent(s.Result.Figures.Of(engine.Success).Value),
		Double: c.W >= 76 && (c.H >= 34 || size == Tall && c.H >= 22) || size == Narrow && c.W >= 52 && c.H >= 30,
	}
	bigWidth, bigHeight := o.big.Size(c.ASCII)
	widest := 0
	for _, line := range o.headline {
		widest = max(widest, c.LineWidth(line))
	}
	switch wanted := bigWidth > 0 && s.Tour == nil && size != Brief && (size == Narrow || bigHeight+len(o.below)+3 <= c.H); {
	case wanted && bigWidth+1+widest <= width:
		o.bigHeight = bigHeight
		o.indent = min(bigWidth+3, width-widest)
		o.drop = max(bigHeight-len(o.headline), 0) / 2
	case wanted && bigWidth <= width && size == Narrow:
		o.bigHeight = bigHeight
		o.drop = bigHeight
	default:
		o.headline = c.Flow(o.headline, width, 2)
	}
	return o
}

func (o outcome) top() int { return max(o.drop+len(o.headline), o.bigHeight) }

// height is with the thinnest bar.
func (o outcome) height() int { return o.top() + 1 + len(o.below) + 2 }

// draw gives the rows that are to spare to the picture.
func (o outcome) draw(c canvas.Canvas) {
	const columnsFrom, widthForColumns = 7, 48
	inner := c.Box("Outcome", false)
	if o.bigHeight > 0 {
		o.big.Draw(inner, theme.Good)
	}
	inner.Sub(o.indent, o.drop, inner.W, inner.H).Lines(0, o.headline)
	picture := inner.Sub(0, o.top(), inner.W, 1+max(c.H-o.height(), 0))
	if picture.H >= columnsFrom && picture.W >= widthForColumns {
		chart.Columns(picture, doc.Columns{Segments: answer.OutcomeBar(o.Result.Figures)}) // their percentages are the headline's
	} else {
		chart.Stack(picture, answer.OutcomeBar(o.Result.Simulated.Figures))
	}
	inner.Lines(o.top()+picture.H, o.below)
}

// OutcomeFits reports whether c is high enough for the outcome at that size.
func OutcomeFits(s *scene.Scene, c canvas.Canvas, size OutcomeSize) bool {
	return newOutcome(s, c, size).height() <= c.H
}
