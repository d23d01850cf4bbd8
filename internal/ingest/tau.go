package ingest

import (
	"cmp"
	"fmt"

	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/transcript"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// tauRun is one run of τ-bench, or the like part of a τ²-bench simulation.
type tauRun struct {
	task, trial, reward string
	said                *transcript.Part
	aborted             bool
}

const tauTask, tauTrial = "task_id", "trial"

func (f *jsonFile) newTauRun(t tauRun) (*runs.Run, error) {
	run := &runs.Run{Source: f.source, Task: t.task, Trial: runs.TrialOf(t.trial)}
	run.Name = fmt.Sprintf("task %s, trial %s", t.task, cmp.Or(t.trial, "0"))
	f.set.Label(run, tauTrial, cmp.Or(t.trial, "0"))
	grade, err := f.options.Judge.Grade(t.reward)
	grade.GiveTo(run)
	if t.aborted {
		run.Abort()
	}
	c := transcript.NewConversation(f.set)
	c.Add(t.said)
	c.Fill(run)
	f.noteRule(t.said)
	return run, err
}

func isTau(record lazyjson.Object) bool { return record.Get("traj").IsList() }

func (p *parser) readTau(record lazyjson.Object) error {
	info := record.Get("info").Object()
	// The grade is an object, and is null only where the run used up its steps before it was done.
	outOfSteps := info.Has("reward_info") && !info.Get("reward_info").IsObject()
	t := tauRun{
		task: record.Text(tauTask), trial: record.Text(tauTrial), reward: record.Text("reward"),
		said: transcript.Tau(record.Get("traj"), p.file.rule()), aborted: outOfSteps || vocab.IsError(info.Text("error")),
	}
	keys := record.Flat(table.MostNesting)
	return p.then(func() error {
		run, err := p.file.newTauRun(t)
		if err != nil {
			return err
		}
		for _, m := range keys {
			if p.file.set.Wants(m.Name) {
				p.file.set.Label(run, m.Name, m.Value.Text())
			}
		}
		p.file.set.Add(run)
		return nil
	})
}
