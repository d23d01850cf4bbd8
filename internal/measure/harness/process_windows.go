package harness

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// shell writes its own command line, since cmd.exe does not undo the usual quoting.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + command + `"`, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return cmd
}

func checkSyntax(string) error { return nil }

func endAll(p *os.Process) {
	_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(p.Pid)).Run()
}

func endStragglers(*os.Process) {}
