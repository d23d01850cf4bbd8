package doc

import (
	"math/rand/v2"
	"testing"
)

// Rails that shared a stretch, or ran through a stop, would show a need that is not there.
func TestNoRailMeetsAnotherOrPassesAStop(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var stream Stream
		phase := 0
		for i := range 1 + random.IntN(9) {
			stage := Stage{Checkpoint: random.IntN(5) == 0}
			for before := phase; before < i; before++ {
				if random.IntN(3) == 0 {
					stage.Awaits = append(stage.Awaits, before)
				}
			}
			if stage.Checkpoint {
				phase = i + 1
			}
			stream.Stages = append(stream.Stages, stage)
		}
		r := stream.Railway()
		for i, rail := range r.Rails {
			for _, other := range r.Rails[:i] {
				if other.Track == rail.Track && other.From < rail.To && rail.From < other.To {
					t.Fatalf("%v meets %v in %+v", rail, other, r)
				}
			}
			for _, stop := range r.Stops[rail.From+1 : rail.To] {
				if stop.Gate || stop.Track == rail.Track {
					t.Fatalf("%v passes %v in %+v", rail, stop, r)
				}
			}
		}
	}
}
