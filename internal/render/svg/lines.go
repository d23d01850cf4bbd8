package svg

import (
	"image"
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

// A labelRoom knows what is taken in a plot, in pixels at its narrowest.
type labelRoom struct {
	picture *Picture
	inked   []image.Point // along the lines
	taken   []image.Rectangle
}

func (r *labelRoom) pixel(s Spot) image.Point {
	return image.Pt(int(float64(s.X)*float64(r.picture.width())), int(float64(s.Y)*float64(r.picture.Height)))
}

func (r *labelRoom) avoidSeries(f frame, s doc.Series) {
	const samples = 100
	for i := range samples + 1 {
		for _, spot := range spotsAlong(f, s, float64(i)/samples) {
			r.inked = append(r.inked, r.pixel(spot))
		}
	}
}

func (r *labelRoom) avoidMark(at Spot) {
	const radius = 6
	r.taken = append(r.taken, image.Rect(-radius, -radius, radius, radius).Add(r.pixel(at)))
}

// place writes a label beside one of the spots, where it covers least. Of equal places it takes the first.
func (r *labelRoom) place(words string, tone doc.Tone, spots ...Spot) {
	const aside, above, below = 8, -8, 18
	if words == "" || len(spots) == 0 {
		return
	}
	var best Label
	least := math.MaxInt
	for _, spot := range spots {
		for _, l := range []Label{
			{Anchor: atStart, Right: aside, Down: above}, {Anchor: atEnd, Right: -aside, Down: below},
			{Anchor: atEnd, Right: -aside, Down: above}, {Anchor: atStart, Right: aside, Down: below},
			{Anchor: atMiddle, Down: above - 3}, {Anchor: atMiddle, Down: below + 3},
			{Anchor: atEnd, Right: -aside, Down: below + lineHeight}, {Anchor: atStart, Right: aside, Down: above - lineHeight},
		} {
			l.Spot = spot
			l.Text = fitted(words, r.picture.width()-2*aside)
			if cost := r.cost(r.boundsOf(l)); cost < least {
				best, least = l, cost
			}
		}
	}
	best.Class = "halo " + Class(tone)
	r.taken = append(r.taken, r.boundsOf(best))
	r.picture.Labels = append(r.picture.Labels, best)
}

func (r *labelRoom) boundsOf(l Label) image.Rectangle {
	const ascent, descent = 11, 4
	width := widthOf(l.Text)
	left := map[Anchor]int{atStart: 0, atMiddle: -width / 2, atEnd: -width}[l.Anchor]
	return image.Rect(left, -ascent, left+width, descent).Add(r.pixel(l.Spot)).Add(image.Pt(l.Right, l.Down))
}

// cost counts a line under a label as far less than text under it, or text outside the plot.
func (r *labelRoom) cost(bounds image.Rectangle) (cost int) {
	const perPixel = 10
	size := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	cost = perPixel * (size(bounds) - size(bounds.Intersect(image.Rect(0, 0, r.picture.width(), r.picture.Height))))
	for _, taken := range r.taken {
		cost += perPixel * size(bounds.Intersect(taken))
	}
	for _, point := range r.inked {
		if point.In(bounds) {
			cost++
		}
	}
	return cost
}

// A frame has the axes that turn values into spots.
type frame struct{ x, y doc.Axis }

func (f frame) spot(p doc.Point) Spot { return Spot{Share(f.x.Along(p.X)), Share(1 - f.y.Along(p.Y))} }

func (f frame) holds(p doc.Point) bool {
	return p.X >= f.x.Min && p.X <= f.x.Max && p.Y >= f.y.Min && p.Y <= f.y.Max
}

// yAxis rules the plot, with at most that many gaps. It widens the left margin, so it comes before xAxis.
func (p *Picture) yAxis(axis doc.Axis, mostGaps int) {
	const gap = 6
	gaps := slices.Max(axis.Divisions(mostGaps))
	ticks := axis.Ticks(mostGaps)
	if gaps > 1 {
		ticks = axis.Ticks(gaps)
	}
	for _, value := range ticks {
		y, label := Share(1-axis.Along(value)), axis.Label(value)
		p.line("rule", Spot{0, y}, Spot{1, y})
		p.Labels = append(p.Labels, Label{Spot: Spot{0, y}, Right: -gap, Down: 4, Anchor: atEnd, Class: "muted", Text: label})
		p.Margin.Left = max(p.Margin.Left, widthOf(label)+2*gap)
	}
}

// xAxis has as many round values as a phone has room for.
func (p *Picture) xAxis(axis doc.Axis) {
	const mostGaps, gap = 6, 8
	var ticks []float64
	for gaps := mostGaps; gaps > 0; gaps-- {
		ticks = axis.Ticks(gaps)
		widest := 0
		for _, value := range ticks {
			widest = max(widest, widthOf(axis.Label(value)))
		}
		p.Margin.Left = max(p.Margin.Left, widest/2+2)
		p.Margin.Right = widest/2 + 2
		if len(ticks) < 2 || (axis.Along(ticks[1])-axis.Along(ticks[0]))*float64(p.width()) >= float64(widest+gap) {
			break
		}
	}
	for _, value := range ticks {
		x := Share(axis.Along(value))
		p.line("axis", Spot{x, 1}, Spot{x, 1 + p.down(4)})
		p.below(x, axis.Label(value))
	}
	p.line("axis", Spot{0, 1}, Spot{1, 1})
}

func (p *Picture) below(x Share, label string) {
	p.Margin.Below = lineHeight + 6
	p.Labels = append(p.Labels, Label{Spot: Spot{x, 1}, Down: lineHeight + 1, Anchor: atMiddle, Class: "muted", Text: label})
}

// belowEach labels columns of equal width, and leaves out those that would touch.
func (p *Picture) belowEach(labels []string) {
	const gap = 8
	widest := 0
	for _, label := range labels {
		widest = max(widest, widthOf(label))
	}
	p.Margin.Right = max(widest-p.width()/len(labels), 0) / 2
	p.Margin.Left = max(p.Margin.Left, p.Margin.Right)
	every := 1 + (widest+gap)*len(labels)/(p.width()+1)
	for i := 0; i < len(labels); i += every {
		p.below((Share(i)+0.5)/Share(len(labels)), labels[i])
	}
}
