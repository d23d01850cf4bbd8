package ingest

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const twoRuns, twoOthers = "task,success\na,1\nb,0\n", "task,success\na,0\nb,0\n"

func TestAFileAndItsPackedCopyCountOnce(t *testing.T) {
	for i, c := range []struct {
		files        []string
		runs, copies int
	}{
		{[]string{"r.csv", twoRuns, "r.csv.gz", gzipped(twoRuns), "r.csv.zst", zstdOf(twoRuns)}, 2, 2},
		{[]string{"r.csv", twoRuns, "a.zip", zipped(zip.Deflate, "backup/r.csv", twoRuns)}, 2, 1},
		{[]string{"a.tgz", gzipped(tarred("r.csv", twoRuns)), "b.zip", zipped(zip.Deflate, "r.csv.gz", gzipped(twoRuns))}, 2, 1},
		{[]string{"a.tar", tarred("r.csv", twoRuns, "r.csv.gz", gzipped(twoRuns))}, 2, 1},
		{[]string{"1/r.csv", twoRuns, "2/r.csv", twoRuns, "a.tar", tarred("1/r.csv", twoRuns, "2/r.csv", twoRuns, "3/r.csv", twoRuns)}, 6, 2},
		{[]string{"1/r.csv", twoRuns, "2/r.csv", twoRuns}, 4, 0},
		{[]string{"1/r.csv.gz", gzipped(twoRuns), "2/r.csv.gz", gzipped(twoRuns)}, 4, 0},
		{[]string{"r.csv", twoRuns, "other.csv.gz", gzipped(twoRuns)}, 4, 0},
		{[]string{"r.csv", twoRuns, "r.csv.gz", gzipped(twoOthers)}, 4, 0},
	} {
		set, err := Read(t.Context(), []string{folderOf(t, c.files...)}, Options{})
		if err != nil {
			t.Fatalf("case %d: %v", i, err)
		}
		said := strings.Join(set.Warnings, " ")
		if want := [...]string{"", "is a packed copy of", "2 files are packed copies"}[c.copies]; len(set.Runs) != c.runs ||
			!strings.Contains(said, want) || c.copies == 0 && strings.Contains(said, "packed") {
			t.Errorf("case %d: %d runs, want %d: %s", i, len(set.Runs), c.runs, said)
		}
	}
}

func TestCopiesAreFollowedAsTheyComeAndGo(t *testing.T) {
	f := follow(t, Options{})
	for i, c := range []struct {
		change func()
		runs   int
	}{
		{func() { f.add("r.csv", twoRuns) }, 2},
		{func() { f.add("r.csv.gz", gzipped(twoRuns)) }, 2},
		{func() { _ = os.Remove(filepath.Join(f.folder, "r.csv")) }, 2},
		{func() { f.add("r.csv", twoRuns) }, 2},
		{func() { f.add("r.csv", "c,1\n") }, 5},
	} {
		c.change()
		if p, err := f.read(); err != nil || len(p.Sets) != 1 || len(p.Sets[0].Runs) != c.runs {
			t.Fatalf("step %d: %+v, %v; want %d runs", i, p, err, c.runs)
		}
	}
}
