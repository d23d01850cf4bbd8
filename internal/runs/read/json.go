package read

import (
	"errors"
	"io"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/jsonstream"
	"github.com/agentodds/agentodds/internal/runs/table"
)

// jsonFile is one JSON file. Each object in it is a format's, or else a table's row.
type jsonFile struct {
	*reader
	source, format    string
	rows              *table.Objects
	keeps, keepsWhole []string // of all formats
	current           *object
	// spare is the room of an object that has been read, for the next one.
	spare *object
}

func (r *reader) readJSON(in io.Reader, source string) error {
	f := &jsonFile{reader: r, source: source, rows: table.NewObjects(source, r.set, r.tableOptions())}
	for _, format := range formats {
		if format.json != nil {
			f.keeps = append(f.keeps, format.json.keeps...)
			f.keepsWhole = append(f.keepsWhole, format.json.keepsWhole...)
		}
	}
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
		f.format = tableName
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
	err = f.stream.Explain(err)
	if !errors.Is(err, jsonstream.ErrCutOff) {
		return err
	}
	f.set.Warn("%s: %v. The whole records before that are used.", f.source, err)
	f.spans.CutOff()
	if f.current == nil {
		return nil
	}
	f.current.claims = slices.DeleteFunc(f.current.claims, func(c claim) bool { return c.format.json.oneRun })
	return f.finishClaims(f.current)
}

func (f *jsonFile) readValue() error {
	switch f.stream.PeekKind() {
	case '[':
		return f.stream.Elements(f.readValue)
	case '{':
		return f.readObject()
	}
	return f.stream.SkipValue()
}

func (f *jsonFile) readObject() error {
	o := f.newObject()
	f.current = o
	if err := f.stream.Members(func(name string) error { return f.readMember(o, name, 0) }); err != nil {
		return err
	}
	f.current = nil
	f.spare = o
	f.spans.EndDocument()
	if len(o.claims) == 0 && !o.holder {
		return f.rows.EndRow(f.stream.Line())
	}
	f.rows.DropRow()
	return f.finishClaims(o)
}

func (f *jsonFile) newObject() *object {
	o := f.spare
	if o == nil {
		return &object{}
	}
	f.spare = nil
	*o = object{kept: o.kept[:0]}
	return o
}

func (f *jsonFile) finishClaims(o *object) error {
	for _, c := range o.claims {
		f.format = c.format.name
		if err := c.finish(o.kept); err != nil {
			return err
		}
	}
	return nil
}
