package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/text"
)

// ErrNoRuns marks a file whose columns say nothing about runs.
var ErrNoRuns = errors.New("no column holds an outcome, a step or a tool")

// layout says which column has each role.
type layout struct {
	header []string
	keys   []string
	column [roleCount]int // counted from 1; 0 is none
}

// layoutOf gives no column a role.
func layoutOf(header []string) *layout {
	l := &layout{header: header}
	for _, name := range header {
		l.keys = append(l.keys, key(name))
	}
	return l
}

// newLayout returns the header even with an error.
func newLayout(header []string, given Columns) (*layout, error) {
	l := layoutOf(header)
	if err := l.placeGiven(given); err != nil {
		return l, err
	}
	place := func(r role, names ...string) {
		if !given.given[r] && !l.has(r) {
			l.column[r] = l.free(names)
		}
	}
	for _, r := range []role{runRole, taskRole, trialRole, stepRole, toolRole, tokensRole, inputRole, outputRole, costRole, currencyRole, secondsRole, startRole} {
		place(r, r.names()...)
	}
	if l.ofAttempts() {
		l.placeAttemptRoles(place)
	} else {
		l.placeRunRoles(place)
	}
	if !l.ofAttempts() && !l.has(taskRole) { // outcomes by the name of each run's log
		place(runRole, "file", "file_name", "log", "log_file", "path")
	}
	return l, l.check()
}

func (l *layout) placeGiven(given Columns) error {
	for r, name := range given.names {
		if name == "" {
			continue
		}
		l.column[r] = slices.Index(l.header, name) + 1
		if l.column[r] == 0 {
			l.column[r] = slices.Index(l.keys, key(name)) + 1
		}
		if l.column[r] == 0 {
			return fmt.Errorf("--column %s: there is no column %s among %s", role(r), vocab.Quote(name), l.quotedHeader())
		}
	}
	return nil
}

// placeAttemptRoles gives a column such as "success" to the attempt, unless
// another column already says whether the attempt failed.
func (l *layout) placeAttemptRoles(place func(role, ...string)) {
	for _, r := range []role{attemptRole, recoveryRole, errorRole} {
		place(r, r.names()...)
	}
	if l.has(errorRole) {
		place(okRole, "ok", "status", "status_code")
	} else {
		place(okRole, okRole.names()...)
	}
	if !l.has(okRole) {
		place(errorRole, errorsRole.names()...)
	}
	for _, r := range []role{outcomeRole, messageRole, argumentsRole} {
		place(r, r.names()...)
	}
	if !l.has(taskRole) {
		place(runRole, "id")
	}
}

func (l *layout) placeRunRoles(place func(role, ...string)) {
	for _, r := range []role{outcomeRole, stepsRole, callsRole, errorsRole, retriesRole} {
		place(r, r.names()...)
	}
	place(trialRole, attemptRole.names()...)
	place(taskRole, "id")
	place(runRole, "id")
	if !l.has(outcomeRole) {
		place(errorRole, "failed", "failure")
	}
	place(messageRole, "error")
	place(messageRole, messageRole.names()[1:]...) // a run's plain "message" may be its prompt
}

// free returns the first of the named columns that has no role yet.
func (l *layout) free(names []string) int {
	for _, name := range names {
		if column := slices.Index(l.keys, key(name)) + 1; column > 0 && !slices.Contains(l.column[:], column) {
			return column
		}
	}
	return 0
}

func (l *layout) has(r role) bool  { return l.column[r] > 0 }
func (l *layout) ofAttempts() bool { return l.has(stepRole) || l.has(toolRole) }

func (l *layout) check() error {
	switch {
	case !l.ofAttempts() && !l.has(outcomeRole) && !l.has(errorRole) && (!l.has(callsRole) || !l.has(errorsRole)):
		return fmt.Errorf("%w: the columns are %s", ErrNoRuns, l.quotedHeader())
	case l.ofAttempts() && !l.has(errorRole) && !l.has(okRole):
		return errors.New("the rows are attempts, but no column says which failed; " +
			"name one with --column error=COLUMN or --column ok=COLUMN")
	case l.ofAttempts() && !l.has(runRole) && !l.has(taskRole):
		return errors.New("the rows are attempts, but no column says of which run; name one with --column run=COLUMN")
	}
	return nil
}

func (l *layout) quotedHeader() string {
	const most = 12
	var names []string
	for _, name := range l.header[:min(len(l.header), most)] {
		names = append(names, vocab.Quote(name))
	}
	if len(l.header) > most {
		names = append(names, "more")
	}
	return text.List(names, "and")
}

// cell returns a row's value for a role, or nothing.
func (l *layout) cell(cells []string, r role) string {
	if column := l.column[r]; column > 0 && column <= len(cells) {
		return strings.TrimSpace(cells[column-1])
	}
	return ""
}

// name returns the heading of the column that has a role.
func (l *layout) name(r role) string { return text.Shorten(text.Clean(l.cell(l.header, r)), 60) }

// String says how the table is read, so that a wrong guess is seen.
func (l *layout) String() string {
	var parts []string
	for r := range roleCount {
		switch {
		case !l.has(r):
		case r == secondsRole && l.name(r) != r.String():
			parts = append(parts, fmt.Sprintf("%s from %q", l.timeUnit(), l.name(r)))
		case key(l.name(r)) == key(r.String()):
			parts = append(parts, r.String())
		default:
			parts = append(parts, fmt.Sprintf("%s from %q", r, l.name(r)))
		}
	}
	unit := "run"
	if l.ofAttempts() {
		unit = "attempt"
	}
	return "a row for each " + unit + ", with " + text.List(parts, "and")
}
