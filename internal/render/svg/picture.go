// Package svg draws charts for an HTML page.
//
// Places are shares of the plot's width and height, and letters have a fixed size.
// So a picture stretches from a phone to a page, and its text never shrinks.
// What must not collide is measured at the narrowest width.
package svg

import (
	"fmt"
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// Sizes are in CSS pixels.
const (
	narrowest   = 288 // a picture with its margins, on a small phone
	letterWidth = 7   // on average, in a wide font
	lineHeight  = 16
	// PathWidth is the width that the points of paths are given in. Their height is the picture's own.
	PathWidth = 600
)

// A Picture is drawn in the order of its fields.
type Picture struct {
	Title, Caption string
	Key            []Swatch
	Height         int // of the plot
	Margin         Margin
	Paths          []Path
	Boxes          []Box
	Marks          []Mark
	Labels         []Label
}

// Margin is the room round the plot, for its labels.
type Margin struct{ Left, Right, Below int }

// A Share is of the plot's width from the left, or of its height from the top.
type Share float64

func (s Share) String() string { return numfmt.Plain(math.Round(float64(s)*1e4)/100) + "%" }

// A Spot is a place in the plot.
type Spot struct{ X, Y Share }

// A Swatch is an entry of the key.
type Swatch struct{ Class, Label string }

// A Path is a line, or an area.
type Path struct{ Class, Data string }

// A Box is a rectangle from its top left corner.
type Box struct {
	Spot
	Width, Height Share
	Class         string
	Opacity       Share
}

// A Mark is a small shape, with its Data round its spot.
type Mark struct {
	Spot
	Path
}

// A Label is text. Right and Down move it off its spot.
type Label struct {
	Spot
	Right, Down int
	Anchor      Anchor
	Class, Text string
}

// Anchor is the end of a label that stands at its spot.
type Anchor string

const (
	atStart  Anchor = "start"
	atMiddle Anchor = "middle"
	atEnd    Anchor = "end"
)

// Class is the tone in the style sheet.
func Class(tone doc.Tone) string {
	return [...]string{
		doc.Plain: "plain", doc.Strong: "strong", doc.Muted: "muted", doc.Faint: "faint", doc.Accent: "accent",
		doc.Good: "good", doc.Warning: "warning", doc.Bad: "bad", doc.Second: "second",
	}[tone]
}

func filled(tone doc.Tone) string { return "fill " + Class(tone) }

func widthOf(label string) int { return letterWidth * ansi.StringWidth(label) }

// fitted cuts a label to that many pixels.
func fitted(label string, width int) string {
	return ansi.Truncate(text.Clean(label), width/letterWidth, "…")
}

// width is that of the plot on a small phone.
func (p *Picture) width() int { return narrowest - p.Margin.Left - p.Margin.Right }

func (p *Picture) down(pixels int) Share { return Share(pixels) / Share(p.Height) }

// data joins the spots with straight lines.
func (p *Picture) data(spots ...Spot) string {
	var b strings.Builder
	pixels := func(s Share, of int) string { return numfmt.Plain(math.Round(float64(s)*float64(of)*10) / 10) }
	command := "M"
	for _, s := range spots {
		b.WriteString(command + pixels(s.X, PathWidth) + " " + pixels(s.Y, p.Height))
		command = "L"
	}
	return b.String()
}

func (p *Picture) line(class string, spots ...Spot) {
	p.Paths = append(p.Paths, Path{"line " + class, p.data(spots...)})
}

func (p *Picture) area(class string, spots ...Spot) {
	p.Paths = append(p.Paths, Path{class, p.data(spots...) + "Z"})
}

func (p *Picture) box(class string, corner Spot, width, height Share) {
	p.Boxes = append(p.Boxes, Box{Spot: corner, Width: width, Height: height, Class: class, Opacity: 1})
}

func (p *Picture) mark(shape doc.Shape, tone doc.Tone, at Spot) {
	const circle = "M-5 0A5 5 0 1 0 5 0A5 5 0 1 0 -5 0Z"
	path := [...]Path{
		doc.Diamond: {"mark", "M0 -7L7 0L0 7L-7 0Z"},
		doc.Ring:    {"ring", circle},
		doc.Disc:    {"mark", circle},
		doc.Dot:     {"mark", circle},
		doc.Star:    {"mark", "M0 -9L2.4 -3.2L8.6 -2.8L3.8 1.2L5.3 7.3L0 4L-5.3 7.3L-3.8 1.2L-8.6 -2.8L-2.4 -3.2Z"},
	}[shape]
	path.Class += " " + Class(tone)
	p.Marks = append(p.Marks, Mark{at, path})
}

// Figures draws a chart as HTML. One with several panels gives a figure for each, and the first has the caption.
func Figures(chart doc.Chart, caption string) (figures []g.Node) {
	for i, p := range picturesOf(chart) {
		if i == 0 {
			p.Caption = strings.TrimSpace(caption + " " + p.Caption)
		}
		figures = append(figures, p.figure())
	}
	return figures
}

func picturesOf(chart doc.Chart) []Picture {
	switch chart := chart.(type) {
	case doc.Lines:
		return []Picture{Lines(chart)}
	case doc.Columns:
		return []Picture{Columns(chart)}
	case doc.Stacks:
		return []Picture{Stacks(chart)}
	case doc.Intervals:
		return []Picture{Intervals(chart)}
	case doc.Heatmap:
		return []Picture{Heatmap(chart)}
	case doc.Stream:
		return []Picture{Stream(chart)}
	case doc.Timeline:
		return []Picture{Timeline(chart)}
	case doc.Areas:
		return Areas(chart)
	}
	return nil
}

// RowBar is the bar in a row of a table.
func RowBar(share float64) g.Node {
	return h.SVG(h.Class("bar"), h.Aria("hidden", "true"), g.El("rect", attr("width", Share(min(share, 1))), h.Height("100%")))
}

func attr[T int | Share | Anchor](name string, value T) g.Node {
	return g.Attr(name, fmt.Sprint(value))
}

func words(s string) g.Node { return g.Text(text.Clean(s)) }

func (p Picture) figure() g.Node {
	swatch := func(s Swatch) g.Node {
		return h.Span(h.SVG(h.Aria("hidden", "true"), g.El("rect", h.Class(s.Class), attr("width", 14), attr("height", 14))), words(s.Label))
	}
	return h.Figure(
		h.H3(words(p.Title)),
		g.If(p.Key != nil, h.P(h.Class("key"), g.Map(p.Key, swatch))),
		h.Div(h.Style(fmt.Sprintf("padding:8px %dpx %dpx %dpx", p.Margin.Right, p.Margin.Below, p.Margin.Left)), p.plot()),
		g.If(p.Caption != "", h.FigCaption(words(p.Caption))),
	)
}

func (p Picture) plot() g.Node {
	return h.SVG(h.Class("plot"), attr("height", p.Height), h.Role("img"), h.Aria("label", text.Clean(p.Title)),
		h.SVG(g.Attr("viewBox", fmt.Sprint("0 0 ", PathWidth, " ", p.Height)), g.Attr("preserveAspectRatio", "none"), g.Map(p.Paths, Path.node)),
		g.Map(p.Boxes, Box.node),
		g.Map(p.Marks, func(m Mark) g.Node { return h.SVG(attr("x", m.X), attr("y", m.Y), m.node()) }),
		g.Map(p.Labels, Label.node),
	)
}

func (p Path) node() g.Node { return g.El("path", h.Class(p.Class), g.Attr("d", p.Data)) }

func (b Box) node() g.Node {
	return g.El("rect", h.Class(b.Class), attr("x", b.X), attr("y", b.Y), attr("width", b.Width), attr("height", b.Height),
		g.If(b.Opacity < 1, attr("opacity", b.Opacity)))
}

func (l Label) node() g.Node {
	return g.El("text", h.Class(l.Class), attr("x", l.X), attr("y", l.Y), attr("dx", l.Right), attr("dy", l.Down), attr("text-anchor", l.Anchor), words(l.Text))
}
