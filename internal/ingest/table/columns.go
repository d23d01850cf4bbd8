// Package table reads runs from a plain table, with a row for each run or for
// each attempt, as people and spreadsheets save one.
package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/date"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// role is what a column means.
type role int

const (
	runRole role = iota
	taskRole
	trialRole
	outcomeRole
	stepRole
	toolRole
	attemptRole
	recoveryRole
	errorRole
	okRole
	stepsRole
	callsRole
	errorsRole
	retriesRole
	tokensRole
	inputRole
	outputRole
	costRole
	currencyRole
	secondsRole
	// The roles from here on add detail to a row, and make none.
	messageRole
	argumentsRole
	startRole
	reviewRole
	roleCount
)

// usualNames lists each role's columns, the likeliest first. The first is the role's own name.
var usualNames = [roleCount]string{
	runRole:   "run run_id trace_id trace episode episode_id session_id session conversation_id",
	taskRole:  "task task_id task_name instance_id problem_id problem sample_id sample case_id case test_case test_id test question_id",
	trialRole: "trial trial_id trial_number epoch repeat repetition rep seed",
	outcomeRole: "outcome task_outcome run_outcome final_outcome task_success run_success success succeeded successful " +
		"is_success passed pass pass_fail correct is_correct resolved solved reward result verdict score ok status is_resolved",
	stepRole:      "step step_id step_index step_number step_no step_name",
	toolRole:      "tool tool_name function function_name",
	attemptRole:   "attempt attempt_number attempt_no attempt_index try",
	recoveryRole:  "recovery recovery_kind",
	errorRole:     "error is_error has_error errored failed failure flagged tool_error error_type error_message exception",
	okRole:        "ok attempt_ok step_ok attempt_success step_success tool_success status status_code success succeeded passed pass result",
	stepsRole:     "steps num_steps n_steps step_count",
	callsRole:     "tool_calls calls num_tool_calls n_tool_calls tool_call_count attempts",
	errorsRole:    "tool_errors errors num_errors n_errors error_count",
	retriesRole:   "retries num_retries n_retries retry_count hops",
	tokensRole:    "tokens total_tokens token_count",
	inputRole:     "input_tokens prompt_tokens tokens_in",
	outputRole:    "output_tokens completion_tokens tokens_out",
	costRole:      "cost total_cost cost_usd cost_eur price usd total_cost_usd price_usd cost_gbp agent_cost cost_cents",
	currencyRole:  "currency",
	secondsRole:   "seconds " + timeColumns(),
	messageRole:   "message error_message error_msg error_text error_reason exception error_type",
	argumentsRole: "arguments args tool_arguments tool_args tool_input parameters params",
	startRole:     "start start_time started_at started timestamp datetime date time created_at ts",
	reviewRole: "review judge verifier review_score judge_score verifier_score review_verdict judge_verdict verifier_verdict " +
		"review_passed judge_passed verifier_passed",
}

func (r role) names() []string { return strings.Fields(usualNames[r]) }
func (r role) String() string  { return r.names()[0] }

// Roles lists the meanings that a column can be given.
func Roles() []string {
	var names []string
	for r := range roleCount {
		names = append(names, r.String())
	}
	return names
}

// key is the form in which column names are compared: "Task ID", "taskId" and
// "task_id" are one, and a unit in brackets makes no difference.
func key(name string) string {
	if before, _, found := strings.Cut(name, "("); found && before != "" {
		name = before
	}
	return runs.ColumnKey(name)
}

// Options are the user's choices of columns and of what counts as success.
type Options struct {
	Columns Columns
	Judge   vocab.Judge
	Locale
}

// A Locale settles the numbers and dates that can be read in two ways. What it leaves open, the table must show.
type Locale struct {
	DecimalMark numparse.Style
	DateOrder   date.Order
}

// exitCodeNames are the columns in which 0 is a success. They count only where no other says how things went.
var exitCodeNames = strings.Fields("exit_code exit_status exit exitval return_code rc")

// exitCode also matches a name such as test_exit_code.
var exitCode = regexp.MustCompile(`^(rc|exit)$|(exit|return|ret)(code|status|val|value)$`)

// mayBeVerdict matches a name such as tests_passed. Beside that, an exit code may say only that the agent did not crash.
var mayBeVerdict = regexp.MustCompile(`pass|succe|correct|solved|score|reward|grade|verdict|outcome`)

// keyOf is that of the column that has a role, or "".
func (l *layout) keyOf(r role) string { return l.cell(l.keys, r) }

// Columns holds the columns that the user has named for a role.
type Columns struct {
	names [roleCount]string
	given [roleCount]bool
	// review is the name of a review in any kind of record, and so may be that of no column.
	review string
}

// WithReview takes a column of that name as the review, where there is one.
func (c Columns) WithReview(name string) Columns {
	c.review = name
	return c
}

// namesFor lists the columns that can have a role unless one is given for it.
func (c Columns) namesFor(r role) []string {
	if r == reviewRole && c.review != "" {
		return []string{c.review}
	}
	return r.names()
}

// ParseColumns reads mappings of the form ROLE=COLUMN. An empty COLUMN says
// that no column has that role.
func ParseColumns(mappings []string) (Columns, error) {
	var c Columns
	for _, mapping := range mappings {
		name, column, found := strings.Cut(mapping, "=")
		r := slices.Index(Roles(), text.Fold(name))
		if !found || r < 0 {
			return c, fmt.Errorf("%s is not ROLE=COLUMN, such as outcome=graded; the roles are %s",
				vocab.Quote(mapping), text.List(Roles(), "and"))
		}
		c.names[r] = strings.TrimSpace(column)
		c.given[r] = true
	}
	return c, nil
}

// usualKeys are each role's usual names, as they are compared.
var usualKeys = func() (all [roleCount]map[string]bool) {
	for r := range roleCount {
		all[r] = map[string]bool{}
		for _, name := range r.names() {
			all[r][key(name)] = true
		}
	}
	return all
}()

// mayHave reports whether the column with this key can have one of these roles.
func (c *Columns) mayHave(column string, roles ...role) bool {
	return column != "" && slices.ContainsFunc(roles, func(r role) bool {
		if r == reviewRole && c.review != "" {
			return column == key(c.review) || column == key(c.names[r])
		}
		return usualKeys[r][column] || c.given[r] && column == key(c.names[r])
	})
}

// mayHaveRoleBefore reports whether the column with this key can have any role before end.
func (c *Columns) mayHaveRoleBefore(end role, column string) bool {
	for r := range end {
		if c.mayHave(column, r) {
			return true
		}
	}
	return column == "id" || exitCode.MatchString(column)
}

// ErrNoRuns marks a file whose columns say nothing about runs.
var ErrNoRuns = errors.New("no column holds an outcome, a step or a tool")

// layout says which column has each role.
type layout struct {
	header []string
	keys   []string
	column [roleCount]int // counted from 1; 0 is none
	// guessesReview says that the user has named no column for it.
	guessesReview bool
	// isOKGiven says that the user has named the column in which 1 is a good attempt.
	isOKGiven bool
	// agents are the columns of a table that has the outcomes of each in one, counted from 0.
	agents []int
}

// layoutOf returns a layout with no roles yet.
func layoutOf(header []string) *layout {
	l := &layout{header: header}
	for _, name := range header {
		l.keys = append(l.keys, key(name))
	}
	return l
}

// newLayout gives the columns their roles. The layout has its header even on an error.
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
	for _, r := range []role{runRole, taskRole, trialRole, stepRole, toolRole, tokensRole, inputRole, outputRole, costRole, currencyRole, secondsRole} {
		place(r, r.names()...)
	}
	if column := l.free([]string{"time"}); column > 0 && unitNamed(l.header[column-1]) >= 0 { // as in "Time (ms)"
		place(secondsRole, "time")
	}
	place(startRole, startRole.names()...)
	if l.ofAttempts() {
		l.placeAttemptRoles(place)
	} else {
		l.placeRunRoles(place)
	}
	place(reviewRole, given.namesFor(reviewRole)...)
	l.isOKGiven = given.given[okRole]
	l.guessesReview = !given.given[reviewRole] && given.review == ""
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
	if !l.has(okRole) && !l.has(errorRole) {
		place(okRole, exitCodeNames...)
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
	if !l.has(errorRole) && !slices.ContainsFunc(l.keys, mayBeVerdict.MatchString) {
		place(outcomeRole, exitCodeNames...)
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
	if l.agents != nil {
		return l.describeAgents()
	}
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
