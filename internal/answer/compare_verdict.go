package answer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// ComparisonVerdict says whether a set is better than the first, and how sure that is.
func ComparisonVerdict(r analysis.Comparison) string {
	if len(r.UnreadFiles) > 0 {
		return verdictOnWhatWasRead(r) + " " + MayBeMissing(r.UnreadFiles)
	}
	return verdictOnWhatWasRead(r)
}

func verdictOnWhatWasRead(r analysis.Comparison) string {
	name, first, lead := setName(r.Name), setName(r.Against), r.Lead()
	switch {
	case r.Verdict == analysis.Worse:
		return strings.Join(slices.Concat([]string{whyWorse(r)}, stoppedBy(r), howMuchWorse(r)), " ")
	case lead == nil:
		return fmt.Sprintf("Undecided: %s and %s do not both have outcomes to compare.", name, first)
	case r.GainMayBeUndone():
		return fmt.Sprintf("Undecided: %s may be better than %s, but %s, which could undo that. Otherwise, %s",
			name, first, whatIsMissing(r), text.Uncapitalised(changeInWords(r)))
	case r.Verdict == analysis.Undecided:
		return fmt.Sprintf("Undecided: these runs cannot tell %s from %s. %s", name, first, changeInWords(r))
	}
	return fmt.Sprintf("%s is better than %s. %s", name, first, changeInWords(r))
}

// isWorseAsRecorded leaves aside what is missing.
func isWorseAsRecorded(r analysis.Comparison) bool {
	return r.Lead().IsWorse() || r.OnTheseTasks.IsWorse()
}

func whyWorse(r analysis.Comparison) string {
	worse := setName(r.Name) + " is worse than " + setName(r.Against)
	switch {
	case !isWorseAsRecorded(r):
		return worse + ", taking what is missing as failed: " + whatIsMissing(r) + "."
	case r.Lead().IsWorse():
		return worse + "."
	}
	return worse + " on these tasks."
}

func howMuchWorse(r analysis.Comparison) (sentences []string) {
	switch {
	case !isWorseAsRecorded(r):
		return []string{fmt.Sprintf("%s is then %s.", subjectOfChange(r, r.Missing.IsOfScore), fromTo(&r.Missing.Change))}
	case r.Lead().IsWorse():
		sentences = []string{changeInWords(r)}
	default:
		sentences = []string{fmt.Sprintf("%s is %s.", figureInWords(r), fromTo(r.Lead()))}
	}
	if r.Broken.Count > 0 {
		sentences = append(sentences, "It fell most on "+brokenTasks(r.Broken)+".")
	}
	return sentences
}

func brokenTasks(broken analysis.List[string]) string {
	const mostNamed, fewNamed = 6, 3
	names := broken.Tasks
	if broken.Count > mostNamed {
		names = names[:min(len(names), fewNamed)]
	}
	return someNames(names, broken.Count)
}

func stoppedBy(r analysis.Comparison) []string {
	stop := r.StoppedBy
	if stop == nil {
		return nil
	}
	which := "one error"
	if stop.Pattern != "" {
		which = `one error, "` + stop.Pattern + `"`
	}
	return []string{fmt.Sprintf("Most of its new failures were stopped by %s: %s, against %s.", which, runsOf(stop.Runs[1]), numfmt.Count(stop.Runs[0]))}
}

func whatIsMissing(r analysis.Comparison) string {
	var gaps []string
	m := r.Missing
	if m != nil && m.Tasks > 0 {
		gaps = append(gaps, fmt.Sprintf("it lacks %s of %s", numfmt.Plural(m.Tasks, "task", "tasks"), setName(r.Against)))
	}
	switch {
	case m != nil && m.Runs[0] > 0 && m.Runs[1] > 0:
		gaps = append(gaps, fmt.Sprintf("%s no outcome, against %s", numfmt.Plural(m.Runs[1], "run has", "runs have"), numfmt.Count(m.Runs[0])))
	case r.NoOutcome > 0:
		gaps = append(gaps, numfmt.Plural(r.NoOutcome, "run has", "runs have")+" no outcome")
	}
	return strings.Join(gaps, ", and ")
}

func fromTo(c *analysis.Change) string {
	return numfmt.Percent(c.Before) + " → " + numfmt.Percent(c.After)
}

// changeInWords gives the change in the figure that the verdict goes by, with its interval.
func changeInWords(r analysis.Comparison) string {
	c := r.Lead()
	return fmt.Sprintf("%s is %s, %s points (%s to %s).", figureInWords(r), fromTo(c),
		numfmt.SignedPoints(c.Value), numfmt.SignedPoints(c.Low), numfmt.SignedPoints(c.High))
}

// otherVerdicts names the amounts that have changed, or is "" if none has.
func otherVerdicts(r analysis.Comparison) string {
	var sentences []string
	for _, verdict := range []analysis.Verdict{analysis.Worse, analysis.Better} {
		var changes []string
		for _, f := range amountRows(r) {
			if f.Verdict == verdict {
				changes = append(changes, fmt.Sprintf("%s (%s → %s)", f.Title, numfmt.Amount(f.Before), numfmt.Amount(f.After)))
			}
		}
		if changes != nil {
			sentences = append(sentences, fmt.Sprintf("%s is %s on %s.", setName(r.Name), verdict, text.List(changes, "and")))
		}
	}
	if s := r.Seconds; s != nil && s.Verdict != analysis.Undecided {
		sentences = append(sentences, fmt.Sprintf("A run %s (%s → %s seconds).", verdictInWords(s.Verdict), numfmt.Amount(s.Before), numfmt.Amount(s.After)))
	}
	return strings.Join(sentences, " ")
}

func verdictInWords(v analysis.Verdict) string {
	switch v {
	case analysis.Longer:
		return "took longer"
	case analysis.Shorter:
		return "took less"
	}
	return string(v)
}

// tallyOfSets says how several sets stand against the first.
func tallyOfSets(results []analysis.Comparison) string {
	names := map[analysis.Verdict][]string{}
	for _, r := range results {
		names[r.Verdict] = append(names[r.Verdict], r.Name)
	}
	better := names[analysis.Better]
	tally := fmt.Sprintf("Of %d sets held against %s, %s better, %d worse and %d undecided.", len(results), setName(results[0].Against),
		numfmt.Plural(len(better), "is", "are"), len(names[analysis.Worse]), len(names[analysis.Undecided]))
	if better == nil {
		return tally
	}
	return tally + " Better: " + someNames(better, len(better)) + "."
}

func subjectOfChange(r analysis.Comparison, isOfScore bool) string {
	subject := "Success"
	if isOfScore {
		subject = "The mean score"
	}
	if r.FirstTrialsOnly {
		subject += " in first trials"
	}
	return subject
}

// figureInWords says how the figure differs from that of all a set's runs, if it does.
func figureInWords(r analysis.Comparison) string {
	words := subjectOfChange(r, r.Score != nil)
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

// ComparisonTone is how a verdict should strike the reader.
func ComparisonTone(v analysis.Verdict) doc.Tone {
	return map[analysis.Verdict]doc.Tone{analysis.Better: doc.Good, analysis.Worse: doc.Bad}[v]
}
