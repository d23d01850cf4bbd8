package tui

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/scene"
)

// An opening is a file that is being read, or a model that is being fitted.
type opening struct {
	name     string // of the file
	progress engine.Progress
	stopped  string // the message for Esc
	stop     context.CancelFunc

	// Keys are queued during a fit. For a file they are queued until it reports progress, and work as usual from then on.
	first            *action // that asked for the fit
	held             []tea.KeyMsg
	holdsKeys, isFit bool
	awaitsResult     bool // the fit has ended, and its first result is not on screen yet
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

// holds queues a key and reports true, unless keys are not held or this one cancels. Quitting waits behind a key that saves.
func (o *opening) holds(key tea.KeyMsg) bool {
	if o == nil || !o.holdsKeys {
		return false
	}
	willSave := slices.ContainsFunc(o.held, func(held tea.KeyMsg) bool { return slices.Contains([]string{"s", "E", "y"}, held.String()) })
	quitsNow := key.String() == "q" && !willSave
	if o.progress.Stage != "" && (key.Type == tea.KeyEsc || quitsNow) {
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
	if o.first != nil {
		cmds = append(cmds, m.do(*o.first))
	}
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

// startOpening does the work in the background, and cancels any earlier opening. finish is called in Update.
// Close does not wait for it, since it writes nothing and a fit cannot be stopped at every point.
func (m *Model) startOpening(o *opening, work func(context.Context, func(engine.Progress)) (finish func() tea.Cmd)) tea.Cmd {
	m.stopOpening()
	var ctx context.Context
	ctx, o.stop = context.WithCancel(m.ctx)
	m.private.opening = o
	news := make(chan engine.Progress, 1)
	opened := func() tea.Msg {
		finish := work(ctx, func(p engine.Progress) { sendLatest(news, p) })
		return callback{m, func() tea.Cmd {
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

// sendLatest leaves only the newest progress in a channel with room for one, and never waits.
func sendLatest(news chan engine.Progress, p engine.Progress) {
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

// leaveModelViews closes all that shows or edits settings, if the newest draft has lost its model.
// Runs can arrive at any time, from a slow file or a followed one.
func (m *Model) leaveModelViews(before scene.Draft) {
	s := &m.state.scene
	if !m.next.Project.HasModel() && (before.Project.HasModel() || s.InModel) {
		m.dragging = nil
		m.private.prompt = nil
	}
	if !m.next.Project.HasModel() && s.InModel {
		m.switchTo(m.homeView())
	}
	s.InList = s.InList || m.onRuns()
}

// fitThenDo is how recorded runs come by their model: they open with none.
func (m *Model) fitThenDo(a action) tea.Cmd {
	if o := m.private.opening; o != nil {
		m.say("Wait for " + o.name + " to open, or press Esc.")
		return nil
	}
	p := m.next.Project
	o := &opening{progress: engine.Progress{Stage: "Fitting the model"}, stopped: "Stopped fitting the model.", first: &a, holdsKeys: true, isFit: true}
	return m.startOpening(o, func(ctx context.Context, tell func(engine.Progress)) func() tea.Cmd {
		_, err := p.Fit(ctx, tell)
		return func() tea.Cmd {
			now := m.next.Project // followed runs may have grown meanwhile
			if err != nil {
				m.complain(err)
			} else if now.Current() != nil {
				fitted := m.next.Rebase(now.Opening(now.Place()))
				fitted.Refits = m.next.Refits // the first model replaces none
				m.edit(fitted)
				m.state.scene.FocusOnEffective(m.next.Settings)
			}
			if m.next.Project.HasModel() {
				// Keys read the result on screen, which is still that of the default settings.
				rest := *o
				rest.awaitsResult = true
				m.private.opening = &rest
			}
			o.first, o.held = nil, nil
			return m.finishFit()
		}
	})
}

// finishFit replays the queued keys once the fitted model's result is on screen.
func (m *Model) finishFit() tea.Cmd {
	o := m.private.opening
	if o == nil || !o.awaitsResult || m.waiting() {
		return nil
	}
	m.stopOpening()
	return m.pressHeld(o)
}
