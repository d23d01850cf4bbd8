package cli

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/golden"
	"github.com/agentodds/agentodds/internal/study"
)

var formatOfFile = map[string]string{"txt": "text", "json": "json", "csv": "csv"}

// printed has the small budget even in the studies, since the golden files were written with it.
func printed(t *testing.T, commandLine string) string {
	t.Helper()

	args := strings.Fields(strings.ReplaceAll(commandLine, "@", "../golden/testdata/"))
	var out, errs bytes.Buffer
	if status := Run(budget.With(t.Context(), study.SmallBudget), args, Streams{strings.NewReader(""), &out, &errs}); status != 0 {
		t.Fatalf("%s: exit status %d: %s", commandLine, status, &errs)
	}
	return out.String()
}

func TestGoldenOutput(t *testing.T) {
	const all = "txt json csv"
	for _, c := range []struct{ name, files, commandLine string }{
		{"run-rungs", all, "run @rungs.toml"},
		{"run-named", all, "run @named.toml"},
		{"run-limited", all, "run @limited.toml"},
		{"run-core", all, "run @core.toml"},
		{"run-load", all, "run @load.toml"},
		{"advise-load", "txt", "advise --all @load.toml --target 90%"},
		{"run-snapshot", "txt json", "run testdata/format1/snapshot.json"},
		{"compare", all, "compare @rungs.toml @named.toml @limited.toml"},
		{"sweep", all, "sweep @rungs.toml --vary recall=50%:90%:20%"},
		{"sweep-two", all, "sweep @named.toml --vary restarts=0,2 --vary budget=unset,14 --figure cost_p95"},
		{"advise", all, "advise @rungs.toml --target 91%"},
		{"advise-named", "txt", "advise --all @named.toml --target 60%"},
		{"advise-limited", "txt", "advise --all @limited.toml --target 70%"},
		{"tour", all, "tour @tour.toml"},
		{"tours", all, "tour"},
		{"scenarios", all, "scenarios"},
		{"fit", all, "fit --all testdata/attempts.csv"},
		{"fit-brief", "txt", "fit ../../examples/synthetic-support.jsonl"},
	} {
		for file := range strings.FieldsSeq(c.files) {
			t.Run(c.name+"."+file, func(t *testing.T) {
				t.Parallel()
				golden.Check(t, c.name+"."+file, printed(t, c.commandLine+" --format "+formatOfFile[file]))
			})
		}
	}
}

func TestGoldenSpansAndHelp(t *testing.T) {
	golden.Check(t, "spans.jsonl", printed(t, "spans @limited.toml --tasks 4 --step-success 60%"))
	golden.Check(t, "help.txt", printed(t, "--help"))
}

func TestGoldenFittedScenario(t *testing.T) {
	path := t.TempDir() + "/fitted.toml"
	printed(t, "fit testdata/attempts.csv -o "+path)
	golden.Check(t, "fitted.toml", string(must(os.ReadFile(path))))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// referenceFigures are worked out elsewhere, and not by this program.
type referenceFigures struct {
	Success      float64   `json:"success"`
	SilentWrong  float64   `json:"silent_wrong"`
	GivenUp      float64   `json:"given_up"`
	NoRecovery   float64   `json:"no_recovery"`
	ZeroRecovery float64   `json:"zero_recovery"`
	Attempts     float64   `json:"attempts"`
	Cost         float64   `json:"cost"`
	Seconds      float64   `json:"seconds"`
	RecoveryCost float64   `json:"recovery_cost_per_success"`
	PassAll      []float64 `json:"pass_all"`
	PassAny      []float64 `json:"pass_any"`
	Hops         []float64 `json:"hops"`
}

// A namedFigure has a figure's column in CSV.
type namedFigure struct {
	column string
	value  float64
}

func (f referenceFigures) named() []namedFigure {
	all := []namedFigure{
		{"success", f.Success}, {"silent_wrong", f.SilentWrong}, {"given_up", f.GivenUp}, {"no_recovery", f.NoRecovery},
		{"zero_recovery", f.ZeroRecovery}, {"attempts", f.Attempts}, {"cost", f.Cost}, {"seconds", f.Seconds},
		{"recovery_cost_per_success", f.RecoveryCost},
	}
	for k := range f.PassAll {
		all = append(all, namedFigure{fmt.Sprint("pass_all_", k+1), f.PassAll[k]}, namedFigure{fmt.Sprint("pass_any_", k+1), f.PassAny[k]})
	}
	for hops, share := range f.Hops {
		all = append(all, namedFigure{fmt.Sprint("hops_", hops), share})
	}
	return all
}

type referenceCounts struct {
	Succeeded   int     `json:"succeeded"`
	SilentWrong int     `json:"silent_wrong"`
	GivenUp     int     `json:"given_up"`
	Attempts    float64 `json:"attempts"`
}

type referenceCase struct {
	Name      string
	Exact     referenceFigures
	Reference referenceCounts
}

type goldenSnapshot struct {
	Metrics struct {
		Exact     referenceFigures
		Simulated referenceCounts
	}
}

func decoded[T any](t *testing.T, data string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(data), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func caseNamed(t *testing.T, name string) referenceCase {
	cases := decoded[[]referenceCase](t, string(must(os.ReadFile("../../engine/testdata/cases.json"))))
	return cases[slices.IndexFunc(cases, func(c referenceCase) bool { return c.Name == name })]
}

// Writing the golden files again must not be a way to let a wrong figure in.
func TestTheGoldenFilesHoldTheReferenceFigures(t *testing.T) {
	for file, name := range map[string]string{"run-rungs": "short chain 38", "run-named": "short chain 13"} {
		want := caseNamed(t, name).Exact
		inJSON := decoded[goldenSnapshot](t, golden.Read(t, file+".json")).Metrics.Exact.named()
		rows := must(csv.NewReader(strings.NewReader(golden.Read(t, file+".csv"))).ReadAll())
		for i, figure := range want.named() {
			inCSV := must(strconv.ParseFloat(rows[1][slices.Index(rows[0], figure.column)], 64))
			if math.Abs(inJSON[i].value-figure.value) > 1e-9 || math.Abs(inCSV-figure.value) > 1e-9 {
				t.Errorf("%s: %s is %v in JSON and %v in CSV, want %v", file, figure.column, inJSON[i].value, inCSV, figure.value)
			}
		}
		checkRows(t, golden.Read(t, file+".txt"), want)
	}
	got := decoded[goldenSnapshot](t, golden.Read(t, "run-core.json")).Metrics.Simulated
	if want := caseNamed(t, "some failures shared").Reference; got != want {
		t.Errorf("the counts are %+v, want %+v", got, want)
	}
}

func checkRows(t *testing.T, text string, want referenceFigures) {
	percent := func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
	toAnyDecimals := func(share float64) string { return fmt.Sprintf("(%.1[1]f|%.2[1]f|%.3[1]f|%.4[1]f)%%", 100*share) }
	for _, row := range []string{
		"Success +" + percent(want.Success),
		"Silently wrong +" + percent(want.SilentWrong),
		"Given up +" + percent(want.GivenUp),
		"With no recovery +" + percent(want.NoRecovery),
		"Used no recovery +" + percent(want.ZeroRecovery),
		fmt.Sprintf("Attempts +%.2f", want.Attempts),
		fmt.Sprintf("Cost +%.2f", want.Cost),
		fmt.Sprintf("Seconds +%.2f", want.Seconds),
		fmt.Sprintf("Recovery adds %.2f", want.RecoveryCost),
		"1 +" + percent(want.Hops[1]),
		"2 +" + percent(want.PassAll[1]) + " +" + toAnyDecimals(want.PassAny[1]),
	} {
		if !regexp.MustCompile(`(?m)^  ` + row).MatchString(text) {
			t.Errorf("no row %q in\n%s", row, text)
		}
	}
}
