package ingest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/ingest/trace"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/runs"
)

// A Follower reads files and folders again and again as they grow, and each time only what is new.
type Follower struct {
	paths   []string
	options Options

	reader *reader
	parts  map[string]*part // by the name of the first file
	// listed is the files as they were last read, or unlisted why they could not be.
	listed            []input
	unlisted          string
	hasRead, isBehind bool
}

// Progress is what a Follower has found so far. There are no sets until there is a run.
type Progress struct {
	Sets []*runs.Set
	// Unfinished counts the traces that wait for their roots.
	Unfinished int
}

// CanFollow reports whether each path is a file or a folder, and no pipe.
func CanFollow(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular()
	})
}

// Follow returns a Follower that has read nothing yet.
func Follow(paths []string, options Options) *Follower {
	return &Follower{paths: paths, options: options, isBehind: true}
}

// HasChanged reports whether there is anything for Read to do.
func (f *Follower) HasChanged() bool {
	inputs, _, err := listInputs(f.paths, nil)
	if err != nil {
		return err.Error() != f.unlisted
	}
	return f.unlisted != "" || f.isBehind || !slices.EqualFunc(inputs, f.listed, isUnchanged)
}

// ReadAgain has the files count as changed, for a caller that could not use what it was given.
func (f *Follower) ReadAgain() { f.isBehind = true }

func isUnchanged(a, b input) bool {
	return a.name == b.name && a.logsOnly == b.logsOnly && os.SameFile(a.info, b.info) &&
		a.info.Size() == b.info.Size() && a.info.ModTime().Equal(b.info.ModTime())
}

// Read gives the sets as Sets would, and they never change. The first time, files that are not empty must hold runs.
func (f *Follower) Read(ctx context.Context, progress func(done, total int64)) (Progress, error) {
	done := collectOften()
	defer done()
	isFirst := !f.hasRead
	f.options.Progress = progress
	err := f.readAll(ctx)
	f.hasRead = true
	f.isBehind = ctx.Err() != nil
	if err != nil {
		return Progress{}, err
	}
	set, p := f.reader.set, Progress{}
	for _, left := range set.LeftOut {
		if left.Reason == trace.Unfinished {
			p.Unfinished++
		}
	}
	switch {
	case len(set.Runs) > 0:
		p.Sets, err = f.options.pick(set.Still())
	case len(set.LeftOut) > p.Unfinished, len(set.Unread) > 0, isFirst && len(f.parts) > 0 && p.Unfinished == 0:
		err = f.reader.checkNotEmpty()
	}
	return p, err
}

var errAfresh = errors.New("spans have been read that are no longer there")

func (f *Follower) readAll(ctx context.Context) error {
	inputs, warnings, err := listInputs(f.paths, nil)
	added, changed := differences(f.listed, inputs)
	f.listed = inputs
	f.unlisted = ""
	if err != nil {
		f.unlisted = err.Error()
		return err
	}
	groups := partsOf(inputs)
	err = errAfresh
	if f.reader != nil && f.reader.spans.CanGoOn() && !slices.ContainsFunc(slices.Concat(added, changed), f.reader.copies.dependOn) {
		f.reader.copies.expect(added)
		err = f.readParts(ctx, groups)
	}
	if errors.Is(err, errAfresh) {
		f.reader = newReader(ctx, f.paths, f.options, true)
		f.reader.copies.expect(inputs)
		f.parts = map[string]*part{}
		err = f.readParts(ctx, groups)
	}
	if err != nil {
		return err
	}
	yields := []partialRead{{warnings: warnings}}
	for _, group := range groups {
		yields = append(yields, f.parts[group[0].name].partialRead)
	}
	f.reader.restart(yields...)
	return f.reader.finish()
}

// differences gives the files that are new, and those that have changed or gone.
func differences(before, now []input) (added, changed []input) {
	gone := map[string]input{}
	for _, in := range before {
		gone[in.name] = in
	}
	for _, in := range now {
		if was, known := gone[in.name]; !known {
			added = append(added, in)
		} else if !isUnchanged(was, in) {
			changed = append(changed, in)
		}
		delete(gone, in.name)
	}
	return added, slices.AppendSeq(changed, maps.Values(gone))
}

// partsOf passes over empty files, which may be about to be written.
func partsOf(inputs []input) (groups [][]input) {
	inputs = slices.DeleteFunc(slices.Clone(inputs), func(in input) bool { return in.info.Size() == 0 })
	for _, in := range arrange(inputs) {
		if last := len(groups) - 1; last >= 0 && in.conversation != "" && in.conversation == groups[last][0].conversation {
			groups[last] = append(groups[last], in)
		} else {
			groups = append(groups, []input{in})
		}
	}
	return groups
}

func (f *Follower) readParts(ctx context.Context, groups [][]input) error {
	r, present := f.reader, map[string]bool{}
	r.ctx = ctx
	r.options.Progress = f.options.Progress
	r.done, r.total = 0, 0
	for _, group := range groups {
		present[group[0].name] = true
		for _, in := range group {
			r.total += in.info.Size()
		}
	}
	for name, p := range f.parts {
		if !present[name] && p.hasSpans {
			return errAfresh
		}
		if !present[name] {
			delete(f.parts, name)
		}
	}
	for _, group := range groups {
		if err := f.readPart(group); err != nil {
			return err
		}
	}
	return nil
}

// A part is read as a whole: one file, or the pieces of one conversation.
type part struct {
	inputs []input
	partialRead
	hasSpans, hasFailed bool
	// The rest is for one file of plain text. paused is nil if it has to be read from its start.
	bookmark *bookmark
	paused   *pause
}

func (f *Follower) readPart(inputs []input) error {
	before := f.parts[inputs[0].name]
	if before == nil {
		before = &part{}
	} else if !before.hasFailed && slices.EqualFunc(inputs, before.inputs, isUnchanged) {
		return nil
	}
	hasGrown := len(inputs) == 1 && before.bookmark.isIn(inputs[0])
	if hasGrown && before.paused != nil && f.track(before, inputs, before.readOn) == nil {
		return nil
	}
	if before.hasSpans { // they are among those of other files
		return errAfresh
	}
	fresh := &part{}
	f.parts[inputs[0].name] = fresh
	return f.track(fresh, inputs, func(r *reader) error { return fresh.readFromStart(r, hasGrown) })
}

// track notes in the part what a reading of it gives.
func (f *Follower) track(p *part, inputs []input, read func(*reader) error) error {
	r := f.reader
	taken := r.spans.Taken()
	r.restart()
	r.paused = nil
	r.talk = conversations{}
	p.inputs = inputs
	err := read(r)
	p.hasSpans = p.hasSpans || r.spans.Taken() > taken
	p.hasFailed = err != nil
	p.paused = r.paused
	if err != nil || p.bookmark == nil || len(r.set.Sources) == 0 {
		p.paused = nil
	} else if p.bookmark.isMidLine {
		r.set.Warn("%s: the last line is not whole yet, and is not counted.", inputs[0].name)
	}
	p.partialRead = r.readSoFar()
	return err
}

// stillFor is how long a file must have been left alone for its pause, which takes memory, not to be kept.
const stillFor = time.Hour

func (p *part) readFromStart(r *reader, hasGrown bool) error {
	in := p.inputs[0]
	r.mayGrow = false
	if len(p.inputs) > 1 {
		return r.readArranged(p.inputs)
	}
	file, err := os.Open(in.path)
	if err != nil {
		return r.readArranged(p.inputs) // which says why, or skips it
	}
	defer func() { _ = file.Close() }()
	p.bookmark = newBookmark(file, in.info)
	if p.bookmark != nil {
		text := p.bookmark.advance(file, in.info, hasGrown)
		in.open = func() (io.ReadCloser, error) { return io.NopCloser(text), nil }
		r.mayGrow = (hasGrown || time.Since(in.info.ModTime()) < stillFor) && p.bookmark.isAtRecord
	}
	return r.readArranged([]input{in})
}

func (p *part) readOn(r *reader) error {
	in := p.inputs[0]
	file, err := os.Open(in.path)
	if err != nil {
		return plainPathError(err)
	}
	defer func() { _ = file.Close() }()
	r.restart(p.paused.partialRead)
	r.talk = p.paused.talk
	r.logsOnly = in.logsOnly
	r.mayGrow = true
	lines := p.bookmark.lines
	err = p.paused.readOn(meter{p.bookmark.advance(file, in.info, true), r}, lines)
	r.endConversations()
	return err
}

// A bookmark is how far a file of plain text has been read.
type bookmark struct {
	info   fs.FileInfo
	offset int64
	lines  int
	isJSON bool
	// isAtRecord says that what is added begins a new one, and isMidLine that the start of one has been held back.
	isAtRecord, isMidLine bool
	// ends are the first and the last bytes that were read. They tell a file that has grown from one that was written again.
	ends []byte
}

const endBytes = 4 << 10

// newBookmark returns nil for a file that is packed, or in UTF-16.
func newBookmark(file *os.File, info fs.FileInfo) *bookmark {
	head := bytesOf(file, 0, min(info.Size(), tarHeader))
	if _, isCompressed := compressionOf(head); isCompressed || bytes.IndexByte(head, 0) >= 0 {
		return nil
	}
	return &bookmark{isJSON: bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("{"))}
}

// bytesOf gives as much as can be read. The reading of the records reports any error.
func bytesOf(file *os.File, from, to int64) []byte {
	data := make([]byte, to-from)
	n, _ := file.ReadAt(data, from)
	return data[:n]
}

func (b *bookmark) endsOf(file *os.File) []byte {
	return append(bytesOf(file, 0, min(b.offset, endBytes)), bytesOf(file, max(b.offset-endBytes, 0), b.offset)...)
}

// isIn reports whether the file is the one that was read, with more after it. A bookmark may be nil.
func (b *bookmark) isIn(in input) bool {
	if b == nil || !os.SameFile(b.info, in.info) || in.info.Size() <= b.offset {
		return false
	}
	file, err := os.Open(in.path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return bytes.Equal(b.ends, b.endsOf(file))
}

// advance moves to the end of the file, or of its last whole line, and returns the text on the way.
// A table's last row needs no line end, unless the file is known to be growing.
func (b *bookmark) advance(file *os.File, info fs.FileInfo, isGrowing bool) io.Reader {
	from, to := b.offset, info.Size()
	lineStart := jsonstream.LastLineStart(file, from, to)
	b.isMidLine = lineStart < to && lineStart > 0 && (isGrowing && !b.isJSON || b.isJSON && isHalfAnObject(file, lineStart, to))
	if b.isMidLine {
		to = lineStart
	}
	b.isAtRecord = lineStart == to || b.isJSON
	b.info = info
	b.offset = to
	b.ends = b.endsOf(file)
	return lineCounter{io.NewSectionReader(file, from, to-from), &b.lines}
}

func isHalfAnObject(file *os.File, from, to int64) bool {
	line := jsontext.NewDecoder(io.NewSectionReader(file, from, to-from), jsonstream.Lenient)
	return line.PeekKind() == '{' && errors.Is(line.SkipValue(), io.ErrUnexpectedEOF)
}

type lineCounter struct {
	in    io.Reader
	lines *int
}

func (c lineCounter) Read(p []byte) (int, error) {
	n, err := c.in.Read(p)
	*c.lines += bytes.Count(p[:n], []byte{'\n'})
	return n, err
}
