package serve

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/terminal"
	"github.com/agentodds/agentodds/tui"
)

// The room holds what the presenter shows. It never sends to a watcher: each
// takes the newest scene when it is ready, so a slow one holds up nobody.
type room struct {
	mu        sync.Mutex
	scene     *scene
	presenter *session
}

// A scene is the room at one moment. Only its cache of frames changes.
type scene struct {
	state     tui.State
	watchers  int
	exploring int // of them, in a private copy
	presented bool
	replaced  chan struct{} // closed when there is a newer scene
	frames    sync.Map      // by viewpoint, of func() string
}

// A viewpoint is what a watcher's frame depends on, besides the scene.
type viewpoint struct {
	size      terminal.Size
	look      tui.Look
	guest     bool
	wantsKeys bool // on a slide, which otherwise has no footer
}

func (r *room) now() *scene {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.scene
}

// change replaces the scene. The edit runs under the room's lock.
func (r *room) change(edit func(next *scene)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	old := r.scene
	r.scene = &scene{state: old.state, watchers: old.watchers, exploring: old.exploring, replaced: make(chan struct{})}
	edit(r.scene)
	r.scene.presented = r.presenter != nil
	close(old.replaced)
}

// claim makes s the presenter, or returns the one that there is.
func (r *room) claim(s *session) (current *session) {
	r.change(func(*scene) {
		current = r.presenter
		if current == nil {
			r.presenter = s
		}
	})
	return current
}

func (r *room) release() { r.change(func(*scene) { r.presenter = nil }) }

func (sc *scene) badge() string {
	badge := fmt.Sprint(sc.watchers-sc.exploring, " watching")
	if sc.exploring > 0 {
		badge += fmt.Sprint(" · ", sc.exploring, " stepped out")
	}
	return badge
}

// seenFrom hides the messages, tasks and files of recorded runs from a guest.
func (sc *scene) seenFrom(from viewpoint) tui.State {
	if from.guest {
		return sc.state.ForAudience()
	}
	return sc.state
}

// frame draws the scene once for each viewpoint.
func (sc *scene) frame(from viewpoint) string {
	draw, _ := sc.frames.LoadOrStore(from, sync.OnceValue(func() string {
		if sc.state.Slide() > 0 && sc.presented && !from.wantsKeys {
			return tui.Draw(sc.seenFrom(from), from.look, from.size.Width, from.size.Height, "")
		}
		badge := sc.badge()
		if !sc.presented {
			badge = "no presenter · " + badge
		}
		return tui.Draw(sc.seenFrom(from), from.look, from.size.Width, from.size.Height, badge, [2]string{"e", "explore"}, [2]string{"q", "quit"})
	}))
	return draw.(func() string)()
}

// present carries on from what the room shows.
func (s *session) present(ctx context.Context) error {
	if err := s.becomePresenter(ctx); err != nil {
		return err
	}
	defer s.room.release()
	options := s.options(ctx)
	options.Context = s.queue.Ahead(ctx)
	options.HasAudience = true
	options.Resume = new(s.room.now().state)
	options.Changed = func(state tui.State) { s.room.change(func(next *scene) { next.state = state }) }
	model := tui.New(options)
	defer model.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return s.show(ctx, presenter{model, ctx, s.room})
}

// becomePresenter replaces a presenter who no longer answers, since a connection
// that has dropped can look open for minutes.
func (s *session) becomePresenter(ctx context.Context) error {
	taken := errors.New("someone is presenting already; connect as watch@ to follow them")
	current := s.room.claim(s)
	if current == nil {
		return nil
	}
	if current.answers() {
		return taken
	}
	_ = current.connection.Close()
	giveUp := time.After(s.limits.grace)
	for {
		if scene := s.room.now(); scene.presented {
			select {
			case <-scene.replaced:
			case <-giveUp:
				return taken
			case <-ctx.Done():
				return ctx.Err()
			}
		} else if s.room.claim(s) == nil {
			return nil
		}
	}
}

func (s *session) answers() bool {
	answer := make(chan error, 1)
	go func() {
		_, _, err := s.transport.SendRequest("keepalive@openssh.com", true, nil)
		answer <- err
	}()
	select {
	case err := <-answer:
		return err == nil
	case <-time.After(s.limits.grace):
		return false
	}
}

// presenter is a dashboard that also counts its watchers.
type presenter struct {
	*tui.Model
	ctx  context.Context
	room *room
}

func (p presenter) Init() tea.Cmd { return tea.Batch(p.Model.Init(), p.awaitBadge("")) }

func (p presenter) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	_, cmd := p.Model.Update(msg)
	if badge, ok := msg.(tui.Badge); ok {
		cmd = tea.Batch(cmd, p.awaitBadge(badge))
	}
	return p, cmd
}

func (p presenter) awaitBadge(shown tui.Badge) tea.Cmd {
	return func() tea.Msg {
		for {
			scene := p.room.now()
			if badge := tui.Badge(scene.badge()); badge != shown {
				return badge
			}
			select {
			case <-scene.replaced:
			case <-p.ctx.Done():
				return nil
			}
		}
	}
}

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
	w.wantsKeys = w.scene.state.Slide() > 0
	defer w.closeCopy()
	return s.show(ctx, w)
}

// A watcher shows the room's frames, or a private copy of the dashboard.
type watcher struct {
	*session
	viewpoint
	ctx     context.Context
	scene   *scene
	refusal string // why no private copy could be opened

	copy     *tui.Model
	freeSeat func()
}

// leaveCopy is the message for Esc in a private copy.
type leaveCopy struct{}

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
		w.wantsKeys = w.wantsKeys && msg.state.Slide() == w.scene.state.Slide()
		w.scene = msg
		return w, w.awaitScene()
	case leaveCopy:
		w.closeCopy()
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
	w.wantsKeys = key != "e"
	switch key {
	case "q", "ctrl+c":
		return tea.Quit
	case "A":
		w.viewpoint.look.ASCII = !w.viewpoint.look.ASCII
	case "e":
		return w.openCopy()
	}
	return nil
}

func (w *watcher) openCopy() (cmd tea.Cmd) {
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
	options.Back = func() tea.Msg { return leaveCopy{} }
	w.copy = tui.New(options)
	w.room.change(func(next *scene) { next.exploring++ })
	cmd = w.copy.Init() // before any Update, which would take its commands
	w.copy.Update(w.size)
	w.copy.Update(tui.Badge("your copy · esc returns"))
	return cmd
}

func (w *watcher) closeCopy() {
	if w.copy != nil {
		w.copy.Close()
		w.freeSeat()
		w.room.change(func(next *scene) { next.exploring-- })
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
