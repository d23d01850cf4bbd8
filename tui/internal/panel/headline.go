package panel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

const digitRows, limitRows = 3, 2

func headlineRows(c canvas.Canvas) int {
	if c.W >= wideOutcome {
		return 2 + limitRows
	}
	return digitRows + limitRows
}

// drawHeadline has success in large digits and again in words, with what limits it if that is wanted.
// It returns the rows that it takes, which go by the size alone. On stage that is none, since the slide has the figure.
func drawHeadline(s *scene.Scene, c canvas.Canvas, withLimit bool) (rows int) {
	const usualDigits = 12
	if s.OnStage() {
		return 0
	}
	words := c
	digits := chart.Figure{Text: numfmt.Percent(s.Result.Figures.Of(engine.Success).Value)}
	if wide, _ := digits.Size(c.ASCII); wide > 0 && wide+leastWords <= c.W {
		digits.Draw(c, SuccessStyle(s.Result))
		_, words = c.SplitLeft(max(wide, usualDigits) + 2)
	}
	words.Line(0, 0, c.FirstThatFits(words.W, successLines(s)...))
	facts, limit := factsOf(s.Result), c.Sub(0, digitRows, c.W, limitRows)
	if c.W >= wideOutcome {
		facts = c.Flow(facts, words.W, 3)
		limit = words.Sub(0, 2, c.W, limitRows)
	}
	words.Lines(1, facts)
	if !withLimit {
		return digitRows
	}
	limit.Lines(0, c.Abridged(answer.LimitOrPremise(s.Result.Limit), limit.W, limitRows, theme.Plain))
	return headlineRows(c)
}

// leastWords is the width that the words beside the digits need.
const leastWords = 24

// factsOf says how sure success is, and what it would be with no recovery.
func factsOf(r *engine.Result) []canvas.Line {
	f := r.Figures
	bare := canvas.Labelled(answer.BareName(r), numfmt.Percent(f.Of(engine.NoRecovery).Value))
	switch l := f.Load(); {
	case f.Uncertain():
		return []canvas.Line{canvas.Labelled("95% range", cmp.Or(answer.RangeOf(f, engine.Success), "is as narrow")), bare}
	case l != nil && l.Partial:
		return []canvas.Line{canvas.Styled("part of one run", theme.Muted), bare}
	case f.Exact():
		return []canvas.Line{canvas.Labelled("simulated", answer.Format(engine.Success, r.Simulated.Of(engine.Success))), bare}
	}
	return []canvas.Line{bare}
}

// successLines is success, and its change from the baseline or else by the last move, in ever fewer words.
func successLines(s *scene.Scene) []canvas.Line {
	f := s.Result.Figures
	figure := answer.Stated(f, engine.Success)
	if f.Uncertain() { // its range has a line of its own
		figure = numfmt.Percent(f.Of(engine.Success).Value)
	}
	success := canvas.Styled(figure+" succeed", theme.Strong)
	if lacksOutcomes(s) {
		success = append(success, canvas.Span{Text: ", a guess", Style: theme.Warning})
	}
	var from *engine.Figures
	var cause canvas.Span
	switch b := s.Baseline(); {
	case b != nil && !b.Settings.Equal(s.Settings):
		from, cause = b.Figures, canvas.Span{Text: ` from "` + text.ShortenMiddle(b.Name, 20) + `"`, Style: theme.Second}
	case s.Last != nil:
		from = s.Last.Figures
	default:
		return []canvas.Line{success}
	}
	moved := canvas.Line{{Text: "  "}, changeSpan(engine.Success, from, f), cause}
	others := canvas.Line{
		{Text: "   wrong ", Style: theme.Muted}, changeSpan(engine.SilentWrong, from, f),
		{Text: "   attempts ", Style: theme.Muted}, changeSpan(engine.Attempts, from, f),
	}

	return []canvas.Line{
		slices.Concat(success, moved, others), slices.Concat(success, moved), slices.Concat(success, moved[:2]), {{Text: figure + " ", Style: theme.Strong}, moved[1]}, success,
	}
}

// lacksOutcomes reports whether the settings were fitted to runs that say nothing of success.
func lacksOutcomes(s *scene.Scene) bool {
	if s.Project.Observed == nil {
		return false
	}
	_, counted := s.Project.Observed.Figures[engine.Success]
	return !counted
}

func changeSpan(figure engine.Figure, from, to *engine.Figures) canvas.Span {
	change := answer.ChangeOf(figure, from, to)
	span := canvas.Span{Text: arrows.Replace(change.String()), Style: card.ToneStyles[change.Tone()]}
	switch {
	case !change.Uncertain:
	case from.Uncertain() && !from.Ranged(): // those settings were left too soon to have a range
		span.Text += " at the sliders"
	default:
		span.Text += change.Bracketed()
	}
	return span
}

var arrows = strings.NewReplacer("+", "▲ ", "-", "▼ ", "noise", "± noise")
