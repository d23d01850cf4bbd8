package ingest

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/transcript"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
)

// tauRun is one run of τ-bench, or the like part of a τ²-bench simulation.
type tauRun struct {
	task, trial, reward string
	messages            *transcript.Part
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
	if usedRule := c.Add(t.messages, f.source); usedRule {
		f.noteRule()
	}
	c.Fill(f.set, run)
	return run, err
}

func isTau(record lazyjson.Object) bool { return record.Get("traj").IsList() }

func (p *parser) readTau(record lazyjson.Object) error {
	info := record.Get("info").Object()
	// The grade is an object, and is null only where the run used up its steps before it was done.
	outOfSteps := info.Has("reward_info") && !info.Get("reward_info").IsObject()
	t := tauRun{
		task: record.Text(tauTask), trial: record.Text(tauTrial), reward: record.Text("reward"),
		messages: transcript.Tau(record.Get("traj"), p.transcriptOptions()), aborted: outOfSteps || vocab.IsError(info.Text("error")),
	}
	grading := p.tauGrading(info)
	keys := record.Flat(table.MostNesting)
	return p.queueChecked(func() error {
		run, err := p.file.newTauRun(t)
		if err != nil {
			return err
		}
		for _, m := range keys {
			if p.file.set.Wants(m.Name) {
				p.file.set.Label(run, m.Name, m.Value.Text())
			}
		}
		run.Grading = p.file.gradingOf(run.Task, grading)
		p.file.set.Add(run)
		return nil
	})
}

const (
	tau2Ending, tau2Tasks  = "termination_reason", "tasks"
	tau2Results, tau2Lists = "simulations", "simulation_index"
)

// tau2Setting is what a file of results says of all its runs.
type tau2Setting struct {
	domain, model string
	// expected has the calls that each task asks for.
	expected map[string][]expectedAction
}

type tau2Run struct {
	*runs.Run
	ending  string
	grading tauGrading
}

// readSimulation queues an action that makes the run and passes it to use.
func (p *parser) readSimulation(s lazyjson.Object, use func(tau2Run)) error {
	if messages := s.Get("messages"); messages.IsSet() && !messages.IsList() {
		return fmt.Errorf("%s/messages holds a value of the wrong type", p.stream.Pointer())
	}
	ending := s.Text(tau2Ending)
	t := tauRun{
		task: s.Text(tauTask), trial: s.Text(tauTrial), reward: s.Text("reward_info.reward"), messages: transcript.Tau2(s, p.transcriptOptions()),
		aborted: ending != "" && ending != "user_stop" && ending != "agent_stop",
	}
	grading := p.tau2Grading(s)
	cost, seconds := s.Get("agent_cost").Amount(), s.Get("duration").Amount()
	start := s.First("start_time", "timestamp").Instant().DateNanos()
	return p.queueChecked(func() error {
		run, err := p.file.newTauRun(t)
		run.Start = start
		run.Cost = cmp.Or(cost, run.Cost)
		run.Seconds = seconds
		p.file.set.Label(run, tauTask, t.task)
		use(tau2Run{run, ending, grading})
		return err
	})
}

func (r *reader) addTau2(run tau2Run, setting tau2Setting) {
	r.set.Label(run.Run, runs.ModelColumn, setting.model)
	r.set.Label(run.Run, "domain", setting.domain)
	r.set.Label(run.Run, tau2Ending, run.ending)
	if expected := setting.expected[run.Task]; expected != nil {
		run.grading.expected = expected
	}
	run.Grading = r.gradingOf(run.Task, run.grading)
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
	tasks  lazyjson.Value
}

func (*tau2Document) holds(name string, isList bool) bool {
	return isList && (name == tau2Results || name == tau2Lists || name == tau2Tasks)
}

func (d *tau2Document) read(name string) error {
	if name == tau2Tasks { // which come after the runs, if the keys are sorted
		value, err := d.stream.ReadValue()
		d.tasks = bytes.Clone(value)
		d.place(d.tasks)
		return err
	}
	before := slices.Clip(d.places)
	defer func() { d.places = before }()
	return d.stream.Elements(func() error {
		value, err := d.stream.ReadValue()
		if err != nil || name == tau2Lists {
			d.listed++
			return err
		}
		d.places = before
		d.place(lazyjson.Value(value))
		return d.readSimulation(lazyjson.Value(value).Object(), func(run tau2Run) { d.runs = append(d.runs, run) })
	})
}

func (d *tau2Document) finish(rest lazyjson.Object) error {
	info := rest.Get("info").Object()
	setting := tau2Setting{domain: info.Text("environment_info.domain_name"), model: info.Text("agent_info.llm")}
	if d.tasks == nil {
		d.tasks = rest.Get(tau2Tasks)
	}
	setting.expected = d.tau2Tasks(d.tasks)
	d.queue(func() {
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
	return p.readSimulation(record, func(run tau2Run) { p.file.tau2.separate = append(p.file.tau2.separate, run) })
}

// tau2Folders joins the files of τ²-bench's result folders, in which results.json
// may be only an index to a file for each run under simulations/.
type tau2Folders struct {
	indexes []*tau2Index
	// separate are the runs that came in files of their own.
	separate []tau2Run
	// discarded are the runs that the benchmark threw away and made again.
	discarded []*runs.Run
}

type tau2Index struct {
	source  string
	setting tau2Setting
	listed  int
}

func isDiscardedPath(path string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "hallucination_discarded")
}

// isTau2Artifacts reports whether a folder holds the logs and audio of one simulation, and so no runs.
func isTau2Artifacts(folder string) bool {
	task := filepath.Dir(folder)
	return strings.HasPrefix(filepath.Base(folder), "sim_") && strings.HasPrefix(filepath.Base(task), "task_") &&
		filepath.Base(filepath.Dir(task)) == "artifacts"
}

// finishTau2 adds the runs that had to wait for other files.
func (r *reader) finishTau2() {
	byFolder, found := map[string]*tau2Index{}, map[*tau2Index]int{}
	for _, index := range r.tau2.indexes {
		byFolder[filepath.Join(filepath.Dir(index.source), "simulations")] = index
	}
	for _, run := range r.tau2.separate {
		var setting tau2Setting
		if index := byFolder[filepath.Dir(run.Source)]; index != nil {
			found[index]++
			setting = index.setting
		}
		r.addTau2(tau2Run{run.Copy(), run.ending, run.grading}, setting)
	}
	for _, index := range r.tau2.indexes {
		if found[index] != index.listed {
			r.set.Warn("%s is an index of %s, and the files read from simulations/ beside it hold %s. Name the whole folder.",
				index.source, numfmt.Plural(index.listed, "run", "runs"), numfmt.Count(found[index]))
		}
	}
	askedFor := len(r.set.Runs) == 0
	for _, run := range r.tau2.discarded {
		if askedFor {
			r.set.Add(run)
		} else {
			r.set.LeaveOut(run, "τ²-bench discarded it and made another")
		}
	}
}
