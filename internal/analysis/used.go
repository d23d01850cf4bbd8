package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

// Used is how much of something the runs used, of those that record it.
type Used struct {
	Unit string          `json:"unit"`
	Runs int             `json:"runs"`
	Mean *stats.Estimate `json:"mean"`
	// A percentile is nil unless at least one run in the sample lies beyond it.
	Median *stats.Estimate `json:"median"`
	P95    *stats.Estimate `json:"p95"`
	P99    *stats.Estimate `json:"p99"`

	// SureP95 is for an objective. It holds with however few runs, and whatever those with no record used.
	SureP95 stats.Estimate `json:"-"`

	// Tasks counts those with a record, and RelativeError is the standard error of Mean, as a share of it.
	Tasks         int     `json:"-"`
	RelativeError float64 `json:"-"`
}

// UnnamedMoney is the unit of a cost whose record does not give one.
const UnnamedMoney = "cost units"

func (f *Figures) addUsed(s *sample, set *runs.Set) {
	f.Tokens = used(s, runs.Tokens, "tokens")
	f.Seconds = used(s, runs.Seconds, "seconds")
	var currencies []string
	for _, run := range set.Runs {
		if unit := cmp.Or(run.Currency, UnnamedMoney); run.Cost > 0 && !slices.Contains(currencies, unit) {
			currencies = append(currencies, unit)
		}
	}
	f.MixesCurrencies = len(currencies) > 1
	if len(currencies) == 1 {
		f.Cost = used(s, runs.Money, currencies[0])
	}
}

type weighted struct{ amount, weight float64 }

// used returns nil if no run used any.
func used(s *sample, m runs.Measure, unit string) *Used {
	var all, tasks []weighted
	var unrecorded float64
	for _, task := range s.tasks() {
		var sum weighted
		for _, run := range task {
			if amount, recorded := run.Used(m); recorded {
				all = append(all, weighted{amount, run.Weight})
				sum = weighted{sum.amount + amount*run.Weight, sum.weight + run.Weight}
			} else {
				unrecorded += run.Weight
			}
		}
		if sum.weight > 0 {
			tasks = append(tasks, sum)
		}
	}
	if !slices.ContainsFunc(all, func(w weighted) bool { return w.amount > 0 }) {
		return nil
	}
	u := &Used{Unit: unit, Runs: len(all), Tasks: len(tasks)}
	u.Mean = s.overRuns(func(run *runs.Run) (float64, float64) {
		amount, recorded := run.Used(m)
		return amount, one(recorded)
	}).mean()
	u.RelativeError = relativeError(tasks, u.Mean.Value)
	slices.SortFunc(all, func(a, b weighted) int { return cmp.Compare(a.amount, b.amount) })
	u.Median = percentile(all, 0.5, u.Tasks)
	u.P95 = percentile(all, 0.95, u.Tasks)
	u.P99 = percentile(all, 0.99, u.Tasks)
	u.SureP95 = sureP95(all, unrecorded, u.Tasks)
	return u
}

// relativeError counts one more task that is off by the whole mean, so that a few alike are not taken for certainty.
func relativeError(tasks []weighted, mean float64) float64 {
	var squares, weight float64
	for _, task := range tasks {
		off := task.amount/mean - task.weight
		squares += off * off
		weight += task.weight
	}
	return math.Hypot(math.Sqrt(squares)/weight, 1/float64(len(tasks)))
}

// percentile takes its interval from the ranks, as if each task were one run.
func percentile(sorted []weighted, share float64, tasks int) *stats.Estimate {
	if float64(len(sorted))*(1-share) < 0.999 {
		return nil
	}
	total := 0.0
	for _, w := range sorted {
		total += w.weight
	}
	at := func(share float64) float64 { return amountAt(sorted, share*total) }
	ranks := stats.Wilson(share, float64(tasks))
	return &stats.Estimate{Value: at(share), Low: at(ranks.Low), High: at(ranks.High)}
}
