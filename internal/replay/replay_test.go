package replay

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/study"
)

func made(task int, outcome runs.Outcome, tokens float64) *runs.Run {
	return &runs.Run{Task: fmt.Sprint("t", task), Outcome: outcome, Tokens: tokens, Weight: 1}
}

func trialsOf(sets ...[]*runs.Run) *Trials {
	var agents []Agent
	for _, some := range sets {
		agents = append(agents, Agent{Set: &runs.Set{Runs: some}})
	}
	return New(agents)
}

// drawn gives each task that many trials, at its chance of success.
func drawn(random *rand.Rand, chances []float64, trials int) (all []*runs.Run) {
	for task, chance := range chances {
		for range trials {
			outcome := runs.Failed
			if random.Float64() < chance {
				outcome = runs.Succeeded
			}
			all = append(all, made(task, outcome, 100*math.Exp(random.NormFloat64()/2+chance)))
		}
	}
	return all
}

func replayed(t *testing.T, trials *Trials, p policy.Policy) *Result {
	t.Helper()
	r, err := trials.Replay(p)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// walked is right, silently wrong, given up, runs and tokens.
type walked [5]float64

// everyOrder draws each of the runs that are left in turn, as a harness would, and ends as after does once the tries are used up.
func everyOrder(left []*runs.Run, tries int, review policy.Review, after walked) (mean walked) {
	if tries == 0 {
		return after
	}
	for i, run := range left {
		flagged, outcome := review.Recall, 1
		if run.Outcome == runs.Succeeded {
			flagged, outcome = review.FalseAlarm, 0
		}
		if review.Measured {
			flagged = max(math.Copysign(1, review.Mark-run.Review.Score-1e-6), 0)
		}
		if run.Outcome == runs.GivenUp {
			flagged = 1
		}
		one := walked{3: 1, 4: run.Tokens + review.Cost}
		one[outcome] = 1 - flagged
		rest := everyOrder(slices.Delete(slices.Clone(left), i, i+1), tries-1, review, after)
		for figure := range mean {
			mean[figure] += (one[figure] + flagged*rest[figure]) / float64(len(left))
		}
	}
	return mean
}

func TestTheFormulaIsEveryOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		var sets [2][]*runs.Run
		for i := range sets {
			for range 1 + random.IntN(6) {
				run := made(0, runs.Outcome(1+random.IntN(4)), float64(1+random.IntN(1000)))
				run.Review = runs.Review{Score: float64(random.IntN(5)) / 4, Given: true}
				sets[i] = append(sets[i], run)
			}
		}
		review := policy.Review{Recall: random.Float64(), FalseAlarm: random.Float64(), Cost: float64(random.IntN(50))}
		if random.IntN(3) == 0 {
			review = policy.Review{Measured: true, Mark: 0.5, Cost: review.Cost}
		}
		p := policy.Policy{Tries: 1 + random.IntN(len(sets[0])), Then: 1, ThenTries: random.IntN(len(sets[1]) + 1), Review: review}
		want := everyOrder(sets[0], p.Tries, review, everyOrder(sets[1], p.ThenTries, review, walked{2: 1}))
		r := replayed(t, trialsOf(sets[:]...), p)
		got := walked{r.Success.Value, r.SilentWrong.Value, r.GivenUp.Value, r.Runs.Value, r.Tokens.Value}
		if !floats.EqualApprox(got[:], want[:], 1e-9) {
			t.Fatalf("%+v gives %v, and every order %v", p, got, want)
		}
	}
}

func TestAThousandTrialsDoNotOverflow(t *testing.T) {
	var all []*runs.Run
	for i := range 1000 {
		all = append(all, made(0, runs.Outcome(1+min(i, 1)), 1))
	}
	r := replayed(t, trialsOf(all), policy.Policy{Tries: 500, Review: policy.Review{Recall: 1}})
	if math.Abs(r.Success.Value-0.5) > 1e-9 {
		t.Errorf("half of the trials find the one success %v of the time", r.Success.Value)
	}
}

// The tasks are hopeless, uncertain or easy. Their true figures follow from independent tries at each chance.
func TestTheIntervalsCover(t *testing.T) {
	p := policy.Policy{Tries: 3, Review: policy.Review{Recall: 0.8, FalseAlarm: 0.05}}
	for _, kinds := range [][]float64{{0, 0.3, 0.6, 0.95}, {0.98, 0.98, 0.98, 0.7}, {0, 0, 0, 0.2}} {
		var success, silent, made, gain, tokens float64
		for _, chance := range kinds {
			flagged := chance*0.05 + (1-chance)*0.8
			tries := (1 + flagged + flagged*flagged) / float64(len(kinds))
			success += tries * chance * 0.95
			silent += tries * (1 - chance) * 0.2
			made += tries
			gain += tries*chance*0.95 - chance/float64(len(kinds))
			tokens += tries * 100 * math.Exp(chance+0.125)
		}
		for _, tasks := range []int{10, 40, 150} {
			random, repeats, covered := rand.New(rand.NewPCG(2, uint64(tasks))), study.Size(300, 4000), make([]float64, 5)
			for range repeats {
				chances := make([]float64, tasks)
				for i := range chances {
					chances[i] = kinds[random.IntN(len(kinds))]
				}
				r := replayed(t, trialsOf(drawn(random, chances, 4)), p)
				for i, e := range []stats.Estimate{r.Success, r.SilentWrong, r.Gain, r.Runs, *r.Tokens} {
					if truth := [...]float64{success, silent, gain, made, tokens}[i]; e.Low <= truth && truth <= e.High {
						covered[i] += 1 / float64(repeats)
					}
				}
			}
			t.Logf("%v, %d tasks: success, silent, gain, runs and tokens are covered %.3f", kinds, tasks, covered)
			if slices.Min(covered) < 0.925 || tasks == 150 && covered[2] > 0.99 && kinds[1] == 0.3 {
				t.Error("that is not 95%")
			}
		}
	}
}

func equalAgents(random *rand.Rand, agents, tasks int) *Trials {
	sets := make([][]*runs.Run, agents)
	for i := range sets {
		sets[i] = drawn(random, slices.Repeat([]float64{0.5}, tasks), 2)
	}
	return trialsOf(sets...)
}

func TestTheBestOfEqualAgentsIsNotPromisedMore(t *testing.T) {
	random, repeats := rand.New(rand.NewPCG(3, 0)), study.Size(40, 1000)
	var seen, expected, covered float64
	for range repeats {
		choice := equalAgents(random, 20, 60).Search(policy.Review{}).Choose(0.95)
		seen += choice.Seen.Success.Value / float64(repeats)
		expected += choice.Success.Value / float64(repeats)
		if choice.Success.Low <= 0.5 && choice.Success.High >= 0.5 {
			covered += 1 / float64(repeats)
		}
	}
	t.Logf("the pick looks like %.3f, and is promised %.3f; the interval holds 0.5 in %.3f", seen, expected, covered)
	if seen < 0.56 || math.Abs(expected-0.5) > 0.015 || covered < 0.9 {
		t.Error("all have 0.5")
	}
}

func TestTheSearchHasEveryPolicy(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	var sets [][]*runs.Run
	for _, chance := range []float64{0.2, 0.4, 0.6} {
		sets = append(sets, drawn(random, slices.Repeat([]float64{chance}, 30), 3))
	}
	trials, review := trialsOf(sets...), policy.Review{Recall: 0.9, FalseAlarm: 0.1, Cost: 20}
	search, all := trials.Search(review), []*Result{}
	for n := range 3 * 3 * 3 * 4 {
		p := policy.Policy{Agent: n % 3, Tries: 1 + n/3%3, Then: n / 9 % 3, ThenTries: n / 27, Review: review}
		if p.HasThen() && p.Then != p.Agent || !p.HasThen() && p.Then == 0 {
			all = append(all, replayed(t, trials, p))
		}
	}
	if search.Policies != len(all) {
		t.Errorf("it has %d policies of %d", search.Policies, len(all))
	}
	var frontier []policy.Policy
	slices.SortFunc(all, func(a, b *Result) int { return cmp.Compare(a.Price, b.Price) })
	for i, r := range all {
		if !slices.ContainsFunc(all[:i], func(cheaper *Result) bool { return cheaper.Success.Value >= r.Success.Value }) {
			frontier = append(frontier, r.Policy)
		}
	}
	if !slices.EqualFunc(search.Frontier, frontier, func(got Point, want policy.Policy) bool { return got.Policy == want }) {
		t.Errorf("the frontier is %v, want %v", search.Frontier, frontier)
	}
	cheapest := all[slices.IndexFunc(all, func(r *Result) bool { return r.Success.Value >= 0.7 })]
	if got := search.Choose(0.7); got.Policy != cheapest.Policy || got.Seen.Success.Value != cheapest.Success.Value {
		t.Errorf("the way to 70%% is %+v, want %+v", got.Policy, cheapest.Policy)
	}
	if got := search.Choose(1).Policy; got != frontier[len(frontier)-1] {
		t.Errorf("the best is %+v", got)
	}
}

func TestAnAgentOnOtherTasksDoesNotShrinkTheSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 0))
	many, few := slices.Repeat([]float64{0.5}, 40), []float64{1, 1, 1}
	search := trialsOf(drawn(random, few, 2), drawn(random, many, 2), drawn(random, many[:30], 2)).Search(policy.Review{})
	if search.Tasks != 30 || !slices.Equal(search.Without, []int{0}) {
		t.Errorf("it is on %d tasks, without %v", search.Tasks, search.Without)
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, tasks := range []int{127, 1270} {
		random, sets := rand.New(rand.NewPCG(6, 0)), make([][]*runs.Run, 19)
		for i := range sets {
			sets[i] = drawn(random, slices.Repeat([]float64{float64(i+1) / 30}, tasks), 4)
		}
		trials := trialsOf(sets...)
		b.Run(fmt.Sprint(tasks, " tasks"), func(b *testing.B) {
			for b.Loop() {
				trials.Search(policy.Review{Recall: 0.8}).Choose(0.6)
			}
		})
	}
}
