package ingest

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/transcript"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

// conversations holds those that are still open to more records.
type conversations struct {
	open     []*transcript.Conversation
	byThread map[string]*transcript.Conversation
	// folder is the one whose files are being read as one conversation, if any.
	folder string
}

type transcriptReader func(lazyjson.Object, transcript.Options) *transcript.Part

func (p *parser) transcriptOptions() transcript.Options {
	return transcript.Options{ErrorPattern: p.file.options.ErrorPattern, LineOf: p.lineFinder()}
}

// asRun adapts a format with one record for each run. The record's other keys are read as a table's columns.
func asRun(read transcriptReader) func(*parser, lazyjson.Object) error {
	return func(p *parser, record lazyjson.Object) error {
		part, keys, line := read(record, p.transcriptOptions()), record.Flat(table.MostNesting), p.stream.Line()
		if transcript.IsOneRequest(record) {
			keys = slices.DeleteFunc(keys, func(m lazyjson.Member) bool { return m.Name == "cost" })
		}
		return p.queueChecked(func() error { return p.file.addWhole(part, keys, line) })
	}
}

func (f *jsonFile) addWhole(part *transcript.Part, keys lazyjson.Object, line int) error {
	run, outcomeKey, err := f.metadata.Run(line, keys)
	if err != nil {
		return err
	}
	if outcomeKey != "" {
		f.note("the outcome from " + vocab.Quote(outcomeKey))
	}
	if run.Task == "" && part.Input != "" {
		run.Task = runs.InputTask + part.Input
	}
	f.addPart(part, run)
	if f.conversations.folder == "" {
		f.endConversations()
	}
	return nil
}

// asEvent adapts a format with one record for each event in a run.
func asEvent(read transcriptReader) func(*parser, lazyjson.Object) error {
	return func(p *parser, record lazyjson.Object) error {
		part := read(record, p.transcriptOptions())
		p.queue(func() { p.file.addPart(part, nil) })
		return nil
	}
}

// addPart starts a conversation if the part's is not open. run is nil for one that is known only by its log.
func (f *jsonFile) addPart(part *transcript.Part, run *runs.Run) {
	if f.isUnsupported() {
		return
	}
	if part.Opens {
		f.endConversations()
	}
	if f.conversations.byThread == nil {
		f.conversations.byThread = map[string]*transcript.Conversation{}
	}
	c := f.conversations.byThread[part.Thread]
	if open := f.conversations.open; c == nil && part.Thread == "" && f.readLine != nil && len(open) > 0 {
		c = open[len(open)-1] // not every line of a stream names its session
	}
	if c == nil {
		c = transcript.NewConversation(f.set)
		c.Run = cmp.Or(run, &runs.Run{Source: f.source})
		c.StepOf = f.current.stepOf
		f.conversations.open = append(f.conversations.open, c)
		f.conversations.byThread[part.Thread] = c
	}
	if usedRule := c.Add(part, f.source); usedRule {
		f.noteRule()
		f.usedUsualRule = f.usedUsualRule || f.options.ErrorPattern == nil
	}
	f.noteUnknownKind(part.UnknownKind)
}

func (f *jsonFile) noteRule() {
	if f.options.ErrorPattern != nil {
		f.note("errors found in the text by --error-pattern")
	} else {
		f.note("errors read from the text")
	}
	f.usedRule = true
}

// An unknownKind is that of records which are not read, and look like calls or errors.
type unknownKind struct{ name, format, source string }

func (f *jsonFile) noteUnknownKind(name string) {
	if name != "" {
		f.addUnknownKind(unknownKind{name, f.format, f.source})
	}
}

func (p *pending) addUnknownKind(kind unknownKind) {
	const mostNamed = 3
	isSame := func(other unknownKind) bool { return other.name == kind.name && other.format == kind.format }
	if len(p.unknownKinds) < mostNamed && !slices.ContainsFunc(p.unknownKinds, isSame) {
		p.unknownKinds = append(p.unknownKinds, kind)
	}
}

// endConversations closes the open ones. One with an outcome is a trial of its own. Any other may be a part of a run that
// is in several files, and waits for them.
func (r *reader) endConversations() {
	for _, c := range r.conversations.open {
		log := new(c.Log) // a checkpoint may still hold the conversation
		if log.Run.Outcome != runs.NoOutcome {
			r.addRunOf(log)
			continue
		}
		log.Identity = identityAt(log.Run.Source, log.Identity)
		r.logs = append(r.logs, log)
	}
	r.conversations.open = nil
	r.conversations.byThread = nil
}

func (r *reader) addRunOf(log *transcript.Log) {
	run := log.Run.Copy()
	if run.Name == "" {
		run.ID = log.ID
		run.Anonymous = log.ID == ""
		run.Name = "log " + cmp.Or(log.ID, filepath.Base(cmp.Or(conversationOf(run.Source), run.Source)))
	}
	log.Fill(r.set, run)
	r.set.Add(run)
}

func (r *reader) warnOfConversations() {
	if r.usedUsualRule {
		r.set.Warn("These records do not flag every error, so errors were read from the text: %s. To use a rule of your own, add --error-pattern REGEXP.", transcript.RuleInWords)
	}
	if r.options.ErrorPattern != nil && !r.usedRule {
		r.set.Warn("--error-pattern is not used: it is for conversations whose errors show only in their text, and these records flag theirs or have no results.")
	}
	for _, kind := range r.unknownKinds {
		r.set.Warn("%s: %s records of the kind %s look like calls or errors, and are not read, so the counts may be too low.", kind.source, kind.format, vocab.Quote(kind.name))
	}
}
