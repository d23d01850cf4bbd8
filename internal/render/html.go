package render

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/render/svg"
	"github.com/agentodds/agentodds/internal/text"
)

//go:embed style.css
var style string

//go:embed cards.css
var cardRules string

// styleSheet sets each row as a card at the widths where its table's figures do not fit on a line.
func styleSheet() string {
	cards := func(table string) string { return strings.ReplaceAll(cardRules, "&", table) }
	return fmt.Sprintf("%s@media screen and (max-width: 34rem) {\n%s}\n@media screen and (max-width: 50rem) {\n%s}\n%s",
		style, cards(".wide"), cards(".wider"), cards(".vast"))
}

// textures tell warning from bad without colour.
const textures = `<svg class="textures" aria-hidden="true"><defs>
<pattern id="warning-texture" class="warning" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="6" height="6"/><path d="M3 0V6"/></pattern>
<pattern id="bad-texture" class="bad" width="5" height="5" patternUnits="userSpaceOnUse"><rect width="5" height="5"/><path d="M2 2.5H3"/></pattern>
</defs></svg>`

// htmlOf is one file that has no script and fetches nothing. Only the constants above go in as markup: all else is escaped.
func htmlOf(d doc.Document) g.Node {
	var sections []g.Node
	for i, section := range d.Sections {
		sections = append(sections, htmlSection(i, section))
	}
	return h.Doctype(h.HTML(h.Lang("en"), lines(
		h.Head(lines(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content("default-src 'none'; style-src 'unsafe-inline'")),
			h.TitleEl(words(d.Title+": "+d.Kind)),
			h.StyleEl(g.Raw(styleSheet())),
		)),
		h.Body(g.Raw(textures), h.Main(g.If(d.AsSlides, h.Class("slides")), lines(
			htmlHeader(d),
			lines(sections...),
			h.Footer(h.H2(words("To make this again")), h.Pre(h.Code(g.Text(d.CommandLine()))), h.P(h.Class("note"), words(madeBy(d.Origin)))),
		))),
	)))
}

func words(s string) g.Node { return g.Text(text.Clean(s)) }

// lines puts each node on a line of its own.
func lines(nodes ...g.Node) (all g.Group) {
	for _, node := range nodes {
		if node != nil {
			all = append(all, g.Raw("\n"), node)
		}
	}
	return all
}

func paragraphs(class string, all []string) g.Node {
	return lines(g.Map(all, func(s string) g.Node { return h.P(g.If(class != "", h.Class(class)), words(s)) })...)
}

func htmlHeader(d doc.Document) g.Node {
	var links []g.Node
	for i, section := range d.Sections {
		links = append(links, h.A(h.Href("#"+sectionID(i)), words(section.Heading)))
	}
	return h.Header(lines(
		h.P(h.Class("kind"), words(d.Kind)),
		h.H1(words(d.Title)),
		g.If(d.About != "", h.P(h.Class("about"), words(d.About))),
		h.Div(h.Class("verdict "+svg.Class(d.Tone)), h.P(h.Class("answer"), words(d.Answer)), paragraphs("", d.Also)),
		lines(htmlBlocks(d.Opening)...),
		h.H3(h.Class("caveats"), words(caveatsHeading)),
		h.Ul(h.Class("sure"), lines(g.Map(d.Caveats, func(s string) g.Node { return h.Li(words(s)) })...)),
		g.If(d.AsSlides, h.Nav(lines(links...))),
	))
}

func sectionID(place int) string { return fmt.Sprint("part-", place) }

func htmlSection(place int, section doc.Section) g.Node {
	leadClass := "lead"
	if section.Blocks == nil {
		leadClass = "prose"
	}
	heading, body := h.H2(words(section.Heading)), g.Group{paragraphs(leadClass, section.Lead), lines(htmlBlocks(section.Blocks)...)}
	if section.IsDetail {
		return h.Details(h.ID(sectionID(place)), h.Summary(heading), body)
	}
	return h.Section(h.ID(sectionID(place)), heading, body)
}

func htmlBlocks(blocks []doc.Block) (nodes []g.Node) {
	for _, block := range blocks {
		if block.Chart != nil {
			nodes = append(nodes, svg.Figures(block.Chart, block.Caption)...)
		}
		switch {
		case block.Table.Facts != nil:
			nodes = append(nodes, htmlCard(block.Table))
		case block.Chart == nil || block.ShowsBoth:
			nodes = append(nodes, htmlBlock(block.Table))
		}
	}
	return nodes
}

func htmlCard(t doc.Table) g.Node {
	fact := func(f doc.Fact) g.Node {
		return g.Group{h.Dt(words(f.Label)), h.Dd(h.Class(svg.Class(f.Tone)), words(f.Text))}
	}
	return h.Div(h.Class("card"), h.H3(words(t.Title)), h.Dl(lines(g.Map(t.Facts, fact)...)))
}

func htmlBlock(t doc.Table) g.Node {
	note := func(note string) g.Node {
		class := "prose"
		if len(t.Rows) > 0 {
			class = "note"
		}
		if doc.ListNumber(note) != "" {
			class += " item"
		}
		return h.P(h.Class(class), words(note))
	}
	return h.Div(h.Class("block"), h.H3(words(t.Title)), g.Iff(len(t.Rows) > 0, func() g.Node { return htmlTable(t) }), lines(g.Map(t.Notes, note)...))
}

func htmlTable(t doc.Table) g.Node {
	columns, class := len(t.Widths()), widthClass(t)
	if t.Bars {
		class += " bars"
	}
	head := padded(t.Head, columns)
	heading := func(cell string) g.Node { return h.Th(h.Scope("col"), words(cell)) }
	row := func(r doc.Row) g.Node {
		cells := g.Group{h.Th(h.Scope("row"), words(r.Cells[0]), g.If(t.Bars && r.Bar > 0, svg.RowBar(r.Bar)))}
		for i, cell := range padded(r.Cells, columns)[1:] {
			cells = append(cells, h.Td(h.Data("head", text.Clean(head[i+1])), words(cell)))
		}
		return h.Tr(h.Class(svg.Class(r.Tone)), cells)
	}
	return h.Table(h.Class(class), g.If(slices.Max(head) != "", h.THead(h.Tr(g.Map(head, heading)))), h.TBody(lines(g.Map(t.Rows, row)...)))
}

// widthClass says up to which width a row is set as a card, since its figures would not fit on a line.
// It goes by the letters that a row needs, if its label and its headings wrap.
func widthClass(s doc.Table) string {
	const leastLabel, gap, fitsPhone, fitsTablet, fitsPage = 12, 2, 33, 58, 88
	s.Head = slices.Clone(s.Head)
	for i, head := range s.Head {
		s.Head[i] = slices.MaxFunc(strings.Split(strings.ReplaceAll(head, "-", "- "), " "), func(a, b string) int { return len(a) - len(b) })
	}
	widths := s.Widths()
	letters := min(widths[0], leastLabel)
	for _, width := range widths[1:] {
		letters += width + gap
	}
	switch {
	case letters <= fitsPhone:
		return "narrow"
	case letters <= fitsTablet:
		return "wide"
	case letters <= fitsPage:
		return "wider"
	}
	return "vast"
}

func padded(cells []string, columns int) []string {
	all := make([]string, columns)
	copy(all, cells)
	return all
}
