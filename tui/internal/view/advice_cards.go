package view

import (
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// An adviceCard is a card of advice, with its facts in lines.
type adviceCard struct {
	answer.Card
	lines []canvas.Line
}

const (
	factLabelWidth = 9
	gainWidth      = 19 // of the large digits, with their gap
)

// factLines gives each fact at most that many lines.
func factLines(sheet *canvas.Sheet, facts []doc.Fact, width, most int) (lines []canvas.Line) {
	for _, fact := range facts {
		style, label := theme.Plain, fact.Label
		if fact.Tone != doc.Plain {
			style = card.ToneStyles[fact.Tone]
		}
		for _, words := range sheet.Abridged(fact.Text, width-factLabelWidth, most, style) {
			lines = append(lines, append(canvas.Styled(fmt.Sprintf("%-*s", factLabelWidth, label), theme.Muted), words...))
			label = ""
		}
	}
	return lines
}

// wrapCards also counts the lines. Where there are too many for the rows, the cards that are not chosen give way, the last first.
func wrapCards(sheet *canvas.Sheet, cards []answer.Card, chosen, width, rows int) (wrapped []adviceCard, lines int) {
	for _, c := range cards {
		wrapped = append(wrapped, adviceCard{c, factLines(sheet, c.Facts, width, math.MaxInt)})
		lines += len(wrapped[len(wrapped)-1].lines)
	}
	for _, facts := range []int{math.MaxInt, 2, 1, 0} {
		for i, c := range slices.Backward(wrapped) {
			if lines > rows && i != chosen {
				wrapped[i].lines = factLines(sheet, c.Facts[:min(facts, len(c.Facts))], width, 1)
				lines -= len(c.lines) - len(wrapped[i].lines)
			}
		}
	}
	return wrapped, lines
}

// drawAdviceCards gives each card a box, with its gain in large digits and a bar, if there is room. Otherwise they share their borders.
func drawAdviceCards(s *scene.Scene, room canvas.Canvas, cards []answer.Card, cursor card.Cursor) {
	const aroundFacts, leastWidth, mostSpare = 4, 70, 4 // its borders, a gap and the bar
	width := room.Inside().W
	wrapped, lines := wrapCards(room.Sheet, cards, cursor.At, width-gainWidth, math.MaxInt)
	if spare := room.H - lines - aroundFacts*len(cards); spare >= len(cards) && width >= leastWidth {
		var box canvas.Canvas
		for i, c := range wrapped {
			box, room = room.SplitTop(len(c.lines) + aroundFacts + min(spare/len(cards), mostSpare))
			c.drawLarge(s, c.drawBox(box, i, cursor))
		}
		box.Key(slices.Concat(chart.Legend(box.Sheet, doc.Muted, "right already  "), outcomeKey(box.Sheet, "gained", "silently wrong", "given up")))
		drawOtherLevers(s, cards, room)

		return
	}
	wrapped, _ = wrapCards(room.Sheet, cards, cursor.At, width, room.H-len(cards)-1)
	for i, c := range wrapped {
		box := room.Sub(0, 0, room.W, len(c.lines)+2)
		inside := c.drawBox(box, i, cursor)
		inside.Lines(0, c.lines[:min(len(c.lines), inside.H)])
		if i > 0 {
			box.Put(0, 0, "├", theme.Border)
			box.Put(box.W-1, 0, "┤", theme.Border)
		}
		_, room = room.SplitTop(box.H - 1)
	}
}

func (c adviceCard) drawBox(box canvas.Canvas, place int, cursor card.Cursor) (inside canvas.Canvas) {
	box.Mark(canvas.OnRow, place)
	title, isChosen := c.Title, cursor.Focused && cursor.At == place
	if isChosen {
		title = "▸ " + title
	}
	return box.Box(box.Fit(title, box.W-4), isChosen)
}

// drawLarge ends with a bar of how tasks would end, in which the gain stands out from the success that there is now.
func (c adviceCard) drawLarge(s *scene.Scene, inside canvas.Canvas) {
	const thickest = 3
	pad := min((inside.H-len(c.lines)-2)/2, 1)
	top, bar := inside.SplitTop(pad + max(len(c.lines), 3) + 1)
	_, top = top.SplitTop(pad)
	gain, facts := top.SplitLeft(gainWidth)
	facts.Lines(0, c.lines)
	change := answer.ChangeOf(engine.Success, s.Result.Figures, c.Move.Figures)
	if digits := (chart.Figure{Text: change.String()}); !change.Negligible() {
		digits.Draw(gain, card.ToneStyles[change.Tone()])
	}
	chart.Stack(bar.Sub(0, 0, bar.W, thickest), answer.GainBar(s.Result.Figures, c.Move.Figures))
}

// drawOtherLevers fills the room that the cards leave with the levers that have no card.
func drawOtherLevers(s *scene.Scene, cards []answer.Card, room canvas.Canvas) {
	const leastHeight = 8
	levers := answer.AdviceTables(s.Result)[0]
	others := doc.Table{Title: "For scale, other levers", Head: levers.Head, Bars: true}
	for i, move := range levers.Moves {
		if !slices.ContainsFunc(cards, func(c answer.Card) bool { return c.Move.Settings.Equal(move.Settings) }) {
			others.Rows = append(others.Rows, levers.Rows[i])
		}
	}
	if room.H >= leastHeight && !s.OnStage() && others.Rows != nil {
		card.Table(others).DrawIn(room)
	}
}
