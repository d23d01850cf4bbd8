package tui

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// quoting is the reading of runs' files for their text, while that is under way.
type quoting struct {
	runs []*runs.Run
	stop context.CancelFunc
}

// readTexts starts to read the text of the run on screen, unless it is there or on its way.
func (m *Model) readTexts() tea.Cmd {
	s := &m.state.scene
	quoter, quotes := m.state.views.Current().(view.Quoter)
	if !quotes {
		return nil
	}
	needed := quoter.Quotes(s)
	isAbsent := func(run *runs.Run) bool { return s.Private.TextOf(run).Run != run }
	isComing := func() bool {
		return !slices.ContainsFunc(needed, func(run *runs.Run) bool { return !slices.Contains(m.quoting.runs, run) })
	}
	if !slices.ContainsFunc(needed, isAbsent) || isComing() {
		return nil
	}
	if m.quoting.stop != nil {
		m.quoting.stop()
	}
	ctx, stop := context.WithCancel(m.ctx)
	set, wanted := s.Project.Current(), slices.Concat(needed, quoter.MayQuote(s))
	m.quoting = quoting{wanted, stop}
	return m.inBackground(func() func() tea.Cmd {
		texts := set.Texts(ctx, wanted)
		return func() tea.Cmd {
			if ctx.Err() == nil {
				stop()
				m.quoting = quoting{}
				m.state.scene.Private.Texts = texts
			}
			return nil
		}
	})
}
