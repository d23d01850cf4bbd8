package analysis

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"gonum.org/v1/gonum/stat/distuv"
)

// A stratum is the runs with one verdict, or those with none.
type stratum struct{ runs, labelled, right float64 }

// correctSuccess weighs the labelled success of passed and of flagged runs by how many of all runs are such.
// It does nothing unless a reviewed run lacks an outcome, and each verdict has a run with one.
func (f *Figures) correctSuccess(set *runs.Set) {
	const passed, flagged, unreviewed = 0, 1, 2
	strata, imputed := make([]stratum, 3), 0
	for _, run := range set.Runs {
		labelled, in := run.Outcome != runs.NoOutcome, &strata[flagged]
		switch {
		case !run.Review.Given && !labelled:
			continue
		case !run.Review.Given:
			in = &strata[unreviewed]
		case run.Review.Passes(f.Review.Mark):
			in = &strata[passed]
		}
		in.runs++
		in.labelled += one(labelled)
		in.right += one(succeeded(run))
		imputed += int(one(!labelled))
	}
	r := f.Review
	r.GradedByVerdict = differInLabels(strata[passed], strata[flagged])
	if r.GradedByVerdict {
		r.Recall, r.FalseAlarm = nil, nil
	}
	if imputed == 0 || slices.ContainsFunc(strata, func(s stratum) bool { return s.runs > 0 && s.labelled == 0 }) {
		return
	}
	r.Imputed = imputed
	drawn := drawStrata(strata, f.designEffect())
	if r.GradedByVerdict {
		r.Recall = drawn.estimate(func(s []part) float64 { return s[flagged].wrong / (s[flagged].wrong + s[passed].wrong) })
		r.FalseAlarm = drawn.estimate(func(s []part) float64 { return s[flagged].right / (s[flagged].right + s[passed].right) })
	}
	f.Success = drawn.estimate(func(s []part) float64 { return s[passed].right + s[flagged].right + s[unreviewed].right })
	f.SilentWrong, f.GivenUp = nil, nil // they would no longer add up
}

// designEffect is how many labelled runs are worth one independent run, since trials of a task are alike.
func (f *Figures) designEffect() float64 {
	if f.Tasks == f.Runs {
		return 1
	}
	independent := stats.Wilson(f.Success.Value, float64(f.RunsWithOutcome))
	ratio := (f.Success.High - f.Success.Low) / (independent.High - independent.Low)
	return max(ratio*ratio, 1)
}

// differInLabels tests the two shares of labelled runs, at a level that chance passes once in 1,000.
func differInLabels(a, b stratum) bool {
	const standardErrors = 3.29
	pooled := (a.labelled + b.labelled) / (a.runs + b.runs)
	return math.Abs(a.labelled/a.runs-b.labelled/b.runs) > standardErrors*math.Sqrt(pooled*(1-pooled)*(1/a.runs+1/b.runs))
}

// A part is the shares of all runs that are in a stratum and right, and in it and wrong.
type part struct{ right, wrong float64 }

// strataDraws has the parts as they were counted, and then as they were drawn.
type strataDraws [][]part

// drawStrata draws each stratum's rate and size under Jeffreys priors, with a seed.
func drawStrata(strata []stratum, designEffect float64) strataDraws {
	const draws, prior = 4000, 0.5
	source, all := rand.NewPCG(1, 1), make(strataDraws, 1+draws)
	for i := range all {
		all[i] = make([]part, len(strata))
		var sizes float64
		for j, s := range strata {
			size, rate := s.runs, s.right/max(s.labelled, 1)
			if i > 0 && s.runs > 0 {
				size = distuv.Gamma{Alpha: s.runs/designEffect + prior, Beta: 1, Src: source}.Rand()
				rate = distuv.Beta{Alpha: s.right/designEffect + prior, Beta: (s.labelled-s.right)/designEffect + prior, Src: source}.Rand()
			}
			all[i][j] = part{size * rate, size * (1 - rate)}
			sizes += size
		}
		for j, p := range all[i] {
			all[i][j] = part{p.right / sizes, p.wrong / sizes}
		}
	}
	return all
}

// estimate is nil for a figure that the counts leave undefined.
func (d strataDraws) estimate(of func([]part) float64) *stats.Estimate {
	values := make([]float64, len(d))
	for i, parts := range d {
		values[i] = of(parts)
	}
	if math.IsNaN(values[0]) {
		return nil
	}
	return new(stats.Around(values[0], 0).Holding(stats.Middle95(values[1:])))
}
