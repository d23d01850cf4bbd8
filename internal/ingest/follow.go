package ingest

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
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

	lister lister
	reader *reader
	groups map[string]*fileGroup // by the name of the first file
	// listed is the files at the last read, and listError why they could not be listed.
	listed            []input
	listError         string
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
	return &Follower{paths: paths, options: options, lister: newLister(), isBehind: true}
}

// HasChanged reports whether there is anything for Read to do.
func (f *Follower) HasChanged() bool {
	inputs, _, err := f.lister.list(f.paths, nil)
	if err != nil {
		return err.Error() != f.listError
	}
	return f.listError != "" || f.isBehind || !slices.EqualFunc(inputs, f.listed, isUnchanged)
}

// ReadAgain makes HasChanged true, for a caller that could not use the last result.
func (f *Follower) ReadAgain() { f.isBehind = true }

func isUnchanged(a, b input) bool {
	return a.name == b.name && a.logsOnly == b.logsOnly && os.SameFile(a.info, b.info) &&
		a.info.Size() == b.info.Size() && a.info.ModTime().Equal(b.info.ModTime())
}

// Read returns the sets as ReadSets would, and later reads do not change them. On the first read, files that are
// not empty must hold runs.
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
		p.Sets, err = f.options.pick(set.Snapshot())
	case len(set.LeftOut) > p.Unfinished, len(set.Unread) > 0, isFirst && len(f.groups) > 0 && p.Unfinished == 0:
		err = f.reader.checkNotEmpty()
	}
	return p, err
}

var errReadAgain = errors.New("spans have been read that are no longer there")

func (f *Follower) readAll(ctx context.Context) error {
	inputs, warnings, err := f.lister.list(f.paths, nil)
	added, changed := differences(f.listed, inputs)
	f.listed = inputs
	f.listError = ""
	if err != nil {
		f.listError = err.Error()
		return err
	}
	groups := groupInputs(inputs)
	err = errReadAgain
	if f.reader != nil && f.reader.spans.CanResume() && !slices.ContainsFunc(slices.Concat(added, changed), f.reader.copies.dependOn) {
		f.reader.copies.registerPlain(added)
		err = f.readGroups(ctx, groups)
	}
	if errors.Is(err, errReadAgain) {
		f.reader = newReader(ctx, f.paths, f.options, true)
		f.reader.copies.registerPlain(inputs)
		f.groups = map[string]*fileGroup{}
		err = f.readGroups(ctx, groups)
	}
	if err != nil {
		return err
	}
	partials := []partialRead{{warnings: warnings}}
	for _, group := range groups {
		partials = append(partials, f.groups[group[0].name].partialRead)
	}
	f.reader.restart(partials...)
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

// groupInputs puts the files of one conversation together. It drops empty files, which may be about to be written.
func groupInputs(inputs []input) (groups [][]input) {
	inputs = slices.DeleteFunc(slices.Clone(inputs), func(in input) bool { return in.info.Size() == 0 })
	for _, in := range selectFiles(inputs) {
		if last := len(groups) - 1; last >= 0 && in.conversation != "" && in.conversation == groups[last][0].conversation {
			groups[last] = append(groups[last], in)
		} else {
			groups = append(groups, []input{in})
		}
	}
	return groups
}

func (f *Follower) readGroups(ctx context.Context, groups [][]input) error {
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
	for name, p := range f.groups {
		if !present[name] && p.hasSpans {
			return errReadAgain
		}
		if !present[name] {
			delete(f.groups, name)
		}
	}
	idle := lastIdleTime(groups)
	for _, group := range groups {
		if err := f.readGroup(group, group[0].info.ModTime().After(idle)); err != nil {
			return err
		}
	}
	return nil
}

// A fileGroup is read as a whole: one file, or the files of one conversation.
type fileGroup struct {
	inputs []input
	partialRead
	hasSpans, hasFailed bool
	// These are for a single plain text file. checkpoint is nil if it must be read from its start.
	position   *readPosition
	checkpoint *checkpoint
}

func (f *Follower) readGroup(inputs []input, isRecent bool) error {
	before := f.groups[inputs[0].name]
	if before == nil {
		before = &fileGroup{}
	} else if !before.hasFailed && slices.EqualFunc(inputs, before.inputs, isUnchanged) {
		return nil
	}
	hasGrown := len(inputs) == 1 && before.position.hasGrown(inputs[0])
	if hasGrown && before.checkpoint != nil && f.track(before, inputs, before.readMore) == nil {
		return nil
	}
	if before.hasSpans { // they are among those of other files
		return errReadAgain
	}
	fresh := &fileGroup{}
	f.groups[inputs[0].name] = fresh
	return f.track(fresh, inputs, func(r *reader) error { return fresh.readFromStart(r, hasGrown, isRecent) })
}

// track calls read and stores what it gave in the group.
func (f *Follower) track(p *fileGroup, inputs []input, read func(*reader) error) error {
	r := f.reader
	taken := r.spans.Taken()
	r.restart()
	r.checkpoint = nil
	r.conversations = conversations{}
	p.inputs = inputs
	err := read(r)
	p.hasSpans = p.hasSpans || r.spans.Taken() > taken
	p.hasFailed = err != nil
	p.checkpoint = r.checkpoint
	if err != nil || p.position == nil || len(r.set.Sources) == 0 {
		p.checkpoint = nil
	} else if p.position.isMidLine {
		r.set.Warn("%s: the last line is not whole yet, and is not counted.", inputs[0].name)
	}
	p.partialRead = r.readSoFar()
	return err
}

// lastIdleTime tells apart the files that are likely to grow: the newest, if they changed in the last hour. Only those get
// a checkpoint, which takes memory. Any other is read again the first time that it grows.
func lastIdleTime(groups [][]input) time.Time {
	const mostRecent = 200
	var times []time.Time
	for _, group := range groups {
		times = append(times, group[0].info.ModTime())
	}
	slices.SortFunc(times, time.Time.Compare)
	idle := time.Now().Add(-time.Hour)
	if older := len(times) - mostRecent - 1; older >= 0 && times[older].After(idle) {
		return times[older]
	}
	return idle
}

func (p *fileGroup) readFromStart(r *reader, hasGrown, isRecent bool) error {
	in := p.inputs[0]
	r.mayGrow = false
	if len(p.inputs) > 1 {
		return r.readSelected(p.inputs)
	}
	file, err := os.Open(in.path)
	if err != nil {
		return r.readSelected(p.inputs) // which says why, or skips it
	}
	defer func() { _ = file.Close() }()
	p.position = newReadPosition(file, in.info)
	if p.position != nil {
		text := p.position.advance(file, in.info, hasGrown)
		in.open = func() (io.ReadCloser, error) { return io.NopCloser(text), nil }
		r.mayGrow = (hasGrown || isRecent) && p.position.isAtRecord
	}
	return r.readSelected([]input{in})
}

func (p *fileGroup) readMore(r *reader) error {
	in := p.inputs[0]
	file, err := os.Open(in.path)
	if err != nil {
		return plainPathError(err)
	}
	defer func() { _ = file.Close() }()
	r.restart(p.checkpoint.partialRead)
	r.conversations = p.checkpoint.conversations
	r.current = in
	r.mayGrow = true
	lines := p.position.lines
	err = p.checkpoint.readMore(progressReader{p.position.advance(file, in.info, true), r}, lines)
	r.endConversations()
	return err
}

// A readPosition is how far a plain text file has been read.
type readPosition struct {
	info   fs.FileInfo
	offset int64
	lines  int
	isJSON bool
	// isAtRecord says that appended text starts a new record, and isMidLine that a partial last line was left unread.
	isAtRecord, isMidLine bool
	// ends is a checksum of the first and the last bytes that were read. It tells a file that has grown from one that was
	// written again.
	ends uint32
}

const endBytes = 4 << 10

// newReadPosition returns nil for a file that is compressed, an archive, or in UTF-16.
func newReadPosition(file *os.File, info fs.FileInfo) *readPosition {
	head := bytesOf(file, 0, min(info.Size(), tarHeader))
	if _, isCompressed := compressionOf(head); isCompressed || bytes.IndexByte(head, 0) >= 0 {
		return nil
	}
	return &readPosition{isJSON: bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("{"))}
}

// bytesOf gives as much as can be read. The reading of the records reports any error.
func bytesOf(file *os.File, from, to int64) []byte {
	data := make([]byte, to-from)
	n, _ := file.ReadAt(data, from)
	return data[:n]
}

func (b *readPosition) endsOf(file *os.File) uint32 {
	first, last := bytesOf(file, 0, min(b.offset, endBytes)), bytesOf(file, max(b.offset-endBytes, 0), b.offset)
	return crc32.ChecksumIEEE(append(first, last...))
}

// hasGrown reports whether the file is the one that was read, with more appended. b may be nil.
func (b *readPosition) hasGrown(in input) bool {
	if b == nil || !os.SameFile(b.info, in.info) || in.info.Size() <= b.offset {
		return false
	}
	file, err := os.Open(in.path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return b.ends == b.endsOf(file)
}

// advance moves to the end of the file, or of its last whole line, and returns the text on the way.
// A table's last row needs no line end, unless the file is known to be growing.
func (b *readPosition) advance(file *os.File, info fs.FileInfo, isGrowing bool) io.Reader {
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
