package engine

import (
	"fmt"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// limit names what holds success down most: it lifts each suspect in turn.
func (g gauge) limit(s Settings, f *Figures) string {
	lost := f.Of(SilentWrong).Value + f.Of(GivenUp).Value
	isExact := f.Basis(Success) == BasisExact
	switch {
	case lost == 0 && isExact:
		return "Nothing limits success: no task can fail."
	case lost == 0:
		return "No simulated task failed."
	}
	suspects := ranked(func(r *adviceRoles) bool { return r.lift != nil })
	gains := map[Key]float64{} // of those that there is something to lift from
	worst := suspects[0]
	for _, row := range suspects {
		if lifted := s.everywhere(row.key, row.advised.lift); !lifted.Equal(s) {
			gains[row.key] = g.success(lifted).Value - f.Of(Success).Value
		}
		if gains[row.key] > gains[worst.key] {
			worst = row
		}
	}
	fromRetries, canRetryMore := gains[Retries]
	switch {
	case gains[worst.key] < 0.02*lost:
		return "The steps are the limit: more retries or more recall alone add little."
	case worst.key == Recall && isExact && canRetryMore && fromRetries < 0.001:
		return "The detector is the limit: more retries add under 0.1 points."
	}
	return fmt.Sprintf(worst.advised.limitSentence, when(!isExact, "about ")+numfmt.Points(gains[worst.key]))
}
