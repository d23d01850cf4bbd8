package termtest

import (
	"fmt"
	"testing"
)

func TestRestoredNeedsEveryModeOff(t *testing.T) {
	s := New(t, 10, 2)
	fmt.Fprint(s, "\x1b[?1049h\x1b[?25l\x1b[?1002h\x1b[?2004h")
	for _, off := range []string{"\x1b[?1049l", "\x1b[?25h", "\x1b[?1002l", "\x1b[?2004l"} {
		if s.Restored() {
			t.Errorf("it is restored before %q", off)
		}
		fmt.Fprint(s, off)
	}
	if !s.Restored() {
		t.Error("it is not restored")
	}
}
