package fit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/study"
)

// studySeeds is how many each case has in the study of recovery in docs/fit.md.
const studySeeds = 20

var recoveryCases = []string{
	"retries=2",
	"retries=2 shared_cause=30%",
	"retries=3 shared_cause=50% recall=50%",
	"retries=2 shared_cause=100% recall=100%",
	"retries=2 shared_cause=80% restarts=0",
	"retries=2 shared_cause=20% retry_success=60%",
	"retries=2 steps=5 step_success=80% recall=90% shared_cause=40%",
	"retries=3 steps=10 step_success=70% recall=60% shared_cause=20% checkpoint=2",
	"retries=2 steps=50 step_success=99% recall=70% shared_cause=25%",
	"retries=2 steps=10 step_success=90% recall=30% shared_cause=60%",
	"retries=2 steps=8 step_success=85% recall=95% shared_cause=50% fallbacks=1 replans=1",
}

func TestRecoversTheSettings(t *testing.T) {
	for _, changes := range study.Size(recoveryCases[6:7], recoveryCases) {
		t.Run(changes, func(t *testing.T) {
			truth, _ := settingsOf(t, changes+study.Size(" tasks=2000 restarts=1", " tasks=6000"))
			result := fitted(t, simulated(truth, 1), "")
			checkRecovers(t, truth, result, append(coreKeys, engine.Steps, engine.Retries)...)
			if hard := result.Settings.Get(engine.HardShare); hard > 0 {
				t.Errorf("%v of tasks that are all alike are called hard", hard)
			}
			if got, want := result.Settings.Get(engine.Checkpoint), truth.Get(engine.Checkpoint); got != want {
				t.Errorf("checkpoint is %v, truth %v", got, want)
			}
			for _, c := range result.Checks {
				far := math.Abs(c.Predicted-c.Observed.Value) > 2*(c.Observed.High-c.Observed.Low)+1e-3
				if c.Simulated { // a percentile, which goes in whole attempts
					far = !c.Fits
				}
				if far {
					t.Errorf("the true model is far from its own runs: %+v", c)
				}
			}
		})
	}
}

func TestRecoversHardTasks(t *testing.T) {
	truth, _ := settingsOf(t, "tasks=2400 steps=6 shared_cause=20% hard_share=30% hard_factor=6 restarts=0")
	result := fitted(t, unpriced(simulated(truth, 4)), "")
	checkRecovers(t, truth, result, append(coreKeys, engine.HardShare)...)
	if e := result.estimate(engine.HardFactor); e.Low > 6 || e.High < 6 || e.High-e.Low > 3 {
		t.Errorf("hard factor is %+v", e)
	}
}

// accuracy is how the estimates of one key fare over many seeds.
type accuracy struct {
	fits, covered, within int
	squares, worst        float64
}

func (s *accuracy) add(e Setting, truth float64) {
	miss := math.Abs(e.Value - truth)
	s.fits, s.squares, s.worst = s.fits+1, s.squares+miss*miss, max(s.worst, miss)
	if e.Low <= truth && truth <= e.High {
		s.covered++
	}
	if miss <= 0.05 {
		s.within++
	}
}

func (s *accuracy) String() string {
	return fmt.Sprintf("%.1f / %.1f / %d / %d", 100*math.Sqrt(s.squares/float64(s.fits)), 100*s.worst, s.within, s.covered)
}

func studyOf(t *testing.T, changes func() string, seeds int, record func(engine.Settings) *runs.Set) (studies [3]accuracy) {
	for seed := range seeds {
		truth, _ := settingsOf(t, fmt.Sprint(changes(), " seed=", 7919*(seed+1)))
		result := fitted(t, record(truth), "")
		for i, key := range coreKeys {
			studies[i].add(result.estimate(key), truth.Get(key))
		}
	}
	return studies
}

func always(changes string) func() string { return func() string { return changes } }

func drawn(random *rand.Rand) func() string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	return func() string {
		return "tasks=6000 steps=" + pick("3", "5", "10", "20", "30") +
			" step_success=" + pick("70%", "80%", "90%", "95%", "97%") +
			" recall=" + pick("40%", "60%", "80%", "90%", "100%") +
			" shared_cause=" + pick("0%", "10%", "30%", "50%", "70%", "90%", "100%") +
			" retries=" + pick("2", "2", "3", "5") + " restarts=" + pick("0", "2") +
			pick("", "", " retry_success=50%", " retry_success=80%") + pick("", "", " checkpoint=1")
	}
}

func singleTrials(truth engine.Settings) *runs.Set { return unpriced(simulated(truth, 1)) }

func TestIntervalsCoverAsOftenAsTheyClaim(t *testing.T) {
	covered, seeds := 0, study.Size(6, 40)
	for _, s := range studyOf(t, always("tasks=300 steps=3 step_success=80% shared_cause=30% restarts=0"), seeds, singleTrials) {
		covered += s.covered
	}
	// Of 120 intervals at 95%, 114 should cover, give or take 2.4. Of 18, 17 should.
	if covered < study.Size(15, 107) || covered == 120 {
		t.Errorf("%d of %d intervals cover the truth", covered, 3*seeds)
	}
}

func TestRecoveryStudy(t *testing.T) {
	study.SkipUnlessInFull(t)
	t.Log("each cell: root mean square error and worst error in points / fits within 5 points / intervals that cover")
	show := func(name string, s [3]accuracy) { t.Logf("| %s | %v | %v | %v |", name, &s[0], &s[1], &s[2]) }
	for _, changes := range recoveryCases {
		show(changes, studyOf(t, always(changes+" tasks=6000"), studySeeds, singleTrials))
	}
	show("drawn at random", studyOf(t, drawn(rand.New(rand.NewPCG(3, 4))), 5*studySeeds, singleTrials))
	show("100 tasks", studyOf(t, always("retries=2 shared_cause=30% tasks=100"), studySeeds, singleTrials))
	show("sampled", studyOf(t, always("retries=2 steps=5 shared_cause=30% tasks=6000"), 5*studySeeds,
		func(truth engine.Settings) *runs.Set { return throughSpans(t, truth, 0.1) }))
}

func TestRecoversTheSpread(t *testing.T) {
	truth, _ := settingsOf(t, "tasks=1500 steps=10 retries=2 shared_cause=20% task_spread=3 restarts=0 seed=1")
	result := fitted(t, unpriced(simulated(truth, 1)), "")
	checkRecovers(t, truth, result, engine.StepSuccess, engine.Recall)
	if e := result.estimate(engine.TaskSpread); e.Low > 3 || e.High < 3 || e.High-e.Low > 1 {
		t.Errorf("the spread is %v, from %v to %v", e.Value, e.Low, e.High)
	}
}
