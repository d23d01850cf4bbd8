// Package canvas is a grid of styled cells to draw a frame on. Nothing drawn
// can leave its area, so no line is ever wider than the terminal.
package canvas

import (
	"strings"

	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/tui/internal/theme"
)

// Rect is an area in cells.
type Rect struct{ X, Y, W, H int }

// Contains reports whether the cell is in the area.
func (r Rect) Contains(x, y int) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Canvas is an area of a sheet. Positions count from its top left corner.
type Canvas struct {
	*Sheet
	Rect
	ground theme.Style // the fill that it draws on, or Plain
}

// Sheet is the cells behind a canvas, and what was noted while drawing them.
type Sheet struct {
	ASCII    bool
	Profile  termenv.Profile // how many colours there are
	Targets  []Target
	Clipped  []string // text that did not fit
	Unplaced string   // a name that the header had no room for
	width    int
	cells    []cell
}

// A cell with no glyph is blank. The second half of a wide one is covered.
type cell struct {
	glyph         string
	style, ground theme.Style
	covered       bool
}

// Target is an area that answers to the mouse.
type Target struct {
	Rect
	Kind  TargetKind
	Index int
}

// TargetKind says what a target is.
type TargetKind int

// The kinds of target, and what their index is.
const (
	OnBody        TargetKind = iota
	OnTab                    // a view
	OnItem                   // a scene.Item
	OnTrack                  // a scene.Item
	OnRow                    // a row of the view's list, or of the picker
	OnView                   // whatever the view makes it
	OnPin                    // a pin
	OnDots                   // an engine.Outcome
	OnPolicy                 // a policy.Key
	OnPolicyTrack            // a policy.Key
)

// Clamp keeps a position within bounds, and prefers the lower where they cross.
func Clamp(x, least, most int) int { return max(min(x, most), least) }

// New returns a blank canvas. With ascii, the dashboard's own glyphs are
// replaced as they are drawn.
func New(w, h int, ascii bool) Canvas {
	c := Measure(w, h, ascii)
	c.cells = make([]cell, c.W*c.H)
	return c
}

// Measure returns a canvas with no cells, to lay out on and not to draw on.
func Measure(w, h int, ascii bool) Canvas {
	w = max(w, 0)
	h = max(h, 0)
	return Canvas{Sheet: &Sheet{ASCII: ascii, width: w}, Rect: Rect{0, 0, w, h}}
}

// Sub returns a part of c, cut to fit.
func (c Canvas) Sub(x, y, w, h int) Canvas {
	x = min(max(x, 0), c.W)
	y = min(max(y, 0), c.H)
	return Canvas{c.Sheet, Rect{c.X + x, c.Y + y, max(min(w, c.W-x), 0), max(min(h, c.H-y), 0)}, c.ground}
}

// On returns c, to draw on a fill.
func (c Canvas) On(fill theme.Style) Canvas {
	c.ground = fill
	return c
}

// Row returns one row of c.
func (c Canvas) Row(y int) Canvas {
	if y < 0 {
		return c.Sub(0, 0, c.W, 0)
	}
	return c.Sub(0, y, c.W, 1)
}

// SplitTop returns the first rows of c, and the rest.
func (c Canvas) SplitTop(rows int) (top, rest Canvas) {
	return c.Sub(0, 0, c.W, rows), c.Sub(0, rows, c.W, c.H)
}

// SplitLeft returns the first columns of c, and the rest.
func (c Canvas) SplitLeft(columns int) (left, rest Canvas) {
	return c.Sub(0, 0, columns, c.H), c.Sub(columns, 0, c.W, c.H)
}

func (c Canvas) at(x, y int) *cell {
	if x < 0 || y < 0 || x >= c.W || y >= c.H {
		return nil
	}
	return &c.cells[(c.Y+y)*c.width+c.X+x]
}

// Put draws a glyph that is one column wide.
func (c Canvas) Put(x, y int, glyph string, style theme.Style) {
	if c.ASCII && glyph != "" && glyph[0] >= 0x80 {
		glyph = toASCII.Replace(glyph)[:1]
	}
	c.set(x, y, cell{glyph: glyph, style: style})
}

// set blanks the other half of any wide glyph that it draws over.
func (c Canvas) set(x, y int, value cell) {
	target := c.at(x, y)
	if target == nil {
		return
	}
	i := (c.Y+y)*c.width + c.X + x
	if target.covered && i > 0 {
		c.cells[i-1] = cell{}
	}
	if i+1 < len(c.cells) && c.cells[i+1].covered {
		c.cells[i+1] = cell{}
	}
	value.ground = c.ground
	*target = value
}

// Fill repeats a glyph along a row.
func (c Canvas) Fill(x, y, n int, glyph string, style theme.Style) {
	if c.ASCII {
		glyph = toASCII.Replace(glyph)
	}
	for i := range n {
		c.set(x+i, y, cell{glyph: glyph, style: style})
	}
}

// Clear blanks c.
func (c Canvas) Clear() {
	for y := range c.H {
		c.Fill(0, y, c.W, "", theme.Plain)
	}
}

// Dim greys out all that is drawn in c, and covers its mouse targets.
func (c Canvas) Dim() {
	for y := range c.H {
		for x := range c.W {
			at := c.at(x, y)
			if at.ground != theme.Plain { // in one colour, an area would be a slab
				*at = cell{}
			}
			at.style = theme.Border
		}
	}
	c.Mark(OnBody, 0)
}

// Blank reports whether n cells of a row are inside c and undrawn.
func (c Canvas) Blank(x, y, n int) bool {
	for i := range n {
		if at := c.at(x+i, y); at == nil || *at != (cell{}) {
			return false
		}
	}
	return true
}

// Mark makes c a mouse target. Later targets lie on top of earlier ones.
func (c Canvas) Mark(kind TargetKind, index int) {
	c.Targets = append(c.Targets, Target{c.Rect, kind, index})
}

// Paste copies the rows of a whole sheet, from one on, with their targets.
func (c Canvas) Paste(from Canvas, firstRow int) {
	for y := range min(c.H, from.H-firstRow) {
		for x := range min(c.W, from.W) {
			*c.at(x, y) = *from.at(x, firstRow+y)
		}
	}
	for _, t := range from.Targets {
		if t.Y >= firstRow && t.Y < firstRow+c.H {
			c.Sub(t.X, t.Y-firstRow, t.W, t.H).Mark(t.Kind, t.Index)
		}
	}
	c.Clipped = append(c.Clipped, from.Clipped...)
}

// Render writes out the whole sheet, with one escape sequence for each run of
// a style.
func (s *Sheet) Render(t *theme.Theme) string {
	const reset = "\x1b[m"
	var b strings.Builder
	b.Grow(3 * len(s.cells))
	current := reset
	for i, c := range s.cells {
		if i > 0 && i%s.width == 0 {
			b.WriteByte('\n')
		}
		if !c.covered {
			if t[c.ground][c.style] != current {
				current = t[c.ground][c.style]
				b.WriteString(current)
			}
			if c.glyph == "" {
				c.glyph = " "
			}
			b.WriteString(c.glyph)
		}
		if (i+1)%s.width == 0 && current != reset {
			current = reset
			b.WriteString(reset)
		}
	}
	return b.String()
}
