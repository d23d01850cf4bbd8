package svg

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/doc"
)

// Lines draws a line chart, with each curve labelled where it runs.
func Lines(chart doc.Lines) Picture {
	p := Picture{Title: chart.Title, Height: 220}
	f := frame{chart.X, chart.Y}
	p.yAxis(f.y, 5)
	p.xAxis(f.x)
	for _, band := range chart.Bands {
		p.band(f, band)
	}
	if chart.Bands != nil {
		p.Key = append(p.Key, Swatch{"band", "95% range"})
	}
	room := &labelRoom{picture: &p}
	for _, s := range chart.Series {
		p.series(f, s)
		room.avoidSeries(f, s)
	}
	markers := slices.DeleteFunc(slices.Clone(chart.Markers), func(m doc.Marker) bool { return !f.holds(m.Point) })
	for _, m := range markers {
		p.mark(m.Shape, m.Tone, f.spot(m.Point))
		room.avoidMark(f.spot(m.Point))
	}
	for _, m := range markers {
		room.place(m.Label, m.Tone, f.spot(m.Point))
	}
	for _, s := range slices.Backward(chart.Series) {
		room.place(s.Label, s.Tone, spotsAlong(f, s, 0.7, 0.85, 0.55, 1, 0.4, 0.25, 0.1)...)
	}
	return p
}

func spotsAlong(f frame, s doc.Series, shares ...float64) (spots []Spot) {
	for _, along := range shares {
		if point, ok := s.At(along); ok {
			spots = append(spots, f.spot(point))
		}
	}
	return spots
}

// stretches splits points at their gaps.
func stretches(f frame, points []doc.Point) (all [][]Spot) {
	inGap := true
	for _, point := range points {
		if math.IsNaN(point.Y) {
			inGap = true
			continue
		}
		if inGap {
			all = append(all, nil)
		}
		inGap = false
		all[len(all)-1] = append(all[len(all)-1], f.spot(point))
	}
	return all
}

func (p *Picture) series(f frame, s doc.Series) {
	class := Class(s.Tone)
	if s.Main {
		class += " main"
	}
	if s.Dotted {
		class += " dotted"
	}
	for _, spots := range stretches(f, s.Points) {
		if len(spots) == 1 { // a line of no length shows as a dot
			spots = append(spots, spots[0])
		}
		p.line(class, spots...)
	}
}

func (p *Picture) band(f frame, band doc.Band) {
	lows, highs := stretches(f, band.Low), stretches(f, band.High)
	for i := range min(len(lows), len(highs)) {
		slices.Reverse(highs[i])
		p.area("band", slices.Concat(lows[i], highs[i])...)
	}
}
