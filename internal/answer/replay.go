package answer

import (
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/stats"
)

// Replay is what a policy would have done, and how its pins compare. The policy must have a result. The check may be nil.
func Replay(all *project.Replays, check *Check) doc.Document {
	p, r, trials := all.Project, all.Now.Result, all.Trials()
	d := doc.Document{Kind: "Replay", Title: p.RunsName(), Warnings: warningsOfAgents(p, r.Agents())}
	d.Say(fmt.Sprintf("%s of tasks end right (95%% interval %s to %s), %s end silently wrong and %s give up.", numfmt.Percent(r.Success.Value),
		numfmt.Percent(r.Success.Low), numfmt.Percent(r.Success.High), numfmt.Percent(r.SilentWrong.Value), numfmt.Percent(r.GivenUp.Value)))
	d.Say("That is running "+policyInWords(p, r.Policy)+", with "+reviewInWords(r.Review, trials.Unit())+".", gainInWords(r, trials.Unit())+" "+NeverSolved(trials, r))
	d.Say(ReplayGaps(p, r)...)
	d.Say(WhatToRecord(trials, r.Policy))
	if pins := ComparePolicies(all); len(all.Pins) > 0 {
		d.Opening = []doc.Block{{Table: pins.Table()}}
	}
	d.Caveats = slices.Concat([]string{countedInTrials(r.Tasks), ReviewBasis(trials, r.Policy)}, leftOutTasks(trials, r.Policy))
	section := doc.Section{Heading: countedHeading}
	section.Draw(doc.Stacks{Title: "How tasks end", Bars: []doc.Bar{{Segments: ReplayBar(r)}}}, "")
	section.Add(replayTable(r, trials))
	if search := trials.Search(r.Review); search != nil && search.Policies > 1 {
		section.Draw(PolicyFrontier(p, search, r, "this policy"), frontierCaption)
	}
	d.Sections = []doc.Section{section}
	d.Data = doc.Data{JSON: func() doc.JSON { return replayData(all, check) }, CSV: func() doc.Sheet { return replaySheet(p, r) }}
	check.addTo(&d)
	return withGlossary(d)
}

const frontierCaption = "Each dot is an agent as recorded. The best of many policies looks a little better on these tasks than it is."

func countedInTrials(tasks int) string {
	return "This is counted in the recorded trials of " + numfmt.Plural(tasks, "task", "tasks") +
		", and holds for other tasks only as far as those are like these."
}

func gainInWords(r *replay.Result, unit string) string {
	if isAsRecorded(r) {
		return "It takes " + PriceInWords(r, unit) + "."
	}
	return fmt.Sprintf("One try with no review ends %s right and %s silently wrong, so success changes by %s points%s. It takes %s.",
		numfmt.Percent(r.AsRecorded), numfmt.Percent(r.WrongAsRecorded),
		numfmt.SignedPoints(r.Gain.Value), numfmt.Bracketed(r.Gain.Low, r.Gain.High, numfmt.SignedPoints), PriceInWords(r, unit))
}

// A replayFigure is one row of a replay.
type replayFigure struct {
	key, title string
	*stats.Estimate
	format func(float64) string
}

func replayFigures(r *replay.Result, currency string) []replayFigure {
	return []replayFigure{
		{"success", "right", &r.Success, numfmt.Percent},
		{"silent_wrong", "silently wrong", &r.SilentWrong, numfmt.Percent},
		{"given_up", "given up", &r.GivenUp, numfmt.Percent},
		{"runs", "runs a task", &r.Runs, numfmt.Amount},
		{"gain", "gain, in points", &r.Gain, numfmt.SignedPoints},
		{"cost", currency + " a task", r.Cost, numfmt.Amount},
		{"tokens", "tokens a task", r.Tokens, numfmt.Amount},
		{"seconds", "seconds a task", r.Seconds, numfmt.Amount},
	}
}

func replayTable(r *replay.Result, trials *replay.Trials) doc.Table {
	t := doc.Table{Title: "Means over " + numfmt.Plural(r.Tasks, "task", "tasks"), Head: []string{"", "figure", intervalHead}}
	for _, f := range replayFigures(r, trials.Currency) {
		switch {
		case f.Estimate == nil, f.key == "runs" && f.Value == 1, f.key == "gain" && isAsRecorded(r):
		case math.IsInf(f.High, 1):
			t.Add(f.title, f.format(f.Value), "")
		default:
			t.Add(f.title, f.format(f.Value), between(*f.Estimate, f.format))
		}
	}
	return t
}

// CheckOfReplay holds a replay, by its intervals, to the objectives among the settings.
func CheckOfReplay(p project.Project, r *replay.Result, objectives engine.Settings) *Check {
	check := &Check{Passing: "the whole interval of each replayed figure meets its objective"}
	for _, agent := range r.Agents() {
		check.Failures = slices.Compact(append(check.Failures, unreadIn(p.Sets()[agent].Figures)...))
	}
	for _, k := range []engine.Key{engine.SLOSuccess, engine.SLOSilentWrong} {
		if objectives.Get(k) == engine.Unset {
			continue
		}
		if o := replayedFor(k, r).judge(k, objectives.Get(k)); o.Verdict != engine.Met {
			check.Failures = append(check.Failures, o.failure())
		}
	}
	return check
}

func replayedFor(k engine.Key, r *replay.Result) countedFigure {
	c := countedFigure{format: numfmt.Percent, isCeiling: k == engine.SLOSilentWrong}
	c.Estimate = new(r.AtWorst(func(r *replay.Result) stats.Estimate {
		if c.isCeiling {
			return r.SilentWrong
		}
		return r.Success
	}))
	if r.Bounds != nil {
		c.allowance = "the runs with no outcome"
	}
	return c
}
