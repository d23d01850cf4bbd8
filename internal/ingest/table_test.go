package ingest

import (
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
)

func withColumns(t *testing.T, mappings ...string) Options {
	t.Helper()
	columns, err := table.ParseColumns(mappings)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Columns: columns}
}

func TestTablesAsSpreadsheetsSaveThem(t *testing.T) {
	clean := fixture(t, "runs.csv")
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, input := range map[string]string{
		"semicolons and decimal commas": swap(",", ";", ".", ",", "12500", "12.500", "true", "WAHR", "false", "FALSCH"),
		"tabs":                          swap(",", "\t"),
		"spaces after commas":           swap(",", ", "),
		"a Markdown table":              "| " + strings.Replace(swap(",", " | ", "\n", " |\n| "), "\n", "\n|---|---|\n", 1),
		"titles and empty rows":         "sep=,\nResults,,,\n\"Score\"\n,,,\n\n" + swap("\n", "\n,,,,,,\n\n"),
		"old Mac line ends":             swap("\n", "\r"),
		"no last line end":              strings.TrimSpace(clean),
		"Windows-1252":                  swap("é", "\xe9"),
		"accents typed apart":           swap("café,1", "cafe\u0301,1"),
		"a code fence":                  "```csv\n" + clean + "```\n",
		"other headings":                swap("task,", "Task ID,", "success", " Passed? ", "tool_calls", "toolCalls", "cost", "Cost (USD)"),
		"other verdicts":                swap("renew,1,true", "renew,1,Yes", "false", "0", "true", "PASS", "2,,", "2,N/A,"),
		"formatted numbers":             swap("12500", `"12,500"`, "0.25", "$0.25", ",4,", ",4.0,", "true", "100%"),
		"a repeated header":             swap("café,1", "task,trial,success,tool_calls,tool_errors,tokens,cost\ncafé,1"),
	} {
		t.Run(name, func(t *testing.T) { checkReads(t, input, Options{}, sketches["runs.csv"]) })
	}
	checkReads(t, clean+"Average,,0.67,3.5,0.75,3825,0.6\nExported on Monday\n", Options{},
		sketches["runs.csv"]+"left out line 6\nleft out line 7\n")
}

func TestTablesOfOtherShapes(t *testing.T) {
	for input, want := range map[string]string{
		"task,run,step,ok\n,7,1,1\na,7,2,1\n,7,3,1\n":            "a ? 0 1 2\n",
		"task,run,step,ok\na,1,1,1\nb,1,1,0\na,1,2,1\nb,1,1,1\n": "a ? 0 1\nb ? 0! +0\n",
		"success\n1\n0\n":            " ok\n failed\n",
		"id,failed\nsum,no\nb,yes\n": "sum ok\nb failed\n",
		"task,attempt,score\nmean,1,1\nmean,2,0.9\nb,1,1\nb,2,0\nb,3,0": "mean ok\nmean failed\nb ok\nb failed\nb failed\n",
		"run,tool,status\n1,get,503\n1,put,200\n1,get,OK\n":             " ? get0! put1 +get0\n",
		"run,step,success,reward\n1,a,no,\n1,a,yes,\n1,,,1\n":           " ok a0! +a0\n",
		"run,step,ok\n1,a,1\n1,b,0\n1,a,1\n1,b,1\n1,a,1\n":              " ? a0 b1! +a0 b1 a2\n",
		"run,step,attempt,ok\n1,2,1,1\n1,2,0,0\n1,1,0,1\n":              " ? 0 1! +1\n",
		`{"runs": [{"task": "a", "passed": true}, {"passed": "no"}]}`:   "a ok\n failed\n",
		`[{"Task": "a", "data": [1], "samples": [2], "reward": 1e0}]`:   "a ok\n",
	} {
		checkReads(t, input, Options{}, want)
	}
}

func TestDoubtfulTaskNamesAreAWarning(t *testing.T) {
	checkWarns(t, checkReads(t, "task,ok\nrenew,1\nRenew.,0\n", Options{}, "renew ok\nRenew. failed\n"), `"renew" and "Renew."`)
	checkWarns(t, checkReads(t, "task,ok\nrenew,1\n,0\n", Options{}, "renew ok\n failed\n"), "1 run names no task")
}

func TestColumnsAndValuesCanBeNamed(t *testing.T) {
	options := withColumns(t, "task=Aufgabe", "OUTCOME=grade.letter")
	options.Judge = vocab.Judge{Success: []string{"A", "b"}}
	checkReads(t, "Aufgabe;grade.letter;score\nx;B;0\ny;F;1\n", options, "x ok\ny failed\n")
	checkReads(t, `{"Aufgabe": "x", "grade": {"letter": "A"}}`, options, "x ok\n")
	checkReads(t, "task,tool,success\nx,saw,1\n", withColumns(t, "tool="), "x ok\n")
	checkRefuses(t, "task,success\nx,1\n", options, `there is no column "Aufgabe" among "task" and "success"`)
	if _, err := table.ParseColumns([]string{"colour=x"}); err == nil || !strings.Contains(err.Error(), "the roles are run, task") {
		t.Errorf("got %v", err)
	}
}

func TestTablesThatCannotBeReadSayWhy(t *testing.T) {
	for input, want := range map[string]string{
		"Title\n\ntask,success\na,1\nb,maybe\n":                     `line 5: column "success": cannot tell whether "maybe"`,
		"task,score\na,7\n":                                         "--pass-mark",
		"task,success,cost\na,1,\"1,250\"\n":                        "may be 1.250 or 1250",
		"task,success,cost\na,1,0,25\n":                             "line 2 has 4 cells and the header has 3",
		"task,success\n\"a,1\nb,0\n":                                "line 2 opens a quote",
		"success,calls,errors\n1,2,3\n":                             "3 errors are more than the 2 calls",
		"success,steps\n1,2.5\n":                                    "not a whole number",
		"a,pass\nb,fail\nc,pass\n":                                  "add a header",
		"a,fail\nb,pass\n":                                          "add a header",
		"name,colour\na,red\n":                                      `the columns are "name" and "colour"`,
		"run,step\n1,1\n":                                           "no column says which failed",
		"step,error\n1,no\n":                                        "no column says of which run",
		"run,step,error\n1,1,no\n,2,no\n":                           "line 3: the row names no run",
		"run,step,error,outcome\n1,1,no,1\n1,2,no,0\n":              "run 1 has two outcomes",
		"run,step,error\n1,1,no\n1,,yes\n":                          `line 3: the row is an attempt, and its "step" is empty`,
		"// runs\n{\"success\": 1}\n":                               "JSON after other text",
		"task,success\n":                                            "found no runs",
		"{\"success\": 1}\n\n{\"success\": \"\\u001b[2Jso-so\"}\n":  "line 3: column \"success\": cannot tell whether \"\ufffd[2Jso-so\"",
		strings.Repeat("{\"score\":1}\n", 2001) + `{"success": 0} `: `the key "success" first appears here`,
	} {
		checkRefuses(t, input, Options{}, want)
	}
}
