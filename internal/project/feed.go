package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// An Update is the runs of followed files at one time. It never changes once it is handed out.
type Update struct {
	feed      *feed
	recording *recording // nil until a run has ended
	status    Status
}

// Status is what there is to say of files that are followed.
type Status struct {
	// Badge is a word or two for a corner of the screen, once the runs are known to be live.
	Badge string
	// Waiting says, in paragraphs, where runs are expected from.
	Waiting []string
	// Unfinished counts the traces that wait for their roots.
	Unfinished int
	// Problem is why the runs are not the newest, or why some have been refused.
	Problem error
}

// Update is the one that the project shows. It is nil unless its files are followed.
func (p Project) Update() *Update { return p.update }

// Status is empty unless the files are followed. An audience gets none of it that may name or quote them.
func (p Project) Status() Status {
	if p.update == nil {
		return Status{}
	}
	status := p.update.status
	if p.forAudience {
		status.Waiting = []string{"Waiting for runs."}
		status.Problem = nil
	}
	return status
}

// With returns the project with later runs, and with the same set open if that is still there.
func (p Project) With(u *Update) Project {
	before := p
	p.update, p.recording = u, u.recording
	p.Replay = before.MovedTo(p)
	if u.recording == nil {
		p.Observed = nil
		p.Fitted = nil
		return p
	}
	place := slices.IndexFunc(p.Sets(), func(set *Set) bool { return before.recording != nil && set.Name == before.Current().Original().Name })
	if place < 0 {
		return p.openingFirst()
	}
	p = p.Opening(place)
	p.Name = before.Name // its user may have given it another
	return p.masked()
}

// WithRunsOf is With, but keeps the model that the project has, for a screen that still shows its figures.
func (p Project) WithRunsOf(u *Update) Project {
	later := p.With(u)
	if p.Fitted != nil && later.Fitted != nil {
		later.Scenario, later.Fitted = p.Scenario, p.Fitted
	}
	return later
}

// IsOfSameFiles reports whether two updates, which may be nil, come from one opening of the files.
func (u *Update) IsOfSameFiles(other *Update) bool {
	return u == other || u != nil && other != nil && u.feed == other.feed
}

// Next waits for a later update. It returns nil once ctx ends.
func (u *Update) Next(ctx context.Context) *Update {
	for ctx.Err() == nil {
		if next := u.feed.takeTurn(ctx, u); next != u {
			return next
		}
		select {
		case <-ctx.Done():
		case <-time.After(lookEvery / 2):
		}
	}
	return nil
}

// A feed follows files as they grow. It works only while someone waits for an update, and several may.
// Counted figures come at once. A model that has been asked for is fitted again later.
type feed struct {
	source  *Source
	earlier []*Set // which the runs are compared with

	turn   chan struct{} // holds a value while a waiter works, which guards all below
	newest *Update
	sets   []*Set
	// failure is that of the last reading, and trouble the last that Options.Trouble told of.
	failure, trouble error
	hasGrown         bool
	nextLook         time.Time

	refitted              chan struct{} // nil unless a fit is under way
	refitStart, nextRefit time.Time
}

// The work on a large set is spaced out, so that it leaves most of the machine to others.
const (
	lookEvery   = 200 * time.Millisecond
	restPerWork = 3
	// leastRefitGap lets the dashboard finish its advice between two models.
	leastRefitGap = 5 * time.Second
)

// follow starts a feed from the sets that have been read. With none, the project has the default scenario.
func (s *Source) follow(sets []*Set) (Project, error) {
	s.options.Tell = nil
	f := &feed{source: s, sets: sets, turn: make(chan struct{}, 1)}
	f.publish()
	p := Project{adjust: s.options.Adjust}
	sc, err := scenarios.Builtin(scenarios.Default)
	if err == nil {
		sc.Settings, err = p.adjusted(sc.Settings)
	}
	p.Scenario = sc
	return p.With(f.newest), err
}

func (f *feed) takeTurn(ctx context.Context, seen *Update) *Update {
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return seen
	}
	if f.newest == seen && !time.Now().Before(f.nextLook) {
		f.look(ctx)
	}
	return f.newest
}

func (f *feed) look(ctx context.Context) {
	const restPerIdleLook = 50 // a large folder takes a while to list
	start, rest := time.Now(), time.Duration(restPerIdleLook)
	hasNews := f.refitHasEnded()
	if f.source.follower.HasChanged() {
		f.failure = f.readOn(ctx)
		hasNews = true
	}
	if ctx.Err() != nil {
		f.failure = nil // the follower has it still to do
		return
	}
	if trouble := f.source.options.Trouble; trouble != nil {
		before := f.trouble
		f.trouble = trouble()
		hasNews = hasNews || before != f.trouble //nolint:errorlint // it is the same value while it lasts
	}
	if hasNews {
		f.publish()
		rest = restPerWork
	}
	f.startRefit(ctx)
	f.nextLook = time.Now().Add(max(lookEvery, rest*time.Since(start)))
}

// readOn counts the runs anew. A set keeps its model for now, unless it has lost runs.
func (f *feed) readOn(ctx context.Context) error {
	read, err := f.source.Read(ctx)
	if err != nil {
		return err
	}
	f.hasGrown = true
	var sets []*Set
	for _, plain := range read {
		i := slices.IndexFunc(f.sets, func(before *Set) bool { return before.Name == plain.Name })
		if i >= 0 && len(f.sets[i].Runs) <= len(plain.Runs) {
			plain.ShiftsSeen = f.sets[i].Figures.ShiftsByFigure()
			grown := f.source.count(plain)
			grown.model = f.sets[i].model
			sets = append(sets, grown)
			continue
		}
		set := f.source.count(plain)
		if i >= 0 && f.sets[i].Model() != nil {
			err = set.ensureModel(ctx, nil)
		}
		if err != nil {
			f.source.follower.ReadAgain()
			return err
		}
		sets = append(sets, set)
	}
	f.sets = sets
	return nil
}

func (f *feed) publish() {
	status := f.source.options.Status
	status.Unfinished = f.source.unfinished
	status.Problem = f.trouble
	if f.failure != nil {
		status.Problem = fmt.Errorf("%w (keeping the runs as they were last read)", f.failure)
	}
	if f.hasGrown || f.sets == nil {
		status.Badge = cmp.Or(status.Badge, "live")
	}
	if status.Waiting == nil {
		status.Waiting = []string{"Waiting for runs in " + text.Clean(text.List(f.source.paths, "and")) + "."}
	}
	f.newest = &Update{feed: f, status: status}
	if f.sets != nil {
		f.newest.recording = newRecording(joinSets(f.earlier, f.sets))
	}
}

// startRefit fits the stale models again, beside the reading.
func (f *feed) startRefit(ctx context.Context) {
	if f.refitted != nil || time.Now().Before(f.nextRefit) || !slices.ContainsFunc(f.sets, (*Set).hasStaleModel) {
		return
	}
	sets, done := f.sets, make(chan struct{})
	f.refitted, f.refitStart = done, time.Now()
	go func() {
		defer close(done)
		for _, set := range sets {
			_ = set.fitIf(ctx, set.hasStaleModel, nil) // it fails only when it is stopped, and then stays stale
		}
	}()
}

func (f *feed) refitHasEnded() bool {
	select {
	case <-f.refitted:
	default:
		return false
	}
	f.refitted = nil
	f.nextRefit = time.Now().Add(max(leastRefitGap, restPerWork*time.Since(f.refitStart)))
	return true
}
