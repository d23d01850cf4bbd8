package ingest

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// inspectLog holds the samples of an Inspect log until all logs are read.
type inspectLog struct {
	inspectHeader
	source  string
	samples []*scoredRun
}

type inspectHeader struct {
	status, task, taskID, model string
	created                     lazyjson.Instant
	// taskName tells a task from the same one with other arguments, whose samples share ids but not content.
	taskName string
	// scorers lists the main one first. Without any, that is the first of the samples'.
	scorers []string
}

func inspectHeaderOf(o lazyjson.Object) inspectHeader {
	eval := o.Get("eval").Object()
	h := inspectHeader{
		status: o.Text("status"), task: eval.Text("task"), taskID: eval.Text("task_id"), created: eval.Get("created").Instant(),
		model: eval.Text("model"), taskName: eval.Text("task"),
	}
	args := jsontext.Value(eval.Get("task_args")).Clone()
	_ = args.Canonicalize() // arguments that have no canonical form are compared as written
	if args.Kind() == '{' && string(args) != "{}" {
		digest := sha256.Sum256(args)
		h.taskName = fmt.Sprintf("%s#%x", h.task, digest[:4])
	}
	for scorer := range eval.Get("scorers").Objects() {
		h.scorers = append(h.scorers, scorer.Text("name"))
	}
	for score := range o.Get("results.scores").Objects() {
		h.scorers = append(h.scorers, score.Text("scorer"))
	}
	return h
}

type scoredRun struct {
	run                           *runs.Run
	scores                        scores
	crashed, limited, invalidated bool
}

const inspectDataset = "eval.dataset"

// isInspectHeader detects a log with no samples. The dataset must be an object, since a table's row may name one
// too.
func isInspectHeader(record lazyjson.Object) bool { return record.Get(inspectDataset).IsObject() }

func (p *parser) readInspectHeader(record lazyjson.Object) error {
	return p.newInspectDocument().finish(record)
}

// inspectDocument is a log in JSON.
type inspectDocument struct {
	*parser
	log *inspectLog
}

func (p *parser) newInspectDocument() *inspectDocument {
	return &inspectDocument{p, &inspectLog{source: p.file.source}}
}

func (*inspectDocument) holds(name string, isList bool) bool { return isList && name == "samples" }

func (d *inspectDocument) read(string) error {
	return d.stream.Elements(func() error {
		sample, err := readSample(d.stream, d.file.options)
		if err != nil {
			return err
		}
		d.queue(func() { d.file.addToLog(d.log, sample) })
		return nil
	})
}

func (d *inspectDocument) finish(rest lazyjson.Object) error {
	d.log.inspectHeader = inspectHeaderOf(rest)
	return d.queueChecked(func() error { return d.file.addLog(d.log) })
}

// samplesDocument has its samples before any header. They are Inspect's unless they are rows with a plain outcome.
type samplesDocument struct {
	*inspectDocument
	hasRows bool
}

func (d *samplesDocument) read(string) error {
	return d.inList(func() error {
		return d.stream.Elements(func() error {
			value, err := d.stream.ReadValue()
			if err != nil {
				return err
			}
			if row := lazyjson.Value(bytes.Clone(value)).Object(); table.LooksLikeRun(row) && !row.Has("scores") {
				d.hasRows = true
				return d.readRecord(row)
			}
			sample, err := sampleOf(placed{lazyjson.Value(value), d.stream.Line()}, d.file.options)
			if err == nil {
				d.queue(func() { d.file.addToLog(d.log, sample) })
			}
			return err
		})
	})
}

func (d *samplesDocument) finish(rest lazyjson.Object) error {
	if d.hasRows {
		return nil
	}
	d.queue(func() { d.file.found(&format{name: inspectName}) })
	return d.inspectDocument.finish(rest)
}

type inspectSample struct {
	ID           scalar           `json:"id"`
	Epoch        scalar           `json:"epoch"`
	Seconds      scalar           `json:"total_time"`
	Started      jsontext.Value   `json:"started_at"`
	Metadata     jsontext.Value   `json:"metadata"`
	Scores       scores           `json:"scores"`
	Error        errorValue       `json:"error"`
	Limit        isSet            `json:"limit"`
	Invalidation isSet            `json:"invalidation"`
	Output       modelOutput      `json:"output"`
	Messages     []inspectMessage `json:"messages"`
	Events       []inspectEvent   `json:"events"`
	Usage        map[string]struct {
		Tokens scalar `json:"total_tokens"`
		Cached scalar `json:"input_tokens_cache_read"`
		Cost   scalar `json:"total_cost"`
	} `json:"model_usage"`

	// These are for excerpts: the tools' results, and the sample's file within an archive.
	results map[scalar][]inspectResult
	entry   string
}

func readSample(stream *jsonstream.Stream, options Options) (*inspectSample, error) {
	if options.excerpts == nil {
		sample := new(inspectSample)
		return sample, stream.Decode(sample)
	}
	value, err := stream.ReadValue()
	if err != nil {
		return nil, err
	}
	return sampleOf(placed{lazyjson.Value(value), stream.Line()}, options)
}

func sampleOf(written placed, options Options) (*inspectSample, error) {
	sample := new(inspectSample)
	if options.excerpts != nil {
		sample.results = resultsIn(written)
	}
	return sample, json.Unmarshal(written.value, sample, jsonstream.Lenient)
}

// isSet is whether a value is there and not null.
type isSet bool

func (v *isSet) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	*v = dec.PeekKind() != 'n'
	return dec.SkipValue()
}

func (r *reader) addToLog(log *inspectLog, sample *inspectSample) {
	run := &runs.Run{Source: log.source, Task: string(sample.ID), Detail: runs.ToolCalls, Seconds: sample.Seconds.Amount(), Currency: runs.Dollars}
	run.Name = fmt.Sprintf("sample %s, epoch %s", sample.ID, cmp.Or(sample.Epoch, "1"))
	run.Start = lazyjson.Value(sample.Started).Instant().DateNanos()
	run.Trial = runs.TrialOf(string(sample.Epoch))
	run.Message = r.set.Message(sample.Error.message)
	addInspectCalls(r.set, run, sample)
	sample.label(r.set, run)
	cached := 0.0
	for _, usage := range sample.Usage {
		cached += usage.Cached.Amount()
		run.Tokens += usage.Tokens.Amount()
		run.Cost += usage.Cost.Amount()
	}
	if cached > 0 {
		run.Log = &runs.Log{CachedTokens: min(cached, run.Tokens)}
	}
	log.samples = append(log.samples, &scoredRun{
		run: run, scores: sample.Scores, crashed: sample.Error.failed, invalidated: bool(sample.Invalidation),
		limited: bool(sample.Limit) || sample.Output.ranOutOfContext(),
	})
}

// label reads the metadata only if the user has named a column, since it is about the task and not the agent.
func (s *inspectSample) label(set *runs.Set, run *runs.Run) {
	if set.AskedFor == nil {
		return
	}
	set.Label(run, "epoch", string(cmp.Or(s.Epoch, "1")))
	set.Label(run, "trial", string(cmp.Or(s.Epoch, "1")))
	var metadata map[string]scalar
	_ = json.Unmarshal(s.Metadata, &metadata) // a sample need have none
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		set.Label(run, "metadata."+key, string(metadata[key]))
	}
}

// addLog takes in a log whose header and samples have been read.
func (r *reader) addLog(log *inspectLog) error {
	for _, sample := range log.samples {
		r.set.Label(sample.run, runs.ModelColumn, log.model)
		r.set.Label(sample.run, "eval", log.task)
		sample.run.Task = log.taskName + "/" + sample.run.Task
		sample.run.Start = cmp.Or(sample.run.Start, log.created.DateNanos())
	}
	r.inspectLogs = append(r.inspectLogs, log)
	return r.judge(log)
}

func (r *reader) addSample(sample *scoredRun) {
	switch {
	case sample.invalidated:
		r.set.LeaveOut(sample.run, "the log marks it as invalid")
	case sample.crashed && sample.run.Outcome == runs.NoOutcome:
		r.set.Lose(sample.run, "it ended in an error and was not scored")
	default:
		r.set.Add(sample.run)
	}
}

// sampleKey is the same for a sample in an evaluation and in its retries, which keep the task's id.
type sampleKey struct{ taskID, task, model, sample string }

func (log *inspectLog) keyOf(sample *scoredRun) sampleKey {
	return sampleKey{taskID: log.taskID, task: sample.run.Task, model: log.model, sample: sample.run.Name}
}

// finishInspect adds the samples of all logs. A retry copies the samples that
// were done and makes the rest again, so only the latest of each counts.
func (r *reader) finishInspect() {
	latest := map[sampleKey]*inspectLog{}
	for _, log := range r.inspectLogs {
		for _, sample := range log.samples {
			if key := log.keyOf(sample); latest[key] == nil || compareAge(log, latest[key]) >= 0 {
				latest[key] = log
			}
		}
	}
	for _, log := range r.inspectLogs {
		for _, sample := range log.samples {
			if last := latest[log.keyOf(sample)]; log.taskID != "" && last != log {
				r.set.LeaveOut(sample.run, "replaced by a later log of the same evaluation")
			} else {
				r.addSample(sample)
			}
		}
	}
}

// compareAge puts the older log first. Within a second, a log that failed came before one that did not.
func compareAge(a, b *inspectLog) int {
	return cmp.Or(cmp.Compare(a.created, b.created), cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.source, b.source))
}

func (log *inspectLog) rank() int {
	if log.status == "success" {
		return 1
	}
	return 0
}
