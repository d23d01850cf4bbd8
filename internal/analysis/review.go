package analysis

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// Review is how a judge's verdicts stand against the outcomes. A run that was stopped needs no judge, and is in neither rate.
type Review struct {
	// Mark is the least score that passes.
	Mark float64 `json:"mark"`
	// Runs counts those with a verdict, and Passed those of them that pass.
	Runs   int `json:"runs"`
	Passed int `json:"passed"`
	// Recall is the share of wrong results that it flags, and FalseAlarm that of right ones. Each is nil with no such result.
	Recall     *stats.Estimate `json:"recall"`
	FalseAlarm *stats.Estimate `json:"false_alarm"`
	// Wrong and Right count those results, and WrongFlagged and RightFlagged the ones that it flags.
	Wrong        int `json:"wrong"`
	WrongFlagged int `json:"wrong_flagged"`
	Right        int `json:"right"`
	RightFlagged int `json:"right_flagged"`
	// Imputed counts the runs with a verdict and no outcome, where success has been corrected by their verdicts.
	Imputed int `json:"imputed"`
}

func (f *Figures) addReview(s *sample, set *runs.Set) {
	if !set.HasReviews() {
		return
	}
	r := &Review{Mark: *set.ReviewMark}
	isWrong := func(run *runs.Run) bool { return run.HasFailed() && run.Outcome != runs.GivenUp }
	flagged := func(among func(*runs.Run) bool) *stats.Estimate {
		return s.overRuns(func(run *runs.Run) (float64, float64) {
			return one(!run.Review.Passes(r.Mark)), one(run.Review.Given && among(run))
		}).share()
	}
	r.Recall = flagged(isWrong)
	r.FalseAlarm = flagged(succeeded)
	for _, run := range set.Runs {
		if !run.Review.Given {
			continue
		}
		flag := int(one(!run.Review.Passes(r.Mark)))
		r.Runs++
		r.Passed += 1 - flag
		if isWrong(run) {
			r.Wrong++
			r.WrongFlagged += flag
		} else if succeeded(run) {
			r.Right++
			r.RightFlagged += flag
		}
	}
	f.Review = r
	if !set.Sampled() {
		f.correctSuccess(set)
	}
}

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
	strata = slices.DeleteFunc(strata, func(s stratum) bool { return s.runs == 0 })
	if imputed == 0 || slices.ContainsFunc(strata, func(s stratum) bool { return s.labelled == 0 }) {
		return
	}
	f.Review.Imputed = imputed
	f.Success = new(stratified(strata, f.designEffect()))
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

// stratified takes its interval from seeded draws of each stratum's rate and size, under Jeffreys priors.
func stratified(strata []stratum, designEffect float64) (e stats.Estimate) {
	const draws, prior = 4000, 0.5
	var all float64
	for _, s := range strata {
		all += s.runs
	}
	for _, s := range strata {
		e.Value += s.runs / all * s.right / s.labelled
	}
	source, drawn := rand.NewPCG(1, 1), make([]float64, draws)
	for i := range drawn {
		var sizes float64
		for _, s := range strata {
			size := distuv.Gamma{Alpha: s.runs/designEffect + prior, Beta: 1, Src: source}.Rand()
			rate := distuv.Beta{Alpha: s.right/designEffect + prior, Beta: (s.labelled-s.right)/designEffect + prior, Src: source}.Rand()
			drawn[i] += size * rate
			sizes += size
		}
		drawn[i] /= sizes
	}
	return e.Within(e.Value, e.Value).Holding(stats.Middle95(drawn))
}

// Imputed counts the runs with no outcome that success takes in by their verdicts.
func (f *Figures) Imputed() int {
	if f.Review == nil {
		return 0
	}
	return f.Review.Imputed
}
