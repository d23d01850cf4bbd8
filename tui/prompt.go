package tui

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A notice is a message above the footer.
type notice struct {
	text string
	bad  bool
}

// say keeps a complaint that is already showing.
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
}

func (m *Model) ask(question string, answer func(typed string) error) {
	input := textinput.New()
	input.CharLimit = 40
	input.KeyMap.Paste.SetEnabled(false) // it would read the server's clipboard
	input.Cursor.SetMode(cursor.CursorStatic)
	input.Focus()
	m.private.prompt = &prompt{question: question, input: input, answer: answer}
}

func (m *Model) promptKey(msg tea.KeyMsg) tea.Cmd {
	p := m.private.prompt
	typed := strings.TrimSpace(text.Clean(p.input.Value()))
	switch {
	case msg.Type == tea.KeyEsc, msg.Type == tea.KeyEnter && typed == "":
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

// paste adds text to the open prompt, and does nothing without one.
func (m *Model) paste(pasted string) {
	if p := m.private.prompt; p != nil {
		m.private.status = notice{}
		p.input, _ = p.input.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text.OneLine(pasted)), Paste: true})
	}
}

func (p *prompt) draw(c canvas.Canvas) {
	typed := []rune(text.Clean(p.input.Value()) + " ")
	at := min(p.input.Position(), len(typed)-1)
	x := c.Line(1, 0, canvas.Line{
		{Text: p.question + ": ", Style: theme.Title},
		{Text: string(typed[:at])}, {Text: string(typed[at]), Style: theme.Selected}, {Text: string(typed[at+1:])},
	})
	if hint := "enter accept  esc cancel"; x+len(hint)+2 < c.W {
		c.Right(c.W-1, 0, hint, theme.Muted)
	}
}
