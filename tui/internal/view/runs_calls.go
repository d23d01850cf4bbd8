package view

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// An openRun is one run on screen, with one of its calls chosen.
type openRun struct {
	*runs.Run
	set     *project.Set
	story   answer.Story
	private scene.Private
	text    project.RunText
	call    int // the place of the chosen one
	top     int // as in recorded
}

func (v *recorded) openRun(s *scene.Scene, set *project.Set, run *runs.Run) openRun {
	call := v.call - 1
	if v.call == 0 {
		call = v.pick.CallInQuestion(set, run)
	}
	return openRun{
		Run: run, set: set, story: answer.StoryOf(set, run), private: s.Private, text: s.Private.TextOf(run),
		call: canvas.Clamp(call, 0, len(run.Calls)-1), top: v.top,
	}
}

// fromChosen lists the runs of the open pick from the chosen one on, or none.
func (v *recorded) fromChosen(set *project.Set) []*runs.Run {
	if set == nil || v.stateFor(set).depth == atFindings {
		return nil
	}
	picked := v.pick.Runs(set)
	return picked[canvas.Clamp(v.run, 0, len(picked)-1):]
}

// withTrial has a run and any passing trial that it was held against, unless it has no call to quote.
func withTrial(set *project.Set, run *runs.Run) []*runs.Run {
	if run.Detail < runs.ToolCalls {
		return nil
	}
	if trial := set.Figures.Faults[run].Trial; trial != nil {
		return []*runs.Run{run, trial}
	}
	return []*runs.Run{run}
}

func (v *recorded) Quotes(s *scene.Scene) []*runs.Run {
	set := s.Project.Current()
	if rest := v.fromChosen(set); len(rest) > 0 {
		return withTrial(set, rest[0])
	}
	return nil
}

// MayQuote has the runs round the chosen one that are in its file, since a large file takes long to read.
func (v *recorded) MayQuote(s *scene.Scene) (near []*runs.Run) {
	const eachSide, mostCalls = 25, 2000
	set := s.Project.Current()
	picked := v.pick.Runs(set)
	at, calls := canvas.Clamp(v.run, 0, len(picked)-1), 0
	for _, run := range slices.Concat(picked[at+1:min(at+1+eachSide, len(picked))], picked[max(at-eachSide, 0):at]) {
		calls += len(run.Calls)
		if run.Source == picked[at].Source && calls <= mostCalls {
			near = append(near, withTrial(set, run)...)
		}
	}
	return near
}

func (v *recorded) updateCalls(h Host, set *project.Set, room canvas.Canvas, msg tea.Msg) bool {
	s, picked := h.Scene(), v.pick.Runs(set)
	if len(picked) == 0 {
		return false
	}
	v.run = canvas.Clamp(v.run, 0, len(picked)-1)
	open := v.openRun(s, set, picked[v.run])
	_, room = splitHeadline(room, open.story.Headline(), steadyRows)
	_, below := splitForCall(room, set)
	switch msg := msg.(type) {
	case Move:
		v.choose(open, open.call+msg.By)
	case Click:
		if msg.Target.Kind == canvas.OnRow {
			v.choose(open, msg.Target.Index)
		}
	case Wheel:
		if msg.Target.Kind == canvas.OnView {
			v.top = open.scrolledBy(below, msg.Down) + 1
		} else {
			v.choose(open, open.call+msg.Down)
		}
	case TurnPage:
		v.top = open.scrolledBy(below, msg.By*max(below.Inside().H-1, 1)) + 1
	case Adjust:
		v.adjustAmongCalls(open, msg, len(picked))
	case Enter:
		if s.Private.Search != "" {
			v.findNext(h, open, open.call+1)
		}
	default:
		return false
	}
	return true
}

// adjustAmongCalls takes Home and End to the run's ends, and the arrows to other runs.
func (v *recorded) adjustAmongCalls(open openRun, a Adjust, count int) {
	if a.Stride == slider.ToTheEnd {
		v.choose(open, a.Direction*len(open.Calls))
		return
	}
	v.run = canvas.Clamp(v.run+strideOf(a, count), 0, count-1)
	v.call, v.top = 0, 0
}

func (v *recorded) choose(open openRun, call int) {
	v.call = canvas.Clamp(call, 0, len(open.Calls)-1) + 1
	v.top = 0
}

func (v *recorded) askToSearch(h Host, set *project.Set) bool {
	if len(v.fromChosen(set)) == 0 {
		return false
	}
	s := h.Scene()
	s.Private.Search = ""
	h.LongPrompt("Search this run", func(typed string) error {
		set := s.Project.Current() // runs may have come meanwhile
		rest := v.fromChosen(set)
		if len(rest) == 0 {
			return nil
		}
		open := v.openRun(s, set, rest[0])
		v.depth = atCalls
		s.Private.Search = typed
		v.findNext(h, open, 0)
		return nil
	})
	return true
}

// findNext goes to the first call from that place on that has what was searched for, or else to the first of all.
func (v *recorded) findNext(h Host, open openRun, from int) {
	search := h.Scene().Private.Search
	pattern := patternOf(search)
	var places []int
	for place := range open.Calls {
		if open.mentions(place, pattern) {
			places = append(places, place)
		}
	}
	switch {
	case places == nil && open.text.Calls == nil:
		h.Say(`No tool or error of this run has "` + search + `". Its arguments and results have not been read.`)
	case places == nil:
		h.Say(`No call of this run has "` + search + `".`)
	default:
		next, _ := slices.BinarySearch(places, from)
		next %= len(places)
		v.choose(open, places[next])
		h.Say(fmt.Sprintf(`%s of %s with "%s". Enter goes to the next.`, numfmt.Count(next+1), numfmt.Plural(len(places), "call", "calls"), search))
	}
}

// patternOf finds a text in any case. It is nil for "".
func patternOf(search string) *regexp.Regexp {
	if search == "" {
		return nil
	}
	return regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(search, "")))
}

func (o openRun) mentions(place int, pattern *regexp.Regexp) bool {
	told, quoted := o.story.Call(place), o.textOf(place)
	has := func(line answer.TextLine) bool { return pattern.MatchString(line.Label + ": " + line.Text) }
	return pattern.MatchString(told.Tool+" "+told.Remark) || slices.ContainsFunc(answer.FieldLines(slices.Concat(quoted.Arguments, quoted.Result)), has)
}

func (o openRun) textOf(place int) project.CallText {
	if place < len(o.text.Calls) {
		return o.text.Calls[place]
	}
	return project.CallText{}
}

// chosenInBrief tells the chosen call in a list of runs.
func (o openRun) chosenInBrief() string {
	told := o.story.Call(o.call)
	if fault, isExplained := o.set.Figures.Faults[o.Run]; isExplained && fault.Call == analysis.NoCall && o.call == len(o.Calls)-1 {
		told.Number = "ends at " + told.Number
	}
	return strings.TrimSpace(told.Number + "  " + told.Tool + "  " + told.InBrief(o.textOf(o.call)))
}

func (o openRun) drawCalls(c canvas.Canvas, caption string, focused bool) {
	const title = "Calls"
	inner := c.Box(title, focused)
	c.Caption(theme.Muted, caption)
	if facts := o.story.Facts(); facts != nil {
		besideTitle(c, title, strings.Join(facts, " · "), facts[0])
	}
	if len(o.Calls) == 0 {
		words := "It made no call."
		if o.Detail < runs.ToolCalls {
			words = filepath.Base(o.Source) + " does not list the calls."
		}
		inner.Text(0, 0, inner.Fit(text.Clean(words), inner.W), theme.Muted)
		return
	}
	first := card.ScrolledTo(o.call, len(o.Calls), inner.H)
	var shown []answer.ToldCall
	numberWidth, toolWidth := 0, 0
	for place := first; place < min(first+inner.H, len(o.Calls)); place++ {
		told := o.story.Call(place)
		shown = append(shown, told)
		numberWidth = max(numberWidth, c.Width(told.Number))
		toolWidth = min(max(toolWidth, c.Width(told.Tool)), inner.W/3)
	}
	for i, told := range shown {
		row := inner.Row(i)
		row.Mark(canvas.OnRow, first+i)
		style := card.DrawCursor(row, first+i == o.call, focused)
		glyph, tone := callMark(told)
		row.Put(2, 0, glyph, tone)
		row.Text(4, 0, told.Number, theme.Muted)
		_, row = row.SplitLeft(4 + numberWidth + 2)
		row.Text(0, 0, c.Fit(told.Tool, toolWidth), style)
		_, row = row.SplitLeft(toolWidth + min(toolWidth, 2))
		row.Right(row.W, 0, told.Took, theme.Muted)
		if !told.Failed {
			tone = theme.Muted
		}
		row.Text(0, 0, c.Fit(told.InBrief(o.textOf(first+i)), max(row.W-c.Width(told.Took)-1, 0)), tone)
	}
}

func callMark(told answer.ToldCall) (string, theme.Style) {
	switch {
	case told.IsFault:
		return differsMark, theme.Warning
	case told.Failed:
		return "✗", theme.Bad
	}
	return "✓", theme.Good
}
