package tui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// following is the subscription to files of runs. Its update is nil if there is none.
type following struct {
	update *project.Update
	stop   context.CancelFunc
}

// follow subscribes to the files of the newest draft only, so an undo or the end of a tour resumes following them.
func (m *Model) follow() tea.Cmd {
	update := m.next.Project.Update()
	if update.IsOfSameFiles(m.following.update) {
		return nil
	}
	if m.following.update != nil {
		m.following.stop()
		m.private.problem = notice{}
	}
	m.following.update = update
	if update == nil {
		return nil
	}
	var ctx context.Context
	ctx, m.following.stop = context.WithCancel(m.ctx)
	m.showProblem()
	return m.awaitUpdate(ctx, update)
}

// awaitUpdate is not waited for by Close, since it writes nothing and a fit cannot be stopped at every point.
func (m *Model) awaitUpdate(ctx context.Context, seen *project.Update) tea.Cmd {
	return func() tea.Msg {
		update := seen.Next(ctx)
		return callback{m, func() tea.Cmd {
			if ctx.Err() != nil {
				return nil
			}
			m.takeUpdate(update)
			return m.awaitUpdate(ctx, update)
		}}
	}
}

// takeUpdate changes the undo history too, so that an undo takes back the user's change and nothing else.
// The runs go on screen at once. Only a new model, or a replay, needs a new request.
func (m *Model) takeUpdate(update *project.Update) {
	isUpdated := func(d scene.Draft) bool { return update.IsOfSameFiles(d.Project.Update()) }
	for _, history := range [][]scene.Draft{m.undo, m.redo} {
		for i, d := range history {
			if isUpdated(d) {
				history[i] = d.Rebase(d.Project.With(update))
			}
		}
	}
	before := m.next
	m.next = before.Rebase(before.Project.With(update))
	m.showProblem()
	if m.next.Refits != before.Refits || m.asked.replay != noReplay {
		m.edit(m.next)
	}
	m.leaveModelViews(before)
	shown := []*scene.Draft{&m.state.scene.Draft}
	for i := range m.submitted {
		shown = append(shown, &m.submitted[i].draft)
	}
	for _, d := range shown {
		if isUpdated(*d) {
			later := d.Project.WithRunsOf(update)
			d.Replay = d.AsProject().MovedTo(later)
			d.Project = later
		}
	}
	if set := before.Project.Current(); set != nil {
		for _, v := range m.state.views.All {
			v.Update(host{m}, view.RunsRead{Before: set})
		}
	}
	m.notifyChanged()
}

// showProblem puts a new problem in place of an older notice, which would hide it until the next key.
func (m *Model) showProblem() {
	before := m.private.problem
	m.private.problem = notice{}
	if problem := m.next.Project.Status().Problem; problem != nil {
		m.private.problem = notice{text.Clean(problem.Error()), true}
	}
	if m.private.problem.bad && m.private.problem != before {
		m.private.status = notice{}
	}
}
