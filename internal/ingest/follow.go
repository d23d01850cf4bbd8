package ingest

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/agentodds/agentodds/internal/ingest/trace"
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
	inputs, err := (&reader{set: &runs.Set{}}).list(f.paths)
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
	lister := &reader{set: &runs.Set{}}
	inputs, err := lister.list(f.paths)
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
	yields := []partialRead{lister.readSoFar()}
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
