package tui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
)

// An opening is a file that is being read, or a model that is being fitted.
type opening struct {
	name     string // of the file
	progress engine.Progress
	stopped  string // the message for Esc
	stop     context.CancelFunc

	// Keys wait for a fit, and for a file until it proves slow. Then the dashboard is in use meanwhile.
	held             []tea.KeyMsg
	holdsKeys, isFit bool
}

func (o *opening) notice() notice {
	switch {
	case o == nil || o.progress.Stage == "":
		return notice{}
	case o.isFit:
		return notice{text: o.progress.String() + " Esc stops it."}
	}
	return notice{text: text.Clean(o.name + ": " + o.progress.String() + " (Esc stops it)")}
}

// holds keeps a key for later, unless it is one that stops the wait.
func (o *opening) holds(key tea.KeyMsg) bool {
	if o == nil || !o.holdsKeys || o.progress.Stage != "" && (key.Type == tea.KeyEsc || key.String() == "q") {
		return false
	}
	o.held = append(o.held, key)
	return true
}

func (m *Model) pressHeld(o *opening) tea.Cmd {
	keys := o.held
	o.held = nil
	o.holdsKeys = false
	var cmds []tea.Cmd
	for _, key := range keys {
		cmds = append(cmds, m.press(key))
	}
	return tea.Batch(cmds...)
}

func (m *Model) stopOpening() {
	if o := m.private.opening; o != nil {
		o.stop()
		m.private.opening = nil
	}
}

// startOpening does the work in the background, in place of any other. What it returns is called in Update.
// Close does not wait for it, since it writes nothing and a fit cannot be stopped at every point.
func (m *Model) startOpening(o *opening, work func(context.Context, func(engine.Progress)) (finish func() tea.Cmd)) tea.Cmd {
	m.stopOpening()
	var ctx context.Context
	ctx, o.stop = context.WithCancel(m.ctx)
	m.private.opening = o
	news := make(chan engine.Progress, 1)
	opened := func() tea.Msg {
		finish := work(ctx, func(p engine.Progress) { replace(news, p) })
		return later{m, func() tea.Cmd {
			if m.private.opening != o {
				return nil
			}
			m.stopOpening()
			cmd := finish()
			return tea.Batch(cmd, m.pressHeld(o))
		}}
	}
	return tea.Batch(opened, m.awaitProgress(ctx, o, news))
}

// replace leaves only the newest progress in a channel with room for one, and never waits.
func replace(news chan engine.Progress, p engine.Progress) {
	select {
	case <-news:
	default:
	}
	select {
	case news <- p:
	default:
	}
}

func (m *Model) awaitProgress(ctx context.Context, o *opening, news <-chan engine.Progress) tea.Cmd {
	return m.inBackground(func() func() tea.Cmd {
		select {
		case <-ctx.Done():
			return func() tea.Cmd { return nil }
		case p := <-news:
			return func() tea.Cmd {
				o.progress = p
				if o.isFit || m.private.opening != o {
					return m.awaitProgress(ctx, o, news)
				}
				return tea.Batch(m.pressHeld(o), m.awaitProgress(ctx, o, news))
			}
		}
	})
}
