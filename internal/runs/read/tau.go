package read

import (
	"cmp"
	"fmt"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

// tauRun is one run of τ-bench, or the like part of a τ²-bench simulation.
type tauRun struct {
	task, trial, reward string
	messages            []chatMessage
}

func (f *jsonFile) newTauRun(t tauRun) (*runs.Run, error) {
	run := &runs.Run{Source: f.source, Task: t.task, Detail: runs.ToolCalls}
	run.Name = fmt.Sprintf("task %s, trial %s", t.task, cmp.Or(t.trial, "0"))
	(&conversation{set: f.set, run: run}).read(t.messages)
	var err error
	run.Outcome, err = f.options.Judge.Outcome(t.reward)
	return run, err
}

const tauTask, tauTrial, tauReward = "task_id", "trial", "reward"

var tauKeeps = []string{tauTask, tauTrial, tauReward}

func isTauMember(m member) bool { return m.isArray("traj") }

type tauReader struct {
	*jsonFile
	messages []chatMessage
}

func newTauReader(f *jsonFile) objectReader { return &tauReader{jsonFile: f} }

func (r *tauReader) read(string) error { return jsonstream.Decode(r.stream, &r.messages) }

func (r *tauReader) finish(kept keptValues) error {
	run, err := r.newTauRun(tauRun{task: kept.of(tauTask), trial: kept.of(tauTrial), reward: kept.of(tauReward), messages: r.messages})
	if err == nil {
		r.set.Add(run)
	}
	return err
}
