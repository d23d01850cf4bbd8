package view

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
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

	row, task int // among the findings
	pick      answer.Pick
	run       int // among the runs of the pick
	top       int // the first row of its story in sight

	cameFromReplay bool // so that is where Esc leads from the list of runs
}

type depth int

const (
	atFindings depth = iota
	atRuns
	atStory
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
		atFindings: {"↑↓", "pick", "enter", "its runs", "E", "report", "←→", "task", "tab", "replay", "1", "model", "z", "zoom"},
		atRuns:     {"↑↓", "pick", "enter", "its calls", "esc", "back"},
		atStory:    {"↑↓", "scroll", "←→", "other runs", "esc", "back"},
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
	picks, grid := picksOf(visibleParts(s, v.parts(s, set, room)))
	v.row = canvas.Clamp(v.row, 0, len(picks)-1)
	switch msg := msg.(type) {
	case Enter:
		v.openRuns(h, set, picks)
	case Click:
		before := *v
		v.row = msg.Target.Index
		if msg.Target.Kind == canvas.OnView {
			s.InList = true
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
	window := storyWindow(answer.Story(set.Set, picked[v.run]), room.Inside(), v.top)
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

	shown := v.stateFor(set)
	if shown.depth > atFindings {
		if picked := shown.pick.Runs(set); len(picked) > 0 {
			return shown.layOutRuns(s, set, picked, room)
		}
	}
	return shown.layOutFindings(s, room)
}

// layOutRuns has the list, one run's story, or both where there is room.
func (v *recorded) layOutRuns(s *scene.Scene, set *project.Set, picked []*runs.Run, room canvas.Canvas) Layout {
	const bothFrom, widestList = 110, 70
	v.run = canvas.Clamp(v.run, 0, len(picked)-1)
	if v.depth == atStory {
		return Layout{Draw: func() { v.drawStory(room, set, picked, s.InList) }}
	}
	return underHeadline(s, room, v.pick.InWords(set), func(room canvas.Canvas) Layout {
		return Layout{Draw: func() {
			if room.W >= bothFrom {
				var beside canvas.Canvas
				room, beside = room.SplitLeft(min(room.W*9/20, widestList))
				v.drawStory(beside, set, picked, false)
			}
			v.drawRuns(room, set, picked, s.InList)
		}}
	})
}

func (v *recorded) drawRuns(c canvas.Canvas, set *project.Set, picked []*runs.Run, focused bool) {
	const endingWidth, countWidth = 16, 7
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
	for i, run := range picked[first:min(first+rows.H, len(picked))] {
		row, room := rows.Row(i), max(endingAt-3, 1)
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

func (v *recorded) drawStory(c canvas.Canvas, set *project.Set, picked []*runs.Run, focused bool) {
	run := picked[v.run]
	inner := c.Box(c.Fit(answer.RunLabel(run), max(c.W-4, 0)), focused)
	window := storyWindow(answer.Story(set.Set, run), inner, v.top)
	inner.Component(window.View())
	var captions []string
	if hidden := window.TotalLineCount() - window.YOffset - window.Height; hidden > 0 {
		captions = append(captions, numfmt.Plural(hidden, "more line", "more lines"))
	}
	if v.depth == atStory {
		captions = append(captions, "run "+numfmt.Count(v.run+1)+" of "+numfmt.Count(len(picked)))
	}
	c.Caption(theme.Muted, strings.Join(captions, " · "))
}

// storyWindow wraps a run's lines, each after its mark.
func storyWindow(lines []engine.TraceLine, c canvas.Canvas, top int) viewport.Model {
	var rows []string
	for _, line := range lines {
		glyph, style, words := traceMark(line)
		for _, row := range c.Wrap(line.Text, c.W-2) {
			rows = append(rows, c.Tagged(canvas.Line{{Text: glyph + " ", Style: style}, {Text: row, Style: words}}))
			glyph = " "
		}
	}
	return scrolled(rows, c, top)
}
