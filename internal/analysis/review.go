package analysis

import (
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
	// GradedByVerdict says that passed and flagged runs clearly differ in how often they have an outcome.
	// The two rates are then weighted as success is, and are not those of the counts.
	GradedByVerdict bool `json:"graded_by_verdict,omitempty"`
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

// Imputed counts the runs with no outcome that success takes in by their verdicts.
func (f *Figures) Imputed() int {
	if f.Review == nil {
		return 0
	}
	return f.Review.Imputed
}
