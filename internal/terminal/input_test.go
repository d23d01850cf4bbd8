package terminal

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
)

// typed gives the messages for parts of input that come with a gap between
// them, on a clock that only the gaps move. A paste shows in brackets.
func typed(t *testing.T, gap time.Duration, parts ...string) []string {
	r := &recorder{}
	synctest.Test(t, func(t *testing.T) {
		var readers []io.Reader
		for _, part := range parts {
			readers = append(readers, strings.NewReader(part), pause(gap))
		}
		readers = append(readers, pause(time.Minute))
		if err := Run(t.Context(), Terminal{In: io.MultiReader(readers...), Out: io.Discard}, r); err != nil {
			t.Error(err)
		}
	})
	return r.seen
}

func expect(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%q: got %.80q, want %.80q", what, got, want)
	}
}

func TestAltAndAKeyLeavesTheNextKeyAlone(t *testing.T) {
	for _, key := range strings.Split("][PX^_O", "") {
		for _, next := range []string{"l", "A", "2", "<", "[", "M"} {
			got := typed(t, 200*time.Millisecond, "\x1b"+key, next, "j")
			expect(t, key+next, got[max(len(got)-2, 0):], next, "j")
		}
	}
	for input, want := range map[string][]string{"\x1b]l": {"l"}, "\x1b]2": {"2"}, "\x1b[l": {"l"}, "\x1b[[": {"["}, "\x1bO1": {"1"}, "\x1b]\x1b[A": {"up"}, "\x1bO\r": {"enter"}} {
		expect(t, input, typed(t, 0, input), want...)
	}
}

func TestEachTerminalsKeys(t *testing.T) {
	for input, want := range map[string][]string{
		"\x1b[[A\x1b[[B\x1b[[C\x1b[[D\x1b[[El": {"f1", "f2", "f3", "f4", "f5", "l"},
		"\x1b[7$l\x1b[8^l\x1b[7@l\x1b[cl":      {"shift+home", "l", "ctrl+end", "l", "ctrl+shift+home", "l", "shift+right", "l"},
		"\x1b[2$l\x1b[23$l\x1b[11^l\x1b[3@l":   {"l", "l", "l", "l"},
		"\x1bOal\x1bO2Pl\x1bO1;5Ql":            {"l", "l", "l"},
		"\x1bOH\x1bOF\x1bOM\x1bOP":             {"home", "end", "enter", "f1"},
		"\x1b[?2004;1$yl\x1b]10;rgb:0/0/0\al":  {"l", "l"},
		"\x1b[1;\r\x1b[M !!l":                  {"enter", "left press", "l"},
	} {
		expect(t, input, typed(t, 0, input), want...)
		expect(t, input, typed(t, time.Millisecond, strings.Split(input, "")...), want...)
	}
}

func TestASequenceThatStopsShortIsDropped(t *testing.T) {
	for _, beginning := range []string{"\x1b[1;", "\x1b[<65;1", "\x1b]11;rgb:", "\x1b[M "} {
		got := typed(t, 2*time.Second, beginning, "l")
		expect(t, beginning, got, "l")
	}
}

func TestAPasteIsOneMessage(t *testing.T) {
	const pasted = "sq é\x1b[A\x03\r\x1b[201x\x1b"
	input := "l\x1b[200~" + pasted + "\x1b[201~j"
	for cut := range len(input) {
		expect(t, input[:cut], typed(t, time.Millisecond, input[:cut], input[cut:]), "l", "["+pasted+"]", "j")
	}
	r, screen, _ := run(t, iotest.OneByteReader(strings.NewReader(input+"q")))
	expect(t, "a byte at a time", r.seen, "l", "["+pasted+"]", "j", "q")
	if !strings.Contains(screen.Raw(), "\x1b[?2004h") || !screen.Restored() {
		t.Errorf("bracketed paste must be turned on, and off again: %q", screen.Raw())
	}
}

func TestASlowOrHugePasteNeverTurnsIntoKeys(t *testing.T) {
	long := strings.Repeat("sq", 500)
	for name, parts := range map[string][]string{
		"late after ESC":      {"\x1b", "[200~sq\x1b[201~"},
		"late after ESC [":    {"\x1b[", "200~sq\x1b[201~"},
		"late in the mark":    {"\x1b[20", "0~sq\x1b[201~"},
		"late in the text":    {"\x1b[200~s", "q\x1b[201~"},
		"late in the end":     {"\x1b[200~sq\x1b[2", "01~"},
		"late again and more": {"\x1b[200~s", long, long, "\x1b[201~"},
	} {
		got := typed(t, 3*time.Second, append(parts, "j")...)
		expect(t, name, slices.DeleteFunc(got, func(s string) bool { return s == "esc" || len(s) > 1 && s[0] == '[' }), "j")
	}
	huge := slices.Concat([]string{"\x1b[200~"}, slices.Repeat([]string{long}, 10_000), []string{"\x1b[201~j"})
	expect(t, "10 MB", typed(t, 100*time.Millisecond, huge...), "["+strings.Repeat("sq", 2048)+"]", "j")
}

func TestAPasteThatNeverEndsGivesTheKeyboardBack(t *testing.T) {
	expect(t, "after a wait", typed(t, 2*time.Second, "\x1b[200~sq", "l", "j"), "[sq]", "l", "j")
	expect(t, "with no rest", typed(t, 300*time.Millisecond, "\x1b[200~sq", "1", "2", "3", "4", "5"), "[sq123]", "4", "5")
	expect(t, "and another", typed(t, 2*time.Second, "\x1b[200~a", "\x1b[200~b\x1b[201~"), "[a]", "[b]")
}
