package panel

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

const (
	wideOutcome = 66 // from here on, the limit stands beside the large digits
	countRows   = 2
)

// OutcomeBox draws a box with the basis and the objectives in its border, and returns the inside.
func OutcomeBox(s *scene.Scene, c canvas.Canvas, title string, basis stats.Basis) canvas.Canvas {
	word := canvas.Styled(basis.String(), theme.Muted)
	switch {
	case s.Result.Figures.Fitted():
		word[0].Text = "fitted model"
	case s.Result.Figures.Uncertain():
		word[0].Text = "at the sliders"
	}
	inside := c.Box(title, false)
	var lines []canvas.Line
	for _, objectives := range objectiveLines(s.Result) {
		lines = append(lines, append(objectives, canvas.Span{Text: " · ", Style: theme.Muted}, word[0]))
	}
	c.Heading(title, append(lines, word)...)
	return inside
}

// Outcome draws the headline and the tasks alone in a box.
func Outcome(s *scene.Scene, c canvas.Canvas) {
	const leastDotRows = 2
	inside := OutcomeBox(s, c, "Outcome", s.Result.Figures.Basis(engine.Success))
	withLimit := inside.H >= digitRows+limitRows+leastDotRows+countRows
	_, dots := inside.SplitTop(drawHeadline(s, inside, withLimit))
	drawTasks(s, dots)
}

// Tasks is Outcome for beside a view that has the headline itself.
func Tasks(s *scene.Scene, c canvas.Canvas) { drawTasks(s, c.Box("Tasks", false)) }

// OutcomeRows is how many rows of the inside of a box the outcome takes, if a picture is to follow. It goes by the size alone.
func OutcomeRows(s *scene.Scene, inside canvas.Canvas) int {
	const roomy, veryWide = 24, 92
	dots := 2
	switch {
	case s.OnStage():
		return canvas.Clamp(inside.H/7, 1, 5) + countRows
	case isLow(inside):
		return digitRows + 1 + countRows
	case inside.W >= veryWide:
		dots = 3
	case inside.H >= roomy:
		dots = 4
	}
	return headlineRows(inside) + dots + countRows
}

// isLow reports whether the limit must give way to the picture.
func isLow(inside canvas.Canvas) bool { return inside.H < 16 }

// OutcomeOverPicture draws the outcome in those rows of the inside of a box.
func OutcomeOverPicture(s *scene.Scene, inside canvas.Canvas) {

	c, _ := inside.SplitTop(OutcomeRows(s, inside))
	_, dots := c.SplitTop(drawHeadline(s, c, !isLow(inside)))
	if c.W >= wideOutcome { // they begin where the picture does
		_, dots = dots.SplitLeft(chart.ScaleWidth)
	}
	drawTasks(s, dots)
}

// drawTasks has a dot for each task of the simulation that the headline is from, or that checks it.
func drawTasks(s *scene.Scene, c canvas.Canvas) {
	f := s.Result.Simulated.Figures
	if !s.Result.Figures.Exact() {
		f = s.Result.Figures
	}
	var groups []chart.DotGroup
	for _, part := range answer.OutcomeBar(f) {
		groups = append(groups, chart.DotGroup{Count: int(math.Round(part.Share * float64(f.Tasks))), Tone: part.Tone})
	}
	above, below := c.SplitTop(c.H - countRows)
	perDot, places := chart.Dots(above, groups)
	var labels [3]canvas.Span

	for i, name := range [...]string{"right", "silently wrong", "gave up"} {
		labels[i] = canvas.Span{Text: numfmt.Count(groups[i].Count) + " " + name, Style: card.ToneStyles[groups[i].Tone]}
		if groups[i].Count == 0 {
			labels[i].Style = theme.Muted
		}
	}
	for i, place := range placeCounts(below, labels, places[1].X-c.X+places[1].W/2) {
		place.Line(0, 0, labels[i:i+1])
		place.Mark(canvas.OnDots, i)
		places[i].Mark(canvas.OnDots, i)
	}

	tasks, each := numfmt.Plural(f.Tasks, "simulated task", "simulated tasks"), ""
	if l := f.Load(); l != nil && !l.Partial {
		tasks = numfmt.Plural(len(l.Runs), "simulated run", "simulated runs")
	}
	if perDot > 1 {
		each = "a dot is " + numfmt.Count(perDot) + " tasks"
	}
	attempts := ""
	if f.Load() == nil && !s.OnStage() { // under load, it is the calls that tell
		attempts = answer.Roughly(s.Result.Source(engine.Attempts), engine.Attempts) + " attempts a task"
	}
	for _, parts := range [][]string{{tasks, each, attempts}, {tasks, each}, {cmp.Or(each, tasks)}} {
		caption := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
		wide := below.Width(caption)
		if below.Blank(below.W-wide-2, 1, wide+2) {
			below.Right(below.W, 1, caption, theme.Muted)
			return
		}
		if below.Blank(0, 1, wide+2) {
			below.Text(0, 1, caption, theme.Muted)
			return
		}
	}
}

// placeCounts has the outer labels at the sides, and the middle one as near to its column as it can be. The last takes the second row if it must.
func placeCounts(c canvas.Canvas, labels [3]canvas.Span, column int) [3]canvas.Canvas {
	const gap = 2
	first, middle, last := c.Width(labels[0].Text), c.Width(labels[1].Text), c.Width(labels[2].Text)
	end, lastRow := c.W-last-gap, 0
	if first+gap+middle > end {
		end, lastRow = c.W, 1
	}
	x := canvas.Clamp(column-middle/2, first+gap, end-middle)
	return [...]canvas.Canvas{c.Sub(0, 0, first, 1), c.Sub(x, 0, middle, 1), c.Sub(c.W-last, lastRow, last, 1)}
}

// objectiveLines says how the objectives stand, in full and then in ever fewer words.
func objectiveLines(r *engine.Result) []canvas.Line {
	all := r.Objectives()
	if len(all) == 0 {
		return nil
	}
	if r.Figures.Uncertain() && !r.Figures.Ranged() {
		return canvas.EachStyled(theme.Muted, "objectives "+numfmt.Pending)
	}
	marks := [...]string{engine.Met: "✓ ", engine.Missed: "✗ ", engine.Undecided: "? "}
	var worded, marked canvas.Line
	for i, o := range all {
		gap, style := strings.Repeat("  ", min(i, 1)), card.ToneStyles[answer.VerdictTone(o.Verdict)]
		worded = append(worded, canvas.Span{Text: gap + marks[o.Verdict] + o.Verdict.String(), Style: style}, canvas.Span{Text: " " + answer.Goal(o)})
		marked = append(marked, canvas.Span{Text: gap + marks[o.Verdict] + answer.Goal(o), Style: style})
	}
	worst, count := worstVerdict(all)
	summary := marks[worst] + numfmt.OutOf(count, len(all))
	return append([]canvas.Line{worded, marked}, canvas.EachStyled(card.ToneStyles[answer.VerdictTone(worst)], summary+" objectives "+worst.String(), summary+" "+worst.String())...)
}

// worstVerdict also counts the objectives that have it.
func worstVerdict(all []engine.Objective) (worst engine.Verdict, count int) {
	var counts [engine.Undecided + 1]int
	for _, o := range all {
		counts[o.Verdict]++
	}
	for _, verdict := range []engine.Verdict{engine.Missed, engine.Undecided} {
		if counts[verdict] > 0 {
			return verdict, counts[verdict]
		}
	}
	return engine.Met, len(all)
}

// SuccessStyle is green only for success that meets all its objectives, and red if any is missed.
func SuccessStyle(r *engine.Result) theme.Style {
	if worst, count := worstVerdict(r.Objectives()); count > 0 && worst != engine.Undecided {
		return card.ToneStyles[answer.VerdictTone(worst)]
	}
	return theme.Strong
}
