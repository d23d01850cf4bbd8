package view

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
)

// RunsTitle is that of the view of recorded runs.
const RunsTitle = "Runs"

// recorded shows what was counted in recorded runs, then the runs behind a row, then one run's calls.
// It holds places and no text, so it serves a set without its messages too.
type recorded struct {
	of    *analysis.Figures // see identityOf
	depth depth

	row, task int // among the findings
	pick      answer.Pick
	run       int // among the runs of the pick
	top       int // the first row of its story in sight
}

type depth int

const (
	atFindings depth = iota
	atRuns
	atStory
)

// identityOf is the same for a set's twins, in which a place means the same.
func identityOf(set *project.Set) *analysis.Figures { return set.Original().Figures }

// followed is the view's state for a set: its own, or a fresh one if that was for another.
func (v *recorded) followed(set *project.Set) recorded {
	if v.of == identityOf(set) {
		return *v
	}
	return recorded{of: identityOf(set)}
}

func (v *recorded) About() About {
	hints := [...][]string{
		atFindings: {"↑↓", "pick", "enter", "its runs", "E", "report", "←→", "task", "z", "zoom", "tab", "sliders"},
		atRuns:     {"↑↓", "pick", "enter", "its calls", "esc", "back"},
		atStory:    {"↑↓", "scroll", "←→", "other runs", "esc", "back"},
	}
	return About{Title: RunsTitle, HasRows: true, ListHints: keys.Hints(hints[v.depth]...)}
}

func (*recorded) IsWide(*scene.Scene) bool { return true }

func (v *recorded) Update(h Host, msg tea.Msg) bool {
	s := h.Scene()
	set := h.Next().Project.Current()
	if set == nil {
		return h.Next().Project.ExpectsRuns() && holdKeys(s, msg)
	}
	if read, isNews := msg.(RunsRead); isNews {
		v.keepPlace(h, read.Before, set)
		return true
	}
	*v = v.followed(set)
	switch msg.(type) {
	case Opened:
		s.InList = true
	case Tab:
	case Up:
		if v.depth == atFindings {
			return false
		}
		v.goTo(s, v.depth-1)
	default:
		return v.updateAtDepth(h, set, msg)
	}
	return true
}

// holdKeys keeps the arrows for a list that is yet to come, so that they do not move a slider unasked.
func holdKeys(s *scene.Scene, msg tea.Msg) bool {
	switch msg.(type) {
	case Opened:
		s.InList = true
	case Tab, Move, Adjust:
	default:
		return false
	}
	return true
}

func (v *recorded) goTo(s *scene.Scene, d depth) {
	v.depth = d
	v.top = 0
	s.InList = true
	s.Page = card.FollowCursor
}

func (v *recorded) updateAtDepth(h Host, set *project.Set, msg tea.Msg) bool {
	room, _ := h.Room()
	switch v.depth {
	case atRuns:
		return v.updateRuns(h.Scene(), len(v.pick.Runs(set)), room.H, msg)
	case atStory:
		return v.updateStory(v.pick.Runs(set), set, room, msg)
	}
	return v.updateFindings(h, set, room, msg)
}

// updateFindings takes a second click on a row or a task as Enter.
func (v *recorded) updateFindings(h Host, set *project.Set, room canvas.Canvas, msg tea.Msg) bool {
	s := h.Scene()
	picks, grid := picksOf(inSight(s, v.parts(s, set, room)))
	v.row = canvas.Clamp(v.row, 0, len(picks)-1)
	switch msg := msg.(type) {
	case Enter:
		v.openRuns(h, set, picks)
	case Click:
		before := *v
		v.row = msg.Target.Index
		if msg.Target.Kind == canvas.OnView {
			v.row = grid
			v.task = msg.Target.Index
		}
		if *v == before {
			v.openRuns(h, set, picks)
		}
	case Adjust:
		if grid >= 0 {
			v.row = grid
			list{s, &v.task, len(set.ByTask)}.move(strideOf(msg, len(set.ByTask)))
		}
	default:
		return list{s, &v.row, len(picks)}.update(msg)
	}
	return true
}

func strideOf(a Adjust, all int) int {
	return a.Direction * [...]int{slider.Fine: 1, slider.Coarse: 10, slider.ToTheEnd: all}[a.Stride]
}

func (v *recorded) openRuns(h Host, set *project.Set, picks []answer.Pick) {
	if len(picks) == 0 || len(picks[v.row].Runs(set)) == 0 {
		h.Say("The snapshot had no room for these runs; open the files that they came from.")
		return
	}
	v.pick = picks[v.row]
	v.run = 0
	v.goTo(h.Scene(), atRuns)
}

func (v *recorded) updateRuns(s *scene.Scene, count, height int, msg tea.Msg) bool {
	rows := list{s, &v.run, count}
	switch msg := msg.(type) {
	case Enter:
		v.goTo(s, atStory)
	case Click:
		if msg.Target.Index == v.run {
			v.goTo(s, atStory)
		}
		v.run = msg.Target.Index
	case TurnPage:
		rows.move(msg.By * max(height-4, 1))
	case Wheel:
		rows.move(msg.Down)
	case Adjust:
		rows.move(strideOf(msg, count))
	default:
		return rows.update(msg)
	}
	return true
}

func (v *recorded) updateStory(picked []*runs.Run, set *project.Set, room canvas.Canvas, msg tea.Msg) bool {
	v.run = canvas.Clamp(v.run, 0, len(picked)-1)
	if len(picked) == 0 {
		return false
	}
	window := storyWindow(set, picked[v.run], room.Inside(), v.top)
	switch msg := msg.(type) {
	case Move:
		window.SetYOffset(window.YOffset + msg.By)
	case Wheel:
		window.SetYOffset(window.YOffset + msg.Down)
	case TurnPage:
		window.SetYOffset(window.YOffset + msg.By*window.Height)
	case Adjust:
		v.run = canvas.Clamp(v.run+strideOf(msg, len(picked)), 0, len(picked)-1)
		window.GotoTop()
	default:
		return false
	}
	v.top = window.YOffset
	return true
}

func (v *recorded) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	set, status := s.Project.Current(), s.Project.Status()
	if set == nil && status.Waiting != nil {
		return underHeadline(s, room, "No run has ended yet."+unfinished(status), func(room canvas.Canvas) Layout {
			return notice(s, room, RunsTitle, append(slices.Clone(status.Waiting), "Until a run comes, the other views show no model of yours.")...)
		})
	}
	if set == nil {
		return notice(s, room, RunsTitle,
			"No recorded runs are open. This view counts what went wrong in yours: the errors, the tools, the tasks, and each run's calls.",
			"Press o to open a file of them, or start with: agentodds runs.json",
			"It reads agents' logs and message lists, spans, benchmarks' results, and tables in CSV, JSON or .xlsx.")
	}

	shown := v.followed(set)
	if shown.depth > atFindings {
		if picked := shown.pick.Runs(set); len(picked) > 0 {
			return shown.layOutRuns(s, set, picked, room)
		}
	}
	return shown.layOutFindings(s, room)
}
