package terminal

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Copy is the message by which a model puts text on the user's clipboard. Run
// answers it with Copied; any other program hands it back to the model.
type Copy string

// Copied tells the user what is known to have come of a Copy.
type Copied string

// A clipboard copies by OSC 52, which no terminal confirms, and by local
// programs, which report success.
type clipboard struct {
	terminalName string
	local        bool
}

// request is what to write to the terminal.
func (c clipboard) request(text Copy) string {
	request := ansi.SetSystemClipboard(string(text))
	if c.inside("STY") {
		const longestPiece = 200 // GNU Screen drops a string that outgrows its buffer
		return ansi.ScreenPassthrough(request, longestPiece)
	}
	return request
}

// inside reports whether a multiplexer's variable is set for this terminal.
func (c clipboard) inside(variable string) bool { return c.local && os.Getenv(variable) != "" }

// copy tries the local programs, and reports on the request too.
func (c clipboard) copy(text Copy) Copied {
	size := fmt.Sprint((len(text)+1023)/1024, " KB")
	// By default tmux ignores the request, but makes its own for -w, from 3.2 on.
	inTmux := c.inside("TMUX") && pipeToAny(text, "tmux load-buffer -w -", "tmux load-buffer -")
	multiplexed := strings.HasPrefix(c.terminalName, "tmux") || strings.HasPrefix(c.terminalName, "screen")
	switch {
	case c.local && pipeToAny(text, desktopCommands()...):
		return Copied("Copied " + size + " to your clipboard.")
	case inTmux:
		return Copied("Copied " + size + " to tmux's paste buffer. Your clipboard may have it too.")
	case multiplexed && !c.inside("STY"):
		return Copied("Asked your terminal to copy " + size + ". In tmux that needs `set-clipboard on`.")
	}
	return Copied("Asked your terminal to copy " + size + " (OSC 52). Not every terminal does.")
}

// desktopCommands lists what may write the clipboard of the user's desktop.
func desktopCommands() (commands []string) {
	if os.Getenv("SSH_CONNECTION") != "" {
		return nil // this machine's desktop may be someone else's
	}
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		commands = append(commands, "wl-copy")
	}
	if runtime.GOOS == "darwin" {
		commands = append(commands, "pbcopy")
	}
	if os.Getenv("DISPLAY") != "" {
		commands = append(commands, "xclip -selection clipboard", "xsel --input --clipboard")
	}
	return commands
}

// pipeToAny runs the commands in turn, until one takes the text. The screen
// waits for them, so that quitting cannot cut a copy short.
func pipeToAny(text Copy, commands ...string) bool {
	const timeout = 2 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	for _, command := range commands {
		words := strings.Fields(command)
		cmd := exec.CommandContext(ctx, words[0], words[1:]...)
		cmd.Stdin = strings.NewReader(string(text))
		cmd.SysProcAttr = detached() // it may stay on to keep the text
		cmd.WaitDelay = timeout
		if cmd.Run() == nil {
			return true
		}
	}
	return false
}
