package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/golden"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/project"
)

const supportRuns = "../examples/synthetic-support.jsonl"

// startOnCopy opens a file that the test may change or remove.
func startOnCopy(t *testing.T, content string, options project.Options) (d *driver, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "runs.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return start(t, "bookstore", 120, 40, withProject(t, path, options)), path
}

// refunds has a trial that passes, and one that refunds the wrong item. The task's actions are given in info.
func refunds(info string) string {
	run := func(trial, reward int, item string) string {
		return fmt.Sprintf(`{"task_id": 7, "trial": %d, "reward": %d, "info": %s, "traj": [
{"role": "assistant", "tool_calls": [{"function": {"name": "get_order", "arguments": {"order_id": "A1", "api_key": "hunter2hunter2", "env": [{"value": "hunter2", "name": "DB_PASSWORD"}]}}}]},
{"role": "tool", "content": "%sthe atlas is damaged\nAuthorization: Bearer abc123def456"},
{"role": "assistant", "tool_calls": [{"function": {"name": "refund", "arguments": {"order_id": "A1", "items": ["map", %q]}}}]},
{"role": "tool", "content": "refunded in full"}]}
`, trial, reward, info, strings.Repeat(`a line\n`, 60), item)
	}
	return run(0, 1, "atlas") + run(1, 0, "globe")
}

const expectedRefund = `{"task": {"actions": [{"name": "refund", "kwargs": {"items": ["atlas", "map"], "order_id": "A1"}}]}}`

func TestARunOpensAtTheBadCallBesideItsReference(t *testing.T) {
	for info, reference := range map[string][]string{expectedRefund: {"Expected · refund", "runs.jsonl:6"}, "{}": {"Passed · task 7, trial 0", "runs.jsonl:4"}} {
		d, _ := startOnCopy(t, refunds(info), project.Options{})
		d.keys("enter").shows("Call 2 · refund", "≠   globe", "≠   atlas", "refunded in full", "runs.jsonl:9").shows(reference...)
		d.hides("≠   map").hides("≠ order_id").keys("enter").shows("▸ ≠ call 2", "Task 7, trial 1 failed: call 2, to refund, ")
	}
}

func TestSlashSearchesTheOpenRun(t *testing.T) {
	d, _ := startOnCopy(t, refunds(expectedRefund), project.Options{})
	d.keys("enter / DAMAGED enter").shows("▸ ✓ call 1", "the atlas is damaged", `1 of 1 call with "DAMAGED"`)
	d.keys("/ a1 enter").shows("1 of 2 calls").keys("enter").shows("▸ ≠ call 2", "2 of 2 calls").keys("enter").shows("▸ ✓ call 1")
	d.keys("/ hunter2 enter").shows(`No call of this run has "hunter2"`)
	d.keys("esc esc /").shows("Find a setting")
}

func TestTheTextOfCallsIsMaskedAndNeverSaved(t *testing.T) {
	d, _ := startOnCopy(t, refunds(expectedRefund), project.Options{})
	d.keys("enter enter up").shows("api_key", "<secret-").hides("hunter2")
	d.keys("pgdown pgdown pgdown pgdown").shows("Authorization: Bearer <secret-").hides("abc123")
	saved := snapshotOf(d)
	if found := regexp.MustCompile(`globe|atlas|A1|refunded`).Find(saved); found != nil {
		t.Errorf("the snapshot has %q", found)
	}
	p, err := project.Parse("saved.json", saved)
	if err != nil {
		t.Fatal(err)
	}
	start(t, "bookstore", 120, 40, func(o *Options) { o.Project = &p }).keys("enter enter").
		shows("has the wrong items", "▸ ≠ call 2", "snapshot has no arguments").hides("globe")
}

func TestARunSaysWhyItHasNoText(t *testing.T) {
	d, path := startOnCopy(t, refunds(expectedRefund), project.Options{})
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(refunds(expectedRefund), "globe", "chart")), 0o600); err != nil {
		t.Fatal(err)
	}
	d.keys("enter").shows("runs.jsonl has changed").hides("chart")

	d, path = startOnCopy(t, refunds(expectedRefund), project.Options{})
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	d.keys("enter").shows("runs.jsonl is gone")

	d, _ = startOnCopy(t, refunds(expectedRefund), project.Options{Options: ingest.Options{NoText: true}})
	d.keys("enter").shows("--no-text leaves out").hides("globe")
}

func TestTheGridAndTheFindingsTakeOnePage(t *testing.T) {
	for _, size := range [][2]int{{120, 40}, {80, 24}} {
		d := start(t, "bookstore", size[0], size[1], withProject(t, supportRuns, project.Options{}))
		d.shows("Tasks by trials", "▸ 1. ", "  5. ").hides("page 1/").hides("warning").hides("Step success")
		if screen := d.text(); strings.Index(screen, "Tasks by trials") > strings.Index(screen, "Findings, counted") {
			t.Errorf("the grid does not lead:\n%s", screen)
		}
		d.keys("z").shows("  6. ").keys("z").shows("What the failed runs did wrong", "unwanted cancel_order")
	}
}

func TestGoldenCalls(t *testing.T) {
	d := start(t, "bookstore", 120, 40, withProject(t, supportRuns, project.Options{}))
	var text strings.Builder
	for _, keys := range []string{"", "down enter", "enter"} {
		text.WriteString(d.keys(keys).atTwoSizes())
	}
	golden.Check(t, "calls.txt", text.String())
}
