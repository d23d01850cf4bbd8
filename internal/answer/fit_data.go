package answer

import (
	"strconv"
	"time"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

type fitJSON struct {
	Format      int                          `json:"format"`
	Name        string                       `json:"name,omitempty"`
	Sources     []runs.Source                `json:"sources"`
	Observed    *analysis.Figures            `json:"observed"`
	Estimates   map[string]fittedSettingJSON `json:"estimates"`
	TimeSpreads []fit.ToolSpread             `json:"time_spreads,omitempty"`
	Checks      []fit.Check                  `json:"checks"`
	Warnings    []string                     `json:"warnings"`
}

type fittedSettingJSON struct {
	Value  *float64   `json:"value"` // null where it is left unset
	Low    *float64   `json:"low"`
	High   *float64   `json:"high"`
	Basis  fit.Source `json:"basis"`
	Pinned bool       `json:"pinned"`
	Note   string     `json:"note"`
}

func ifSet(value float64) *float64 {
	if value == engine.Unset {
		return nil
	}
	return &value
}

func dataOfSets(results []*fit.Result) doc.JSON {
	return doc.Encode(struct {
		Format int       `json:"format"`
		Sets   []fitJSON `json:"sets"`
	}{1, each(results, newFitJSON)})
}

func newFitJSON(r *fit.Result) fitJSON {
	d := fitJSON{
		Format: 1, Name: r.Name, Sources: r.Sources, Observed: r.Observed, Estimates: map[string]fittedSettingJSON{},
		Checks: append([]fit.Check{}, r.Checks...), Warnings: r.Warnings(), TimeSpreads: r.TimeSpreads,
	}
	for _, e := range r.Estimates {
		d.Estimates[e.Key.String()] = fittedSettingJSON{
			Value: ifSet(e.Value), Low: ifSet(e.Low), High: ifSet(e.High), Basis: e.Source, Pinned: e.Pinned, Note: e.Note,
		}
	}
	return d
}

// fitRow is one figure. Cells that do not apply are empty.
type fitRow struct {
	group, name, value, low, high, count, of, predicted, note string
}

type fitSheet struct{ rows []fitRow }

func fitNumber(x float64) string {
	if x == engine.Unset {
		return ""
	}
	return numfmt.Plain(numfmt.Tidy(x))
}

// add appends r with a value and its interval, if there is one.
func (s *fitSheet) add(r fitRow, i *stats.Estimate) {
	if i != nil {
		r.value = fitNumber(i.Value)
		r.low = fitNumber(i.Low)
		r.high = fitNumber(i.High)
		s.rows = append(s.rows, r)
	}
}

func countedRow(group, name string, count, of int) fitRow {
	return fitRow{group: group, name: name, count: strconv.Itoa(count), of: strconv.Itoa(of)}
}

// sheetOfSets adds a column for the name of each set.
func sheetOfSets(results []*fit.Result) (all doc.Sheet) {
	for _, r := range results {
		records := sheetOfFit(r)
		if all == nil {
			all = append(all, append(records[0], "set"))
		}
		for _, record := range records[1:] {
			all = append(all, append(record, text.Cell(r.Name)))
		}
	}
	return all
}

// sheetOfFit has a row for each figure, and for each run that has a gap.
func sheetOfFit(r *fit.Result) doc.Sheet {
	s := &fitSheet{rows: []fitRow{{"group", "name", "value", "low", "high", "count", "of", "predicted", "note"}}}
	s.addTotals(r.Observed)
	s.addTables(r.Observed)
	s.addFindings(r.Observed)
	for _, e := range r.Estimates {
		s.add(fitRow{group: "estimate", name: e.Key.String(), note: sourceOf(e)}, &e.Estimate)
	}
	for _, t := range r.TimeSpreads {
		s.add(fitRow{group: "time_spread", name: t.Name}, &t.Estimate)
	}
	for _, c := range r.Checks {
		s.add(fitRow{group: "check", name: c.Name, predicted: fitNumber(c.Predicted), note: fitInWords(c)}, &c.Observed)
	}
	for _, left := range r.Observed.LeftOut {
		s.rows = append(s.rows, fitRow{group: "left_out", name: left.Run, note: left.Reason})
	}
	for _, name := range r.Observed.NoOutcome {
		s.rows = append(s.rows, fitRow{group: "no_outcome", name: name})
	}
	var records [][]string
	for _, r := range s.rows {
		records = append(records, []string{r.group, text.Cell(r.name), r.value, r.low, r.high, r.count, r.of, r.predicted, text.Cell(r.note)})
	}
	return records
}

func (s *fitSheet) addTotals(o *analysis.Figures) {
	const group = "observed"
	s.rows = append(s.rows,
		fitRow{group: group, name: "runs", value: strconv.Itoa(o.Runs)},
		fitRow{group: group, name: "represented_runs", value: fitNumber(o.RepresentedRuns)},
		fitRow{group: group, name: "tasks", value: strconv.Itoa(o.Tasks)})
	s.add(countedRow(group, "success", o.Successes, o.RunsWithOutcome), o.Success)
	s.add(countedRow(group, "tool_error_rate", o.ToolErrors, o.ToolCalls), o.ErrorRate)
	s.add(fitRow{group: group, name: "silent_wrong"}, o.SilentWrong)
	s.add(fitRow{group: group, name: "given_up"}, o.GivenUp)
	s.add(fitRow{group: group, name: "zero_recovery"}, o.ZeroRecovery)
	s.add(fitRow{group: group, name: "steps"}, o.Steps)
	s.add(fitRow{group: group, name: "attempts"}, o.Attempts)
	if o.Score != nil {
		s.add(fitRow{group: group, name: "score"}, o.Score)
	}
	if r := o.Review; r != nil {
		s.add(countedRow("review", "recall", r.WrongFlagged, r.Wrong), r.Recall)
		s.add(countedRow("review", "false_alarm", r.RightFlagged, r.Right), r.FalseAlarm)
	}
	s.addUsed("cost", o.Cost)
	s.addUsed("tokens", o.Tokens)
	s.addUsed("seconds", o.Seconds)
	s.addRecovery("recovery_per_run", o.RecoveryPerRun)
	s.addRecovery("recovery_per_success", o.RecoveryPerSuccess)
}

func (s *fitSheet) addUsed(name string, used *analysis.Used) {
	if used != nil {
		s.add(fitRow{group: "observed", name: name, count: strconv.Itoa(used.Runs), note: used.Unit}, used.Mean)
	}
}

func (s *fitSheet) addRecovery(group string, spent analysis.Recovery) {
	s.add(fitRow{group: group, name: "calls"}, spent.Calls)
	s.add(fitRow{group: group, name: "tokens"}, spent.Tokens)
	s.add(fitRow{group: group, name: "cost"}, spent.Cost)
}

func (s *fitSheet) addTables(o *analysis.Figures) {
	for _, t := range o.Tools {
		s.add(countedRow("tool_error_rate", t.Name, t.Errors, t.Calls), t.ErrorRate)
	}
	for _, r := range o.Retries {
		s.add(countedRow("retry_worked", strconv.Itoa(r.Number), r.Worked, r.Tried), r.Rate)
	}
	for hops, share := range o.HopsIntervals {
		s.add(fitRow{group: "hops", name: strconv.Itoa(hops)}, share)
	}
	for _, p := range o.Passes {
		k, tasks := strconv.Itoa(p.K), strconv.Itoa(p.Tasks)
		s.add(fitRow{group: "pass_all", name: k, of: tasks, predicted: fitNumber(p.IndependentAll)}, p.All)
		s.add(fitRow{group: "pass_any", name: k, of: tasks, predicted: fitNumber(p.IndependentAny)}, p.Any)
	}
}

func (s *fitSheet) addShifts(kind string, shifts []analysis.Shift) {
	for _, shift := range shifts {
		at := shift.At.Format(time.RFC3339Nano)
		s.rows = append(s.rows,
			fitRow{group: "before_" + kind, name: shift.Figure, value: fitNumber(shift.Before), count: strconv.Itoa(shift.RunsBefore), note: at},
			fitRow{group: "after_" + kind, name: shift.Figure, value: fitNumber(shift.After), count: strconv.Itoa(shift.RunsAfter), note: at})
	}
}

func (s *fitSheet) addFindings(o *analysis.Figures) {
	if b := o.SuccessBounds; b != nil {
		s.rows = append(s.rows, fitRow{group: "observed", name: "success_bounds", low: fitNumber(b[0]), high: fitNumber(b[1])})
	}
	s.addShifts("shift", o.Shifts)
	s.addShifts("mix_change", o.MixChanges)
	for _, g := range o.Errors {
		r := countedRow("error", g.Tool, g.FailedRuns, g.Runs)
		r.value = strconv.Itoa(g.Count)
		r.note = g.Pattern
		s.rows = append(s.rows, r)
	}
	for _, t := range o.Tools {
		s.add(countedRow("tool_success", t.Name, t.Successes, t.Successes+t.FailedRuns), t.Success)
	}
	for i, names := range [][]string{o.TaskNames.Never, o.TaskNames.Sometimes, o.TaskNames.Always} {
		for _, name := range names {
			s.rows = append(s.rows, fitRow{group: [...]string{"task_never", "task_sometimes", "task_always"}[i], name: name})
		}
	}
	if l := o.Loops; l.Repeats > 0 {
		s.rows = append(s.rows, countedRow("loops", "failed_again", l.FailedAgain, l.Repeats))
	}
	for _, caps := range o.AllCaps() {
		for _, c := range caps.Limits {
			r := countedRow("cap_on_"+caps.On, fitNumber(c.Limit), c.Successes, caps.None().Successes)
			r.value = fitNumber(c.Spent)
			r.note = caps.Unit
			s.rows = append(s.rows, r)
		}
	}
}
