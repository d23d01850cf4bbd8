package svg

import (
	"fmt"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/text"
)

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
