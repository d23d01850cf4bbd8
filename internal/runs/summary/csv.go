package summary

import (
	"encoding/csv"
	"io"
	"strconv"
	"time"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// row is one figure. Cells that do not apply are empty.
type row struct {
	group, name, value, low, high, count, of, predicted, note string
}

type sheet struct{ rows []row }

func number(x float64) string {
	if x == engine.Unset {
		return ""
	}
	return numfmt.Plain(numfmt.Tidy(x))
}

// add appends r with a value and its interval, if there is one.
func (s *sheet) add(r row, i *stats.Estimate) {
	if i != nil {
		r.value = number(i.Value)
		r.low = number(i.Low)
		r.high = number(i.High)
		s.rows = append(s.rows, r)
	}
}

func counted(group, name string, count, of int) row {
	return row{group: group, name: name, count: strconv.Itoa(count), of: strconv.Itoa(of)}
}

// writeCSV prints a row for each figure, and for each run that has a gap.
func writeCSV(w io.Writer, r *fit.Result) error { return csv.NewWriter(w).WriteAll(recordsOf(r)) }

// writeSetsCSV adds a column for the name of each set.
func writeSetsCSV(w io.Writer, results []*fit.Result) error {
	var all [][]string
	for _, r := range results {
		records := recordsOf(r)
		if all == nil {
			all = append(all, append(records[0], "set"))
		}
		for _, record := range records[1:] {
			all = append(all, append(record, text.Cell(r.Name)))
		}
	}
	return csv.NewWriter(w).WriteAll(all)
}

func recordsOf(r *fit.Result) [][]string {
	s := &sheet{rows: []row{{"group", "name", "value", "low", "high", "count", "of", "predicted", "note"}}}
	s.addTotals(r.Observed)
	s.addTables(r.Observed)
	s.addFindings(r.Observed)
	for _, e := range r.Estimates {
		s.add(row{group: "estimate", name: e.Key.String(), note: basisOf(e)}, &e.Estimate)
	}
	for _, t := range r.TimeSpreads {
		s.add(row{group: "time_spread", name: t.Name}, &t.Estimate)
	}
	for _, c := range r.Checks {
		s.add(row{group: "check", name: c.Name, predicted: number(c.Predicted), note: fitInWords(c)}, &c.Observed)
	}
	for _, left := range r.Observed.LeftOut {
		s.rows = append(s.rows, row{group: "left_out", name: left.Run, note: left.Reason})
	}
	for _, name := range r.Observed.NoOutcome {
		s.rows = append(s.rows, row{group: "no_outcome", name: name})
	}
	var records [][]string
	for _, r := range s.rows {
		records = append(records, []string{r.group, text.Cell(r.name), r.value, r.low, r.high, r.count, r.of, r.predicted, text.Cell(r.note)})
	}
	return records
}

func (s *sheet) addTotals(o *analysis.Figures) {
	const group = "observed"
	s.rows = append(s.rows,
		row{group: group, name: "runs", value: strconv.Itoa(o.Runs)},
		row{group: group, name: "represented_runs", value: number(o.RepresentedRuns)},
		row{group: group, name: "tasks", value: strconv.Itoa(o.Tasks)})
	s.add(counted(group, "success", o.Successes, o.RunsWithOutcome), o.Success)
	s.add(counted(group, "tool_error_rate", o.ToolErrors, o.ToolCalls), o.ErrorRate)
	s.add(row{group: group, name: "silent_wrong"}, o.SilentWrong)
	s.add(row{group: group, name: "given_up"}, o.GivenUp)
	s.add(row{group: group, name: "zero_recovery"}, o.ZeroRecovery)
	s.add(row{group: group, name: "steps"}, o.Steps)
	s.add(row{group: group, name: "attempts"}, o.Attempts)
	if o.Score != nil {
		s.add(row{group: group, name: "score"}, o.Score)
	}
	s.addUsed("cost", o.Cost)
	s.addUsed("tokens", o.Tokens)
	s.addUsed("seconds", o.Seconds)
	s.addRecovery("recovery_per_run", o.RecoveryPerRun)
	s.addRecovery("recovery_per_success", o.RecoveryPerSuccess)
}

func (s *sheet) addUsed(name string, used *analysis.Used) {
	if used != nil {
		s.add(row{group: "observed", name: name, count: strconv.Itoa(used.Runs), note: used.Unit}, used.Mean)
	}
}

func (s *sheet) addRecovery(group string, spent analysis.Recovery) {
	s.add(row{group: group, name: "calls"}, spent.Calls)
	s.add(row{group: group, name: "tokens"}, spent.Tokens)
	s.add(row{group: group, name: "cost"}, spent.Cost)
}

func (s *sheet) addTables(o *analysis.Figures) {
	for _, t := range o.Tools {
		s.add(counted("tool_error_rate", t.Name, t.Errors, t.Calls), t.ErrorRate)
	}
	for _, r := range o.Retries {
		s.add(counted("retry_worked", strconv.Itoa(r.Number), r.Worked, r.Tried), r.Rate)
	}
	for hops, share := range o.HopsIntervals {
		s.add(row{group: "hops", name: strconv.Itoa(hops)}, share)
	}
	for _, p := range o.Passes {
		k, tasks := strconv.Itoa(p.K), strconv.Itoa(p.Tasks)
		s.add(row{group: "pass_all", name: k, of: tasks, predicted: number(p.IndependentAll)}, p.All)
		s.add(row{group: "pass_any", name: k, of: tasks, predicted: number(p.IndependentAny)}, p.Any)
	}
}

func (s *sheet) addShifts(kind string, shifts []analysis.Shift) {
	for _, shift := range shifts {
		at := shift.At.Format(time.RFC3339Nano)
		s.rows = append(s.rows,
			row{group: "before_" + kind, name: shift.Figure, value: number(shift.Before), count: strconv.Itoa(shift.RunsBefore), note: at},
			row{group: "after_" + kind, name: shift.Figure, value: number(shift.After), count: strconv.Itoa(shift.RunsAfter), note: at})
	}
}

func (s *sheet) addFindings(o *analysis.Figures) {
	if b := o.SuccessBounds; b != nil {
		s.rows = append(s.rows, row{group: "observed", name: "success_bounds", low: number(b[0]), high: number(b[1])})
	}
	s.addShifts("shift", o.Shifts)
	s.addShifts("mix_change", o.MixChanges)
	for _, g := range o.Errors {
		r := counted("error", g.Tool, g.FailedRuns, g.Runs)
		r.value = strconv.Itoa(g.Count)
		r.note = g.Pattern
		s.rows = append(s.rows, r)
	}
	for _, t := range o.Tools {
		s.add(counted("tool_success", t.Name, t.Successes, t.Successes+t.FailedRuns), t.Success)
	}
	for i, names := range [][]string{o.TaskNames.Never, o.TaskNames.Sometimes, o.TaskNames.Always} {
		for _, name := range names {
			s.rows = append(s.rows, row{group: [...]string{"task_never", "task_sometimes", "task_always"}[i], name: name})
		}
	}
	if l := o.Loops; l.Repeats > 0 {
		s.rows = append(s.rows, counted("loops", "failed_again", l.FailedAgain, l.Repeats))
	}
	for _, caps := range o.AllCaps() {
		for _, c := range caps.Limits {
			r := counted("cap_on_"+caps.On, number(c.Limit), c.Successes, caps.None().Successes)
			r.value = number(c.Spent)
			r.note = caps.Unit
			s.rows = append(s.rows, r)
		}
	}
}
