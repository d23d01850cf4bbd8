package ingest

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// warnOfMixtures warns of runs that may be of different agents.
func warnOfMixtures(set *runs.Set) {
	if column, values := agentsIn(set); column != "" {
		kind := "agents"
		if runs.ColumnKey(column) == runs.ModelColumn {
			kind = "models"
		}
		set.Warn(runs.Mixture+" %s (%s), and are taken as one agent. Split them with --by %s, or pick one with --where %[3]s=VALUE.",
			kind, text.Shorten(text.Clean(text.List(values, "and")), 200), shellWord(column))
		return // different agents may well name their runs alike
	}
	if count, example := repeatedRuns(set.Runs); count > 0 {
		set.Warn("%s the name of an earlier one, such as %s. Each counts as a further trial of its task: "+
			"remove copies, or split different agents with --by file or --by COLUMN.",
			numfmt.Plural(count, "run has", "runs have"), text.Clean(example.Label()))
	}
}

// agentsIn finds a column that tends to tell agents apart, and has several values that the user has not picked.
func agentsIn(set *runs.Set) (column string, values []string) {
	for _, column := range set.Columns() {
		if !runs.IsAgentColumn(column) || set.IsAskedFor(column) {
			continue
		}
		seen, valueOf := map[string]bool{}, set.Column(column)
		for _, run := range set.Runs {
			seen[valueOf(run)] = true
		}
		delete(seen, "")
		if len(seen) > 1 {
			return column, slices.Sorted(maps.Keys(seen))
		}
	}
	return "", nil
}

// warnOfNames points out tasks that may have been split by a slip in typing.
func warnOfNames(set *runs.Set) {
	spellings, nameless := map[string]string{}, 0
	for _, run := range set.Runs {
		plain := withoutSlips(run.Task)
		switch other, seen := spellings[plain]; {
		case run.Task == "":
			nameless++
		case !seen:
			spellings[plain] = run.Task
		case other != run.Task:
			set.Warn("Names such as %s and %s count as different tasks. If they are one, spell them alike.",
				vocab.Quote(other), vocab.Quote(run.Task))
			return
		}
	}
	if nameless > 0 && len(spellings) > 0 {
		set.Warn("%s no task, though others do. Each counts as a task of its own.", numfmt.Plural(nameless, "run names", "runs name"))
	}
}

func withoutSlips(name string) string { return strings.TrimRight(strings.ToLower(name), ".,;: ") }

// warnOfSetNames is warnOfNames for the values that the runs were split by.
func warnOfSetNames(sets []*runs.Set) {
	for i, set := range sets {
		for _, other := range sets[:i] {
			if withoutSlips(set.Name) != withoutSlips(other.Name) {
				continue
			}
			for _, each := range sets {
				each.Warn("%s and %s count as different sets. If they are one, spell them alike.", vocab.Quote(other.Name), vocab.Quote(set.Name))
			}
			return
		}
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

func shellWord(word string) string {
	if strings.ContainsAny(word, " ()") {
		return vocab.Quote(word)
	}
	return text.Clean(word)
}

// formatCalls counts the calls in the runs of one format.
type formatCalls struct {
	format        string
	calls, errors int
	// hasCalls is whether any run is of a kind that records them.
	hasCalls bool
}

// warnOfOddCalls warns of counts that usually mean a misread file. It checks each format alone, so that one cannot
// hide another.
func warnOfOddCalls(set *runs.Set) {
	for _, f := range callsByFormat(set) {
		switch {
		case f.hasCalls && f.calls == 0:
			set.Warn("No %s run has a tool call. If the agent made any, they are recorded in a way that is not read, "+
				"and all figures but the outcomes are wrong.", f.format)
		case f.calls > 0 && f.errors == f.calls:
			set.Warn("Every call in the %s runs failed (%s). If that is not so, a value that means \"no error\" is taken for one.",
				f.format, numfmt.Plural(f.calls, "call", "calls"))
		}
	}
}

func callsByFormat(set *runs.Set) []*formatCalls {
	var all []*formatCalls
	byFormat, bySource := map[string]*formatCalls{}, map[string]*formatCalls{}
	for _, source := range set.Sources {
		if byFormat[source.Format] == nil {
			byFormat[source.Format] = &formatCalls{format: source.Format}
			all = append(all, byFormat[source.Format])
		}
		bySource[source.Name] = byFormat[source.Format]
	}
	for _, run := range set.Runs {
		if f := bySource[run.Source]; f != nil {
			f.calls += int(run.CallCount)
			f.errors += int(run.Errors)
			f.hasCalls = f.hasCalls || run.Detail >= runs.ToolCalls
		}
	}
	return all
}
