package table

import (
	"cmp"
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

func (c *cursor) valueIn(column labelColumn) string {
	if column.index >= len(c.cells) {
		return ""
	}
	value := plain(strings.TrimSpace(c.cells[column.index]))
	if asLabel(value) == "" || strings.Contains(key(column.name), "version") { // whose 2.0 is not 2
		return value
	}
	return asLabel(value)
}

func (c *cursor) addLabels(run *runs.Run) {
	for _, column := range c.labels {
		c.set.Label(run, column.name, c.valueIn(column))
	}
}

// namesakes are the runs that share a key, and differ in the columns that the user has named.
type namesakes struct {
	values []string
	latest int
}

// namesake tells such runs apart, since two agents may use one run's name. A row with no value goes with the latest.
func (c *cursor) namesake(key runKey) int {
	joined := ""
	for _, column := range c.labels {
		if column.askedFor {
			joined += c.valueIn(column) + "\x00"
		}
	}
	known := c.namesakes[key]
	if strings.Trim(joined, "\x00") == "" || known.values != nil && known.values[known.latest] == joined {
		return known.latest
	}
	if !slices.Contains(known.values, joined) {
		known.values = append(known.values, joined)
	}
	known.latest = slices.Index(known.values, joined)
	if c.namesakes == nil {
		c.namesakes = map[runKey]namesakes{}
	}
	c.namesakes[runKey{run: strings.Clone(key.run), task: strings.Clone(key.task), trial: strings.Clone(key.trial)}] = known
	return known.latest
}

// warnOfChange speaks up where a run's rows name different agents, but have no run's id to hold them together.
func (c *cursor) warnOfChange(run *runs.Run) {
	if c.warnedOfChange || c.has(runRole) {
		return
	}
	if name := c.changedColumn(run); name != "" {
		c.set.Warn("%s: the rows of one run differ in %s. If they are different runs, add --by %[2]s.", c.source, vocab.Quote(name))
		c.warnedOfChange = true
	}
}

// changedColumn is one that tends to tell agents apart, in which the row differs from its run; or "".
func (c *cursor) changedColumn(run *runs.Run) (changed string) {
	for _, column := range c.labels {
		now := c.valueIn(column)
		c.set.Labels(run, func(name, first string) {
			if name == column.name && now != "" && now != first && !column.askedFor {
				changed = cmp.Or(changed, name)
			}
		})
	}
	return changed
}
