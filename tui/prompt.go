package tui

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A notice is a message above the footer.
type notice struct {
	text string
	bad  bool
}

// say shows a message, unless an error is already showing.
func (m *Model) say(message string) {
	if !m.private.status.bad {
		m.private.status = notice{text: text.Clean(message)}
	}
}

func (m *Model) complain(err error) { m.private.status = notice{text.Clean(err.Error()), true} }

// A prompt asks for a line of text. It stays open if the answer is refused.
type prompt struct {
	question string
	input    textinput.Model
	answer   func(typed string) error
	then     tea.Cmd // set by answer, if there is more to do
	// takesEmpty gives an empty line to answer. Otherwise that closes the prompt.
	takesEmpty bool
}

// How many characters can be typed.
const shortAnswer, longAnswer = 40, 2000

func newInput() textinput.Model {
	input := textinput.New()
	input.CharLimit = shortAnswer
	input.KeyMap.Paste.SetEnabled(false) // it would read the server's clipboard
	input.Cursor.SetMode(cursor.CursorStatic)
	input.Focus()
	return input
}

func (m *Model) ask(question string, answer func(typed string) error) *prompt {
	m.private.prompt = &prompt{question: question, input: newInput(), answer: answer}
	return m.private.prompt
}

func (m *Model) promptKey(msg tea.KeyMsg) tea.Cmd {
	p := m.private.prompt
	typed := strings.TrimSpace(text.Clean(p.input.Value()))
	switch {
	case msg.Type == tea.KeyEsc, msg.Type == tea.KeyEnter && typed == "" && !p.takesEmpty:
		m.private.prompt = nil
	case msg.Type == tea.KeyEnter:
		if err := p.answer(typed); err != nil {
			m.complain(err)
			return nil
		}
		m.private.prompt = nil
		return p.then
	default:
		p.input, _ = p.input.Update(msg)
	}
	return nil
}

// paste adds text to the open prompt or finder, and does nothing without one.
func (m *Model) paste(pasted string) {
	msg := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text.OneLine(pasted)), Paste: true}
	switch p, picker := m.private.prompt, m.private.picker; {
	case p != nil:
		m.private.status = notice{}
		p.input, _ = p.input.Update(msg)
	case picker != nil && picker.typing:
		picker.narrow(msg)
	}
}

func (p *prompt) draw(c canvas.Canvas) {
	_, c = c.SplitLeft(1)
	x := drawInput(c, p.question+": ", p.input)
	if hint := "enter accept  esc cancel"; x+len(hint)+2 < c.W {
		c.Right(c.W-1, 0, hint, theme.Muted)
	}
}

// drawInput scrolls to keep the cursor in sight, and returns the column after the text.
func drawInput(c canvas.Canvas, label string, input textinput.Model) int {
	typed := []rune(text.Clean(input.Value()) + " ")
	at := min(input.Position(), len(typed)-1)
	before, cursor := c.Shown(string(typed[:at])), string(typed[at])
	room := max(c.W-c.Width(label+cursor), 0)
	if over := c.Width(before) - room; over > 0 {
		before = ansi.TruncateLeft(before, over+c.Width("…")+1, c.Shown("…"))
	}
	after := c.Fit(string(typed[at+1:]), max(room-c.Width(before), 0))
	return c.Line(0, 0, canvas.Line{{Text: label, Style: theme.Title}, {Text: before}, {Text: cursor, Style: theme.Selected}, {Text: after}})
}
