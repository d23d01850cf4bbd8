package tui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/terminal"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/theme"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// measuring is the screen of a measurement that is under way. It only watches.
type measuring struct {
	display
	view.Measurement
	table         string
	poll          func() *measure.Measurement
	interrupt     func()
	isInterrupted bool
}

type pollTime time.Time

// NewMeasuring shows what poll returns, ten times a second, until its program is ended. The keys that quit call interrupt.
func NewMeasuring(look Look, table string, commands []string, poll func() *measure.Measurement, interrupt func()) tea.Model {
	m := &measuring{display: display{Look: look}, table: text.Clean(table), poll: poll, interrupt: interrupt}
	m.Measurement = view.Measurement{Measurement: poll(), Commands: commands}
	return m
}

func (m *measuring) Init() tea.Cmd {
	return tea.Tick(100*time.Millisecond, func(now time.Time) tea.Msg { return pollTime(now) })
}

func (m *measuring) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case terminal.Background:
		m.learn(msg)
	case tea.KeyMsg:
		if msg.Type == tea.KeyCtrlC || msg.String() == "q" {
			m.isInterrupted = true
			m.interrupt()
		}
	case pollTime:
		m.Measurement.Measurement = m.poll()
		m.Now = time.Time(msg)
		return m, m.Init()
	}
	return m, nil
}

func (m *measuring) View() string {
	c := canvas.New(m.width, m.height, m.ASCII)
	c.Profile = m.Profile
	if m.isTooSmall() {
		c.Lines(0, c.Paragraph(answer.MeasuredProgress(m.Measurement.Measurement), c.W, theme.Plain))
	} else {
		header, body, footer := splitScreen(c)
		drawHeader(header, m.table+" · "+answer.MeasuredSubject(m.Plan), nil)
		m.Draw(body)
		m.drawFooter(footer.Sub(1, 0, c.W-2, 1))
	}
	return c.Render(m.theme(m.Theme == "contrast"))
}

func (m *measuring) drawFooter(c canvas.Canvas) {
	if m.isInterrupted {
		c.Text(0, 0, "Ending the commands…", theme.Warning)
		return
	}
	hint, rest := c.SplitLeft(len("q stop   "))
	hint.Component(keys.Help().ShortHelpView(keys.Hints("q", "stop")))
	rest.Right(rest.W, 0, rest.Fit(m.UnderWay(), rest.W), theme.Muted)
}
