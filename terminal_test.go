//go:build unix

package main

import (
	"encoding/base64"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
}

// paste does as a terminal does: it marks the text only for a program that asked.
func (p *program) paste(text string) *program {
	if raw := p.Raw(); strings.LastIndex(raw, "\x1b[?2004h") > strings.LastIndex(raw, "\x1b[?2004l") {
		text = "\x1b[200~" + text + "\x1b[201~"
	}
	return p.press(text)
}

func checkPasting(p *program) {
	p.WaitFor("81.1% succeed")
	p.paste("sq").press("h", "steps 20 → 19").press("l", "steps 19 → 20")
	p.paste(strings.Repeat("q\x1b[C\r", 100_000)).press("l", "steps 20 → 21")
	p.press("\r").paste("33\r").press("3\r", "steps 21 → 333")
}

func TestPasting(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	checkPasting(launch(t, dir, binary))
	if saved := must(os.ReadDir(dir)); len(saved) > 0 {
		t.Errorf("a paste saved %v", saved)
	}
}

func TestPastingOverSSH(t *testing.T) {
	t.Parallel()
	need(t, "ssh")
	s := newServer(t)
	host, _, _ := net.SplitHostPort(s.address)
	watcher := launch(t, s.dir, s.openSSH("watch@"+host)...)
	watcher.WaitFor("no presenter")
	watcher.paste("q").paste("eq")
	checkPasting(launch(t, s.dir, s.openSSH("present@"+host)...))
	watcher.WaitFor("steps 21 → 333", "e explore")
	watcher.press("e", "your copy").paste("q").press("\r").paste("44").press("\r", "steps 333 → 44")
}

var clipboardRequest = regexp.MustCompile(`\x1b\]52;\w*;([\w+/=]+)(\a|\x1b\\)`)

// clipboard is what the terminal was asked to copy.
func (p *program) clipboard() string {
	p.WaitUntil("a request to copy", func() bool { return clipboardRequest.MatchString(p.Raw()) })
	return string(must(base64.StdEncoding.DecodeString(clipboardRequest.FindStringSubmatch(p.Raw())[1])))
}

func snapshot() string { return string(must(exec.Command(binary, "run", "--format", "json").Output())) }

func TestCopyingUnderTmuxsDefaults(t *testing.T) {
	t.Parallel()
	need(t, "tmux")
	dir := t.TempDir()
	tmux := func(words ...string) *exec.Cmd {
		return exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", filepath.Join(dir, "tmux")}, words...)...)
	}
	t.Cleanup(func() { _ = tmux("kill-server").Run() })
	p := launch(t, dir, tmux("new-session", binary).Args...)
	p.WaitFor("374 silently wrong")
	p.press("y", "to tmux's paste buffer")
	if buffer := string(must(tmux("show-buffer").Output())); buffer != snapshot() || p.clipboard() != buffer {
		t.Errorf("tmux has %.80q, and the terminal %.80q", buffer, p.clipboard())
	}
}

func TestCopyingClaimsWhatItKnows(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "darwin" {
		t.Skip("the Mac's own clipboard would take the text")
	}
	for _, c := range []struct{ variable, xclip, says string }{
		{"DISPLAY=", "cat >copied", "Not every terminal does"},
		{"DISPLAY=none", "exit 1", "Not every terminal does"},
		{"TERM=tmux-256color", "cat >copied", "needs `set-clipboard on`"},
		{"DISPLAY=none", "cat >copied", "KB to your clipboard."},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "xclip"), []byte("#!/bin/sh\n"+c.xclip), 0o755); err != nil {
			t.Fatal(err)
		}
		p := launch(t, dir, "env", "PATH="+dir+":"+os.Getenv("PATH"), "SSH_CONNECTION=", c.variable, binary).press("", "374 silently wrong")
		p.press("y", c.says)
		copied, _ := os.ReadFile(filepath.Join(dir, "copied"))
		if p.clipboard() != snapshot() || (string(copied) == snapshot()) != strings.Contains(c.says, "your clipboard") {
			t.Errorf("%v: the terminal has %.80q, and the desktop %.80q", c, p.clipboard(), copied)
		}
	}
}

// Under X11 and Wayland, the text lasts only while the program that took it does.
func TestTheKeeperOfTheClipboardOutlivesTheDashboard(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "darwin" {
		t.Skip("the Mac's own clipboard would take the text")
	}
	dir := t.TempDir()
	const keeper = "#!/bin/sh\n(for i in $(seq 600); do test -e ended && break; sleep 0.1; done; touch alive) &"
	if err := os.WriteFile(filepath.Join(dir, "xclip"), []byte(keeper), 0o755); err != nil {
		t.Fatal(err)
	}
	p := launch(t, dir, "env", "PATH="+dir+":"+os.Getenv("PATH"), "SSH_CONNECTION=", "DISPLAY=none", binary).press("", "succeed")
	_ = p.press("y", "to your clipboard").press("q").cmd.Wait()
	runBlock(t, dir, "touch ended")
	p.WaitUntil("a sign of life", func() bool { return len(must(filepath.Glob(filepath.Join(dir, "alive")))) == 1 })
}

func TestACopyOutlastsQuitting(t *testing.T) {
	t.Parallel()
	p := launch(t, t.TempDir(), "env", "SSH_CONNECTION=any", binary, "--tasks", "3e6").press("", "succeed").press("lyq")
	if copied := p.clipboard(); !strings.Contains(copied, `"steps": 21`) {
		t.Errorf("got %.200s", copied)
	}
}

func TestRunsOpenOnTheirFindingsAndASnapshotOutlivesThem(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	runs := must(filepath.Abs("internal/golden/testdata/recorded.csv"))
	p := launch(t, dir, "sh", "-c", `cat "$1" | "$0" - --where version=old`, binary, runs)
	p.press("", "3 of 8 runs succeed").press("\r\r", "Call 2 · pay", `fails: "card <n> was declined"`).press("s", "Saved").press("q")
	snapshot := must(filepath.Glob(filepath.Join(dir, "*.json")))[0]
	launch(t, dir, binary, snapshot).press("", "3 of 8 runs succeed").press("\r\r", "Call 2 · pay", `fails: "card <n> was declined"`)
}
