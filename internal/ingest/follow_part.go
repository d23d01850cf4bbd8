package ingest

import (
	"io"
	"os"
	"slices"
	"time"
)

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
	r.talk = conversations{byThread: map[string]*conversation{}}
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
