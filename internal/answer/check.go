package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// A Check is one that a build has asked for.
type Check struct {
	Passing  string   // what it means to pass, as a clause
	Failures []string // none if it passes
}

func (c *Check) data() *checkJSON {
	if c == nil {
		return nil
	}
	return &checkJSON{Passed: len(c.Failures) == 0, Reasons: append([]string{}, c.Failures...)}
}

// addTo puts the outcome of a check, if there is one, straight after the answer.
func (c *Check) addTo(d *doc.Document) {
	if c == nil {
		return
	}
	sentence := text.FullStopped("The check passes: " + c.Passing)
	if len(c.Failures) > 0 {
		sentence = "The check fails: " + text.FullStopped(c.Failures[0])
		d.Tone = doc.Bad
	}
	if others := len(c.Failures) - 1; others > 0 {
		sentence += " It fails for " + numfmt.Plural(others, "more reason", "more reasons") + " too, listed below."
		why := doc.Section{Heading: "The check", IsDetail: true}
		why.Add(doc.Table{Title: "Why it fails", Notes: c.Failures})
		d.Sections = slices.Insert(d.Sections, 0, why)
	}
	d.Also = slices.Insert(d.Also, 0, sentence)
}

// UnmetObjectives has a clause for each objective that the result does not clearly meet.
func UnmetObjectives(p project.Project, result *engine.Result) (failures []string) {
	if set := p.Current(); set != nil {
		failures = unreadIn(set.Figures)
	}
	for _, o := range result.Objectives() {
		if o.Verdict == engine.Met {
			continue
		}
		basis, remedy := "("+o.Actual.Basis.String()+")", "more --tasks may decide it"
		if o.Actual.Basis == stats.Ranged {
			basis, remedy = "with its 95% range", "the whole range must meet it, and more evidence may decide it"
		}
		if caveat := caveatOn(o, result.Settings); caveat != "" {
			remedy = text.Uncapitalised(strings.TrimSuffix(caveat, "."))
		}
		failure := fmt.Sprintf("%s %s: %s is %s %s, and the objective is %s", o.Key, o.Verdict, o.Figure, Format(o.Figure, o.Actual), basis, o.Key.Format(o.Target))
		if o.Verdict == engine.Undecided {
			failure += "; " + remedy
		}
		failures = append(failures, failure)
	}
	return failures
}

// caveatOn leaves out a caveat that is only of another objective's p95 time.
func caveatOn(o engine.Objective, s engine.Settings) string {
	if !o.Figure.IsTime() {
		s, _ = s.With(engine.SLOSecondsP95, engine.Unset) // it is optional
	}
	return s.Caveat()
}

// CheckOfFits holds what was counted in each set, by its intervals, to the objectives.
func CheckOfFits(results []*fit.Result) *Check {
	check := &Check{Passing: "the whole interval of each counted figure meets its objective"}
	for _, r := range results {
		failures := unreadIn(r.Observed)
		for _, o := range CountedObjectives(r) {
			if o.Verdict != engine.Met {
				failures = append(failures, o.failure())
			}
		}
		check.Failures = append(check.Failures, OfSet(r, len(results), failures)...)
	}
	return check
}

func unreadIn(counted *analysis.Figures) []string {
	if len(counted.UnreadFiles) == 0 {
		return nil
	}
	return []string{MayBeMissing(counted.UnreadFiles)}
}

// A Gate passes a build that ran, and is not shown to be worse.
type Gate struct {
	// Margin, if set, is the most that the build may be worse by. It must be shown to be within that.
	Margin *float64
	// CostMargin, if set, is how much dearer a success may be shown to be, as a share of what it was.
	CostMargin *float64
	// NeedsCost says that the user asked for that margin.
	NeedsCost bool
}

// Failures has a clause for each reason why the sets do not pass. It is an error if one has nothing to go by.
func (g Gate) Failures(results []analysis.Comparison) (reasons []string, err error) {
	for _, r := range results {
		if len(r.UnreadFiles) > 0 && !slices.Contains(reasons, MayBeMissing(r.UnreadFiles)) {
			reasons = append(reasons, MayBeMissing(r.UnreadFiles))
		}
		switch {
		case r.Verdict == analysis.Worse:
			reasons = append(reasons, worseInBrief(r))
		case hardlyRan(r):
			reasons = append(reasons, fmt.Sprintf("%s did not run to its end: %s.%s", setName(r.Name), whatIsMissing(r), hintOfSubset(r)))
		case r.Success == nil:
			return nil, fmt.Errorf("--check needs outcomes, and %s and %s do not both have them", r.Against, r.Name)
		case g.Margin != nil && fallAtWorst(r) > *g.Margin:
			reasons = append(reasons, g.beyondMargin(r))
		}
		switch {
		case g.CostMargin == nil:
		case r.Cost.IsWorse() && r.Cost.Before == 0:
			reasons = append(reasons, fmt.Sprintf("%s costs %s %s a run, and %s nothing.", setName(r.Name), numfmt.Amount(r.Cost.After), r.Cost.Unit, setName(r.Against)))
		case r.Price != nil && r.Price.Low > 1+*g.CostMargin:
			reasons = append(reasons, g.tooDear(r))
		case g.NeedsCost && r.Price == nil && r.Cost == nil && r.Tokens == nil && reasons == nil:
			return nil, fmt.Errorf("--cost-margin needs costs in one unit, or tokens, and %s and %s do not both have them", r.Against, r.Name)
		}
	}
	return reasons, nil
}

// hardlyRan is true where most of a set's trials are missing, and twice the first set's share. With few successes to lose, no test would show that.
func hardlyRan(r analysis.Comparison) bool {
	return r.Missing != nil && r.Missing.Shares[1] > max(0.5, 2*r.Missing.Shares[0])
}

func hintOfSubset(r analysis.Comparison) string {
	if r.Missing.Tasks == 0 {
		return ""
	}
	return " If a subset was meant, add --shared-tasks."
}

func worseInBrief(r analysis.Comparison) string {
	if r.Missing.IsWorse() && !isWorseAsRecorded(r) {
		return whyWorse(r) + hintOfSubset(r)
	}
	return whyWorse(r)
}

func fallAtWorst(r analysis.Comparison) float64 {
	low := r.Lead().Low
	if r.LowAtWorst != nil {
		low = min(low, *r.LowAtWorst)
	}
	return -low
}

func (g Gate) beyondMargin(r analysis.Comparison) string {
	return fmt.Sprintf("%s is not shown to be within %s points of %s. %s", setName(r.Name), numfmt.Points(*g.Margin), setName(r.Against), smallestMargin(fallAtWorst(r)))
}

func smallestMargin(fall float64) string {
	smallest := math.Ceil(1000*fall+1e-6) / 1000 // a margin that is typed back must pass
	return "The smallest margin that these runs would pass is " + numfmt.Fixed(100*min(smallest, 1), 1) + "%."
}

func (g Gate) tooDear(r analysis.Comparison) string {
	p := r.Price
	times := func(ratio float64) string { return numfmt.Short(numfmt.Significant(ratio, 3)) }
	return fmt.Sprintf("%s costs %s times as much as %s (%s to %s), beyond the cost margin of %s%%: %s → %s %s per %s.",
		setName(r.Name), times(p.Ratio), setName(r.Against), times(p.Low), times(p.High), numfmt.Short(100**g.CostMargin),
		numfmt.Amount(p.Before), numfmt.Amount(p.After), p.Unit, p.Per)
}

// Passing says what it means that the sets pass, as a clause.
func (g Gate) Passing(results []analysis.Comparison) string {
	subject := "success"
	if title := leadTitle(results); title != subject {
		subject = "the " + title
	}
	switch {
	case g.Margin != nil:
		return subject + " is shown to be at most " + numfmt.Points(*g.Margin) + " points worse"
	case slices.ContainsFunc(results, func(r analysis.Comparison) bool { return r.Verdict == analysis.Undecided }):
		return subject + " is not shown to be worse, though it may be"
	}
	return subject + " is better"
}

// A countedObjective is an objective that is set, with its verdict on the counted figures.
type countedObjective struct {
	Key     engine.Key
	Verdict engine.Verdict
	Reason  string
}

func (o countedObjective) failure() string {
	return fmt.Sprintf("%s %s: %s", o.Key, o.Verdict, o.Reason)
}

// CountedObjectives judges the objectives in a result's settings. One is met only if the whole interval meets it.
func CountedObjectives(r *fit.Result) (objectives []countedObjective) {
	for _, k := range engine.Keys() {
		if target := r.Settings.Get(k); k.Info().Goal != "" && target != engine.Unset {
			objectives = append(objectives, countedFor(k, r).judge(k, target))
		}
	}
	return objectives
}

// A countedFigure is what the runs give for an objective.
type countedFigure struct {
	*stats.Estimate // nil if they do not tell
	isCeiling       bool
	format          func(float64) string
	// lack says why there is no interval, and allowance what it has been widened for. Either may be empty.
	lack, allowance string
}

func countedFor(k engine.Key, r *fit.Result) countedFigure {
	o, unit := r.Observed, r.Settings.Format(engine.Unit)
	switch k {
	case engine.SLOSuccess:
		return successAtWorst(o)
	case engine.SLORecoveryCost:
		return countedFigure{Estimate: o.RecoveryCostIn(unit), isCeiling: true, format: inUnit(unit)}
	case engine.SLOZeroRecovery:
		return countedFigure{Estimate: o.ZeroRecovery, format: numfmt.Percent}
	case engine.SLOSilentWrong:
		c := shareAtWorst(o, o.SilentWrong)
		c.isCeiling = true
		c.lack = "the runs do not tell which of them are silently wrong"
		return c
	case engine.SLOSecondsP95:
		return secondsP95(o)
	}
	return countedFigure{}
}

func inUnit(unit string) func(float64) string {
	return func(x float64) string { return numfmt.Amount(x) + " " + unit }
}

func (c countedFigure) judge(k engine.Key, target float64) countedObjective {
	if c.Estimate == nil {
		return countedObjective{k, engine.Undecided, cmp.Or(c.lack, "the runs do not record "+k.Info().Goal)}
	}
	atWorst, atBest := c.Low >= target, c.High >= target
	if c.isCeiling {
		atWorst = c.High <= target
		atBest = c.Low <= target
	}
	ends := c.format(c.Low) + " or more"
	if !math.IsInf(c.High, 1) {
		ends = c.format(c.Low) + " to " + c.format(c.High)
	}
	o := countedObjective{k, engine.Missed, fmt.Sprintf("the runs give %s, with a 95%% interval of %s, and the objective is %s", c.format(c.Value), ends, k.Format(target))}
	if atWorst {
		o.Verdict = engine.Met
	} else if atBest {
		o.Verdict = engine.Undecided
		o.Reason += "; the whole interval must meet it, and more runs may decide it"
	}
	if c.allowance != "" {
		o.Reason += "; the interval allows for " + c.allowance
	}
	return o
}

func successAtWorst(o *analysis.Figures) countedFigure {
	c := shareAtWorst(o, o.Success)
	c.Estimate = o.SuccessAtWorst()
	if o.FirstTrials != nil {
		c.allowance = strings.TrimPrefix(c.allowance+" and first trials alone", " and ")
	}
	return c
}

func shareAtWorst(o *analysis.Figures, share *stats.Estimate) countedFigure {
	c := countedFigure{Estimate: o.AtWorst(share), format: numfmt.Percent}
	if unknown := o.Runs - o.RunsWithOutcome - o.Imputed(); share != nil && unknown > 0 {
		c.allowance = runsOf(unknown) + " with no outcome"
	}
	return c
}

func secondsP95(o *analysis.Figures) countedFigure {
	if o.Seconds == nil {
		return countedFigure{lack: "the runs do not record their time"}
	}
	c := countedFigure{Estimate: &o.Seconds.SureP95, isCeiling: true, format: inUnit("s")}
	if untimed := o.Runs - o.Seconds.Runs; untimed > 0 {
		c.allowance = numfmt.Plural(untimed, "run", "runs") + " with no time"
	}
	return c
}
