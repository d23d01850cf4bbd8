package panel

import (
	"fmt"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// OutcomeSize says how much of its canvas the outcome takes.
type OutcomeSize int

// The sizes.
const (
	Brief OutcomeSize = iota // only the headline and the counts
	Full                     // as many rows as it has to say
	Tall                     // all of it
)

// outcome words a scene's result.
type outcome struct{ *scene.Scene }

// LayOutOutcome places the headline figure, the counts, and what there is to say of them.
func LayOutOutcome(sc *scene.Scene, c canvas.Canvas, size OutcomeSize) Placed {
	s, width := outcome{sc}, c.W-4
	headline := s.headline()
	big := chart.Figure{
		Text:   numfmt.Percent(s.Result.Figures.Of(engine.Success).Value),
		Double: c.W >= 76 && (c.H >= 34 || size == Tall && c.H >= 16),
	}
	bigWidth, bigHeight := big.Size(c.ASCII)
	widest := 0
	for _, line := range headline {
		widest = max(widest, c.LineWidth(line))
	}
	indent := min(bigWidth+2, max(width-widest, 0))
	if bigWidth == 0 || bigWidth+1+widest > width || s.Tour != nil || size == Brief {
		headline = c.Flow(headline, width, 2)
		indent, bigHeight = 0, 0
	}
	lines := c.Flow(s.counts(), width, 2)
	if size != Brief {
		lines = append(lines, s.commentary(c.Sheet, width)...)
	}
	top := max(len(headline), bigHeight)
	height := top + 1 + len(lines) + 2
	if size == Tall {
		height = c.H
	}
	area, below := c.SplitTop(height)
	return Placed{below, func() {
		inner := area.Box("Outcome", false)
		if bigHeight > 0 {
			big.Draw(inner, theme.Good)
		}
		inner.Sub(indent, (top-len(headline))/2, inner.W, inner.H).Lines(0, headline)
		chart.Stack(inner.Row(top), report.OutcomeBar(s.Result.Simulated.Figures))
		inner.Lines(top+1, lines)
	}}
}

func labelled(label, value string) canvas.Line {
	return canvas.Line{{Text: label + " ", Style: theme.Muted}, {Text: value}}
}

func (s outcome) headline() []canvas.Line {
	f := s.Result.Figures
	first := canvas.Line{{Text: numfmt.Percent(f.Of(engine.Success).Value) + " succeed", Style: theme.Strong}, {Text: ", exact", Style: theme.Muted}}
	second := labelled("simulated", report.WithMargin(engine.Success, s.Result.Simulated.Of(engine.Success)))
	if f.Basis(engine.Success) == engine.BasisSimulated {
		first = canvas.Styled(report.WithMargin(engine.Success, f.Of(engine.Success))+" succeed", theme.Strong)
		second = canvas.Styled("simulated "+compact(f.Tasks)+" times", theme.Warning)
	}
	return []canvas.Line{first, second, labelled("no recovery", numfmt.Percent(f.Of(engine.NoRecovery).Value))}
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

func (s outcome) counts() []canvas.Line {
	run := s.Result.Simulated
	count := func(glyph string, style theme.Style, n int, what string) canvas.Line {
		return canvas.Line{{Text: glyph, Style: style}, {Text: " " + numfmt.Count(n)}, {Text: " " + what, Style: theme.Muted}}
	}
	return []canvas.Line{
		count(chart.StackGlyphs[0], theme.Good, run.Succeeded, "right"),
		count(chart.StackGlyphs[1], theme.Warning, run.SilentlyWrong, "silently wrong"),
		count(chart.StackGlyphs[2], theme.Bad, run.GaveUp, "gave up"),
		{{Text: numfmt.Amount(run.Of(engine.Attempts).Value)}, {Text: " attempts a task", Style: theme.Muted}},
	}
}

// commentary is what has moved, what is promised, and what limits success.
func (s outcome) commentary(sheet *canvas.Sheet, width int) (lines []canvas.Line) {
	if s.Tour == nil {
		lines = sheet.Flow(s.lastMove(width), width, 1)
	}
	lines = append(lines, sheet.Flow(s.againstBaseline(width), width, 2)...)
	var objectives []canvas.Line
	for _, o := range s.Result.Objectives() {
		mark := [...]string{engine.Met: "✓ ", engine.Missed: "✗ ", engine.Undecided: "? "}[o.Verdict]
		objectives = append(objectives, canvas.Line{{Text: mark + o.Verdict.String(), Style: card.ToneStyles[report.VerdictTone(o.Verdict)]}, {Text: " " + report.Goal(o)}})
	}
	lines = append(lines, sheet.Flow(objectives, width, 2)...)
	return append(lines, sheet.Paragraph(s.Result.Limit, width, theme.Accent)...)
}

const wideOutcome = 70

func (s outcome) lastMove(width int) []canvas.Line {
	if s.Last == nil {
		return []canvas.Line{canvas.Styled("New? Press T for the basics tour.", theme.Muted)}
	}
	moved := func(figure engine.Figure, unit string) canvas.Line {
		change := report.ChangeOf(figure, s.Last.Figures, s.Result.Figures)
		if change.Noise {
			unit = ""
		}
		return canvas.Styled(change.String()+unit, changeStyle(change))
	}
	items := []canvas.Line{canvas.Styled(text.Shorten(s.Last.What, width-4)+":", theme.Muted), moved(engine.Success, " points")}
	if width >= wideOutcome {
		items = append(items,
			append(canvas.Styled(" wrong ", theme.Muted), moved(engine.SilentWrong, "")...),
			append(canvas.Styled(" attempts ", theme.Muted), moved(engine.Attempts, "")...))
	}
	return items
}

// changeStyle is green for more success, or for less of anything else.
func changeStyle(c report.Change) theme.Style {
	switch {
	case c.Negligible():
		return theme.Muted
	case (c.By > 0) == (c.Figure == engine.Success):
		return theme.Good
	}
	return theme.Bad
}

func (s outcome) againstBaseline(width int) []canvas.Line {
	b := s.Baseline()
	if b == nil {
		return nil
	}
	figure := func(label string, f engine.Figure) canvas.Line {
		change := report.ChangeOf(f, b.Figures, s.Result.Figures)
		return append(labelled(label, f.Format(b.Figures.Of(f).Value)), canvas.Span{Text: " (" + change.String() + ")", Style: changeStyle(change)})
	}
	name := "vs " + text.Shorten(b.Name, 16)
	if !b.Figures.Exact() {
		name += ", simulated"
	}
	items := []canvas.Line{figure(name, engine.Success), figure("wrong", engine.SilentWrong), figure("gave up", engine.GivenUp)}
	items[0][0].Style = theme.Second
	switch {
	case width >= wideOutcome+20:
		items = append(items, figure("attempts", engine.Attempts))
	case width < wideOutcome && s.Tour != nil: // a slide leaves little room
		items = items[:1]
	}
	return items
}
