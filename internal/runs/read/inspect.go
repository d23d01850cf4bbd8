package read

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

// inspectLog holds the samples of an Inspect log until all logs are read.
type inspectLog struct {
	inspectHeader
	source  string
	samples []*scoredRun
}

type inspectHeader struct {
	Status scalar `json:"status"`
	Eval   struct {
		Task    scalar         `json:"task"`
		TaskID  scalar         `json:"task_id"`
		Args    jsontext.Value `json:"task_args"`
		Created scalar         `json:"created"`
		Model   scalar         `json:"model"`
		Scorers []struct {
			Name scalar `json:"name"`
		} `json:"scorers"`
	} `json:"eval"`
	Results struct {
		Scores []struct {
			Scorer scalar `json:"scorer"`
		} `json:"scores"`
	} `json:"results"`
}

// taskName tells a task from the same one with other arguments, whose samples share ids but not content.
func (h *inspectHeader) taskName() string {
	args := h.Eval.Args.Clone()
	_ = args.Canonicalize() // arguments that have no canonical form are compared as written
	if args.Kind() != '{' || string(args) == "{}" {
		return string(h.Eval.Task)
	}
	digest := sha256.Sum256(args)
	return fmt.Sprintf("%s#%x", h.Eval.Task, digest[:4])
}

type scoredRun struct {
	run                           *runs.Run
	scores                        scores
	crashed, limited, invalidated bool
}

const (
	inspectStatus, inspectCreated, inspectDataset = "status", "eval.created", "eval.dataset"
	inspectTask, inspectTaskID, inspectModel      = "eval.task", "eval.task_id", "eval.model"
	inspectArgs, inspectScorers, inspectResults   = "eval.task_args", "eval.scorers", "results.scores"
)

var (
	inspectKeeps      = []string{inspectStatus, inspectCreated, inspectDataset, inspectTask, inspectTaskID, inspectModel}
	inspectKeepsWhole = []string{inspectArgs, inspectScorers, inspectResults}
)

// isInspectMember takes a dataset that is only a name, as a table's row might
// have, for a sign only beside samples.
func isInspectMember(m member) bool {
	depth := m.file.stream.StackDepth()
	if m.isArray("samples") {
		return m.claimed || depth == 1 && m.kept.of(inspectDataset) != "" || m.inLoneDocument()
	}
	return m.path == inspectDataset && depth == 2
}

type inspectReader struct {
	*jsonFile
	log *inspectLog
}

func newInspectReader(f *jsonFile) objectReader {
	return &inspectReader{jsonFile: f, log: &inspectLog{source: f.source}}
}

func (r *inspectReader) read(path string) error {
	if path == inspectDataset {
		return r.stream.SkipValue()
	}
	return r.stream.Elements(func() error { return r.readSample(r.log) })
}

func (r *inspectReader) finish(kept keptValues) error {
	log := r.log
	log.Status = scalar(kept.of(inspectStatus))
	log.Eval.Task = scalar(kept.of(inspectTask))
	log.Eval.TaskID = scalar(kept.of(inspectTaskID))
	log.Eval.Created = scalar(kept.of(inspectCreated))
	log.Eval.Model = scalar(kept.of(inspectModel))
	log.Eval.Args = jsontext.Value(kept.of(inspectArgs))
	// Without these lists, the first scorer of the samples is the main one.
	_ = json.Unmarshal([]byte(kept.of(inspectScorers)), &log.Eval.Scorers)
	_ = json.Unmarshal([]byte(kept.of(inspectResults)), &log.Results.Scores)
	return r.addLog(log)
}

type inspectSample struct {
	ID           scalar           `json:"id"`
	Epoch        scalar           `json:"epoch"`
	Seconds      scalar           `json:"total_time"`
	Metadata     jsontext.Value   `json:"metadata"`
	Scores       scores           `json:"scores"`
	Error        isSet            `json:"error"`
	Limit        isSet            `json:"limit"`
	Invalidation isSet            `json:"invalidation"`
	Output       modelOutput      `json:"output"`
	Messages     []inspectMessage `json:"messages"`
	Events       []inspectEvent   `json:"events"`
	Usage        map[string]struct {
		Tokens scalar `json:"total_tokens"`
		Cost   scalar `json:"total_cost"`
	} `json:"model_usage"`
}

// isSet is whether a value is there and not null.
type isSet bool

func (v *isSet) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	*v = dec.PeekKind() != 'n'
	return dec.SkipValue()
}

func (r *reader) readSample(log *inspectLog) error {
	var sample inspectSample
	if err := jsonstream.Decode(r.stream, &sample); err != nil {
		return err
	}
	run := &runs.Run{Source: log.source, Task: string(sample.ID), Detail: runs.ToolCalls, Seconds: sample.Seconds.Amount(), Currency: runs.Dollars}
	run.Name = fmt.Sprintf("sample %s, epoch %s", sample.ID, cmp.Or(sample.Epoch, "1"))
	addInspectCalls(r.set, run, &sample)
	sample.label(r.set, run)
	for _, usage := range sample.Usage {
		run.Tokens += usage.Tokens.Amount()
		run.Cost += usage.Cost.Amount()
	}
	log.samples = append(log.samples, &scoredRun{
		run: run, scores: sample.Scores, crashed: bool(sample.Error), invalidated: bool(sample.Invalidation),
		limited: bool(sample.Limit) || sample.Output.ranOutOfContext(),
	})
	return nil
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
	task := log.taskName()
	for _, sample := range log.samples {
		r.set.Label(sample.run, runs.ModelColumn, string(log.Eval.Model))
		r.set.Label(sample.run, "eval", string(log.Eval.Task))
		sample.run.Task = task + "/" + sample.run.Task
	}
	r.inspectLogs = append(r.inspectLogs, log)
	return r.judge(log)
}

func (r *reader) addSample(sample *scoredRun) {
	switch {
	case sample.invalidated:
		r.set.LeaveOut(sample.run, "the log marks it as invalid")
	case sample.crashed && sample.run.Outcome == runs.NoOutcome:
		r.set.LeaveOut(sample.run, "it ended in an error and was not scored")
	default:
		r.set.Add(sample.run)
	}
}
