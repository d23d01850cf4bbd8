package runs

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// A label is a run's value in a column, such as the model that made it. Readers
// keep the columns that the user names, and those that tend to tell agents apart.

// The columns that every run has.
const (
	TaskColumn = "task"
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
	return append(slices.Sorted(maps.Keys(s.columns)), TaskColumn, FileColumn)
}

const labelEnd = "\x00"

// Label gives a run its value in a column that is wanted. The first value stays.
func (s *Set) Label(run *Run, column, value string) {
	labels := s.Text(run.labels)
	if value != "" && s.Wants(column) && !s.hasLabel(run, column) {
		run.labels = s.Intern(labels + column + labelEnd + strings.ReplaceAll(value, labelEnd, " ") + labelEnd)
	}
}

func (s *Set) hasLabel(run *Run, column string) (has bool) {
	s.Labels(run, func(other, _ string) { has = has || other == column })
	return has
}

// Labels calls use with each of the run's columns and values.
func (s *Set) Labels(run *Run, use func(column, value string)) {
	for rest := s.Text(run.labels); rest != ""; {
		var column, value string
		column, rest, _ = strings.Cut(rest, labelEnd)
		value, rest, _ = strings.Cut(rest, labelEnd)
		use(column, value)
	}
}

// Column returns a function that gives a run's value in the column, or "".
func (s *Set) Column(name string) func(*Run) string {
	key, known := ColumnKey(name), map[Name]string{}
	return func(run *Run) string {
		found, seen := known[run.labels]
		if !seen {
			s.Labels(run, func(column, value string) {
				if found == "" && ColumnKey(column) == key {
					found = value
				}
			})
			known[run.labels] = found
		}
		switch {
		case found == "" && key == TaskColumn:
			return run.Task
		case found == "" && key == FileColumn:
			return filepath.Clean(run.Source)
		}
		return found
	}
}
