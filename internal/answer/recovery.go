package answer

import (
	"fmt"
	"math"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/scenarios"
)

// Recovery is what recovery hides and what it costs, in a report and on the screen. There may be nothing observed.
func Recovery(observed *scenarios.Observed, r *engine.Result) doc.Section {
	f := r.Figures
	s := doc.Section{Heading: "What recovery hides and costs in the model", Lead: []string{RecoveryVerdict(f)}, IsDetail: true}
	s.Add(reportedTable(r), recoveryCostTable(r))
	if hops := hopsTable(r); f.Hops != nil {
		s.DrawOrAdd(HopsChart(f), strings.Join(append([]string{"The share of successes, by the recovery actions that they took."}, hops.Notes...), " "), hops)
	} else {
		s.Add(hops)
	}
	s.Add(rungsTable(r), spreadTable(r), writesTable(r))
	s.Blocks = append(s.Blocks, doc.Block{
		Table: passesTable(r), Chart: PassesChart(f, observed), Caption: "The share of tasks that succeed, by the number of trials, k.", ShowsBoth: true,
	})
	s.Add(horizonsTable(r))
	return s
}

// RecoveryVerdict says in two sentences what recovery hides, and what it costs.
func RecoveryVerdict(f *engine.Figures) string {
	share := func(figure engine.Figure) string { return Stated(f, figure) }
	verdict := fmt.Sprintf("%s of tasks report success, and %s are right.", share(engine.ReportedSuccess), share(engine.Success))
	if l := f.Load(); l != nil { // the cost of a success leaves out the refused calls, and all the tasks that a storm loses
		verdict += fmt.Sprintf(" A task sends %s calls against an ideal of %s.", share(engine.Calls), numfmt.Count(l.IdealCalls))
	} else if multiple := f.Of(engine.CostMultiple); f.IdealCost > 0 && !math.IsNaN(multiple.Value) {
		verdict += fmt.Sprintf(" A task that succeeds costs %s times the ideal.", Stated(f, engine.CostMultiple))
	}
	return verdict
}

// A Lead is a figure to show large.
type Lead struct {
	Digits string // its value alone
	Stated string // as surely as it is known, with its unit
	Of     string
}

// RecoveryLeads are success after recovery, what recovery adds to the cost of a success, and how often a task needs it.
func RecoveryLeads(r *engine.Result) []Lead {
	lead := func(figure engine.Figure, unit, of string) Lead {
		f := r.Source(figure)
		if math.IsNaN(f.Of(figure).Value) {
			return Lead{Stated: "no task succeeds", Of: of}
		}
		return Lead{figure.Format(f.Of(figure).Value), Stated(f, figure) + " " + unit, of}
	}
	unit := r.Settings.Format(engine.Unit)
	if r.Figures.Load() != nil && unit == engine.Defaults().Format(engine.Unit) {
		unit = "paid " + unit
	}
	return []Lead{
		lead(engine.Success, "succeed", "after recovery"),
		lead(engine.RecoveryCost, unit, "to recover, per success"),
		lead(engine.Recoveries, "recoveries", "per task"),
	}
}

// RecoveryFacts are the lesser figures, each as a label and a value, the most needed first.
func RecoveryFacts(r *engine.Result) []doc.Row {
	var facts doc.Table
	stated := func(figure engine.Figure) string { return Stated(r.Source(figure), figure) }
	if l := r.Figures.Load(); l != nil {
		facts.Add("calls sent", stated(engine.Calls)+" a task, ideal "+numfmt.Count(l.IdealCalls))
	}
	k := len(r.Figures.PassAll)
	all, atLeastOne := Passes(r.Figures, k)
	p95 := Roughly(r.Source(engine.AttemptsP95), engine.AttemptsP95) + " attempts"
	if seconds := r.Source(engine.SecondsP95); r.Settings.Timed() && seconds.Of(engine.SecondsP95) != seconds.Of(engine.AttemptsP95) {
		p95 += ", " + Roughly(seconds, engine.SecondsP95) + " s"
	}
	facts.Add("p95", p95)
	facts.Add(fmt.Sprint("pass^", k), all)
	facts.Add(fmt.Sprint("pass@", k), atLeastOne)
	facts.Add("reported done", stated(engine.ReportedSuccess))
	if r.Source(engine.Duplicates).Of(engine.Duplicates).Value > 0 {
		facts.Add("duplicate writes", stated(engine.Duplicates)+" a task")
	}

	return facts.Rows
}

func noSuccess(basis stats.Basis) string {
	if basis == stats.Simulated {
		return "No simulated task succeeds, so there is nothing to count."
	}
	return "No task succeeds, so there is nothing to count."
}

func reportedTable(r *engine.Result) doc.Table {
	s := doc.Table{ID: "reported", Title: Titled("True vs reported", r.Figures), Bars: true}
	shares := columnOf(engine.Success, r.Figures.Of(engine.Success), r.Figures.Of(engine.ReportedSuccess), r.Figures.Of(engine.ZeroRecovery))
	for _, row := range []struct {
		label  string
		figure engine.Figure
		tone   doc.Tone
	}{{"Really right", engine.Success, doc.Good}, {"Reported done", engine.ReportedSuccess, doc.Muted}, {"Used no recovery", engine.ZeroRecovery, doc.Plain}} {
		s.AddRow(r.Figures.Of(row.figure).Value, row.tone, row.label, shares.of(r.Figures, row.figure))
	}
	switch wrong := r.Figures.Of(engine.SilentWrong).Value; {
	case r.Figures.Uncertain():
		s.Note("The gap is %s silently wrong.", Stated(r.Figures, engine.SilentWrong))
	case wrong > 0:
		s.Note("The gap is %s silently wrong.", numfmt.Percent(wrong))
	default:
		s.Note("None ends silently wrong.")
	}
	if r.Figures.Exact() && r.Figures.Basis(engine.ZeroRecovery) == stats.Simulated {
		s.Note("The last row is simulated.")
	}
	return s
}

func recoveryCostTable(r *engine.Result) doc.Table {
	f, unit := r.Figures, r.Settings.Format(engine.Unit)
	s := doc.Table{ID: "cost", Title: titledBy("Cost of a success", f.Basis(engine.RecoveryCost)), Bars: true}
	extra := f.Of(engine.RecoveryCost)
	if math.IsNaN(extra.Value) {
		s.Note("%s", noSuccess(f.Basis(engine.RecoveryCost)))
		return s
	}
	split := f.Recovery
	longest := max(f.IdealCost, split.Retry, split.Fallback, split.Replan, split.Restart, math.Abs(split.Economy), math.SmallestNonzeroFloat64)
	amounts := numfmt.Amounts(longest)
	add := func(label string, cost float64, tone doc.Tone) {
		s.AddRow(math.Abs(cost)/longest, tone, label, amounts.Value(cost))
	}
	add("Ideal path", f.IdealCost, doc.Good)
	for i, cost := range []float64{split.Retry, split.Fallback, split.Replan, split.Restart} {
		if cost != 0 {
			add([...]string{"+ Retry", "+ Fallback", "+ Replan", "+ Restart"}[i], cost, doc.Plain)
		}
	}
	if split.Economy != 0 {
		add(economyLabel(r), split.Economy, doc.Muted)
	}
	noteNoRanges(&s, f)
	multiple := ""
	if f.IdealCost > 0 && !f.Uncertain() && f.Load() == nil {
		multiple = fmt.Sprintf(": %s× the ideal", numfmt.Amount(f.Of(engine.CostMultiple).Value))
	}
	s.Note("Recovery adds %s %s%s.", Stated(f, engine.RecoveryCost), unit, multiple)
	s.Note("With failed tasks, %s a success.", Stated(f, engine.CostPerSuccess))
	if r.Settings.Get(engine.LossWrong)+r.Settings.Get(engine.LossGivenUp) > 0 {
		s.Note("With losses, %s a task.", Stated(f, engine.TotalCost))
	}
	return s
}

// economyLabel is for what first attempts cost less than on the ideal path. Under load, one that is refused is not paid for.
func economyLabel(r *engine.Result) string {
	switch {
	case r.Figures.Load() == nil:
		return "+ Economy"
	case r.Settings.Get(engine.Budget) == engine.Unset:
		return "+ Refused"
	}
	return "+ Economy, refused"
}

const hopsTitle = "Recoveries in a success"

func hopsLabel(f *engine.Figures, hops int) string {
	if hops == len(f.Hops)-1 {
		return fmt.Sprint(hops, "+")
	}
	return fmt.Sprint(hops)
}

func hopsTable(r *engine.Result) doc.Table {
	s := doc.Table{ID: "hops", Title: titledBy(hopsTitle, r.Figures.HopsBasis())}
	shares := numfmt.Parts(r.Figures.Hops...)
	for n, share := range r.Figures.Hops {
		s.Add(hopsLabel(r.Figures, n), shares.Value(share))
	}
	noteNoRanges(&s, r.Figures)
	if s.Empty() {
		s.Note("%s", noSuccess(r.Figures.HopsBasis()))
	}
	return s
}

func rungsTable(r *engine.Result) doc.Table {
	const per = 1000
	s := doc.Table{ID: "rungs", Title: titledBy("Actions in 1,000 tasks", r.Figures.Basis(engine.RecoveryCost)), Head: []string{"", "worked", "tried"}, Bars: true}
	most := math.SmallestNonzeroFloat64
	for _, rung := range r.Figures.Rungs {
		most = max(most, rung.Resolved)
	}
	counts := numfmt.Counts(each(r.Figures.Rungs, func(rung engine.Rung) float64 { return rung.Tried * per })...)
	for _, rung := range r.Figures.Rungs {
		label := strings.ToUpper(rung.Kind.String()[:1]) + rung.Kind.String()[1:]
		if rung.Number > 0 {
			label += fmt.Sprint(" ", rung.Number)
		}
		s.AddRow(rung.Resolved/most, doc.Plain, label, counts.Value(rung.Resolved*per), counts.Value(rung.Tried*per))
	}
	noteNoRanges(&s, r.Figures)
	if s.Empty() {
		s.Note("There are no retries, fallbacks or replans.")
	}
	s.Note("With restarts, %s recoveries a task.", Stated(r.Source(engine.Recoveries), engine.Recoveries))
	return s
}

func spreadTable(r *engine.Result) doc.Table {
	f := r.Source(engine.AttemptsMedian)
	s := doc.Table{ID: "spread", Title: titledBy("Spread over tasks", stats.Simulated), Head: []string{"", "attempts", "cost"}}
	for _, label := range []string{"Median", "p95", "p99", "Worst"} {
		s.Add(label)
	}
	addColumn := func(median, p95, p99 engine.Figure, worst float64) {
		values := []float64{f.Of(median).Value, f.Of(p95).Value, f.Of(p99).Value, worst}
		measures := numfmt.Measures(values...)
		if worst >= 1000 { // the bound would take the decimals from the rest
			measures = numfmt.Measures(values[:3]...)
		}
		for i, figure := range []engine.Figure{median, p95, p99} {
			cell := measures.Value(values[i])
			if e := f.Range(figure); f.Uncertain() {
				cell += numfmt.Bracketed(e.Low, e.High, measures.Value)
			}
			s.Rows[i].Cells = append(s.Rows[i].Cells, cell)
		}
		bound := "none"
		if !math.IsInf(worst, 1) {
			bound = measures.Value(worst)
		}
		s.Rows[3].Cells = append(s.Rows[3].Cells, bound)
	}
	addColumn(engine.AttemptsMedian, engine.AttemptsP95, engine.AttemptsP99, r.Worst.Attempts)
	addColumn(engine.CostMedian, engine.CostP95, engine.CostP99, r.Worst.Cost)
	if r.Settings.Timed() {
		s.Head = append(s.Head, "seconds")
		addColumn(engine.SecondsMedian, engine.SecondsP95, engine.SecondsP99, r.Worst.Seconds)
	}
	if f.Uncertain() {
		s.Note("Worst is a bound from the sliders' values.")
	} else {
		s.Note("Worst is a bound from the settings.")
	}
	queue := ""
	if r.Figures.Load() != nil {
		queue = ", and waits in a queue,"
	}
	if math.IsInf(r.Worst.Seconds, 1) {
		s.Note("Times that vary%s have none, but for a deadline.", queue)
	}
	return s
}

func writesTable(r *engine.Result) doc.Table {
	f := r.Source(engine.Duplicates)
	s := doc.Table{ID: "writes", Title: titledBy("Side effects a task", stats.Simulated), Bars: true}
	amounts := columnOf(engine.Duplicates, f.Of(engine.Duplicates), f.Of(engine.OrphanedWrites), f.Of(engine.Undos))
	add := func(label string, figure engine.Figure, tone doc.Tone) {
		s.AddRow(f.Of(figure).Value, tone, label, amounts.of(f, figure))
	}
	if Writes(f) {
		add("Duplicates", engine.Duplicates, doc.Bad)
		add("Orphaned", engine.OrphanedWrites, doc.Bad)
		add("Undos", engine.Undos, doc.Plain)
	}
	if r.Settings.Get(engine.RetryPool) != engine.Unset {
		made := retriesMade(f)
		counted := max(0, made-f.Of(engine.UncountedRetries).Value)
		s.AddRow(made, doc.Warning, "Retries made", amounts.Value(made))
		s.AddRow(counted, doc.Plain, "Retries counted", amounts.Value(counted))
	}
	longest := math.SmallestNonzeroFloat64
	for _, row := range s.Rows {
		longest = max(longest, row.Bar)
	}
	for i := range s.Rows {
		s.Rows[i].Bar /= longest
	}
	return s
}

// Writes reports whether any step writes.
func Writes(f *engine.Figures) bool {
	for _, step := range f.Steps {
		if step.Write != "" {
			return true
		}
	}
	return false
}

func retriesMade(f *engine.Figures) (made float64) {
	for _, rung := range f.Rungs {
		if rung.Kind == engine.Retry {
			made += rung.Tried
		}
	}
	return made
}

const passesTitle = "The same task, k times"

func passesTable(r *engine.Result) doc.Table {
	s := doc.Table{ID: "passes", Title: Titled(passesTitle, r.Figures), Head: []string{"k", "all succeed (pass^k)", "at least one does (pass@k)"}}
	all, atLeastOne := numfmt.Shares(r.Figures.PassAll...), numfmt.Shares(r.Figures.PassAny...)
	for i := range r.Figures.PassAll {
		allOf, anyOf := r.Figures.PassAllRange(i+1), r.Figures.PassAnyRange(i+1)
		s.Add(fmt.Sprint(i+1), column{Column: all}.estimate(allOf), column{Column: atLeastOne}.estimate(anyOf))
	}
	return s
}

// Passes writes pass^k and pass@k, with their ranges if they have any.
func Passes(f *engine.Figures, k int) (all, atLeastOne string) {
	allOf, anyOf := f.PassAllRange(k), f.PassAnyRange(k)
	return Format(engine.Success, allOf), Format(engine.Success, anyOf)
}

func horizonsTable(r *engine.Result) doc.Table {
	s := doc.Table{ID: "horizons", Title: Titled("Longest chain that meets", r.Figures), Bars: true}
	for _, h := range r.Horizons {
		steps := numfmt.Plural(h.Steps, "step", "steps")
		switch {
		case h.OrMore && r.Settings.NamedSteps() != nil:
			steps = "all " + steps
		case h.OrMore:
			steps = numfmt.Count(h.Steps) + "+ steps"
		}
		switch {
		case r.Figures.Uncertain() && !r.Banded():
			steps += " (" + numfmt.Pending + ")"
		case h.Low < h.High:
			steps += fmt.Sprintf(" (%d–%d)", h.Low, h.High)
		}
		s.AddRow(float64(h.Steps)/float64(max(r.Horizons[0].Steps, h.Steps, 1)), doc.Plain, numfmt.Fixed(h.Target*100, 0)+"% success", steps)
	}
	if s.Empty() {
		s.Note("Simulating…")
	}
	return s
}
