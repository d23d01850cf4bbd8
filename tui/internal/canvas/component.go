package canvas

import (
	"strings"

	"github.com/agentodds/agentodds/tui/internal/theme"
)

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
