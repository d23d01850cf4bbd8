package table

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
)

// The columns whose values show that rows are no runs, by their keys.
var (
	spanSigns   = strings.Fields("spanid contextspanid observationid")
	parentSigns = strings.Fields("parentspanid parentobservationid parentrunid operationparentid dottedorder spankind spandatatype")
	traceSigns  = strings.Fields("traceid contexttraceid")
	roleSigns   = strings.Fields("role messagerole")
	senderSigns = strings.Fields("sender speaker author")
	eventSigns  = strings.Fields("event eventtype eventname hookeventname")
	kindSigns   = strings.Fields("type kind action recordtype")
	levelSigns  = strings.Fields("level levelname severity")
	allSigns    = slices.Concat(spanSigns, parentSigns, traceSigns, roleSigns, senderSigns, eventSigns, kindSigns, levelSigns)
)

var (
	speaker   = regexp.MustCompile(`^(user|assistant|tool|system|human|ai|model)$`)
	logLevel  = regexp.MustCompile(`^(debug|info|warn|warning|error)$`)
	happening = regexp.MustCompile(`message|tool|call|event|start|begin|finish|init|system|assistant|user|result|response|request|item|span|llm|complete|end$`)
	partOfRun = regexp.MustCompile(`message|tool|call|span|llm|step`)
	opening   = regexp.MustCompile(`start|begin|request|call$|use$|decision$|^pre`)
	closing   = regexp.MustCompile(`result|end$|finish|response|output|complete|^post`)
)

// notRunsError is ErrNoRuns, in other words.
type notRunsError struct{ error }

func (notRunsError) Is(target error) bool { return errors.Is(target, ErrNoRuns) }

// sample is the first rows of a table, before any is read.
type sample struct {
	*layout // with no roles
	rows    []row
}

// checkAreRuns refuses rows that are spans, messages or events, since each would be
// counted as a run. A user who names the column of outcomes or errors knows better.
func checkAreRuns(header []string, rows []row, given Columns) error {
	if given.given[outcomeRole] || given.given[errorRole] || given.given[okRole] || given.given[toolRole] || given.given[stepRole] {
		return nil
	}
	s := sample{layoutOf(header), rows}
	refuse := func(kind string, signs []string, advice string) error {
		return notRunsError{fmt.Errorf("the rows look like %s, by their %s, and not like runs%s", kind, vocab.Quote(header[s.free(signs)-1]), advice)}
	}
	const asList = "; give each run's messages as a JSON list"
	switch {
	case s.count(roleSigns, speaker) > 1:
		return refuse("messages", roleSigns, asList)
	case s.count(senderSigns, speaker) > 1 && !s.isPlainlyRuns():
		return refuse("messages", senderSigns, asList)
	case s.areSpans():
		return refuse("spans", slices.Concat(parentSigns, spanSigns), "; export them as JSON, with their attributes")
	}
	signs := s.eventColumn()
	switch {
	case signs == nil:
		return nil
	case s.isFilled(outcomeRole.names()) && !s.repeats(runRole.names()):
		return refuse("events", signs, "; if each row is a run after all, name its outcome with --column outcome=COLUMN")
	}
	return refuse("events", signs, "")
}

func (s sample) hasAny(names []string) bool { return s.free(names) > 0 }

func (s sample) areAttempts() bool { return s.hasAny(stepRole.names()) || s.hasAny(toolRole.names()) }

// values counts how often each comes in the first of the named columns, but for blanks.
func (s sample) values(names []string) map[string]int {
	counts := map[string]int{}
	column := s.free(names)
	for _, r := range s.rows {
		if column > 0 && column <= len(r.cells) && !vocab.Blank(r.cells[column-1]) {
			counts[vocab.Fold(r.cells[column-1])]++
		}
	}
	return counts
}

// count is how many different values match.
func (s sample) count(names []string, pattern *regexp.Regexp) (count int) {
	for value := range s.values(names) {
		if pattern.MatchString(value) {
			count++
		}
	}
	return count
}

func (s sample) repeats(names []string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.values(names))), func(n int) bool { return n > 1 })
}

// isFilled reports whether nearly every row has a value.
func (s sample) isFilled(names []string) bool {
	filled := 0
	for _, n := range s.values(names) {
		filled += n
	}
	return filled > 0 && 4*filled >= 3*len(s.rows)
}

// isPlainlyRuns reports whether the rows are judged in words that only runs are, or are each one task or trial.
func (s sample) isPlainlyRuns() bool {
	ofAnything := strings.Fields("success succeeded successful is_success result ok status")
	ofRuns := slices.DeleteFunc(outcomeRole.names(), func(name string) bool { return slices.Contains(ofAnything, name) })
	tasks := taskRole.names()
	return s.isFilled(ofRuns) && !s.repeats(runRole.names()) ||
		s.isFilled(outcomeRole.names()) && s.hasAny(tasks) && (s.hasAny(trialRole.names()) || !s.repeats(tasks))
}

func (s sample) areSpans() bool {
	if s.areAttempts() || s.isPlainlyRuns() {
		return false
	}
	return len(s.values(parentSigns)) > 0 || s.hasAny(spanSigns) && s.repeats(traceSigns)
}

// eventColumn returns the signs by which the rows are events, or nil.
func (s sample) eventColumn() []string {
	for _, signs := range [][]string{eventSigns, kindSigns} {
		switch {
		case s.areAttempts():
			if s.hasBothEnds(signs) {
				return signs
			}
		case s.isPlainlyRuns():
		case s.count(signs, happening) > 1, s.count(signs, partOfRun) > 0:
			return signs
		}
	}
	switch {
	case s.areAttempts(), s.isPlainlyRuns():
	case len(s.values(eventSigns)) > 1:
		return eventSigns
	case s.count(levelSigns, logLevel) > 0 && !s.hasAny(taskRole.names()) && !s.isFilled(runRole.names()):
		return levelSigns
	}
	return nil
}

// hasBothEnds reports whether a call has one row for its start and another for its end.
func (s sample) hasBothEnds(signs []string) bool {
	var opens, closes bool
	for value := range s.values(signs) {
		isClosing := closing.MatchString(value) && partOfRun.MatchString(value)
		closes = closes || isClosing
		opens = opens || !isClosing && opening.MatchString(value) && partOfRun.MatchString(value)
	}
	return opens && closes
}

// withHint adds the way to name a column, where there is none that is known and one could be meant.
func withHint(err error, couldBeRuns bool) error {
	if couldBeRuns && errors.Is(err, ErrNoRuns) {
		return fmt.Errorf("%w; name one with --column outcome=COLUMN", err)
	}
	return err
}
