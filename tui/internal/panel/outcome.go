package panel

import (
	"cmp"
	"fmt"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// OutcomeSize says how much the outcome says, and how much of its canvas it takes.
type OutcomeSize int

// The sizes.
const (
	Brief  OutcomeSize = iota // only the headline and the counts
	Full                      // as many rows as it has to say
	Narrow                    // Full, and the large figure above the headline if it does not fit beside it
	Tall                      // all of the canvas
)

// An outcome is the headline figure, the counts, and what there is to say of them, at one width.
type outcome struct {
	*scene.Scene
	big             chart.Figure
	bigHeight       int // 0 if there is no room for it
	indent, drop    int // of the headline
	headline, below []canvas.Line
}

// LayOutOutcome takes the outcome's rows from the top of c.
func LayOutOutcome(s *scene.Scene, c canvas.Canvas, size OutcomeSize) Placed {
	o := newOutcome(s, c, size)
	height := o.height()
	if size == Tall {
		height = c.H
	}
	area, below := c.SplitTop(height)
	return Placed{below, func() { o.draw(area) }}
}

func newOutcome(s *scene.Scene, c canvas.Canvas, size OutcomeSize) outcome {
	words, width := outcomeWords{s}, c.Inside().W
	o := outcome{Scene: s, headline: words.headline(), below: c.Flow(words.counts(), width, 2)}
	if size != Brief {
		o.below = append(o.below, words.commentary(c.Sheet, width)...)
	}
	o.big = chart.Figure{
		Text:   numfmt.Percent(s.Result.Figures.Of(engine.Success).Value),
		Double: c.W >= 76 && (c.H >= 34 || size == Tall && c.H >= 22) || size == Narrow && c.W >= 52 && c.H >= 30,
	}
	bigWidth, bigHeight := o.big.Size(c.ASCII)
	widest := 0
	for _, line := range o.headline {
		widest = max(widest, c.LineWidth(line))
	}
	switch wanted := bigWidth > 0 && s.Tour == nil && size != Brief && (size == Narrow || bigHeight+len(o.below)+3 <= c.H); {
	case wanted && bigWidth+1+widest <= width:
		o.bigHeight = bigHeight
		o.indent = min(bigWidth+3, width-widest)
		o.drop = max(bigHeight-len(o.headline), 0) / 2
	case wanted && bigWidth <= width && size == Narrow:
		o.bigHeight = bigHeight
		o.drop = bigHeight
	default:
		o.headline = c.Flow(o.headline, width, 2)
	}
	return o
}

func (o outcome) top() int { return max(o.drop+len(o.headline), o.bigHeight) }

// height assumes the thinnest bar.
func (o outcome) height() int { return o.top() + 1 + len(o.below) + 2 }

// draw gives the rows that are to spare to the picture.
func (o outcome) draw(c canvas.Canvas) {
	const columnsFrom, widthForColumns = 7, 48
	inner := c.Box("Outcome", false)
	if o.bigHeight > 0 {
		o.big.Draw(inner, theme.Good)
	}
	inner.Sub(o.indent, o.drop, inner.W, inner.H).Lines(0, o.headline)
	picture := inner.Sub(0, o.top(), inner.W, 1+max(c.H-o.height(), 0))
	if picture.H >= columnsFrom && picture.W >= widthForColumns {
		chart.Columns(picture, doc.Columns{Segments: answer.OutcomeBar(o.Result.Figures)}) // their percentages are the headline's
	} else {
		chart.Stack(picture, answer.OutcomeBar(o.Result.Simulated.Figures))
	}
	inner.Lines(o.top()+picture.H, o.below)
}

// OutcomeFits reports whether c is high enough for the outcome at that size.
func OutcomeFits(s *scene.Scene, c canvas.Canvas, size OutcomeSize) bool {
	return newOutcome(s, c, size).height() <= c.H
}

// outcomeWords builds the outcome's lines of text.
type outcomeWords struct{ *scene.Scene }

func labelled(label, value string) canvas.Line {
	return canvas.Line{{Text: label + " ", Style: theme.Muted}, {Text: value}}
}

func (s outcomeWords) headline() []canvas.Line {
	f := s.Result.Figures
	if f.Uncertain() {
		return s.uncertainHeadline()
	}
	first := canvas.Line{{Text: numfmt.Percent(f.Of(engine.Success).Value) + " succeed", Style: theme.Strong}, {Text: ", exact", Style: theme.Muted}}
	second := labelled("simulated", answer.Format(engine.Success, s.Result.Simulated.Of(engine.Success)))
	if f.Basis(engine.Success) == stats.Simulated {
		first = canvas.Styled(answer.Format(engine.Success, f.Of(engine.Success))+" succeed", theme.Strong)
		second = canvas.Styled("simulated "+compact(f.Tasks)+" times", theme.Warning)
	}
	switch l := f.Load(); {
	case l == nil:
	case l.Partial:
		second = canvas.Styled("part of one run", theme.Warning)
	default:
		second = canvas.Styled(numfmt.Plural(len(l.Runs), "simulated run", "simulated runs"), theme.Warning)
	}
	return []canvas.Line{first, second, s.bare()}
}

// bare is the figure with no recovery, which has no branches or load either.
func (s outcomeWords) bare() canvas.Line {
	label := "if no recovery"
	switch {
	case s.Result.Figures.Load() != nil:
		label = "one try, no load"
	case answer.HasBranches(s.Result):
		label = "one try a step"
	}
	return labelled(label, numfmt.Percent(s.Result.Figures.Of(engine.NoRecovery).Value))
}

func (s outcomeWords) uncertainHeadline() []canvas.Line {
	f := s.Result.Figures
	first := canvas.Styled(numfmt.Percent(f.Of(engine.Success).Value)+" succeed", theme.Strong)
	if s.lacksOutcomes() {
		first = append(first, canvas.Span{Text: ", a guess", Style: theme.Warning})
	}
	return []canvas.Line{
		first,
		{{Text: "95% range ", Style: theme.Warning}, {Text: cmp.Or(answer.RangeOf(f, engine.Success), "is as narrow"), Style: theme.Strong}},
		labelled("simulated", answer.Format(engine.Success, s.Result.Simulated.Of(engine.Success))),
		s.bare(),
	}
}

// lacksOutcomes reports whether the settings were fitted to runs that say nothing of success.
func (s outcomeWords) lacksOutcomes() bool {
	if s.Project.Observed == nil {
		return false
	}
	_, counted := s.Project.Observed.Figures[engine.Success]
	return !counted
}

// compact shortens a round count.
func compact(n int) string {
	switch {
	case n >= 1e6:
		return numfmt.Short(float64(n)/1e6) + "M"
	case n >= 1e4 && n%1e3 == 0:
		return fmt.Sprint(n/1e3, "k")
	}
	return numfmt.Count(n)
}

func (s outcomeWords) counts() []canvas.Line {
	run := s.Result.Simulated
	count := func(glyph string, style theme.Style, n int, what string) canvas.Line {
		return canvas.Line{{Text: glyph, Style: style}, {Text: " " + numfmt.Count(n)}, {Text: " " + what, Style: theme.Muted}}
	}
	basis := "sim."
	if s.Result.Figures.Load() != nil {
		basis = "run 1"
	}
	return []canvas.Line{
		count(chart.StackGlyphs[0], theme.Good, run.Succeeded, "right"),
		count(chart.StackGlyphs[1], theme.Warning, run.SilentlyWrong, "silently wrong"),
		count(chart.StackGlyphs[2], theme.Bad, run.GaveUp, "gave up"),
		{{Text: numfmt.Amount(run.Of(engine.Attempts).Value)}, {Text: " attempts (" + basis + ")", Style: theme.Muted}},
	}
}

// commentary is the last change, the baseline, the objectives, and what limits success.
func (s outcomeWords) commentary(sheet *canvas.Sheet, width int) (lines []canvas.Line) {
	if s.Tour == nil {
		lines = sheet.Flow(s.lastMove(width), width, 1)
	}
	lines = append(lines, sheet.Flow(s.againstBaseline(sheet, width), width, 2)...)
	var objectives []canvas.Line
	for _, o := range s.Result.Objectives() {
		if s.Result.Figures.Uncertain() && !s.Result.Figures.Ranged() {
			objectives = append(objectives, canvas.Styled(numfmt.Pending+" "+answer.Goal(o), theme.Muted))
			continue
		}
		mark := [...]string{engine.Met: "✓ ", engine.Missed: "✗ ", engine.Undecided: "? "}[o.Verdict]
		objectives = append(objectives, canvas.Line{{Text: mark + o.Verdict.String(), Style: card.ToneStyles[answer.VerdictTone(o.Verdict)]}, {Text: " " + answer.Goal(o)}})
	}
	lines = append(lines, sheet.Flow(objectives, width, 2)...)
	sentence := func(limit engine.Limit) []canvas.Line {
		if limit.MeasureNext != nil && s.Baseline() != nil && width < wideOutcome { // how to measure gives way to the chart
			limit.MeasureNext = &engine.Measure{Key: limit.MeasureNext.Key, Step: limit.MeasureNext.Step}
		}
		return sheet.Paragraph(answer.LimitOrPremise(limit), width, theme.Strong)
	}
	limit := sentence(s.Result.Limit)
	if s.Result.Figures.Uncertain() && s.Last != nil && s.Result.Limit.Kind == engine.LimitPending {
		// The sentence keeps its rows, so that the chart below holds still as a slider moves.
		limit = append(limit, make([]canvas.Line, max(len(sentence(s.Last.Limit))-len(limit), 0))...)
	}
	return append(lines, limit...)
}

const wideOutcome = 70

func (s outcomeWords) lastMove(width int) []canvas.Line {
	if s.Last == nil && s.Result.Figures.Uncertain() {
		return nil
	}
	if s.Last == nil {
		return []canvas.Line{canvas.Styled("New? T: a tour. N: your own agent.", theme.Muted)}
	}
	moved := func(figure engine.Figure, unit string) canvas.Line {
		change := answer.ChangeOf(figure, s.Last.Figures, s.Result.Figures)
		switch {
		case change.Noise && !change.Uncertain:
			unit = ""
		case change.Uncertain && figure == engine.Success && s.Last.Figures.Uncertain() && !s.Last.Figures.Ranged():
			unit += " at the sliders" // the settings before were left too soon to have a range
		case figure == engine.Success:
			unit += change.Bracketed()
		}
		return canvas.Styled(change.String()+unit, changeStyle(change))
	}
	items := []canvas.Line{canvas.Styled(text.ShortenMiddle(s.Last.What, width-4)+":", theme.Muted), moved(engine.Success, " points")}
	if width >= wideOutcome {
		items = append(items,
			append(canvas.Styled(" wrong ", theme.Muted), moved(engine.SilentWrong, "")...),
			append(canvas.Styled(" attempts ", theme.Muted), moved(engine.Attempts, "")...))
	}
	return items
}

// changeStyle is green for more success, or for less of anything else.
func changeStyle(c answer.Change) theme.Style {
	switch {
	case c.Negligible():
		return theme.Muted
	case (c.Value > 0) == (c.Figure == engine.Success):
		return theme.Good
	}
	return theme.Bad
}

func (s outcomeWords) againstBaseline(sheet *canvas.Sheet, width int) []canvas.Line {
	b := s.Baseline()
	if b == nil {
		return nil
	}
	figure := func(label string, f engine.Figure) canvas.Line {
		change := answer.ChangeOf(f, b.Figures, s.Result.Figures)
		now := " → " + f.Format(s.Result.Figures.Of(f).Value)
		switch {
		case change.Uncertain && f == engine.Success:
			now += " (" + cmp.Or(change.Range(), change.String()) + " points)"
		case change.Uncertain:
		case f == engine.Success, change.Noise:
			now += " (" + change.String() + ")"
		}
		return append(labelled(label, f.Format(b.Figures.Of(f).Value)), canvas.Span{Text: now, Style: changeStyle(change)})
	}
	name := "vs " + text.ShortenMiddle(b.Name, 20)
	cramped := width < wideOutcome && s.Tour != nil // a slide leaves little room, and says what is simulated
	if !b.Figures.Exact() && !cramped {
		name += ", simulated"
	}
	items := []canvas.Line{figure(name, engine.Success), figure("wrong", engine.SilentWrong)}
	if given := answer.ChangeOf(engine.GivenUp, b.Figures, s.Result.Figures); !numfmt.Shares().Hides(given.Value) {
		items = append(items, figure("gave up", engine.GivenUp))
	}
	items[0][0].Style = theme.Second
	switch {
	case width >= wideOutcome+20:
		items = append(items, figure("attempts", engine.Attempts))
	case cramped:
		items = items[:1]
	}
	if success := items[0]; sheet.LineWidth(success) > width { // the name takes a line of its own
		return append([]canvas.Line{success[:1], success[1:]}, items[1:]...)
	}
	return items
}
