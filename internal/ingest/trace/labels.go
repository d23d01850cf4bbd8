package trace

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
)

// A label is an attribute that serves as a column. Where spans disagree, the
// least rank counts: the root's, then the earliest span's, then the resource's.
type label struct {
	column, value string
	rank          uint64
}

const rootRank, resourceRank = 0, math.MaxUint64

func namesModel(key string) bool {
	return key == "gen_ai.request.model" || key == "llm.model_name" || key == "ai.model.id" || key == "mlflow.llm.model"
}

func (a *attributes) addModel(model string) {
	if model != "" {
		a.labels = append(a.labels, label{column: runs.ModelColumn, value: model})
	}
}

func (t *trace) addLabels(labels []label, rank uint64) {
	for _, l := range labels {
		l.rank = rank
		i := slices.IndexFunc(t.labels, func(other label) bool { return other.column == l.column })
		if i < 0 {
			t.labels = append(t.labels, l)
		} else if rank < t.labels[i].rank {
			t.labels[i] = l
		}
	}
}
