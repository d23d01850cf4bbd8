package load

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/runs/record"
	"github.com/agentodds/agentodds/scenarios"
)

// News is a Feed's runs at one time. It never changes once it is handed out.
type News struct {
	// Problem is why the runs are not the newest, or why some have been refused.
	Problem error

	feed   *Feed
	status record.Status
	// These have an entry for each set: the book with that set open, and its model.
	books  []*record.Book
	models []scenarios.Scenario
}

// NewsOf is nil unless the scenario's runs are followed.
func NewsOf(sc scenarios.Scenario) *News {
	news, _ := record.OriginOf(sc.Runs).(*News)
	return news
}

// Feed is where later news comes from. It is nil for no news.
func (n *News) Feed() *Feed {
	if n == nil {
		return nil
	}
	return n.feed
}

// Status implements record.Origin.
func (n *News) Status() record.Status { return n.status }

// bind takes in a book. It parses only the models that the feed's newest news does not have.
func (n *News) bind(book *record.Book) {
	known := map[string]scenarios.Scenario{}
	if last := n.feed.newest; last != nil {
		for i, b := range last.books {
			known[b.Current().Model] = last.models[i]
		}
	}
	n.books, n.models = nil, nil
	for i, set := range book.Sets {
		model, isKnown := known[set.Model]
		if !isKnown {
			var err error
			model, err = n.feed.modelOf(set)
			n.Problem = cmp.Or(n.Problem, err)
		}
		model.Name = set.Name
		n.books = append(n.books, book.Opening(i))
		n.models = append(n.models, model)
	}
}

// InPlaceOf returns the scenario of the set that sc has open, or else of the last. Without runs, the model stays as it is.
func (n *News) InPlaceOf(sc scenarios.Scenario) scenarios.Scenario {
	if len(n.books) == 0 {
		sc.Runs = record.Reseal(sc.Runs, nil, n)
		sc.Observed = nil
		return sc
	}
	open := -1
	if before := record.Unseal(sc.Runs); before != nil {
		open = slices.IndexFunc(n.books, func(b *record.Book) bool { return b.Current().Name == before.Current().Original().Name })
	}
	name := sc.Name // its user may have given it another
	if open < 0 {
		open = len(n.books) - 1
		name = n.models[open].Name
	}
	fresh := n.models[open]
	fresh.Name = name
	fresh.Runs = record.Reseal(sc.Runs, n.books[open], n)
	if record.IsForAudience(fresh.Runs) {
		return ForAudience(fresh)
	}
	return fresh
}
