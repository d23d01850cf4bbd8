package read

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/runs"
)

// An object is what has been seen of the object being read.
type object struct {
	claims []claim
	kept   keptValues
	// holder is whether it holds runs or rows, and so is not a row itself.
	holder bool
}

// A claim is a format that has detected the object, and its reader.
type claim struct {
	format *format
	objectReader
}

// keptValues are the values that some format keeps.
type keptValues []keptValue

type keptValue struct{ path, value string }

// of returns the last value at that path, or "".
func (k keptValues) of(path string) string {
	for _, kept := range slices.Backward(k) {
		if kept.path == path {
			return kept.value
		}
	}
	return ""
}

// has reports whether the path holds a value, which may be null.
func (k keptValues) has(path string) bool {
	return slices.ContainsFunc(k, func(kept keptValue) bool { return kept.path == path })
}

// label gives a run the values that are wanted as columns.
func (k keptValues) label(set *runs.Set, run *runs.Run) {
	for _, kept := range k {
		set.Label(run, kept.path, kept.value)
	}
}

// A member is one whose value the stream is about to give.
type member struct {
	path    string // from the object, as "eval.dataset"
	kind    jsontext.Kind
	claimed bool       // by the format that is asked
	kept    keptValues // so far
	file    *jsonFile
}

func (m member) isArray(path string) bool { return m.kind == '[' && m.path == path }

// inRow reports whether the object has named a run or a task, as a row does.
func (m member) inRow() bool { return m.file.rows.HasKey() }

// inLoneDocument reports whether the object opens the file, and is no row.
func (m member) inLoneDocument() bool {
	_, values := m.file.stream.StackIndex(0)
	return m.file.stream.StackDepth() == 1 && values == 1 && !m.inRow()
}

// wrappers are the keys under which a lone document may hold its records.
var wrappers = []string{"runs", "rows", "records", "results", "data", "items", "attempts"}

// mostNesting is how far into an object its values are looked for, as "result.passed".
const mostNesting = 3

func (f *jsonFile) readMember(o *object, path string, depth int) error {
	kind := f.stream.PeekKind()
	if kind != '[' && kind != '{' {
		return f.readCell(o, path)
	}
	m := member{path: path, kind: kind, kept: o.kept, file: f}
	reader := f.claim(o, m)
	if reader != nil {
		return reader.read(path)
	}
	switch {
	case m.kind == '[' && slices.Contains(wrappers, path) && m.inLoneDocument():
		o.holder = true
		f.rows.DropRow()
		return f.stream.Elements(f.readValue)
	case m.kind == '[' && o.holder && depth == 0:
		return f.stream.Elements(f.stream.SkipValue) // each under the limit on a record
	case f.rows.WantsWhole(path), slices.Contains(f.keepsWhole, path) && !f.rows.WantsInside(path):
		return f.readWhole(o, path)
	case m.kind == '{' && depth < mostNesting:
		return f.stream.Members(func(name string) error { return f.readMember(o, path+"."+name, depth+1) })
	}
	return f.readCell(o, path)
}

// claim gives the object to the format that detects the member, and returns
// its reader; nil if none does.
func (f *jsonFile) claim(o *object, m member) objectReader {
	for i := range formats {
		format := &formats[i]
		known := slices.IndexFunc(o.claims, func(c claim) bool { return c.format == format })
		m.claimed = known >= 0
		switch {
		case format.json == nil || !format.json.detect(m):
			continue
		case m.claimed:
			return o.claims[known]
		}
		reader := format.json.open(f)
		o.claims = append(o.claims, claim{format, reader})
		o.holder = o.holder || !format.json.oneRun
		return reader
	}
	return nil
}

func (f *jsonFile) readCell(o *object, path string) error {
	kept, wanted := f.set.Wants(path) || slices.Contains(f.keeps, path), f.rows.Wants(path)
	if !kept && !wanted {
		return f.stream.SkipValue()
	}
	value, err := f.stream.Scalar()
	if kept {
		o.kept = append(o.kept, keptValue{path, string(value)})
	}
	if wanted {
		f.rows.Set(path, string(value))
	}
	return err
}

// readWhole takes a list or an object as one value, which is its JSON.
func (f *jsonFile) readWhole(o *object, path string) error {
	value, err := f.stream.ReadValue()
	o.kept = append(o.kept, keptValue{path, string(value)})
	if f.rows.WantsWhole(path) {
		f.rows.Set(path, o.kept.of(path))
	}
	return err
}
