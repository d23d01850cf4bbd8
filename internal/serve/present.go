package serve

import (
	"context"
	"errors"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/tui"
)

// present carries on from what the room shows.
func (s *session) present(ctx context.Context) error {
	if err := s.takeTheStage(ctx); err != nil {
		return err
	}
	defer s.room.release()
	options := s.options(ctx)
	options.Context = s.queue.Ahead(ctx)
	options.Resume = new(s.room.now().state)
	options.Changed = func(state tui.State) { s.room.change(func(next *scene) { next.state = state }) }
	model := tui.New(options)
	defer model.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return s.show(ctx, presenter{model, ctx, s.room})
}

// takeTheStage replaces a presenter who no longer answers, since a connection
// that has dropped can look open for minutes.
func (s *session) takeTheStage(ctx context.Context) error {
	taken := errors.New("someone is presenting already; connect as watch@ to follow them")
	incumbent := s.room.claim(s)
	if incumbent == nil {
		return nil
	}
	if incumbent.answers() {
		return taken
	}
	_ = incumbent.connection.Close()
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
