package table

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/runs"
)

// A labelColumn is one whose values the runs keep, to be picked or split by.
type labelColumn struct {
	index    int
	name     string
	askedFor bool
}

// findLabels lists the columns that are wanted. A column that has a role also goes by the role's name.
func (b *builder) findLabels() {
	b.labels = nil
	add := func(index int, name string) {
		if b.set.Wants(name) {
			b.labels = append(b.labels, labelColumn{index, name, b.set.IsAskedFor(name)})
		}
	}
	for i, name := range b.header {
		add(i, name)
	}
	for _, r := range []role{stepRole, toolRole, attemptRole, recoveryRole, errorRole, okRole, messageRole, argumentsRole} {
		if b.ofAttempts() && b.has(r) && b.set.IsAskedFor(b.name(r)) {
			b.set.Warn("%s: %q is about an attempt, not a run, so picking by it cuts runs into pieces.", b.source, b.name(r))
		}
	}
	if b.has(trialRole) && key(b.name(trialRole)) != trialRole.String() {
		add(b.column[trialRole]-1, trialRole.String())
	}
}

func (c *rowReader) valueIn(column labelColumn) string {
	if column.index >= len(c.cells) {
		return ""
	}
	value := plain(strings.TrimSpace(c.cells[column.index]))
	if Label(value) == "" || strings.Contains(key(column.name), "version") { // whose 2.0 is not 2
		return value
	}
	return Label(value)
}

func (c *rowReader) addLabels(run *runs.Run) {
	for _, column := range c.labels {
		c.set.Label(run, column.name, c.valueIn(column))
	}
}

// variants are the runs that share a key, and differ in the columns that the user has named.
type variants struct {
	values []string
	latest int
}

// variant numbers the row's run among its variants, since two agents may use one run id. A row with no value
// belongs to the latest.
func (c *rowReader) variant(key runKey) int {
	joined := ""
	for _, column := range c.labels {
		if column.askedFor {
			joined += c.valueIn(column) + "\x00"
		}
	}
	known := c.variants[key]
	if strings.Trim(joined, "\x00") == "" || known.values != nil && known.values[known.latest] == joined {
		return known.latest
	}
	if !slices.Contains(known.values, joined) {
		known.values = append(known.values, joined)
	}
	known.latest = slices.Index(known.values, joined)
	if c.variants == nil {
		c.variants = map[runKey]variants{}
	}
	c.variants[runKey{run: strings.Clone(key.run), task: strings.Clone(key.task), trial: strings.Clone(key.trial)}] = known
	return known.latest
}

// warnOfChange warns when the rows of a run name different agents, and there is no column of run ids.
func (c *rowReader) warnOfChange(run *runs.Run) {
	if c.warnedOfChange || c.has(runRole) {
		return
	}
	if name := c.changedColumn(run); name != "" {
		c.set.Warn("%s: the rows of one run differ in %s. If they are different runs, add --by %[2]s.", c.source, vocab.Quote(name))
		c.warnedOfChange = true
	}
}

// changedColumn names a column that tells agents apart and in which the row differs from its run, or returns "".
func (c *rowReader) changedColumn(run *runs.Run) string {
	for _, column := range c.labels {
		now := c.valueIn(column)
		for name, first := range c.set.Labels(run) {
			if name == column.name && now != "" && now != first && !column.askedFor {
				return name
			}
		}
	}
	return ""
}
