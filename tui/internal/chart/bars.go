package chart

import (
	"math"
	"strings"
	"sync"

	"github.com/NimbleMarkets/ntcharts/barchart"
	"github.com/NimbleMarkets/ntcharts/sparkline"
	"github.com/charmbracelet/bubbles/progress"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// Bar fills that share of the first row of c, and leaves a gap to any bar in the row above.
func Bar(c canvas.Canvas, share float64, tone doc.Tone) {
	length := visible(share, c.W) * float64(c.W)
	whole := int(math.Round(length))
	c.Fill(0, 0, whole, "▇", fills[tone])
	if whole == 0 && length > 0 {
		c.Put(0, 0, "▏", fills[tone])
	}
}

// ThickBar fills that share of every row of c.
func ThickBar(c canvas.Canvas, share float64, tone doc.Tone) {
	model := barchart.New(c.W, 1, barchart.WithHorizontalBars(), barchart.WithNoAxis())
	model.Push(bar(visible(share, c.W), fills[tone]))
	model.Draw()
	for x := range c.W {
		stretch(c.Sub(x, 0, 1, c.H), &model.Canvas, x, 0)
	}
}

func bar(share float64, style theme.Style) barchart.BarData {
	return barchart.BarData{Values: []barchart.BarValue{{Value: share, Style: style.Tag()}}}
}

// Stack divides the width of c among the parts. A part of 1 in 2,000 still gets a column.
func Stack(c canvas.Canvas, parts doc.Stack) {
	const leastShown = 0.00049
	widths := make([]int, len(parts))
	largest := 0
	used := 0
	for i, part := range parts {
		if part.Share > leastShown {
			widths[i] = max(int(math.Round(part.Share*float64(c.W))), 1)
		}
		used += widths[i]
		if part.Share > parts[largest].Share {
			largest = i
		}
	}
	widths[largest] += c.W - used
	x := 0
	for i, part := range parts {
		solid(c.Sub(x, 0, widths[i], c.H), fills[part.Tone])
		x += widths[i]
	}
}

// Sparkline draws a column for each share, in the first row of c. Even 0 shows, so a gap is a share that is not a number.
func Sparkline(c canvas.Canvas, shares []float64, style theme.Style) {
	const least = 1.0 / 8
	model := sparkline.New(len(shares), 1, sparkline.WithStyle(style.Tag()), sparkline.WithNoAutoMaxValue(), sparkline.WithMaxValue(1))
	for _, share := range shares {
		if math.IsNaN(share) {
			model.Push(0)
		} else {
			model.Push(least + (1-least)*share)
		}
	}
	model.DrawColumnsOnly()
	for x := range shares {
		stretch(c.Sub(x, 0, 1, 1), &model.Canvas, x, 0)
	}
}

// Columns draws a histogram of shares, with each one's percentage on top.
func Columns(c canvas.Canvas, chart doc.Columns) {
	rows, pitch := c.H-2, (c.W+1)/max(len(chart.Segments), 1)
	if rows < 1 || pitch < 3 {
		return
	}
	tallest := 0.0
	for _, part := range chart.Segments {
		tallest = max(tallest, part.Share)
	}
	model := barchart.New(len(chart.Segments), rows, barchart.WithNoAxis(), barchart.WithBarGap(0))
	for _, part := range chart.Segments {
		model.Push(bar(visible(part.Share/tallest, rows), fills[part.Tone]))
	}
	model.Draw()
	for i, part := range chart.Segments {
		stretchColumn(c.Sub(i*pitch, 1, pitch-1, rows), &model.Canvas, i)
		column := c.Sub(i*pitch, 0, max(pitch-1, len(part.Label)), c.H)
		centre(column, c.H-1, part.Label, theme.Muted)
		top := rows
		for top > 0 && !column.Blank(0, top, 1) {
			top--
		}
		label, style := wholePercent(part.Share, pitch), theme.Strong
		if part.Share < 0.005 {
			style = theme.Muted
		}
		centre(c.Sub(i*pitch, 0, max(pitch-1, 3), c.H), top, label, style)
	}
}

// wholePercent leaves out 0. It has no sign where columns are narrow, and there leaves out less than 1%.
func wholePercent(share float64, pitch int) string {
	const narrow = 4
	percent := math.Round(share * 100)
	label := doc.PercentLabel(percent / 100)
	switch {
	case share == 0, percent < 1 && pitch <= narrow:
		return ""
	case percent < 1:
		label = "<1%"
	case percent == 100 && share < 1:
		label = ">99%"
	}
	if pitch <= narrow {
		return strings.TrimSuffix(label, "%")
	}
	return label
}

// blankBar is made once, since making one asks the system about the terminal.
var blankBar = sync.OnceValue(func() progress.Model {
	bar := progress.New(progress.WithoutPercentage(), progress.WithColorProfile(termenv.ANSI256))
	bar.FullColor = string(theme.Accent.TagColour())
	bar.EmptyColor = string(theme.Border.TagColour())
	return bar
})

// Progress writes the progress and, if its fraction is known, fills the rest of the row with a bar.
func Progress(c canvas.Canvas, p engine.Progress) {
	_, rest := c.SplitLeft(c.Text(0, 0, c.Fit(p.String(), c.W), theme.Plain) + 1)
	if p.Fraction == 0 {
		return
	}
	bar := blankBar()
	bar.Width = rest.W
	rest.Component(bar.ViewAs(p.Fraction))
}
