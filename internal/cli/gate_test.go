package cli

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/study"
)

// inFolderOf goes to a new folder that has the files, each a name and a content.
func inFolderOf(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.MkdirAll(filepath.Dir(files[i]), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// saveSnapshot writes saved.json.
func saveSnapshot(t *testing.T, args string) {
	t.Helper()
	if err := os.WriteFile("saved.json", []byte(outputWith(t, "", "run --format json "+args)), 0o600); err != nil {
		t.Fatal(err)
	}
}

// trialsOf is a table of tasks by trials. A row whose cells are "drop" is left out.
func trialsOf(tasks, trials int, columns string, cells func(task, trial int) string) string {
	var table strings.Builder
	table.WriteString("task,trial," + columns + "\n")
	for task := range tasks {
		for trial := range trials {
			if row := cells(task, trial); row != "drop" {
				fmt.Fprintf(&table, "t%d,%d,%s\n", task, trial+1, row)
			}
		}
	}
	return table.String()
}

func evenTasksPass(task, _ int) string { return fmt.Sprint(task%2 == 0) }

type gateFigure struct {
	Before, After, Low float64
	Verdict            string
}

type gated struct {
	Measured []struct {
		Verdict                 string
		Success, Score, Seconds gateFigure
		Missing                 gateFigure `json:"missing_as_failed"`
		OnTheseTasks            struct {
			P       float64
			Verdict string
		} `json:"on_these_tasks"`
		Price struct{ Ratio, Low float64 } `json:"cost_per_success"`
	}
	Check struct{ Passed bool }
}

// checkGate holds every format to the exit status, and the text and the reports to the words.
func checkGate(t *testing.T, args string, passes bool, words ...string) gated {
	t.Helper()
	wantStatus, sentence := 1, "The check fails"
	if passes {
		wantStatus, sentence = 0, "The check passes"
	}
	outputs := map[string]string{}
	for _, format := range []string{"text", "markdown", "html", "csv", "json"} {
		stdout, stderr, status := ranWith(t, "", "compare "+args+" --format "+format)
		if status != wantStatus {
			t.Fatalf("%s in %s: exit %d, want %d: %s%s", args, format, status, wantStatus, stderr, stdout)
		}
		outputs[format] = stdout
	}
	checkHas(t, outputs["text"], append(words, sentence)...)
	checkHas(t, strings.ReplaceAll(outputs["markdown"], `\`, ""), append(words, sentence)...)
	checkHas(t, outputs["html"], sentence)
	document := decoded[gated](t, outputs["json"])
	if document.Check.Passed != passes {
		t.Errorf("%s: the JSON has %+v", args, document.Check)
	}
	return document
}

func TestAHarnessThatDiesFailsTheGate(t *testing.T) {
	first := func(tasks int, rest string) string {
		return trialsOf(200, 1, "success", func(task, trial int) string {
			if task >= tasks {
				return rest
			}
			return evenTasksPass(task, trial)
		})
	}
	inFolderOf(t, "old.csv", first(200, ""), "died.csv", first(3, "drop"), "blank.csv", first(1, ""), "none.csv", first(0, ""))
	m := checkGate(t, "old.csv died.csv --check", false, "it lacks 197 tasks of old. Success is then 50.0% → 1.0%.", "add --shared-tasks").Measured[0]
	if m.Verdict != "worse" || m.Missing.After != 0.01 {
		t.Errorf("got %+v", m)
	}
	checkGate(t, "old.csv died.csv --margin 60% --shared-tasks", true)
	checkGate(t, "died.csv old.csv --check", true) // tasks that only the new set has are left out
	checkGate(t, "old.csv blank.csv --check --shared-tasks", false, "199 runs have no outcome. Success is then 50.0% → 0.5%.")
	checkGate(t, "old.csv none.csv --check", false, "200 runs have no outcome")
	checkRefusedWith(t, "", "compare none.csv old.csv --check", "--check needs outcomes")
}

// tracesOf has trials of tasks that all succeed, unless they crash: the root, with its task and outcome, then never comes.
func tracesOf(tasks, trials int, resource string, crashes func(run int) bool) string {
	const line = `{"resourceSpans":[{"resource":{"attributes":[%s]},"scopeSpans":[{"spans":[{"traceId":"%032x","spanId":"%016x","parentSpanId":"%s",` +
		`"name":"x","startTimeUnixNano":"1000","endTimeUnixNano":"2000","attributes":[%s]}]}]}]}` + "\n"
	var file strings.Builder
	for run := range tasks * trials {
		fmt.Fprintf(&file, line, resource, run+1, 2, "0000000000000001", attribute("gen_ai.operation.name", "execute_tool"))
		if !crashes(run) {
			about := attribute("agentodds.task.id", fmt.Sprint("t", run/trials)) + "," + attribute("agentodds.task.outcome", "success")
			fmt.Fprintf(&file, line, resource, run+1, 1, "", about)
		}
	}
	return file.String()
}

func attribute(key, value string) string {
	return fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, key, value)
}

func TestTracesWithNoRootAreRunsWithNoOutcome(t *testing.T) {
	never, often := func(int) bool { return false }, func(run int) bool { return run%5 < 2 }
	for _, resource := range []string{"", attribute("agentodds.received", "1")} {
		for _, trials := range []int{1, 4} {
			inFolderOf(t, "old.jsonl", tracesOf(400/trials, trials, resource, never), "new.jsonl", tracesOf(400/trials, trials, resource, often),
				"few.jsonl", tracesOf(400/trials, trials, resource, func(run int) bool { return run%20 == 0 }),
				"others.jsonl", tracesOf(400/trials, trials, resource, func(run int) bool { return run%20 == 7 }))
			checkGate(t, "old.jsonl new.jsonl --check", false, "160 runs have no outcome. Success is then 100% → 60.0%.")
			checkGate(t, "old.jsonl new.jsonl --margin 5% --shared-tasks", false)
			checkGate(t, "few.jsonl others.jsonl --check", true) // a harness that always loses a few runs
		}
		stdout, _, status := ranWith(t, "", "fit new.jsonl --slo-success 90% --check")
		checkHas(t, fmt.Sprint(status, stdout), "1new 240 of 240 runs succeed", "160 more have no outcome, so success is 60% to 100%")
	}
}

func TestSamplesThatCrashedBeforeScoringFailTheGate(t *testing.T) {
	log := func(crashes func(sample int) bool) string {
		var samples []string
		for i := range 120 {
			ending := `"scores": {"match": {"value": "C"}}`
			if crashes(i) {
				ending = `"error": {"message": "RateLimitError: too many requests"}`
			}
			samples = append(samples, fmt.Sprintf(`{"id": %d, "epoch": %d, "messages": [], %s}`, i/4, i%4+1, ending))
		}
		return `{"version": 2, "status": "success", "eval": {"task": "sums", "model": "m"}, "samples": [` + strings.Join(samples, ",") + "]}"
	}
	inFolderOf(t, "old.json", log(func(int) bool { return false }), "new.json", log(func(i int) bool { return i%4 > 1 }))
	const words = `stopped by one error, "RateLimitError: too many requests": 60 runs, against 0. Success is then 100% → 50.0%.`
	checkGate(t, "old.json new.json --check", false, words)
	saveSnapshot(t, "new.json")
	checkGate(t, "old.json saved.json --check", false, words)
}

func TestAFewBrokenTasksFailTheGate(t *testing.T) {
	inFolderOf(t, "old.csv", trialsOf(8, 20, "success", func(int, int) string { return "1" }),
		"new.csv", trialsOf(8, 20, "success", func(task, _ int) string { return fmt.Sprint(task >= 5) }),
		"slip.csv", trialsOf(8, 20, "success", func(task, trial int) string { return fmt.Sprint(task > 0 || trial > 2) }),
		"high.csv", trialsOf(8, 20, "score", func(int, int) string { return "0.9" }),
		"low.csv", trialsOf(8, 20, "score", func(task, _ int) string { return fmt.Sprint(0.2 + 0.7*float64(task/5)) }))
	const named = "It fell most on t0, t1, t2, t3, t4."
	m := checkGate(t, "old.csv new.csv --check", false, "new is worse than old on these tasks. Success is 100% → 37.5%.", named).Measured[0]
	if m.Verdict != "worse" || m.OnTheseTasks.Verdict != "worse" || m.OnTheseTasks.P > 1e-9 {
		t.Errorf("got %+v", m)
	}
	const allThreeAreNew = 20.0 * 19 * 18 / (40 * 39 * 38)
	if fall := checkGate(t, "old.csv slip.csv --check", true).Measured[0].OnTheseTasks; math.Abs(fall.P-allThreeAreNew) > 1e-9 || fall.Verdict != "undecided" {
		t.Errorf("got %+v, want a p of %v", fall, allThreeAreNew)
	}
	checkGate(t, "high.csv low.csv --check", false, named)
	checkGate(t, "new.csv old.csv --check", true)
}

func TestScoresAreNotAllFailures(t *testing.T) {
	scores := func(tasks int, about float64) string {
		return trialsOf(tasks, 1, "score", func(task, _ int) string { return fmt.Sprint(about + 0.02*float64(task%5-2)) })
	}
	inFolderOf(t, "old.csv", scores(50, 0.9), "new.csv", scores(50, 0.2), "died.csv", scores(5, 0.9),
		"some.csv", trialsOf(50, 1, "score", func(task, _ int) string { return fmt.Sprint(1 - 0.9*float64(min(task/20, 1))) }))
	m := checkGate(t, "old.csv new.csv --check", false, "new is worse than old. The mean score is 90.0% → 20.0%, -70.0 points").Measured[0]
	if m.Verdict != "worse" || m.Score.Verdict != "worse" || math.Abs(m.Score.After-0.2) > 1e-9 {
		t.Errorf("got %+v", m)
	}
	checkGate(t, "new.csv old.csv --check", true, "old is better than new. The mean score is 20.0% → 90.0%")
	checkGate(t, "some.csv old.csv --check", true, "old is better than some. The mean score is 46.0% → 90.0%")
	checkGate(t, "old.csv died.csv --check", false, "The mean score is then 90.0% → 9.0%.")
	checkGate(t, "old.csv new.csv --check --pass-mark 0.1", true, "Success is 100% → 100%")
	saveSnapshot(t, "old.csv")
	checkGate(t, "saved.json new.csv --check", false, "The mean score is 90.0% → 20.0%")
	checkHas(t, outputWith(t, "", "run saved.json"), "The mean score is 90.0%.")
}

func TestRunningFailuresAgainHidesNoFall(t *testing.T) {
	firstPasses := func(task int) bool { return task%100 < 42 }
	untilItPasses := trialsOf(600, 2, "success", func(task, trial int) string {
		if trial == 1 && firstPasses(task) {
			return "drop"
		}
		return fmt.Sprint(firstPasses(task) || trial == 1 && task%2 == 0)
	})
	// This one tries only some failures again, and lists the last trial first.
	backwards := trialsOf(600, 2, "success", func(task, trial int) string {
		if trial == 1 && (firstPasses(task) || task%10 == 9) {
			return "drop"
		}
		return fmt.Sprint(firstPasses(task) || trial == 1 && task%2 == 0)
	})
	lines := slices.Collect(strings.Lines(backwards))
	slices.Reverse(lines[1:])
	backwards = strings.Join(lines, "")
	inFolderOf(t, "old.csv", trialsOf(600, 1, "success", func(task, _ int) string { return fmt.Sprint(task%100 < 50) }), "new.csv", untilItPasses, "some.csv", backwards)
	for _, name := range []string{"new.csv", "some.csv"} {
		checkGate(t, "old.csv --check "+name, false, "Success in first trials is 50.0% → 42.0%, -8.0 points", "Only first trials count")
	}
	saveSnapshot(t, "some.csv")
	checkGate(t, "old.csv saved.json --check", false, "Success in first trials is 50.0% → 42.0%")
}

func TestCostCountsInTheGate(t *testing.T) {
	priced := func(tasks, trials int, column string, times float64) string {
		return trialsOf(tasks, trials, "success,"+column, func(task, trial int) string {
			return fmt.Sprintf("%t,%v", (task+trial)%4 > 0, times*float64(100+10*((task+trial)%7)))
		})
	}
	for _, c := range []struct {
		tasks, trials int
		column        string
	}{{40, 1, "cost_usd"}, {40, 1, "tokens"}, {1, 40, "cost_usd"}} {
		inFolderOf(t, "old.csv", priced(c.tasks, c.trials, c.column, 1), "new.csv", priced(c.tasks, c.trials, c.column, 10), "some.csv", priced(c.tasks, c.trials, c.column, 1.4))
		m := checkGate(t, "old.csv new.csv --check", false, "new costs 10 times as much as old", "beyond the cost margin of 50%").Measured[0]
		if math.Abs(m.Price.Ratio-10) > 1e-9 || m.Price.Low < 7 {
			t.Errorf("%+v: got %+v", c, m.Price)
		}
		checkGate(t, "old.csv new.csv --check --cost-margin off", true)
		checkGate(t, "old.csv new.csv --cost-margin 1000%", true)
		checkGate(t, "old.csv some.csv --check", true)
		checkGate(t, "old.csv some.csv --cost-margin 1%", false)
	}
	checkRefusedWith(t, "", "compare old.csv new.csv --cost-margin 2", "with a % sign")
}

func TestAllThatWasSpentCounts(t *testing.T) {
	costing := func(trials int, cells func(task, trial int) string) string {
		return trialsOf(100, trials, "success,cost_usd", cells)
	}
	each := func(cost, ofBlanks string) string {
		return costing(1, func(task, trial int) string {
			if task%10 == 1 {
				return "," + ofBlanks
			}
			return evenTasksPass(task, trial) + "," + cost
		})
	}
	inFolderOf(t, "old.csv", each("1", "1"), "runaway.csv", each("1", "200"), "free.csv", each("0", "0"), "unpriced.csv", each("", ""),
		"reruns.csv", costing(20, func(task, trial int) string {
			if task%2 == 0 && trial > 0 {
				return "drop"
			}
			return evenTasksPass(task, trial) + ",1"
		}))
	checkGate(t, "old.csv runaway.csv --check", false, "runaway costs 20.9 times as much")
	checkGate(t, "old.csv reruns.csv --check", false, "reruns costs 10.5 times as much")
	checkGate(t, "free.csv old.csv --check", false, "old costs 1.00 USD a run, and free nothing")
	checkRefusedWith(t, "", "compare old.csv unpriced.csv --cost-margin 10%", "--cost-margin needs costs")
}

func TestAWeakAgentsHarnessCannotDieUnseen(t *testing.T) {
	first := func(tasks int, rest string) string {
		return trialsOf(127, 1, "success", func(task, _ int) string {
			if task >= tasks {
				return rest
			}
			return fmt.Sprint(task%40 == 0)
		})
	}
	inFolderOf(t, "old.csv", first(127, ""), "died.csv", first(3, "drop"), "blank.csv", first(1, ""), "none.csv", first(0, ""))
	checkGate(t, "old.csv died.csv --check", false, "died did not run to its end: it lacks 124 tasks of old.")
	checkGate(t, "old.csv blank.csv --check", false, "126 runs have no outcome")
	checkGate(t, "old.csv none.csv --check", false, "127 runs have no outcome")
	checkGate(t, "old.csv died.csv --check --shared-tasks", true)
}

func TestTrialsThatLeftNoRowAreMissing(t *testing.T) {
	inFolderOf(t, "old.csv", trialsOf(50, 10, "success", func(task, trial int) string { return fmt.Sprint((task+trial)%5 > 0) }),
		"fewer.csv", trialsOf(50, 5, "success", func(task, trial int) string { return fmt.Sprint((task+trial)%5 > 0) }),
		"new.csv", trialsOf(50, 10, "success", func(task, trial int) string {
			if trial < 9 && (task+trial)%9 < 5 {
				return "drop"
			}
			return "1"
		}))
	checkGate(t, "old.csv new.csv --check", false, "250 runs have no outcome. Success is then 80.0% → 50.0%.")
	checkGate(t, "old.csv fewer.csv --check", true)
}

func TestMoreTrialsAloneChangeNoVerdict(t *testing.T) {
	inFolderOf(t, "one.csv", trialsOf(8, 1, "success", func(int, int) string { return "1" }),
		"twenty.csv", trialsOf(8, 20, "success", func(task, trial int) string { return fmt.Sprint(task != trial) }))
	checkGate(t, "one.csv twenty.csv --check", true, "Undecided")
	checkGate(t, "twenty.csv one.csv --check", true, "Undecided")
}

func TestOneMoreTrialOfEachBrokenTaskHidesNothing(t *testing.T) {
	inFolderOf(t, "old.csv", trialsOf(8, 20, "success", func(int, int) string { return "1" }),
		"new.csv", trialsOf(8, 21, "success", func(task, trial int) string {
			if task >= 5 && trial == 20 {
				return "drop"
			}
			return fmt.Sprint(task >= 5)
		}))
	checkGate(t, "old.csv new.csv --check", false, "worse than old on these tasks. Success in first trials is 100% → 37.5%.")
}

func TestAnObjectiveIsNotMetByRunningTheEasyTasksAgain(t *testing.T) {
	table := trialsOf(60, 12, "success", func(task, trial int) string {
		if task >= 20 && trial > 0 {
			return "drop"
		}
		return fmt.Sprint(task < 20)
	})
	stdout, stderr, status := ranWith(t, table, "fit - --slo-success 70% --check")
	checkHas(t, fmt.Sprint(stdout, stderr, "exit ", status), "first trials alone give 33.3%", "slo_success undecided", "exit 1")
}

func TestTheHeadlineNamesAnErrorThatStoppedTheRuns(t *testing.T) {
	limited := func(every int) string {
		return trialsOf(60, 2, "success,error", func(task, trial int) string {
			if task%every == 1 {
				return "false,rate limit reached"
			}
			return fmt.Sprint(task%10 > 0, ",")
		})
	}
	inFolderOf(t, "old.csv", limited(60), "new.csv", limited(2))
	checkGate(t, "old.csv new.csv --check", false, `Most of its new failures were stopped by one error, "rate limit reached": 60 runs, against 2.`)

	saveSnapshot(t, "new.csv")
	if hidden := outputWith(t, "", "compare old.csv saved.json --no-text"); strings.Contains(hidden, "stopped by") {
		t.Errorf("with no text:\n%s", hidden)
	}
}

func TestAPackedCopyCountsOnce(t *testing.T) {
	gzipped := func(content string) string {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		must(w.Write([]byte(content)))
		must(0, w.Close())
		return packed.String()
	}
	zipped := func(name, content string) string {
		var packed bytes.Buffer
		w := zip.NewWriter(&packed)
		must(must(w.Create(name)).Write([]byte(content)))
		must(0, w.Close())
		return packed.String()
	}
	before, after := "success\n"+strings.Repeat("1\n0\n", 20), "success\n"+strings.Repeat("1\n", 28)+strings.Repeat("0\n", 12)
	inFolderOf(t, "old/runs.csv", before, "old/runs.csv.gz", gzipped(before), "new/runs.csv", after, "new/all.zip", zipped("new/runs.csv", after),
		"twice/1/runs.csv", before, "twice/2/runs.csv", before, "again/1/runs.csv", after, "again/2/runs.csv", after)
	stdout, stderr, _ := ranWith(t, "", "compare old new")
	checkHas(t, stdout+stderr, "Undecided", "40 runs against 40", filepath.FromSlash("old/runs.csv.gz is a packed copy of old/runs.csv, and they count once"))
	checkHas(t, outputWith(t, "", "compare twice again"), "again is better than twice", "80 runs against 80")
}

func TestAMarginAddsItsOwnDemand(t *testing.T) {
	unknown := versions(1, 30, 30) + "v0,a,0,true\nv0,b,0,true\nv0,c,0,true\nv1,a,0,\nv1,b,0,\nv1,c,0,\n"
	for i, c := range []struct {
		table, flags string
		status       int
	}{
		{versions(1, 30, 26), "--check", 0},
		{versions(1, 30, 20), "--check", 1},
		{versions(1, 30, 20), "", 0},
		{versions(1, 30, 30), "--check --margin 3%", 1}, // too few tasks to show it
		{versions(1, 30, 30), "--check --margin 8%", 0},
		{unknown, "--check --margin 8%", 1},
		{versions(1, 30, 40), "--check --margin 3%", 0},
		{versions(1, 30, 20), "--margin 50%", 1}, // within it, and shown to be worse
	} {
		if _, stderr, status := ranWith(t, c.table, "compare - --by version "+c.flags); status != c.status {
			t.Errorf("case %d: exit %d, want %d: %s", i, status, c.status, stderr)
		}
	}
	checkRefusedWith(t, versions(1, 40, 20), "compare - --by version --margin 1", "would allow a fall of 100.0 points")

	inFolderOf(t, "both.csv", versions(1, 30, 30))
	checkGate(t, "both.csv --by version --margin 3%", false, "The smallest margin that these runs would pass is 5.4%.")
	checkGate(t, "both.csv --by version --margin 5.4%", true)
	checkGate(t, "both.csv --by version --margin 5.3%", false)
}

func TestAGainThatMissingOutcomesCouldUndoIsNowhereBetter(t *testing.T) {
	table := func(blanks int) string {
		rows := "version,task,success\n"
		for task := range 30 {
			rows += fmt.Sprintf("old,%d,1\nold,%[1]d,0\nnew,%[1]d,1\nsame,%[1]d,1\nsame,%[1]d,0\n", task)
			if task < blanks {
				rows += fmt.Sprintf("new,%d,\n", task)
			}
		}
		return rows
	}
	inFolderOf(t, "blanks.csv", table(30), "one.csv", table(1))
	const two = " --by version --where version=old,new --check"
	m := checkGate(t, "blanks.csv"+two, true, "Undecided: new may be better than old, but 30 runs have no outcome", "success is not shown to be worse").Measured[0]
	if m.Verdict != "undecided" || m.Success.Verdict != "undecided" {
		t.Errorf("got %+v", m)
	}
	for _, args := range []string{two, " --by version", " --by version --format markdown", " --by version --format html", " --by version --format csv"} {
		output := strings.NewReplacer("may be better", "", "0 are better", "").Replace(outputWith(t, "", "compare blanks.csv"+args))
		if said := regexp.MustCompile(`.*[bB]etter.*`).FindString(output); said != "" {
			t.Errorf("%s: %s", args, said)
		}
	}
	checkGate(t, "one.csv"+two, true, "new is better than old.", "success is better.")
}

func TestTimeIsLongerAndNotWorse(t *testing.T) {
	timed := func(seconds int) string {
		return trialsOf(30, 1, "success,seconds", func(task, _ int) string { return fmt.Sprint("1,", seconds+task%3) })
	}
	inFolderOf(t, "old.csv", timed(10), "new.csv", timed(20))
	if m := checkGate(t, "old.csv new.csv --check", true, "took longer").Measured[0]; m.Seconds.Verdict != "longer" || m.Verdict != "undecided" {
		t.Errorf("got %+v", m)
	}
	for _, format := range []string{"text", "markdown"} {
		if output := outputWith(t, "", "compare new.csv old.csv --format "+format); strings.Contains(output, "better") || !strings.Contains(output, "took less") {
			t.Error(output)
		}
	}
}

func TestUnchangedAgentsPassTheGate(t *testing.T) {
	builds := study.Size(60, 200)
	random, failed := rand.New(rand.NewPCG(1, 2)), 0
	for range builds {
		table := "version,task,success,tokens\n"
		for task := range 40 {
			chance := random.Float64()
			for run := range 6 {
				outcome := fmt.Sprint(random.Float64() < chance)
				if random.Float64() < 0.05 {
					outcome = ""
				}
				table += fmt.Sprintf("%d,%d,%s,%.0f\n", run%2, task, outcome, 1000*math.Exp(random.NormFloat64()))
			}
		}
		_, _, status := ranWith(t, table, "compare - --by version --check")
		failed += status
	}
	t.Logf("%d of %d fail", failed, builds)
	if failed == 0 && study.InFull() || failed > builds/20 {
		t.Errorf("%d of %d unchanged builds fail", failed, builds)
	}
}

func TestPublicModelsPassAgainstThemselves(t *testing.T) {
	lines := strings.Fields(string(must(os.ReadFile(publicFile(t, "outcomes/mcpmark.csv")))))
	var halves, failed, different int
	for _, firstHalf := range []string{"12", "13", "14"} {
		tables := map[string]string{}
		for _, line := range lines[1:] {
			cells := strings.Split(line, ",") // model, task, trial, …
			tables[cells[0]] += fmt.Sprintf("%t,%s\n", strings.Contains(firstHalf, cells[2]), line)
		}
		for _, table := range tables {
			for _, order := range []string{"true,false", "false,true"} {
				stdout, _, status := ranWith(t, "half,"+lines[0]+"\n"+table, "compare - --check --format json --by half --where half="+order)
				halves++
				failed += status
				if decoded[gated](t, stdout).Measured[0].Verdict != "undecided" {
					different++
				}
			}
		}
	}
	t.Logf("of %d comparisons, %d fail the check and %d have a verdict", halves, failed, different)
	if halves != 114 || 20*failed > halves || 20*different > halves {
		t.Error("that is more than one in 20")
	}
}

func TestTheTextListsEveryReason(t *testing.T) {
	inFolderOf(t, "old.csv", trialsOf(40, 1, "success,cost_usd", func(int, int) string { return "1,1" }),
		"new.csv", trialsOf(20, 1, "success,cost_usd", func(int, int) string { return "1,10" }))
	stdout, _, _ := ranWith(t, "", "compare old.csv new.csv --check")
	checkHas(t, stdout, "it lacks 20 tasks", "listed below.", "--shared-tasks. new costs 10 times as much")
}
