package terminal

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"
	"go.uber.org/goleak"

	"github.com/agentodds/agentodds/internal/termtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// recorder notes its input, and panics when asked to.
type recorder struct{ seen []string }

func (r *recorder) Init() tea.Cmd { return nil }
func (r *recorder) View() string  { return "hello" }

func (r *recorder) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg.(type) {
	case tea.KeyMsg, tea.MouseMsg, Background:
		r.seen = append(r.seen, fmt.Sprint(msg))
	default:
		return r, nil
	}
	switch fmt.Sprint(msg) {
	case "q":
		return r, tea.Quit
	case "!":
		panic("in Update")
	case "@":
		return r, tea.Batch(func() tea.Msg { return nil }, func() tea.Msg { panic("in a command") })
	}
	return r, nil
}

// run keeps the input open, as a terminal does.
func run(t *testing.T, input io.Reader) (*recorder, *termtest.Screen, error) {
	open, closer := io.Pipe()
	defer func() { _ = closer.Close() }()
	r, screen := &recorder{}, termtest.New(t, 20, 5)
	return r, screen, Run(t.Context(), Terminal{In: io.MultiReader(input, open), Out: screen}, r)
}

func TestInputIsCutIntoWholeKeys(t *testing.T) {
	input := "llé" + strings.Repeat("\x1b[<65;10;30M", 60) + "\x1b[A\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[1;2C\x1b\x1bOBq"
	want := slices.Concat([]string{"l", "l", "é"}, slices.Repeat([]string{"wheel down"}, 60), []string{"up", "shift+right", "esc", "down", "q"})
	for name, reader := range map[string]io.Reader{"in one burst": strings.NewReader(input), "a byte at a time": iotest.OneByteReader(strings.NewReader(input))} {
		r, screen, err := run(t, reader)
		keys := slices.DeleteFunc(slices.Clone(r.seen), func(s string) bool { return s == "{true}" })
		if err != nil || !slices.Equal(keys, want) || len(keys) != len(r.seen)-1 || !screen.Restored() {
			t.Errorf("%s: got %q, %v", name, r.seen, err)
		}
	}
}

type pause time.Duration

func (p pause) Read([]byte) (int, error) {
	time.Sleep(time.Duration(p))
	return 0, io.EOF
}

func TestALateMouseReportDoesNotLeakAsKeys(t *testing.T) {
	r, _, _ := run(t, io.MultiReader(strings.NewReader("\x1b"), pause(3*escapeWait), strings.NewReader("[<65;1"), pause(3*escapeWait), strings.NewReader("0;30Mq")))
	if got := strings.TrimPrefix(strings.Join(r.seen, ","), "esc,"); got != "wheel down,q" {
		t.Errorf("got %q", r.seen)
	}
}

func TestAPanicRestoresTheScreen(t *testing.T) {
	for key, want := range map[string]string{"!": "in Update", "@": "in a command"} {
		_, screen, err := run(t, strings.NewReader(key))
		if crash, ok := errors.AsType[*Panic](err); !ok || crash.Cause != want || !screen.Restored() {
			t.Errorf("%s: got %v; restored: %v", want, err, screen.Restored())
		}
	}
}

func TestPatchesGiveTheSameScreenAsRedrawing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{
		"  ", "ab", "1.", "━●", "⠉ ", "\x1b[0;31mxy", "\x1b[m│ ", "\x1b[0;1;7mz ", "語",
		"\x1b[0;38;5;29;48;5;29m█\x1b[0;38;5;29m▄", "\x1b[0;38;5;60;48;5;29m▄\x1b[0;38;5;29;48;5;29m█", "\x1b[0;38;5;29m▄\x1b[0;38;5;29;48;5;60m█", "\x1b[0;38;5;60m▄▄", "\x1b[0;1;38;5;60;48;5;29mab",
	}
	rows := make([][10]int, 4)
	var patched frame
	screen := termtest.New(t, 20, len(rows))
	for range 300 {
		var lines []string
		for y := range rows {
			rows[y][random.IntN(10)] = random.IntN(len(pieces))
			line := ""
			for _, piece := range rows[y] {
				line += pieces[piece]
			}
			lines = append(lines, line+"\x1b[m")
		}
		view, fresh := strings.Join(lines, "\n"), termtest.New(t, 20, len(rows))
		_, _ = io.WriteString(screen, patched.update(view))
		_, _ = io.WriteString(fresh, strings.ReplaceAll(view, "\n", "\r\n"))
		if screen.Styled() != fresh.Styled() {
			t.Fatalf("patched:\n%q\nredrawn:\n%q", screen.Styled(), fresh.Styled())
		}
		if again := patched.update(view); again != "" {
			t.Fatalf("the same view sends %q", again)
		}
	}
}

func TestProfile(t *testing.T) {
	for env, want := range map[[3]string]termenv.Profile{
		{"xterm-256color", "", ""}: termenv.ANSI256, {"xterm", "truecolor", ""}: termenv.ANSI256, {"screen", "", ""}: termenv.ANSI,
		{"vt100", "", ""}: termenv.Ascii, {"xterm-256color", "", "1"}: termenv.Ascii,
		{"vt52", "", ""}: termenv.Ascii, {"vt220-w", "", ""}: termenv.Ascii, {"vte-256color", "", ""}: termenv.ANSI256,
		{"vte-direct", "", ""}: termenv.ANSI256, {"vte", "", ""}: termenv.ANSI, {"vtnt", "", ""}: termenv.ANSI, {"vt-utf8", "", ""}: termenv.ANSI,
	} {
		values := map[string]string{"TERM": env[0], "COLORTERM": env[1], "NO_COLOR": env[2], "CI": "true"}
		if got := Profile(func(name string) string { return values[name] }); got != want {
			t.Errorf("%q: got %v", env, got)
		}
	}
}

func TestAFrameThatIsPaintedDuringAResizeDoesNotSpoilTheNext(t *testing.T) {
	screen := termtest.New(t, 10, 2) // it has just shrunk
	p := &painter{out: screen, wake: make(chan struct{}, 1)}
	p.show("one\ntwo\nthree")
	p.invalidate()
	p.paint()
	p.show("first\nlast")
	p.paint()
	if got := screen.String(); got != "first\nlast" {
		t.Errorf("the screen shows %q", got)
	}
}
