package ingest

import (
	"cmp"
	"fmt"

	"github.com/agentodds/agentodds/internal/ingest/transcript"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

const (
	tau2Ending             = "termination_reason"
	tau2Results, tau2Lists = "simulations", "simulation_index"
)

// tau2Setting is what a file of results says of all its runs.
type tau2Setting struct{ domain, model string }

type tau2Run struct {
	*runs.Run
	ending string
}

// readSimulation gives use the run, in a step.
func (p *parser) readSimulation(s lazyjson.Object, use func(tau2Run)) error {
	if messages := s.Get("messages"); messages.IsSet() && !messages.IsList() {
		return fmt.Errorf("%s/messages holds a value of the wrong type", p.stream.StackPointer())
	}
	ending := s.Text(tau2Ending)
	t := tauRun{
		task: s.Text(tauTask), trial: s.Text(tauTrial), reward: s.Text("reward_info.reward"), said: transcript.Tau2(s, p.file.rule()),
		aborted: ending != "" && ending != "user_stop" && ending != "agent_stop",
	}
	cost, seconds := s.Get("agent_cost").Amount(), s.Get("duration").Amount()
	start := s.First("start_time", "timestamp").Instant().OfCalendar()
	return p.then(func() error {
		run, err := p.file.newTauRun(t)
		run.Start = start
		run.Cost = cmp.Or(cost, run.Cost)
		run.Seconds = seconds
		p.file.set.Label(run, tauTask, t.task)
		use(tau2Run{run, ending})
		return err
	})
}

func (r *reader) addTau2(run tau2Run, setting tau2Setting) {
	r.set.Label(run.Run, runs.ModelColumn, setting.model)
	r.set.Label(run.Run, "domain", setting.domain)
	r.set.Label(run.Run, tau2Ending, run.ending)
	if setting.domain != "" && run.Task != "" {
		run.Task = setting.domain + "/" + run.Task
	}
	switch {
	case run.ending == "infrastructure_error":
		r.set.Lose(run.Run, "an infrastructure error, which τ²-bench leaves out too")
	case isDiscardedPath(run.Source):
		r.tau2.discarded = append(r.tau2.discarded, run.Run)
	default:
		r.set.Add(run.Run)
	}
}

// tau2Document holds the runs of a file of results until its domain is known.
type tau2Document struct {
	*parser
	runs   []tau2Run
	listed int
}

func (*tau2Document) holds(name string, isList bool) bool {
	return isList && (name == tau2Results || name == tau2Lists)
}

func (d *tau2Document) read(name string) error {
	return d.stream.Elements(func() error {
		value, err := d.stream.ReadValue()
		if err != nil || name == tau2Lists {
			d.listed++
			return err
		}
		return d.readSimulation(lazyjson.Value(value).Object(), func(run tau2Run) { d.runs = append(d.runs, run) })
	})
}

func (d *tau2Document) finish(rest lazyjson.Object) error {
	info := rest.Get("info").Object()
	setting := tau2Setting{domain: info.Text("environment_info.domain_name"), model: info.Text("agent_info.llm")}
	d.thenSurely(func() {
		f := d.file
		for _, run := range d.runs {
			f.addTau2(run, setting)
		}
		if len(d.runs) == 0 && d.listed > 0 {
			f.tau2.indexes = append(f.tau2.indexes, &tau2Index{source: f.source, setting: setting, listed: d.listed})
		}
	})
	return nil
}

// isTau2Simulation needs the ending and the grade, since a table's row may have messages too.
func isTau2Simulation(record lazyjson.Object) bool {
	return record.Has(tau2Ending) && record.Has("reward_info") && (record.Get("messages").IsList() || record.Get("ticks").IsList())
}

// readLoneSimulation reads one that is in a file of its own.
func (p *parser) readLoneSimulation(record lazyjson.Object) error {
	return p.readSimulation(record, func(run tau2Run) { p.file.tau2.apart = append(p.file.tau2.apart, run) })
}
