package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/runs"
)

func read(t *testing.T, input string) *runs.Set {
	t.Helper()
	set := &runs.Set{}
	file, err := ReadCSV(strings.NewReader(input), "runs.csv", set, Options{})
	if err != nil {
		t.Fatal(err)
	}
	file.Finish(false)
	return set
}

func checkWarns(t *testing.T, set *runs.Set, want string) {
	t.Helper()
	if !slices.ContainsFunc(set.Warnings, func(w string) bool { return strings.Contains(w, want) }) {
		t.Errorf("no warning has %q: %q", want, set.Warnings)
	}
}

func TestRowsOfAttemptsAddUpToTheirRuns(t *testing.T) {
	set := read(t, "Nightly results\nrun;tool;error;cost;outcome\n1;pay;yes;0,5;\n2;find;no;1;fail\n1;pay;no;0,25;pass\n")
	var got []string
	for _, run := range set.Runs {
		got = append(got, fmt.Sprintf("%s: %d calls, %d errors, cost %v, failed %v", run.Name, run.CallCount, run.Errors, run.Cost, run.HasFailed()))
	}
	want := []string{"run 1: 2 calls, 1 errors, cost 0.75, failed false", "run 2: 1 calls, 0 errors, cost 1, failed true"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
