package analysis

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/study"

	"github.com/agentodds/agentodds/internal/ingest"
)

func observed(t *testing.T, csv string) *Figures {
	t.Helper()
	set, err := ingest.Read(t.Context(), []string{"-"}, ingest.Options{Stdin: strings.NewReader(csv)})
	if err != nil {
		t.Fatal(err)
	}
	return Count(set)
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestMain(m *testing.M) {
	study.CollectSeldom()
	m.Run()
}

func TestCountsCallsRetriesAndRecovery(t *testing.T) {
	f := observed(t, `run,tool,error,tokens,outcome
1,find,yes,10,pass
1,find,yes,20,
1,hold,no,5,
1,find,no,40,
2,find,no,10,pass
3,hold,yes,10,fail
3,hold,no,30,
4,find,no,10,fail
5,find,no,10,
`)
	counts := []int{f.Runs, f.RunsWithOutcome, f.Successes, f.FailuresWithoutError, f.ToolCalls, f.ToolErrors}
	if !slices.Equal(counts, []int{5, 4, 2, 1, 9, 3}) || !slices.Equal(f.NoOutcome, []string{"stdin: run 5"}) {
		t.Errorf("counts %v, no outcome %v", counts, f.NoOutcome)
	}
	var tables string
	for _, tool := range f.Tools {
		tables += fmt.Sprintf("%s %d/%d, ", tool.Name, tool.Errors, tool.Calls)
	}
	for _, retry := range f.Retries {
		tables += fmt.Sprintf("#%d %d/%d, ", retry.Number, retry.Worked, retry.Tried)
	}
	if want := "find 2/6, hold 1/3, #1 1/2, #2 1/1, "; tables != want {
		t.Errorf("got %q, want %q", tables, want)
	}
	got := []float64{
		f.Hops[0], f.Hops[2], f.HopsOfAll[1], f.SilentWrong.Value, f.Steps.Value, f.Attempts.Value, f.FirstErrorRate.Value,
		f.RecoveryPerSuccess.Calls.Value, f.RecoveryPerSuccess.Tokens.Value, f.RecoveryPerRun.Tokens.Value,
	}
	if want := []float64{0.5, 0.5, 0.2, 0.5, 2.2, 2.8, 2.0 / 11, 1, 30, 18}; !slices.EqualFunc(got, want, near) {
		t.Errorf("got %v, want %v", got, want)
	}
	if f.RecoveryPerRun.Cost != nil {
		t.Error("no money was recorded")
	}
}

func TestATotalIsSharedAmongAttempts(t *testing.T) {
	f := observed(t, "success,calls,errors,cost\n1,8,2,4\n")
	if got := f.RecoveryPerSuccess.Cost.Value; !near(got, 1) {
		t.Errorf("2 of 8 attempts at a total of 4 cost %v", got)
	}
}

func TestPassKIsOfOneSetOfTasks(t *testing.T) {
	f := observed(t, "task,success\na,1\na,1\na,0\nb,1\nb,0\nb,\nc,0\n")
	if !slices.EqualFunc(f.PassAll, []float64{(2.0/3 + 0.5) / 2, 1.0 / 6}, near) || !slices.EqualFunc(f.PassAny[1:], []float64{1}, near) {
		t.Errorf("pass^k %v, pass@k %v", f.PassAll, f.PassAny)
	}
	// Over all the tasks, pass@1 would be a half, and above pass@2.
	uneven := observed(t, "task,success\na,1\nb,1\nc,1\nd,0\ne,0\ne,0\nf,1\nf,0\ng,0\ng,0\n")
	if !slices.EqualFunc(uneven.PassAny, []float64{1.0 / 6, 1.0 / 3}, near) || uneven.Passes[0].Tasks != 3 || uneven.PassesOfAll() != nil {
		t.Errorf("pass@k %v, of %d tasks", uneven.PassAny, uneven.Passes[0].Tasks)
	}
	if p := f.Passes[1]; p.Tasks != 2 || !near(p.IndependentAll, 49.0/144) || !near(p.IndependentAny, 119.0/144) {
		t.Errorf("k = 2 is %+v", p)
	}
}

func TestIntervalsAreResampledByTask(t *testing.T) {
	for _, tasks := range []int{100, 2000} {
		csv := []string{"task,success"}
		for run := range 4 * tasks {
			csv = append(csv, fmt.Sprintf("%d,%d", run/4, run/4%2))
		}
		// The trials of a task agree, so four tell no more than one.
		success := observed(t, strings.Join(csv, "\n")).Success
		if width, want := success.High-success.Low, 1.96/math.Sqrt(float64(tasks)); math.Abs(width/want-1) > 0.15 {
			t.Errorf("%d tasks: the interval is %v wide, want about %v", tasks, width, want)
		}
	}
	if success := observed(t, "task,success\na,1\na,1\nb,1\nb,1\n").Success; success.Low > 0.4 {
		t.Errorf("two tasks that never fail give %+v", *success)
	}
}
