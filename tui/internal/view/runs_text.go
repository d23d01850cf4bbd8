package view

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

const differsMark = "≠"

// A textBox has a call's arguments or its result, or both.
type textBox struct {
	title string
	from  project.CallText
	lines []answer.TextLine
}

// boxes has the chosen call and, beside it, what the run was held against, or else the call's result.
func (o openRun) boxes() []textBox {
	var own textBox
	if len(o.Calls) > 0 {
		told := o.story.Call(o.call)
		own = textBox{title: strings.TrimSuffix(text.Capitalised(told.Number)+" · "+told.Tool, " · "), from: o.textOf(o.call)}
		own.lines = []answer.TextLine{{Text: text.Capitalised(cmp.Or(told.Remark, "it gave no error"))}}
	}
	contrast, hasContrast := o.story.Contrast(o.call, o.private.TextOf)
	result := answer.FieldLines(own.from.Result)
	switch {
	case len(o.Calls) == 0 && !hasContrast:
		return nil
	case o.text.Problem != nil:
		own.lines = append(own.lines, answer.TextLine{Text: text.Clean(o.text.Problem.Error()), IsHeading: true})
	case o.text.Run == nil:
		own.lines = []answer.TextLine{{Text: "Reading " + text.Clean(filepath.Base(o.Source)) + "…"}}
	case hasContrast:
		reference := textBox{title: contrast.Title(), from: contrast.Shown()}
		own.lines, reference.lines = contrast.Lines(own.from)
		if len(o.Calls) == 0 {
			return []textBox{reference}
		}
		if result != nil {
			own.lines = slices.Concat(own.lines, []answer.TextLine{{}, {Text: "Result", IsHeading: true}}, result)
		}
		return []textBox{own, reference}
	case own.from.Arguments != nil && result != nil:
		own.lines = answer.FieldLines(own.from.Arguments)
		return []textBox{own, {title: "Result", lines: result}}
	case own.from.Arguments != nil:
		own.lines = answer.FieldLines(own.from.Arguments)
	case result != nil:
		own.lines = result
	}
	return []textBox{own}
}

func (o openRun) drawText(c canvas.Canvas) {
	boxes := o.boxes()
	for i, box := range boxes {
		area := columnOf(c, i, len(boxes))
		area.Mark(canvas.OnView, 0)
		title := c.Fit(box.title, max(area.W-4, 0))
		inner := area.Box(title, false)
		rows, top := o.rowsOf(box, inner)
		inner.Lines(0, rows[top:min(top+inner.H, len(rows))])
		if below := len(rows) - top - inner.H; below > 0 || top > 0 {
			besideTitle(area, title, fmt.Sprintf("%s–%s of %s", numfmt.Count(top+1), numfmt.Count(min(top+inner.H, len(rows))), numfmt.Plural(len(rows), "line", "lines")))
		}
		if from := box.from; from.Source != "" {
			area.Caption(theme.Muted, waysToCite(from, area.W-6)...)
		}
	}
}

// waysToCite has a call's file and line with fewer and fewer folders, and at last cut to that width.
func waysToCite(call project.CallText, width int) (ways []string) {
	line := ":" + strconv.Itoa(call.Line)
	for rest, hasMore := filepath.ToSlash(call.Source), true; hasMore; _, rest, hasMore = strings.Cut(rest, "/") {
		ways = append(ways, rest+line)
	}
	return append(ways, text.ShortenMiddle(filepath.Base(call.Source), max(width-len(line), 1))+line)
}

func columnOf(c canvas.Canvas, i, count int) canvas.Canvas {
	left := c.W * i / count
	return c.Sub(left, 0, c.W*(i+1)/count-left, c.H)
}

// scrolledBy is the first row in sight once the longest box has moved by so many.
func (o openRun) scrolledBy(c canvas.Canvas, by int) (top int) {
	boxes := o.boxes()
	for i, box := range boxes {
		inner := columnOf(c, i, len(boxes)).Inside()
		rows, from := o.rowsOf(box, inner)
		top = max(top, canvas.Clamp(from+by, 0, len(rows)-inner.H))
	}
	return top
}

// rowsOf wraps a box's lines. Until the user scrolls, the first match or else the first difference is in sight.
func (o openRun) rowsOf(box textBox, c canvas.Canvas) (rows []canvas.Line, top int) {
	pattern, labelWidth := patternOf(o.private.Search), 0
	for _, line := range box.lines {
		labelWidth = max(labelWidth, min(c.Width(line.Label), c.W/2))
	}
	match, difference := -1, -1
	for _, line := range box.lines {
		start := len(rows)
		rows = append(rows, wrappedLine(c, line, labelWidth, pattern)...)
		if line.Differs {
			difference = firstOf(difference, start)
		}
		if pattern != nil && pattern.MatchString(line.Label+": "+line.Text) { // it may be broken over two rows, and so not marked
			match = firstOf(match, start+max(slices.IndexFunc(rows[start:], hasMatch), 0))
		}
	}
	if wanted := firstOf(match, difference); o.top == 0 && wanted >= c.H-1 {
		return rows, canvas.Clamp(wanted-c.H/3, 0, len(rows)-c.H)
	}
	return rows, canvas.Clamp(o.top-1, 0, len(rows)-c.H)
}

func hasMatch(row canvas.Line) bool {
	return slices.ContainsFunc(row, func(s canvas.Span) bool { return s.Style == theme.Selected })
}

// wrappedLine has the mark of a difference in a margin, and then the label and the text.
func wrappedLine(c canvas.Canvas, line answer.TextLine, labelWidth int, pattern *regexp.Regexp) (rows []canvas.Line) {
	const margin, gap = 2, 2
	mark, style := " ", theme.Plain
	switch {
	case line.Differs:
		mark, style = differsMark, theme.Warning
	case line.IsHeading:
		style = theme.Strong
	}
	label, indent := c.Fit(line.Label, max(c.W-margin, 0)), 0
	switch {
	case line.IsBelow:
		indent = gap
	case line.Label != "" && line.Text != "":
		label, indent = c.Fit(line.Label, labelWidth), labelWidth+gap
	}
	for _, words := range wrappedAsWritten(c, line.Text, max(c.W-margin-indent, 1)) {
		label += strings.Repeat(" ", max(indent-c.Width(label), 0))
		rows = append(rows, slices.Concat(canvas.Styled(mark+" ", style), highlighted(label, theme.Muted, pattern), highlighted(words, style, pattern)))
		mark, label = " ", ""
	}
	return rows
}

// wrappedAsWritten keeps line ends and runs of spaces, and breaks at no hyphen, since dates and flags have them.
func wrappedAsWritten(c canvas.Canvas, written string, width int) (rows []string) {
	for line := range strings.SplitSeq(written, "\n") {
		row, used := "", 0
		for word := range strings.SplitAfterSeq(c.Shown(line), " ") {
			if used > 0 && used+c.Width(strings.TrimSuffix(word, " ")) > width {
				rows = append(rows, strings.TrimRight(row, " "))
				row, used = "", 0
			}
			if c.Width(word) > width {
				pieces := strings.Split(ansi.Hardwrap(word, width, true), "\n")
				rows, word = append(rows, pieces[:len(pieces)-1]...), pieces[len(pieces)-1]
			}
			row, used = row+word, used+c.Width(word)
		}
		rows = append(rows, strings.TrimRight(row, " "))
	}
	return rows
}

// firstOf is the first of two places that is not -1.
func firstOf(place, other int) int {
	if place >= 0 {
		return place
	}
	return other
}

func highlighted(words string, style theme.Style, pattern *regexp.Regexp) (line canvas.Line) {
	done := 0
	if pattern != nil {
		for _, at := range pattern.FindAllStringIndex(words, -1) {
			line = append(line, canvas.Span{Text: words[done:at[0]], Style: style}, canvas.Span{Text: words[at[0]:at[1]], Style: theme.Selected})
			done = at[1]
		}
	}
	return append(line, canvas.Span{Text: words[done:], Style: style})
}
