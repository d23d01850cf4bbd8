package view

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// RunsTitle is that of the view of recorded runs.
const RunsTitle = "Runs"

// recorded shows what was counted in recorded runs, then the runs behind a row, then one run's calls.
// It stores indexes and no text, so the same state works for a set that is masked for guests.
type recorded struct {
	of    *analysis.Figures // see setIdentity
	depth depth

	// row counts from the first finding, so that the cursor starts there. A picture above it has a negative row.
	row, task int
	pick      answer.Pick
	run       int // among the runs of the pick
	// call is the place of the chosen one, from 1, or 0 for the call in question. top is the first row in sight of
	// its text, from 1, or 0 for the first that is marked.
	call, top int

	cameFromReplay bool // so that is where Esc leads from the list of runs
}

type depth int

const (
	atFindings depth = iota
	atRuns
	atCalls
)

// setIdentity is the same for a set and its masked or renamed copies, which have the same rows.
func setIdentity(set *project.Set) *analysis.Figures { return set.Original().Figures }

// stateFor is the view's state for a set: its own, or a fresh one if that was for another.
func (v *recorded) stateFor(set *project.Set) recorded {
	if v.of == setIdentity(set) {
		return *v
	}
	return recorded{of: setIdentity(set)}
}

func (v *recorded) About() About {
	hints := [...][]string{
		atFindings: {"↑↓", "pick", "enter", "its runs", "z", "more", "tab", "replay", "←→", "task", "1", "model", "E", "report"},
		atRuns:     {"↑↓", "pick", "enter", "its calls", "esc", "back", "/", "search"},
		atCalls:    {"↑↓", "call", "←→", "other runs", "pgdn", "scroll", "esc", "back", "/", "search"},
	}
	return About{Title: RunsTitle, HasRows: true, IsOfRuns: true, ListHints: keys.Hints(hints[v.depth]...)}
}

func (*recorded) IsEmpty(s *scene.Scene) bool { return !s.Project.ExpectsRuns() }

func (*recorded) IsWide(*scene.Scene) bool { return true }

func (v *recorded) Update(h Host, msg tea.Msg) bool {
	s := h.Scene()
	set := h.Next().Project.Current()
	if set == nil {
		return h.Next().Project.ExpectsRuns() && keepArrowKeys(s, msg)
	}
	if read, isNews := msg.(RunsRead); isNews {
		v.keepPlace(h, read.Before, set)
		return true
	}
	*v = v.stateFor(set)
	switch msg := msg.(type) {
	case Opened:
		s.InList = true
		v.cameFromReplay = false
	case Tab:
		return false
	case Search:
		return v.askToSearch(h, set)
	case ShowTask:
		v.task, v.pick, v.run = msg.Task, answer.TaskPick(msg.Task), 0
		v.cameFromReplay = true
		v.goTo(s, atRuns)
	case Up:
		if v.depth == atFindings {
			return false
		}
		v.goTo(s, v.depth-1)
		if v.depth == atFindings && v.cameFromReplay {
			h.ShowReplay()
		}
	default:
		return v.updateAtDepth(h, set, msg)
	}
	return true
}

// keepArrowKeys swallows the arrow keys until the first runs arrive, so that they do not move a slider.
func keepArrowKeys(s *scene.Scene, msg tea.Msg) bool {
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
	v.call, v.top = 0, 0
	s.InList = true
	s.Page = card.FollowCursor
}

func (v *recorded) updateAtDepth(h Host, set *project.Set, msg tea.Msg) bool {
	room, _ := h.Room()
	switch v.depth {
	case atRuns:
		return v.updateRuns(h.Scene(), len(v.pick.Runs(set)), room.H/3, msg)
	case atCalls:
		return v.updateCalls(h, set, room, msg)
	}
	return v.updateFindings(h, set, room, msg)
}

// updateFindings takes a second click on a row or a task as Enter.
func (v *recorded) updateFindings(h Host, set *project.Set, room canvas.Canvas, msg tea.Msg) bool {
	s := h.Scene()
	rows := v.page(s, set, room).rows()
	at := rows.cursorAt(v.row)
	opens := false
	switch msg := msg.(type) {
	case Enter:
		opens = true
	case Click:
		wasAt, wasTask := at, v.task
		at = msg.Target.Index
		if msg.Target.Kind == canvas.OnView {
			s.InList = true
			at, v.task = rows.grid, msg.Target.Index
		}
		opens = at == wasAt && v.task == wasTask
	case Adjust:
		if rows.grid >= 0 {
			at = rows.grid
			list{s, &v.task, len(set.ByTask)}.move(strideOf(msg, len(set.ByTask)))
		}
	case SlideShown:
		at = rows.first
	default:
		if !(list{s, &at, len(rows.picks)}).update(msg) {
			return false
		}
	}
	v.row = at - rows.first
	if opens {
		v.openRuns(h, set, rows.picks[at])
	}
	return true
}

func strideOf(a Adjust, all int) int {
	return a.Direction * [...]int{slider.Fine: 1, slider.Coarse: 10, slider.ToTheEnd: all}[a.Stride]
}

func (v *recorded) openRuns(h Host, set *project.Set, pick answer.Pick) {
	if len(pick.Runs(set)) == 0 {
		h.Say("The snapshot had no room for these runs; open the files that they came from.")
		return
	}
	v.pick = pick
	v.run = 0
	v.goTo(h.Scene(), atRuns)
}

func (v *recorded) updateRuns(s *scene.Scene, count, height int, msg tea.Msg) bool {
	rows := list{s, &v.run, count}
	switch msg := msg.(type) {
	case Enter:
		v.goTo(s, atCalls)
	case Click:
		if msg.Target.Index == v.run {
			v.goTo(s, atCalls)
		}
		v.run = msg.Target.Index
	case TurnPage:
		rows.move(msg.By * max(height-2, 1))
	case Wheel:
		rows.move(msg.Down)
	case Adjust:
		rows.move(strideOf(msg, count))
	default:
		return rows.update(msg)
	}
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

	shown := v.stateFor(set)
	if shown.depth > atFindings {
		if picked := shown.pick.Runs(set); len(picked) > 0 {
			return shown.layOutRuns(s, set, picked, room)
		}
	}
	return shown.layOutFindings(s, room)
}

// layOutRuns has a list above, of the runs or of one run's calls, and the text of one call below it.
func (v *recorded) layOutRuns(s *scene.Scene, set *project.Set, picked []*runs.Run, room canvas.Canvas) Layout {
	v.run = canvas.Clamp(v.run, 0, len(picked)-1)
	open := v.openRun(s, set, picked[v.run])
	headline := v.pick.InWords(set)
	if v.depth == atCalls || headline == "" {
		headline = open.story.Headline()
	}
	return underRows(s, room, headline, steadyRows, func(room canvas.Canvas) Layout {
		above, below := splitForCall(room, set)
		return Layout{Draw: func() {
			if v.depth == atCalls {
				open.drawCalls(above, "run "+numfmt.Count(v.run+1)+" of "+numfmt.Count(len(picked)), s.InList)
			} else {
				v.drawRuns(above, s, set, picked)
			}
			open.drawText(below)
		}}
	})
}

// splitForCall gives the list all the room where no run has calls, and most of it where they have no text.
func splitForCall(room canvas.Canvas, set *project.Set) (above, below canvas.Canvas) {
	const leastRows, rowsWithoutText = 6, 6
	switch {
	case len(set.Figures.Tools) == 0:
		return room.SplitTop(room.H)
	case !set.HasTexts():
		return room.SplitTop(room.H - min(rowsWithoutText, room.H/2))
	}
	return room.SplitTop(max(room.H*2/5, min(leastRows, room.H)))
}

func (v *recorded) drawRuns(c canvas.Canvas, s *scene.Scene, set *project.Set, picked []*runs.Run) {
	const endingWidth, countWidth = 16, 7
	focused := s.InList
	head, rows := c.Box(c.Fit(v.pick.Title(set), max(c.W-4, 0)), focused).SplitTop(1)
	c.Caption(theme.Muted, numfmt.Count(v.run+1)+" of "+numfmt.Count(len(picked)))
	hasCounts, endingAt := set.Figures.ToolCalls > 0, head.W-endingWidth
	if hasCounts {
		endingAt -= 2 * countWidth
	}
	drawCells := func(row canvas.Canvas, style theme.Style, ending, calls, errors string) {
		row.Text(endingAt+2, 0, ending, style)
		if hasCounts {
			row.Right(row.W-countWidth, 0, calls, style)
			row.Right(row.W, 0, errors, style)
		}
	}
	head.Text(2, 0, "run", theme.Muted)
	drawCells(head, theme.Muted, "ending", "calls", "errors")
	first := card.ScrolledTo(v.run, len(picked), rows.H)
	shown, room := picked[first:min(first+rows.H, len(picked))], 1
	for _, run := range shown {
		room = max(room, min(c.Width(answer.RunLabel(run)), endingAt-3))
	}
	for i, run := range shown {
		row := rows.Row(i)
		if free := endingAt - room - 6; free > 0 && len(run.Calls) > 0 && v.pick.IsOfCalls() {
			open := (&recorded{pick: v.pick}).openRun(s, set, run)
			row.Text(room+4, 0, c.Fit(open.chosenInBrief(), free), theme.Muted)
		}
		row.Mark(canvas.OnRow, first+i)
		row.Text(2, 0, c.Fit(text.ShortenMiddle(answer.RunLabel(run), room), room), card.DrawCursor(row, first+i == v.run, focused))
		glyph, style := runMark(set, run)
		row.Put(endingAt, 0, glyph, style)
		calls, errors := "", ""
		if run.Detail >= runs.Counts {
			calls, errors = numfmt.Count(int(run.CallCount)), numfmt.Count(int(run.Errors))
		}
		drawCells(row, theme.Plain, answer.Ending(run), calls, errors)
	}
}
