// Package table reads runs from a plain table, with a row for each run or for
// each attempt, as people and spreadsheets save one.
package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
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

// Options say what the usual names do not.
type Options struct {
	Columns Columns
	Judge   vocab.Judge
}

// Columns holds the columns that the user has named for a role.
type Columns struct {
	names [roleCount]string
	given [roleCount]bool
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

// keys returns the keys of all the columns that can have a role.
func (c Columns) keys() map[string]bool { return c.keysBefore(roleCount) }

// keysBefore is keys for the roles up to one.
func (c Columns) keysBefore(end role) map[string]bool {
	keys := map[string]bool{"id": true}
	for r := range end {
		maps.Copy(keys, c.keysOf(r))
	}
	return keys
}

// keysOf returns the keys of the columns that can have one of these roles.
func (c Columns) keysOf(roles ...role) map[string]bool {
	keys := map[string]bool{}
	for _, r := range roles {
		for _, name := range append(r.names(), c.names[r]) {
			keys[key(name)] = true
		}
	}
	delete(keys, "")
	return keys
}
