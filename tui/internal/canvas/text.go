package canvas

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

var toASCII = strings.NewReplacer(
	"╭", "+", "╮", "+", "╰", "+", "╯", "+", "└", "+", "┬", "+", "┤", "+", "─", "-", "│", "|", "━", "=", "┃", "#", "┊", ":", "╱", "/", "⠶", "*", "▲", "^",
	"├", "+", "┴", "+", "┼", "+", "┘", "+", "┐", "+", "┌", "+", "╌", ".", "═", "=", "≡", "E", "╴", "-", "╶", "-", "╵", "|", "╷", "|",
	"▁", "_", "▂", "_", "▃", ".", "▄", "-", "▅", "=", "▆", "#", "▇", "#", "▏", "|", "▎", "|", "▍", "|", "▌", "#", "▋", "#", "▊", "#", "▉", "#",
	"█", "#", "▓", "%", "▒", "x", "░", ".", "■", "#", "●", "O", "≠", "!", "○", "o", "◆", "@", "★", "*", "•", "*", "·", "-", "▸", ">", "▼", "v",
	"←→", "<>", "↑↓", "^v", "→", "->", "←", "<-", "↑", "^", "↓", "v", "↺", "<", "‹", "<", "›", ">",
	"✓", "+", "✗", "x", "±", "+-", "×", "x", "≈", "~", "≥", ">=", "≤", "<=", "–", "-", "…", "...",
)

// Span is text in one style.
type Span struct {
	Text  string
	Style theme.Style
}

// Line is spans that stay together.
type Line []Span

// Styled returns a line of one span.
func Styled(text string, style theme.Style) Line { return Line{{text, style}} }

// Labelled is a value after its muted label.
func Labelled(label, value string) Line {
	return Line{{label + " ", theme.Muted}, {Text: value}}
}

// EachStyled returns a line for each text.
func EachStyled(style theme.Style, texts ...string) (lines []Line) {
	for _, text := range texts {
		lines = append(lines, Styled(text, style))
	}
	return lines
}

// Shown returns text in the glyphs that it would be drawn with.
func (s *Sheet) Shown(text string) string {
	if s.ASCII {
		return toASCII.Replace(text)
	}
	return text
}

// Width returns how many columns text takes.
func (s *Sheet) Width(text string) (width int) {
	for text = s.Shown(text); text != ""; {
		glyph, columns := firstGlyph(text)
		width += columns
		text = text[len(glyph):]
	}
	return width
}

// LineWidth returns how many columns a line takes.
func (s *Sheet) LineWidth(line Line) (width int) {
	for _, span := range line {
		width += s.Width(span.Text)
	}
	return width
}

func firstGlyph(text string) (glyph string, columns int) {
	if text[0] >= ' ' && text[0] < 0x7f && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return text[:1], 1
	}
	return ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
}

// Text draws text and returns the column after it. Text that does not fit ends
// in an ellipsis. Control characters take no room and are never drawn.
func (c Canvas) Text(x, y int, text string, style theme.Style) int {
	if y < 0 || y >= c.H {
		c.Clipped = append(c.Clipped, text)
		return x
	}
	for rest := c.Shown(text); rest != ""; {
		glyph, columns := firstGlyph(rest)
		rest = rest[len(glyph):]
		if columns == 0 {
			continue
		}
		if x < 0 || x+columns > c.W {
			c.Put(c.W-1, y, "…", style)
			c.Clipped = append(c.Clipped, text)
			return c.W
		}
		c.set(x, y, cell{glyph: glyph, style: style})
		for i := 1; i < columns; i++ {
			c.set(x+i, y, cell{covered: true})
		}
		x += columns
	}
	return x
}

// Line draws spans and returns the column after them.
func (c Canvas) Line(x, y int, line Line) int {
	for _, span := range line {
		x = c.Text(x, y, span.Text, span.Style)
	}
	return x
}

// Right draws text so that it ends before column x.
func (c Canvas) Right(x, y int, text string, style theme.Style) {
	c.Text(max(x-c.Width(text), 0), y, text, style)
}

// Wrap breaks text into lines of at most that width, between words where it can.
func (s *Sheet) Wrap(paragraph string, width int) []string {
	var words []string
	for word := range strings.FieldsSeq(paragraph) {
		if s.Width(word) > width {
			words = append(words, strings.Split(ansi.Hardwrap(s.Shown(word), max(width, 2), true), "\n")...)
		} else {
			words = append(words, word)
		}
	}
	return text.Wrap(words, width, s.Width)
}

// Fit cuts text to at most that width, and marks the cut. It is for names, which may be of any length.
func (s *Sheet) Fit(text string, width int) string {
	return ansi.Truncate(s.Shown(text), width, s.Shown("…"))
}

// Paragraph wraps text into lines of one style.
func (s *Sheet) Paragraph(text string, width int, style theme.Style) (lines []Line) {
	for _, line := range s.Wrap(text, width) {
		lines = append(lines, Styled(line, style))
	}
	return lines
}

// Abridged is Paragraph in at most that many lines. It marks a cut.
func (s *Sheet) Abridged(text string, width, most int, style theme.Style) []Line {
	lines := s.Paragraph(text, width, style)
	if len(lines) > most {
		lines[most-1][0].Text = s.Fit(lines[most-1][0].Text+" "+lines[most][0].Text, width)
	}
	return lines[:min(len(lines), most)]
}

// Flow packs items into lines of at most that width, with a gap between them.
func (s *Sheet) Flow(items []Line, width, gap int) (lines []Line) {
	used := 0
	for _, item := range items {
		wide := s.LineWidth(item)
		if last := len(lines) - 1; last >= 0 && used+gap+wide <= width {
			lines[last] = append(append(lines[last], Span{Text: strings.Repeat(" ", gap)}), item...)
			used += gap + wide
		} else {
			lines = append(lines, append(Line{}, item...))
			used = wide
		}
	}
	return lines
}

// Lines draws lines downward from a row, and returns the row after them.
func (c Canvas) Lines(y int, lines []Line) int {
	for i, line := range lines {
		c.Line(0, y+i, line)
	}
	return y + len(lines)
}

// Box draws a border with a title in it, and returns the padded area inside.
func (c Canvas) Box(title string, focused bool) Canvas {
	border, heading := theme.Border, theme.Strong
	if focused {
		border, heading = theme.Accent, theme.Title
	}
	c.Fill(1, 0, c.W-2, "─", border)
	c.Fill(1, c.H-1, c.W-2, "─", border)
	for y := range c.H {
		left, right := "│", "│"
		switch y {
		case 0:
			left, right = "╭", "╮"
		case c.H - 1:
			left, right = "╰", "╯"
		}
		c.Put(0, y, left, border)
		c.Put(c.W-1, y, right, border)
	}
	if title != "" {
		c.Sub(1, 0, c.W-2, 1).Text(0, 0, " "+title+" ", heading)
	}
	return c.Inside()
}

// Inside is the padded area within a box.
func (c Canvas) Inside() Canvas { return c.Sub(2, 1, c.W-4, c.H-2) }

// Caption writes in a box's lower border, on the right, the first text that fits.
func (c Canvas) Caption(style theme.Style, texts ...string) { c.Key(EachStyled(style, texts...)...) }

// Heading writes in a box's upper border, on the right, the first line that fits beside its title.
func (c Canvas) Heading(title string, lines ...Line) {
	c.Sub(c.Width(title)+1, 0, c.W, 1).Key(lines...)
}

// Key is Caption for lines in their own styles.
func (c Canvas) Key(lines ...Line) {
	for _, line := range lines {
		if width := c.LineWidth(line); width > 0 && width+4 <= c.W && c.H > 0 {
			c.Line(c.W-width-3, c.H-1, slices.Concat(Line{{Text: " "}}, line, Line{{Text: " "}}))
			return
		}
	}
}

// FirstThatFits returns the first of the lines that is no wider than that, or else the last.
func (s *Sheet) FirstThatFits(width int, lines ...Line) Line {
	for _, line := range lines {
		if s.LineWidth(line) <= width {
			return line
		}
	}
	return lines[len(lines)-1]
}

// Component draws the view of a component whose styles are the theme's tags.
func (c Canvas) Component(view string) {
	for y, row := range strings.Split(view, "\n") {
		c.Line(0, y, untag(row))
	}
}

// untag leaves out the padding at the end of the row.
func untag(row string) (line Line) {
	style := theme.Plain
	for row = strings.TrimRight(row, " "); row != ""; {
		text, rest, _ := strings.Cut(row, "\x1b[")
		if text != "" {
			line = append(line, Span{text, style})
		}
		var parameters string
		parameters, row, _ = strings.Cut(rest, "m")
		style = theme.OfParameters(parameters)
	}
	return line
}

// Tagged writes a line as content for a component.
func (s *Sheet) Tagged(line Line) string {
	var b strings.Builder
	for _, span := range line {
		b.WriteString(span.Style.Tagged(s.Shown(span.Text)))
	}
	return b.String()
}
