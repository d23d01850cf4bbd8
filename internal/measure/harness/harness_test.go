package harness

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/runs"
)

func TestTasksAsPeopleSaveThem(t *testing.T) {
	want := []string{"café", "# a heading", `say "hi" $(date)`}
	clean := strings.Join(want, "\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, file := range []string{
		clean, "\ufeff" + clean + "\n", "\n " + strings.Join(want, " \r\n\r\n"), strings.Join(want, "\r"), wide, strings.Replace(clean, "é", "\xe9", 1),
	} {
		if got, err := ReadTasks(strings.NewReader(file)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %q, %v", file, got, err)
		}
	}
	for file, cause := range map[string]string{
		" \n": "no task", "a\nb\n\na ": "lines 1 and 4", "one\ntw\x00o": "line 2 is not text", strings.Repeat("x", 100_001): "over 100,000 bytes",
	} {
		if _, err := ReadTasks(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestTheLastLine(t *testing.T) {
	for output, want := range map[string]string{
		`{"cost": 0.5, "tokens": 900, "score": 0.25, "review": false}`:           "0.5 900 0.25 0",
		"{\"cost\": 9}\nmore\n {\"Cost\": \"$1.5\", \"review\": \"pass\"}\r\n\n": "1.5 - - 1",
		"said\n{\n  \"total_cost_usd\": 2e-3,\n  \"usage\": {\n  }\n}\n":         "0.002 - - -",
		`{"cost": null, "total_tokens": 0, "answer": [1]}`:                       "- 0 - -",
		"{\"cost\": 1}\ndone":            "- - - -",
		"func main() {\n}":               "- - - -",
		`{"cost": -1, "tokens": 5}`:      "- 5 - - cost is not",
		"\x1b[32m{\"cost\": 2}\n\x1b[0m": "2 - - -",
		`{"review": "maybe"}`:            "- - - - review is not",
		`{'cost': 0.5}`:                  "- - - - not valid JSON",
	} {
		report, warning := readReport([]byte(output))
		var got []string
		for _, figure := range []*float64{report.Cost, report.Tokens, report.Score, report.Review} {
			if figure == nil {
				got = append(got, "-")
			} else {
				got = append(got, fmt.Sprint(*figure))
			}
		}
		rest, found := strings.CutPrefix(want, strings.Join(got, " "))
		if !found || !strings.Contains(warning, rest) || rest == "" && warning != "" {
			t.Errorf("%q gives %q and %q, want %q", output, got, warning, want)
		}
	}
}

func TestALogKeepsBothEnds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	l, err := createLog(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, letter := range "abcdefg" {
		_, _ = l.Write(bytes.Repeat([]byte{byte(letter)}, keptAtEachEnd))
	}
	_ = l.close()
	want := strings.Repeat("a", keptAtEachEnd) + "\n[2,621,440 bytes left out]\n" + strings.Repeat("g", keptAtEachEnd)
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("it has %d bytes, want %d", len(got), len(want))
	}
}

func TestATableOutlivesBeingCutOrRemoved(t *testing.T) {
	options := Options{Plan: measure.Plan{Agents: 2, Tasks: []string{"a", "b"}}, Commands: []string{"x", "y"}, Table: filepath.Join(t.TempDir(), "runs.csv")}
	table, m, err := openTable(options)
	if err != nil {
		t.Fatal(err)
	}
	for _, slot := range []measure.Slot{{Pair: 0, Agent: 1}, {Pair: 1, Agent: 1}, {Pair: 1, Agent: 0}, {Pair: 0, Agent: 0}} {
		if slot == (measure.Slot{}) {
			_ = os.Remove(options.Table)
		}
		m.End(slot, measure.Run{Outcome: runs.Succeeded, Report: measure.Report{Cost: new(0.25)}})
		if err := table.add(slot, *m.Pair(slot.Pair)); err != nil {
			t.Fatal(err)
		}
	}
	_ = table.close()
	whole, _ := os.ReadFile(options.Table)
	if _, rows, _ := strings.Cut(string(whole), "\n"); !strings.HasPrefix(rows, "old,") {
		t.Errorf("the old agent is not the first:\n%s", whole)
	}
	for cut, want := range map[int]int{0: 4, 1: 4, 2: 3, 30: 3} {
		_ = os.WriteFile(options.Table, whole[:len(whole)-cut], 0o644)
		table, m, err := openTable(options)
		if err != nil {
			t.Fatal(err)
		}
		if spent := m.Spent().Sum; m.Runs() != want || spent != float64(want)/4 {
			t.Errorf("without %d bytes it has %d runs that cost %v", cut, m.Runs(), spent)
		}
		_ = table.close()
	}
}

// BenchmarkOverhead includes starting the shell.
func BenchmarkOverhead(b *testing.B) {
	plan := measure.Plan{Agents: 1, Tasks: []string{"a"}, MaxRuns: b.N}
	h, err := Open(Options{Plan: plan, Commands: []string{`echo '{"cost": 1}'`}, Jobs: 1, Table: filepath.Join(b.TempDir(), "runs.csv")})
	if err == nil {
		err = h.Run(b.Context())
	}
	if err != nil {
		b.Fatal(err)
	}
}
