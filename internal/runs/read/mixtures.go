package read

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/words"
	"github.com/agentodds/agentodds/internal/text"
)

// warnOfMixtures points out runs that may not belong in one fit.
func (r *reader) warnOfMixtures() {
	delete(r.agents, "")
	if len(r.agents) > 1 {
		r.set.Warn("The runs are of several models (%s), and are fitted as one agent.",
			text.Shorten(text.Clean(text.List(slices.Sorted(maps.Keys(r.agents)), "and")), 200))
	}
	if count, example := repeatedRuns(r.set.Runs); count > 0 {
		r.set.Warn("%s the name of an earlier one, such as %s. Each counts as a further trial of its task: "+
			"remove copies, and fit different task sets or agents apart.",
			numfmt.Plural(count, "run has", "runs have"), text.Clean(example.Label()))
	}
}

// warnOfNames points out tasks that may have been split by a slip in typing.
func (r *reader) warnOfNames() {
	spellings, nameless := map[string]string{}, 0
	for _, run := range r.set.Runs {
		plain := strings.TrimRight(strings.ToLower(run.Task), ".,;: ")
		switch other, seen := spellings[plain]; {
		case run.Task == "":
			nameless++
		case !seen:
			spellings[plain] = run.Task
		case other != run.Task:
			r.set.Warn("Names such as %s and %s count as different tasks. If they are one, spell them alike.",
				words.Quote(other), words.Quote(run.Task))
			return
		}
	}
	if nameless > 0 && len(spellings) > 0 {
		r.set.Warn("%s no task, though others do. Each counts as a task of its own.", numfmt.Plural(nameless, "run names", "runs name"))
	}
}

func repeatedRuns(all []*runs.Run) (count int, example *runs.Run) {
	seed := maphash.MakeSeed()
	seen := make(map[uint64]struct{}, len(all))
	for _, run := range all {
		if run.Anonymous {
			continue
		}
		id := maphash.Comparable(seed, [2]string{run.Task, run.Name})
		if _, repeated := seen[id]; repeated {
			count++
			if example == nil {
				example = run
			}
		}
		seen[id] = struct{}{}
	}
	return count, example
}
