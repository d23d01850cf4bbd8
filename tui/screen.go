package tui

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/charmbracelet/bubbles/key"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/terminal"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/panel"
	"github.com/agentodds/agentodds/tui/internal/theme"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// display is the terminal that a frame is for.
type display struct {
	Look
	width, height int
	detected      theme.Background
}

func (d *display) learn(b terminal.Background) {
	d.detected = theme.Dark
	if b.Light {
		d.detected = theme.Light
	}
}

// themes are few, constant, and slow enough to build that they are shared.
var themes sync.Map

func (d display) theme(contrast bool) *theme.Theme {
	type choice struct {
		profile    termenv.Profile
		background theme.Background
		contrast   bool
	}
	c := choice{d.Profile, d.detected, contrast}
	switch d.Theme {
	case "dark":
		c.background = theme.Dark
	case "light":
		c.background = theme.Light
	}
	t, ok := themes.Load(c)
	if !ok {
		t, _ = themes.LoadOrStore(c, theme.New(c.profile, c.background, c.contrast))
	}
	return t.(*theme.Theme)
}

// A frame is a drawn screen.
type frame struct {
	text    string
	targets []canvas.Target
	clipped []string
}

// A screen draws one frame.
type screen struct {
	*State
	private *private
	display display
	hints   []key.Binding // in place of the usual ones
}

// Draw renders a state for someone who only watches it. The badge and the keys
// (each a key and what it does) go in the footer.
func Draw(state State, look Look, width, height int, badge string, footerKeys ...[2]string) string {
	s := screen{State: &state, private: &private{badge: badge}, display: display{Look: look, width: width, height: height}, hints: []key.Binding{}}
	for _, k := range footerKeys {
		s.hints = append(s.hints, keys.Hints(k[0], k[1])...)
	}
	return s.draw().text
}

func (s screen) draw() *frame {
	c := canvas.New(s.display.width, s.display.height, s.display.ASCII)
	c.Colours = s.display.Profile < termenv.ANSI
	switch {
	case tooSmall(c):
		notice := fmt.Sprintf("The window is too small: %d×%d. It needs %d×%d.", c.W, c.H, leastWidth, leastHeight)
		c.Lines(0, c.Paragraph(notice, c.W, theme.Strong))
	case s.scene.Result != nil:
		s.drawAll(c)
	}
	return &frame{text: c.Render(s.display.theme(s.scene.Contrast)), targets: c.Targets, clipped: c.Clipped}
}

func (s screen) drawAll(c canvas.Canvas) {
	header, body, footer := splitScreen(c)
	body.Mark(canvas.OnBody, 0)
	s.drawHeader(header)
	s.layOut(body).Draw()
	switch {
	case s.private.picker != nil:
		s.private.picker.draw(body)
	case s.help:
		s.drawHelp(body)
	}
	s.drawFooter(c, footer)
}

// Layout follows from the state and the size alone, and draws nothing. Keys
// find their bounds by it, so they never act on a frame that is out of date.

const (
	leastWidth, leastHeight = 60, 20
	sidebarFrom             = 116 // narrower, a view gets a strip of sliders
)

func tooSmall(c canvas.Canvas) bool { return c.W < leastWidth || c.H < leastHeight }

func splitScreen(c canvas.Canvas) (header, body, footer canvas.Canvas) {
	header, rest := c.SplitTop(1)
	body, footer = rest.SplitTop(rest.H - 1)
	return header, body, footer
}

// A viewFrame is the slide and the sliders, and the room that they leave.
type viewFrame struct {
	room   canvas.Canvas
	panels []func()
}

func (state *State) frame(body canvas.Canvas) viewFrame {
	warning, body := state.splitWarning(body)
	s, f := &state.scene, viewFrame{body, []func(){warning}}
	if s.Tour != nil {
		slide := panel.LayOutSlide(s, body)
		f = viewFrame{slide.Below, append(f.panels, slide.Draw)}
	}
	var sliders canvas.Canvas
	widener, widens := state.views.Current().(view.Widener)
	switch own := state.views.Current().About().SidebarFrom; {
	case !s.Project.HasModel(), s.ShowsAllPanels() && own > 0 && body.W >= own:
	case s.ShowsAllPanels() && body.W >= sidebarFrom && (!widens || !widener.IsWide(s)):
		sliders, f.room = panel.SplitSidebar(f.room)
		f.panels = append(f.panels, func() { panel.Sidebar(s, sliders, panel.Outcome, panel.Observed) })
	default:
		f.room, sliders = panel.SplitStrip(s, f.room)
		f.panels = append(f.panels, func() { panel.Strip(s, sliders) })
	}
	return f
}

// overlay is the place of a box over the view: in the middle, and towards the top.
func overlay(body canvas.Canvas, width, height int) canvas.Canvas {
	if width > body.W-8 { // no sliver of the view beside it
		width = body.W
	}
	return body.Sub((body.W-width)/2, max(body.H-height, 0)/3, width, height)
}

// layOut lays out the open view in its frame.
func (state *State) layOut(body canvas.Canvas) view.Layout {
	f := state.frame(body)
	layout := state.views.Current().LayOut(&state.scene, f.room)
	f.panels = append(f.panels, layout.Draw)
	layout.Draw = func() {
		for _, draw := range f.panels {
			draw()
		}
	}
	return layout
}

// measureBody returns a body with no cells, unless there is nothing to lay out.
func (m *Model) measureBody() (body canvas.Canvas, ok bool) {
	c := canvas.Measure(m.display.width, m.display.height, m.display.ASCII)
	_, body, _ = splitScreen(c)
	return body, !tooSmall(c) && m.state.scene.Result != nil
}

func (m *Model) layout() view.Layout {
	body, ok := m.measureBody()
	if !ok {
		return view.Layout{}
	}
	return m.state.layOut(body)
}

func (s screen) drawHeader(c canvas.Canvas) {
	name := s.scene.Project.Name
	if s.scene.Tour != nil {
		name = s.scene.Tour.Name
	}
	var titles []string
	for _, v := range s.views.All {
		titles = append(titles, v.About().Title)
	}
	drawHeader(c, name, titles, s.views.Open)
}

// drawHeader always has every view's digit. As room runs out it drops the
// tabs' padding, the product's name, and then the titles of the closed views.
// A name that is too long beside the titles is left for the sliders to show.
func drawHeader(c canvas.Canvas, name string, titles []string, open int) {
	const product = "agentodds"
	title := canvas.Line{{Text: product, Style: theme.Title}, {Text: " · ", Style: theme.Muted}, {Text: name}}
	var tabs []canvas.Line
	width := 0
	for _, form := range []tabForm{paddedTabs, tightTabs, digitsAlone} {
		tabs, width = nil, 0
		for i, title := range titles {
			tabs = append(tabs, form.tab(i+1, title, i == open))
			width += c.LineWidth(tabs[i])
		}
		if room := c.W - width; room-2 >= c.LineWidth(title) || form != paddedTabs && room-1 >= len(product) {
			break
		}
	}
	left, bar := c.SplitLeft(c.W - width)
	switch {
	case c.LineWidth(title) <= left.W-2:
	case c.Width(name) < left.W:
		title = canvas.Styled(name, theme.Title)
	default:
		title = title[:1]
		c.Unplaced = name
	}
	left.Line(min(left.W-c.LineWidth(title)-1, 1), 0, title)
	x := 0
	for i, tab := range tabs {
		bar.Sub(x, 0, c.LineWidth(tab), 1).Mark(canvas.OnTab, i)
		x = bar.Line(x, 0, tab)
	}
}

type tabForm int

const (
	paddedTabs tabForm = iota
	tightTabs
	digitsAlone
)

func (form tabForm) tab(digit int, title string, open bool) canvas.Line {
	tab := canvas.Line{{Text: fmt.Sprint(digit), Style: theme.Title}, {Text: " " + title, Style: theme.Muted}}
	if form == digitsAlone && !open {
		tab[1].Text = ""
	}
	if form == paddedTabs {
		tab[0].Text = " " + tab[0].Text
		tab[1].Text += " "
	}
	if open {
		tab = canvas.Styled(tab[0].Text+tab[1].Text, theme.Selected)
	}
	if form != paddedTabs && digit > 1 {
		tab = append(canvas.Line{{Text: " "}}, tab...)
	}
	return tab
}

// keyHints lists the keys of the moment, the most needed first.
func (s screen) keyHints() []key.Binding {
	all := keys.Hints("↑↓", "pick", "←→", "adjust", "enter", s.enterHint())
	about := s.views.Current().About()
	switch {
	case s.hints != nil:
		return s.hints
	case s.private.picker != nil:
		return keys.Hints("↑↓", "pick", "enter", "go there", "esc", "close")
	case s.help:
		return keys.Hints("↑↓", "scroll", "space", "more", "esc", "close", "q", "quit")
	case s.scene.Editing:
		all = append(all, keys.Hints("esc", "done", "/", "find", "d", "like other steps")...)
	case s.scene.Tour != nil:
		all = keys.Hints("space", "next", "PgUp", "back", "←→", "adjust", "r", "reset", "esc", "leave", "z", "zoom", "c", "contrast")
	case s.scene.InList:
		movesNoSlider := func(hint key.Binding) bool { return hint.Help().Desc == "adjust" && !s.scene.Project.HasModel() }
		all = slices.DeleteFunc(slices.Clone(about.ListHints), movesNoSlider)
	case about.HasRows:
		all = append(all, keys.Hints("tab", "list")...)
	}
	for _, h := range keys.Hints("/", "find", "p", "pin", "s", "save", "u", "undo", "E", "report", "r", "reset", "o", "open", "T", "tours", "z", "zoom", "?", "help", "q", "quit") {
		if !slices.ContainsFunc(all, func(other key.Binding) bool { return other.Help().Key == h.Help().Key }) {
			all = append(all, h)
		}
	}
	return all
}

func (s screen) enterHint() string {
	switch {
	case s.scene.Focus.IsHeading():
		return "fold"
	case s.scene.Cycles(s.scene.Focus):
		return "change"
	}
	return "type"
}

// drawFooter shows the prompt or the keys. A notice takes the place of the
// keys, and grows upward over the view if it is long.
func (s screen) drawFooter(whole, footer canvas.Canvas) {
	const mostNoticeLines = 4
	n := cmp.Or(s.private.status, s.private.opening.notice(), s.private.problem)
	style, bottom := theme.Good, whole.H
	if n.bad {
		style = theme.Bad
		n.text = "✗ " + n.text
	}
	if s.private.prompt != nil {
		s.private.prompt.draw(footer)
		bottom--
	} else if n.text == "" {
		s.drawHints(footer)
	}
	lines := whole.Paragraph(n.text, whole.W-2, style)
	lines = lines[:min(len(lines), mostNoticeLines)]
	area := whole.Sub(0, bottom-len(lines), whole.W, len(lines))
	area.Clear()
	area.Sub(1, 0, area.W, area.H).Lines(0, lines)
}

// drawHints drops the least needed keys until the rest fit. The last two stay.
func (s screen) drawHints(c canvas.Canvas) {
	const progressWidth = 28
	if underWay := s.progress(); underWay.Stage != "" {
		var corner canvas.Canvas
		c, corner = c.SplitLeft(c.W - progressWidth - 1)
		chart.Progress(corner.Sub(1, 0, progressWidth-1, 1), underWay)
	} else if badge := cmp.Or(s.private.badge, s.scene.Project.Status().Badge); badge != "" {
		c.Right(c.W, 0, " "+badge+" ", theme.Selected)
		c, _ = c.SplitLeft(c.W - c.Width(badge) - 2)
	}
	help, hints := keys.Help(), s.keyHints()
	width := func() (columns int) {
		for _, h := range hints {
			columns += c.Width(h.Help().Key + " " + h.Help().Desc + help.ShortSeparator)
		}
		return columns - len(help.ShortSeparator)
	}
	for len(hints) > 2 && width() > c.W-1 {
		hints = slices.Delete(hints, len(hints)-3, len(hints)-2)
	}
	c.Sub(1, 0, c.W, 1).Component(help.ShortHelpView(hints))
}

// progress is that of long work, in a word that fits the footer. It is zero if none is under way.
func (s screen) progress() engine.Progress {
	r := s.scene.Result
	switch tasks := s.scene.Settings.Get(engine.TaskCount); {
	case r.Progress.Stage == engine.Waiting:
		return r.Progress
	case !r.Done && float64(r.Simulated.Tasks) < tasks && r.Figures.Load() == nil:
		return engine.Progress{Stage: "simulating", Fraction: float64(r.Simulated.Tasks) / tasks}
	case r.Progress.Fraction > 0:
		return engine.Progress{Stage: "working", Fraction: r.Progress.Fraction}
	}
	return engine.Progress{}
}
