package serve

import (
	"context"
	"encoding/base64"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/parallel"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/tui"
)

// privateRuns has "acme" in all that the audience must not see, and gives a warning that names its file.
func privateRuns(outcomeOfFirst string) string {
	return "task,trial,outcome,time\n" + "acme-refund,1," + outcomeOfFirst + ",acme day\nacme-refund,2," + outcomeOfFirst + ",acme day\n" +
		"acme-order,1,pass,acme day\nacme-order,2,,acme day\n,1,pass,acme day\nacme-cut,1"
}

// copiedBy returns the snapshot that a window's y puts on the clipboard.
func copiedBy(w *window) string {
	w.press("y", "Asked your terminal")
	encoded := regexp.MustCompile(`\x1b]52;c;([\w+/=]+)`).FindAllStringSubmatch(w.Raw(), -1)
	return string(must(base64.StdEncoding.DecodeString(encoded[len(encoded)-1][1])))
}

func TestTheAudienceGetsNumberedTasksAndFiles(t *testing.T) {
	t.Parallel()
	r := newRig(t, withAudience)
	writeFile(t, filepath.Join(r.Library, "acme-before.csv"), privateRuns("fail"))
	writeFile(t, filepath.Join(r.Library, "acme-after.csv"), privateRuns("pass"))
	guest := r.as("watch").dashboardOn("xterm", 140, 50)
	presenter := r.as("present", r.first).dashboardOn("xterm", 140, 50).press("o/acme-before\r", "acme-refund")
	guest.WaitFor("recorded runs", "#1")
	presenter.press("1", "Outcome").press("p", "Pinned").press("o/acme-after\r", "one of 2 sets").press("1", `from "acme-before"`)
	guest.WaitFor("set 2", "1 pin #1")
	presenter.press("4", "acme-refund")
	guest.WaitFor("set 1", "set 2", "#1")
	presenter.press("7\r\r", "acme-after.csv does not list")
	guest.WaitFor("file #2 does not list")
	presenter.press("4k\r", "one of 2 sets").press("1", "Outcome")
	guest.WaitFor("set 1", "Outcome")

	presenter.press(" ", "1/1")
	guest.WaitFor("1/1", "pin #1")
	presenter.press("\x1b", "1 Overview")
	guest.WaitFor("1 Overview")

	snapshot := copiedBy(guest.press("e", "your copy"))
	if strings.Contains(guest.Raw()+snapshot, "acme") || strings.Contains(guest.Raw()+snapshot, r.Library) {
		t.Errorf("a name reached the audience: %s", regexp.MustCompile(`.{0,80}acme.{0,40}`).FindAllString(guest.Raw()+snapshot, 5))
	}
	if got := must(project.Parse("copy", []byte(snapshot))).Comparisons()[0]; got.PairedTasks != 2 || got.Gained.Tasks[0].Task != "#1" {
		t.Errorf("in the copy, %d tasks pair and %v gained", got.PairedTasks, got.Gained)
	}
}

func TestAGuestsOwnCopyIsNumberedAsRunsGrow(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "acme.csv")
	writeFile(t, path, "task,outcome\nacme-refund,fail\n")
	sc := fitted(t, path, project.Options{Follow: true})
	r := newRig(t, withAudience)
	result := must(engine.Evaluate(t.Context(), engine.Request{Settings: sc.Settings}, nil))
	writeFile(t, filepath.Join(r.Library, "saved.json"), string(render.Indented(answer.Snapshot(sc, result))))
	r.room.change(func(next *scene) { next.state = must(tui.Still(t.Context(), sc)) })

	guest := r.as("watch").dashboardOn("xterm", 140, 50).press("e", "your copy")
	file := must(os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0))
	must(file.WriteString("acme-order,pass\n"))
	_ = file.Close()
	guest.WaitFor("1 of 2 runs succeed", "#2")
	seen := copiedBy(guest) + copiedBy(guest.press("o/saved\r", "Opened saved.json")) + guest.Raw()
	if strings.Contains(seen, "acme") {
		t.Errorf("a name reached the audience: %s", regexp.MustCompile(`.{0,80}acme.{0,40}`).FindAllString(seen, 5))
	}
}

func TestAGuestIsToldOfWaitingAndThenServed(t *testing.T) {
	t.Parallel()
	r := newRig(t, withAudience)
	guest := r.as("watch").dashboard().press("e", "your copy")
	parallel.Long(r.queue.Ahead(t.Context()), nil, func(context.Context) {
		guest.press("jl", "44.2%").press("5", engine.Waiting)
	})
	guest.WaitFor("Do this first", "your copy")
}

func TestAGuestsTasksAreLimitedInLength(t *testing.T) {
	t.Parallel()
	r := newRig(t, withAudience)
	writeFile(t, filepath.Join(r.Library, "long.toml"), "steps = 1000\nbranches = 20\nquorum = 10\nretries = 1\nrestarts = 0\ntasks = 3")
	writeFile(t, filepath.Join(r.Library, "longer.toml"), "steps = 1000\nbranches = 50\nretries = 10\ntasks = 3")
	guest := r.as("watch").dashboard().press("e", "your copy")
	guest.press("o/longer.toml\r", "over 200,000 attempts", "35.8%")
	guest.press("o/long.toml\r", "Opened long.toml", "1,000").press("b", "too long for a timeline")
}

func TestSetsThatAreNamedByTheirTasksAreNumbered(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "runs.csv")
	writeFile(t, path, "instance_id,model,outcome\nacme-a,small,pass\nacme-b,large,fail\n")
	for column, want := range map[string]string{"instance_id": "set 2", "model": "large"} {
		options := project.Options{Options: ingest.Options{By: column}}
		if got := must(project.Open(t.Context(), []string{path}, options)).ForAudience().Name; got != want {
			t.Errorf("by %s, the audience sees %s", column, got)
		}
	}
}

func TestARoomWatchesAReplay(t *testing.T) {
	t.Parallel()
	r := newRig(t, withAudience)
	writeFile(t, filepath.Join(r.Library, "acme.csv"), "task,success\nacme-refund,1\nacme-refund,0\n")
	guest := r.as("watch").dashboardOn("xterm", 120, 40)
	presenter := r.as("present", r.first).dashboardOn("xterm", 120, 40).press("o/acme\r", "acme-refund")
	presenter.press("9", "50.0% end right").press("p", "Pinned").press("lj\r100\r", "100% end right")
	guest.WaitFor("100% end right", "Review recall")
	presenter.press("p  ", "2/2")
	guest.WaitFor("2/2", "success does not clearly change, at +50.0 points")
	if strings.Contains(guest.Raw(), "acme") {
		t.Error("a name reached the audience")
	}
}
