package panel

import (
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// profiles is what stands above the sliders' tracks.
type profiles struct {
	source  *engine.Result
	isStale bool // it is of the settings before, so it gives its shapes and no figure
	gains   map[engine.Key]engine.Gain
	best    []engine.Key // the slider that matters most, if there is one

	limitingGroup string // the folded group that matters more than any slider in sight
}

// trivialGains are the settings that describe the task. At one end of each, next to nothing can fail.
var trivialGains = []engine.Key{engine.Steps, engine.StepSuccess, engine.FailureScale, engine.Arrivals}

func profilesOf(s *scene.Scene) profiles {
	p := profiles{source: s.Result, gains: map[engine.Key]engine.Gain{}}
	if s.Result.LacksProfiles() && s.Result.Figures.Exact() && s.Profiled != nil {
		p.source, p.isStale = s.Profiled, true
	}
	if p.source.Figures.Fitted() { // its gains would pass for a forecast
		return p
	}
	unfolded, limit := s.Keys(), p.source.Limit
	limiting := slices.DeleteFunc(engine.Keys(), func(k engine.Key) bool { return !limit.Names(k) })
	if len(limiting) > 0 && !slices.Contains(unfolded, limiting[0]) {
		p.limitingGroup = scene.Item(limiting[0]).Group()
	}
	most := 0.0
	for _, k := range slices.Concat(limiting, unfolded) { // in a tie, the limit is the best
		profile, known := p.source.Profile(k)
		if !known || len(limiting) > 0 && slices.Contains(trivialGains, k) {
			continue
		}
		gain := profile.Gain(p.source.Figures.Of(engine.Success))
		if gain.Value < leastGain {
			continue
		}
		p.gains[k] = gain
		if p.best == nil || gain.Value > most+tie(gain) {
			p.best, most = []engine.Key{k}, gain.Value
		}
	}
	if p.source.Figures.Uncertain() { // only the limit has been through the draws
		p.best = limiting
	} else if p.limitingGroup != "" || p.source.LacksProfiles() {
		p.best = nil
	}
	return p
}

// tie is how far apart two gains may be, and count as the same.
func tie(gain engine.Gain) float64 {
	const ifSimulated = 0.05
	if gain.Basis == stats.Simulated {
		return ifSimulated
	}
	return leastGain
}

// leastGain is the least that shows a digit.
const leastGain = 0.0005

// draw fills the row above a slider. The sparkline takes the part of it that is over the track.
func (p profiles) draw(row, overTrack canvas.Canvas, k engine.Key, d scene.Dial) {
	profile, known := p.source.Profile(k)
	if !known {
		return
	}
	style := theme.SlateFill
	if slices.Contains(p.best, k) {
		style = theme.GreenFill
		row.Text(1, 0, "★ matters most:", theme.Good)
	}
	if overTrack.W > 0 {
		knob, shares := d.Slider().Knob(overTrack.W), heights(profile, d, overTrack.W)
		chart.Sparkline(overTrack, shares, style)
		chart.Sparkline(overTrack.Sub(knob, 0, 1, 1), shares[knob:knob+1], theme.Bright)
	}
	if gain, points := p.gainOf(k); points != "" {
		if gain.At < d.Value { // most gains lie to the right
			points = "←" + points
		}
		row.Right(row.W, 0, points, theme.Good)
	}
}

// gainOf also writes it in points, or as "" if there is none to show.
func (p profiles) gainOf(k engine.Key) (gain engine.Gain, points string) {
	gain, gains := p.gains[k]
	switch {
	case !gains || p.isStale:
		return gain, ""
	case gain.Basis == stats.Simulated || p.source.Figures.Uncertain():
		return gain, "≈+" + numfmt.Short(numfmt.Significant(100*gain.Value, 2))
	}
	return gain, numfmt.SignedPoints(gain.Value)
}

// heights runs from a profile's least success to its most. A small rise stays small, so a setting that does nothing lies flat.
func heights(profile engine.Profile, d scene.Dial, width int) []float64 {
	var curve doc.Series
	for i, value := range profile.Values {
		curve.Points = append(curve.Points, doc.Point{X: value, Y: profile.Success[i].Value})
	}
	return heightsOf(curve, d, width)
}

func heightsOf(curve doc.Series, d scene.Dial, width int) []float64 {
	const leastSpan, tallest = 0.2, 0.75 // the tallest leaves a gap to the track above
	shares, knob := make([]float64, width), d.Slider()
	for x := range shares {
		shares[x] = curve.ValueAt(knob.At(x, width))
	}
	shares[knob.Knob(width)] = curve.ValueAt(d.Value)
	scale := doc.Spanning(shares, nil)
	for x := range shares {
		shares[x] = tallest * (shares[x] - scale.Min) / max(scale.Max-scale.Min, leastSpan)
	}
	return shares
}
