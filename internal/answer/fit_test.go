package answer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/internal/study"
	"github.com/agentodds/agentodds/scenarios"
)

func fitted(t *testing.T, table string) *fit.Result {
	t.Helper()
	set, err := ingest.Read(t.Context(), []string{"-"}, ingest.Options{Stdin: strings.NewReader(table)})
	if err != nil {
		t.Fatal(err)
	}
	result, err := fit.Runs(study.Context(t), set, analysis.Count(set), engine.Defaults(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func printed(t *testing.T, r *fit.Result) (text, asJSON, csv string) {
	t.Helper()
	var a, b, c strings.Builder
	d := Fit([]*fit.Result{r}, false, nil)
	if err := errors.Join(render.Write(&a, render.Text, d), render.Write(&b, render.JSON, d), render.Write(&c, render.CSV, d)); err != nil {
		t.Fatal(err)
	}
	return a.String(), b.String(), c.String()
}

// oddTable makes a few runs that follow no model.
func oddTable(random *rand.Rand) string {
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	table := "task,run," + pick("step", "tool") + ",error,recovery,outcome\n"
	for run := range 1 + random.IntN(4) {
		task, outcome := pick("a", "b"), pick("pass", "fail", "given_up", "")
		for range 1 + random.IntN(6) {
			table += fmt.Sprintf("%s,%d,%s,%s,%s,%s\n", task, run, pick("x", "y", "z"), pick("yes", "no"),
				pick("", "", "", "none", "retry", "fallback", "replan", "restart"), outcome)
		}
	}
	return table
}

func TestAnyRunsGiveAScenarioThatOpens(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range study.Size(4, 12) {
		table := oddTable(random)
		result := fitted(t, table)
		text, _, csv := printed(t, result)
		sc, err := scenarios.Parse("fitted.toml", FittedScenarioFile("fitted", result))
		if err != nil || !sc.Settings.Equal(result.Settings) || sc.Observed.Runs != result.Observed.Runs || strings.Contains(text+csv, "NaN") {
			t.Fatalf("%v for\n%s\n%s", err, table, text)
		}
		for _, e := range result.Estimates {
			if e.Value != engine.Unset && !(e.Low <= e.Value && e.Value <= e.High) {
				t.Errorf("%+v for\n%s", e, table)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	result := fitted(t, "run,tool,error\n=1+1\x1b[2J,=cmd\x1b[2J,yes\n")
	text, asJSON, csv := printed(t, result)
	if all := text + asJSON + csv + string(FittedScenarioFile("x", result)); strings.Contains(all, "\x1b") || strings.Contains(all, `\u001b`) {
		t.Errorf("a control character got through:\n%q", all)
	}
	if !strings.Contains(csv, "tool_error_rate,'=cmd") {
		t.Errorf("the tool's name is not guarded:\n%s", csv)
	}
}

func TestLongListsAreWholeInJSON(t *testing.T) {
	text, asJSON, _ := printed(t, fitted(t, "task,success\n"+strings.Repeat("a,\n", 25)))
	var d struct {
		Observed struct {
			NoOutcome []string `json:"no_outcome"`
		}
	}
	if err := json.Unmarshal([]byte(asJSON), &d); err != nil || len(d.Observed.NoOutcome) != 25 {
		t.Errorf("%v, %v", d, err)
	}
	if !strings.Contains(text, "No outcome: 25") || !strings.Contains(text, "and 5 more") {
		t.Error(text)
	}
}

func TestAnEditIsNoticed(t *testing.T) {
	file := FittedScenarioFile("x", fitted(t, "success\n1\n0\n"))
	if !IsUneditedFit(file) || !IsUneditedFit(bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))) {
		t.Error("a file as written counts as edited")
	}
	if IsUneditedFit(bytes.Replace(file, []byte("retries = 0"), []byte("retries = 2"), 1)) || IsUneditedFit([]byte("retries = 2\n")) {
		t.Error("an edited file counts as unedited")
	}
}
