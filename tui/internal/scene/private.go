package scene

import (
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
)

// Private is the part of a Scene that only its own user sees. No copy that is handed out has it.
type Private struct {
	// IsOwn is false on a watcher's screen.
	IsOwn bool
	// Texts are those of the run on screen, and of some near it.
	Texts []project.RunText
	// Search is what the user last looked for in a run.
	Search string
}

// TextOf may be of an earlier reading of the run, until the later has been read. Its Run is nil if there is none yet.
func (p Private) TextOf(run *runs.Run) project.RunText {
	if !p.IsOwn {
		return project.RunText{Run: run, Problem: project.ErrNotForAudience}
	}
	var earlier project.RunText
	for _, t := range p.Texts {
		if t.Run == run {
			return t
		}
		if t.Run.Source == run.Source && t.Run.Name == run.Name && t.Run.Task == run.Task && len(t.Run.Calls) < len(run.Calls) {
			earlier = t
		}
	}
	return earlier
}
