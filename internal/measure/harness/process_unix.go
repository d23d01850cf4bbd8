//go:build unix

package harness

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/agentodds/agentodds/internal/mask"
)

const shellPath = "/bin/sh"

// shell gives the command a session of its own, so that it cannot take the terminal, and can be ended whole.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, shellPath, "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// checkSyntax runs nothing. The shell's status for a slip is 2, which would pass for a stopped run.
func checkSyntax(command string) error {
	said, err := exec.Command(shellPath, "-n", "-c", command).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s cannot be run: %s", quote(command), mask.Text(cmp.Or(string(bytes.TrimSpace(said)), err.Error())))
	}
	return nil
}

// endAll ends a running command with its children.
func endAll(p *os.Process) { endGroups(groupsOf(p.Pid)) }

// endStragglers kills what a command has left in the background.
func endStragglers(p *os.Process) { signalGroups([]int{p.Pid}, syscall.SIGKILL) }

func endGroups(groups []int) {
	deadline := time.Now().Add(toTidyUp)
	signalGroups(groups, syscall.SIGTERM)
	for anyLives(groups) && time.Now().Before(deadline) {
		time.Sleep(20 * time.Millisecond)
	}
	signalGroups(groups, syscall.SIGKILL)
}

// signalGroups reports whether any of the groups has a process.
func signalGroups(groups []int, signal syscall.Signal) (found bool) {
	for _, group := range groups {
		if syscall.Kill(-group, signal) == nil {
			found = true
		}
	}
	return found
}

// anyLives passes over dead processes that nobody has collected, as in a container with no init.
func anyLives(groups []int) bool {
	if all := processes(); all != nil {
		return slices.ContainsFunc(all, func(p process) bool { return p.state != 'Z' && slices.Contains(groups, p.group) })
	}
	return signalGroups(groups, 0)
}

// groupsOf lists the process groups of a session's leader and of all that descends from it. Children such as
// timeout(1) and an agent's own shells have groups of their own.
func groupsOf(leader int) []int {
	all, family, groups := processes(), []int{leader}, []int{leader}
	for i := 0; i < len(family); i++ {
		for _, p := range all {
			if (p.parent == family[i] || p.session == family[i]) && !slices.Contains(family, p.id) {
				family = append(family, p.id)
				groups = append(groups, p.group)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(groups)))
}

type process struct {
	id, parent, group, session int
	state                      rune
}

// processes is empty on a system that has no /proc like Linux's.
func processes() (all []process) {
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		line, _ := os.ReadFile(path) // it may have ended
		afterName := line[bytes.LastIndexByte(line, ')')+1:]
		var p process
		_, _ = fmt.Sscan(string(line), &p.id)
		if _, err := fmt.Sscanf(string(afterName), " %c %d %d %d", &p.state, &p.parent, &p.group, &p.session); err == nil && p.group > 1 {
			all = append(all, p)
		}
	}
	return all
}
