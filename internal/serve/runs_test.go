package serve

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/internal/study"
)

const recordedRuns = "../golden/testdata/recorded.csv"

func TestTheAudienceSeesNoErrorText(t *testing.T) {
	t.Parallel()
	const hidden, message = `pay fails with "(message 1)"`, `pay fails with "card <n> was declined"`
	r := newRig(t, withAudience)
	writeFile(t, filepath.Join(r.Library, "recorded.csv"), string(must(os.ReadFile(recordedRuns))))
	sc := fitted(t, recordedRuns, project.Options{})
	result := must(engine.Evaluate(t.Context(), engine.Request{Settings: sc.Settings}, nil))
	writeFile(t, filepath.Join(r.Library, "saved.json"), string(render.Indented(answer.Snapshot(sc, result))))
	writeFile(t, filepath.Join(r.Library, "raw.json"), `[{"run": 1, "tool": "pay", "error": "declined"}]`)

	guest := r.as("watch").dashboardOn("xterm", 120, 50)
	presenter := r.as("present", r.first).dashboardOn("xterm", 120, 50).press("o/recorded.csv\r", "11 of 16 runs succeed", message)
	guest.WaitFor("11 of 16 runs succeed", hidden)
	presenter.press("\r\r", "Call 2 · pay", `fails: "card <n> was declined"`, "card 4242")
	guest.WaitFor("Call 2 · pay", `fails: "(message 1)"`)
	guest.press("e", "your copy").press("\x7f", "Runs with this error").press("\x7f", hidden)
	guest.press("o/saved\r", "Opened saved.json", hidden).press("o/raw\r", "the audience cannot open recorded runs")
	if strings.Contains(guest.Raw(), "declined") || strings.Contains(guest.Raw(), "timeout after") {
		t.Error("a message reached the audience")
	}
}

func TestAWatcherWithAKeySeesErrorText(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	writeFile(t, filepath.Join(r.Library, "recorded.csv"), string(must(os.ReadFile(recordedRuns))))
	watcher := r.as("watch", r.second).dashboardOn("xterm", 120, 50)
	r.as("present", r.first).dashboard().press("o/recorded.csv\r", "11 of 16 runs succeed")
	watcher.WaitFor(`pay fails with "card <n> was declined"`)
}

func fitted(t *testing.T, path string, options project.Options) project.Project {
	return must(must(project.Open(t.Context(), []string{path}, options)).Fit(study.Context(t), nil))
}

func TestNoWatcherSeesTheTextOfACall(t *testing.T) {
	t.Parallel()
	const hidden = "not shown to those who watch"
	for name, options := range map[string][]func(*Server){"with a key": nil, "in the audience": {withAudience}} {
		r := newRig(t, options...)
		writeFile(t, filepath.Join(r.Library, "support.jsonl"), string(must(os.ReadFile("../../examples/synthetic-support.jsonl"))))
		watcher := r.as("watch", r.second).dashboardOn("xterm", 120, 40)
		presenter := r.as("present", r.first).dashboardOn("xterm", 120, 40).press("o/support\r", "called cancel_order")
		presenter.press("\r\r", "B-10").press("/list_price\r", "Enter goes to the next", "shipped")
		watcher.WaitFor("Call 1 · get_order", hidden)
		if options != nil {
			watcher.press("e", "your copy").press("j", "Call 2 · cancel_order", hidden)
		}
		if seen := watcher.Raw(); strings.Contains(seen, "B-10") || strings.Contains(seen, "list_price") {
			t.Errorf("a watcher %s saw the text of a call", name)
		}
	}
}
