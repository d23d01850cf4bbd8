package answer

import (
	"fmt"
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
				failures = append(failures, fmt.Sprintf("%s %s: %s", o.Key, o.Verdict, o.Reason))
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
