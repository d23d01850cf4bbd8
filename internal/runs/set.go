package runs

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/mask"
)

// Name stands for a tool's or a step's name in a Set. The zero Name is no name.
type Name uint32

// Source is one file or stream that was read.
type Source struct {
	Name   string `json:"name"`
	Format string `json:"format"`
	// Reading says how the columns of a table were understood.
	Reading string `json:"reading,omitempty"`
}

// Omission is a run that counts in no figure.
type Omission struct {
	Run    string `json:"run"`
	Reason string `json:"reason"`

	run    *Run
	isLost bool
}

// Set is all the runs that were read. The zero Set is empty and ready.
type Set struct {
	// Name is the value that the runs share, where they were split by a column.
	Name string
	// NameIsLabel says that the name is not that of a file or a task.
	NameIsLabel bool
	Runs        []*Run
	Sources     []Source
	LeftOut     []Omission
	Warnings    []string
	// Unread names the files that were skipped for a fault, and so may hold runs that are missing.
	Unread []string
	// KeepClean is the lowest rate at which a source kept its runs without a
	// hop, or 0 where every source is whole.
	KeepClean float64
	// ReviewMark is the least score of a review that passes, or nil if that is not known.
	ReviewMark *float64
	// Patterns holds the text of each Message, from 1.
	Patterns []string
	// ShiftsSeen counts, by figure, the shifts at the last look at runs that are followed. It is nil at a first look.
	ShiftsSeen map[string]int

	// These are set before reading: the columns that the user has named, and whether to keep no Message.
	AskedFor []string
	NoText   bool
	// So are these, where they are not nil: the names of the tools that write, and the calls whose text to keep.
	WritePattern *regexp.Regexp
	Excerpts     *Excerpts

	outlines                 []byte
	recentOutlines           map[uint64]uint32 // their places, by the hash of the arguments
	statedWrites, comparable map[Name]bool

	names            []string
	index            map[string]Name
	messages, recent map[string]Message // by pattern, and by the text as it was said
	columns          map[string]bool    // whether each is wanted
}

// Add takes in a run and, the first time, works out its steps and retries.
func (s *Set) Add(run *Run) {
	s.Runs = append(s.Runs, run)
	if run.added {
		return
	}
	run.added = true
	run.Weight = cmp.Or(run.Weight, 1)
	if run.Detail >= ToolCalls {
		run.assignSteps()
	} else if run.Detail == Counts {
		run.CutShort = run.Outcome == GivenUp && run.Errors == 0
	}
}

// Snapshot returns the set as it is now, which further reading does not change. Nothing can be added to it.
func (s *Set) Snapshot() *Set {
	return &Set{
		Runs: slices.Clone(s.Runs), Sources: slices.Clone(s.Sources), LeftOut: slices.Clone(s.LeftOut), Warnings: slices.Clone(s.Warnings),
		Unread: slices.Clone(s.Unread), KeepClean: s.KeepClean, Patterns: slices.Clip(s.Patterns), AskedFor: s.AskedFor, NoText: s.NoText,
		names: slices.Clip(s.names), columns: maps.Clone(s.columns),
		WritePattern: s.WritePattern, outlines: slices.Clip(s.outlines), statedWrites: maps.Clone(s.statedWrites),
	}
}

// LeaveOut records that a run was found and not used.
func (s *Set) LeaveOut(run *Run, reason string) {
	s.LeftOut = append(s.LeftOut, Omission{Run: run.Label(), Reason: reason, run: run})
}

// Lose leaves out a run that was started and came to no usable end. A check takes it as a run with no outcome.
func (s *Set) Lose(run *Run, reason string) {
	s.LeftOut = append(s.LeftOut, Omission{Run: run.Label(), Reason: reason, run: run, isLost: true})
}

// Lost lists the runs given to Lose, with no outcome and only their last error.
func (s *Set) Lost() (lost []*Run) {
	for _, left := range s.LeftOut {
		if run := left.run; left.isLost {
			lost = append(lost, &Run{Source: run.Source, Name: run.Name, Task: run.Task, Trial: run.Trial, Start: run.Start, Message: run.LastError(), Weight: 1})
		}
	}
	return lost
}

// Warn records a warning, once.
func (s *Set) Warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(s.Warnings, warning) {
		s.Warnings = append(s.Warnings, warning)
	}
}

// Intern returns the Name that stands for text, once that is masked.
func (s *Set) Intern(text string) Name {
	name, known := s.index[text]
	if known || text == "" {
		return name
	}
	if s.index == nil {
		s.index = map[string]Name{}
	}
	text = strings.Clone(text) // it may be part of a long record
	masked := mask.Name(text)
	name, known = s.index[masked]
	if !known {
		s.names = append(s.names, masked)
		name = Name(len(s.names))
		s.index[masked] = name
	}
	s.index[text] = name
	return name
}

// Text returns what a Name stands for.
func (s *Set) Text(name Name) string {
	if name == 0 {
		return ""
	}
	return s.names[name-1]
}

// Sampled reports whether some runs without a hop were dropped before reading.
func (s *Set) Sampled() bool { return s.KeepClean > 0 }

// HasPartialScores reports whether any run has one.
func (s *Set) HasPartialScores() bool {
	return slices.ContainsFunc(s.Runs, func(run *Run) bool { return run.Score > 0 })
}

// Tasks groups the runs by task. It sorts them by name, so that the order of
// the input moves no resampled interval.
func (s *Set) Tasks() [][]*Run {
	tasks := s.groupByTask()
	for _, trials := range tasks {
		slices.SortStableFunc(trials, byName)
	}
	slices.SortStableFunc(tasks, func(a, b []*Run) int { return byName(a[0], b[0]) })
	return tasks
}

// groupByTask keeps the order of reading. A run with no task is a group of its own.
func (s *Set) groupByTask() (tasks [][]*Run) {
	place := map[string]int{}
	for _, run := range s.Runs {
		if i, seen := place[run.Task]; seen {
			tasks[i] = append(tasks[i], run)
			continue
		}
		if run.Task != "" {
			place[run.Task] = len(tasks)
		}
		tasks = append(tasks, []*Run{run})
	}
	return tasks
}

func byName(a, b *Run) int {
	return cmp.Or(cmp.Compare(a.Task, b.Task), cmp.Compare(a.Name, b.Name))
}

// CountOutcomes counts the trials of a task that succeeded, and that failed in any way.
func CountOutcomes(trials []*Run) (successes, failures int) {
	for _, run := range trials {
		if run.Outcome == Succeeded {
			successes++
		} else if run.Outcome != NoOutcome {
			failures++
		}
	}
	return successes, failures
}

// MaskNames takes the credentials and addresses out of the names of tasks, runs and files, once all is read and joined.
// It replaces the runs that it has to change, since a reader may hold them. Intern and Message mask as they go.
func (s *Set) MaskNames() {
	task, source := cachedMasker(), cachedMasker()
	masked := func(run *Run) *Run {
		task, name, source := task(run.Task), mask.Name(run.Name), source(run.Source)
		if task == run.Task && name == run.Name && source == run.Source {
			return run
		}
		clone := *run
		clone.Task, clone.Name, clone.Source = task, name, source
		return &clone
	}
	for i, run := range s.Runs {
		s.Runs[i] = masked(run)
	}
	for i := range s.LeftOut {
		left := &s.LeftOut[i]
		left.run = masked(left.run)
		left.Run = left.run.Label()
	}
	for i := range s.Sources {
		s.Sources[i].Name = mask.Name(s.Sources[i].Name)
	}
	for _, texts := range [][]string{s.Warnings, s.Unread} {
		for i := range texts {
			texts[i] = mask.Name(texts[i])
		}
	}
}

// cachedMasker is mask.Name with a cache of the last name.
func cachedMasker() func(string) string {
	var last, masked string
	return func(name string) string {
		if name != last {
			last = name
			masked = mask.Name(name)
		}
		return masked
	}
}
