// Package terminal runs a Bubble Tea model on a local or a remote terminal.
//
// It stands in for two parts of Bubble Tea. The stock renderer ticks even when
// idle and resends whole lines; this one sleeps, and sends only the cells that
// changed. And input is cut into whole sequences first, so that a mouse report
// or a paste that is split between reads cannot leak as keys.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"
)

// Size is a window's size in cells.
type Size = tea.WindowSizeMsg

// Terminal is a terminal that is already in raw mode.
type Terminal struct {
	In      io.Reader
	Out     io.Writer
	Name    string // its TERM
	Size    Size
	Resizes <-chan Size
	suspend func() // stops the process until it is continued; nil ignores Ctrl-Z

	local bool // the user is on this machine, so its clipboards are theirs
}

// Background is the message that tells a model the terminal's answer about its
// background colour. Not every terminal answers.
type Background struct{ Light bool }

// Panic is the error for a panic in a model or in one of its commands.
type Panic struct {
	Cause string
	Stack string
}

func (p *Panic) Error() string { return "internal error: " + p.Cause + "\n" + p.Stack }

func caught(cause any) *Panic { return &Panic{fmt.Sprint(cause), string(debug.Stack())} }

// Run shows the model until it quits, ctx ends or the input does. Whatever
// happens, a panic too, Run leaves the screen as it found it.
func Run(ctx context.Context, t Terminal, model tea.Model) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	keys, typed := io.Pipe()
	screen := newPainter(t.Out)
	h := &host{model: model, screen: screen, suspend: t.suspend, clipboard: clipboard{t.Name, t.local}}
	program := tea.NewProgram(h, tea.WithContext(ctx), tea.WithInput(keys), tea.WithOutput(io.Discard),
		tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	var helpers sync.WaitGroup
	defer func() {
		if cause := recover(); cause != nil {
			err = caught(cause)
		}
		cancel()
		_ = keys.Close()
		helpers.Wait()
		screen.close()
	}()
	_, h.first = h.Update(t.Size)
	helpers.Go(func() {
		forwardInput(ctx, t.In, typed, func(b Background) { program.Send(b) })
		program.Quit()
	})
	helpers.Go(func() {
		for {
			select {
			case size := <-t.Resizes:
				program.Send(size)
			case <-ctx.Done():
				return
			}
		}
	})
	_, err = program.Run()
	if errors.Is(err, tea.ErrProgramKilled) && ctx.Err() != nil {
		err = nil
	}
	return errors.Join(h.failure, err)
}

// A host wraps the model: it paints its views, and catches its failures.
type host struct {
	model     tea.Model
	screen    *painter
	suspend   func()
	clipboard clipboard
	first     tea.Cmd
	failure   error
}

func (h *host) Init() tea.Cmd { return tea.Batch(h.first, guard(h.model.Init())) }

func (h *host) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	switch msg := msg.(type) {
	case *Panic:
		h.failure = msg
		return h, tea.Quit
	case Copy:
		h.screen.copy(h.clipboard.request(msg))
		return h.Update(h.clipboard.copy(msg))
	case Size:
		h.screen.invalidate()
	case tea.KeyMsg:
		if msg.Type == tea.KeyCtrlL {
			h.screen.invalidate()
		}
		if msg.Type == tea.KeyCtrlZ && h.suspend != nil {
			h.screen.away(h.suspend)
		}
	}
	h.model, cmd = h.model.Update(msg)
	return h, guard(cmd)
}

func (h *host) View() string {
	h.screen.show(h.model.View())
	return ""
}

// guard turns a command's panic into a message.
func guard(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() (msg tea.Msg) {
		defer func() {
			if cause := recover(); cause != nil {
				msg = caught(cause)
			}
		}()
		msg = cmd()
		if batch, ok := msg.(tea.BatchMsg); ok {
			for i := range batch {
				batch[i] = guard(batch[i])
			}
		}
		return msg
	}
}

var vtName = regexp.MustCompile(`^vt-?\d`)

// IsVT reports whether a TERM names one of DEC's terminals, such as vt100.
func IsVT(name string) bool { return vtName.MatchString(name) }

// Profile tells a terminal's colours from its environment, without asking it.
func Profile(getenv func(string) string) termenv.Profile {
	name := getenv("TERM")
	switch {
	case getenv("NO_COLOR") != "", name == "dumb", IsVT(name):
		return termenv.Ascii
	case getenv("COLORTERM") != "", name == "" && runtime.GOOS == "windows":
		return termenv.ANSI256
	}
	for _, sign := range []string{"256", "direct", "kitty", "ghostty", "alacritty", "wezterm", "foot"} {
		if strings.Contains(name, sign) {
			return termenv.ANSI256
		}
	}
	return termenv.ANSI
}
