package tui

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/bubbles/list"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A picker is a list to choose from, over the view. Typing can narrow it.
type picker struct {
	title  string
	list   list.Model
	query  textinput.Model
	typing bool // letters go to the query
}

// An entry is one thing to choose.
type entry struct {
	name, value, about string
	alias              string // another name for it
	choose             func() tea.Cmd
}

// FilterValue has the names on its first line, with a tab between, and the description on its second.
func (e entry) FilterValue() string { return e.name + "\t" + e.alias + "\n" + e.about }

func (m *Model) openPicker(title string, entries []entry, typing bool) {
	var items []list.Item
	for _, e := range entries {
		items = append(items, e)
	}
	l := list.New(items, entryRows{}, 0, 0)
	l.SetShowTitle(false)
	l.SetShowFilter(false)
	l.SetShowStatusBar(false)
	l.SetShowPagination(false)
	l.SetShowHelp(false)
	l.DisableQuitKeybindings()
	l.Filter = matchEntries
	m.private.picker = &picker{title: title, list: l, query: newInput(), typing: typing}
}

func (m *Model) pickerKey(msg tea.KeyMsg) tea.Cmd {
	p := m.private.picker
	if body, ok := m.measureBody(); ok {
		p.layOut(body)
	}
	moves := msg.Type == tea.KeyUp || msg.Type == tea.KeyDown || msg.Type == tea.KeyPgUp || msg.Type == tea.KeyPgDown
	switch key := msg.String(); {
	case key == "enter":
		return m.choosePicked()
	case key == "esc", key == "q" && !p.typing:
		m.private.picker = nil
	case key == "/" && p.query.Value() == "":
		p.typing = true
	case p.typing && !moves:
		p.narrow(msg)
	case msg.Type == tea.KeyRunes && key != "j" && key != "k":
		p.typing = true
		p.narrow(msg)
	default:
		p.list, _ = p.list.Update(msg)
	}
	return nil
}

func (p *picker) narrow(msg tea.KeyMsg) {
	p.query, _ = p.query.Update(msg)
	if query := p.query.Value(); query != p.list.FilterValue() {
		p.list.SetFilterText(query)
	}
}

func (p *picker) move(by int) {
	p.list.Select(canvas.Clamp(p.list.Index()+by, 0, len(p.list.VisibleItems())-1))
}

func (m *Model) choosePicked() tea.Cmd {
	p := m.private.picker
	chosen, ok := p.list.SelectedItem().(entry)
	if !ok {
		return nil
	}
	m.private.picker = nil
	return chosen.choose()
}

// A pickerLayout is the picker's box, divided.
type pickerLayout struct{ box, query, rows, about canvas.Canvas }

// layOut also tells the list its size, which its pages follow.
func (p *picker) layOut(body canvas.Canvas) (l pickerLayout) {
	const widest, aboutRows, mostRows = 116, 3, 30
	const frame = 1 + aboutRows + 2
	l.box = overlay(body, widest, min(len(p.list.Items()), mostRows)+frame)
	l.box, _ = l.box.SplitTop(max(len(p.list.VisibleItems()), 1) + frame) // its top holds still as the list narrows
	l.query, l.rows = l.box.Inside().SplitTop(1)
	l.rows, l.about = l.rows.SplitTop(l.rows.H - aboutRows)
	p.list.SetDelegate(newEntryRows(l.rows, p.list.Items()))
	p.list.SetSize(l.rows.W, l.rows.H)
	return l
}

// draw gives the chosen entry's description in full below the list.
func (p *picker) draw(body canvas.Canvas) {
	l := p.layOut(body)
	body.Dim()
	l.box.Clear()
	l.box.Box(p.title, true)
	if pages := p.list.Paginator; pages.TotalPages > 1 {
		l.box.Caption(theme.Muted, fmt.Sprintf("page %d/%d · PgUp PgDn", pages.Page+1, pages.TotalPages))
	}
	if p.typing {
		drawInput(l.query, "Find: ", p.query)
	} else {
		l.query.Text(0, 0, "/ narrows the list", theme.Muted)
	}
	chosen, ok := p.list.SelectedItem().(entry)
	if !ok {
		l.rows.Text(0, 0, "Nothing has those words.", theme.Warning)

		return
	}
	l.rows.Component(p.list.View())
	first, end := p.list.Paginator.GetSliceBounds(len(p.list.VisibleItems()))
	for i := first; i < end; i++ {
		l.rows.Row(i-first).Mark(canvas.OnRow, i)
	}
	l.about.Fill(0, 0, l.about.W, "─", theme.Border)
	about := body.Paragraph(chosen.about, l.about.W, theme.Plain)
	l.about.Lines(1, about[:min(len(about), l.about.H-1)])
}

// entryRows draws each entry on one row, in three columns.
type entryRows struct {
	sheet       *canvas.Sheet
	name, value int // widths
}

func newEntryRows(c canvas.Canvas, items []list.Item) entryRows {
	rows := entryRows{sheet: c.Sheet}
	for _, item := range items {
		rows.name = max(rows.name, min(c.Width(item.(entry).name), c.W*2/3))
		rows.value = max(rows.value, min(c.Width(item.(entry).value), c.W/6))
	}
	return rows
}

func (entryRows) Height() int                         { return 1 }
func (entryRows) Spacing() int                        { return 0 }
func (entryRows) Update(tea.Msg, *list.Model) tea.Cmd { return nil }

func (r entryRows) Render(w io.Writer, l list.Model, index int, item list.Item) {
	e := item.(entry)
	cursor, style := "  ", theme.Plain
	if index == l.Index() {
		cursor, style = "▸ ", theme.Title
	}
	name, value := r.sheet.Fit(e.name, r.name), r.sheet.Fit(e.value, r.value)
	gap := strings.Repeat(" ", r.name-r.sheet.Width(name)+1+r.value-r.sheet.Width(value))
	line := canvas.Line{{Text: cursor + name + gap, Style: style}, {Text: value + "  ", Style: theme.Strong}}
	about := r.sheet.Fit(e.about, max(l.Width()-r.sheet.LineWidth(line), 0))
	fmt.Fprint(w, r.sheet.Tagged(append(line, canvas.Span{Text: about, Style: theme.Muted})))
}
