package ingest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/runs"
)

// ErrGone says that no file of the runs is there any more.
var ErrGone = errors.New("the files are gone")

// Quoted is the text of a run's calls, and of those that were expected of it.
type Quoted struct{ Calls, Expected []runs.Excerpt }

// Quote reads the files of some runs again, for the text that a first reading does not keep.
// The result lacks the runs that are no longer in the files as they were.
func Quote(ctx context.Context, paths []string, options Options, wanted []*runs.Run) (map[*runs.Run]Quoted, error) {
	lister := newLister()
	inputs, _, _ := lister.list(slices.DeleteFunc(slices.Clone(paths), isMissing), nil) // another path may have the run
	var own []input
	for _, group := range groupInputs(inputs) {
		if slices.ContainsFunc(group, func(in input) bool { return in.isSourceOf(wanted) }) {
			own = append(own, group...)
		}
	}
	if own == nil {
		return nil, ErrGone
	}
	own = append(own, lister.subAgentsBeside(own)...)
	found := quoteFrom(ctx, own, options, wanted)
	if len(found) < len(wanted) && len(own) != len(inputs) { // the spans of a trace, and the logs of a run, may be in any file
		found = quoteFrom(ctx, inputs, options, wanted)
	}
	return found, ctx.Err()
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

// isSourceOf is true of an archive that holds the source, too.
func (in input) isSourceOf(all []*runs.Run) bool {
	name := mask.Name(in.name)
	return slices.ContainsFunc(all, func(run *runs.Run) bool {
		return run.Source == name || strings.HasPrefix(run.Source, name+string(filepath.Separator))
	})
}

func quoteFrom(ctx context.Context, inputs []input, options Options, wanted []*runs.Run) map[*runs.Run]Quoted {
	options.Progress = nil
	options.excerpts = &runs.Excerpts{Wanted: map[runs.Arguments]bool{}}
	for _, run := range wanted {
		for _, call := range slices.Concat(run.Calls, run.Expected()) {
			options.excerpts.Wanted[call.Arguments] = true
		}
	}
	r := newReader(ctx, nil, options, false)
	_ = r.readInputs(inputs) // what cannot be read now has changed
	_ = r.finish()
	r.set.MaskNames()
	excerptsOf := func(calls []runs.Call) (all []runs.Excerpt) {
		for _, call := range calls {
			all = append(all, options.excerpts.Of(call))
		}
		return all
	}
	found := map[*runs.Run]Quoted{}
	for _, run := range wanted {
		if again := readAgain(run, r.set.Runs); again != nil {
			found[run] = Quoted{excerptsOf(again.Calls[:len(run.Calls)]), excerptsOf(again.Expected())}
		}
	}
	return found
}

// readAgain finds a run in a later reading, where its log may have grown. A run whose name came from a file of outcomes
// is known by its calls alone, if no other run of its file has the same.
func readAgain(run *runs.Run, later []*runs.Run) *runs.Run {
	isSame := func(a, b runs.Call) bool { return a.Arguments == b.Arguments }
	var alike []*runs.Run
	for _, other := range later {
		isAlike := other.Source == run.Source && len(other.Calls) >= len(run.Calls) &&
			slices.EqualFunc(other.Calls[:len(run.Calls)], run.Calls, isSame) && slices.EqualFunc(other.Expected(), run.Expected(), isSame)
		switch {
		case isAlike && other.Name == run.Name && (other.Task == run.Task || other.Task == ""):
			return other
		case isAlike && len(other.Calls) == len(run.Calls) && other.Outcome == runs.NoOutcome:
			alike = append(alike, other)
		}
	}
	if len(alike) != 1 {
		return nil
	}
	return alike[0]
}
