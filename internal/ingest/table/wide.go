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
	var agents, trials []int
	hasAgent := false
	for i, name := range l.header {
		isClear := holdsMostly(rows, i, isVerdictWord) || holdsAny(rows, i, judge.Success)
		switch {
		case name == "", slices.Contains(l.column[:], i+1), !isClear && !holdsMostly(rows, i, isPlainOutcome):
		case trialColumn.MatchString(l.keys[i]):
			trials = append(trials, i)
		case isClear, !otherFigure.MatchString(name):
			agents = append(agents, i)
			hasAgent = hasAgent || isClear || agentName.MatchString(name)
		}
	}
	switch {
	case len(trials) > 1:
		agents = trials
	case len(agents) > 1 && !hasAgent:
		return fmt.Errorf("%w (to read a column for each agent, write its outcomes as pass and fail)", layoutErr)
	}
	if len(agents) < 2 || !l.has(taskRole) && agents[0] == 0 {
		return layoutErr
	}
	l.agents = agents
	// Any other figure in a row is of no one run.
	l.column = [roleCount]int{taskRole: cmp.Or(l.column[taskRole], 1), trialRole: l.column[trialRole]}
	return nil
}

// A column of yes and no, or of 1 and 0, may be any flag. It is an agent's only if some column's name or words say so.
var (
	agentName = regexp.MustCompile(`(?i)gpt|claude|sonnet|opus|haiku|gemini|gemma|llama|qwen|mi[sx]tral|deepseek|grok|kimi|glm|codex|model|agent|prompt|variant|` +
		`(?:^|[\W_])(?:base(?:line)?|before|after|old|new|control|treatment|candidate|ours|small|medium|large|mini|[ov]\d+|[abc])(?:$|[\W_])`)
	otherFigure = regexp.MustCompile(`(?i)^(?:is|has|needs|uses)[\W_]|retr|error|calls|steps|turns|cost|token|time|flak|hard|easy|difficult`)
)

// isVerdictWord is true of such words as "pass", and not of "yes".
func isVerdictWord(cell string) bool {
	_, isScore := vocab.ParseScore(cell)
	return isPlainOutcome(cell) && !isScore && !vocab.IsYesOrNo(cell)
}

func cellsIn(rows []row, column int) (cells []string) {
	for _, r := range rows {
		if column < len(r.cells) && !vocab.Blank(r.cells[column]) {
			cells = append(cells, plain(strings.TrimSpace(r.cells[column])))
		}
	}
	return cells
}

// holdsMostly lets a column have a few other cells. They are then errors, and no reason to drop an agent.
func holdsMostly(rows []row, column int, matches func(cell string) bool) bool {
	cells := cellsIn(rows, column)
	others := slices.DeleteFunc(slices.Clone(cells), matches)
	return 2*len(others) < len(cells)
}

func holdsAny(rows []row, column int, values []string) bool {
	return slices.ContainsFunc(cellsIn(rows, column), func(cell string) bool { return slices.Contains(values, cell) })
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
	return fmt.Sprintf("a row for each task, with its name from %q and outcomes from %s", l.name(taskRole), text.List(names, "and"))
}
