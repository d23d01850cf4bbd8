// Package golden holds a test's output to a file in testdata/golden. With the
// flag -update it writes the file instead.
//
// The scenarios in this package's testdata are reference cases whose figures
// all differ, so that one shown in the place of another cannot pass.
package golden

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

var update = flag.Bool("update", false, "write the golden files again")

// Check fails the test unless got is what the file of that name holds.
func Check(t testing.TB, name, got string) {
	t.Helper()
	path := pathOf(name)
	if *update {
		write(t, path, got)
		return
	}
	if want := Read(t, name); !same(got, want) {
		t.Errorf("the output has changed; if that is meant, run the test with -update\n%s", diff.Diff(path, []byte(want), "got", []byte(got)))
	}
}

// Read returns the golden file of that name.
func Read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(pathOf(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func pathOf(name string) string { return filepath.Join("testdata", "golden", name) }

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

var decimal = regexp.MustCompile(`-?\d+(\.\d+)?(e[+-]?\d+)?`)

// same holds all text to the letter, but for the last digits of numbers that
// are written in full: those differ between processors.
func same(got, want string) bool {
	return slices.Equal(decimal.Split(got, -1), decimal.Split(want, -1)) &&
		slices.EqualFunc(decimal.FindAllString(got, -1), decimal.FindAllString(want, -1), sameNumber)
}

func sameNumber(got, want string) bool {
	const writtenInFull, tolerance, rounding = 13, 1e-7, 1e-14
	if got == want {
		return true
	}
	a, _ := strconv.ParseFloat(got, 64)
	b, _ := strconv.ParseFloat(want, 64)
	whole := a == math.Trunc(a) && b == math.Trunc(b)
	return !whole && max(len(got), len(want)) >= writtenInFull && math.Abs(a-b) <= tolerance*math.Abs(b)+rounding
}
