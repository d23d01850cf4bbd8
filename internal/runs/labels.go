package runs

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// A label is a run's value in a column, such as the model that made it. Readers
// keep the columns that the user names, and those that tend to tell agents apart.

// The columns that every run has.
const (
	taskColumn = "task"
	FileColumn = "file"
)

// ModelColumn is where each format puts the model's name.
const ModelColumn = "model"

// agentColumns are the keys of the columns that tend to tell agents apart.
var agentColumns = strings.Fields("model modelname modelid llm agent agentname agentversion version variant promptversion serviceversion")

// ColumnKey is the form in which the names of columns are compared.
func ColumnKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// IsAgentColumn reports whether a column tends to tell agents apart.
func IsAgentColumn(name string) bool { return slices.Contains(agentColumns, ColumnKey(name)) }

// IsAskedFor reports whether the user has named the column.
func (s *Set) IsAskedFor(column string) bool { return HasColumn(s.AskedFor, column) }

// HasColumn reports whether a column is among those, however each is spelt.
func HasColumn(columns []string, column string) bool {
	return slices.ContainsFunc(columns, func(other string) bool { return ColumnKey(other) == ColumnKey(column) })
}

// WouldWant reports whether a column's values are kept as labels. It changes nothing, so any goroutine may ask.
func (s *Set) WouldWant(column string) bool {
	return (IsAgentColumn(column) || s.IsAskedFor(column)) && !strings.Contains(column, labelEnd)
}

// Wants is WouldWant, and notes that there is such a column.
func (s *Set) Wants(column string) bool {
	const mostColumns = 1000 // some files use ids as keys
	wanted, seen := s.columns[column]
	if seen {
		return wanted
	}
	wanted = s.WouldWant(column)
	if s.columns == nil {
		s.columns = map[string]bool{}
	}
	if wanted || len(s.columns) < mostColumns {
		s.columns[strings.Clone(column)] = wanted
	}
	return wanted
}

// Columns lists the columns that the readers have come across.
func (s *Set) Columns() []string {
	return append(slices.Sorted(maps.Keys(s.columns)), taskColumn, FileColumn)
}

const labelEnd = "\x00"

// Label gives a run its value in a column that is wanted. The first value stays.
func (s *Set) Label(run *Run, column, value string) {
	if value == "" || !s.Wants(column) {
		return
	}
	for other := range s.Labels(run) {
		if other == column {
			return
		}
	}
	run.labels = s.Intern(s.Text(run.labels) + column + labelEnd + strings.ReplaceAll(value, labelEnd, " ") + labelEnd)
}

// Labels yields the run's columns and values.
func (s *Set) Labels(run *Run) iter.Seq2[string, string] {
	return func(yield func(column, value string) bool) {
		for rest := s.Text(run.labels); rest != ""; {
			var column, value string
			column, rest, _ = strings.Cut(rest, labelEnd)
			value, rest, _ = strings.Cut(rest, labelEnd)
			if !yield(column, value) {
				return
			}
		}
	}
}

// Column returns a function that gives a run's value in the column, or "".
func (s *Set) Column(name string) func(*Run) string {
	key, known := ColumnKey(name), map[Name]string{}
	return func(run *Run) string {
		found, seen := known[run.labels]
		if !seen {
			for column, value := range s.Labels(run) {
				if found == "" && ColumnKey(column) == key {
					found = value
				}
			}
			known[run.labels] = found
		}
		switch {
		case found == "" && key == taskColumn:
			return run.Task
		case found == "" && key == FileColumn:
			return filepath.Clean(run.Source)
		}
		return found
	}
}

// MostSets is how many sets the runs can be split into.
const MostSets = 100

// Mixture is the start of the warning that the runs are of several agents.
const Mixture = "The runs are of several"

// noValue names the runs that have nothing in a column.
const noValue = "(none)"

// A Condition picks the runs that have one of the values in a column.
type Condition struct {
	Column string
	Values []string
}

// ParseConditions reads COLUMN=VALUE or COLUMN=A,B. Those on one column become one.
func ParseConditions(written []string) (conditions []Condition, err error) {
	for _, each := range written {
		column, values, found := strings.Cut(each, "=")
		if !found || ColumnKey(column) == "" || strings.HasSuffix(column, "!") {
			return nil, fmt.Errorf("--where takes COLUMN=VALUE, such as model=small, not %q", text.Shorten(each, 60))
		}
		i := slices.IndexFunc(conditions, func(c Condition) bool { return ColumnKey(c.Column) == ColumnKey(column) })
		if i < 0 {
			i = len(conditions)
			conditions = append(conditions, Condition{Column: strings.TrimSpace(column)})
		}
		conditions[i].Values = append(conditions[i].Values, strings.TrimSpace(values))
	}
	return conditions, nil
}

// Picks reports whether the condition is on that column, and names that value.
func (c Condition) Picks(column, value string) bool {
	names := func(written string) bool {
		return strings.EqualFold(written, value) ||
			slices.ContainsFunc(strings.Split(written, ","), func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), value) })
	}
	return ColumnKey(c.Column) == ColumnKey(column) && slices.ContainsFunc(c.Values, names)
}

// A group is the runs with one value.
type group struct {
	value string
	runs  []*Run
}

// namesItsRuns reports whether the value is only the task or id of its runs, and so no label.
func (g group) namesItsRuns() bool {
	return !slices.ContainsFunc(g.runs, func(run *Run) bool { return !strings.Contains(run.Task, g.value) && mask.Name(run.ID) != g.value })
}

// groups splits the runs by a column, in the order in which its values first come.
func (s *Set) groups(column string) ([]group, error) {
	var groups []group
	place, valueOf := map[string]int{}, s.Column(column)
	for _, run := range s.Runs {
		value := cmp.Or(valueOf(run), noValue)
		if _, seen := place[value]; !seen {
			place[value] = len(groups)
			groups = append(groups, group{value: value})
		}
		groups[place[value]].runs = append(groups[place[value]].runs, run)
	}
	if len(groups) > 1 || groups[0].value != noValue {
		return groups, nil
	}
	others := slices.DeleteFunc(s.Columns(), func(name string) bool { return ColumnKey(name) == ColumnKey(column) })
	return nil, fmt.Errorf("no run has a value in the column %q; the nearest other column is %q",
		text.Shorten(column, 60), text.Shorten(text.Nearest(column, others), 60))
}

// picked lists the groups that the condition names, in its order.
func (c Condition) picked(groups []group) (picked []group, err error) {
	var values []string
	for _, g := range groups {
		values = append(values, g.value)
	}
	for _, value := range c.Values {
		names := []string{value}
		if c.find(values, value) < 0 { // a value may hold a comma itself
			names = strings.Split(value, ",")
		}
		for _, name := range names {
			i := c.find(values, strings.TrimSpace(name))
			if i < 0 {
				return nil, fmt.Errorf("no run has %s=%s; %s", c.Column, text.Shorten(mask.Name(name), 60), suggestValues(name, values))
			}
			if !slices.ContainsFunc(picked, func(g group) bool { return g.value == values[i] }) {
				picked = append(picked, groups[i])
			}
		}
	}
	return picked, nil
}

func (c Condition) find(values []string, name string) int {
	name = cmp.Or(mask.Name(name), noValue)
	if i := slices.Index(values, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(values, func(value string) bool {
		return strings.EqualFold(value, name) || ColumnKey(c.Column) == FileColumn && filepath.Base(value) == name
	})
}

func suggestValues(name string, values []string) string {
	const mostListed = 6
	if len(values) <= mostListed {
		return "there is " + text.Shorten(text.List(values, "and"), 300)
	}
	lacksName := func(value string) bool { return !strings.Contains(ColumnKey(value), ColumnKey(name)) }
	if holding := slices.DeleteFunc(slices.Clone(values), lacksName); len(holding) > 0 {
		values = holding
	}
	return "the nearest value is " + text.Shorten(text.Nearest(name, values), 60)
}

// Where returns the runs that meet every condition.
func (s *Set) Where(conditions []Condition) (*Set, error) {
	kept := s
	for _, c := range conditions {
		groups, err := s.groups(c.Column)
		if err == nil {
			groups, err = c.picked(groups)
		}
		if err != nil {
			return nil, fmt.Errorf("--where: %w", err)
		}
		kept = kept.subset(c.Column, groups...)
		if len(kept.Runs) == 0 {
			return nil, fmt.Errorf("--where: no run meets all %d conditions at once", len(conditions))
		}
	}
	return kept, nil
}

// By returns a set for each value of a column: in the order of a condition on it, or else as they come.
func (s *Set) By(column string, conditions []Condition) (sets []*Set, err error) {
	groups, err := s.groups(column)
	for _, c := range conditions {
		if err == nil && ColumnKey(c.Column) == ColumnKey(column) {
			groups, err = c.picked(groups)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("--by: %w", err)
	}
	if len(groups) > MostSets {
		return nil, fmt.Errorf("--by %s makes %s sets, and the limit is %d; pick some with --where", column, numfmt.Count(len(groups)), MostSets)
	}
	areLabels := ColumnKey(column) != taskColumn && ColumnKey(column) != FileColumn && !slices.ContainsFunc(groups, group.namesItsRuns)
	for _, g := range groups {
		set := s.subset(column, g)
		set.Name = text.ShortenMiddle(text.Clean(g.value), 80)
		set.NameIsLabel = areLabels
		sets = append(sets, set)
	}
	return sets, nil
}

// subset returns the runs that are in the groups. It shares the names, so nothing more can be added to either set.
func (s *Set) subset(column string, groups ...group) *Set {
	values, valueOf := map[string]bool{}, s.Column(column)
	for _, g := range groups {
		values[g.value] = true
	}
	part := *s
	part.Runs = nil
	part.Warnings = slices.Clone(s.Warnings)
	sources := map[string]bool{}
	for _, run := range s.Runs {
		if values[cmp.Or(valueOf(run), noValue)] {
			part.Runs = append(part.Runs, run)
			sources[run.Source] = true
		}
	}
	part.LeftOut = slices.DeleteFunc(slices.Clone(s.LeftOut), func(left Omission) bool {
		value := valueOf(left.run)
		return value != "" && !values[value]
	})
	part.Sources = slices.DeleteFunc(slices.Clone(s.Sources), func(source Source) bool { return !sources[source.Name] })
	if !slices.ContainsFunc(part.Runs, func(run *Run) bool { return run.Weight > 1 }) {
		part.KeepClean = 0
	}
	return &part
}

// Named returns the same runs under another name. Nothing more can be added to either.
func (s *Set) Named(name string) *Set {
	clone := *s
	clone.Name = name
	return &clone
}
