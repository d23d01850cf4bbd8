package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/golden"
	"github.com/agentodds/agentodds/internal/study"
	"github.com/agentodds/agentodds/scenarios"
)

func TestGoldenReports(t *testing.T) {
	for _, c := range golden.Reports {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			golden.Check(t, c.Name+".md", printed(t, c.CommandLine+" --format markdown"))
		})
	}
}

// outputOf takes exit status 1 too, since a report is printed all the same.
func outputOf(t *testing.T, args ...string) string {
	t.Helper()
	var out, errs bytes.Buffer
	if status := Run(study.Context(t), args, Streams{strings.NewReader(""), &out, &errs}); status > 1 {
		t.Fatalf("%q: exit status %d: %s", args, status, &errs)
	}
	return out.String()
}

func TestAReportsCommandMakesItAgain(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell to read the command")
	}
	dir := t.TempDir()
	runs := filepath.Join(dir, `it's $HOME & "more".csv`)
	if err := os.WriteFile(runs, []byte("task,model,grade\n1,a b,\"x,y\"\n2,a b,no\n3,a b,z\n3,c,no\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{"run", "--jitter", "false", "--breaker", "--checkpoint", "--unit", "it's *", "saga", "--recall", "60%..90%"},
		{"sweep", "--vary", "retries=0,1", "--vary", "recall=50%;60,5%", "--figure", "cost"},
		{"advise", "--steps", "2", "--keep", "retries", "--keep", "review", "-o", filepath.Join(dir, "once.toml")},
		{"fit", runs, "--column", "outcome=grade", "--success", `"x,y",z`, "--where", "model=a b", "--no-text"},
	} {
		first := outputOf(t, append(args, "--format", "markdown")...)
		command := regexp.MustCompile(`(?m)^    agentodds (.*)$`).FindStringSubmatch(first)[1]
		words := must(exec.Command("sh", "-c", `printf '%s\n' `+command).Output())
		if again := outputOf(t, strings.Split(strings.TrimSpace(string(words)), "\n")...); again != first {
			t.Errorf("%s gives\n%s\nand not\n%s", command, again, first)
		}
	}
}

func TestAReportSaysThatItsCheckFails(t *testing.T) {
	const runs = "../golden/testdata/recorded.csv"
	for want, args := range map[string][]string{
		"The check fails: new is not shown to be within":      {"compare", runs, "--by", "version", "--margin", "0.1%"},
		`The check fails: slo\_success missed: the runs give`: {"fit", runs, "--where", "version=old", "--slo-success", "99%", "--check"},
		"The objective of success ≥ 99% is missed, at 81.1%.": {"run", "--slo-success", "99%", "--check"},
	} {
		if got := outputOf(t, append(args, "--format", "markdown")...); !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

var brokenOutput = regexp.MustCompile(`NaN|[+-]Inf|%!|(width|height)="-`)

func TestAReportOfEverySettingAtBothEnds(t *testing.T) {
	const small = "run --format html --steps 3 --tasks 20 --write blind --fallbacks 1"
	for _, k := range engine.Keys() {
		commandLine := small
		if k.Info().Group == "Load" {
			commandLine += " --arrivals 100 --rate-limit 400 --downtime 2 --circuit 5"
		}
		for _, value := range []float64{k.Info().Min, k.Info().Max} {
			if k == engine.Unit || k == engine.TaskCount && value > 1 {
				continue
			}
			flag := fmt.Sprintf(" --%s=%s", flagName(k), answer.Typed(k, value))
			t.Run(flag, func(t *testing.T) {
				t.Parallel()
				if page := outputWith(t, "", commandLine+flag); brokenOutput.MatchString(page) || !strings.Contains(page, "of tasks succeed") {
					t.Errorf("there is no answer, or %q", brokenOutput.FindString(page))
				}
			})
		}
	}
}

// The dashboard's report names its sweep in this way.
func TestTheValuesOfEachSweepCanBeTyped(t *testing.T) {
	for _, name := range []string{"bookstore", "order-pipeline", "retry-storm"} {
		s := must(scenarios.Builtin(name)).Settings
		for _, k := range slices.DeleteFunc(engine.Keys(), func(k engine.Key) bool { return k.Info().Moot }) {
			for _, want := range slices.Concat(answer.SweepAxes(s, k), answer.SweepAxes(s, engine.Retries, k)) {
				typed := want.Key.String() + "=" + answer.TypedValues(want)
				if got, err := parseAxis(new(engine.Parser), typed); err != nil || !slices.Equal(got.Values, want.Values) {
					t.Errorf("%s gives %v and not %v: %v", typed, got.Values, want.Values, err)
				}
			}
		}
	}
}
