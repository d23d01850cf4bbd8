package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// Recovery returns the sections on what recovery hides and what it costs.
func Recovery(r *engine.Result) []Section {
	return []Section{reported(r), recoveryCost(r), hops(r), rungs(r), spread(r), writes(r), passes(r), horizons(r)}
}

const noSuccess = "No task succeeds, so there is nothing to count."

func reported(r *engine.Result) Section {
	s := Section{ID: "reported", Title: Titled("True vs reported", r.Figures), Bars: true}
	for _, row := range []struct {
		label  string
		figure engine.Figure
		tone   Tone
	}{{"True", engine.Success, Good}, {"Reported", engine.ReportedSuccess, Muted}, {"No hop", engine.ZeroRecovery, Plain}} {
		e := r.Figures.Of(row.figure)
		s.addBar(e.Value, row.tone, row.label, WithMargin(row.figure, e))
	}
	if wrong := r.Figures.Of(engine.SilentWrong).Value; wrong > 0 {
		s.Note("Reported adds the %s silently wrong.", numfmt.Percent(wrong))
	} else {
		s.Note("None ends silently wrong.")
	}
	return s
}

func recoveryCost(r *engine.Result) Section {
	f, unit := r.Figures, r.Settings.Format(engine.Unit)
	s := Section{ID: "cost", Title: Titled("Cost of a success", f), Bars: true}
	extra := f.Of(engine.RecoveryCost)
	if math.IsNaN(extra.Value) {
		s.Note(noSuccess)
		return s
	}
	split := f.Recovery
	longest := max(f.IdealCost, split.Retry, split.Fallback, split.Replan, split.Restart, math.Abs(split.Economy), math.SmallestNonzeroFloat64)
	add := func(label string, cost float64, tone Tone) {
		const negligible = 1e-6 // of the largest part
		length, amount := math.Abs(cost)/longest, numfmt.Amount(cost)
		if length > 0 && length < negligible {
			amount = "≈0"
		}
		s.addBar(length, tone, label, amount)
	}
	add("Ideal path", f.IdealCost, Good)
	add("+ Retry", split.Retry, Warning)
	add("+ Fallback", split.Fallback, Warning)
	add("+ Replan", split.Replan, Warning)
	add("+ Restart", split.Restart, Warning)
	if split.Economy != 0 {
		add("+ Economy", split.Economy, Muted)
	}
	multiple := ""
	if f.IdealCost > 0 {
		multiple = fmt.Sprintf(": %s× the ideal", numfmt.Amount(f.Of(engine.CostMultiple).Value))
	}
	s.Note("Recovery adds %s %s%s.", WithMargin(engine.RecoveryCost, extra), unit, multiple)
	s.Note("With failed tasks, %s a success.", WithMargin(engine.CostPerSuccess, f.Of(engine.CostPerSuccess)))
	if total := f.Of(engine.TotalCost); r.Settings.Get(engine.LossWrong)+r.Settings.Get(engine.LossGivenUp) > 0 {
		s.Note("With losses, %s a task.", WithMargin(engine.TotalCost, total))
	}
	return s
}

const hopsTitle = "Hops that a success took"

func hopsLabel(f *engine.Figures, hops int) string {
	if hops == len(f.Hops)-1 {
		return fmt.Sprint(hops, "+")
	}
	return fmt.Sprint(hops)
}

func hops(r *engine.Result) Section {
	s := Section{ID: "hops", Title: Titled(hopsTitle, r.Figures)}
	for n, share := range r.Figures.Hops {
		s.Add(hopsLabel(r.Figures, n), numfmt.Percent(share))
	}
	if s.Empty() {
		s.Note(noSuccess)
	}
	return s
}

func rungs(r *engine.Result) Section {
	const per = 1000
	s := Section{ID: "rungs", Title: Titled("Rungs, per 1,000 tasks", r.Figures), Head: []string{"", "resolved", "tried"}, Bars: true}
	most := math.SmallestNonzeroFloat64
	for _, rung := range r.Figures.Rungs {
		most = max(most, rung.Resolved)
	}
	count := func(mean float64) string {
		switch {
		case mean*per >= 100:
			return numfmt.Count(int(math.Round(mean * per)))
		case mean > 0 && mean*per < 0.05:
			return "<0.1"
		}
		return numfmt.Fixed(mean*per, 1)
	}
	for _, rung := range r.Figures.Rungs {
		label := strings.ToUpper(rung.Kind.String()[:1]) + rung.Kind.String()[1:]
		if rung.Number > 0 {
			label += fmt.Sprint(" ", rung.Number)
		}
		s.addBar(rung.Resolved/most, Plain, label, count(rung.Resolved), count(rung.Tried))
	}
	if s.Empty() {
		s.Note("There are no retries, fallbacks or replans.")
	}
	return s
}

func spread(r *engine.Result) Section {
	f := r.Source(engine.AttemptsMedian)
	s := Section{ID: "spread", Title: Titled("Spread over tasks", f), Head: []string{"", "attempts", "cost", "seconds"}}
	add := func(label string, attempts, cost, seconds engine.Figure) {
		s.Add(label, numfmt.Short(f.Of(attempts).Value), numfmt.Short(f.Of(cost).Value), numfmt.Short(f.Of(seconds).Value))
	}
	add("Median", engine.AttemptsMedian, engine.CostMedian, engine.SecondsMedian)
	add("p95", engine.AttemptsP95, engine.CostP95, engine.SecondsP95)
	add("p99", engine.AttemptsP99, engine.CostP99, engine.SecondsP99)
	s.Add("Worst", numfmt.Short(r.Worst.Attempts), numfmt.Short(r.Worst.Cost), numfmt.Short(r.Worst.Seconds))
	s.Note("Worst is a bound from the settings.")
	return s
}

func writes(r *engine.Result) Section {
	f := r.Source(engine.Duplicates)
	s := Section{ID: "writes", Title: Titled("Side effects a task", f), Bars: true}
	add := func(label string, figure engine.Figure, tone Tone) {
		s.addBar(f.Of(figure).Value, tone, label, WithMargin(figure, f.Of(figure)))
	}
	if Writes(f) {
		add("Duplicates", engine.Duplicates, Bad)
		add("Orphaned", engine.OrphanedWrites, Bad)
		add("Undos", engine.Undos, Plain)
	}
	if r.Settings.Get(engine.RetryPool) != engine.Unset {
		made := retriesMade(f)
		counted := max(0, made-f.Of(engine.UncountedRetries).Value)
		s.addBar(made, Warning, "Retries made", numfmt.Amount(made))
		s.addBar(counted, Plain, "Retries counted", numfmt.Amount(numfmt.Tidy(1+counted)-1))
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

func passes(r *engine.Result) Section {
	s := Section{ID: "passes", Title: Titled(passesTitle, r.Figures), Head: []string{"k", "all succeed (pass^k)", "at least one does (pass@k)"}}
	for i, all := range r.Figures.PassAll {
		s.Add(fmt.Sprint(i+1), numfmt.Percent(all), numfmt.Percent(r.Figures.PassAny[i]))
	}
	return s
}

func horizons(r *engine.Result) Section {
	s := Section{ID: "horizons", Title: Titled("Longest chain that meets", r.Figures), Bars: true}
	for _, h := range r.Horizons {
		steps := numfmt.Plural(h.Steps, "step", "steps")
		switch {
		case h.OrMore && r.Settings.NamedSteps() != nil:
			steps = "all " + steps
		case h.OrMore:
			steps = numfmt.Count(h.Steps) + "+ steps"
		}
		if h.Low < h.High {
			steps += fmt.Sprintf(" (%d–%d)", h.Low, h.High)
		}
		s.addBar(float64(h.Steps)/float64(max(r.Horizons[0].Steps, h.Steps, 1)), Plain, numfmt.Fixed(h.Target*100, 0)+"% success", steps)
	}
	if s.Empty() {
		s.Note("Simulating…")
	}
	return s
}
