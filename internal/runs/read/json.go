package read

import (
	"errors"
	"io"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
	"github.com/agentodds/agentodds/internal/runs/table"
)

// jsonFile is one JSON file. Each object in it is told by its keys, as they
// come: a τ-bench run, a document that holds runs or spans, or a table's row.
type jsonFile struct {
	*reader
	source, format string
	rows           *table.Objects
	current        *object
	// spare is the room of an object that has been read, for the next one.
	spare *object
}

// object is what has been seen of the object being read.
type object struct {
	// holder is whether the object holds runs or spans, and so is not a row.
	holder bool
	tau    tauRun
	tau2   tau2Results
	log    inspectLog
}

func (r *reader) readJSON(in io.Reader, source string) error {
	f := &jsonFile{reader: r, source: source, rows: table.NewObjects(source, r.set, r.tableOptions())}
	r.stream.Open(in)
	if err := f.explain(r.stream.Values(f.readValue)); err != nil {
		return explainNoRuns(err, "JSON")
	}
	reading, err := f.rows.Finish()
	switch {
	case err != nil && f.format != "" && errors.Is(err, table.ErrNoRuns):
		r.set.Warn("%s: some objects are not %s records, and were skipped.", source, f.format)
	case err != nil:
		return explainNoRuns(err, "JSON")
	case reading != "":
		f.format = "table"
	case f.format == "":
		return unknownFormat("JSON without a whole object in it")
	}
	r.set.Sources = append(r.set.Sources, runs.Source{Name: source, Format: f.format, Reading: reading})
	return nil
}

// explain turns the end of a cut-off file into a warning.
func (f *jsonFile) explain(err error) error {
	var rowError *table.RowError
	if err == nil || errors.As(err, &rowError) || f.ctx.Err() != nil {
		return err
	}
	for _, limit := range []error{errTooManyBytes, errTooManyRecords} {
		if errors.Is(err, limit) {
			return limit // without the decoder's words round it
		}
	}
	if err = f.stream.Explain(err); !errors.Is(err, jsonstream.ErrCutOff) {
		return err
	}
	f.set.Warn("%s: %v. The whole records before that are used.", f.source, err)
	f.spans.CutOff()
	if f.current == nil {
		return nil
	}
	return f.addHeld(f.current)
}

func (f *jsonFile) readValue() error {
	if f.stream.PeekKind() == '[' {
		return f.stream.Elements(f.readValue)
	}
	if f.stream.PeekKind() != '{' {
		return f.stream.SkipValue()
	}
	o := f.spare
	if f.spare = nil; o == nil {
		o = &object{}
	}
	*o, f.current = object{}, o
	if err := f.stream.Members(func(name string) error { return f.readMember(o, name) }); err != nil {
		return err
	}
	f.current, f.spare = nil, o
	f.spans.EndDocument()
	switch {
	case o.tau.found:
		f.rows.DropRow()
		f.format = "τ-bench"
		return f.addTau(&o.tau, f.source)
	case o.holder:
		f.rows.DropRow()
		return f.addHeld(o)
	}
	return f.rows.EndRow(f.stream.Line())
}

// addHeld adds the runs that wait for the rest of their document.
func (f *jsonFile) addHeld(o *object) error {
	f.addTau2(&o.tau2)
	return f.addInspect(&o.log, f.source)
}

// wrappers are the keys under which a lone document may hold a table's rows.
var wrappers = []string{"runs", "rows", "records", "results", "data", "items", "attempts"}

func (f *jsonFile) readMember(o *object, name string) error {
	s := f.stream
	kind := s.PeekKind()
	isArray, isObject := kind == '[', kind == '{'
	switch {
	case isArray && (name == "resourceSpans" || name == "resource_spans" || name == "batches" && !f.rows.HasKey()):
		o.holder, f.format = true, "OTLP"
		return f.spans.ReadResourceSpans(s, f.source)
	case isArray && name == "simulations":
		o.holder, f.format = true, "τ²-bench"
		return s.Elements(func() error { return f.readSimulation(&o.tau2, f.source) })
	case isArray && name == "traj":
		o.tau.found = true
		return jsonstream.Decode(s, &o.tau.messages)
	case isObject && name == "eval" && s.StackDepth() == 1:
		return f.readEvalHeader(o)
	case isArray && name == "samples" && (o.log.found || f.isFirstDocument() && !f.rows.HasKey()):
		o.holder, f.format = true, "Inspect"
		return s.Elements(func() error { return f.readSample(&o.log) })
	case isArray && slices.Contains(wrappers, name) && f.isFirstDocument() && !f.rows.HasKey():
		o.holder = true
		f.rows.DropRow()
		return s.Elements(f.readValue)
	case isArray && o.holder:
		return s.Elements(s.SkipValue)
	}
	return f.readCell(o, name, 0)
}

// isFirstDocument is whether the object being read opens the file.
func (f *jsonFile) isFirstDocument() bool {
	_, values := f.stream.StackIndex(0)
	return f.stream.StackDepth() == 1 && values == 1
}

func (f *jsonFile) readEvalHeader(o *object) error {
	return f.stream.Members(func(name string) error {
		if name == "task" || name == "model" {
			value, err := f.stream.Scalar()
			o.log.setHeader(name, string(value))
			return err
		}
		if name == "dataset" {
			o.log.found, o.holder, f.format = true, true, "Inspect"
		}
		return f.readCell(o, "eval."+name, 1)
	})
}

// mostNesting is how far into a row its values are looked for, as "result.passed".
const mostNesting = 3

func (f *jsonFile) readCell(o *object, name string, depth int) error {
	kind, place := f.stream.PeekKind(), o.place(name)
	wanted := f.rows.Wants(name)
	switch {
	case kind == '{' && depth < mostNesting:
		if wanted {
			f.rows.SetNested(name)
		}
		return f.stream.Members(func(inner string) error { return f.readCell(o, name+"."+inner, depth+1) })
	case place == nil && !wanted:
		return f.stream.SkipValue()
	}
	value, err := f.stream.Scalar()
	if place != nil {
		*place = string(value)
	}
	if wanted {
		f.rows.Set(name, string(value))
	}
	return err
}

// place returns where a value is kept in case the object is a benchmark's.
func (o *object) place(name string) *string {
	switch name {
	case "task_id":
		return &o.tau.task
	case "trial":
		return &o.tau.trial
	case "reward":
		return &o.tau.reward
	case "info.environment_info.domain_name":
		return &o.tau2.domain
	case "info.agent_info.llm":
		return &o.tau2.model
	}
	return nil
}
