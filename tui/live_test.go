package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/project"
)

// liveRuns is a dashboard that follows a table of attempts.
type liveRuns struct {
	*driver
	path string
}

const liveHeader = "task,trial,tool,error,outcome\n"

func startLive(t *testing.T, adjust ...func(*Options)) liveRuns {
	t.Helper()
	path := filepath.Join(t.TempDir(), "runs.csv")
	if err := os.WriteFile(path, []byte(liveHeader+earlyRows), 0o600); err != nil {
		t.Fatal(err)
	}
	opened := withProject(t, path, project.Options{Follow: true})
	return liveRuns{start(t, "bookstore", 120, 40, append([]func(*Options){opened}, adjust...)...), path}
}

// write waits for the screen to show the text.
func (l liveRuns) write(rows string, flag int, text string) *driver {
	l.t.Helper()
	file, err := os.OpenFile(l.path, os.O_WRONLY|flag, 0)
	if err != nil {
		l.t.Fatal(err)
	}
	if _, err := file.WriteString(rows); err != nil || file.Close() != nil {
		l.t.Fatal(err)
	}
	return l.until(func() bool { return strings.Contains(l.text(), text) })
}

const earlyRows = `refund,1,pay,declined,fail
refund,2,pay,declined,fail
rebook,1,find,timeout,fail
rebook,2,find,,pass
`

// These put another error and another task first.
const lateRows = `a-move,1,hold,locked,fail
a-move,2,hold,locked,fail
a-move,3,hold,locked,fail
a-move,3,pay,declined,
a-move,4,hold,locked,fail
`

func TestThePlaceIsKeptAsRunsCome(t *testing.T) {
	t.Parallel()
	l := startLive(t)
	l.keys("enter down").shows("Runs with this error of pay", "2 of 2", "task refund, trial 2").hides("live")
	l.write(lateRows, os.O_APPEND, "live").shows("Runs with this error of pay", "3 of 3", "▸ task refund, trial 2")
	l.keys("esc").shows("1 of 8 runs succeed").keys("enter").shows("Runs with this error of pay")
}

func TestTheChosenTaskIsKeptAsRunsCome(t *testing.T) {
	t.Parallel()
	l := startLive(t)
	l.keys("right").shows("task rebook: 1 of 2")
	l.write(lateRows, os.O_APPEND, "1 of 8 runs").shows("task rebook: 1 of 2").keys("enter").shows("Trials of task rebook")
}

func TestSliderChangesOutlastANewFitAndCanBeUndone(t *testing.T) {
	t.Parallel()
	l := startLive(t)
	first := l.next.Settings
	l.change(l.next.Settings.With(engine.Retries, 7))
	l.keys("1")
	l.write(lateRows, os.O_APPEND, "live").until(func() bool { return l.next.Refits > 0 }).settle()
	fitted := l.next.Project.Settings
	if fitted.Get(engine.StepSuccess) == first.Get(engine.StepSuccess) {
		t.Fatal("the model has not been fitted again")
	}
	l.shows("Outcome").has(engine.Retries, 7).has(engine.StepSuccess, fitted.Get(engine.StepSuccess))
	l.keys("u").has(engine.Retries, fitted.Get(engine.Retries)).has(engine.StepSuccess, fitted.Get(engine.StepSuccess))
	l.keys("7").shows("1 of 8 runs succeed")
}

func TestABadRowIsNamedAndTheRunsStay(t *testing.T) {
	t.Parallel()
	l := startLive(t)
	l.write("x,1,pay,,perhaps\n", os.O_APPEND, "line 6").shows("1 of 4 runs succeed")
	l.write("", os.O_TRUNC, "No run has ended yet").hides("line 6")
	l.write(liveHeader+lateRows, os.O_APPEND, "0 of 4 runs succeed")
}

func TestABadRowIsNamedOverAnOlderNotice(t *testing.T) {
	t.Parallel()
	l := startLive(t)
	l.keys("u").shows("to undo")
	l.write("x,1,pay,,perhaps\n", os.O_APPEND, "line 6").hides("to undo")
}

func TestTheOpenRunStaysAmongTheLatest(t *testing.T) {
	t.Parallel()
	hours := func(from, to int) (rows string) {
		for hour := from; hour < to; hour++ {
			rows += fmt.Sprintf("t%03d,%d,pay,,pass\n", hour, 1_772_000_000+3600*hour)
		}
		return rows
	}
	l := startLive(t)
	l.write("task,time,tool,error,outcome\n"+hours(0, 100), os.O_TRUNC, "Over time").keys("down enter").shows("The latest runs").keys("end enter").shows("Task t099")
	l.write(hours(100, 200), os.O_APPEND, "live")
	l.until(func() bool { return len(l.next.Project.Current().Runs) == 200 })
	l.settle().shows("Task t099", "13 of 113")
}

func TestARunThatLeavesItsListIsNotSwappedForAnother(t *testing.T) {
	t.Parallel()
	l := startLive(t)
	l.keys("enter down enter").shows("Task refund, trial 2")
	l.write(liveHeader+strings.Replace(earlyRows, "refund,2,pay,declined", "refund,2,pay,", 1), os.O_TRUNC, "no longer one of these")
}

func TestARunWhoseListIsGoneIsClosedWithANotice(t *testing.T) {
	t.Parallel()
	l := startLive(t)
	l.keys("enter enter").shows("Task refund, trial 1")
	l.write(liveHeader+strings.ReplaceAll(earlyRows, "declined", ""), os.O_TRUNC, "Findings").shows("has no runs any more")
}

func TestAGuestSeesNoMessageOfLaterRuns(t *testing.T) {
	t.Parallel()
	l := startLive(t, func(o *Options) { o.Project = new(o.Project.ForAudience()) })
	l.write(lateRows, os.O_APPEND, "1 of 8 runs").shows("(message 1)").hides("locked").hides("declined")
}

func TestTheArrowsWaitForTheFirstRuns(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "runs.csv")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := project.Runs([]string{path}, project.Options{}).Await()
	if err != nil {
		t.Fatal(err)
	}
	l := liveRuns{start(t, "bookstore", 120, 40, func(o *Options) { o.Project = &p }), path}
	l.keys("right").shows("No run has ended yet").has(engine.Steps, 20)
	l.write(liveHeader+earlyRows, os.O_APPEND, "1 of 4 runs succeed").keys("enter").shows("Runs with this error of pay")
}
