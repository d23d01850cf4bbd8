package tui

import (
	"fmt"
	"sync"

	"github.com/charmbracelet/bubbles/key"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/internal/terminal"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/theme"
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
	state.fitTo(s.display)
	for _, k := range footerKeys {
		s.hints = append(s.hints, keys.Hints(k[0], k[1])...)
	}
	return s.draw().text
}

func (s screen) draw() *frame {
	c := canvas.New(s.display.width, s.display.height, s.display.ASCII)
	c.Profile = s.display.Profile
	switch {
	case s.display.isTooSmall():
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
