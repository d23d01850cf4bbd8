// Package benchmark reads the results that benchmark harnesses write, and gives
// each to its run, where that run's calls are in another file.
package benchmark

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// A Result is how one run ended, as a harness reports it.
type Result struct {
	// id is the harness's name for the run, and copyKey is the same in each copy of its result.
	id, copyKey, task string
	outcome           runs.Outcome
	// rewards give the outcome where there are any.
	rewards []reward
	// stopped says that the agent did not come to its own end, and failure why.
	stopped bool
	failure string
	// failedCheck is the first of the grader's that it failed.
	failedCheck           string
	model, agent, prompt  string
	tokens, cost, seconds float64
	start                 lazyjson.Instant
	scope                 scope
}

type reward struct{ name, value string }

// scope is the kind of record that a result came from.
type scope uint8

const (
	standalone     scope = iota
	trialResult          // a trial, whose logs lie beside or below its file
	trialConfig          // such a trial, known only by its settings
	summary              // a list of instances
	instanceReport       // the report of one instance, which a summary may repeat
)

func succeededIf(passed bool) runs.Outcome {
	if passed {
		return runs.Succeeded
	}
	return runs.Failed
}

// Options say how to judge a reward, and which of several.
type Options struct {
	Judge  vocab.Judge
	Scorer string
}

// An Entry is a result that waits until all files are read.
type Entry struct {
	run             *runs.Run
	scope           scope
	prompt, copyKey string
	// folder is that of its trial's own file, if it has one.
	folder string
}

// Entry makes the result's run, with its names and messages in set, but does not add it.
// inList says that its file holds the results of other runs too.
func (r Result) Entry(set *runs.Set, options Options, source string, inList bool) (Entry, error) {
	run := &runs.Run{
		Source: source, Name: "task " + r.task, ID: r.id, Task: r.task, Anonymous: r.id == "", Outcome: r.outcome,
		Tokens: r.tokens, Cost: r.cost, Currency: runs.Dollars, Seconds: r.seconds, Start: r.start.DateNanos(), Message: set.Message(r.failure),
	}
	if r.id != "" {
		run.Name = "trial " + r.id
	}
	if r.failedCheck != "" {
		run.Grading = &runs.Grading{FailedCheck: set.Intern(r.failedCheck)}
	}
	set.Label(run, runs.ModelColumn, r.model)
	set.Label(run, agentColumn, r.agent)
	if len(r.rewards) > 0 {
		grade, err := options.grade(set, r.rewards)
		if err != nil {
			return Entry{}, err
		}
		grade.GiveTo(run)
		run.Review = options.review(r.rewards)
	}
	if r.stopped {
		run.Abort()
	}
	e := Entry{run: run, scope: r.scope, prompt: r.prompt, copyKey: r.copyKey}
	if (r.scope == trialResult || r.scope == trialConfig) && !inList {
		e.folder = filepath.Dir(source)
	}
	return e, nil
}

// withoutCopies keeps the first copy of each result. It clones the runs, so that the entries can be added again.
func withoutCopies(entries []Entry) (kept []*Entry) {
	copies := map[string]*Entry{}
	for _, e := range entries {
		if first := copies[e.copyKey]; first != nil {
			first.folder = cmp.Or(e.folder, first.folder)
			continue
		}
		e.run = e.run.Copy()
		kept = append(kept, &e)
		if e.copyKey != "" {
			copies[e.copyKey] = &e
		}
	}
	return kept
}

const agentColumn = "agent"

// grade goes by the reward that the user has named, or else by the one called "reward", or else by the first.
func (o Options) grade(set *runs.Set, rewards []reward) (vocab.Grade, error) {
	var names []string
	if others := slices.DeleteFunc(slices.Clone(rewards), o.isReview); len(others) > 0 {
		rewards = others
	}
	for _, r := range rewards {
		if r.name == cmp.Or(o.Scorer, "reward") {
			return o.Judge.Grade(r.value)
		}
		names = append(names, vocab.Quote(r.name))
	}
	switch {
	case o.Scorer != "":
		return vocab.Grade{}, fmt.Errorf("--scorer: the trial has no reward %s, only %s", vocab.Quote(o.Scorer), text.List(names, "and"))
	case len(rewards) > 1:
		set.Warn("The trials have the rewards %s, and the first gives the outcome. Pick another with --scorer.", text.List(names, "and"))
	}
	return o.Judge.Grade(rewards[0].value)
}

func (o Options) isReview(r reward) bool { return r.name != "" && r.name == o.Judge.ReviewName }

func (o Options) review(rewards []reward) runs.Review {
	if i := slices.IndexFunc(rewards, o.isReview); i >= 0 {
		return vocab.Review(rewards[i].value)
	}
	return runs.Review{}
}

// AddAndJoin adds the entries' runs to the set, and then joins each outcome in it, a table's too, to the run that
// has its calls. It reports whether any was joined.
func AddAndJoin(set *runs.Set, all []Entry) (joined bool) {
	for i := 0; len(set.Sources) > 1 && i < len(set.Runs); i++ {
		set.Runs[i] = new(*set.Runs[i]) // joining changes it, and the files may be finished again
	}
	entries := withoutCopies(all)
	entries = withoutRepeatedReports(entries)
	entries = withoutConfigsOfEndedTrials(entries)
	labelPrompts(set, entries)
	for _, e := range entries {
		set.Add(e.run)
	}
	return join(set, entries)
}

// withoutRepeatedReports drops each instance's own report that a summary lists too.
func withoutRepeatedReports(entries []*Entry) []*Entry {
	type instance struct {
		task   string
		passed bool
	}
	of := func(e *Entry) instance { return instance{e.run.Task, e.run.Outcome == runs.Succeeded} }
	listed := map[instance]int{}
	for _, e := range entries {
		if e.scope == summary {
			listed[of(e)]++
		}
	}
	return slices.DeleteFunc(entries, func(e *Entry) bool {
		isRepeat := e.scope == instanceReport && listed[of(e)] > 0
		if isRepeat {
			listed[of(e)]--
		}
		return isRepeat
	})
}

// withoutConfigsOfEndedTrials keeps a trial's config only while it has no result. The config then stands in for
// one.
func withoutConfigsOfEndedTrials(entries []*Entry) []*Entry {
	names, folders := map[string]bool{}, map[string]bool{}
	for _, e := range entries {
		if e.scope == trialResult {
			names[e.run.ID] = true
			folders[e.folder] = true
		}
	}
	return slices.DeleteFunc(entries, func(e *Entry) bool { return e.scope == trialConfig && (names[e.run.ID] || folders[e.folder]) })
}

// labelPrompts makes an agent of each model with each prompt, where there are several prompts.
func labelPrompts(set *runs.Set, entries []*Entry) {
	prompts := map[string]bool{}
	for _, e := range entries {
		prompts[e.prompt] = true
	}
	delete(prompts, "")
	modelOf := set.Column(runs.ModelColumn)
	for _, e := range entries {
		if e.prompt == "" {
			continue
		}
		model := modelOf(e.run)
		set.Label(e.run, "provider", model)
		set.Label(e.run, "prompt", e.prompt)
		if len(prompts) > 1 {
			set.Label(e.run, agentColumn, model+" with "+e.prompt)
		}
	}
}
