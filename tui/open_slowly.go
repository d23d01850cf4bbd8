package tui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/runs/load"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// An opening is a file of runs that is being read and fitted. The dashboard stays in use meanwhile.
type opening struct {
	name, progress string
	stop           context.CancelFunc
}

func (o *opening) notice() notice {
	if o == nil {
		return notice{}
	}
	return notice{text: text.Clean("Opening " + o.name + ". " + o.progress + "… Esc stops it.")}
}

func (m *Model) stopOpening() {
	if o := m.private.opening; o != nil {
		o.stop()
		m.private.opening = nil
	}
}

func (m *Model) openSlowly(name string, slow load.Slow) tea.Cmd {
	ctx, stop := context.WithCancel(m.ctx)
	o := &opening{name: name, progress: "Reading", stop: stop}
	m.private.opening = o
	before, news := m.next, make(chan string, 1)
	// Close does not wait for it, since it writes nothing and a fit cannot be stopped at every point.
	opened := func() tea.Msg {
		sc, err := slow.Open(ctx, func(words string) { replace(news, words) })
		sc = afterPinnedRuns(before, sc)
		return later{m, func() tea.Cmd {
			if m.private.opening == o {
				m.finishOpening(name, sc, err)
			}
			return nil
		}}
	}
	return tea.Batch(opened, m.awaitProgress(ctx, o, news))
}

// replace leaves only the newest words in a channel with room for one, and never waits.
func replace(news chan string, words string) {
	select {
	case <-news:
	default:
	}
	select {
	case news <- words:
	default:
	}
}

func (m *Model) awaitProgress(ctx context.Context, o *opening, news <-chan string) tea.Cmd {
	return m.inBackground(func() func() tea.Cmd {
		select {
		case <-ctx.Done():
			return func() tea.Cmd { return nil }
		case words := <-news:
			return func() tea.Cmd {
				o.progress = words
				return m.awaitProgress(ctx, o, news)
			}
		}
	})
}

// finishOpening watches no file: runs bring their own feed.
func (m *Model) finishOpening(name string, sc scenarios.Scenario, err error) {
	m.stopOpening()
	if err != nil {
		m.complain(err)
		return
	}
	m.watch(nil)
	m.show(name, sc)
}
