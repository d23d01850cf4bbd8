package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// Options say how to open what a user names. The zero Options does it the usual way.
type Options struct {
	ingest.Options
	// AllowTour opens a tour's file too. Otherwise that is scenarios.ErrTour.
	AllowTour bool
	// Name, if set, is that of the runs.
	Name string
	// Base holds the values of the keys that are Pinned in a fit.
	Base   engine.Settings
	Pinned []engine.Key
	// Adjust, if set, is applied to the scenario and to each model. Any goroutine may call it.
	Adjust func(engine.Settings) (engine.Settings, error)
	// Tell, if set, is told how far the reading is.
	Tell func(engine.Progress)

	// Follow has files of runs followed as they grow, unless they are streams.
	Follow bool
	// Status is shown from the start, in place of the usual one. Trouble says what goes wrong with the writing of the files.
	Status  Status
	Trouble func() error
}

// Open opens a scenario or a snapshot, or reads and counts recorded runs. It fits no model.
// With no path it opens the default scenario. "-" is standard input.
func Open(ctx context.Context, paths []string, options Options) (Project, error) {
	source, err := Locate(paths, options)
	if err != nil {
		return Project{}, err
	}
	return source.Open(ctx)
}

// A Source is what a user has named, once it is known whether that is recorded runs. Those are yet to be read.
type Source struct {
	AreRuns bool

	paths      []string
	options    Options
	saved      Project // unless they are runs
	asScenario error   // why the file is no scenario, if it might have been meant as one

	fitter     *fitter
	origin     *origin
	follower   *ingest.Follower
	unfinished int
}

// Runs takes the paths as recorded runs, whatever they hold.
func Runs(paths []string, options Options) *Source {
	from := &origin{paths: paths, options: options.Options, isStream: !ingest.CanFollow(paths)}
	return &Source{AreRuns: true, paths: paths, options: options, fitter: newFitter(options), origin: from}
}

// Open makes the project. It reads and counts any runs, and fits no model.
func (s *Source) Open(ctx context.Context) (p Project, err error) {
	if s.saved.Tour != nil {
		return s.saved, nil
	}
	if !s.AreRuns {
		p = s.saved
		p.adjust = s.options.Adjust
		if s.options.NoText && p.recording != nil {
			p.recording = p.recording.withoutText()
		}
		p.Settings, err = p.adjusted(p.Settings)
		return p, err
	}
	read, err := s.Read(ctx)
	if err != nil {
		return p, err
	}
	var sets []*Set
	for _, set := range read {
		sets = append(sets, s.count(set))
	}
	return s.project(sets)
}

// OpenFitted is Open for sets that have been through Read and Fit.
func (s *Source) OpenFitted(read []*runs.Set, results []*fit.Result) (Project, error) {
	var sets []*Set
	for i, plain := range read {
		set := s.newSet(plain, results[i].Observed)
		set.setModel(results[i].Scenario(set.Name))
		sets = append(sets, set)
	}
	return s.project(sets)
}

// Await follows files or folders that may have no runs yet, and reads nothing now.
func (s *Source) Await() (Project, error) {
	s.follower = ingest.Follow(s.paths, s.options.Options)
	return s.follow(nil)
}

func (s *Source) count(set *runs.Set) *Set {
	return s.newSet(set, analysis.Count(set))
}

func (s *Source) newSet(plain *runs.Set, figures *analysis.Figures) *Set {
	set := newSet(plain, figures, &model{fitter: s.fitter})
	set.origin = s.origin
	return set
}

func (s *Source) project(sets []*Set) (Project, error) {
	if s.follower != nil {
		return s.follow(sets)
	}
	return Project{recording: newRecording(sets), adjust: s.options.Adjust}.openingFirst(), nil
}

// Fit counts and fits a set that Read gave.
func (s *Source) Fit(ctx context.Context, set *runs.Set) (*fit.Result, error) {
	return s.fitter.fit(ctx, set, analysis.Count(set), s.options.Tell)
}

// Count is Fit without the model.
func (s *Source) Count(set *runs.Set) *fit.Result {
	return fit.Unfitted(set, analysis.Count(set))
}

// Read returns the sets of runs, each with a name, and counts nothing. Files that are followed may have none yet.
func (s *Source) Read(ctx context.Context) ([]*runs.Set, error) {
	sets, err := s.read(ctx)
	switch isUnknown := errors.Is(err, ingest.ErrUnknownFormat); {
	case isUnknown && s.asScenario != nil:
		return nil, fmt.Errorf("%w\nNor does it hold recorded runs: %w", s.asScenario, errors.Unwrap(err))
	case isUnknown && isScenario(s.paths[0]):
		return nil, fmt.Errorf("%s is a scenario or a snapshot, not a file of runs; `agentodds run` prints it", text.Clean(s.paths[0]))
	case err != nil:
		return nil, err
	}
	for _, set := range sets {
		set.Name = cmp.Or(set.Name, s.options.Name, s.name())
	}
	return sets, nil
}

func (s *Source) read(ctx context.Context) ([]*runs.Set, error) {
	options := s.options.Options
	if s.follower == nil && s.options.Follow && ingest.CanFollow(s.paths) {
		s.follower = ingest.Follow(s.paths, options)
	}
	if s.follower != nil {
		found, err := s.follower.Read(ctx, s.tellRead)
		s.unfinished = found.Unfinished
		return found.Sets, err
	}
	options.Progress = s.tellRead
	return ingest.ReadSets(ctx, s.paths, options)
}

func (s *Source) tellRead(done, total int64) {
	switch tell := s.options.Tell; {
	case tell == nil:
	case done <= total:
		tell(engine.Progress{Stage: fmt.Sprintf("Reading %d MB", total/1e6), Fraction: float64(done) / float64(max(total, 1))})
	default:
		tell(engine.Progress{Stage: fmt.Sprintf("Read %d MB", done/1e6)})
	}
}

// name is the one value that the runs were picked by, or else that of the first path.
func (s *Source) name() string {
	if where := s.options.Where; len(where) == 1 && len(where[0].Values) == 1 {
		return text.Shorten(text.Clean(NameOf(s.paths[0])+" "+mask.Name(where[0].Values[0])), 80)
	}
	return NameOf(s.paths[0])
}

// NameOf is a file's name without its endings.
func NameOf(path string) string {
	base := strings.TrimSuffix(strings.TrimSuffix(mask.Name(filepath.Base(path)), ".gz"), ".zst")
	name := strings.Trim(strings.TrimSuffix(base, filepath.Ext(base)), ".- ")
	return text.Shorten(text.Clean(cmp.Or(name, "fitted")), 60)
}
