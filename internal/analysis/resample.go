package analysis

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
)

const (
	resamples = 1000
	// Beyond mostBatches tasks, tasks are dealt at random into batches, and the
	// batches are resampled. Sums vary alike either way, and the work is bounded.
	mostBatches = 500
)

// sample is the tasks, with one set of resamples that every figure shares.
type sample struct {
	batches [][][]*runs.Run
	// times says how often each resample drew each batch.
	times [][]float64
}

func newSample(tasks [][]*runs.Run) *sample {
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(tasks), func(i, j int) { tasks[i], tasks[j] = tasks[j], tasks[i] })
	n := min(len(tasks), mostBatches)
	s := &sample{}
	for i := range n {
		s.batches = append(s.batches, tasks[i*len(tasks)/n:(i+1)*len(tasks)/n])
		s.times = append(s.times, make([]float64, resamples))
	}
	for resample := range resamples {
		for range n {
			s.times[random.IntN(n)][resample]++
		}
	}
	return s
}

// tasks yields each task with its batch, in order of batch.
func (s *sample) tasks() iter.Seq2[int, []*runs.Run] {
	return func(yield func(int, []*runs.Run) bool) {
		for batch, tasks := range s.batches {
			for _, task := range tasks {
				if !yield(batch, task) {
					return
				}
			}
		}
	}
}

// overRuns sums a numerator and a denominator over the runs. A run whose
// denominator is 0 is passed over.
func (s *sample) overRuns(of func(*runs.Run) (part, whole float64)) *ratio {
	r := &ratio{sample: s}
	for batch, task := range s.tasks() {
		for _, run := range task {
			part, whole := of(run)
			r.add(batch, part, whole, run.Weight)
		}
	}
	return r
}

// mean is that of a figure over the runs that record it.
func (s *sample) mean(of figure) *stats.Estimate {
	return s.overRuns(func(run *runs.Run) (float64, float64) {
		value, recorded := of(run)
		return value, one(recorded)
	}).mean()
}

// ratio is one sum over another, kept batch by batch.
type ratio struct {
	sample *sample
	sums   []batchSum
	// trials is the denominator without weights, for Wilson's interval.
	trials float64
}

type batchSum struct {
	batch       int
	part, whole float64
}

// add must be called in order of batch.
func (r *ratio) add(batch int, part, whole, weight float64) {
	if whole == 0 {
		return
	}
	if n := len(r.sums); n == 0 || r.sums[n-1].batch != batch {
		r.sums = append(r.sums, batchSum{batch: batch})
	}
	sum := &r.sums[len(r.sums)-1]
	sum.part += part * weight
	sum.whole += whole * weight
	r.trials += whole
}

// mean returns the ratio with its percentile interval, or nil if it has no denominator.
// A mean over a single task has no interval, and its ends equal its value.
func (r *ratio) mean() *stats.Estimate {
	if len(r.sums) == 0 {
		return nil
	}
	var part, whole float64
	for _, sum := range r.sums {
		part += sum.part
		whole += sum.whole
	}
	value := part / whole
	if len(r.sums) == 1 {
		return &stats.Estimate{Value: value, Low: value, High: value}
	}
	parts, wholes := make([]float64, resamples), make([]float64, resamples)
	for _, sum := range r.sums {
		floats.AddScaled(parts, sum.part, r.sample.times[sum.batch])
		floats.AddScaled(wholes, sum.whole, r.sample.times[sum.batch])
	}
	ratios := slices.DeleteFunc(floats.DivTo(parts, parts, wholes), math.IsNaN)
	slices.Sort(ratios)
	low, high := stat.Quantile(0.025, stat.Empirical, ratios, nil), stat.Quantile(0.975, stat.Empirical, ratios, nil)
	return &stats.Estimate{Value: value, Low: min(low, value), High: max(high, value)}
}

// share is mean for a proportion. Resampling a few tasks, or tasks that all
// agree, understates the doubt, so the interval is at least Wilson's.
func (r *ratio) share() *stats.Estimate {
	interval := r.mean()
	if interval == nil {
		return nil
	}
	trials := r.trials
	if interval.High-interval.Low < 1e-12 && len(r.sample.batches) < mostBatches {
		trials = float64(len(r.sums))
	}
	wilson := stats.Wilson(interval.Value, trials)
	interval.Low = max(0, min(interval.Low, wilson.Low))
	interval.High = min(1, max(interval.High, wilson.High))
	return interval
}
