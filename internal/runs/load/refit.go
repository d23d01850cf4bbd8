package load

import (
	"context"
	"slices"
	"time"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/record"
)

// A refitter is the part of a Feed that fits the model again, beside the reading.
type refitter struct {
	isStale bool
	// fitted is nil unless a fit is under way. It gives no sets if that was stopped.
	fitted       chan []*record.Set
	start, after time.Time
}

// leastRefitGap lets the dashboard finish its advice between two models.
const leastRefitGap = 5 * time.Second

func fitRecords(ctx context.Context, sets []*runs.Set, options Options) ([]*record.Set, error) {
	results, err := Fit(ctx, sets, options, func(string) {})
	if err != nil {
		return nil, err
	}
	return Records(sets, results), nil
}

func (f *Feed) startFit(ctx context.Context) {
	if !f.isStale || f.fitted != nil || time.Now().Before(f.after) {
		return
	}
	var sets []*runs.Set
	for _, set := range f.sets {
		sets = append(sets, set.Set)
	}
	fitted, options := make(chan []*record.Set, 1), f.unread.Options
	f.refitter = refitter{fitted: fitted, start: time.Now()}
	go func() {
		records, _ := fitRecords(ctx, sets, options) // it fails only when it is stopped
		fitted <- records
	}()
}

// takeFit gives the sets their new models, if there are any.
func (f *Feed) takeFit() bool {
	var records []*record.Set
	select {
	case records = <-f.fitted:
	default:
		return false
	}
	f.fitted = nil
	f.isStale = f.isStale || records == nil
	f.after = time.Now().Add(max(leastRefitGap, restPerWork*time.Since(f.start)))
	f.sets = slices.Clone(f.sets)
	for i, set := range f.sets {
		if at := slices.IndexFunc(records, func(r *record.Set) bool { return r.Name == set.Name }); at >= 0 {
			twin := *set
			twin.Model = records[at].Model
			f.sets[i] = &twin
		}
	}
	return records != nil
}
