package tui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/runs/load"
	"github.com/agentodds/agentodds/internal/runs/record"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// following is the feed whose news is being waited for, if any.
type following struct {
	feed *load.Feed
	stop context.CancelFunc
}

// follow waits for news of the newest draft's runs, and of no others. So an undo, or the end of a tour, takes them up again.
func (m *Model) follow() tea.Cmd {
	news := load.NewsOf(m.next.Scenario)
	if news.Feed() == m.following.feed {
		return nil
	}
	if m.following.feed != nil {
		m.following.stop()
		m.private.problem = notice{}
	}
	m.following.feed = news.Feed()
	if news == nil {
		return nil
	}
	var ctx context.Context
	ctx, m.following.stop = context.WithCancel(m.ctx)
	m.showProblem(news)
	return m.awaitNews(ctx, news)
}

// awaitNews is not waited for by Close, since it writes nothing and a fit cannot be stopped at every point.
func (m *Model) awaitNews(ctx context.Context, seen *load.News) tea.Cmd {
	return func() tea.Msg {
		news := seen.Feed().After(ctx, seen)
		return later{m, func() tea.Cmd {
			if ctx.Err() != nil {
				return nil
			}
			m.takeNews(news)
			return m.awaitNews(ctx, news)
		}}
	}
}

// takeNews changes the undo history too, so that an undo takes back the user's change and nothing else.
// The runs go on screen at once. Only a new model is a new question for the engine.
func (m *Model) takeNews(news *load.News) {
	m.showProblem(news)
	isOfFeed := func(d scene.Draft) bool { return load.NewsOf(d.Scenario).Feed() == news.Feed() }
	for _, history := range [][]scene.Draft{m.undo, m.redo} {
		for i, d := range history {
			if isOfFeed(d) {
				history[i] = d.On(news.InPlaceOf(d.Scenario))
			}
		}
	}
	before := m.next
	m.next = before.On(news.InPlaceOf(before.Scenario))
	if m.next.Refits != before.Refits {
		m.edit(m.next)
	}
	shown := []*scene.Draft{&m.state.scene.Draft}
	for i := range m.submitted {
		shown = append(shown, &m.submitted[i].draft)
	}
	for _, d := range shown {
		if isOfFeed(*d) {
			d.Scenario.Runs = news.InPlaceOf(d.Scenario).Runs
		}
	}
	if book := record.Unseal(before.Scenario.Runs); book != nil {
		for _, v := range m.state.views.All {
			v.Update(host{m}, view.RunsRead{Before: book.Current()})
		}
	}
	m.tellState()
}

// showProblem keeps it from a user who may not see what the files say, since it may quote them.
// A new one takes the place of an older notice, which would hide it until the next key.
func (m *Model) showProblem(news *load.News) {
	before := m.private.problem
	m.private.problem = notice{}
	if news.Problem != nil && !record.HidesText(m.next.Scenario.Runs) {
		m.private.problem = notice{text.Clean(news.Problem.Error()), true}
	}
	if m.private.problem.bad && m.private.problem != before {
		m.private.status = notice{}
	}
}
