// Package ingest reads recorded runs from files, folders and streams, and detects
// their format from their content.
//
// To add a JSON format, add a line to the formats table in formats.go, and its name
// to knownFiles there. The line needs a function that detects one record, and one
// that reads it, in a file of its own in the package that fits:
//
//   - transcript, for a run with its messages or tool calls: return a *transcript.Part, through
//     asRun if a record is a whole run, or agentLog if it is one line of a run's log
//   - benchmark, for outcomes alone: return []benchmark.Result
//   - trace, for spans: a method of trace.Parser that adds each span
//
// If a record may have no list or object in it, add one of its keys to flatFormatKeys.
// Records are read in parallel, so neither function may change shared state. A
// record that no format detects is a row for package table. Formats that are not
// JSON are detected in sniff.go.
package ingest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/agentodds/agentodds/internal/ingest/benchmark"
	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/trace"
	"github.com/agentodds/agentodds/internal/ingest/transcript"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// Options are the user's choices about how to read. The zero Options uses the usual names and rules.
type Options struct {
	TaskAttribute, OutcomeAttribute string
	Columns                         table.Columns
	Locale                          table.Locale
	Judge                           vocab.Judge
	// Scorer picks one of the scorers in an Inspect log, or of the rewards of a Harbor trial.
	Scorer string
	// ErrorPattern replaces the rule that tells an error from a result's text.
	ErrorPattern *regexp.Regexp
	// Writes replaces the rule that tells a tool that writes by its name.
	Writes *regexp.Regexp
	// Where picks runs, and By is the column that splits them into sets.
	Where []runs.Condition
	By    string
	// Split stands in for By with a column that tells agents apart, if the runs have one.
	Split Split
	// NoText keeps nothing of the errors' messages.
	NoText bool
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Progress is told the bytes read so far, and of how many, or 0 if that is unknown.
	Progress func(done, total int64)

	// excerpts is set for a second reading, which keeps the text of some calls.
	excerpts *runs.Excerpts
}

// reader holds the state that lasts from one file to the next.
type reader struct {
	ctx           context.Context
	options       Options
	set           *runs.Set
	text          *bufio.Reader
	stream        *jsonstream.Stream
	spans         *trace.Collector
	conversations conversations
	copies        copies
	gradings      map[string]*runs.Grading // the latest of each task
	pending
	done, total int64

	// These are about the file being read.
	budget     budget
	current    input
	mayGrow    bool
	checkpoint *checkpoint
}

// pending is what cannot be made into runs and warnings until all files are read.
type pending struct {
	results      []benchmark.Entry
	tau2         tau2Folders
	inspectLogs  []*inspectLog
	logs         []*transcript.Log
	unknownKinds []unknownKind
	skipped      []string
	failures     []readFailure
	duplicates   []duplicate

	usedRule, usedUsualRule bool
}

// Read reads the runs in files and folders as one set; "-" is standard input.
// It fails where there is no run at all.
func Read(ctx context.Context, paths []string, options Options) (*runs.Set, error) {
	options.By = ""
	sets, err := ReadSets(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	return sets[0], nil
}

// ReadSets is Read, with a set for each value of the column Options.By.
func ReadSets(ctx context.Context, paths []string, options Options) ([]*runs.Set, error) {
	done := collectOften()
	defer done()
	inputs, warnings, err := newLister().list(paths, options.Stdin)
	if err != nil {
		return nil, err
	}
	r := newReader(ctx, paths, options, false)
	r.restart(partialRead{warnings: warnings})
	r.copies.registerPlain(inputs)
	if err := r.readInputs(inputs); err != nil {
		return nil, err
	}
	if err := r.finish(); err != nil {
		return nil, err
	}
	if err := r.checkNotEmpty(); err != nil {
		return nil, err
	}
	if name := options.Judge.ReviewName; name != "" && !slices.ContainsFunc(r.set.Runs, isReviewed) {
		return nil, fmt.Errorf("--review-attr: no run has a verdict or a score in %s", vocab.Quote(name))
	}
	return options.pick(r.set)
}

func (o Options) pick(set *runs.Set) ([]*runs.Set, error) {
	set.MaskNames()
	markReviews(set, o.Judge)
	set, err := set.Where(o.Where)
	if err == nil && o.By == "" {
		o.By = o.Split.column(set)
	}
	sets := []*runs.Set{set}
	if err == nil && o.By != "" {
		sets, err = set.By(o.By, o.Where)
	}
	if err != nil {
		return nil, err
	}
	warnOfSetNames(sets)
	for _, set := range sets {
		warnOfMixtures(set)
		warnOfOddCalls(set)
		warnOfNames(set)
	}
	return sets, nil
}

func (o Options) newSet() *runs.Set {
	set := &runs.Set{NoText: o.NoText, WritePattern: o.Writes, Excerpts: o.excerpts}
	for _, c := range o.Where {
		set.AskedFor = append(set.AskedFor, c.Column)
	}
	if o.By != "" {
		set.AskedFor = append(set.AskedFor, o.By)
	}
	return set
}

func newReader(ctx context.Context, paths []string, options Options, growing bool) *reader {
	r := &reader{
		ctx: ctx, options: options, set: options.newSet(), text: bufio.NewReaderSize(nil, sniffBytes), stream: jsonstream.New(),
		copies: newCopies(paths), gradings: map[string]*runs.Grading{},
	}
	r.spans = trace.NewCollector(r.set, trace.Options{
		TaskAttribute: options.TaskAttribute, OutcomeAttribute: options.OutcomeAttribute, Judge: options.Judge, Growing: growing,
	})
	return r
}

// finish adds what is pending to the set. It changes no run in either, so it can be called again after more is
// read.
func (r *reader) finish() error {
	if err := r.spans.Finish(); err != nil {
		return err
	}
	for _, log := range transcript.Join(r.logs) {
		r.addRunOf(log)
	}
	r.finishInspect()
	r.finishTau2()
	if joined := benchmark.AddAndJoin(r.set, r.results); !joined {
		r.spans.WarnOfNoOutcomes()
	}
	r.warnOfSkipped()
	r.warnOfCopies()
	r.warnOfConversations()
	return nil
}

func (r *reader) checkNotEmpty() error {
	switch set := r.set; {
	case len(set.Runs) > 0:
		return nil
	case len(r.failures) > 0:
		return fmt.Errorf("%s: %w", mask.Name(r.failures[0].in.name), r.failures[0].err)
	case len(set.LeftOut) > 0:
		return fmt.Errorf("no run can be used: %d left out, such as %s (%s)",
			len(set.LeftOut), text.Clean(set.LeftOut[0].Run), set.LeftOut[0].Reason)
	case len(set.Warnings) > 0:
		return fmt.Errorf("found no runs: %s The formats are %s", set.Warnings[0], knownFiles)
	case len(set.Sources) > 0 && set.Sources[0].Format == harborName:
		return fmt.Errorf("%s: this Harbor job's result does not list its trials; name the job's folder", set.Sources[0].Name)
	case len(set.Sources) > 0:
		return fmt.Errorf("%s: found no runs in this %s file", set.Sources[0].Name, set.Sources[0].Format)
	}
	return errors.New("found no files to read")
}

// readingGCPercent holds the peak of a large read to about one and a half times what it keeps, and not twice.
const readingGCPercent = 50

// reads counts the reads in progress: a server may have several, and the garbage collector has one setting.
var reads struct {
	sync.Mutex
	count, usualPercent int
}

// collectOften has garbage collected more often until done is called. A lower GOGC, or GOGC=off, stands.
func collectOften() (done func()) {
	reads.Lock()
	defer reads.Unlock()
	if reads.count == 0 {
		reads.usualPercent = debug.SetGCPercent(readingGCPercent)
		debug.SetGCPercent(min(reads.usualPercent, readingGCPercent))
	}
	reads.count++
	return func() {
		reads.Lock()
		defer reads.Unlock()
		reads.count--
		if reads.count == 0 {
			debug.SetGCPercent(reads.usualPercent)
		}
	}
}
