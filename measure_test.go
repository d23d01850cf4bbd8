//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// hangs passes in four trials. While there is no file named go, the fifth waits with three children: a plain one, one
// that is in a group of its own, and one that ignores being asked to end.
const hangs = `echo $AGENTODDS_TRIAL >> trials; echo '{"cost": 0.5}'
[ $AGENTODDS_TRIAL != 5 ] || [ -e go ] && exit
sleep 90 & echo $! >> children
timeout 90 sh -c 'echo $$ >> children; exec sleep 90' &
sh -c 'trap "" TERM; echo $$ >> children; exec sleep 90' &
wait`

func linesOf(dir, name string) []string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.Fields(string(data))
}

func lives(pid string) bool {
	status, err := os.ReadFile("/proc/" + pid + "/status")
	return err == nil && !strings.Contains(string(status), "(zombie)")
}

func TestCtrlCEndsTheCommandsAndLosesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	args := []string{binary, "measure", "-o", "runs.csv", hangs, "--slo-success", "50%", "--max-cost", "20"}
	p := launch(t, dir, args...)
	p.WaitFor("100% succeed", "single ■■■■○···", "4 of at most 100 runs, cost 2.00 (cost limit 20)", "▲ meets 50%", "▼ misses 50%")
	p.WaitUntil("three children", func() bool { return len(linesOf(dir, "children")) == 3 })
	if out, _ := exec.Command(binary, "measure", "-o", filepath.Join(dir, "runs.csv"), hangs).CombinedOutput(); !strings.Contains(string(out), "another measurement") {
		t.Errorf("a second one says %s", out)
	}
	p.press("\x03", "It was interrupted after 4 runs")
	_ = p.cmd.Wait()
	if p.cmd.ProcessState.ExitCode() != 2 || !p.Restored() {
		t.Errorf("it ends with %v, or leaves the screen changed", p.cmd.ProcessState)
	}
	p.WaitUntil("no children", func() bool { return !slices.ContainsFunc(linesOf(dir, "children"), lives) })

	_ = os.WriteFile(filepath.Join(dir, "go"), nil, 0o644)
	launch(t, dir, args...).WaitFor("The agent meets 50%.", "It took 9 runs, at a cost of 4.50. runs.csv had 4 of them already.")
	if got := strings.Join(linesOf(dir, "trials"), ""); got != "1234556789" {
		t.Errorf("the trials were %s", got)
	}
}

func TestAKilledMeasurementLosesNoFinishedRun(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	measure := func() *exec.Cmd {
		cmd := exec.Command(binary, "measure", "-o", "runs.csv", "--format", "json", "echo old >> started; false",
			`echo new >> started; [ $AGENTODDS_TRIAL != 6 ] || [ -e killed ] || { touch killed; kill -9 $PPID; }`)
		cmd.Dir = dir
		return cmd
	}
	first := measure()
	_ = first.Run()
	if first.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
		t.Fatalf("it ended with %v", first.ProcessState)
	}
	out := string(must(measure().Output()))
	if !strings.Contains(out, `"runs": 18,`) || len(linesOf(dir, "started")) != 19 {
		t.Errorf("after %d starts: %s", len(linesOf(dir, "started")), out)
	}
	launch(t, dir, binary, "runs.csv").WaitFor("9 of 9 runs succeed", "This is new, one of 2 sets")
}

func TestARunLeavesNoChildAndNothingForOthersToRead(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := launch(t, dir, binary, "measure", "-o", "runs.csv", "sleep 90 & echo $! > children", "--max-runs", "1")
	p.WaitFor("It stopped after 1 run")
	p.WaitUntil("no child", func() bool { return !lives(linesOf(dir, "children")[0]) })
	for _, name := range []string{"runs.csv", "runs.csv.output", "runs.csv.output/0001-agent.log"} {
		if mode := must(os.Stat(filepath.Join(dir, name))).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has the mode %v", name, mode)
		}
	}
}

func TestAMeasurementOutlivesItsTerminalUnderNohup(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("nohup", binary, "measure", "-o", "runs.csv", "kill -HUP $PPID; sleep 0.05", "--max-runs", "3")
	cmd.Dir = t.TempDir()
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "It stopped after 3 runs") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestNothingIsMeasuredOverSSH(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	out, err := s.session(t, "guest").CombinedOutput("measure -o runs.csv 'touch ran'")
	if _, absent := os.Stat(filepath.Join(s.dir, "ran")); err == nil || absent == nil || !strings.Contains(string(out), "there is no shell here") {
		t.Errorf("%v: %s", err, out)
	}
}
