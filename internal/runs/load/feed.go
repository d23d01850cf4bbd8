package load

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/record"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// Live says how to follow files. All of it is optional.
type Live struct {
	// Adjust is applied to each model that is fitted.
	Adjust func(engine.Settings) (engine.Settings, error)
	// Status is shown from the start, in place of the usual one.
	Status record.Status
	// Trouble says what goes wrong with the writing of the files.
	Trouble func() error
}

// A Feed is runs that are followed as their files grow. It works only while someone waits for
// its news, and several may. Counted figures come at once, and a model that is fitted to them later.
type Feed struct {
	unread  *Unread
	earlier []*record.Set // which they are compared with

	turn   chan struct{} // holds a value while a waiter works, which guards all below
	newest *News
	sets   []*record.Set
	// failure is that of the last reading, and trouble the last that Live told of.
	failure, trouble error
	hasGrown         bool
	nextLook         time.Time
	refitter
}

// The work on a large set is spaced out, so that it leaves most of the machine to others.
const (
	lookEvery   = 200 * time.Millisecond
	restPerWork = 3
)

func newFeed(u *Unread) *Feed { return &Feed{unread: u, turn: make(chan struct{}, 1)} }

// Await returns the default scenario, with a Feed that has read nothing yet. The paths must be files or folders.
func (u *Unread) Await() (scenarios.Scenario, error) {
	u.follower = ingest.Follow(u.Paths, u.Options.Options)
	return newFeed(u).open(nil)
}

func (f *Feed) open(sets []*record.Set) (scenarios.Scenario, error) {
	f.sets = sets
	f.publish()
	sc, err := scenarios.Builtin(scenarios.Default)
	if err == nil {
		sc.Settings, err = f.adjust(sc.Settings)
	}
	return f.newest.InPlaceOf(sc), cmp.Or(err, f.newest.Problem)
}

func (f *Feed) adjust(s engine.Settings) (engine.Settings, error) {
	if adjust := f.unread.Options.Live.Adjust; adjust != nil {
		return adjust(s)
	}
	return s, nil
}

func (f *Feed) modelOf(set *record.Set) (scenarios.Scenario, error) {
	sc, err := scenarios.Parse(set.Name, []byte(set.Model))
	if err == nil {
		sc.Settings, err = f.adjust(sc.Settings)
	}
	return sc, err
}

// After waits for later news than that which has been seen. It returns nil once ctx ends.
func (f *Feed) After(ctx context.Context, seen *News) *News {
	for ctx.Err() == nil {
		if news := f.takeTurn(ctx, seen); news != seen {
			return news
		}
		select {
		case <-ctx.Done():
		case <-time.After(lookEvery / 2):
		}
	}
	return nil
}

func (f *Feed) takeTurn(ctx context.Context, seen *News) *News {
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

func (f *Feed) look(ctx context.Context) {
	const restPerIdleLook = 50 // a large folder takes a while to list
	start, rest := time.Now(), time.Duration(restPerIdleLook)
	hasNews := f.takeFit()
	if f.unread.follower.HasChanged() {
		f.failure = f.readOn(ctx)
		hasNews = true
	}
	if ctx.Err() != nil {
		f.failure = nil // the follower has it still to do
		return
	}
	if trouble := f.unread.Options.Live.Trouble; trouble != nil {
		before := f.trouble
		f.trouble = trouble()
		hasNews = hasNews || before != f.trouble //nolint:errorlint // it is the same value while it lasts
	}
	if hasNews {
		f.publish()
		rest = restPerWork
	}
	f.startFit(ctx)
	f.nextLook = time.Now().Add(max(lookEvery, rest*time.Since(start)))
}

// readOn counts the runs anew. A set keeps its model for now, unless it is new or has lost runs.
func (f *Feed) readOn(ctx context.Context) error {
	sets, err := f.unread.Read(ctx, func(string) {})
	if err != nil {
		return err
	}
	f.hasGrown = true
	f.isStale = false
	var records []*record.Set
	for _, set := range sets {
		i := slices.IndexFunc(f.sets, func(before *record.Set) bool { return before.Name == set.Name && len(before.Runs) <= len(set.Runs) })
		if i >= 0 {
			set.ShiftsSeen = f.sets[i].Figures.ShiftsByFigure()
			records = append(records, record.NewSet(set, analysis.Count(set), f.sets[i].Model))
			f.isStale = true
			continue
		}
		f.fitted = nil // it is of runs that are gone
		fitted, err := fitRecords(ctx, []*runs.Set{set}, f.unread.Options)
		if err != nil {
			f.unread.follower.ReadAgain()
			return err
		}
		records = append(records, fitted...)
	}
	f.sets = records
	return nil
}

func (f *Feed) publish() {
	news := &News{feed: f, status: f.unread.Options.Live.Status, Problem: f.trouble}
	news.status.Unfinished = f.unread.unfinished
	if f.failure != nil {
		news.Problem = fmt.Errorf("%w (keeping the runs as they were last read)", f.failure)
	}
	if f.hasGrown || f.sets == nil {
		news.status.Badge = cmp.Or(news.status.Badge, "live")
	}
	if news.status.Waiting == nil {
		news.status.Waiting = []string{"Waiting for runs in " + text.Clean(text.List(f.unread.Paths, "and")) + "."}
	}
	if f.sets != nil {
		news.bind(record.NewBook(after(f.earlier, f.sets)))
	}
	f.newest = news
}
