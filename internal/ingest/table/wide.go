package table

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/text"
)

// A wide table has a row for each task, and a column of outcomes for each agent, or for each trial.

// widen looks for such columns in a table that has no other outcomes. It returns the layout's error if there are none.
func (l *layout) widen(layoutErr error, rows []row, judge vocab.Judge) error {
	if !errors.Is(layoutErr, ErrNoRuns) {
		return layoutErr
	}
	var agents []int
	for i, name := range l.header {
		if name != "" && !slices.Contains(l.column[:], i+1) && holdsOutcomes(rows, i, judge) {
			agents = append(agents, i)
		}
	}
	if len(agents) < 2 || !l.has(taskRole) && agents[0] == 0 {
		return layoutErr
	}
	l.agents = agents
	// Any other figure in a row is of no one run.
	l.column = [roleCount]int{taskRole: cmp.Or(l.column[taskRole], 1), trialRole: l.column[trialRole]}
	return nil
}

// holdsOutcomes is true of a column in which most cells do. Any other is then an error, and not a reason to drop an agent.
func holdsOutcomes(rows []row, column int, judge vocab.Judge) bool {
	outcomes, others := 0, 0
	for _, r := range rows {
		if column >= len(r.cells) || vocab.Blank(r.cells[column]) {
			continue
		}
		cell := plain(strings.TrimSpace(r.cells[column]))
		if slices.Contains(judge.Success, cell) {
			return true
		}
		if isPlainOutcome(cell) {
			outcomes++
		} else {
			others++
		}
	}
	return outcomes > others
}

// isPlainOutcome is false of a score between 0 and 1, which may as well be a cost or a rate.
func isPlainOutcome(cell string) bool {
	const longestWord = 20
	if len(cell) > longestWord {
		return false
	}
	if score, isScore := vocab.ParseScore(cell); isScore {
		return score == 0 || score == 1
	}
	_, err := vocab.Judge{}.Outcome(cell)
	return err == nil && !vocab.Blank(cell)
}

var trialColumn = regexp.MustCompile(`^(?:trial|run|attempt|try|epoch|repeat|rep|seed)(\d+)$`)

func (b *builder) addRunOfEachAgent(c *rowReader) error {
	for _, column := range b.agents {
		if column >= len(c.cells) || vocab.Blank(c.cells[column]) {
			continue
		}
		name := text.Clean(b.header[column])
		grade, err := b.outcomes.get(plain(strings.TrimSpace(c.cells[column])), b.judge.Grade)
		if err != nil {
			return fmt.Errorf("column %s: %w", vocab.Quote(name), err)
		}
		key := c.key()
		trial := trialColumn.FindStringSubmatch(b.keys[column])
		if trial != nil {
			key.trial = trial[1]
		}
		run := c.newRun(key)
		if trial == nil {
			run.Name += ", " + name
			b.set.Label(run, "agent", name)
		}
		grade.GiveTo(run)
		b.set.Add(run)
	}
	return nil
}

func (l *layout) describeAgents() string {
	var names []string
	for _, column := range l.agents {
		names = append(names, vocab.Quote(l.header[column]))
	}
	return fmt.Sprintf("its name from %q and outcomes from %s", l.name(taskRole), text.List(names, "and"))
}
