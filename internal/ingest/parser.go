package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/trace"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
)

// A parser walks a JSON file, or a chunk of one. Chunks are parsed in parallel, so a parser changes only itself.
// It queues every other change as an action, and the actions run in the order of the file.
type parser struct {
	// file is for the actions. Outside them, only its source and options may be read.
	file   *jsonFile
	stream *jsonstream.Stream
	spans  *trace.Parser
	emit   func(action) error
	// opensFile says that the next value is the file's first.
	opensFile bool
	// lists counts those that the record being read is within.
	lists int
	// known is the last format that was reported to the file.
	known *format
	// lastSize is that of the last object, to preallocate the next.
	lastSize struct{ members, bytes int }
	// spare is the room of the last object, if nothing holds that.
	spare lazyjson.Object
	// places are those of the values of the record being read, where excerpts are wanted.
	places places
}

// An action applies a parsed record to the set. Records are parsed in parallel, and applied in order.
type action struct {
	line int
	take func() error
}

// actionError is an error that already names its line.
type actionError struct{ error }

func (e actionError) Unwrap() error { return e.error }

func (a action) run() error {
	err := a.take()
	if err == nil || errors.As(err, new(*table.RowError)) {
		return err
	}
	return actionError{fmt.Errorf("line %d: %w", a.line, err)}
}

// An actionList holds those of a chunk until its turn comes.
type actionList []action

func (l *actionList) keep(a action) error {
	*l = append(*l, a)
	return nil
}

func (l *actionList) run() error {
	for _, a := range *l {
		if err := a.run(); err != nil {
			return err
		}
	}
	return nil
}

func (f *jsonFile) newParser(stream *jsonstream.Stream, opensFile bool, emit func(action) error) *parser {
	p := &parser{file: f, stream: stream, opensFile: opensFile, emit: emit}
	p.spans = f.spans.NewParser(f.source, p.queue, p.lineFinder())
	return p
}

// queueChecked queues an action that may fail. It returns the error only if actions run at once.
func (p *parser) queueChecked(take func() error) error { return p.emit(action{p.stream.Line(), take}) }

// queue queues an action that cannot fail.
func (p *parser) queue(take func()) {
	_ = p.emit(action{take: func() error {
		take()
		return nil
	}})
}

func (p *parser) parse() error {
	return p.stream.Values(func() error {
		err := p.readValue()
		p.opensFile = false
		return err
	})
}

func (p *parser) readValue() error {
	switch p.stream.PeekKind() {
	case '[':
		return p.inList(func() error { return p.stream.Elements(p.readValue) })
	case '{':
		return p.readObject()
	}
	return p.stream.SkipValue()
}

// inList reads records, and ends any conversation that they make up.
func (p *parser) inList(read func() error) error {
	p.lists++
	err := read()
	p.lists--
	if p.known != nil && p.known.unmatched == areIgnored {
		p.queue(p.file.endConversations)
	}
	return err
}

// readObject collects an object's members to detect its format. Lists of runs or spans may be of any length, so a
// container streams those.
func (p *parser) readObject() error {
	members := p.spare
	p.spare = nil
	if members == nil {
		members = make(lazyjson.Object, 0, p.lastSize.members)
	}
	var values []byte
	if !p.stream.IsInMemory() {
		values = make([]byte, 0, p.lastSize.bytes)
	}
	var h container
	p.places = nil
	err := p.stream.Members(func(name string) error {
		if kind := p.stream.PeekKind(); kind == '[' || kind == '{' {
			if h == nil {
				h = p.containerOf(name, members)
			}
			if h != nil && h.holds(name, kind == '[') {
				return h.read(name)
			}
			if h != nil && kind == '[' {
				return p.stream.Elements(p.stream.SkipValue) // each under the limit on a record
			}
		}
		if len(members) == jsonstream.MaxKeys {
			return jsonstream.ErrTooWide
		}
		value, err := p.stream.ReadValue()
		switch {
		case p.stream.IsInMemory(): // where it stays until the actions have run
		case len(value) > cap(values)-len(values):
			value = bytes.Clone(value)
		default:
			values = append(values, value...)
			value = slices.Clip(values[len(values)-len(value):])
		}
		members = append(members, lazyjson.Member{Name: name, Value: lazyjson.Value(value)})
		p.place(lazyjson.Value(value))
		return err
	})
	p.rememberSize(members)
	switch {
	case h != nil && err != nil:
		return cmp.Or(h.finish(members), err) // its whole runs count, if it is only cut off
	case err != nil:
		return err
	case h != nil:
		p.queue(p.file.spans.EndDocument)
		return h.finish(members)
	}
	return p.readRecord(members)
}

// rememberSize lets the small values of the next object share one allocation.
func (p *parser) rememberSize(members lazyjson.Object) {
	const mostMembers, mostBytes, spare = 64, 1 << 10, 16
	size := spare
	for _, m := range members {
		size += len(m.Value)
	}
	p.lastSize.members = min(len(members), mostMembers)
	p.lastSize.bytes = min(size, mostBytes)
}

func (p *parser) readRecord(record lazyjson.Object) error {
	f := p.known
	if f == nil || f.readLine == nil || !f.detect(record) { // most lines of a log need no other detector
		f = formatOf(record)
	}
	if f == nil {
		return p.readOther(record)
	}
	if f != p.known {
		p.known = f
		p.queue(func() { p.file.found(f) })
	}
	err := f.read(p, record)
	if f.readLine != nil {
		p.spare = record[:0]
		return err
	}
	p.queue(p.file.spans.EndDocument)
	return err
}

// readOther reads an object of no format: one that wraps records that have one, or else a row.
func (p *parser) readOther(record lazyjson.Object) error {
	line, list, unread := p.stream.Line(), wrappedIn(record), unsupportedFormat(record)
	if list == nil && unread == "" && p.isWholeFile() {
		list = onlyListOfRuns(record)
	}
	if list != nil {
		return p.inList(func() error {
			for inner := range list.Objects() {
				if err := p.readRecord(inner); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return p.emit(action{line, func() error { return p.file.addOther(line, record, unread) }})
}
