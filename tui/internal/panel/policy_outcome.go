package panel

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// PolicyOutcome draws a replay's headline and how tasks end, and returns the room below. That goes by the size alone.
func PolicyOutcome(s *scene.Scene, inside canvas.Canvas) (below canvas.Canvas) {
	const roomy = 22
	gap := min(inside.H/roomy, 1)
	if !s.OnStage() {
		_, inside = inside.SplitTop(drawPolicyHeadline(s.Replays, inside) + gap)
	}
	bar, below := inside.SplitTop(2 + gap)
	if bar.W >= wideOutcome { // it begins where the picture does
		_, bar = bar.SplitLeft(chart.ScaleWidth)
	}
	parts := answer.ReplayBar(s.Replays.Now.Result)
	chart.Stack(bar.Row(0), parts)
	var labels [3]canvas.Span
	for i, part := range parts {
		labels[i] = canvas.Span{Text: numfmt.Percent(part.Share) + " " + part.Label, Style: card.ToneStyles[part.Tone]}
		if part.Share == 0 {
			labels[i].Style = theme.Muted
		}
	}
	labels[0].Text = parts[0].Label // the headline has its figure
	if len(labels[0].Text+labels[1].Text+labels[2].Text)+4 > bar.W {
		labels[0].Text = ""
		labels[1].Text = strings.Replace(labels[1].Text, "silently ", "", 1)
	}
	middle := int((parts[0].Share + parts[1].Share/2) * float64(bar.W))
	for i, place := range placeCounts(bar.Row(1), labels, middle) {
		place.Line(0, 0, labels[i:i+1])
	}
	return below
}

// drawPolicyHeadline returns the rows that it takes.
func drawPolicyHeadline(all *project.Replays, c canvas.Canvas) (rows int) {
	const usualDigits = 12
	r, words := all.Now.Result, c
	digits := chart.Figure{Text: numfmt.Percent(r.Success.Value)}
	if wide, _ := digits.Size(c.ASCII); wide > 0 && usualDigits+2+leastWords <= c.W {
		digits.Draw(c, theme.Strong)
		_, words = c.SplitLeft(max(wide, usualDigits) + 2)
	}
	success := canvas.Styled(digits.Text+" end right", theme.Strong)
	interval := canvas.Styled(numfmt.Range(r.Success.Low, r.Success.High, numfmt.Percent), theme.Muted)
	words.Line(0, 0, c.FirstThatFits(words.W,
		slices.Concat(success, canvas.Styled("  95% interval ", theme.Muted), interval), slices.Concat(success, canvas.Styled(" ", theme.Muted), interval), success))
	words.Line(0, 1, c.FirstThatFits(words.W, policyGainLines(all)...))
	price := answer.PriceInWords(r, all.Trials().Unit())
	brief, _, _ := strings.Cut(price, ", ")
	words.Line(0, 2, c.FirstThatFits(words.W, canvas.EachStyled(theme.Plain, price, c.Fit(brief, words.W))...))
	return digitRows
}

// policyGainLines is the change from the baseline or else from one try, in ever fewer words.
func policyGainLines(all *project.Replays) []canvas.Line {
	r, pins := all.Now.Result, answer.ComparePolicies(all)
	gain, wrongBefore, style := r.Gain, r.WrongAsRecorded, theme.Muted
	from, briefly := " from "+numfmt.Percent(r.AsRecorded)+" as recorded", " from "+numfmt.Percent(r.AsRecorded)
	if change := pins.Change(len(all.Pins)); change != nil {
		gain, wrongBefore, style = change.Estimate, all.Pins[pins.Base].Result.SilentWrong.Value, theme.Second
		briefly = fmt.Sprint(" from pin ", pins.Base+1)
		from = briefly
		if change.Tasks < max(r.Tasks, all.Pins[pins.Base].Result.Tasks) {
			from += ", on " + numfmt.Plural(change.Tasks, "shared task", "shared tasks")
		}
	}
	var wrong canvas.Line
	if change := r.SilentWrong.Value - wrongBefore; math.Abs(change) >= leastGain {
		tone := theme.Good
		if change > 0 {
			tone = theme.Warning
		}
		wrong = canvas.Line{{Text: "  wrong ", Style: theme.Muted}, {Text: arrows.Replace(numfmt.SignedPoints(change)), Style: tone}}
	}
	if gain == (stats.Estimate{}) {
		same := canvas.Styled("as recorded", style)
		if style == theme.Second {
			same[0].Text = fmt.Sprint("as in pin ", pins.Base+1)
		}
		return []canvas.Line{slices.Concat(same, wrong), same}
	}
	points := canvas.Line{{Text: arrows.Replace(numfmt.SignedPoints(gain.Value)), Style: card.ToneStyles[cmp.Or(answer.ToneOfChange(gain), doc.Muted)]}}
	sure := slices.Concat(points, canvas.Styled(numfmt.Bracketed(gain.Low, gain.High, numfmt.SignedPoints), theme.Muted))
	long, short := canvas.Styled(from, style), canvas.Styled(briefly, style)
	return []canvas.Line{
		slices.Concat(sure, long, wrong), slices.Concat(sure, long), slices.Concat(sure, short), sure, points,
	}
}
