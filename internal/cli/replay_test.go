package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/stats"
)

type replayedFigures struct {
	Agent, Then string
	Tries       int
	Tasks       int
	LeftOut     []string   `json:"left_out"`
	Bounds      [2]float64 `json:"success_bounds"`
	Review      struct{ Basis string }

	Success, Runs, Gain   *stats.Estimate
	SilentWrong           *stats.Estimate `json:"silent_wrong"`
	GivenUp               *stats.Estimate `json:"given_up"`
	Cost, Tokens, Seconds *stats.Estimate
}

func replayOf(t *testing.T, args string) replayedFigures {
	t.Helper()
	return documentOf[struct{ Replay replayedFigures }](t, "replay "+args).Replay
}

func checkNear(t *testing.T, what string, got *stats.Estimate, want, within float64) {
	t.Helper()
	if got == nil || math.Abs(got.Value-want) > within*max(want, 1) || got.Low > got.Value || got.High < got.Value {
		t.Errorf("%s is %+v, want %v", what, got, want)
	}
}

// twoAgents has 20 tasks. Small is right in one of two trials of the first 10, and large in both trials of the first 15.
func twoAgents() string {
	small := trialsOf(20, 2, "model,success,cost", func(task, trial int) string { return fmt.Sprint("small,", task < 10 && trial == 0, ",1") })
	_, large, _ := strings.Cut(trialsOf(20, 2, "", func(task, _ int) string { return fmt.Sprint("large,", task < 15, ",10") }), "\n")
	return small + large
}

func TestAReplayIsCounted(t *testing.T) {
	inFolderOf(t, "runs.csv", twoAgents())
	r := replayOf(t, "runs.csv --agent small --tries 2 --then large --review-recall 100% --review-cost 0.5")
	checkNear(t, "success", r.Success, 0.75, 1e-12)
	checkNear(t, "given up", r.GivenUp, 0.25, 1e-12)
	checkNear(t, "the gain", r.Gain, 0.5, 1e-12)
	checkNear(t, "runs", r.Runs, (1.5+3)/2, 1e-12)
	checkNear(t, "the cost", r.Cost, (1.5*1.5+2*1.5+10.5)/2, 1e-12)
	if r.Tokens != nil || r.Seconds != nil || *r.SilentWrong != (stats.Estimate{}) || r.Review.Basis != "assumed" {
		t.Errorf("it gives %+v", r)
	}
	if r := replayOf(t, "runs.csv"); r.Agent != "large" || *r.Gain != (stats.Estimate{}) || r.SilentWrong.Value != 0.25 {
		t.Errorf("with no flag it gives %+v", r)
	}
	line := "runs.csv --agent small --then large --review-recall 80%"
	checkHas(t, outputWith(t, "", line), "That is running small once, then large once, with an assumed review that flags 80%")
	checkHas(t, outputWith(t, "", "replay --format csv "+line), "small,1,large,1,assumed,,0.8,0,0,cost units,20,0.65,")
	checkHas(t, outputWith(t, "", "replay --format html "+line), "65.0% of tasks end right", "this policy")
}

func TestAReplayRefusesWhatTheRunsCannotTell(t *testing.T) {
	inFolderOf(t, "runs.csv", twoAgents(), "apart.csv", "model,task,success\na,x,1\nb,y,1\n", "calls.csv", "task,tool,error\nx,pay,\n")
	for args, want := range map[string]string{
		"runs.csv --tries 3":                   "record 3 trials of every task",
		"runs.csv --then small --then-tries 3": "small: the most tries that can be replayed is 2",
		"runs.csv --tries 0":                   "1 or more",
		"runs.csv --then large":                "which runs first",
		"runs.csv --then-tries 2":              "needs --then",
		"runs.csv --agent smal1":               "the nearest is small",
		"runs.csv --review-mark 0.7":           "needs runs that have both a review and an outcome",
		"runs.csv --review-recall 120%":        "review_recall",
		"runs.csv --review-cost lots":          "must be a number",
		"runs.csv --check":                     "needs an objective",
		"apart.csv --agent a --then b":         "no task in common",
		"apart.csv --review-cost 5":            "needs runs that all record tokens",
		"calls.csv":                            "no outcomes to replay",
		"saga":                                 "needs recorded runs",
	} {
		checkRefusedWith(t, "", "replay "+args, want)
	}
}

func TestTasksWithTooFewTrialsAreLeftOutAndNamed(t *testing.T) {
	short := func(tasks int) string {
		return trialsOf(20, 3, "success", func(task, trial int) string {
			if task < tasks && trial > 0 {
				return "drop"
			}
			return fmt.Sprint((task+trial)%2 == 0)
		})
	}
	reruns := trialsOf(20, 3, "success", func(task, trial int) string {
		if task%2 == 0 && trial > 0 {
			return "drop"
		}
		return fmt.Sprint(task%2 == 0 || trial == 2)
	})
	inFolderOf(t, "two.csv", short(2), "three.csv", short(3), "reruns.csv", reruns)
	if r := replayOf(t, "two.csv --tries 3"); r.Tasks != 18 || !slices.Equal(r.LeftOut, []string{"t0", "t1"}) {
		t.Errorf("it has %d tasks, without %v", r.Tasks, r.LeftOut)
	}
	checkRefusedWith(t, "", "replay three.csv --tries 2", "under nine tasks in ten have 2 trials")
	checkNear(t, "success of first trials", replayOf(t, "reruns.csv").Success, 0.5, 1e-12)
	checkRefusedWith(t, "", "replay reruns.csv --tries 2", "goes with how it went")
}

func TestRunsWithNoOutcomeBoundAReplayAndItsCheck(t *testing.T) {
	outcomes := func(last string) string {
		return trialsOf(400, 3, "outcome", func(task, trial int) string {
			return []string{"timeout", []string{"pass", "fail"}[task%2], last}[trial]
		})
	}
	inFolderOf(t, "unknown.csv", outcomes(""), "known.csv", outcomes("timeout"))
	r := replayOf(t, "unknown.csv --tries 2")
	checkNear(t, "success, since a stopped run is always flagged", r.Success, 0.5, 1e-12)
	if math.Abs(r.Bounds[0]-0.25) > 1e-12 || math.Abs(r.Bounds[1]-0.75) > 1e-12 {
		t.Errorf("the bounds are %v", r.Bounds)
	}
	for args, want := range map[string]int{
		"unknown.csv --tries 2 --slo-success 40%": 1, "unknown.csv --tries 2 --slo-success 20%": 0,
		"known.csv --tries 3 --slo-success 40%": 0, "known.csv --tries 3 --slo-success 49%": 1,
		"known.csv --slo-silent-wrong 1%": 1, "known.csv --slo-silent-wrong 1% --review-recall 100%": 0,
	} {
		if _, reason, status := ranWith(t, "", "replay --check "+args); status != want {
			t.Errorf("%s exits %d: %s", args, status, reason)
		}
	}
}

func TestAMisspeltAgentIsNamedAndIsNotTheBest(t *testing.T) {
	inFolderOf(t, "runs.csv", twoAgents()+"t0,3,Large,true,10\n")
	checkHas(t, outputWith(t, "", "replay runs.csv"), "running large once", `"large" and "Large" count as different sets`)
}

func TestARunWithNoCostIsNotFree(t *testing.T) {
	inFolderOf(t, "runs.csv", "task,success,cost\na,1,2\nb,0,4\nc,1,\n")
	checkNear(t, "the cost", replayOf(t, "runs.csv").Cost, 3, 1e-12)
}

// judged has 200 tasks, of which half are right. The judge scores 10 of those 0.2, and 40 of the others.
func judged(column string, scale float64, isLabelled func(task int) bool) string {
	return trialsOf(200, 1, column+",success", func(task, _ int) string {
		score, outcome := 0.8, ""
		if task < 10 || task >= 160 {
			score = 0.2
		}
		if isLabelled(task) {
			outcome = fmt.Sprint(task < 100)
		}
		return fmt.Sprint(score*scale, ",", outcome)
	})
}

func everyTask(int) bool { return true }

type reviewed struct {
	Observed struct {
		Success *stats.Estimate
		Review  *struct {
			Recall     *stats.Estimate
			FalseAlarm *stats.Estimate `json:"false_alarm"`
		}
	}
}

func TestAJudgeIsMeasuredAndReplayed(t *testing.T) {
	inFolderOf(t, "judge.csv", judged("judge", 1, everyTask), "own.csv", judged("grader", 1, everyTask), "ten.csv", judged("Verifier", 10, everyTask),
		"words.csv", strings.NewReplacer("0.8", "Approved", "0.2", "fail").Replace(judged("review", 1, everyTask)),
		"names.csv", "task,judge,review,success\na,large-model,Nice work,1\nb,small-model,Not so good,0\n")
	for _, args := range []string{"judge.csv", "words.csv", "own.csv --review-attr grader", "own.csv --column review=grader", "ten.csv --review-mark 8"} {
		review := documentOf[reviewed](t, "fit "+args).Observed.Review
		checkNear(t, args+": recall", review.Recall, 0.4, 1e-12)
		checkNear(t, args+": false alarms", review.FalseAlarm, 0.1, 1e-12)
		checkNear(t, args+": silently wrong", replayOf(t, args).SilentWrong, 0.3, 1e-12)
	}
	checkHas(t, outputWith(t, "", "fit judge.csv"), "The judge passes 75%, but 50% are right.")
	checkHas(t, outputWith(t, "", "replay ten.csv"), "with no review", "Give the least score that passes with --review-mark")
	checkNear(t, "given up at a higher mark", replayOf(t, "judge.csv --review-mark 0.9").GivenUp, 1, 1e-12)
	checkNear(t, "given up with an assumed review", replayOf(t, "judge.csv --review-recall 50%").GivenUp, 0.25, 1e-12)
	checkRefusedWith(t, "", "fit judge.csv --review-attr grader", `no run has a verdict or a score in "grader"`)
	if review := documentOf[reviewed](t, "fit names.csv").Observed.Review; review != nil {
		t.Errorf("names and prose give %+v", review)
	}
	saveSnapshot(t, "ten.csv --review-mark 8")
	checkNear(t, "from a snapshot, silently wrong", replayOf(t, "saved.json").SilentWrong, 0.3, 1e-12)
}

func TestVerdictsCorrectTheSuccessOfAFewLabels(t *testing.T) {
	// All 50 flagged runs are labelled, and 30 of the 150 that pass: 28 of the 80 are right.
	inFolderOf(t, "some.csv", judged("judge", 1, func(task int) bool { return task < 10 || task >= 160 || task%5 == 0 }))
	observed := documentOf[reviewed](t, "fit some.csv").Observed
	checkNear(t, "success", observed.Success, 0.75*18/30+0.25*10/50, 1e-12)
	checkNear(t, "recall", observed.Review.Recall, 0.4, 1e-12)
	checkNear(t, "false alarms", observed.Review.FalseAlarm, 0.1, 1e-12)
	checkRefusedWith(t, "", "replay some.csv", "depends on how they went")
}

type advisedOnRuns struct {
	Reachable bool
	Cards     []struct{ Title string }
	Replay    struct {
		Best       replayedFigures
		Frontier   []struct{ Cost, Success float64 }
		WithReview *struct{ Best replayedFigures } `json:"with_review"`
	}
}

func TestAdviceOnRunsIsReplayed(t *testing.T) {
	inFolderOf(t, "runs.csv", twoAgents())
	a := documentOf[advisedOnRuns](t, "advise runs.csv --by model --review-recall 100% --target 70%")
	if best := a.Replay.Best; best.Agent != "small" || best.Tries != 2 || best.Then != "large" || a.Replay.WithReview != nil || !a.Reachable {
		t.Errorf("it gives %+v", a)
	}
	if got := fmt.Sprintf("%.2f", a.Replay.Frontier); got != "[{1.00 0.25} {1.75 0.50} {6.75 0.75}]" {
		t.Errorf("the frontier is %s", got)
	}
	a = documentOf[advisedOnRuns](t, "advise runs.csv")
	if a.Replay.Best.Agent != "large" || a.Replay.WithReview == nil || a.Cards[0].Title != "Run large once" {
		t.Errorf("with no review it gives %+v", a)
	}
	if _, reason, status := ranWith(t, "", "advise runs.csv --target 90%"); status != 1 || !strings.Contains(reason, "no policy is shown to reach 90%") {
		t.Errorf("it exits %d: %s", status, reason)
	}
	for _, flag := range []string{"-o best.toml", "--keep retries", "--retries 2"} {
		checkRefusedWith(t, "", "advise runs.csv "+flag, "`agentodds fit RUNS -o my-agent.toml`, and then run `agentodds advise my-agent.toml`")
	}
	checkHas(t, outputWith(t, "", "advise --all saga --review-recall 35%"), "35%")
}

func TestManyAgentsAreRanked(t *testing.T) {
	table := "model,task,success,cost\n"
	for task := range 100 {
		table += fmt.Sprintf("poor,%d,%t,5\ncheap,%[1]d,%[3]t,0.1\nclose,%[1]d,%[4]t,2\nbest,%[1]d,%[5]t,8\n", task, task < 40, task < 20, task < 78, task < 80)
	}
	inFolderOf(t, "runs.csv", table+"best,its own,0,8\n")
	type standing struct {
		Name           string
		Success        float64
		CostPerSuccess float64 `json:"cost_per_success"`
		Tied           bool    `json:"tied_with_best"`
		Dominated      bool
	}
	var got []string
	for _, s := range documentOf[struct{ Standings []standing }](t, "compare runs.csv --by model").Standings {
		got = append(got, fmt.Sprintf("%s %.2f %.2f %t %t", s.Name, s.Success, s.CostPerSuccess, s.Tied, s.Dominated))
	}
	if want := []string{"best 0.80 10.00 true false", "close 0.78 2.56 true false", "poor 0.40 12.50 false true", "cheap 0.20 0.50 false false"}; !slices.Equal(got, want) {
		t.Errorf("the standings are %q", got)
	}
	const choice = "Choose on cost: close takes 2.56 cost units a success, and best 10."
	checkHas(t, outputWith(t, "", "compare runs.csv --by model"), "best succeeds most, at 80.0%, but these runs cannot rule out close as the best. "+choice)
	checkHas(t, outputWith(t, "", "compare runs.csv --by model --where model=best,close"), choice)
}

func TestLostRunsAndEasyTasksWinNothing(t *testing.T) {
	table := "model,task,success,tokens\n"
	for task := range 100 {
		table += fmt.Sprintf("solid,%d,%t,9\nweak,%[1]d,%[3]t,9\ncrashy,%[1]d,%[4]s,1\n", task, task < 50, task < 20, map[bool]string{true: "true"}[task < 40])
		if task < 10 {
			table += fmt.Sprintf("easy,%d,true,1\n", task)
		}
	}
	inFolderOf(t, "runs.csv", table)
	checkHas(t, outputWith(t, "", "compare runs.csv --by model"), "crashy succeeds most, at 100% (40.0% if its 60 runs with no outcome failed), but these runs cannot rule out solid as the best",
		"solid 50.0% too close to call 18 weak", "easy 100% other tasks")
	stdout, _, status := ranWith(t, "", "advise runs.csv --where model=crashy --target 60%")
	checkHas(t, stdout, "success here is 40% to 100%")
	if status != 1 {
		t.Errorf("a target that rests on lost runs exits %d", status)
	}
}

func TestAResultWithNoReviewPasses(t *testing.T) {
	inFolderOf(t, "runs.jsonl", `{"task":"a","success":true,"judge":{"score":0.9}}
{"task":"b","success":false,"judge":{"score":0.1}}
{"task":"c","success":false}`)
	r := replayOf(t, "runs.jsonl")
	checkNear(t, "silently wrong", r.SilentWrong, 1.0/3, 1e-12)
	checkNear(t, "given up", r.GivenUp, 1.0/3, 1e-12)
}

func TestReplaysOfPublicRuns(t *testing.T) {
	var cases []struct {
		File  string
		Flags []string
		Want  map[string]float64
	}
	if err := json.Unmarshal(must(os.ReadFile(publicFile(t, "../cases-3.json"))), &cases); err != nil || len(cases) == 0 {
		t.Fatal(err)
	}
	for _, c := range cases {
		r := replayOf(t, publicFile(t, "../"+c.File)+" "+strings.Join(c.Flags, " "))
		figures := map[string]*stats.Estimate{"success": r.Success, "silent_wrong": r.SilentWrong, "given_up": r.GivenUp, "runs": r.Runs, "tokens": r.Tokens}
		for name, want := range c.Want {
			checkNear(t, fmt.Sprint(c.Flags, name), figures[name], want, 1e-9)
		}
	}
	checkNear(t, "airline", replayOf(t, publicFile(t, "tau-bench/sierra-gpt-4o-airline.json")+" --tries 4 --review-recall 100%").Success, 0.72, 1e-9)
	checkHas(t, outputWith(t, "", "advise "+publicFile(t, "outcomes/mcpmark.csv")+" --target 60% --review-recall 80%"),
		"on other tasks expect 58.2%", "1. Run gpt-5-low once, then gpt-5-2-high once", "success of 61.3% on tasks that it was not chosen on", "1.13M tokens")
	humanEval := publicFile(t, "outcomes/humaneval-retries.csv")
	really := replayOf(t, humanEval+" --agent retries").Success.Value
	checkNear(t, "the forecast of retries", replayOf(t, humanEval+" --agent plain --tries 5 --review-recall 62%").Success, really, 0.01)
	checkHas(t, outputWith(t, "", "fit "+publicFile(t, "outcomes/hotpotqa-judge.csv")), "The judge passes 77%, but 52% are right.", "707 of 1,922", "205 of 2,078")
}
