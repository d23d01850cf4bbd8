package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// rowsOf has a run for each second, of which some of every ten fail.
func rowsOf(from, to, failing int) string {
	var rows strings.Builder
	for second := from; second < to; second++ {
		fmt.Fprintf(&rows, "%d,%t\n", 1_800_000_000+second, second%10 >= failing)
	}
	return rows.String()
}

func openLive(t *testing.T, path string) Project {
	t.Helper()
	p, err := Open(t.Context(), []string{path}, Options{Follow: true})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAShiftTakesMoreProofWhileRunsAreFollowed(t *testing.T) {
	path, table := filepath.Join(t.TempDir(), "runs.csv"), "time,passed\n"
	write := func(rows string) {
		table += rows
		if err := os.WriteFile(path, []byte(table), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	shiftsIn := func(p Project) int { return len(p.Current().Figures.Shifts) }
	write(rowsOf(0, 200, 1))
	watched := openLive(t, path)
	grow := func(from, to, failing int) int {
		write(rowsOf(from, to, failing))
		for watched.Current().Figures.Runs < to {
			watched = watched.With(watched.Update().Next(t.Context()))
		}
		return shiftsIn(watched)
	}
	got := []int{grow(200, 300, 3), shiftsIn(openLive(t, path)), grow(300, 600, 5)}
	if !slices.Equal(got, []int{0, 1, 1}) {
		t.Errorf("shifts while it is faint, then at one look, then once it is plain: %v", got)
	}
}
