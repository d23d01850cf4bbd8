package table

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/runs"
)

// Metadata reads the keys beside a run's messages, such as its task and outcome, as the columns of a row.
type Metadata struct {
	source   string
	set      *runs.Set
	options  Options
	builders map[string]*builder // by their keys
}

// NewMetadata returns a Metadata for the records of one file.
func NewMetadata(source string, set *runs.Set, options Options) *Metadata {
	return &Metadata{source: source, set: set, options: options, builders: map[string]*builder{}}
}

// Run makes a run, with no calls yet, from a record's flattened keys. It says which key gave the outcome.
func (m *Metadata) Run(line int, keys lazyjson.Object) (run *runs.Run, outcomeKey string, err error) {
	keys = slices.DeleteFunc(keys, m.misleads)
	b := m.builderOf(keys)
	cells := make([]string, len(keys))
	for _, column := range b.column {
		if column > 0 {
			cells[column-1] = keys[column-1].Value.Text()
		}
	}
	for _, label := range b.labels {
		cells[label.index] = keys[label.index].Value.Text()
	}
	c := &rowReader{builder: b, row: row{line: line, cells: cells}}
	named := c.key()
	const longestName = 100
	if len(named.task) > longestName { // it is the task's text
		named.task = runs.InputTask + lazyjson.Digest(named.task)
	}
	run = c.newRun(named)
	c.grade().GiveTo(run)
	run.Review = vocab.Review(c.text(reviewRole))
	err = c.err // an amount that is none is not worth a refusal
	run.Tokens = c.tokens()
	run.Cost = c.cost()
	c.addTime(run)
	return run, b.name(outcomeRole), err
}

// misleads is true of a key that, beside messages, more often holds an answer or a request's status than an outcome.
func (m *Metadata) misleads(member lazyjson.Member) bool {
	name := strings.ToLower(member.Name)
	if name != "status" && name != "result" && name != "ok" || key(m.options.Columns.names[outcomeRole]) == name {
		return false
	}
	word := vocab.Fold(member.Value.Text())
	if name == "status" {
		if slices.Contains(verdicts, word) && !m.options.Columns.given[outcomeRole] {
			m.set.Warn("A %q beside messages is not taken for the run's outcome. If it is that, add --column outcome=status.", name)
		}
		return true
	}
	return !slices.Contains(verdicts, word)
}

var verdicts = strings.Fields("true false pass passed fail failed success failure correct incorrect")

func (m *Metadata) builderOf(keys lazyjson.Object) *builder {
	const mostLayouts = 100
	header := make([]string, len(keys))
	for i, member := range keys {
		header[i] = member.Name
	}
	signature := strings.Join(header, "\x00")
	b := m.builders[signature]
	if b == nil {
		b = new(newBuilder(m.source, m.set, m.options, numparse.DecimalPoint))
		b.layout = metadataLayout(header, m.options.Columns)
		b.learnAmounts(nil)
		b.findLabels()
	}
	if len(m.builders) < mostLayouts {
		m.builders[signature] = b
	}
	return b
}

// nestedNames are where harnesses put what a table would have at the top.
var nestedNames = [roleCount]string{
	taskRole:    "metadata.task_id metadata.instance_id metadata.task_name info.task_id responses_create_params.metadata.instance_id _ng_task_index example_id id",
	trialRole:   "_ng_rollout_index",
	outcomeRole: "report.resolved test_result.report.resolved test_result.resolved metadata.reward metadata.success info.reward result.passed result.success",
}

// metadataLayout does not fail if a column that the user has named is missing: it may be meant for another file.
func metadataLayout(header []string, given Columns) *layout {
	l := layoutOf(header)
	for _, r := range []role{runRole, taskRole, trialRole, outcomeRole, tokensRole, inputRole, outputRole, costRole, currencyRole, secondsRole, startRole, reviewRole} {
		names := append(given.namesFor(r), strings.Fields(nestedNames[r])...)
		if given.given[r] {
			names = strings.Fields(key(given.names[r]))
		}
		l.column[r] = l.free(names)
	}
	if !l.has(runRole) && !given.given[runRole] {
		l.column[runRole] = l.free([]string{"id"})
	}
	return l
}
