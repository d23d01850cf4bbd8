package read

import (
	"cmp"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

const (
	tau2Domain, tau2Model  = "info.environment_info.domain_name", "info.agent_info.llm"
	tau2Ending, tau2Cost   = "termination_reason", "agent_cost"
	tau2Duration           = "duration"
	tau2Grade, tau2Reward  = "reward_info", "reward_info.reward"
	tau2Results, tau2Lists = "simulations", "simulation_index"
)

var (
	tau2Keeps           = []string{tau2Domain, tau2Model}
	tau2SimulationKeeps = []string{tauTask, tauTrial, tau2Ending, tau2Cost, tau2Duration, tau2Grade, tau2Reward}
)

// tau2Setting is what a file of results says of all its runs.
type tau2Setting struct{ domain, model string }

type tau2Simulation struct {
	Task       scalar `json:"task_id"`
	Trial      scalar `json:"trial"`
	Ending     scalar `json:"termination_reason"`
	AgentCost  scalar `json:"agent_cost"`
	Duration   scalar `json:"duration"`
	RewardInfo struct {
		Reward scalar `json:"reward"`
	} `json:"reward_info"`
	Messages []chatMessage `json:"messages"`
	Ticks    []tick        `json:"ticks"`
}

type tau2Run struct {
	*runs.Run
	ending scalar
}

func (f *jsonFile) newTau2Run(s *tau2Simulation) (tau2Run, error) {
	run, err := f.newTauRun(tauRun{
		task: string(s.Task), trial: string(s.Trial), reward: string(s.RewardInfo.Reward), messages: s.Messages, ticks: s.Ticks,
		aborted: s.Ending != "" && s.Ending != "user_stop" && s.Ending != "agent_stop",
	})
	run.Cost = cmp.Or(s.AgentCost.Amount(), run.Cost)
	f.set.Label(run, tauTask, string(s.Task))
	run.Currency = runs.Dollars
	run.Seconds = s.Duration.Amount()
	return tau2Run{run, s.Ending}, err
}

func (r *reader) addTau2(run tau2Run, setting tau2Setting) {
	r.set.Label(run.Run, runs.ModelColumn, setting.model)
	r.set.Label(run.Run, "domain", setting.domain)
	r.set.Label(run.Run, tau2Ending, string(run.ending))
	if setting.domain != "" && run.Task != "" {
		run.Task = setting.domain + "/" + run.Task
	}
	switch {
	case run.ending == "infrastructure_error":
		r.set.LeaveOut(run.Run, "an infrastructure error, which τ²-bench leaves out too")
	case isDiscardedPath(run.Source):
		r.tau2.discarded = append(r.tau2.discarded, run.Run)
	default:
		r.set.Add(run.Run)
	}
}

func isTau2Member(m member) bool { return m.isArray(tau2Results) || m.isArray(tau2Lists) }

// tau2Reader holds the runs of a file of results until its domain is known.
type tau2Reader struct {
	*jsonFile
	runs   []tau2Run
	listed int
}

func newTau2Reader(f *jsonFile) objectReader { return &tau2Reader{jsonFile: f} }

func (r *tau2Reader) read(path string) error {
	if path == tau2Results {
		return r.stream.Elements(r.readSimulation)
	}
	return r.stream.Elements(func() error {
		r.listed++
		return r.stream.SkipValue()
	})
}

func (r *tau2Reader) readSimulation() error {
	var s tau2Simulation
	if err := jsonstream.Decode(r.stream, &s); err != nil {
		return err
	}
	run, err := r.newTau2Run(&s)
	r.runs = append(r.runs, run)
	return err
}

func (r *tau2Reader) finish(kept keptValues) error {
	setting := tau2Setting{domain: kept.of(tau2Domain), model: kept.of(tau2Model)}
	for _, run := range r.runs {
		r.addTau2(run, setting)
	}
	if len(r.runs) == 0 && r.listed > 0 {
		r.tau2.indexes = append(r.tau2.indexes, &tau2Index{source: r.source, setting: setting, listed: r.listed})
	}
	return nil
}

// isTau2SimulationMember needs the ending and the grade, which τ²-bench writes
// first, since a table's row may have messages too.
func isTau2SimulationMember(m member) bool {
	return (m.isArray("messages") || m.isArray("ticks")) &&
		m.kept.has(tau2Ending) && (m.kept.has(tau2Grade) || m.kept.has(tau2Reward))
}

// tau2SimulationReader reads a simulation that stands alone.
type tau2SimulationReader struct {
	*jsonFile
	simulation tau2Simulation
}

func newTau2SimulationReader(f *jsonFile) objectReader { return &tau2SimulationReader{jsonFile: f} }

func (r *tau2SimulationReader) read(path string) error {
	if path == "ticks" {
		return jsonstream.Decode(r.stream, &r.simulation.Ticks)
	}
	return jsonstream.Decode(r.stream, &r.simulation.Messages)
}

func (r *tau2SimulationReader) finish(kept keptValues) error {
	s := &r.simulation
	s.Task = scalar(kept.of(tauTask))
	s.Trial = scalar(kept.of(tauTrial))
	s.Ending = scalar(kept.of(tau2Ending))
	s.AgentCost = scalar(kept.of(tau2Cost))
	s.Duration = scalar(kept.of(tau2Duration))
	s.RewardInfo.Reward = scalar(kept.of(tau2Reward))
	run, err := r.newTau2Run(s)
	r.tau2.apart = append(r.tau2.apart, run)
	return err
}
