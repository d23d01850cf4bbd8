package parallel

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// work is a job of so many parts of a second each, which keeps those that it has done.
type work struct {
	parts int
	done  atomic.Int32
	told  []bool
}

func (w *work) run(ctx context.Context) {
	Long(ctx, func(waiting bool) { w.told = append(w.told, waiting) }, func(turn context.Context) {
		second := func(int) bool {
			time.Sleep(time.Second)
			return true
		}
		_ = InOrder(turn, w.parts-int(w.done.Load()), second, func(int, bool) { w.done.Add(1) })
	})
}

func TestGuestsTakeTurnsOnOneCore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, start := NewQueue(), time.Now()
		first, second := &work{parts: 4}, &work{parts: 3}
		var guests sync.WaitGroup
		for _, w := range []*work{first, second} {
			guests.Go(func() { w.run(q.Behind(t.Context())) })
			synctest.Wait()
		}
		guests.Wait()
		if took := time.Since(start); took != 7*time.Second || first.told != nil || !slices.Equal(second.told, []bool{true, false}) {
			t.Errorf("they took %v, and were told %v and %v", took, first.told, second.told)
		}
	})
}

func TestALightGuestGoesBeforeThoseWhoHaveHadTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, heavy := NewQueue(), make([]work, 6)
		var guests sync.WaitGroup
		for i := range heavy {
			heavy[i].parts = 100
			guests.Go(func() { heavy[i].run(q.Behind(t.Context())) })
		}
		time.Sleep(8 * firstTurn)
		start := time.Now()
		(&work{parts: 1}).run(q.Behind(t.Context()))
		if waited := time.Since(start); waited > 2*firstTurn+2*time.Second {
			t.Errorf("the short job ended after %v", waited)
		}
		guests.Wait()
		for i := range heavy {
			if done := heavy[i].done.Load(); done != 100 {
				t.Errorf("a long job did %d parts", done)
			}
		}
	})
}

func TestAGuestStandsStillWhileThePresenterWorks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, guest := NewQueue(), &work{parts: 5}
		var running sync.WaitGroup
		running.Go(func() { guest.run(q.Behind(t.Context())) })
		time.Sleep(time.Second / 2)
		Long(q.Ahead(t.Context()), nil, func(context.Context) {
			time.Sleep(10 * time.Second)
			if done := guest.done.Load(); done > 1 {
				t.Errorf("the guest did %d parts meanwhile", done)
			}
			Short(q.Behind(t.Context()), func() {}) // which would never return if it waited too
		})
		running.Wait()
		if guest.done.Load() != 5 || !slices.Equal(guest.told, []bool{true, false}) {
			t.Errorf("it did %d parts, and was told %v", guest.done.Load(), guest.told)
		}
	})
}
