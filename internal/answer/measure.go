package answer

import (
	"fmt"
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// Measured is a measurement that has ended, or was interrupted.
type Measured struct {
	*measure.Measurement
	Table, Output string // the paths of the runs, and of the folder of their output
	Earlier       int    // how many of the runs the table had before
	Warnings      []string
	Check         *Check // nil with no check
}

// Measure gives the verdict of a measurement.
func Measure(m Measured) doc.Document {
	d := doc.Document{Kind: "Measurement", Title: MeasuredSubject(m.Plan), Tone: measuredTone(m.Verdict()), Warnings: m.warnings()}
	d.Say(strings.TrimSpace(measuredVerdict(m.Measurement)+" "+measuredFigure(m.Measurement)), m.ending(), m.leftOut())
	d.Say(m.stops()...)
	m.Check.addTo(&d)
	if m.ranNothing() {
		d.Answer = "From earlier runs: " + d.Answer
	}
	d.Opening = []doc.Block{{Table: m.tallies()}}
	if m.Recorded.Pairs > 0 {
		d.Caveats = []string{"In brackets is the 95% interval, for these tasks. It holds however the measurement stopped."}
	}
	if m.Ending() == measure.Decided {
		d.Caveats = append(d.Caveats, "Stopping at a verdict tends to overstate the figure, so go by the interval.")
	}
	d.Data.JSON = m.json
	return d
}

// MeasuredSubject says what is held against what.
func MeasuredSubject(p measure.Plan) string {
	tasks := numfmt.Plural(len(p.Tasks), "task", "tasks")
	if p.Agents == 1 {
		return "one command on " + tasks
	}
	return "new against old on " + tasks
}

func measuredTone(v measure.Verdict) doc.Tone {
	switch v {
	case measure.Undecided:
		return doc.Plain
	case measure.Worse, measure.Missed:
		return doc.Bad
	}
	return doc.Good
}

// MeasuredSides names what lies above the bar that the interval must clear, and what lies below.
func MeasuredSides(p measure.Plan) (above, below string) {
	if p.Margin != nil {
		return "within the margin", "beyond it"
	}
	return verdictsOf(p)
}

func verdictsOf(p measure.Plan) (good, bad string) {
	switch {
	case p.Objective != nil:
		return "meets " + doc.PercentLabel(*p.Objective), "misses " + doc.PercentLabel(*p.Objective)
	case p.Margin != nil:
		return "new is at most " + numfmt.Points(*p.Margin) + " points worse", "new is worse"
	}
	return "new is better", "new is worse"
}

func measuredVerdict(m *measure.Measurement) string {
	good, bad := verdictsOf(m.Plan)
	switch m.Verdict() {
	case measure.Better:
		return "new is better than old."
	case measure.Worse:
		return "new is worse than old."
	case measure.WithinMargin:
		return good + " than old."
	case measure.Met:
		return "The agent " + good + "."
	case measure.Missed:
		return "The agent " + bad + "."
	}
	switch {
	case m.Objective != nil:
		return "Undecided: these runs do not show that the agent " + good + ", nor that it misses."
	case m.Agents == 2:
		return "Undecided: these runs do not tell new from old."
	}
	return ""
}

func measuredFigure(m *measure.Measurement) string {
	if m.Recorded.Pairs == 0 {
		return "No " + pairNoun(m.Plan) + " has an outcome."
	}
	return "Success is " + successIn(m.Plan, m.Recorded) + "."
}

func pairNoun(p measure.Plan) string { return [...]string{1: "run", 2: "pair of runs"}[p.Agents] }

func successIn(p measure.Plan, t measure.Test) string {
	e := p.Estimate(t)
	if p.Agents == 1 {
		return numfmt.Percent(e.Value) + " (" + MeasuredInterval(p, e) + ")"
	}
	return fmt.Sprintf("%s → %s, %s points (%s)", numfmt.Percent(t.Success(0)), numfmt.Percent(t.Success(1)), numfmt.SignedPoints(e.Value), MeasuredInterval(p, e))
}

// MeasuredInterval writes the ends of an estimate.
func MeasuredInterval(p measure.Plan, e stats.Estimate) string {
	format := numfmt.SignedPoints
	if p.Agents == 1 {
		format = numfmt.Percent
	}
	return format(e.Low) + " to " + format(e.High)
}

// MeasuredProgress is a line for a log.
func MeasuredProgress(m *measure.Measurement) string {
	if m.Recorded.Pairs == 0 {
		return MeasuredSpending(m) + "."
	}
	return MeasuredSpending(m) + ". " + measuredFigure(m)
}

// MeasuredSpending holds the runs and their cost against the limits.
func MeasuredSpending(m *measure.Measurement) string {
	words := numfmt.Count(m.Runs()) + " of at most " + runsOf(max(m.MaxPairs()*m.Agents, m.Runs()))
	if cost := costSoFar(m); cost != "" {
		words += ", cost " + cost
	}
	if m.MaxCost > 0 {
		words += " (cost limit " + numfmt.Short(m.MaxCost) + ")"
	}
	return words
}

func (m Measured) ending() string {
	made := runsOf(m.Runs())
	if cost := costSoFar(m.Measurement); cost != "" {
		made += ", at a cost of " + cost
	}
	var sentence string
	switch m.Ending() {
	case measure.Unended:
		return "It was interrupted after " + made + ". The same command line carries on."
	case measure.AtMaxRuns:
		sentence = "It stopped after " + made + "; a higher --max-runs carries on."
	case measure.AtMaxCost:
		sentence = "It stopped after " + made + "; a higher --max-cost carries on."
	default:
		sentence = "It took " + made + "."
	}
	if 0 < m.Earlier && m.Earlier < m.Runs() {
		sentence += " " + m.Table + " had " + numfmt.Count(m.Earlier) + " of them already."
	}
	return sentence
}

func (m Measured) ranNothing() bool {
	return m.Earlier > 0 && m.Earlier == m.Runs() && m.Ending() != measure.Unended
}

func (m Measured) warnings() []string {
	warnings := append([]string{}, m.Warnings...)
	if m.ranNothing() {
		warnings = append(warnings, "Nothing was run now, since "+m.Table+" had the answer. To measure a changed agent, name a new file.")
	}
	return warnings
}

// costSoFar says how many runs it leaves out. It is "" if no run gave a cost.
func costSoFar(m *measure.Measurement) string {
	cost := m.Spent()
	switch cost.N {
	case 0:
		return ""
	case m.Runs():
		return numfmt.Amount(cost.Sum)
	}
	return numfmt.Amount(cost.Sum) + " for the " + numfmt.Count(cost.N) + " that gave one"
}

// stops names an error that stopped most of an agent's failures, since that is seldom what was to be measured.
func (m Measured) stops() (sentences []string) {
	for agent, t := range m.Tallies[:m.Agents] {
		count, commonest := map[string]int{}, ""
		for _, pair := range m.Pairs {
			if run := pair.Runs[agent]; run.Outcome == runs.GivenUp {
				count[run.Error]++
				if count[run.Error] > count[commonest] {
					commonest = run.Error
				}
			}
		}
		if 2*count[commonest] > t.Outcomes[runs.Failed]+t.Outcomes[runs.GivenUp] {
			which := numfmt.OutOf(count[commonest], t.Ended) + " runs" + ofAgent(m.Plan, agent)
			sentences = append(sentences, "One error stopped "+which+": "+text.FullStopped(text.Clean(commonest)))
		}
	}
	return sentences
}

func ofAgent(m measure.Plan, agent int) string {
	if m.Agents == 1 {
		return ""
	}
	return " of " + m.AgentName(agent)
}

func (m Measured) leftOut() string {
	lacking := m.AsFailed.Pairs - m.Recorded.Pairs
	if lacking == 0 {
		return ""
	}
	which := numfmt.Plural(lacking, "run has no outcome, and is", "runs have no outcome, and are")
	if m.Agents == 2 {
		which = numfmt.Plural(lacking, "pair lacks an outcome, and is", "pairs lack an outcome, and are")
	}
	return which + " left out. With what is missing as failed, success is " + successIn(m.Plan, m.AsFailed) + "."
}

func (m Measured) tallies() doc.Table {
	t := doc.Table{Title: "The runs in " + m.Table + ", with their output in " + m.Output, Head: []string{""}}
	all := m.Tallies[:m.Agents]
	for agent := range all {
		t.Head = append(t.Head, m.AgentName(agent))
	}
	add := func(label string, of func(measure.Tally) (cell string, matters bool)) {
		cells, isShown := []string{label}, false
		for _, tally := range all {
			cell, matters := of(tally)
			cells = append(cells, cell)
			isShown = isShown || matters
		}
		if isShown {
			t.Add(cells...)
		}
	}
	count := func(label string, outcome runs.Outcome) {
		add(label, func(t measure.Tally) (string, bool) {
			return numfmt.Count(t.Outcomes[outcome]), t.Outcomes[outcome] > 0
		})
	}
	mean := func(label string, of func(measure.Tally) stats.Moments) {
		add(label, func(t measure.Tally) (string, bool) { return numfmt.Amount(of(t).Mean().Value), of(t).N > 0 })
	}
	count("passed", runs.Succeeded)
	count("failed", runs.Failed)
	count("stopped", runs.GivenUp)
	count("no outcome", runs.NoOutcome)
	mean("mean score", func(t measure.Tally) stats.Moments { return t.Score })
	mean("cost a run", func(t measure.Tally) stats.Moments { return t.Cost })
	mean("tokens a run", func(t measure.Tally) stats.Moments { return t.Tokens })
	mean("seconds a run", func(t measure.Tally) stats.Moments { return t.Seconds })
	return t
}

// CheckOfMeasurement passes an agent that ran, is not shown to be worse, and is shown to meet any margin or objective.
func CheckOfMeasurement(m *measure.Measurement) *Check {
	fail := func(reason string) *Check { return &Check{Failures: []string{reason}} }
	good, bad := verdictsOf(m.Plan)
	if m.Agents == 1 {
		good, bad = "success "+good, "success "+bad
	}
	switch verdict := m.Verdict(); {
	case measuredTone(verdict) == doc.Bad:
		return fail(bad)
	case m.FailsAsFailed():
		return fail("with what is missing as failed, " + bad)
	case m.Tallies[m.Agents-1].Outcomes[runs.Succeeded] == 0:
		return fail("no run" + ofAgent(m.Plan, m.Agents-1) + " passed")
	case m.Tallies[0].Outcomes[runs.Succeeded]+m.Tallies[0].Outcomes[runs.Failed] == 0:
		return fail("no run of old came to an answer")
	case verdict == measure.Better:
		return &Check{Passing: "new is better"}
	case verdict != measure.Undecided:
		return &Check{Passing: good}
	case 2*m.Recorded.Pairs < m.AsFailed.Pairs || m.Recorded.Pairs == 0:
		return fail("most of what was run lacks an outcome")
	case m.Objective != nil:
		return fail("it is not shown that " + good)
	case m.Margin != nil:
		fall := -min(m.Estimate(m.Recorded).Low, m.Estimate(m.AsFailed).Low)
		return fail("it is not shown that " + good + ". " + smallestMargin(fall))
	case m.Recorded.Pairs < measure.FewestPairs:
		return &Check{Passing: "new is not shown to be worse, but so few runs could never show that"}
	}
	return &Check{Passing: "new is not shown to be worse, though it may be"}
}
