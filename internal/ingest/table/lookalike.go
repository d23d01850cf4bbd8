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
	spanColumns      = strings.Fields("spanid contextspanid observationid")
	parentColumns    = strings.Fields("parentspanid parentobservationid parentrunid operationparentid dottedorder spankind spandatatype")
	traceColumns     = strings.Fields("traceid contexttraceid")
	roleColumns      = strings.Fields("role messagerole")
	senderColumns    = strings.Fields("sender speaker author")
	eventColumns     = strings.Fields("event eventtype eventname hookeventname")
	kindColumns      = strings.Fields("type kind action recordtype")
	levelColumns     = strings.Fields("level levelname severity")
	lookalikeColumns = slices.Concat(spanColumns, parentColumns, traceColumns, roleColumns, senderColumns, eventColumns, kindColumns, levelColumns)
)

var (
	speaker   = regexp.MustCompile(`^(user|assistant|tool|system|human|ai|model)$`)
	logLevel  = regexp.MustCompile(`^(debug|info|warn|warning|error)$`)
	eventName = regexp.MustCompile(`message|tool|call|event|start|begin|finish|init|system|assistant|user|result|response|request|item|span|llm|complete|end$`)
	partOfRun = regexp.MustCompile(`message|tool|call|span|llm|step`)
	opening   = regexp.MustCompile(`start|begin|request|call$|use$|decision$|^pre`)
	closing   = regexp.MustCompile(`result|end$|finish|response|output|complete|^post`)
)

// notRunsError matches ErrNoRuns, and has a message of its own.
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
	refuse := func(kind string, columns []string, advice string) error {
		return notRunsError{fmt.Errorf("the rows look like %s, by their %s, and not like runs%s", kind, vocab.Quote(header[s.free(columns)-1]), advice)}
	}
	const asList = "; give each run's messages as a JSON list"
	switch {
	case s.count(roleColumns, speaker) > 1:
		return refuse("messages", roleColumns, asList)
	case s.count(senderColumns, speaker) > 1 && !s.areClearlyRuns():
		return refuse("messages", senderColumns, asList)
	case s.areSpans():
		return refuse("spans", slices.Concat(parentColumns, spanColumns), "; export them as JSON, with their attributes")
	}
	columns := s.eventColumn()
	switch {
	case columns == nil:
		return nil
	case s.isFilled(outcomeRole.names()) && !s.repeats(runRole.names()):
		return refuse("events", columns, "; if each row is a run after all, name its outcome with --column outcome=COLUMN")
	}
	return refuse("events", columns, "")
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

// areClearlyRuns reports whether the outcome column has a name used only for runs, or each row is one task or
// trial.
func (s sample) areClearlyRuns() bool {
	ofAnything := strings.Fields("success succeeded successful is_success result ok status")
	ofRuns := slices.DeleteFunc(outcomeRole.names(), func(name string) bool { return slices.Contains(ofAnything, name) })
	tasks := taskRole.names()
	return s.isFilled(ofRuns) && !s.repeats(runRole.names()) ||
		s.isFilled(outcomeRole.names()) && s.hasAny(tasks) && (s.hasAny(trialRole.names()) || !s.repeats(tasks))
}

func (s sample) areSpans() bool {
	if s.areAttempts() || s.areClearlyRuns() {
		return false
	}
	return len(s.values(parentColumns)) > 0 || s.hasAny(spanColumns) && s.repeats(traceColumns)
}

// eventColumn returns the names of the column that shows the rows to be events, or nil.
func (s sample) eventColumn() []string {
	for _, columns := range [][]string{eventColumns, kindColumns} {
		switch {
		case s.areAttempts():
			if s.hasBothEnds(columns) {
				return columns
			}
		case s.areClearlyRuns():
		case s.count(columns, eventName) > 1, s.count(columns, partOfRun) > 0:
			return columns
		}
	}
	switch {
	case s.areAttempts(), s.areClearlyRuns():
	case len(s.values(eventColumns)) > 1:
		return eventColumns
	case s.count(levelColumns, logLevel) > 0 && !s.hasAny(taskRole.names()) && !s.isFilled(runRole.names()):
		return levelColumns
	}
	return nil
}

// hasBothEnds reports whether a call has one row for its start and another for its end.
func (s sample) hasBothEnds(columns []string) bool {
	var opens, closes bool
	for value := range s.values(columns) {
		isClosing := closing.MatchString(value) && partOfRun.MatchString(value)
		closes = closes || isClosing
		opens = opens || !isClosing && opening.MatchString(value) && partOfRun.MatchString(value)
	}
	return opens && closes
}

// withHint adds advice on --column to ErrNoRuns, if the rows could be runs.
func withHint(err error, couldBeRuns bool) error {
	if couldBeRuns && errors.Is(err, ErrNoRuns) {
		return fmt.Errorf("%w; name one with --column outcome=COLUMN", err)
	}
	return err
}
