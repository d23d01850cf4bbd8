package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/runs"
)

// Objects reads a table whose rows are JSON objects. These need not all have
// the same keys, so the columns are learnt from the first rows.
type Objects struct {
	builder
	given    Columns
	columns  map[string]int // -1 for a key that can have no role
	names    []string
	makesRow []bool // by column
	others   []string
	cells    []string
	waiting  []row
	// laidOut is how many of names the layout has seen.
	laidOut int
}

// NewObjects returns a reader that adds the rows of one file to set.
func NewObjects(source string, set *runs.Set, options Options) *Objects {
	return &Objects{
		builder: newBuilder(source, set, options, numparse.DecimalPoint),
		given:   options.Columns, columns: map[string]int{},
	}
}

// mostKeys bounds the keys that are remembered, for files that use ids as keys.
const mostKeys = 1000

// MostNesting is how far into an object its values are looked for, as "result.passed".
const MostNesting = 3

func (o *Objects) setCells(prefix string, members lazyjson.Object, depth int) {
	for _, m := range members {
		name := m.Name
		if prefix != "" {
			name = prefix + name
		}
		isNested := m.Value.IsObject() || m.Value.IsList()
		switch wanted := o.wants(name); {
		case isNested && wanted && o.given.mayHave(key(name), errorRole, errorsRole, argumentsRole) && !o.wantsInside(name):
			o.setCell(name, string(m.Value)) // errors and arguments are one value
		case m.Value.IsObject() && depth < MostNesting:
			o.setCells(name+".", m.Value.Object(), depth+1)
		case wanted:
			o.setCell(name, m.Value.Text())
		}
	}
}

// wants reports whether the value under this key can matter.
func (o *Objects) wants(name string) bool {
	column, seen := o.columns[name]
	if seen {
		return column >= 0
	}
	if !o.given.mayHaveRoleBefore(roleCount, key(name)) && !o.set.Wants(name) && !slices.Contains(lookalikeColumns, key(name)) {
		if len(o.columns) < mostKeys {
			o.columns[name] = -1
			o.others = append(o.others, name)
		}
		return false
	}
	o.columns[name] = slices.IndexFunc(o.names, func(other string) bool { return key(other) == key(name) })
	if o.columns[name] < 0 {
		o.columns[name] = len(o.names)
		o.names = append(o.names, name)
		o.makesRow = append(o.makesRow, o.given.mayHaveRoleBefore(messageRole, key(name)))
	}
	return true
}

// setCell gives the current row a value under a key that wants has accepted.
func (o *Objects) setCell(name, value string) {
	if len(o.cells) < len(o.names) {
		o.cells = append(o.cells, make([]string, len(o.names)-len(o.cells))...)
	}
	o.cells[o.columns[name]] = value
}

// setOutcomesOfAgents keeps the keys with no role that may make the table a wide one.
func (o *Objects) setOutcomesOfAgents(members lazyjson.Object) {
	for _, m := range members {
		column, seen := o.columns[m.Name]
		if seen && column < 0 && isPlainOutcome(m.Value.Text()) {
			o.columns[m.Name] = len(o.names)
			o.names = append(o.names, m.Name)
			o.others = slices.DeleteFunc(o.others, func(name string) bool { return name == m.Name })
			o.makesRow = append(o.makesRow, false)
			o.setCell(m.Name, m.Value.Text())
		}
	}
}

// rowOfAgents has an outcome in each column that is known to be an agent's, so that it stays one.
func (o *Objects) rowOfAgents() row {
	cells := make([]string, len(o.names))
	for _, column := range o.agents {
		cells[column] = "pass"
	}
	return row{cells: cells}
}

// HasVerdict reports whether an object says how a run or an attempt went, under one of the usual names.
func HasVerdict(o lazyjson.Object) bool {
	return slices.ContainsFunc(o, func(m lazyjson.Member) bool {
		return !m.Value.IsList() && !m.Value.IsObject() && new(Columns).mayHave(key(m.Name), outcomeRole, okRole, errorRole)
	})
}

// wantsInside reports whether the user has named a column within this key's object.
func (o *Objects) wantsInside(name string) bool {
	return slices.ContainsFunc(o.given.names[:], func(given string) bool { return strings.HasPrefix(given, name+".") })
}

// NamesRun reports whether an object says which run or task it is of, as a row does.
func NamesRun(o lazyjson.Object) bool { return o.Text(keyNames...) != "" }

var keyNames = slices.Concat(runRole.names(), taskRole.names())

// NamesTask reports whether an object says which task it is of.
func NamesTask(o lazyjson.Object) bool { return o.Text(taskRole.names()...) != "" }

// LooksLikeRun reports whether an object has an outcome under a name that other things do not have, or beside its task.
// A search's hit has a score too.
func LooksLikeRun(o lazyjson.Object) bool {
	isOwnVerdict := func(m lazyjson.Member) bool {
		return usualKeys[outcomeRole][key(m.Name)] && isPlainOutcome(m.Value.Text()) && key(m.Name) != "score"
	}
	hasScore := o.Text("score", "reward", "exit_code", "status") != "" && NamesTask(o)
	return slices.ContainsFunc(o, isOwnVerdict) || hasScore || IsAttempt(o) && NamesRun(o)
}

// IsAttempt reports whether an object names a step or a tool, as the row of an attempt does.
func IsAttempt(o lazyjson.Object) bool { return o.Text(attemptNames...) != "" }

var attemptNames = slices.Concat(stepRole.names(), toolRole.names())

// Add takes in a row.
func (o *Objects) Add(line int, members lazyjson.Object) error {
	o.setCells("", members, 0)
	if o.layout == nil && !HasVerdict(members) || o.layout != nil && o.agents != nil {
		o.setOutcomesOfAgents(members)
	}
	o.waiting = append(o.waiting, row{line: line, cells: o.cells})
	o.cells = nil
	if o.layout == nil && len(o.waiting) < lookahead {
		return nil
	}
	return o.flush()
}

func (o *Objects) flush() error {
	if o.layout == nil || len(o.names) > o.laidOut {
		if err := o.layOut(); err != nil {
			return err
		}
	}
	for _, r := range o.waiting {
		if !o.isRow(r) {
			o.leaveOut(r, "none of the table's keys")
		} else if err := o.add(r); err != nil {
			return &RowError{err}
		}
	}
	if len(o.waiting) > 0 {
		clear(o.waiting[0].cells)
		o.cells = o.waiting[0].cells[:0] // the next row takes its room
	}
	o.waiting = o.waiting[:0]
	return nil
}

// isRow is false of an object with only a message, arguments or labels, such as a line of a log.
func (o *Objects) isRow(r row) bool {
	for i, cell := range r.cells {
		if o.makesRow[i] && strings.TrimSpace(cell) != "" {
			return true
		}
	}
	return false
}

// RowError is an error that already names its line.
type RowError struct{ error }

func (e *RowError) Unwrap() error { return e.error }

// layOut gives the keys their roles. A key that comes late may fill a role,
// and must not change how the rows before it were read.
func (o *Objects) layOut() error {
	header := slices.Concat(o.names, o.others)
	next, err := newLayout(header, o.given)
	isLone := len(o.waiting) == 1 && !next.has(runRole) && !next.has(taskRole)
	if o.layout == nil && next.has(taskRole) {
		err = next.widen(err, o.waiting, o.judge)
	} else if o.layout != nil && o.agents != nil {
		err = next.widen(err, append(o.waiting, o.rowOfAgents()), o.judge)
	}
	err = withHint(err, !isLone)
	if o.layout == nil {
		err = cmp.Or(checkAreRuns(header, o.waiting, o.given), err)
	}
	isStatus := next.keyOf(outcomeRole) == "status" || exitCode.MatchString(next.keyOf(outcomeRole))
	if err == nil && o.layout == nil && isLone && isStatus && !o.given.given[outcomeRole] {
		err = notRunsError{fmt.Errorf("one object has a %q, and names no run or task", next.name(outcomeRole))}
	}
	if err != nil {
		return &RowError{err}
	}
	if o.layout == nil {
		o.layout = next
		o.detectFormats(o.waiting)
	}
	next.column[secondsRole] = cmp.Or(o.column[secondsRole], next.column[secondsRole]) // any one measure of time will do
	for r := range roleCount {
		if r < messageRole && o.has(r) && o.column[r] != next.column[r] || o.ofAttempts() != next.ofAttempts() {
			return fmt.Errorf("the key %q first appears here, and changes what the rows before it mean; "+
				"give every row the same keys, or set the roles with --column", o.names[len(o.names)-1])
		}
	}
	o.layout = next
	o.checkReviews(o.waiting)
	o.learnAmounts(o.waiting)
	o.findLabels()
	o.laidOut = len(o.names)
	return nil
}

// CanResume reports whether adding rows after Finish would give the same result as reading the whole file again.
func (o *Objects) CanResume() bool { return len(o.waiting) == 0 }

// Finish reads the rows that are waiting, and says how it read the keys. It
// says nothing where there were no rows. More may be added only if growing.
func (o *Objects) Finish(growing bool) (reading string, err error) {
	o.growing = growing
	if o.layout == nil && len(o.waiting) == 0 {
		return "", nil
	}
	if err := o.flush(); err != nil {
		return "", err
	}
	o.finish()
	return o.String(), nil
}
