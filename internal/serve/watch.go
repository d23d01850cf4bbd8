package serve

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/terminal"
	"github.com/agentodds/agentodds/tui"
)

func (s *session) watch(ctx context.Context) error {
	release, err := s.seats.take("watchers", s.limits.watchers)
	if err != nil {
		return err
	}
	defer release()
	s.room.change(func(next *scene) { next.watchers++ })
	defer s.room.change(func(next *scene) { next.watchers-- })
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w := &watcher{session: s, ctx: ctx, scene: s.room.now(), viewpoint: viewpoint{look: s.look(), guest: s.key == ""}}
	defer w.stepBack()
	return s.show(ctx, w)
}

// A watcher shows the room's frames, or a private copy of the dashboard.
type watcher struct {
	*session
	viewpoint
	ctx     context.Context
	scene   *scene
	refusal string // why the last step out failed

	copy     *tui.Model
	freeSeat func()
}

// backToTheRoom is the message for Esc in a private copy.
type backToTheRoom struct{}

func (w *watcher) Init() tea.Cmd { return w.awaitScene() }

func (w *watcher) awaitScene() tea.Cmd {
	shown := w.scene
	return func() tea.Msg {
		select {
		case <-shown.replaced:
			return w.room.now()
		case <-w.ctx.Done():
			return nil
		}
	}
}

func (w *watcher) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case *scene:
		w.scene = msg
		return w, w.awaitScene()
	case backToTheRoom:
		w.stepBack()
	case terminal.Size:
		w.size = msg
	case terminal.Background:
		w.viewpoint.look.Theme = "dark"
		if msg.Light {
			w.viewpoint.look.Theme = "light"
		}
	case tea.KeyMsg:
		if w.copy == nil && !msg.Paste {
			return w, w.press(msg.String())
		}
	}
	if w.copy == nil {
		return w, nil
	}
	_, cmd := w.copy.Update(msg)
	return w, cmd
}

func (w *watcher) press(key string) tea.Cmd {
	w.refusal = ""
	switch key {
	case "q", "ctrl+c":
		return tea.Quit
	case "A":
		w.viewpoint.look.ASCII = !w.viewpoint.look.ASCII
	case "e":
		return w.stepOut()
	}
	return nil
}

func (w *watcher) stepOut() (cmd tea.Cmd) {
	options := w.options(w.ctx)
	options.Look = w.viewpoint.look
	options.Resume = new(w.scene.seenFrom(w.viewpoint))
	var err error
	if options.Refuse != nil {
		err = options.Resume.Check(options.Refuse)
	}
	if err == nil {
		w.freeSeat, err = w.seats.take("private copies", w.limits.explorers)
	}
	if err != nil {
		w.refusal = err.Error()
		return nil
	}
	options.Back = func() tea.Msg { return backToTheRoom{} }
	w.copy = tui.New(options)
	cmd = w.copy.Init() // before any Update, which would take its commands
	w.copy.Update(w.size)
	w.copy.Update(tui.Badge("your copy · esc returns"))
	return cmd
}

func (w *watcher) stepBack() {
	if w.copy != nil {
		w.copy.Close()
		w.freeSeat()
		w.copy = nil
	}
}

func (w *watcher) View() string {
	switch {
	case w.copy != nil:
		return w.copy.View()
	case w.refusal != "":
		return tui.Draw(w.scene.seenFrom(w.viewpoint), w.viewpoint.look, w.size.Width, w.size.Height, w.refusal)
	}
	return w.scene.frame(w.viewpoint)
}
