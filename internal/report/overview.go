package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/scenarios"
)

// Run returns all that the dashboard shows of a result.
func Run(sc scenarios.Scenario, r *engine.Result) []Section {
	sections := []Section{settings(sc, r.Settings), outcome(r), Observed(sc.Observed, r), Objectives(r), Lengths(r, 8, ""), steps(r)}
	sections = append(sections, Recovery(r)...)
	if len(r.Baselines) > 0 {
		sections = append(sections, WithBaselines(r).Sections()...)
	}
	return append(sections, trace(r))
}

// Margin writes half the width of a 95% interval, or "" for an exact figure.
func Margin(figure engine.Figure, e engine.Estimate) string {
	margin := (e.High - e.Low) / 2
	switch {
	case e.Low == e.High || math.IsNaN(e.Value):
		return ""
	case math.IsInf(margin, 0):
		return "±?"
	case !figure.IsShare():
		return "±" + rounded(margin, 2)
	case margin < 0.001:
		return "±" + rounded(margin*100, 1)
	}
	return "±" + numfmt.Fixed(margin*100, 1)
}

// rounded keeps that many significant digits of a small number.
func rounded(x float64, digits int) string {
	if x >= 10 {
		return numfmt.Short(math.Round(x))
	}
	return numfmt.Fixed(x, min(6, digits-1-int(math.Floor(math.Log10(x)))))
}

// WithMargin writes a figure, and its margin if it is simulated.
func WithMargin(figure engine.Figure, e engine.Estimate) string {
	return strings.TrimSpace(figure.Format(e.Value) + " " + Margin(figure, e))
}

// Titled marks the title of a section whose figures are simulated.
func Titled(title string, f *engine.Figures) string {
	if f.Exact() {
		return title
	}
	return title + " (simulated)"
}

func settings(sc scenarios.Scenario, s engine.Settings) Section {
	section := Section{Title: sc.Name}
	if sc.Description != "" {
		section.Title += ": " + sc.Description
	}
	var shown []string
	for _, k := range engine.Keys() {
		if k.Info().Core || s.Format(k) != engine.Defaults().Format(k) {
			shown = append(shown, k.String()+"="+strings.TrimSuffix(s.Format(k), " s"))
		}
	}
	section.Note("%s", strings.Join(shown, "  "))
	return section
}

func outcome(r *engine.Result) Section {
	s := Section{ID: "outcome", Title: "Outcome", Head: []string{"", "exact", "simulated", "tasks"}}
	if !r.Figures.Exact() {
		s.Head[1] = "estimated"
	}
	counts := []int{r.Simulated.Succeeded, r.Simulated.SilentlyWrong, r.Simulated.GaveUp}
	for i, f := range []engine.Figure{engine.Success, engine.SilentWrong, engine.GivenUp, engine.Attempts, engine.Cost, engine.Seconds} {
		cells := []string{f.Title(), WithMargin(f, r.Figures.Of(f)), WithMargin(f, r.Simulated.Of(f))}
		if i < len(counts) {
			cells = append(cells, numfmt.Count(counts[i]))
		}
		s.Add(cells...)
	}
	s.Add(engine.NoRecovery.Title(), numfmt.Percent(r.Figures.Of(engine.NoRecovery).Value))
	s.Note("%s", r.Limit)
	if !r.Figures.Exact() {
		s.Note("A limit ties the steps together, so there is no closed form: the estimate simulates %s tasks.", numfmt.Count(r.Figures.Tasks))
	}
	s.Note("± is the 95%% interval, in points for a share. Attempts, cost (%s) and seconds are means.", r.Settings.Format(engine.Unit))
	return s
}

// Observed puts the figures of recorded runs beside the model's.
func Observed(o *scenarios.Observed, r *engine.Result) Section {
	if o == nil {
		return Section{}
	}
	s := Section{ID: "observed", Title: "Observed in " + numfmt.Plural(o.Runs, "run", "runs"), Head: []string{"", "observed", "model"}}
	for _, f := range engine.AllFigures() {
		if value, ok := o.Figures[f]; ok {
			s.Add(f.Title(), f.Format(value), WithMargin(f, r.Source(f).Of(f)))
		}
	}
	for k := 1; k < min(len(o.PassAll), len(r.Figures.PassAll)); k++ {
		s.Add(fmt.Sprintf("pass^%d", k+1), numfmt.Percent(o.PassAll[k]), numfmt.Percent(r.Figures.PassAll[k]))
	}
	return s
}

// Objectives lists each objective that is set, with its verdict.
func Objectives(r *engine.Result) Section {
	s := Section{ID: "objectives", Title: Titled("Objectives", r.Figures)}
	for _, o := range r.Objectives() {
		s.addBar(0, VerdictTone(o.Verdict), Goal(o), WithMargin(o.Figure, o.Actual), o.Verdict.String())
	}
	return s
}

// Goal words an objective: "success ≥ 99%".
func Goal(o engine.Objective) string {
	return o.Key.Info().Goal + " " + o.Key.Format(o.Target)
}

// VerdictTone is the tone in which to show a verdict.
func VerdictTone(v engine.Verdict) Tone {
	return [...]Tone{engine.Met: Good, engine.Missed: Bad, engine.Undecided: Warning}[v]
}

// Lengths tabulates success at up to that many lengths. The present length is
// among them, with the mark after it.
func Lengths(r *engine.Result, rows int, mark string) Section {
	s := Section{ID: "lengths", Title: Titled("Success by length", r.Figures), Head: []string{"Steps", "Restart", "Checkpoint"}}
	now, last := int(r.Settings.Get(engine.Steps)), r.ByLength[len(r.ByLength)-1].Steps
	var points []engine.LengthPoint
	for _, steps := range []int{now, 5, 50, 20, 10, last, 100, 1, 30, 2, 3, 75, 15, 40, 250, 500, 4, 6, 8, 7, 12} {
		i, known := slices.BinarySearchFunc(r.ByLength, steps, func(p engine.LengthPoint, steps int) int { return cmp.Compare(p.Steps, steps) })
		if known && len(points) < rows && !slices.ContainsFunc(points, func(p engine.LengthPoint) bool { return p.Steps == steps }) {
			points = append(points, r.ByLength[i])
		}
	}
	slices.SortFunc(points, func(a, b engine.LengthPoint) int { return cmp.Compare(a.Steps, b.Steps) })
	var estimates []engine.Estimate
	for _, p := range points {
		estimates = append(estimates, p.Restart, p.Checkpoint)
	}
	successes := columnOf(engine.Success, estimates...)
	for _, p := range points {
		tone, label := Plain, numfmt.Count(p.Steps)
		if p.Steps == now {
			tone = Good
			label += mark
		}
		s.addBar(0, tone, label, successes.estimate(p.Restart), successes.estimate(p.Checkpoint))
	}
	return s
}

func trace(r *engine.Result) Section {
	s := Section{ID: "trace", Title: "Trace"}
	for _, line := range r.Trace.Lines {
		s.Note("%s", line.Text)
	}
	return s
}
