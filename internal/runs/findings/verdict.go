package findings

import (
	"fmt"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/runs/measure"
	"github.com/agentodds/agentodds/internal/text"
)

// Verdict says whether a set is better than the first, and how sure that is.
func Verdict(r measure.Result) string {
	name, first := setName(r.Name), setName(r.Against)
	if r.Success == nil {
		return fmt.Sprintf("Undecided: %s and %s do not both have outcomes to compare.", name, first)
	}
	s := r.Success
	change := fmt.Sprintf("%s → %s, %s points (%s to %s)", numfmt.Percent(s.Before), numfmt.Percent(s.After),
		numfmt.SignedPoints(s.Value), numfmt.SignedPoints(s.Low), numfmt.SignedPoints(s.High))
	figure := successInWords(r)
	if r.Verdict == measure.Undecided {
		return fmt.Sprintf("Undecided: these runs cannot tell %s from %s. %s is %s.", name, first, figure, change)
	}
	if r.GainMayBeUndone() {
		return fmt.Sprintf("%s may be better than %s, but %s no outcome and could undo that. In the others, %s is %s.",
			name, first, numfmt.Plural(r.NoOutcome, "run has", "runs have"), text.Uncapitalised(figure), change)
	}
	return fmt.Sprintf("%s is %s than %s. %s is %s.", name, r.Verdict, first, figure, change)
}

// OtherVerdicts names the figures besides success that are better or worse, or is "" if none is.
func OtherVerdicts(r measure.Result) string {
	var sentences []string
	for _, verdict := range []measure.Verdict{measure.Worse, measure.Better} {
		var changes []string
		for _, f := range Figures(r) {
			if f.Change != r.Success && f.Verdict == verdict {
				changes = append(changes, fmt.Sprintf("%s (%s → %s)", f.Title, numfmt.Amount(f.Before), numfmt.Amount(f.After)))
			}
		}
		if changes != nil {
			sentences = append(sentences, fmt.Sprintf("%s is %s on %s.", setName(r.Name), verdict, text.List(changes, "and")))
		}
	}
	return strings.Join(sentences, " ")
}

// Tally says how several sets stand against the first.
func Tally(results []measure.Result) string {
	names := map[measure.Verdict][]string{}
	for _, r := range results {
		names[r.Verdict] = append(names[r.Verdict], r.Name)
	}
	better := names[measure.Better]
	tally := fmt.Sprintf("Of %d sets held against %s, %s better, %d worse and %d undecided.", len(results), setName(results[0].Against),
		numfmt.Plural(len(better), "is", "are"), len(names[measure.Worse]), len(names[measure.Undecided]))
	if better == nil {
		return tally
	}
	return tally + " Better: " + someNames(better, len(better)) + "."
}

// successInWords says how the figure differs from success in all of a set's runs, if it does.
func successInWords(r measure.Result) string {
	words := "Success"
	switch {
	case r.Unjudged.Count > 0:
		words += " on the " + numfmt.Plural(r.PairedTasks, "task", "tasks") + " with an outcome in both"
	case r.PairedTasks > 0 && r.OnlyInFirst.Count+r.OnlyInThis.Count > 0:
		words += " on " + numfmt.Plural(r.PairedTasks, "shared task", "shared tasks")
	}
	if r.UnevenTrials {
		words += ", as a mean over tasks,"
	}
	return words
}

// Tone is how a verdict should strike the reader.
func Tone(v measure.Verdict) report.Tone {
	return map[measure.Verdict]report.Tone{measure.Better: report.Good, measure.Worse: report.Bad}[v]
}
