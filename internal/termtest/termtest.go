// Package termtest gives tests a terminal screen to read.
package termtest

import (
	"bytes"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
)

// timeout only bounds a test that has already failed.
const timeout = 60 * time.Second

// Screen is an emulated terminal that never answers a query.
type Screen struct {
	t        testing.TB
	mu       sync.Mutex
	emulator *vt.Emulator
	raw      bytes.Buffer
}

// New returns a blank screen, which is closed when the test ends.
func New(t testing.TB, width, height int) *Screen {
	s := &Screen{t: t, emulator: vt.NewEmulator(width, height)}
	go func() { _, _ = io.Copy(io.Discard, s.emulator) }()
	t.Cleanup(func() { _ = s.emulator.InputPipe().(io.Closer).Close() })
	return s
}

func (s *Screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.raw.Write(p)
	return s.emulator.Write(p)
}

// Resize changes the screen's size.
func (s *Screen) Resize(width, height int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.emulator.Resize(width, height)
}

// String returns the text on the screen.
func (s *Screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.emulator.String()
}

// Styled returns the screen with its colours.
func (s *Screen) Styled() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.emulator.Render()
}

// Raw returns every byte written so far.
func (s *Screen) Raw() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.raw.String()
}

// Restored reports whether a program has left the alternate screen, and
// switched the cursor on, and the mouse and bracketed paste off.
func (s *Screen) Restored() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	raw := s.raw.String()
	off := func(mode string) bool {
		return strings.LastIndex(raw, "\x1b[?"+mode+"l") > strings.LastIndex(raw, "\x1b[?"+mode+"h")
	}
	return !s.emulator.IsAltScreen() && !s.emulator.CursorHidden() && off("1002") && off("2004")
}

// WaitFor fails the test unless the screen comes to show all the texts at once.
func (s *Screen) WaitFor(texts ...string) {
	s.t.Helper()
	s.WaitUntil(strings.Join(texts, " and "), func() bool {
		shown := s.String()
		for _, text := range texts {
			if !strings.Contains(shown, text) {
				return false
			}
		}
		return true
	})
}

// WaitUntil fails the test, and prints the screen, unless done comes true.
func (s *Screen) WaitUntil(what string, done func() bool) {
	s.t.Helper()
	for giveUp := time.Now().Add(timeout); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(giveUp) {
			s.t.Fatalf("waited in vain for %s; the screen shows:\n%s", what, s)
		}
	}
}
