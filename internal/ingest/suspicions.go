package ingest

import (
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
)

// formatCalls counts the calls in the runs of one format.
type formatCalls struct {
	format        string
	calls, errors int
	// hasCalls is whether any run is of a kind that records them.
	hasCalls bool
}

// warnOfOddCalls points out what is more often a misreading than the truth.
// It goes by format, so that runs that are read well hide none that are not.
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
