package card

import (
	"fmt"
	"slices"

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
// nearest to the one wanted.
func Flow(area canvas.Canvas, leastWidth int, cards []Card, wanted int) Page {
	const mostAcross = 3
	across := canvas.Clamp(area.W/leastWidth, 1, min(len(cards), mostAcross))
	pitch, height := area.W/across, max(area.H, 3)
	columns := packEvenly(cutPieces(area.Sheet, cards, pitch-4, height-2), across, height)
	if wanted == FollowCursor {
		wanted = slices.IndexFunc(columns, func(column []piece) bool { return slices.ContainsFunc(column, piece.hasCursor) }) / across
	}
	p := Page{Of: (len(columns) + across - 1) / across, area: area, pitch: pitch}
	p.Number = canvas.Clamp(wanted, 0, p.Of-1)
	p.columns = columns[p.Number*across : min((p.Number+1)*across, len(columns))]
	return p
}

// Draw names the keys that turn the page, if there is another.
func (p Page) Draw(keys string) {
	c := p.area
	for i, column := range p.columns {
		width := p.pitch
		if i == len(p.columns)-1 {
			width = c.W - i*p.pitch
		}
		drawColumn(c.Sub(i*p.pitch, 0, width, c.H), column)
	}
	if p.Of > 1 {
		c.Sub(1, c.H-1, c.W, 1).Text(0, 0, fmt.Sprintf(" page %d/%d · %s ", p.Number+1, p.Of, keys), theme.Title)
	}
}

func (p piece) hasCursor() bool { return p.Cursor > p.first && p.Cursor <= p.first+p.rows }

func cutPieces(sheet *canvas.Sheet, cards []Card, width, mostRows int) (pieces []piece) {
	for _, card := range cards {
		b := card.LayOut(sheet, width)
		if b.Elastic {
			b.Height = min(b.Height, mostRows)
		}
		for first := 0; first < b.Height; first += mostRows {
			pieces = append(pieces, piece{card, b, first, min(mostRows, b.Height-first)})
		}
	}
	return pieces
}

// packEvenly evens out the columns, where one page holds them all.
func packEvenly(pieces []piece, across, height int) [][]piece {
	columns := pack(pieces, height)
	for lower := height - 1; len(columns) <= across && lower > 0; lower-- {
		shorter := pack(pieces, lower)
		if len(shorter) > across {
			break
		}
		columns = shorter
	}
	return columns
}

func pack(pieces []piece, height int) (columns [][]piece) {
	used := 0
	for _, p := range pieces {
		if columns == nil || used+p.rows+2 > height {
			columns = append(columns, nil)
			used = 0
		}
		columns[len(columns)-1] = append(columns[len(columns)-1], p)
		used += p.rows + 2
	}
	return columns
}

// drawColumn shares spare rows among the charts, or else among all the pieces.
func drawColumn(c canvas.Canvas, pieces []piece) {
	spare, takers := c.H, 0
	anyElastic := slices.ContainsFunc(pieces, func(p piece) bool { return p.Elastic })
	for _, p := range pieces {
		spare -= p.rows + 2
		if p.Elastic || !anyElastic {
			takers++
		}
	}
	for _, p := range pieces {
		height := p.rows + 2
		if p.Elastic || !anyElastic {
			extra := max(spare, 0) / takers
			height += extra
			spare -= extra
			takers--
		}
		var area canvas.Canvas
		area, c = c.SplitTop(height)
		p.draw(area)
	}
}

func (p piece) draw(area canvas.Canvas) {
	if p.first > 0 {
		p.Title = "… continued"
	}
	inner := area.Box(p.Title, p.hasCursor())
	area.Caption(theme.Muted, p.Caption)
	if p.rows == p.Height {
		p.Draw(inner)
		return
	}
	whole := canvas.New(inner.W, p.Height, area.ASCII)
	p.Draw(whole)
	inner.Sub(0, 0, inner.W, p.rows).Paste(whole, p.first)
}
