package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/internal/date"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/runs"
)

// row is the cells of one line.
type row struct {
	line  int
	cells []string
}

// builder turns the rows of one file into runs.
type builder struct {
	set    *runs.Set
	source string
	judge  vocab.Judge
	locale Locale
	*layout
	// usualStyle is that of such files' numbers, and the others those of this one's costs and times.
	usualStyle, style, timeStyle numparse.Style
	usualCurrency                string
	timeScale                    float64 // seconds for each 1 in the column of durations
	timeIsTotal, warnedOfTimes   bool
	dayOrder                     date.Order
	// warnsOfStart says that the column has dates, and that no bad cell in it has been reported yet.
	warnsOfStart bool
	// listsErrors is whether a run's errors come as a list, so that a blank is none and not unknown.
	listsErrors bool

	// growing says that more rows may be added after finish.
	growing bool

	labels         []labelColumn
	variants       map[runKey]variants
	warnedOfChange bool

	// latest holds the last run seen for each run id and trial, whatever its task. open holds the runs that were
	// displaced from it, by their whole key.
	latest map[string]*runs.Run
	open   map[runKey]*runs.Run
	order  []*runs.Run

	outcomes         memo[vocab.Grade]
	statuses, errors memo[bool]
}

func newBuilder(source string, set *runs.Set, options Options, usualStyle numparse.Style) builder {
	return builder{set: set, source: source, judge: options.Judge, locale: options.Locale, usualStyle: usualStyle}
}

// runKey tells the runs of a table apart.
type runKey struct {
	run, task, trial string
	variant          int
}

func (k runKey) ofAnyTask() string {
	return k.run + "\x00" + k.trial + "\x00" + strconv.Itoa(k.variant)
}

// lookahead is how many rows are seen before any is read, to learn the columns,
// the decimal mark and the form of the errors.
const lookahead = 2000

func (b *builder) detectFormats(rows []row) {
	b.listsErrors = slices.ContainsFunc(rows, func(r row) bool { return strings.HasPrefix(b.cell(r.cells, errorsRole), "[") })
	b.checkReviews(rows)
	b.learnAmounts(rows)
	b.findLabels()
}

func (b *builder) add(r row) error {
	c := &rowReader{builder: b, row: r}
	var err error
	switch {
	case b.ofAttempts():
		err = b.addAttempt(c)
	case b.agents != nil:
		err = b.addRunOfEachAgent(c)
	default:
		err = b.addRun(c)
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", r.line, err)
	}
	return nil
}

// leaveOut names a row that is not a run.
func (b *builder) leaveOut(r row, reason string) {
	b.set.LeaveOut(&runs.Run{Source: b.source, Name: "line " + strconv.Itoa(r.line)}, reason)
}

func (b *builder) addRun(c *rowReader) error {
	run := c.newRun(c.key())
	c.grade().GiveTo(run)
	c.addReview(run)
	if !b.has(outcomeRole) && !vocab.Blank(c.text(errorRole)) {
		run.Outcome = runs.Succeeded
		if vocab.IsError(c.text(errorRole)) {
			run.Outcome = runs.Failed
		}
	}
	if said := cmp.Or(c.label(messageRole), c.label(errorRole)); vocab.IsError(said) {
		run.Message = b.set.Message(said)
	}
	run.Tokens = c.tokens()
	run.Cost = c.cost()
	run.Zeros[runs.Money] = !vocab.Blank(c.text(costRole))
	run.Zeros[runs.Tokens] = !vocab.Blank(c.text(tokensRole))
	c.addTime(run)
	run.Steps = c.count(stepsRole)
	switch {
	case vocab.Blank(c.text(callsRole)):
	case c.countsErrors():
		c.readCounts(run)
	case b.has(errorsRole):
		b.set.Warn("%s: some rows count their calls but not their errors, so their calls are not used. "+
			"If they had none, write 0 under %q.", b.source, b.name(errorsRole))
	}
	if c.err == nil {
		b.set.Add(run)
	}
	return c.err
}

// readCounts takes each error as followed by a retry, unless the row counts
// its retries or its steps.
func (c *rowReader) readCounts(run *runs.Run) {
	run.Detail = runs.Counts
	run.CallCount = c.count(callsRole)
	run.Errors = c.errorCount()
	if run.Errors > run.CallCount {
		c.fail(errorsRole, fmt.Errorf("%d errors are more than the %d calls", run.Errors, run.CallCount))
	}
	switch {
	case !vocab.Blank(c.text(retriesRole)):
		run.Hops = c.count(retriesRole)
	case run.Steps > 0:
		run.Hops = min(run.Errors, max(run.CallCount-run.Steps, 0))
	default:
		run.Hops = run.Errors
	}
	run.Steps = cmp.Or(run.Steps, max(run.CallCount-run.Hops, 1))
}

func (b *builder) addAttempt(c *rowReader) error {
	key, grade, call := c.key(), c.grade(), c.call()
	outcome := grade.Outcome
	if key == (runKey{}) {
		return fmt.Errorf("the row names no run: its %q is empty", cmp.Or(b.name(runRole), b.name(taskRole)))
	}
	if c.err != nil {
		return c.err
	}
	isCall := call.Tool != 0 || call.Step != 0
	if !isCall && (call.Failed || call.Number != 0 || !b.has(toolRole) && outcome == runs.NoOutcome) {
		return fmt.Errorf("the row is an attempt, and its %q is empty", cmp.Or(b.name(stepRole), b.name(toolRole)))
	}
	key.variant = c.variant(key)
	run := b.runOf(c, key)
	c.addLabels(run)
	c.warnOfChange(run)
	if outcome != runs.NoOutcome && run.Outcome != runs.NoOutcome && outcome != run.Outcome {
		if column := c.changedColumn(run); column != "" {
			return fmt.Errorf("%s comes again with another %s and another outcome; if these are different agents, add --by %[2]s", run.Name, vocab.Quote(column))
		}
		return fmt.Errorf("%s has two outcomes in column %q; if that column is about the attempt, "+
			"add --column ok=COLUMN, and if these are two runs, --column run=COLUMN or --by COLUMN", run.Name, b.name(outcomeRole))
	}
	if outcome != runs.NoOutcome {
		grade.GiveTo(run)
	}
	c.addReview(run)
	run.Tokens += float64(call.Tokens)
	run.Cost += float64(call.Cost)
	call.Seconds = float32(min(c.addTime(run), math.MaxFloat32))
	// A row with neither step nor tool gives only an outcome, or the cost of a turn.
	if isCall {
		run.Calls = append(run.Calls, call)
	}
	return nil
}

// runOf finds or starts a row's run. A run need not name its task on every row.
func (b *builder) runOf(c *rowReader, key runKey) *runs.Run {
	if run := b.latest[key.ofAnyTask()]; run != nil && (key.task == run.Task || key.task == "") {
		return run
	}
	anyTask := key.ofAnyTask()
	run, before := b.open[key], b.latest[anyTask]
	switch {
	case run != nil:
	case before != nil && before.Task == "" && key.run != "":
		named := c.newRun(key)
		run = before
		before.Task = named.Task
		before.Name = named.Name
		before.ID = named.ID
	default:
		run = b.start(c.newRun(key))
	}
	if before != nil && before != run {
		b.open[runKey{strings.Clone(key.run), before.Task, strings.Clone(key.trial), key.variant}] = before // copies free the row
	}
	b.latest[anyTask] = run
	return run
}

func (b *builder) start(run *runs.Run) *runs.Run {
	if n := len(b.order); n == 0 {
		b.open = map[runKey]*runs.Run{}
		b.latest = map[string]*runs.Run{}
	} else {
		// The run before is most likely over, and will not need its spare room.
		b.order[n-1].Calls = slices.Clone(b.order[n-1].Calls)
	}
	b.order = append(b.order, run)
	return run
}

// finish adds the runs whose attempts were gathered.
func (b *builder) finish() {
	if !b.growing {
		b.latest, b.open = nil, nil
	}
	b.warnOfUnusedErrors()
	for _, run := range b.order {
		if b.growing {
			run = run.Copy()
		}
		run.Detail = runs.ToolCalls
		if b.has(stepRole) && !slices.ContainsFunc(run.Calls, func(c runs.Call) bool { return c.Step == 0 }) {
			run.Detail = runs.MarkedSteps
			b.restoreOrder(run.Calls)
		}
		if len(run.Calls) == 0 && b.has(stepRole) {
			run.Detail = runs.OutcomeOnly
		}
		b.set.Add(run)
	}
}

// warnOfUnusedErrors warns when a column such as "success" was preferred to one such as "errors". Either may be
// about the run and not the attempt.
func (b *builder) warnOfUnusedErrors() {
	column := b.free(errorsRole.names())
	if column > 0 && b.ofAttempts() && !b.has(errorRole) {
		b.set.Warn("%s: the column %q tells which attempts failed, and %s is not used. If that is about the attempt, add --column error=COLUMN.",
			b.source, b.name(okRole), vocab.Quote(b.header[column-1]))
	}
}

// restoreOrder undoes a sort of the sheet by another column, and makes attempt
// numbers start at 1. Rows stay as they are where an attempt number comes
// twice in a step, since their order is then all that tells a restart.
func (b *builder) restoreOrder(calls []runs.Call) {
	if !b.has(attemptRole) {
		return
	}
	if slices.ContainsFunc(calls, func(c runs.Call) bool { return c.Number == 0 }) {
		for i := range calls {
			calls[i].Number++
		}
	}
	place := make(map[uint32]float64, len(calls))
	seen := make(map[[2]uint32]bool, len(calls))
	inOrder, latest := true, 0.0
	for _, call := range calls {
		attempt := [2]uint32{call.Step, uint32(call.Number)}
		if seen[attempt] {
			return
		}
		seen[attempt] = true
		if _, known := place[call.Step]; !known {
			place[call.Step] = b.stepNumber(call.Step)
			inOrder = inOrder && place[call.Step] >= latest
			latest = place[call.Step]
		}
		inOrder = inOrder && (call.Number == 1 || seen[[2]uint32{call.Step, uint32(call.Number) - 1}])
	}
	if !inOrder {
		slices.SortStableFunc(calls, func(x, y runs.Call) int {
			return cmp.Or(cmp.Compare(place[x.Step], place[y.Step]), cmp.Compare(x.Step, y.Step), cmp.Compare(x.Number, y.Number))
		})
	}
}

// stepNumber returns a step's label as a number, or 0 if it is a name.
func (b *builder) stepNumber(label uint32) float64 {
	number, _ := strconv.ParseFloat(b.set.Text(runs.Name(label)), 64)
	return number
}
