package ingest

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestABadFileInAFolderIsSkippedWhole(t *testing.T) {
	for name, content := range map[string]string{
		"rows.csv":    "task,outcome\nb,pass\nc,perhaps\n",
		"rows.jsonl":  `{"task":"b","outcome":"pass"}` + "\n{oops}\n{}\n",
		"spans.jsonl": judged("b1", "pass") + "{oops}\n{}\n",
		"chat.jsonl":  `{"role":"user","content":"hello"}` + "\n{oops}\n{}\n",
		"cut.json":    `{"task": "b", "outc`,
		"late.jsonl":  "starting\n" + `{"task":"b","outcome":"fail"}` + "\n",
		"empty.csv":   "",
		"zeros.jsonl": strings.Repeat("\x00", 100),
		"cut.csv.gz":  gzipped("task,outcome\n" + strings.Repeat("b,fail\n", 100))[:20],
		"agent.log":   `{"task":"b","outcome":"pass"}` + "\n" + judged("b1", "pass") + "{oops}\n{}\n",
		"long.csv":    "task,outcome\n" + strings.Repeat("b,pass\n", 3000) + "c,perhaps\nb,pass\n",
		"runs.zip":    "PK\x03\x04 and no more",
		"bomb.zst":    zstdOf("task,outcome\n" + strings.Repeat("b,pass\n", 2*freeRecords)),
	} {
		folder := folderOf(t, "a.csv", "task,outcome\na,pass\n", name, content, "z.jsonl", judged("a1", "fail"))
		set, err := Read(t.Context(), []string{folder}, Options{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := sketch(set); got != "a ok\n wrong pay0\n" || fmt.Sprint(set.Unread) != "["+filepath.Join(folder, name)+"]" {
			t.Errorf("%s: got\n%sand the unread %v", name, got, set.Unread)
		}
		checkWarns(t, set, name+" could not be read, and was skipped: ")
		if _, err := Read(t.Context(), []string{filepath.Join(folder, "a.csv"), filepath.Join(folder, name)}, Options{}); err == nil {
			t.Errorf("%s was skipped, though it was named", name)
		}
	}
}

func TestWhatHoldsNoRunsIsNotMissed(t *testing.T) {
	const stray = "task,outcome\nfixture,fail\n"
	files := []string{
		"a.csv", "task,outcome\na,pass\n", "vendor/b.csv", "task,outcome\nb,pass\n", "package.json", `{"name":"shop"}`,
		"tsconfig.json", "{ // strict\n}", "page.j2", "{{ title }}\n{{ body }}",
		"node_modules/x/c.csv", stray, "lib/site-packages/c.csv", stray,
	}
	folder := folderOf(t, append(files, "env/pyvenv.cfg", "", "env/c.csv", stray, "x/vendor/modules.txt", "", "x/vendor/c.csv", stray)...)
	archive := filepath.Join(folderOf(t, "runs.zip", zipped(zip.Deflate, files...)), "runs.zip")
	for _, path := range []string{folder, archive} {
		set, err := Read(t.Context(), []string{path}, Options{})
		if err != nil || sketch(set) != "a ok\nb ok\n" || set.Unread != nil {
			t.Errorf("%s: %v, %+v", path, err, set)
		}
	}
	if set, err := Read(t.Context(), []string{filepath.Join(folder, "node_modules")}, Options{}); err != nil || len(set.Runs) != 1 {
		t.Errorf("a folder that is named was passed over: %v", err)
	}
}

func TestAFileThatCannotBeOpenedIsSkipped(t *testing.T) {
	folder := folderOf(t, "a.csv", "task,outcome\na,pass\n")
	if err := os.Symlink("loop.csv", filepath.Join(folder, "loop.csv")); err != nil {
		t.Skip("this system makes no links")
	}
	_ = os.Symlink("gone", filepath.Join(folder, "gone.csv"))
	_ = os.Symlink("gone", filepath.Join(folder, "latest"))
	found, err := Follow([]string{folder}, Options{}).Read(t.Context(), nil)
	if err != nil || len(found.Sets[0].Unread) != 2 || sketch(found.Sets[0]) != "a ok\n" {
		t.Errorf("%v, %+v", err, found)
	}
}

func TestAFolderOfOnlyBadFilesNamesTheCause(t *testing.T) {
	_, err := Read(t.Context(), []string{folderOf(t, "a.csv", "task,outcome\na,pass\nb,perhaps\n")}, Options{})
	if !strings.Contains(fmt.Sprint(err), `a.csv: line 3`) {
		t.Errorf("got %v", err)
	}
}
