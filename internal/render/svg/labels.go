package svg

import (
	"image"
	"math"

	"github.com/agentodds/agentodds/internal/doc"
)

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
