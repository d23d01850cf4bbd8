package measure

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/study"
)

// rates are an agent's chances of success, by task.
type rates []float64

// A batch counts how the measurements of a study ended.
type batch struct {
	dice                   *rand.Rand
	count, runs, uncovered float64
	verdicts               map[Verdict]float64
}

func newBatch() *batch {
	return &batch{dice: rand.New(rand.NewPCG(3, 3)), verdicts: map[Verdict]float64{}}
}

func (b *batch) measure(before, after rates, margin *float64) Verdict {
	p := planOf(2, len(before))
	p.Seed = b.dice.Uint32()
	p.Margin = margin
	m := carryOut(p, func(agent int, pair *Pair) Run {
		return passesIf(b.dice.Float64() < [...]rates{before, after}[agent][pair.Task])
	})
	b.count++
	b.runs += float64(m.Runs())
	b.verdicts[m.Verdict()]++
	if e, truth := m.Estimate(m.Recorded), gap(before, after)/float64(len(before)); truth < e.Low || truth > e.High {
		b.uncovered++
	}
	return m.Verdict()
}

func (b *batch) different() float64 { return (b.verdicts[Better] + b.verdicts[Worse]) / b.count }

func gap(before, after rates) (sum float64) {
	for task := range before {
		sum += after[task] - before[task]
	}
	return sum
}

// Running again the tasks on which two agents differ would call these different nearly every time.
func TestAgentsThatTradeTasksAreNotCalledDifferent(t *testing.T) {
	before := slices.Concat(slices.Repeat(rates{0}, 10), slices.Repeat(rates{1}, 40))
	after := slices.Concat(slices.Repeat(rates{1}, 10), slices.Repeat(rates{0.75}, 40))
	b := newBatch()
	for range study.Size(100, 2000) {
		b.measure(before, after, nil)
	}
	if b.different() > 0.05 {
		t.Errorf("they are called different in %.3f", b.different())
	}
}

// The trials of a task are drawn, with replacement, from its four in MCPMark.
func TestOnPublicOutcomes(t *testing.T) {
	folder := os.Getenv("AGENTODDS_TRACES")
	if folder == "" {
		t.Skip("AGENTODDS_TRACES is not set")
	}
	sets, err := ingest.ReadSets(t.Context(), []string{filepath.Join(folder, "outcomes", "mcpmark.csv")}, ingest.Options{By: "model"})
	if err != nil {
		t.Fatal(err)
	}
	models := ratesOf(sets)
	apart, unchanged, withMargin, agreed, pairs := newBatch(), newBatch(), newBatch(), 0.0, 0
	for i := range sets {
		for range study.Size(4, 200) {
			unchanged.measure(models[i], models[i], nil)
		}
		for range study.Size(1, 50) {
			withMargin.measure(models[i], models[i], new(0.1))
		}
		for j := range i {
			verdict := analysis.Compare([]*runs.Set{sets[j], sets[i]}, analysis.CompareOptions{})[0].Success.Verdict
			if verdict == analysis.Undecided {
				continue
			}
			pairs++
			for range study.Size(3, 100) {
				if string(apart.measure(models[j], models[i], nil)) == string(verdict) {
					agreed++
				}
			}
		}
	}
	t.Logf("%d pairs: the same verdict in %.3f, after %.0f runs; the interval misses in %.3f", pairs, agreed/apart.count, apart.runs/apart.count, apart.uncovered/apart.count)
	t.Logf("unchanged: called different in %.3f; within a margin of 10%% in %.3f, after %.0f runs",
		unchanged.different(), withMargin.verdicts[WithinMargin]/withMargin.count, withMargin.runs/withMargin.count)
	if pairs < 100 || agreed/apart.count < 0.95 || apart.runs/apart.count > 200 || math.Max(unchanged.different(), apart.uncovered/apart.count) > 0.05 {
		t.Error("that misses a goal")
	}
}

func ratesOf(sets []*runs.Set) (models []rates) {
	place := map[string]int{}
	for i, trials := range sets[0].Tasks() {
		place[trials[0].Task] = i
	}
	for _, set := range sets {
		model := make(rates, len(place))
		for _, trials := range set.Tasks() {
			successes, failures := runs.CountOutcomes(trials)
			model[place[trials[0].Task]] = float64(successes) / float64(successes+failures)
		}
		models = append(models, model)
	}
	return models
}
