package serve

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"github.com/agentodds/agentodds/internal/termtest"
)

// large is a scenario that must wait for its turn.
var large = "steps = 7\n#" + strings.Repeat("x", smallFile)

// beginLoad starts an upload, and leaves it open.
func (c *client) beginLoad(beginning string) (*gossh.Session, io.WriteCloser, *lockedBuffer) {
	s, output := must(c.NewSession()), &lockedBuffer{}
	s.Stdout, s.Stderr = output, output
	input := must(s.StdinPipe())
	if err := s.Start("load"); err != nil {
		c.t.Fatal(err)
	}
	_, _ = io.WriteString(input, beginning)
	return s, input, output
}

func (r *rig) waitForSpools(count int) {
	termtest.New(r.t, 1, 1).WaitUntil("the uploads on disk", func() bool {
		return len(must(filepath.Glob(filepath.Join(r.Data, ".writing-*")))) == count
	})
}

func TestTheQuotaStopsAnUploadBeforeItsEnd(t *testing.T) {
	t.Parallel()
	for beginning, limit := range map[string]func(*Server){
		"":    func(s *Server) { s.limits.files = 0 },
		large: func(s *Server) { s.limits.bytes = 1000 },
	} {
		r := newRig(t, limit, func(s *Server) { s.limits.command = 10 * time.Second })
		s, _, output := r.as("a", r.first).beginLoad(beginning)
		if s.Wait() == nil || !strings.Contains(output.String(), "your quota") {
			t.Errorf("got %q", output)
		}
		r.waitForSpools(0)
	}
}

func TestUploadsThatArriveTogetherKeepToTheQuota(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(s *Server) { s.limits.bytes = 2 * int64(len(large)) })
	c := r.as("a", r.first)
	late, input, output := c.beginLoad(large)
	r.waitForSpools(1)
	must(c.run("load", large))
	must(c.run("load", large))
	_ = input.Close()
	if late.Wait() == nil || !strings.Contains(output.String(), "your quota") {
		t.Errorf("got %q", output)
	}
}

func TestStalledUploadsHoldUpNobodyAndLeaveNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	stalled := r.as("a", r.first)
	for range r.limits.channels {
		stalled.beginLoad(large)
	}
	r.waitForSpools(r.limits.channels)
	for _, key := range []gossh.Signer{r.first, r.second} {
		if c := r.as("a", key); must(c.run("load", large)) == "" || must(c.run("snapshot upload", "")) != large {
			t.Error("the upload did not come back")
		}
	}
	_ = stalled.Close()
	r.waitForSpools(0)
}

func TestLargeFilesAreReadOneAtATime(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(s *Server) { s.limits.command = time.Second })
	library := filepath.Join(r.Library, "large.toml")
	writeFile(t, library, large)
	done := must(r.reading.wait(t.Context(), library))
	w := r.as("a", r.first).dashboard().press("o\x1b[F", "large.toml").press("\r")
	c := r.as("a", r.second)
	must(c.run("load", "steps = 3"))
	_, err := c.run("load", large)
	refused(t, err, "a command may take 1s at most")
	if strings.Contains(w.String(), "Opened") {
		t.Error("the dashboard did not wait for its turn")
	}
	done()
	w.WaitFor("Opened large.toml")
}

func TestFilesAreFoundByTheNameThatTheUserGave(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	c := r.as("a", r.first)
	must(c.run("load", "name = 'Größe'"))
	c.dashboard().press("SПроверка 2\r", "snapshot проверка-2.toml")
	folder := must(filepath.Glob(filepath.Join(r.Data, usersFolder, "*")))[0]
	for file, title := range map[string]string{"berpr-fung.toml": "Überprüfung", "scenario.toml": "日本語", "scenario-2.toml": "中文", "a.toml": "größe"} {
		writeFile(t, filepath.Join(folder, file), "name = '"+title+"'") // named as the first releases did
	}
	for name, want := range map[string]string{
		"größe.toml": "Größe", "GRO\u0308ßE": "Größe", "Проверка 2": "Проверка 2", "проверка-2": "Проверка 2",
		"berpr-fung": "Überprüfung", "berpr-fung.toml": "Überprüfung", "Überprüfung": "Überprüfung", "u\u0308berprüfung.toml": "Überprüfung",
		"日本語": "日本語", "中文": "中文", "scenario": "日本語",
	} {
		if got, err := c.run("snapshot "+name, ""); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for _, name := range []string{"한국어", "..", "Überprüfung.json"} {
		_, err := c.run("snapshot "+name, "")
		refused(t, err, "you have no file called")
	}
}

func TestStartingClearsWhatAKilledServerLeft(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	folder := filepath.Join(data, usersFolder, "00")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	left := filepath.Join(folder, ".writing-3141592653")
	writeFile(t, left, "{")
	_ = os.Chtimes(left, time.Time{}, time.Now().Add(-2*time.Hour))
	startRig(t, data, newKey(), newKey())
	if _, err := os.Stat(left); err == nil {
		t.Error("it is still there")
	}
}

func TestReportsAreFetchedByTheirOwnerAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	c := r.as("a", r.first)
	_, err := c.run("report", "")
	refused(t, err, "press E")
	w := c.dashboard().press("E", "report bookstore-report-")
	first := must(c.run("snapshots", ""))
	w.press("jjj\r50\r", "59.5% succeed").press("E", "report bookstore-report-")
	name, _, _ := strings.Cut(first, ".")
	for command, want := range map[string]string{
		"report": "59.5% of tasks succeed", "report Bookstore": "59.5% of tasks succeed",
		"report " + name: "81.1% of tasks succeed", "report " + name + ".html": "81.1% of tasks succeed",
		"snapshot " + name: `"recall": 0.8`,
	} {
		if got := must(c.run(command, "")); !strings.Contains(got, want) {
			t.Errorf("%s gives no %q", command, want)
		}
	}
	_, err = c.run("report saga", "")
	refused(t, err, `no report called "saga"`)
	_, err = r.as("b", r.second).run("report "+name, "")
	refused(t, err, "no report called")
}
