package read

import (
	"cmp"
	"fmt"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
	"github.com/agentodds/agentodds/internal/runs/words"
)

// tauRun is one run of τ-bench, or the like part of a τ²-bench simulation.
type tauRun struct {
	task, trial, reward string
	messages            []chatMessage
	ticks               []tick
	aborted             bool
}

func (f *jsonFile) newTauRun(t tauRun) (*runs.Run, error) {
	run := &runs.Run{Source: f.source, Task: t.task, Detail: runs.ToolCalls}
	run.Name = fmt.Sprintf("task %s, trial %s", t.task, cmp.Or(t.trial, "0"))
	f.set.Label(run, tauTrial, cmp.Or(t.trial, "0"))
	talk := &conversation{set: f.set, run: run}
	talk.read(t.messages)
	if len(run.Calls) == 0 {
		talk.readTicks(t.ticks)
	}
	var err error
	run.Outcome, err = f.options.Judge.Outcome(t.reward)
	if t.aborted {
		run.Abort()
	}
	return run, err
}

const (
	tauTask, tauTrial, tauReward = "task_id", "trial", "reward"
	tauCrash, tauGrade           = "info.error", "info.reward_info"
)

var tauKeeps = []string{tauTask, tauTrial, tauReward, tauCrash, tauGrade}

func isTauMember(m member) bool { return m.isArray("traj") }

type tauReader struct {
	*jsonFile
	messages []chatMessage
}

func newTauReader(f *jsonFile) objectReader { return &tauReader{jsonFile: f} }

func (r *tauReader) read(string) error { return jsonstream.Decode(r.stream, &r.messages) }

func (r *tauReader) finish(kept keptValues) error {
	// The grade is an object, and is null only where the run used up its steps before it was done.
	outOfSteps := kept.has(tauGrade)
	run, err := r.newTauRun(tauRun{
		task: kept.of(tauTask), trial: kept.of(tauTrial), reward: kept.of(tauReward), messages: r.messages,
		aborted: outOfSteps || words.IsError(kept.of(tauCrash)),
	})
	if err == nil {
		kept.label(r.set, run)
		r.set.Add(run)
	}
	return err
}
