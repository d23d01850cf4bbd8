package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// The exit statuses that do not mean a stopped run. They are those of git bisect and of the shell.
const (
	exitSuccess       = 0
	exitFailure       = 1
	exitNoOutcome     = 125
	exitNotExecutable = 126
	exitNotFound      = 127
)

const (
	// toTidyUp is how long a command has between being asked to end and being killed.
	toTidyUp = 2 * time.Second
	// toFlush is how long the children of a command that has ended may go on writing.
	toFlush = 500 * time.Millisecond
)

// A job is a run that is to be made.
type job struct {
	measure.Slot
	command, task string
	trial         int
	timeout       time.Duration // 0 for none
	output        string        // the path of its log
}

// A result has a run that is Ended, unless it was cut short.
type result struct {
	measure.Slot
	measure.Run
	unread string // a warning about its last line
	err    error  // which ends the measurement
}

func (j job) run(ctx context.Context) result {
	r := result{Slot: j.Slot}
	log, err := createLog(j.output)
	if err != nil {
		r.err = err
		return r
	}
	var stdout, stderr tail
	r.Start = time.Now()
	ending, err := j.execute(ctx, io.MultiWriter(log, &stdout), io.MultiWriter(log, &stderr))
	r.Seconds = time.Since(r.Start).Seconds()
	r.err = log.close()
	switch {
	case errors.Is(err, context.Canceled):
		return r
	case errors.Is(err, context.DeadlineExceeded):
		r.Outcome = runs.GivenUp
		r.Error = "timed out"
	case err != nil:
		r.err = fmt.Errorf("%s cannot be run: %w", quote(j.command), err)
		return r
	case ending.ExitCode() == exitNotExecutable, ending.ExitCode() == exitNotFound:
		r.err = fmt.Errorf("%s cannot be run: %s", quote(j.command), mask.Text(cmp.Or(stderr.lastLine(), stdout.lastLine(), ending.String())))
		return r
	default:
		r.Outcome, r.Error = outcomeOf(ending, stderr.lastLine())
	}
	r.State = measure.Ended
	r.Report, r.unread = readReport(stdout.last())
	return r
}

func outcomeOf(ending *os.ProcessState, lastWords string) (_ runs.Outcome, stoppedBy string) {
	switch ending.ExitCode() {
	case exitSuccess:
		return runs.Succeeded, ""
	case exitFailure:
		return runs.Failed, ""
	case exitNoOutcome:
		return runs.NoOutcome, ""
	}
	if pattern := mask.Pattern(lastWords); pattern != "" {
		return runs.GivenUp, pattern + " (" + ending.String() + ")"
	}
	return runs.GivenUp, ending.String()
}

// execute leaves nothing of the command running. If that was ended by ctx or by the timeout, the error is the context's.
func (j job) execute(ctx context.Context, stdout, stderr io.Writer) (*os.ProcessState, error) {
	if j.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, j.timeout)
		defer cancel()
	}
	cmd := shell(ctx, j.command)
	cmd.Env = append(os.Environ(), "AGENTODDS_TASK="+j.task, "AGENTODDS_TRIAL="+strconv.Itoa(j.trial))
	cmd.Stdout, cmd.Stderr = stdout, stderr
	cmd.WaitDelay = toFlush
	var cutShort error
	cmd.Cancel = func() error {
		cutShort = ctx.Err()
		endAll(cmd.Process)
		return nil
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	err := cmd.Wait()
	endStragglers(cmd.Process)
	if cmd.ProcessState == nil {
		return nil, err
	}
	return cmd.ProcessState, cutShort
}

func quote(command string) string {
	return "`" + text.Shorten(text.Clean(mask.Text(command)), 60) + "`"
}
