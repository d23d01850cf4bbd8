package trace

import (
	"testing"

	"github.com/agentodds/agentodds/internal/runs"
)

func TestTheValuesOfBranchesAndReviewsAreNeeded(t *testing.T) {
	for _, key := range []string{runs.AttrBranchIndex, runs.AttrReviewVerdict, runs.AttrReviewCost, runs.AttrTaskCost} {
		if need := NeedOf(key); need != ValueNeed {
			t.Errorf("%s has the need %d", key, need)
		}
	}
}
