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
	const hidden, message = "pay: (message 1)", "pay: card <n> was declined"
	r := newRig(t, withAudience)
	writeFile(t, filepath.Join(r.Library, "recorded.csv"), string(must(os.ReadFile(recordedRuns))))
	sc := fitted(t, recordedRuns, project.Options{})
	result := must(engine.Evaluate(t.Context(), engine.Request{Settings: sc.Settings}, nil))
	writeFile(t, filepath.Join(r.Library, "saved.json"), string(render.Indented(answer.Snapshot(sc, result))))
	writeFile(t, filepath.Join(r.Library, "raw.json"), `[{"run": 1, "tool": "pay", "error": "declined"}]`)

	guest := r.as("watch").dashboardOn("xterm", 120, 50)
	presenter := r.as("present", r.first).dashboardOn("xterm", 120, 50).press("o/recorded.csv\r", "11 of 16 runs succeed", message)
	guest.WaitFor("11 of 16 runs succeed", hidden)
	presenter.press("jj\r\r", `Call 2, pay: fails: "card <n> was declined"`)
	guest.WaitFor(`Call 2, pay: fails: "(message 1)"`)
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
	watcher.WaitFor("pay: card <n> was declined")
}

func fitted(t *testing.T, path string, options project.Options) project.Project {
	return must(must(project.Open(t.Context(), []string{path}, options)).Fit(study.Context(t), nil))
}
