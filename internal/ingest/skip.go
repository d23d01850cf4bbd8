package ingest

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// A file that was named must be read. One in a folder or an archive is skipped if it cannot be.

// A fault is why a file that may hold runs could not be read.
type fault struct {
	in  input
	err error
}

// cause leaves out the list of formats.
func (f fault) cause() string {
	return strings.TrimSuffix(text.Clean(f.err.Error()), ". The formats are "+knownFiles)
}

// readOrSkip keeps nothing of a file that it skips.
func (r *reader) readOrSkip(in input) error {
	before, taken := r.readSoFar(), r.spans.Taken()
	err := r.readInput(in)
	if err == nil || in.within == "" || r.ctx.Err() != nil || in.inArchive && errors.Is(err, errUnpacksTooFar) {
		return err
	}
	hadRuns := len(r.set.Runs) > len(before.runs) || r.spans.Taken() > taken || len(r.talk.open) > 0
	r.goBackTo(before)
	r.spans.Discard(taken)
	if in.conversation == "" {
		r.talk = conversations{byThread: map[string]*conversation{}}
	}
	isDamaged := hasEndingOfRuns(in.name) && errors.As(err, new(damage))
	switch {
	case in.logsOnly:
	case errors.Is(err, ErrUnknownFormat) && !isDamaged:
		r.skipped = append(r.skipped, in.name)
	case hadRuns, hasEndingOfRuns(in.name), in.info != nil && in.info.IsDir():
		r.faults = append(r.faults, fault{in, err})
	default:
		r.set.Warn("%s was skipped: %v.", in.name, err)
	}
	return nil
}

// damage is an unknown format that is more likely a file of runs whose writing went wrong.
type damage struct{ error }

func (d damage) Unwrap() error { return d.error }

// Endings are those of files that hold runs, if anything. JSON may also hold a snapshot.
var Endings = []string{".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".eval", ".gz", ".zst", ".zip", ".tar", ".tgz"}

// HasEnding reports whether a name has one of them.
func HasEnding(name string) bool {
	return slices.Contains(Endings, strings.ToLower(filepath.Ext(name)))
}

func hasEndingOfRuns(name string) bool {
	return HasEnding(name) || strings.EqualFold(filepath.Ext(name), ".json")
}

func (r *reader) warnOfSkipped() {
	const mostNamed = 3
	r.set.Unread = nil
	for i, f := range r.faults {
		r.set.Unread = append(r.set.Unread, f.in.name)
		if i < mostNamed {
			r.set.Warn("%s could not be read, and was skipped: %s.", f.in.name, f.cause())
		}
	}
	if more := len(r.faults) - mostNamed; more > 0 {
		r.set.Warn("%s could not be read either. To see why, name one alone, such as %s.", numfmt.Plural(more, "more file", "more files"), r.faults[mostNamed].in.name)
	}
	if len(r.skipped) > mostNamed {
		r.set.Warn("%s files were skipped, since they hold no runs in a known format: %s and others. To see why, name one alone.",
			numfmt.Count(len(r.skipped)), strings.Join(r.skipped[:mostNamed], ", "))
		return
	}
	for _, name := range r.skipped {
		r.set.Warn("%s was skipped: it holds no runs in a known format.", name)
	}
}
