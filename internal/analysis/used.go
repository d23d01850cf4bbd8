package analysis

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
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
	units := Currencies(set)
	f.MixesCurrencies = len(units) > 1
	if len(units) == 1 {
		f.Cost = used(s, runs.Money, units[0])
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
	u.Mean = s.mean(amountUsed(m))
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

// Currencies lists those of the runs that cost something.
func Currencies(sets ...*runs.Set) (units []string) {
	for _, set := range sets {
		for _, run := range set.Runs {
			if unit := cmp.Or(run.Currency, UnnamedMoney); run.Cost > 0 && !slices.Contains(units, unit) {
				units = append(units, unit)
			}
		}
	}
	return units
}

// sureP95 bounds a p95 by exact ranks, as if each task were one run, whatever the runs with no record used.
// unrecorded is their total weight. High is infinite where no run is known to lie beyond.
func sureP95(sorted []weighted, unrecorded float64, tasks int) stats.Estimate {
	const share, tail = 0.95, 0.025
	var recorded, squares float64
	for _, w := range sorted {
		recorded += w.weight
		squares += w.weight * w.weight
	}
	evenness := recorded * recorded / squares / float64(len(sorted)) // below 1 in a weighted sample
	n := max(math.Round(float64(tasks)*evenness), 1)
	below := distuv.Binomial{N: n, P: share}
	rankAt := func(chance float64) float64 {
		return float64(sort.Search(int(n), func(k int) bool { return below.CDF(float64(k)) >= chance }))
	}
	all := recorded + unrecorded
	low, high := rankAt(tail)/n*all-unrecorded, (rankAt(1-tail)+1)/n*all
	bounds := stats.Estimate{Value: amountAt(sorted, share*recorded), High: math.Inf(1)}
	if low > 0 {
		bounds.Low = amountAt(sorted, low)
	}
	if high <= recorded*(1+1e-12) {
		bounds.High = amountAt(sorted, high)
	}
	return bounds
}

// amountAt is the least amount with that much weight at or below it.
func amountAt(sorted []weighted, weight float64) float64 {
	below := 0.0
	for _, w := range sorted {
		below += w.weight
		if below >= weight-1e-9 {
			return w.amount
		}
	}
	return sorted[len(sorted)-1].amount
}

// Spending says where the money went or, if few runs record that, the tokens. It is of the runs that record it.
type Spending struct {
	// On is OnCost or OnTokens.
	On    string  `json:"on"`
	Unit  string  `json:"unit"`
	Runs  int     `json:"runs"`
	Total float64 `json:"total"`

	OnFailedCalls float64 `json:"on_failed_calls"`
	// EvenShare says that some failed calls have no amount of their own, and bear an even share of their run's.
	EvenShare bool `json:"even_share"`

	// The costliest runs are those that used more than Above: a tenth of them at most, or else one.
	CostliestRuns   int     `json:"costliest_runs"`
	OnCostliestRuns float64 `json:"on_costliest_runs"`
	Above           float64 `json:"above"`
	// CostliestRun names the one that used most.
	CostliestRun string `json:"costliest_run,omitempty"`
}

func (f *Figures) addSpending(set *runs.Set) {
	switch {
	case f.Cost != nil && (f.Tokens == nil || 2*f.Cost.Runs > f.Tokens.Runs):
		f.Spending = spendingOf(set, OnCost, f.Cost.Unit, costOfCall)
	case f.Tokens != nil:
		f.Spending = spendingOf(set, OnTokens, f.Tokens.Unit, tokensOfCall)
	}
}

func costOfCall(c runs.Call) float32   { return c.Cost }
func tokensOfCall(c runs.Call) float32 { return c.Tokens }

func spendingOf(set *runs.Set, on, unit string, ofCall func(runs.Call) float32) *Spending {
	s := &Spending{On: on, Unit: unit}
	var amounts []float64
	most := 0.0
	for _, run := range set.Runs {
		amount, recorded := Needs(run, on)
		if recorded {
			amounts = append(amounts, amount)
			s.Total += amount
			s.countFailedCalls(run, amount, ofCall)
		}
		if recorded && amount > most {
			most = amount
			s.CostliestRun = text.ShortenMiddle(text.Clean(run.Name), 80)
		}
	}
	s.Runs = len(amounts)
	slices.Sort(amounts)
	s.Above = amounts[max(s.Runs-max(s.Runs/10, 1)-1, 0)]
	for _, amount := range amounts {
		if amount > s.Above {
			s.CostliestRuns++
			s.OnCostliestRuns += amount
		}
	}
	return s
}

func (s *Spending) countFailedCalls(run *runs.Run, total float64, ofCall func(runs.Call) float32) {
	if run.Errors == 0 || total == 0 {
		return
	}
	if !callsHaveAmounts(run, ofCall) {
		s.EvenShare = true
		s.OnFailedCalls += total * float64(run.Errors) / float64(max(run.Attempts(), 1))
		return
	}
	for _, call := range run.Calls {
		s.OnFailedCalls += one(call.Failed) * float64(ofCall(call))
	}
}
