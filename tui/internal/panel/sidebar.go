// Package panel draws what stands beside or above any view: the sliders, the
// outcome, the pins and a tour's slide.
package panel

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

const (
	narrowestColumn = 40 // of sliders, where there are two
	explainRows     = 2
)

// SplitSidebar returns the sidebar's part of c, and the rest.
func SplitSidebar(c canvas.Canvas) (side, rest canvas.Canvas) {
	const twoColumnsFrom = 180
	if c.W >= twoColumnsFrom {
		return c.SplitLeft(2*narrowestColumn + 4)
	}
	return c.SplitLeft(canvas.Clamp(c.W/3+1, 36, 50))
}

// SplitFoot returns the sliders' rows of c, and those below them, for the trace or the outcome. A low window has none below.
func SplitFoot(c canvas.Canvas) (rest, foot canvas.Canvas) {
	const footFrom = 29
	if c.H < footFrom {
		return c.SplitTop(c.H)
	}
	return c.SplitTop(c.H - canvas.Clamp(c.H/4, 8, 14))
}

// GroupsThatFit counts the first groups that the sidebar of a body has the room to show always.
func GroupsThatFit(body canvas.Canvas) (groups int) {
	above, _ := SplitFoot(body)
	side, _ := SplitSidebar(above)
	for groups < len(scene.Groups)-1 {
		trial := sliders{Scene: &scene.Scene{Sliders: scene.Sliders{Spread: groups + 1}}}
		if trial.layOut(listOf(side)).pages > 1 {
			break
		}
		groups++
	}
	return groups
}

func listOf(box canvas.Canvas) canvas.Canvas { return box.Sub(1, 1, box.W-3, box.H-2-explainRows) }

// A sliderRow is a slider, the title of a group that is always shown, or headings side by side.
type sliderRow struct {
	items []scene.Item
	title string
	area  canvas.Canvas
}

// A sliderPage is the rows that are in sight.
type sliderPage struct {
	rows  []sliderRow
	pages int
}

// layOut keeps the core at the top. The rest flow down the columns, and on to further pages.
func (s sliders) layOut(list canvas.Canvas) (page sliderPage) {
	const roomForAGroup = 10
	across := max(list.W/narrowestColumn, 1)
	columns := make([]canvas.Canvas, across)
	for i := range columns {
		columns[i] = list.Sub(i*(list.W+1)/across, 0, (list.W+1)/across-1, list.H)
	}
	items, core := s.Items(), scene.Groups[0]
	if s.Editing {
		core = nil
	}
	rest := s.rows(items[len(core):], columns[0].W)
	pitch, below := 3, len(rest)
	if slices.ContainsFunc(items[len(core):], func(it scene.Item) bool { return !it.IsHeading() }) {
		pitch, below = 2, roomForAGroup
	}
	pitch = canvas.Clamp((list.H-below)/max(len(core), 1), 1, pitch)
	for _, it := range core {
		page.rows = append(page.rows, sliderRow{items: []scene.Item{it}, area: columns[0].Sub(0, 0, list.W, min(pitch, 2))})
		_, columns[0] = columns[0].SplitTop(pitch)
	}
	pages := s.flow(rest, columns)
	shown := slices.IndexFunc(pages, func(rows []sliderRow) bool {
		return slices.ContainsFunc(rows, func(row sliderRow) bool { return slices.Contains(row.items, s.Focus) })
	})
	rows := pages[max(shown, 0)]
	for first := len(rest) - len(rows) - 1; shown > 0 && shown == len(pages)-1; first-- { // the last page begins early enough to be full
		longer := s.flow(rest[first:], columns)
		if len(longer) > 1 {
			break
		}
		rows = longer[0]
	}
	return sliderPage{append(page.rows, rows...), len(pages)}
}

// flow gives each row its area.
func (s sliders) flow(rows []sliderRow, columns []canvas.Canvas) [][]sliderRow {
	pages, column, free := [][]sliderRow{nil}, 0, columns[0]
	for _, row := range rows {
		height, needed := 2, 2
		switch {
		case row.title != "":
			height, needed = 1, 3
		case s.Editing || row.items[0].IsHeading():
			height, needed = 1, 1
		}
		if free.H < needed {
			column = (column + 1) % len(columns)
			free = columns[column]
			if column == 0 {
				pages = append(pages, nil)
			}
		}
		row.area, free = free.SplitTop(height)
		pages[len(pages)-1] = append(pages[len(pages)-1], row)
	}
	return pages
}

// rows puts folded headings side by side, as far as the width allows.
func (s sliders) rows(items []scene.Item, width int) (rows []sliderRow) {
	isFolded := func(it scene.Item) bool { return it.IsHeading() && it.Group() != s.Group }
	used := 0
	for i, it := range items {
		if !s.Editing && !it.IsHeading() && (i == 0 || items[i-1].Group() != it.Group()) {
			rows = append(rows, sliderRow{title: it.Group()})
		}
		if i > 0 && isFolded(it) && isFolded(items[i-1]) && used+headingWidth(it) <= width {
			rows[len(rows)-1].items = append(rows[len(rows)-1].items, it)
		} else {
			rows = append(rows, sliderRow{items: []scene.Item{it}})
			used = 0
		}
		used += headingWidth(it)
	}
	return rows
}

func shortName(heading scene.Item) string {
	name, _, _ := strings.Cut(heading.Group(), " ")
	return name
}

// headingWidth includes the cursor and the sign.
func headingWidth(heading scene.Item) int { return 2 + len(shortName(heading)) }

// Sidebar draws the sliders in a box, each under its profile where there are the rows for that.
func Sidebar(sc *scene.Scene, c canvas.Canvas) {
	s := sliders{sc, profilesOf(sc)}
	s.drawBox(c, c.Fit(s.title(), c.W-4))
	page := s.layOut(listOf(c))
	for _, row := range page.rows {
		area := row.area
		if row.title != "" {
			area.Fill(1, 0, area.W-1, "─", theme.Border)
			area.Text(1, 0, row.title+" ", theme.Strong)
		}
		for _, it := range row.items {
			if it.IsHeading() && len(row.items) > 1 {
				var own canvas.Canvas
				own, area = area.SplitLeft(headingWidth(it))
				s.drawItem(own, it)
			} else {
				s.drawItem(area, it)
			}
		}
	}
	if !s.Editing && c.Unplaced == "" {
		c.Heading(s.title(), canvas.EachStyled(theme.Muted, "success, and most to gain", "success, most gain")...)
	}
	c.Key(s.caption(page.pages > 1))
	explanation := c.Sub(2, c.H-1-explainRows, c.W-4, explainRows)
	words, style := s.explain(s.Focus)
	explanation.Lines(0, c.Paragraph(words, explanation.W, style))
}

// caption gives the one thing most worth saying: where the focused slider gains, or what a mark means.
func (s sliders) caption(hasMore bool) canvas.Line {
	k := s.Focus.Key()
	gain, points := s.profiles.gainOf(k)
	switch starred := slices.ContainsFunc(s.Items(), s.starred); {
	case points != "" && !s.Focus.IsHeading():
		at, _ := s.Settings.Certain(k).With(k, gain.At) // it is one of the slider's stops
		return canvas.Styled("at "+s.Dial(at, k).Text+": "+points+" points", theme.Good)
	case s.profiles.limitingGroup != "" && !s.Editing:
		return canvas.Styled("★ "+s.profiles.limitingGroup+": matters most", theme.Good)
	case starred && s.Editing:
		return canvas.Styled("* this step's own", theme.Muted)
	case hasMore:
		return canvas.Styled("↑↓ more", theme.Muted)
	case starred:
		return canvas.Styled("* some steps differ", theme.Muted)
	}
	return nil
}
