package ingest

import (
	"archive/zip"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/study"
)

func seedInputs(t testing.TB) []string {
	inputs := []string{evalLog(zip.Store), gzipped(fixture(t, "runs.csv")), workbook(t), tarred("a.json", fixture(t, "atif.json"), "a.csv", "id,passed\na,1")}
	for _, name := range slices.Sorted(maps.Keys(sketches)) {
		inputs = append(inputs, fixture(t, name))
	}
	return inputs
}

// checkAnyInput holds for every input: either a message that is safe to show,
// or runs that make sense. It reports whether the input was read.
func checkAnyInput(t *testing.T, input string) bool {
	set, err := fromText(t, input, Options{})
	if err != nil {
		checkPrintable(t, input, err.Error())
		return false
	}
	for _, warning := range set.Warnings {
		checkPrintable(t, input, warning)
	}
	for _, run := range set.Runs {
		stray := slices.ContainsFunc(run.Calls, func(c runs.Call) bool { return int32(c.Step) >= run.Steps || c.Kind == runs.Unstated })
		if stray || run.Errors > run.CallCount || !(run.Weight >= 1 && run.Tokens >= 0 && run.Cost >= 0) {
			t.Errorf("%q gives %+v", input, run)
		}
	}
	return true
}

func checkPrintable(t *testing.T, input, message string) {
	if strings.ContainsFunc(message, unicode.IsControl) {
		t.Errorf("%q gives the message %q", input, message)
	}
}

func FuzzPaths(f *testing.F) {
	for _, input := range seedInputs(f) {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) { checkAnyInput(t, input) })
}

// TestDamagedInputs is the quick, seeded form of FuzzPaths.
func TestDamagedInputs(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	scraps := []string{"", `"`, ",", ";", "\n", "{", "}", "[", "]", "null", "-1", "1e999", "NaN", "\x1b", `\u001b`, "\xff", "\x00"}
	read, tried := 0, 0
	for _, seed := range seedInputs(t) {
		for range study.Size(40, 120) {
			from := random.IntN(len(seed))
			to := min(len(seed), from+[]int{0, 1, 5, 40, len(seed)}[random.IntN(5)])
			tried++
			if checkAnyInput(t, seed[:from]+scraps[random.IntN(len(scraps))]+seed[to:]) {
				read++
			}
		}
	}
	if read < tried/10 || read > tried*9/10 {
		t.Errorf("%d of %d inputs were read, so one side goes untested", read, tried)
	}
}
