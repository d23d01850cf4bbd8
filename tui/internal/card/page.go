package card

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// FollowCursor asks for the page that has the cursor.
const FollowCursor = -1

// A Page is one page of cards, laid out.
type Page struct {
	Number, Of int // from 0; how many there are

	area    canvas.Canvas
	pitch   int
	columns [][]piece
}

// A piece is a card, or as much of a tall one as fits on a page.
type piece struct {
	Card
	Block
	first, rows int
}

// Flow lays cards out in columns of at least that width, and returns the page
// nearest to the one wanted. It takes fewer columns if all cards fit them at their preferred heights.
func Flow(area canvas.Canvas, leastWidth int, cards []Card, wanted int) Page {
	const mostAcross = 3
	most, height := canvas.Clamp(area.W/leastWidth, 1, min(len(cards), mostAcross)), max(area.H, 3)
	across := 1
	pieces := cutPieces(area.Sheet, cards, area.W-4, height-2)
	for across < most && len(Pack(pieces, height, piece.preferredHeight)) > across {
		across++
		pieces = cutPieces(area.Sheet, cards, area.W/across-4, height-2)
	}
	columns := packEvenly(splitToFill(pieces, height), across, height)
	if wanted == FollowCursor {
		wanted = slices.IndexFunc(columns, func(column []piece) bool { return slices.ContainsFunc(column, piece.hasCursor) }) / across
	}
	p := Page{Of: (len(columns) + across - 1) / across, area: area, pitch: area.W / across}
	p.Number = canvas.Clamp(wanted, 0, p.Of-1)
	p.columns = columns[p.Number*across : min((p.Number+1)*across, len(columns))]
	return p
}

// After returns the page as numbered after that many others.
func (p Page) After(pages int) Page {
	p.Number += pages
	p.Of += pages
	return p
}

// Draw names the keys that turn the page, if there is another.
func (p Page) Draw(keys string) {
	c, bottom, label := p.area, 0, ""
	if p.Of > 1 {
		label = strings.TrimSuffix(fmt.Sprintf(" page %d/%d · %s ", p.Number+1, p.Of, keys), "·  ")
	}
	for i, column := range p.columns {
		width := p.pitch
		if i == len(p.columns)-1 {
			width = c.W - i*p.pitch
		}
		if i == 0 && label != "" {
			column = withRoomFor(label, c.Sub(0, 0, width, c.H), column)
		}
		used := drawColumn(c.Sub(i*p.pitch, 0, width, c.H), column)
		if i == 0 {
			bottom = used - 1
		}
	}
	c.Sub(1, bottom, c.W, 1).Text(0, 0, label, theme.Title)
}

// withRoomFor cuts the caption that shares the column's last border with the label.
func withRoomFor(label string, c canvas.Canvas, column []piece) []piece {
	const cornersAndSpaces = 4
	column = slices.Clone(column)
	last := &column[len(column)-1]
	last.Caption = c.Fit(last.Caption, max(c.W-c.Width(label)-cornersAndSpaces, 0))
	return column
}

func (p piece) hasCursor() bool { return p.Cursor > p.first && p.Cursor <= p.first+p.rows }

// height includes the border.
func (p piece) height() int { return p.rows + 2 }

func (p piece) preferredHeight() int { return p.height() + p.Growth.Wanted }

func cutPieces(sheet *canvas.Sheet, cards []Card, width, mostRows int) (pieces []piece) {
	for _, card := range cards {
		b := card.LayOut(sheet, width)
		if b.Growth.Shrinks {
			b.Height = min(b.Height, mostRows)
		}
		for first := 0; first < b.Height; first += mostRows {
			pieces = append(pieces, piece{card, b, first, min(mostRows, b.Height-first)})
		}
	}
	return pieces
}

// splitToFill cuts a card that Splits where it would leave over a quarter of a column empty.
func splitToFill(pieces []piece, height int) (cut []piece) {
	const leastRows = 8
	used := 0
	for _, p := range pieces {
		if left := height - used; p.Splits && p.height() > left && left > max(height/4, leastRows) {
			head := p
			head.rows = left - 2
			cut = append(cut, head)
			p.first += head.rows
			p.rows -= head.rows
			used = 0
		}
		if used+p.height() > height {
			used = 0
		}
		cut = append(cut, p)
		used += p.height()
	}
	return cut
}

// packEvenly evens out the columns, where one page holds them all.
func packEvenly(pieces []piece, across, height int) [][]piece {
	measure := piece.preferredHeight
	if len(Pack(pieces, height, measure)) > across {
		measure = piece.height
	}
	columns := Pack(pieces, height, measure)
	for lower := height - 1; len(columns) <= across && lower > 0; lower-- {
		shorter := Pack(pieces, lower, measure)
		if len(shorter) > across {
			break
		}
		columns = shorter
	}
	return columns
}

// Pack fills columns of that height in order. A piece that is too tall gets a column of its own.
func Pack[T any](pieces []T, height int, measure func(T) int) (columns [][]T) {
	used := 0
	for _, p := range pieces {
		if columns == nil || used+measure(p) > height {
			columns = append(columns, nil)
			used = 0
		}
		columns[len(columns)-1] = append(columns[len(columns)-1], p)
		used += measure(p)
	}
	return columns
}

// drawColumn returns how many rows it used.
func drawColumn(c canvas.Canvas, pieces []piece) (used int) {
	for i, height := range shareRows(pieces, c.H) {
		pieces[i].draw(c.Sub(0, used, c.W, height))
		used += height
	}
	return min(used, c.H)
}

// shareRows gives spare rows to the pieces that can grow, in proportion to their
// heights. The rest stay outside the boxes, unless they are too few to notice.
func shareRows(pieces []piece, rows int) (heights []int) {
	const mostPadding = 3
	for _, p := range pieces {
		heights = append(heights, p.height())
		rows -= p.height()
	}
	for {
		taker, least := -1, math.Inf(1)
		for i, p := range pieces {
			step := p.Growth.Step
			fits := step > 0 && step <= rows && p.rows == p.Height && heights[i]+step-p.height() <= p.Growth.Most
			if grown := float64(heights[i]+step) / float64(p.height()); fits && grown < least {
				taker, least = i, grown
			}
		}
		if taker < 0 {
			break
		}
		heights[taker] += pieces[taker].Growth.Step
		rows -= pieces[taker].Growth.Step
	}
	if rows > 0 && rows <= mostPadding {
		heights[len(heights)-1] += rows
	}
	return heights
}

func (p piece) draw(area canvas.Canvas) {
	if p.first > 0 {
		p.Title = "… continued"
	}
	inner := area.Box(p.Title, p.hasCursor())
	area.Key(p.Key, canvas.Styled(p.Caption, theme.Muted))
	if p.rows == p.Height {
		p.Draw(inner)
		return
	}
	whole := canvas.New(inner.W, p.Height, area.ASCII)
	whole.Profile = area.Profile
	p.Draw(whole)
	inner.Sub(0, 0, inner.W, p.rows).Paste(whole, p.first)
}
