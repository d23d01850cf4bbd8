package read

import (
	"cmp"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

const tau2Domain, tau2Model = "info.environment_info.domain_name", "info.agent_info.llm"

var tau2Keeps = []string{tau2Domain, tau2Model}

func isTau2Member(m member) bool { return m.isArray("simulations") }

// tau2Reader holds the runs of a τ²-bench file until its domain is known.
type tau2Reader struct {
	*jsonFile
	runs []*runs.Run
}

func newTau2Reader(f *jsonFile) objectReader { return &tau2Reader{jsonFile: f} }

type tau2Simulation struct {
	Task       scalar `json:"task_id"`
	Trial      scalar `json:"trial"`
	Ending     scalar `json:"termination_reason"`
	AgentCost  scalar `json:"agent_cost"`
	RewardInfo struct {
		Reward scalar `json:"reward"`
	} `json:"reward_info"`
	Messages []chatMessage `json:"messages"`
}

func (r *tau2Reader) read(string) error { return r.stream.Elements(r.readSimulation) }

func (r *tau2Reader) readSimulation() error {
	var s tau2Simulation
	if err := jsonstream.Decode(r.stream, &s); err != nil {
		return err
	}
	run, err := r.newTauRun(tauRun{task: string(s.Task), trial: string(s.Trial), reward: string(s.RewardInfo.Reward), messages: s.Messages})
	run.Cost = cmp.Or(s.AgentCost.Amount(), run.Cost)
	if s.Ending == "infrastructure_error" {
		r.set.LeaveOut(run, "an infrastructure error, which τ²-bench leaves out too")
	} else {
		r.runs = append(r.runs, run)
	}
	return err
}

func (r *tau2Reader) finish(kept keptValues) error {
	domain := kept.of(tau2Domain)
	for _, run := range r.runs {
		r.agents[kept.of(tau2Model)] = true
		if domain != "" && run.Task != "" {
			run.Task = domain + "/" + run.Task
		}
		r.set.Add(run)
	}
	return nil
}
