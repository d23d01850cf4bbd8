package ingest

import (
	"strings"
	"testing"
	"time"

	"github.com/agentodds/agentodds/internal/date"
	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/numparse"
)

func TestAnExitCodeOfZeroIsASuccess(t *testing.T) {
	const codes, want = "task,Exit Code\na,0\nb,1\nc,137\nd,-9\n", "a ok\nb failed\nc failed\nd failed\n"
	checkReads(t, codes, Options{}, want)
	checkReads(t, codes, withColumns(t, "outcome=Exit Code"), want)
	checkReads(t, `{"task": "a", "returncode": 0} {"task": "b", "returncode": 2}`, Options{}, "a ok\nb failed\n")
	checkReads(t, "task,exit_code,passed\na,0,no\n", Options{}, "a failed\n")
	checkReads(t, "run,tool,rc\n1,pay,2\n1,pay,0\n", Options{}, " ? pay0! +pay0\n")
	checkRefuses(t, "task,exit_code,tests_passed\na,0,no\n", Options{}, "--column outcome=COLUMN")
	checkReads(t, codes, Options{Judge: vocab.Judge{PassMark: new(1.0)}}, want)
	checkRefuses(t, `{"exit_code": 0}`, Options{}, "names no run or task")
}

func TestAStatusOfZeroOrOneIsAmbiguous(t *testing.T) {
	const ofRuns, ofAttempts = "task,status\na,0\nb,1.0\n", "run,tool,status\n1,pay,1\n1,pay,0\n"
	checkRefuses(t, ofRuns, Options{}, "--success 0")
	checkReads(t, ofRuns, Options{Judge: vocab.Judge{Success: []string{"0"}}}, "a ok\nb failed\n")
	checkReads(t, ofRuns, Options{Judge: vocab.Judge{Success: []string{"1"}}}, "a failed\nb ok\n")
	checkRefuses(t, ofAttempts, Options{}, "--column error=status")
	checkReads(t, ofAttempts, withColumns(t, "error=status"), " ? pay0! +pay0\n")
	checkReads(t, ofAttempts, withColumns(t, "ok=status"), " ? pay0 pay1!\n")
}

func TestSemicolonsDoNotTellTheDecimalMark(t *testing.T) {
	const costs = "task;success;cost;seconds\na;1;1.125;"
	checkRefuses(t, costs+"2\n", Options{}, "--decimal-mark")
	checkRefuses(t, "task;success;seconds\na;1;1.125\n", Options{}, "--decimal-mark")
	checkReads(t, costs+"2\n", Options{Locale: table.Locale{DecimalMark: numparse.DecimalPoint}}, "a ok 0t $1.125\n")
	checkReads(t, costs+"2\n", Options{Locale: table.Locale{DecimalMark: numparse.DecimalComma}}, "a ok 0t $1125\n")
	checkReads(t, `{"task": "a", "success": 1, "cost": 1.125}`, Options{Locale: table.Locale{DecimalMark: numparse.DecimalComma}}, "a ok 0t $1.125\n")
	checkReads(t, costs+"2.5\n", Options{}, "a ok 0t $1.125\n")
	checkReads(t, costs+"2,5\n", Options{}, "a ok 0t $1125\n")
}

func TestTheOrderOfDatesCanBeGiven(t *testing.T) {
	for order, want := range map[date.Order]string{date.DayFirst: "2026-01-03", date.MonthFirst: "2026-03-01"} {
		set := checkReads(t, "task,passed,date\na,yes,03.01.26\n", Options{Locale: table.Locale{DateOrder: order}}, "a ok\n")
		if got := time.Unix(0, set.Runs[0].Start).UTC().Format(time.DateOnly); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestATimeInMillisecondsIsNoDate(t *testing.T) {
	if start := checkReads(t, "task,passed,time\na,yes,38000\n", Options{}, "a ok\n").Runs[0].Start; start != 0 {
		t.Errorf("the run starts at %d", start)
	}
}

func TestATimeWithAUnitIsADuration(t *testing.T) {
	if seconds := checkReads(t, "task,passed,Time (ms)\na,yes,38000\n", Options{}, "a ok\n").Runs[0].Seconds; seconds != 38 {
		t.Errorf("the run took %v seconds", seconds)
	}
}

func TestRowsMayLieUnderAnyOneKey(t *testing.T) {
	const rows = `[{"id": "a", "passed": true}, {"id": "b", "passed": false}]`
	checkReads(t, `{"passed": 1, "tags": [{"name": "x"}], "cases": `+rows+`}`, Options{}, "a ok\nb failed\n")
	checkReads(t, `{"run_id": "r", "passed": false, "checks": `+rows+`}`, Options{}, " failed\n")
	checkReads(t, `{"passed": false, "checks": [{"name": "a", "passed": true}]}`, Options{}, " failed\n")
	checkReads(t, `{"samples": `+rows+`}`, Options{}, "a ok\nb failed\n")
	checkReads(t, `{"success": true, "data": {"cases": `+rows+`, "failures": `+rows+`}}`, Options{}, "a ok\nb failed\n")
	checkReads(t, `{"task": "t", "passed": false, "checks": `+rows+`}`, Options{}, "t failed\n")
	checkReads(t, `{"passed": false, "checks": `+rows+`} {"passed": true, "checks": []}`, Options{}, " failed\n ok\n")
	checkRefuses(t, `{"total": 9, "failures": [{"id": "b", "passed": false}]}`, Options{}, "no column holds an outcome")
	checkRefuses(t, `{"hits": [{"id": "a", "score": 1}]}`, Options{}, "no column holds an outcome")
	checkRefuses(t, `{"before": `+rows+`, "after": `+rows+`}`, Options{}, "no column holds an outcome")
}

func TestATableMayHaveAColumnForEachAgent(t *testing.T) {
	for _, input := range []string{
		"task,small,large,cost\na,pass,ok,4\nb,failed,pass,4\nc,,timeout,4\n",
		"Name;small;large\na;1;1\nb;0;1\nc;;timeout\n",
		`{"task": "a", "small": true, "large": true} {"task": "b", "small": false, "large": true} {"task": "c", "large": "timeout"}`,
	} {
		checkReads(t, input, Options{}, "a ok\na ok\nb failed\nb ok\nc gave-up\n")
		sets, err := ReadSets(t.Context(), []string{folderOf(t, "runs.txt", input)}, Options{By: "agent"})
		if err != nil || len(sets) != 2 || sets[0].Name+sketch(sets[0])+sets[1].Name != "smalla ok\nb failed\nlarge" {
			t.Errorf("%q gives %+v, %v", input, sets, err)
		}
	}
	checkRefuses(t, "task,needs_web,multi_turn\na,yes,no\n", Options{}, "no column holds an outcome")
	checkRefuses(t, "task,kim,lee\na,yes,no\n", Options{}, "as pass and fail")
	checkReads(t, "task,gpt-x,nova,is_long\na,1,0,1\n", Options{}, "a ok\na failed\n")
	checkReads(t, "task,old,new\na,ok,ok\nc,pass,error\n", Options{}, "a ok\na ok\nc ok\nc gave-up\n")
	checkNoWarnings(t, checkReads(t, "task,run 1,run 2,flaky\na,pass,fail,yes\n", Options{}, "a ok\na failed\n"))
	checkReads(t, "task,small,large\na,1,1\nb,1,0\nSum,2,1\n", Options{}, "a ok\na ok\nb ok\nb failed\nleft out line 4\n")
	checkRefuses(t, "task,small,large\na,pass,pass\nb,fail,pass\nc,flaky,pass\n", Options{}, `line 4: column "small": cannot tell whether "flaky"`)
}

func TestDatesThatTellNoOrderGiveNoneToOthers(t *testing.T) {
	for _, input := range []string{
		"passed,date\n" + strings.Repeat("yes,01/01/2026\n", 2000) + "yes,01/02/2026\n",
		`{"date": "01/02/2026", ` + answered("fine")[1:],
	} {
		set, err := fromText(t, input, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if start := set.Runs[len(set.Runs)-1].Start; start != 0 {
			t.Errorf("01/02/2026 is taken for %v", time.Unix(0, start).UTC())
		}
	}
}
