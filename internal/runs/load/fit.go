package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/record"
	"github.com/agentodds/agentodds/internal/runs/summary"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// Options say how to read and fit runs. The zero Options does it the usual way.
type Options struct {
	ingest.Options
	// Base holds the values of the keys that are Pinned.
	Base   engine.Settings
	Pinned []engine.Key
	// Live, if set, has the files followed as they grow, unless they are streams.
	Live *Live
}

// Unread is recorded runs that have been named, and not yet read. It is Slow.
type Unread struct {
	Paths   []string
	Options Options
	// Name, if set, is that of the runs.
	Name string

	follower   *ingest.Follower
	unfinished int
	stdin      io.Reader // in place of that in Options, if some of it has been looked at
	asScenario error     // why the file is no scenario, if it might have been meant as one
}

func (u *Unread) Error() string {
	return text.Clean(u.Paths[0]) + " is not a scenario; it may hold recorded runs, which `agentodds fit` reads"
}

// Read returns the sets, each with a name. Files that are followed may have none yet.
func (u *Unread) Read(ctx context.Context, progress func(string)) ([]*runs.Set, error) {
	sets, err := u.read(ctx, func(done, total int64) {
		if done <= total {
			progress(fmt.Sprintf("Read %d of %d MB", done/1e6, total/1e6))
		} else {
			progress(fmt.Sprintf("Read %d MB", done/1e6))
		}
	})
	if errors.Is(err, ingest.ErrUnknownFormat) && u.asScenario != nil {
		return nil, fmt.Errorf("%w\nNor does it hold recorded runs: %w", u.asScenario, errors.Unwrap(err))
	}
	if errors.Is(err, ingest.ErrUnknownFormat) && isScenario(u.Paths[0]) {
		return nil, fmt.Errorf("%s is a scenario or a snapshot, not a file of runs; `agentodds run` prints it", text.Clean(u.Paths[0]))
	}
	if err != nil {
		return nil, err
	}
	for _, set := range sets {
		set.Name = cmp.Or(set.Name, u.Name, u.name())
	}
	return sets, nil
}

func (u *Unread) read(ctx context.Context, progress func(done, total int64)) ([]*runs.Set, error) {
	options := u.Options.Options
	if u.follower == nil && u.Options.Live != nil && ingest.CanFollow(u.Paths) {
		u.follower = ingest.Follow(u.Paths, options)
	}
	if u.follower != nil {
		found, err := u.follower.Read(ctx, progress)
		u.unfinished = found.Unfinished
		return found.Sets, err
	}
	options.Stdin = cmp.Or(u.stdin, options.Stdin)
	options.Progress = progress
	return ingest.ReadSets(ctx, u.Paths, options)
}

// name is the one value that the runs were picked by, or else that of the first path.
func (u *Unread) name() string {
	if where := u.Options.Where; len(where) == 1 && len(where[0].Values) == 1 {
		return text.Shorten(text.Clean(NameOf(u.Paths[0])+" "+mask.Name(where[0].Values[0])), 80)
	}
	return NameOf(u.Paths[0])
}

// NameOf is a file's name without its endings.
func NameOf(path string) string {
	base := strings.TrimSuffix(strings.TrimSuffix(mask.Name(filepath.Base(path)), ".gz"), ".zst")
	name := strings.Trim(strings.TrimSuffix(base, filepath.Ext(base)), ".- ")
	return text.Shorten(text.Clean(cmp.Or(name, "fitted")), 60)
}

// Open reads and fits the runs. The scenario is that of the last set.
func (u *Unread) Open(ctx context.Context, progress func(string)) (scenarios.Scenario, error) {
	sets, err := u.Read(ctx, progress)
	if err != nil {
		return scenarios.Scenario{}, err
	}
	results, err := Fit(ctx, sets, u.Options, progress)
	if err != nil {
		return scenarios.Scenario{}, err
	}
	return u.Scenario(Records(sets, results))
}

// Scenario is that of the last of the sets that have been read and fitted. It brings their Feed, if they are followed.
func (u *Unread) Scenario(sets []*record.Set) (scenarios.Scenario, error) {
	if u.follower == nil {
		return Scenario(record.NewBook(sets))
	}
	return newFeed(u).open(sets)
}

// Fitting starts the words of progress that come before each fit.
const Fitting = "Fitting the model to "

// Fit fits each set.
func Fit(ctx context.Context, sets []*runs.Set, options Options, progress func(string)) (results []*fit.Result, err error) {
	base := engine.Defaults()
	if options.Pinned != nil {
		base = options.Base
	}
	for i, set := range sets {
		words := Fitting + numfmt.Plural(len(set.Runs), "run", "runs")
		if len(sets) > 1 {
			words += fmt.Sprintf(": set %d of %d", i+1, len(sets))
		}
		progress(words)
		result, err := fit.Runs(ctx, set, base, options.Pinned)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// Records joins each set to its fit.
func Records(sets []*runs.Set, results []*fit.Result) (records []*record.Set) {
	for i, set := range sets {
		model := summary.Scenario(set.Name, results[i]).TOML(nil)
		records = append(records, record.NewSet(set, results[i].Observed, string(model)))
	}
	return records
}

// Scenario is the model of a book's open set, with the book.
func Scenario(book *record.Book) (scenarios.Scenario, error) {
	set := book.Current()
	sc, err := scenarios.Parse(set.Name, []byte(set.Model))
	sc.Name = set.Name
	sc.Runs = record.Seal(book)
	return sc, err
}
