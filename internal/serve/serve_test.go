package serve

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"go.uber.org/goleak"

	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/study"
	"github.com/agentodds/agentodds/internal/termtest"
	"github.com/agentodds/agentodds/scenarios"
)

func TestPrivateDashboardsAreApart(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	colour, plain := r.as("a", r.first).dashboard(), r.as("b", r.second).dashboardOn("vt100", 80, 24)
	colour.press("jjj\r50\r", "59.5% succeed")
	plain.press("l", "steps 20 -> 21", "80.3% succeed")
	if strings.Contains(plain.Raw(), "38;5;") || !strings.Contains(colour.Raw(), "38;5;") {
		t.Error("each client must get its own colours")
	}
	colour.Resize(140, 45)
	if err := colour.session.WindowChange(45, 140); err != nil {
		t.Fatal(err)
	}
	colour.WaitFor("1 Overview", "pass 1", "59.5% succeed")
	colour.press("q")
	if colour.session.Wait() != nil || !colour.Restored() {
		t.Error("quitting must end the session cleanly, and restore the screen")
	}
}

func TestOnlyDECsTerminalsGetASCII(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	w := r.as("a", r.first).dashboardOn("vte-256color", 80, 24).press("l", "steps 20 → 21")
	if !strings.Contains(w.Raw(), "38;5;") {
		t.Error("there is no colour")
	}
	r.as("a", r.first).dashboardOn("tmux-256color", 80, 24).press("/copy the scenario\r", "needs `set-clipboard on`")
}

func TestWindowSizesAreBounded(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, size := range []int{0, 1 << 30} {
		screen := termtest.New(t, 500, 200)
		r.as("a", r.first).shell("xterm", size, size, screen)
		screen.WaitFor("81.1% succeed", "q quit")
	}
}

func TestTheRoomFollowsThePresenter(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	early := r.as("watch", r.second).open("xterm", 80, 24)
	early.WaitFor("81.1% succeed", "no presenter")
	presenter := r.as("present", r.first).dashboard().press("pjjj\r50\r", "59.5% succeed", "1 watching")
	early.WaitFor("59.5% succeed", "bookstore 81.1%")
	late := r.as("watch", r.second).open("xterm-256color", 160, 50)
	late.WaitFor("59.5% succeed", "pass 1")
	presenter.press("t", "2 watching")
	early.WaitFor("of first attempts fail")

	early.press("le", "your copy").press("a\r100\r", "0 silently wrong")
	presenter.press("4s", "Fetch it with")
	late.WaitFor("only detector recall changed", "50%")
	early.press("\x1b", "only detector recall changed", "50%", "e explore")
	presenter.press("T\r ", "2/8")
	late.WaitFor("Check, and start again")
	if strings.Contains(late.Raw(), "Fetch") {
		t.Error("the presenter's private messages reached the room")
	}
}

func TestTheRoomSeesAReplay(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	watcher := r.as("watch", r.second).open("xterm", 80, 24)
	presenter := r.as("present", r.first).dashboard().press("\r2\r", "steps 20 → 2").press("8\r", "against an ideal of 2")
	watcher.WaitFor("Calls sent a minute")
	presenter.press("W")
	clock := regexp.MustCompile(`, at [\d.]+ s`)
	seen := map[string]bool{"": true}
	watcher.WaitUntil("three moments of the replay, with no further key", func() bool {
		seen[clock.FindString(watcher.String())] = true
		return len(seen) > 3
	})
	if study.InFull() {
		watcher.WaitFor("At 1", "in the incident")
	}
}

func TestOnePresenterAtATime(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(s *Server) { s.limits.grace = study.Size(time.Second, s.limits.grace) })
	first := r.as("present", r.first).dashboard().press("lll", " 23 ")
	r.as("present", r.second).open("xterm", 100, 24).WaitFor("someone is presenting already")
	_ = first.link.Close()
	second := r.as("present", r.first).dashboard().press("l", "steps 23 → 24")

	second.link.frozen.Lock() // a connection that has dropped without a word
	defer second.link.frozen.Unlock()
	r.as("present", r.first).dashboard().press("l", "steps 24 → 25")
}

func TestAStalledWatcherSlowsNobody(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	stalled := r.as("watch", r.second).open("xterm-256color", 200, 60)
	stalled.WaitFor("81.1%")
	stalled.link.frozen.Lock()
	live, presenter := r.as("watch", r.second).dashboard(), r.as("present", r.first).dashboard()
	for range 15 {
		presenter.press("3", "to recover, per success").press("1", "success by length")
	}
	presenter.press("l")
	live.WaitFor("steps 20 → 21")
	stalled.link.frozen.Unlock()
	stalled.WaitFor("steps 20 → 21")
}

func TestAnAbruptDisconnectLeavesNoGoroutine(t *testing.T) {
	r := newRig(t)
	r.as("a", r.first).dashboard().press("q") // the server is now up
	windows, before := []*window{}, goleak.IgnoreCurrent()
	for user, keys := range map[string]string{"a": "\r1000\r/tasks\r\r5e6\r", "present": "5", "watch": "e"} {
		windows = append(windows, r.as(user, r.first).dashboard().press(keys))
	}
	for _, w := range windows {
		_ = w.link.Close()
	}
	windows[0].WaitUntil("the goroutines to end", func() bool {
		return goleak.Find(before, goleak.IgnoreAnyFunction("github.com/charmbracelet/x/vt.(*Emulator).Read")) == nil
	})
}

func TestSnapshotsReachTheirOwnerAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	mine, other := r.as("a", r.first), r.as("a", r.second)
	_, err := mine.run("snapshot", "")
	refused(t, err, "no snapshot yet")
	w := mine.dashboard().press("s", "Fetch it with").press("l", "20 → 21").press("Smine\r", "snapshot mine.toml").press("s", "snapshot mine-")
	name := regexp.MustCompile(`snapshot (\S+)`).FindStringSubmatch(w.String())[1]
	for command, want := range map[string]string{"snapshot": `"steps": 21,`, "snapshot " + name: `"steps": 21,`, "snapshot mine": "steps = 21", "snapshots": name} {
		if got, err := mine.run(command, ""); err != nil || !strings.Contains(got[:min(len(got), 600)], want) {
			t.Errorf("%s: got %.200q, %v", command, got, err)
		}
	}
	for _, asked := range []string{name, "../../host_key", filepath.Join(r.Data, "host_key")} {
		_, err := other.run("snapshot "+asked, "")
		refused(t, err, "you have no file called")
	}
	w.press("y")
	w.WaitUntil("the clipboard", func() bool { return strings.Contains(w.Raw(), "\x1b]52;c;ewogICJmb3JtYXQi") })
}

func TestLoadAndTheLibrary(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(s *Server) { s.limits.files = 2 })
	writeFile(t, filepath.Join(r.Library, "shared.toml"), "steps = 33")
	c := r.as("a", r.first)
	for input, want := range map[string]string{
		"stepz = 1": "upload:1: unknown key",
		"[[slide]]\ntitle = 'a'\nscenario = '" + filepath.Join(r.Library, "shared.toml") + "'": "no built-in scenario",
	} {
		_, err := c.run("load", input)
		refused(t, err, want)
	}
	must(c.run("load", "name = '../A'\nsteps = 44"))
	must(c.run("load", "name = 'b'\n[[slide]]\ntitle = 'My slide'"))
	_, err := c.run("load", "steps = 5")
	refused(t, err, "quota of 2 files")
	if list := must(c.run("snapshots", "")); !regexp.MustCompile(`^a.toml .*\nb.toml .*\n$`).MatchString(list) {
		t.Errorf("the files are %q", list)
	}
	const end = "o\x1b[F"
	c.dashboard().press(end+"kk\r", " 33 ").press(end+"k\r", " 44 ").press("s", "nothing was deleted").press(end+"\r", "My slide")
}

func TestShutdownRestoresEveryTerminal(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var windows []*window
	for _, user := range []string{"a", "present", "watch"} {
		windows = append(windows, r.as(user, r.first).dashboard())
	}
	r.stop()
	for _, w := range windows {
		w.WaitUntil("a restored screen, and the reason", func() bool { return w.Restored() && strings.Contains(w.Raw(), "shutting down") })
	}
}

type fragile struct{ tea.Model }

func (f fragile) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if key, ok := msg.(tea.KeyMsg); ok && key.String() == "!" {
		panic("broken on purpose")
	}
	_, cmd := f.Model.Update(msg)
	return f, cmd
}

func TestAPanicEndsOneSession(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(s *Server) { s.wrap = func(m tea.Model) tea.Model { return fragile{m} } })
	other, w := r.as("b", r.second).dashboard(), r.as("a", r.first).dashboard().press("!")
	refused(t, w.session.Wait(), "status 2")
	if !w.Restored() || !strings.Contains(w.Raw(), "internal error") || !strings.Contains(r.logged.String(), "broken on purpose") {
		t.Errorf("the client saw %q, and the log has %s", w.String(), r.logged)
	}
	other.press("l", "20 → 21")
}

func TestIdleAndSlowClientsAreClosed(t *testing.T) {
	t.Parallel()
	idle := newRig(t, func(s *Server) { s.limits.idle = 50 * time.Millisecond })
	w := idle.as("a", idle.first).open("xterm", 100, 30)
	refused(t, w.session.Wait(), "status 2")
	if !strings.Contains(w.Raw(), "nothing happening") {
		t.Errorf("the client saw %q", w.String())
	}
	slow := newRig(t, func(s *Server) { s.limits.handshake = 50 * time.Millisecond })
	if _, err := io.ReadAll(slow.silentConnection()); os.IsTimeout(err) {
		t.Error("a connection that never signs in is kept")
	}
}

func TestWithNoTerminalTheServerPrintsWhatRunPrints(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(s *Server) { s.Project = project.Of(must(scenarios.Load("../golden/testdata/rungs.toml"))) })
	if got := must(r.as("a", r.first).run("", "")); got != string(must(os.ReadFile("../cli/testdata/golden/run-rungs.txt"))) {
		t.Errorf("got\n%s", got)
	}
}

func TestATalkHasNotesForThePresenterAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t, withAudience)
	watcher, other := r.as("watch").dashboard(), r.as("watch").dashboard()
	presenter := r.as("present", r.first).dashboard().press("pjjj\r50\rpeHalf blind\r ", "next: Half blind", "2 watching", " 0:0")
	watcher.WaitFor("1/2", "81.1% success")
	other.press("ez", "your copy")
	presenter.WaitFor("1 watching · 1 stepped out")
	presenter.press(" ", "The last slide")
	other.press("\x1b", "2/2", "59.5% success")
	presenter.WaitFor("2 watching")
	watcher.WaitFor("Half blind", "59.5% success")
	if screen := watcher.String(); strings.Contains(screen, "quit") || strings.Contains(screen, "watching") || strings.Contains(watcher.Raw(), "next:") {
		t.Errorf("the room sees notes or keys:\n%s", screen)
	}
	watcher.press("?", "e explore")
}
