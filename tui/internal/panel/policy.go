package panel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// A Policy is the sliders of a replay.
type Policy struct {
	*project.Replays
	Focus     policy.Key
	IsFocused bool // the keys go to them
}

func (p Policy) keys() []policy.Key { return p.Now.Policy.Keys(len(p.Project.Sets())) }

// SplitPolicy returns the sliders' part of c, and the rest.
func SplitPolicy(c canvas.Canvas) (side, rest canvas.Canvas) {
	return c.SplitLeft(canvas.Clamp(c.W/3+1, min(32, c.W/2-2), 50))
}

// Draw has each slider under its profile, where there are the rows for that.
func (p Policy) Draw(box canvas.Canvas) {
	const title, mostHelpRows = "Policy", 3
	inside, keys := box.Box(title, p.IsFocused), p.keys()
	list := box.Sub(1, 1, box.W-3, box.H-2)
	pitch := canvas.Clamp((list.H-explainRows-1)/len(keys), 1, 3)
	if pitch > 1 {
		box.Heading(title, canvas.EachStyled(theme.Muted, "success, and most to gain", "success, most gain")...)
	}
	for i, k := range keys {
		p.drawSlider(list.Sub(0, i*pitch, list.W, min(pitch, 2)), k)
	}
	_, below := inside.SplitTop(pitch*len(keys) - pitch/3)
	words, style := p.explain()
	help := below.Abridged(words, below.W, canvas.Clamp(below.H, 1, mostHelpRows), style)
	below.Lines(below.H-len(help), help)

	now, basisStyle := p.Now.Policy, theme.Muted
	if now.Review.Flags() && !now.Review.Measured {
		basisStyle = theme.Warning
	}
	_, free := below.Sub(0, 0, below.W, below.H-mostHelpRows-1).SplitTop(1)
	basis := free.Paragraph(answer.ReviewBasis(p.Trials(), now), free.W, basisStyle)
	switch {
	case len(basis) <= free.H && p.Now.Err == nil:
		free.Lines(0, basis)
	case basisStyle == theme.Warning:
		box.Caption(basisStyle, "the review is assumed")
	}
}

// DrawStrip has the sliders around the focus in one row, for the stage.
func (p Policy) DrawStrip(row canvas.Canvas) {
	keys, across := p.keys(), max(row.W/38, 1)
	first := max(slices.Index(keys, p.Focus), 0) / across * across
	for i, k := range keys[first:min(first+across, len(keys))] {
		p.drawSlider(row.Sub(1+i*row.W/across, 0, row.W/across-3, 1), k)
	}
}

// inert says why a slider has no effect, or is "".
func (p Policy) inert(k policy.Key) string {
	now, trials := p.Now.Policy, p.Trials()
	isOfTries := k == policy.Tries || k == policy.Then || k == policy.ThenTries
	switch {
	case k == policy.ThenTries && !now.HasThen():
		return "no agent follows"
	case k == policy.Cost && !trials.HasSpent:
		return "the runs record no cost or tokens"
	case (k == policy.Tries || k == policy.ThenTries) && len(trials.Stops(now, k)) == 1:
		return "too few tasks have a second trial"
	case isOfTries && !now.Review.Flags() && !trials.Of(now.Agent).HasStops:
		return "no result is flagged; raise the review's recall"
	}
	return ""
}

func (p Policy) explain() (string, theme.Style) {
	switch why := p.inert(p.Focus); {
	case why != "":
		return "No effect: " + why + ".", theme.Warning
	case p.Focus == policy.Cost:
		return strings.TrimSuffix(p.Focus.Help(), ".") + ", in " + p.Trials().Unit() + ".", theme.Muted
	}
	return p.Focus.Help(), theme.Muted
}

// drawSlider puts it in the last row of c, and its profile in any row above.
func (p Policy) drawSlider(c canvas.Canvas, k policy.Key) {
	const labelWidth = 15
	c.Mark(canvas.OnPolicy, int(k))
	above, row := c.SplitTop(c.H - 1)
	style, live, valueStyle := card.DrawCursor(row, k == p.Focus, p.IsFocused), theme.Accent, theme.Strong
	if p.inert(k) != "" {
		style, live, valueStyle = cmp.Or(style, theme.Muted), theme.Border, theme.Muted
	}
	end, value := row.Text(1, 0, k.Title(), style), answer.PolicyValue(p.Project, p.Now.Policy, k)
	if k == policy.Agent || k == policy.Then {
		room := max(row.W-end-5, 2)
		row.Right(row.W, 0, "‹ "+row.Fit(text.ShortenMiddle(value, room), room)+" ›", valueStyle)
		return
	}
	d := scene.Dial{Value: p.Now.Policy.Get(k), Stops: p.Trials().Stops(p.Now.Policy, k)}
	track := c.Sub(labelWidth, 0, c.W-labelWidth-valueWidth, c.H)
	if len(d.Stops) > 1 && track.W > 1 {
		track.Mark(canvas.OnPolicyTrack, int(k))
		d.Slider().Draw(track.Row(c.H-1), live)
	}
	row.Right(row.W, 0, " "+value, valueStyle)
	if above.H > 0 && len(d.Stops) > 1 && track.W > 1 && p.inert(k) == "" {
		p.drawProfile(above, track.Row(0), k, d)
	}
}

func (p Policy) drawProfile(row, overTrack canvas.Canvas, k policy.Key, d scene.Dial) {
	if p.Profiles[k] == nil || p.Now.Result == nil {
		return
	}
	var curve doc.Series
	now := p.Now.Result.Success.Value
	best := doc.Point{X: d.Value, Y: now}
	for i, outcomes := range p.Profiles[k] {
		curve.Points = append(curve.Points, doc.Point{X: d.Stops[i], Y: outcomes.Right})
		if outcomes.Right > best.Y {
			best = curve.Points[i]
		}
	}
	knob, shares := d.Slider().Knob(overTrack.W), heightsOf(curve, d, overTrack.W)
	chart.Sparkline(overTrack, shares, theme.SlateFill)
	chart.Sparkline(overTrack.Sub(knob, 0, 1, 1), shares[knob:knob+1], theme.Bright)
	if gain := numfmt.SignedPoints(best.Y - now); best.Y-now >= leastGain && best.X < d.Value {
		row.Right(row.W, 0, "←"+gain, theme.Good)
	} else if best.Y-now >= leastGain {
		row.Right(row.W, 0, gain, theme.Good)
	}
}
