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
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/keys"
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

// layOutHelp sets the sections in as many columns as fit, in a box no higher than they are.
func (state *State) layOutHelp(body canvas.Canvas) (box canvas.Canvas, window viewport.Model) {
	const leastColumn, mostColumns, widestColumn, gap = 36, 4, 44, 3
	if state.helpIsEvidence {
		return state.layOutEvidence(body)
	}
	room := body.Inside()
	across := canvas.Clamp((room.W+gap)/(leastColumn+gap), 1, mostColumns)
	width := (room.W+gap)/across - gap
	if across > 1 {
		width = min(width, widestColumn)
	}
	sections := helpSections(body.Sheet, width, keyGroups(state.views))
	var bands []string
	pack := func(height int) [][]string { // a blank row follows each section but a column's last
		return card.Pack(sections, height+1, func(section string) int { return lipgloss.Height(section) + 1 })
	}
	height := room.H
	for len(pack(height-1)) <= across { // evens out the columns, where one band holds them
		height--
	}
	for band := range slices.Chunk(pack(height), across) {
		var columns []string
		for _, column := range band {
			columns = append(columns, strings.Join(column, "\n\n"), strings.Repeat(" ", width+gap-lipgloss.Width(strings.Join(column, "\n"))))
		}
		bands = append(bands, lipgloss.JoinHorizontal(lipgloss.Top, columns[:len(columns)-1]...))
	}
	return state.helpBox(body, strings.Join(bands, "\n\n"))
}

func (state *State) helpBox(body canvas.Canvas, content string) (box canvas.Canvas, window viewport.Model) {
	box = overlay(body, lipgloss.Width(content)+4, lipgloss.Height(content)+2)
	window = viewport.New(box.Inside().W, box.Inside().H)
	window.SetContent(content)
	window.SetYOffset(state.helpTop)
	return box, window
}

func (state *State) drawHelp(body canvas.Canvas) {
	box, window := state.layOutHelp(body)
	body.Dim()
	box.Clear()
	title, more := "Help", "↓ more keys, words and the model"
	if state.helpIsEvidence {
		title, more = "What the figures rest on", "↓ more"
	}
	box.Box(title, true).Component(window.View())
	if !window.AtBottom() {
		box.Caption(theme.Title, more)
	}
}

// helpSections are blocks of text in the theme's tags, the most needed first.
func helpSections(sheet *canvas.Sheet, width int, groups []keyGroup) []string {
	const keyWidth, firstGroups = 9, 4
	section := func(title string, lines ...string) string {
		return strings.Join(append([]string{theme.Strong.Tagged(title)}, lines...), "\n")
	}
	prose := func(title string, paragraphs ...string) string {
		return section(title, sheet.Wrap(sheet.Shown(strings.Join(paragraphs, " ")), width)...)
	}
	var keyed []string
	for _, group := range groups {
		var bindings []key.Binding
		for _, b := range group.Bindings {
			b.SetHelp(fmt.Sprintf("%-*s", keyWidth, sheet.Shown(b.Help().Key)), sheet.Shown(b.Help().Desc))
			bindings = append(bindings, b.Binding)
		}
		keyed = append(keyed, section(group.Title, keys.Help().FullHelpView([][]key.Binding{bindings})))
	}
	var words []string
	for _, part := range glossary {
		var lines []string
		for _, term := range part.terms {
			wrapped := sheet.Wrap(term.word+": "+term.meaning, width)
			wrapped[0] = theme.Title.Tagged(term.word) + strings.TrimPrefix(wrapped[0], term.word)
			lines = append(lines, wrapped...)
		}
		words = append(words, section(part.title, lines...))
	}
	return slices.Concat(
		keyed[:firstGroups], words, keyed[firstGroups:],
		[]string{prose("The model", aboutTheModel...), prose("The mouse", aboutTheMouse), prose("What the model leaves out", leftOut...)})
}

func (m *Model) showEvidence() {
	m.toggleHelp()
	m.state.helpIsEvidence = true
}

// splitWarning takes a row for the first of the warnings, if there are any.
func (state *State) splitWarning(body canvas.Canvas) (draw func(), rest canvas.Canvas) {
	warnings := answer.Warnings(state.scene.Settings)
	if len(warnings) == 0 {
		return func() {}, body
	}
	row, rest := body.SplitTop(1)
	return func() {
		row = row.Sub(1, 0, row.W-2, 1)
		hint := canvas.Line{{Text: "  " + numfmt.Plural(len(warnings), "warning", "warnings") + ": press ", Style: theme.Muted}, {Text: "!", Style: theme.Title}}
		words, corner := row.SplitLeft(row.W - row.LineWidth(hint))
		lines := words.Wrap(text.Shorten(warnings[0], 2*row.W), words.W-words.Width(" …"))
		if len(lines) > 1 {
			lines[0] += " …"
		}
		words.Text(0, 0, strings.Join(lines[:min(len(lines), 1)], ""), theme.Warning)
		corner.Line(0, 0, hint)
	}, rest
}

// layOutEvidence is the help's box, with what the figures rest on in place of the keys.
func (state *State) layOutEvidence(body canvas.Canvas) (box canvas.Canvas, window viewport.Model) {
	const widest = 90
	s, width := state.scene.Settings, min(body.Inside().W, widest)
	inputs := answer.Inputs(s)
	if !s.Uncertain() {
		inputs.Note("None: each value is taken as certain. To give one a range, press enter on its slider and type it as 60..90.")
	}
	if means := answer.MeansOverTasks(s); means != "" {
		inputs.Note("%s", means)
	}
	if !state.scene.Project.HasModel() {
		inputs.Notes = []string{"No model has been fitted yet. Tab fits one."}
	}
	var blocks []string
	for _, section := range []doc.Table{{Title: "Warnings", Notes: answer.Warnings(s)}, inputs} {
		if !section.Empty() {
			blocks = append(blocks, bulletList(body.Sheet, section, width))
		}
	}
	return state.helpBox(body, lipgloss.NewStyle().Width(width).Render(strings.Join(blocks, "\n\n")))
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

var aboutTheModel = []string{
	"A task is a chain of steps that must all be right. A detector flags some failed attempts, and those are tried again.",
	"A missed failure is passed on: the task finishes silently wrong. With nothing left to try, a task restarts, and in the end gives up.",
	"Exact figures come from a formula, and a seeded simulation checks them.",
	"The tasks are synthetic, and no agent is called. The numbers are for reasoning, and are no forecast.",
}

const aboutTheMouse = "Click or drag a slider, or turn the wheel over it. Click a view, a group, a row or a step."

var leftOut = []string{
	"Tasks compete only under load, so only there does jitter show its worth. An outage ends with the visit: a restart outlasts it.",
	"The detector is as good on shared causes as on any failure; real checkers share blind spots.",
	"Each review is a fresh draw, and branches fail independently but for the shared cause.",
	"Undos are free and never fail.",
}

type term struct{ word, meaning string }

var glossary = []struct {
	title string
	terms []term
}{
	{"Words: failure and recovery", []term{
		{"Detector recall", "the share of failures that your checks catch. It is not about retrieval."},
		{"Silently wrong", "finished, with a failure that nobody caught."},
		{"Shared cause", "a failure that comes back on every retry."},
		{"Recovery action", "a retry, a fallback (a backup tool), a replan or a restart. Files say hop, or rung."},
		{"Checkpoint", "where a restart resumes."},
		{"Review", "a look back over all since the last checkpoint. It can catch what the detector missed."},
		{"Quorum", "how many of a step's branches, or copies run at once, are enough."},
		{"Critical path", "the steps at which any delay delays the task."},
		{"Triage", "picking the action by the kind of failure."},
		{"Fail fast", "stops a lost task, so that no later step runs in vain."},
		{"Write", "a step that changes something outside, such as a payment."},
		{"Keyed, read-back", "a write that carries an id, or looks first, and so happens once."},
		{"Blind write", "one that does neither, so a retry can repeat it."},
		{"Orphaned write", "one left by a task that gave up."},
	}},
	{"Words: load", []term{
		{"Call", "what an attempt sends to the provider, which may refuse it."},
		{"Call retry", "the client library sends a refused call again, beneath the agent's own retries."},
		{"Retry budget", "call retries that all tasks earn together, by calls that are accepted."},
		{"Circuit", "a circuit breaker: after many refusals in a row, no task calls for a while."},
		{"Storm", "the provider is up, and retries keep it refusing."},
		{"Run", "all the tasks, from an idle start. Intervals come from repeating it."},
	}},
	{"Words: figures", []term{
		{"Exact", "from a formula, and so only as good as the settings."},
		{"Range", "where a figure lies, 19 times in 20, if some inputs are uncertain. Type one as 60..90."},
		{"Draw", "one plausible set of those inputs."},
		{"Points", "80% to 85% is 5 points."},
		{"Noise", "a difference that chance in the simulation could have made."},
		{"Losses", "what you set a wrong or given-up task to cost."},
		{"Pin", "kept settings, to compare with."},
		{"Lever", "one change worth trying."},
		{"Policy", "how many of each recovery action, and in which order."},
		{"p95", "19 tasks in 20 stay within it."},
		{"pass^k", "k runs of a task all succeed."},
		{"pass@k", "at least one of them does."},
	}},
	{"Words: recorded runs", []term{
		{"Trial", "one of several runs of a task."},
		{"Finding", "something counted in the runs. No slider changes it."},
		{"Association", "two things go together; one need not cause the other."},
		{"Undecided", "chance could have made the difference. It does not mean equal."},
		{"p", "how often chance alone makes a difference so large."},
	}},
}
