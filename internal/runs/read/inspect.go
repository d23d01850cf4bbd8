package read

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
	"github.com/agentodds/agentodds/internal/runs/words"
	"github.com/agentodds/agentodds/internal/text"
)

// inspectLog holds the samples of an Inspect log until its task and scorers are known.
type inspectLog struct {
	task, model string
	samples     []scoredRun
}

type scoredRun struct {
	run     *runs.Run
	scores  scores
	crashed bool
}

const inspectTask, inspectModel, inspectDataset = "eval.task", "eval.model", "eval.dataset"

var inspectKeeps = []string{inspectTask, inspectModel, inspectDataset}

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
	log inspectLog
}

func newInspectReader(f *jsonFile) objectReader { return &inspectReader{jsonFile: f} }

func (r *inspectReader) read(path string) error {
	if path == inspectDataset {
		return r.stream.SkipValue()
	}
	return r.stream.Elements(func() error { return r.readSample(&r.log) })
}

func (r *inspectReader) finish(kept keptValues) error {
	r.log.task = kept.of(inspectTask)
	r.log.model = kept.of(inspectModel)
	return r.addInspect(&r.log, r.source)
}

type inspectSample struct {
	ID       scalar `json:"id"`
	Epoch    scalar `json:"epoch"`
	Scores   scores `json:"scores"`
	Error    isSet  `json:"error"`
	Messages []struct {
		Role     scalar `json:"role"`
		Function scalar `json:"function"`
		Error    isSet  `json:"error"`
		// OldError is where the first logs had it.
		OldError isSet `json:"tool_error"`
	} `json:"messages"`
	Usage map[string]struct {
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

// scores lists a sample's scores in the log's order. A score with several parts
// gives one for each, named SCORER.PART.
type scores []score

type score struct {
	name  string
	value scalar
}

func (s *scores) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	stream := jsonstream.Over(dec)
	take := func(name string) error {
		value, err := stream.Scalar()
		*s = append(*s, score{name: name, value: value})
		return err
	}
	return stream.Members(func(scorer string) error {
		return stream.Members(func(member string) error {
			switch {
			case member != "value":
				return dec.SkipValue()
			case dec.PeekKind() == '{':
				return stream.Members(func(part string) error { return take(scorer + "." + part) })
			}
			return take(scorer)
		})
	})
}

func (r *reader) readSample(log *inspectLog) error {
	var sample inspectSample
	if err := jsonstream.Decode(r.stream, &sample); err != nil {
		return err
	}
	run := &runs.Run{Task: string(sample.ID), Detail: runs.ToolCalls}
	run.Name = fmt.Sprintf("sample %s, epoch %s", sample.ID, cmp.Or(sample.Epoch, "1"))
	for _, m := range sample.Messages {
		warnOfRole(r.set, m.Role)
		if m.Role == "tool" {
			run.Calls = append(run.Calls, runs.Call{Tool: r.set.Intern(string(m.Function)), Failed: bool(m.Error || m.OldError)})
		}
	}
	for _, usage := range sample.Usage {
		run.Tokens += usage.Tokens.Amount()
		run.Cost += usage.Cost.Amount()
	}
	log.samples = append(log.samples, scoredRun{run: run, scores: sample.Scores, crashed: bool(sample.Error)})
	return nil
}

func (r *reader) addInspect(log *inspectLog, source string) error {
	scorer, err := r.chooseScorer(log, source)
	if err != nil {
		return err
	}
	for _, sample := range log.samples {
		r.agents[log.model] = true
		run := sample.run
		run.Source = source
		run.Task = log.task + "/" + run.Task
		if i := slices.IndexFunc(sample.scores, func(s score) bool { return s.name == scorer }); i >= 0 {
			run.Outcome, err = r.options.Judge.Outcome(r.numeric(sample.scores[i].value))
			if err != nil {
				return fmt.Errorf("%s: %w", text.Clean(run.Name), err)
			}
		}
		if sample.crashed && run.Outcome == runs.NoOutcome {
			r.set.LeaveOut(run, "it ended in an error and was not scored")
		} else {
			r.set.Add(run)
		}
	}
	return nil
}

// numeric gives the mark for a partly right answer its worth, so that --pass-mark can accept it.
func (r *reader) numeric(value scalar) string {
	if value == "P" && len(r.options.Judge.Success) == 0 {
		return "0.5"
	}
	return string(value)
}

// chooseScorer takes the scorer that the user named, or else the first.
func (r *reader) chooseScorer(log *inspectLog, source string) (string, error) {
	const mostScorers = 20
	var names, quoted []string
	for _, sample := range log.samples {
		for _, s := range sample.scores {
			if s.name == r.options.Scorer {
				return s.name, nil
			}
			if len(names) < mostScorers && !slices.Contains(names, s.name) {
				names = append(names, s.name)
				quoted = append(quoted, words.Quote(s.name))
			}
		}
	}
	switch {
	case len(names) == 0:
		return "", nil
	case r.options.Scorer != "":
		return "", fmt.Errorf("--scorer: the log has no scorer %s, only %s", words.Quote(r.options.Scorer), text.List(quoted, "and"))
	case len(names) > 1:
		r.set.Warn("%s has the scorers %s. The first gives the outcome; choose another with --scorer.", source, text.List(quoted, "and"))
	}
	return names[0], nil
}
