package ingest

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/transcript"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// conversations holds those that are still open to more records.
type conversations struct {
	open     []*conversation
	byThread map[string]*conversation
	// folder is the one whose files are being read as one conversation, if any.
	folder string
}

// A firstCall is the id of a conversation's first call, which shows a log that was resumed or copied.
type firstCall struct {
	id  string
	run *runs.Run
}

type conversation struct {
	*transcript.Conversation
	run *runs.Run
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
	if f.conversations.byThread == nil {
		f.conversations.byThread = map[string]*conversation{}
	}
	c := f.conversations.byThread[part.Thread]
	if c == nil {
		c = &conversation{transcript.NewConversation(f.set), cmp.Or(run, &runs.Run{Source: f.source})}
		f.conversations.open = append(f.conversations.open, c)
		f.conversations.byThread[part.Thread] = c
	}
	c.Add(part, f.source)
	f.noteRule(part)
	f.usedUsualRule = f.usedUsualRule || part.UsedRule && f.options.ErrorPattern == nil
}

func (f *jsonFile) noteRule(part *transcript.Part) {
	switch {
	case !part.UsedRule:
		return
	case f.options.ErrorPattern != nil:
		f.note("errors found in the text by --error-pattern")
	default:
		f.note("errors read from the text")
	}
	f.usedRule = true
}

// endConversations adds the open ones to the set. It copies their runs, which a checkpoint may still hold.
func (r *reader) endConversations() {
	for _, c := range r.conversations.open {
		run := c.run.Copy()
		if run.Name == "" {
			run.ID = c.ID
			run.Anonymous = c.ID == ""
			run.Name = "log " + cmp.Or(c.ID, filepath.Base(cmp.Or(r.conversations.folder, run.Source)))
		}
		c.Fill(run)
		r.set.Add(run)
		// A short id may repeat by chance, and a run with an outcome is a trial of its own.
		const shortestRandomID = 20
		if len(c.FirstCallID) >= shortestRandomID && run.Outcome == runs.NoOutcome {
			r.firstCalls = append(r.firstCalls, firstCall{c.FirstCallID, run})
		}
	}
	r.conversations.open = nil
	r.conversations.byThread = nil
}

func repeated(firstCalls []firstCall) (repeats []*runs.Run) {
	seen := map[string]bool{}
	for _, b := range firstCalls {
		if seen[b.id] {
			repeats = append(repeats, b.run)
		}
		seen[b.id] = true
	}
	return repeats
}

func (r *reader) warnOfConversations() {
	if r.usedUsualRule {
		r.set.Warn("These records do not flag every error, so errors were read from the text: %s. To use a rule of your own, add --error-pattern REGEXP.", transcript.RuleInWords)
	}
	if r.options.ErrorPattern != nil && !r.usedRule {
		r.set.Warn("--error-pattern is not used: it is for conversations whose errors show only in their text, and these records flag theirs or have no results.")
	}
	if repeats := repeated(r.firstCalls); len(repeats) > 0 {
		r.set.Warn("%s with the same call as an earlier one, such as %s. A log that was resumed, or saved at each step, does that, and the calls that they share count again.",
			numfmt.Plural(len(repeats), "conversation begins", "conversations begin"), text.Clean(repeats[0].Label()))
	}
}
