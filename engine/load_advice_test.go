package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/study"
)

// smallStorm is the storm in a fifth of the tasks.
const smallStorm = theStorm + "tasks=400 downtime=15 rate_window=2 "

// Its small form is TestAdviceShunsAQueueThatGrows.
func TestAdviceUnderLoad(t *testing.T) {
	study.SkipUnlessInFull(t)
	s := given(t, smallStorm+"slo_seconds_p95=40")
	r := evaluated(t, Request{Settings: s, Advise: true, Target: 0.99})
	if !r.Figures.load.isStormy() || !strings.HasPrefix(r.Limit.String(), "A retry storm is the limit") {
		t.Fatalf("there is no storm to mend: %s", r.Limit)
	}
	place := map[Key]int{}
	for i, lever := range slices.Backward(r.Advice.Levers) {
		place[lever.Key] = i + 1
	}
	for _, k := range []Key{Concurrency, Circuit, RetryBudget} {
		if place[k] == 0 || place[k] > place[Jitter] || place[k] > place[Retries] {
			t.Errorf("%s is lever %d, and jitter %d", k, place[k], place[Jitter])
		}
	}
	for _, text := range []string{"Call retries: 3, not 6", "Call retries: 2, not 6", "Call retries: 8, not 6", "Run at most 45 tasks at once"} {
		if !slices.ContainsFunc(r.Advice.Levers, func(m Move) bool { return m.Text == text }) {
			t.Errorf("no lever %q", text)
		}
	}

	best := r.Advice.Search.Cheapest
	if best == nil {
		t.Fatalf("no policy reaches 99%%; the closest is %s", r.Advice.Search.Closest.Text)
	}
	holds := func(s Settings) bool {
		f := sampler{ctx: t.Context(), effort: thorough}.simulated(s)
		return f.Judge(SLOSuccess, 0.99) == Met && f.Judge(SLOSecondsP95, 40) == Met && !f.isOverloaded()
	}
	if !holds(best.Settings) {
		t.Errorf("an evaluation does not confirm %s", best.Text)
	}
	for i, most := range r.Advice.Search.Capacity {
		arrivals := most.Settings.Get(Arrivals)
		if !most.Reached || !holds(most.Settings) || holds(most.Settings.with(Arrivals, 1.1*arrivals)) || (arrivals >= 200) != (i == 1) {
			t.Errorf("%s: %v tasks a minute is not the most that holds", most.Text, arrivals)
		}
	}
	if len(r.Advice.Search.Capacity) != 2 {
		t.Errorf("there are %d capacities", len(r.Advice.Search.Capacity))
	}
}

// With enough call retries every task outlasts the storm, but only because the run ends.
func TestAdviceDoesNotWaitAStormOut(t *testing.T) {
	s := given(t, smallStorm+"call_retries=10")
	r := evaluated(t, Request{Settings: s, Advise: true, Target: 0.9})
	if r.Figures.Of(Success).Low < 0.9 || r.Figures.Load().Sound() {
		t.Fatalf("success is %v, with %d storms", r.Figures.Of(Success), r.Figures.Load().Storms())
	}
	if best := r.Advice.Search.Cheapest; best == nil || best.Figures.Load().Storms() > 5 {
		t.Errorf("the advice is %+v", best)
	}
}

// One task at a time would have the most success, if waiting were free.
func TestAdviceShunsAQueueThatGrows(t *testing.T) {
	s := given(t, oneCall+"tasks=200 arrivals=120 rate_limit=200 rate_window=1 concurrency=1")
	r := evaluated(t, Request{Settings: s, Advise: true, Target: 0.9, Keep: []Key{Fallbacks}})
	best := r.Advice.Search.Cheapest
	if r.Figures.Of(Success).Value < 0.9 || best == nil || best.Figures.isOverloaded() || best.Settings.uses(Fallbacks) {
		t.Fatalf("from %v, the advice is %+v", r.Figures.Of(Success), best)
	}
	if first := r.Advice.Levers[0]; first.Key != Concurrency {
		t.Errorf("the first lever is %s", first.Text)
	}
	if most := r.Advice.Search.Capacity[0].Settings.Get(Arrivals); most < 50 || most >= 60 {
		t.Errorf("one at a time, of a second each, bears %v tasks a minute", most)
	}
}

// At a limit of 1,900 the storm comes in 4 runs of 100, and in none of the first 10.
func TestAChangeThatReachesTheTargetHoldsInAnEvaluation(t *testing.T) {
	s := given(t, theStorm)
	evaluation := sampler{ctx: t.Context(), effort: thorough}
	// The scan takes only the number of runs and a low success from its base, so a quick failure can stand for the storm.
	base := evaluation.simulated(study.Size(given(t, oneCall+"step_success=0%"), s))
	search := scan{from: s, base: base, key: RateLimit, values: []float64{1500, 1900, 3000}, target: 0.99}
	few := sampler{ctx: t.Context(), effort: effort{repeats: 10, paired: true}}
	if !search.measured(few, 1).Reached || evaluation.simulated(search.at(1)).Judge(SLOSuccess, 0.99) == Met {
		t.Fatal("the few runs must be misled")
	}
	if reach := search.reachAt(few, 1); !reach.Reached || reach.Settings.Get(RateLimit) != 3000 {
		t.Errorf("%s is said to give %v", reach.Text, reach.Figures.Of(Success))
	}
}
