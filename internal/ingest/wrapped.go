package ingest

import (
	"regexp"
	"slices"

	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/lazyjson"
)

// isWholeFile reports whether the record that has just been read is all that its file holds.
func (p *parser) isWholeFile() bool {
	return p.opensFile && p.lists == 0 && p.stream == p.file.stream && p.stream.PeekKind() == 0
}

// someRuns matches the key of a list that has only those which ended in one way.
var someRuns = regexp.MustCompile(`(?i)fail|pass|succe|error|skip`)

// onlyListOfRuns finds the rows of a document that is no row itself, under whatever key, at most one object down.
// It is nil if several may have them.
func onlyListOfRuns(document lazyjson.Object) (found lazyjson.Value) {
	// A run may list its checks, which have outcomes too. A report may count its runs under "passed".
	mayBeRun := table.LooksLikeRun(document)
	if (table.NamesRun(document) || document.Has("id")) && mayBeRun || table.NamesTask(document) && table.HasVerdict(document) {
		return nil
	}
	members := slices.Clone(document)
	for _, m := range document {
		members = append(members, m.Value.Object()...)
	}
	for _, m := range members {
		first := m.Value.FirstObject()
		if f := formatOf(first); !table.LooksLikeRun(first) && (f == nil || f.unmatched == areIgnored) || someRuns.MatchString(m.Name) {
			continue
		}
		if found != nil || mayBeRun && !table.NamesRun(first) && !first.Has("id") {
			return nil
		}
		found = m.Value
	}
	return found
}

func wrappedIn(record lazyjson.Object) lazyjson.Value {
	for _, m := range record {
		list := m.Value
		if m.Name == "results" && list.IsObject() {
			list = list.Get("results")
		}
		if !list.IsList() || !slices.Contains(wrappers, m.Name) {
			continue
		}
		// A row may list its messages or events, and is one run all the same.
		if f := formatOf(list.FirstObject()); f != nil && (f.unmatched != areIgnored || !table.NamesRun(record)) {
			return list
		}
	}
	return nil
}
