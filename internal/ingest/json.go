package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/transcript"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// jsonFile is one JSON file. Each object in it is a format's, or else a table's row.
type jsonFile struct {
	*reader
	source, format string
	// notes say how the format was read, where there was a choice.
	notes     []string
	unmatched unmatchedRecords
	// readLine is that of the file's format, if it is an agent's log.
	readLine  transcriptReader
	rows      *table.Objects
	metadata  *table.Metadata
	hasOthers bool
	isCutOff  bool
	// unsupported describes the file's format, if that is not read. refusal is why its rows are not a table.
	unsupported string
	refusal     error
}

func (r *reader) readJSON(in io.Reader, source string) error {
	f := &jsonFile{
		reader: r, source: source,
		rows: table.NewObjects(source, r.set, r.tableOptions()), metadata: table.NewMetadata(source, r.set, r.tableOptions()),
	}
	return f.readMore(in, 0)
}

func (f *jsonFile) readMore(in io.Reader, linesBefore int) error {
	rest, lines, err := jsonstream.InChunks(in, linesBefore, f.parseChunk)
	if err == nil {
		f.stream.OpenAfter(rest, lines)
		err = f.explain(f.newParser(f.stream, lines == 0, action.run).parse())
	}
	if err != nil {
		return explainNoRuns(err, "JSON")
	}
	canResume := !f.isCutOff && (!f.takesRows() || f.rows.CanResume())
	return f.finish(canResume && f.saveCheckpoint(f.readMore))
}

var streams = sync.Pool{New: func() any { return jsonstream.New() }}

// parseChunk runs in parallel with other chunks. It returns nil if the chunk is not whole JSON values.
func (f *jsonFile) parseChunk(chunk jsonstream.Chunk) (take func() error) {
	stream := streams.Get().(*jsonstream.Stream)
	defer streams.Put(stream)
	stream.OpenInMemory(chunk)
	actions, err := f.actionsOf(stream, chunk)
	if err != nil { // it may have NaN, which only the slower way reads
		stream.OpenAfter(bytes.NewReader(chunk.Data), chunk.LinesBefore)
		actions, err = f.actionsOf(stream, chunk)
	}
	if err != nil {
		return nil
	}
	return actions.run
}

func (f *jsonFile) actionsOf(stream *jsonstream.Stream, chunk jsonstream.Chunk) (actionList, error) {
	const bytesPerAction = 200
	actions := make(actionList, 0, len(chunk.Data)/bytesPerAction)
	err := f.newParser(stream, chunk.LinesBefore == 0, actions.keep).parse()
	return actions, err
}

// explain turns the end of a cut-off file into a warning.
func (f *jsonFile) explain(err error) error {
	if err == nil || errors.As(err, new(*table.RowError)) || errors.As(err, new(actionError)) || f.ctx.Err() != nil {
		return err
	}
	for _, limit := range []error{errTooManyBytes, errTooManyRecords} {
		if errors.Is(err, limit) {
			return limit // without the decoder's words round it
		}
	}
	err = f.stream.Explain(err)
	if !errors.Is(err, jsonstream.ErrCutOff) {
		return err
	}
	f.set.Warn("%s: %v. The whole records before that are used.", f.source, err)
	f.spans.CutOff()
	f.isCutOff = true
	return nil
}

// found notes that a record is of a format.
func (f *jsonFile) found(of *format) {
	if f.isUnsupported() && of.unmatched == areIgnored { // such a log has messages too
		return
	}
	f.format = cmp.Or(f.format, of.name)
	f.unmatched = max(f.unmatched, of.unmatched)
	if of.readLine != nil {
		f.readLine = of.readLine
	}
}

// addOther takes a record that matches no format as a table's row, if the file may have rows.
func (f *jsonFile) addOther(line int, record lazyjson.Object, unsupported string) error {
	f.hasOthers = true
	f.unsupported = cmp.Or(f.unsupported, unsupported)
	if f.unmatched == areIgnored {
		f.addUnmatchedLine(line, record)
	}
	if !f.takesRows() {
		return nil
	}
	err := f.rows.Add(line, record)
	if errors.Is(err, table.ErrNoRuns) { // a log may open with many notes
		f.refusal = err
		return nil
	}
	return err
}

// addUnmatchedLine takes a line of a log that does not tell its format.
func (f *jsonFile) addUnmatchedLine(line int, record lazyjson.Object) {
	if f.readLine == nil {
		f.noteUnknownKind(transcript.SuspectKind(record))
		return
	}
	options := transcript.Options{ErrorPattern: f.options.ErrorPattern}
	if f.options.excerpts != nil {
		options.LineOf = func(lazyjson.Value) int { return line }
	}
	f.addPart(f.readLine(record, options), nil)
}

func (f *jsonFile) isUnsupported() bool { return f.format == "" && f.unsupported != "" }

func (f *jsonFile) mayHaveRows() bool {
	return f.unmatched == mayBeRows && f.unsupported == "" && !f.current.logsOnly
}

func (f *jsonFile) takesRows() bool { return f.mayHaveRows() && f.refusal == nil }

func (f *jsonFile) finish(growing bool) error {
	var ofRows string
	err := f.refusal
	if f.takesRows() {
		ofRows, err = f.rows.Finish(growing)
	}
	switch {
	case f.isUnsupported():
		return unknownFormat(f.unsupported)
	case filepath.Base(f.source) == "api_conversation_history.json" && len(f.logs) > 0 && !f.logs[len(f.logs)-1].HasCalls():
		return unknownFormat("a history of Cline's, whose calls are written as text and are not read")
	case f.format != "" && (errors.Is(err, table.ErrNoRuns) || f.hasOthers && ofRows == "" && err == nil):
		if f.unmatched != areIgnored {
			f.set.Warn("%s: some objects are not %s records, and were skipped.", f.source, f.format)
		}
	case err != nil:
		return explainNoRuns(err, "JSON")
	case f.format == "" && ofRows == "" && f.isCutOff:
		return errors.New("the JSON is cut off before its first whole record")
	case f.format == "" && ofRows == "":
		return unknownFormat("JSON without a whole object in it")
	}
	f.set.Sources = append(f.set.Sources, runs.Source{Name: f.source, Format: cmp.Or(f.format, tableName), Reading: f.reading(ofRows)})
	return nil
}

// note records a choice that was made in reading the file.
func (f *jsonFile) note(choice string) {
	if !slices.Contains(f.notes, choice) {
		f.notes = append(f.notes, choice)
	}
}

func (f *jsonFile) reading(ofRows string) string {
	if f.format == "" {
		return ofRows
	}
	reading := ""
	if len(f.notes) > 0 {
		reading = f.format + ", with " + text.List(f.notes, "and")
	}
	if ofRows != "" {
		reading = cmp.Or(reading, f.format) + "; also " + ofRows
	}
	return reading
}
