//go:build unix

package main

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/term"
	"github.com/creack/pty"

	"github.com/agentodds/agentodds/internal/termtest"
)

func TestChangeSaveAndReopen(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := launch(t, dir, binary)
	p.WaitFor("81.1% succeed", "374 silently wrong")
	p.press("\x1b[B\x1b[B\x1b[B"+strings.Repeat("\x1b[D", 30), "59.5% succeed", "808 silently wrong")
	p.press("s", "Saved bookstore-").press("sq")
	saved := []string{}
	if err := p.cmd.Wait(); err == nil {
		saved = must(filepath.Glob(filepath.Join(dir, "*")))
	}
	if len(saved) != 2 || !strings.Contains(p.Raw(), "38;5;") {
		t.Fatalf("saved %q, or there was no colour", saved)
	}
	reopened := launch(t, dir, binary, saved[0])
	reopened.WaitFor("59.5% succeed", "808 silently wrong")
	reopened.Resize(80, 24)
	if err := pty.Setsize(reopened.pty, &pty.Winsize{Cols: 80, Rows: 24}); err != nil {
		t.Fatal(err)
	}
	reopened.WaitFor("n trace", "q quit")
}

func TestAScenarioFileReloadsUnderItsFlags(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "mine.toml")
	save := func(content string) { // as editors do, by renaming
		if os.WriteFile(file+".new", []byte(content), 0o644) != nil || os.Rename(file+".new", file) != nil {
			t.Fatal("cannot save")
		}
	}
	save("steps = 20")
	p := launch(t, filepath.Dir(file), binary, "mine.toml", "--recall", "0")
	p.WaitFor("35.8% succeed")
	save("steps = many")
	p.WaitFor("mine.toml:1: steps must be", "35.8% succeed")
	save("steps = 10")
	p.WaitFor("59.9% succeed", "Reloaded")
}

func TestEveryWayOutRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*program){
		"q":       func(p *program) { p.press("q") },
		"Ctrl-C":  func(p *program) { p.press("\r\x03") },
		"SIGTERM": func(p *program) { _ = p.cmd.Process.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			p := launch(t, t.TempDir(), binary, "--tasks", "1e8", "--steps", "1000")
			p.WaitFor("succeed")
			raw := must(term.GetState(p.pty.Fd()))
			leave(p)
			if err := p.cmd.Wait(); err != nil || *must(term.GetState(p.pty.Fd())) == *raw {
				t.Errorf("it ended with %v, or left the terminal raw", err)
			}
			p.WaitUntil("a restored screen", p.Restored)
		})
	}
}

func TestAnAgentIsDescribedAndNotLostByQuitting(t *testing.T) {
	t.Parallel()
	p := launch(t, t.TempDir(), binary)
	p.WaitFor("81.1% succeed")
	p.press("Nplan, search the web, answer\r", "3 steps").press("j\r\r50\r", "The worst step is 2 (search the web)")
	p.press("q", "Your steps are not saved").press("q")
	if err := p.cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestSuspendAndResume(t *testing.T) {
	t.Parallel()
	p := launch(t, t.TempDir(), "sh", "-i").press(binary+"\n", "81.1% succeed")
	p.press("\x1a", "Stopped").WaitUntil("a restored screen", p.Restored)
	p.press("fg\n", "81.1% succeed").press("l", "steps 20 → 21").press("q")
	p.WaitUntil("a restored screen", p.Restored)
}

func TestPrintingNeverQuestionsTheTerminal(t *testing.T) {
	t.Parallel()
	p := launch(t, t.TempDir(), "env", "CI=", binary, "--version")
	p.WaitFor("agentodds version")
	if strings.Contains(p.Raw(), "\x1b") {
		t.Errorf("it wrote %q", p.Raw())
	}
}

func TestALongSweepShowsProgressAndStops(t *testing.T) {
	t.Parallel()
	p := launch(t, t.TempDir(), "sh", "-c", "exec "+binary+" sweep --steps 1000 --drift 0.01% --vary recall=0:1:0.001 --vary checkpoint=1:90 --format csv >out.csv")
	p.WaitFor("of 90,090 points")
	p.press("\x03", "interrupted after")
	if p.cmd.Wait() == nil {
		t.Error("an interrupted sweep must not report success")
	}
}

func TestALongRunShowsProgressAndStops(t *testing.T) {
	t.Parallel()
	// Each task makes thousands of attempts, so not even the first block of tasks ends soon.
	p := launch(t, t.TempDir(), binary, "run", "--steps", "1000", "--step-success", "10%", "--recall", "100%", "--retries", "10",
		"--restarts", "10", "--checkpoint", "1", "--fallbacks", "4", "--budget", "1e9")
	p.WaitFor("Simulating 20,000 tasks: ")
	p.press("\x03")
	if p.cmd.Wait() == nil {
		t.Error("an interrupted run must not report success")
	}
}

func TestASnapshotSurvivesKill(t *testing.T) {
	t.Parallel()
	s, screen := newServer(t), termtest.New(t, 120, 40)
	must(io.WriteString(s.shell(t, "a", screen), "ls"))
	screen.WaitFor("Saved.")
	_ = s.cmd.Process.Kill()
	s.start(t)
	if snapshot := must(s.session(t, "b").Output("snapshot")); !strings.Contains(string(snapshot[:400]), `"steps": 21`) {
		t.Errorf("got %.400s", snapshot)
	}
}

func TestTheOpenSSHClient(t *testing.T) {
	t.Parallel()
	need(t, "ssh")
	s := newServer(t)
	host, port, _ := net.SplitHostPort(s.address)
	ssh := s.openSSH
	presenter := launch(t, s.dir, ssh("present@"+host)...)
	presenter.WaitFor("81.1% succeed")
	watcher := launch(t, s.dir, ssh("watch@"+host)...)
	presenter.press("jjj\r50\r", "1 watching").press("s", "ssh -p "+port+" "+host+" snapshot bookstore-")
	watcher.WaitFor("59.5% succeed")
	launch(t, s.dir, "sh", "-c", strings.Join(ssh(host, "snapshot >got.json &&", binary, "got.json"), " ")).WaitFor("808 silently wrong")

	_ = s.cmd.Process.Signal(syscall.SIGTERM)
	if err := s.cmd.Wait(); err != nil {
		t.Error(err)
	}
	presenter.WaitUntil("a restored screen", presenter.Restored)
	watcher.WaitUntil("a restored screen", watcher.Restored)
}
