package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/panel"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

func (m *Model) toggleHelp() {
	m.state.help = !m.state.help
	m.state.helpIsEvidence = false
	m.state.helpTop = 0
}

func (m *Model) helpKey(msg tea.KeyMsg) tea.Cmd {
	switch msg.String() {
	case "q":
		return m.quit()
	case "esc", "?", "enter", "!":
		m.toggleHelp()
	case "/":
		m.toggleHelp()
		return m.press(msg)
	default:
		m.scrollHelp(msg)
	}
	return nil
}

// scrollHelp takes a key or a turn of the wheel.
func (m *Model) scrollHelp(msg tea.Msg) {
	body, ok := m.measureBody()
	if !ok {
		return
	}
	_, window := m.state.layOutHelp(body)
	window.KeyMap.PageDown.SetKeys("pgdown", " ", "]", "right", "l")
	window.KeyMap.PageUp.SetKeys("pgup", "[", "left", "h")
	window, _ = window.Update(msg)
	m.state.helpTop = window.YOffset
}

// mainKeys are those that the help opens on. The finder has the rest.
var mainKeys = keys.Hints(
	"↑↓", "pick a slider or a row",
	"←→", "move it; with shift, further",
	"enter", "type a value; use a row",
	"tab", "sliders, or the view",
	"1-9", "switch view",
	"/", "find any setting or action",
	"p", "pin, to compare or present",
	"space", "present the pins",
	"u", "undo",

	"n", "trace a task, line by line",
	"s", "save a snapshot",
	"o", "open a scenario, or runs",
	"N", "describe your own agent",
	"T", "start a tour",

	"q", "quit",
)

// layOutHelp has the main keys beside the model in brief. The words follow, out of sight until it is scrolled.
func (state *State) layOutHelp(body canvas.Canvas) (box canvas.Canvas, window viewport.Model) {
	const widest, leastProse, gap = 96, 30, "   "
	if state.helpIsEvidence {
		return state.layOutEvidence(body)
	}
	width := min(body.Inside().W, widest)
	var bindings []key.Binding
	for _, b := range mainKeys {
		b.SetHelp(body.Shown(b.Help().Key), b.Help().Desc)
		bindings = append(bindings, b)
	}
	first := helpSection("Keys", keys.Help().FullHelpView([][]key.Binding{bindings}))
	later := []string{helpProse(body.Sheet, width, "More keys", aboutOtherKeys)}
	subject, about := "The model", aboutTheModel
	if state.scene.OnRuns(state.scene.Draft) {
		subject, about = "Recorded runs", aboutReplays
	}
	if beside := width - lipgloss.Width(first) - len(gap); beside >= leastProse {
		first = lipgloss.JoinHorizontal(lipgloss.Top, first, gap, helpProse(body.Sheet, beside, subject, about...))
	} else {
		later = append(later, helpProse(body.Sheet, width, subject, about...))
	}
	for _, part := range glossary {
		var lines []string
		for _, term := range part.terms {
			wrapped := body.Wrap(term.word+": "+term.meaning, width)
			wrapped[0] = theme.Title.Tagged(term.word) + strings.TrimPrefix(wrapped[0], term.word)
			lines = append(lines, wrapped...)
		}
		later = append(later, helpSection(part.title, lines...))
	}
	later = append(later, helpProse(body.Sheet, width, "What the model leaves out", leftOut...))
	return state.helpBox(body, first+"\n\n"+strings.Join(later, "\n\n"), width, lipgloss.Height(first)+1+lipgloss.Height(later[0]))
}

func helpSection(title string, lines ...string) string {
	return strings.Join(append([]string{theme.Strong.Tagged(title)}, lines...), "\n")
}

func helpProse(sheet *canvas.Sheet, width int, title string, paragraphs ...string) string {
	return helpSection(title, sheet.Wrap(sheet.Shown(strings.Join(paragraphs, " ")), width)...)
}

func (state *State) helpBox(body canvas.Canvas, content string, width, height int) (box canvas.Canvas, window viewport.Model) {
	box = overlay(body, width+4, height+2)
	window = viewport.New(box.Inside().W, box.Inside().H)
	window.SetContent(content)
	window.SetYOffset(state.helpTop)
	return box, window
}

func (state *State) drawHelp(body canvas.Canvas) {
	box, window := state.layOutHelp(body)
	body.Dim()
	box.Clear()
	title, more := "Help", "↓ the words, and what the model leaves out"
	if state.helpIsEvidence {
		title, more = "What the figures rest on", "↓ more"
	}
	box.Box(title, true).Component(window.View())
	if !window.AtBottom() {
		box.Caption(theme.Title, more)
	}
}

func (m *Model) showEvidence() {
	m.toggleHelp()
	m.state.helpIsEvidence = true
}

// layOutEvidence is the help's box, with what the figures rest on in place of the keys.
func (state *State) layOutEvidence(body canvas.Canvas) (box canvas.Canvas, window viewport.Model) {
	const widest = 90
	s, width := state.scene.Settings, min(body.Inside().W, widest)
	if state.scene.OnRuns(state.scene.Draft) {
		content := bulletList(body.Sheet, state.evidenceOfRuns(), width)
		return state.helpBox(body, content, width, lipgloss.Height(content))
	}
	inputs := answer.Inputs(s)
	if !s.Uncertain() {
		inputs.Note("None: each value is taken as certain. To give one a range, press enter on its slider and type it as 60..90.")
	}
	if means := answer.MeansOverTasks(s); means != "" {
		inputs.Note("%s", means)
	}
	limit := doc.Table{Title: "What limits success"} // the Overview may have had to cut it short
	if sentence := state.scene.Result.Limit.String(); sentence != "" {
		limit.Note("%s", sentence)
	}
	var blocks []string
	for _, section := range []doc.Table{{Title: "Warnings", Notes: answer.Warnings(s)}, inputs, limit} {
		if !section.Empty() {
			blocks = append(blocks, bulletList(body.Sheet, section, width))
		}
	}
	content := strings.Join(blocks, "\n\n")
	return state.helpBox(body, content, width, lipgloss.Height(content))
}

func (state *State) evidenceOfRuns() doc.Table {
	t := doc.Table{Title: "Warnings", Notes: panel.Warnings(&state.scene)}
	if all := state.scene.Replays; all != nil && all.Now.Result != nil {
		t.Notes = slices.Concat(t.Notes, answer.ReplayGaps(all.Project, all.Now.Result), []string{answer.ReviewBasis(all.Trials(), all.Now.Policy)})
	}
	if t.Empty() {
		t.Note("None. These figures are counted in the runs; 1 opens a model of them.")
	}
	return t
}

// bulletList writes a section of labels, values and ranges as lines of text.
func bulletList(sheet *canvas.Sheet, section doc.Table, width int) string {
	lines := []string{theme.Strong.Tagged(section.Title)}
	add := func(item string) {
		for i, line := range sheet.Wrap(sheet.Shown(item), width-2) {
			lines = append(lines, [...]string{sheet.Shown("• "), "  "}[min(i, 1)]+line)
		}
	}
	for _, row := range section.Rows {
		add(fmt.Sprintf("%s: %s (%s)", row.Cells[0], row.Cells[1], row.Cells[2]))
	}
	for _, note := range section.Notes {
		add(note)
	}
	return strings.Join(lines, "\n")
}

const aboutOtherKeys = `Esc backs out. e captions a pin, x removes it, B makes it the baseline, and Compare reorders them. In a talk, PgUp goes back and r returns to the slide. Press / and type "action" for them all. Click or drag a slider; click a view, a pin, a row or the dots.`
