package analysis

import (
	"math/rand/v2"
	"testing"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/study"
)

func TestCorrectedSuccessCovers(t *testing.T) {
	const truth = 0.5
	random, repeats := rand.New(rand.NewPCG(1, 0)), study.Size(60, 1000)
	var covered, width float64
	for range repeats {
		set := &runs.Set{ReviewMark: new(runs.UsualMark)}
		for i := range 600 {
			isRight := random.Float64() < truth
			run := &runs.Run{Review: runs.Review{Score: one(isRight != (random.Float64() < 0.1)), Given: true}}
			if i < 100 {
				run.Outcome = runs.Failed - runs.Outcome(one(isRight))
			}
			set.Add(run)
		}
		f := &Figures{Runs: len(set.Runs), Tasks: len(set.Runs), Review: &Review{Mark: runs.UsualMark}}
		f.correctSuccess(set)
		covered += one(f.Success.Low <= truth && truth <= f.Success.High) / float64(repeats)
		width += (f.Success.High - f.Success.Low) / float64(repeats)
	}
	t.Logf("it covers %.3f, and is %.3f wide", covered, width)
	if alone := stats.Wilson(truth, 100); covered < 0.9 || width > 0.75*(alone.High-alone.Low) {
		t.Error("it should cover 95%, and be narrower than the labels alone")
	}
}
