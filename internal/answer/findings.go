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
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// FindingsTitle heads the findings.
const FindingsTitle = "Findings, counted in the runs"

// A Finding is a sentence or two about some of the runs.
type Finding struct {
	Text string
	Pick Pick
	// FailedRuns is how many it bears on, which is its rank.
	FailedRuns int

	topic topic
}

// A topic is what a finding is about. Two findings on one topic would repeat each other.
type topic int

const (
	ofItsOwn topic = iota
	ofToolErrors
	ofRunErrors
	ofLoops
	ofTokens
	ofTime
	saidAlready // by the headline, or by the differences
)

// IsOfAnError reports whether the finding is of one group of errors.
func (f Finding) IsOfAnError() bool { return f.Pick.kind == withError }

// Headline says how the runs end.
func Headline(o *analysis.Figures) string {
	words := successOf(o)
	if o.Score != nil {
		words = fmt.Sprintf("The mean score is %s. With only full marks as a success, %s", numfmt.Percent(o.Score.Value), text.Uncapitalised(words))
	}
	words = judgeAgainstOutcomes(o) + words
	if o.FirstTrials != nil {
		words += " How often a task ran goes with how it went, and first trials alone give " + numfmt.Percent(o.FirstTrials.Value) + "."
	}
	if len(o.UnreadFiles) > 0 {
		words += " " + MayBeMissing(o.UnreadFiles)
	}
	return words
}

// MayBeMissing is the sentence on files that could not be read, of which there is at least one.
func MayBeMissing(unread []string) string {
	which := text.ShortenMiddle(unread[0], 60)
	if len(unread) > 1 {
		which += " and " + numfmt.Plural(len(unread)-1, "more file", "more files")
	}
	return "Runs may be missing, since " + which + " could not be read."
}

func successOf(o *analysis.Figures) string {
	switch unknown := o.Runs - o.RunsWithOutcome; {
	case o.Success == nil && o.ToolCalls == 0:
		return runsOf(o.Runs) + " with no outcome and no tool calls, so success is unknown."
	case o.Success == nil:
		return fmt.Sprintf("%s with no outcome, so success is unknown. %s of %s failed.",
			runsOf(o.Runs), numfmt.Count(o.ToolErrors), numfmt.Plural(o.ToolCalls, "tool call", "tool calls"))
	case o.Imputed() == unknown && unknown > 0:
		return correctedSuccess(o)
	case o.Imputed() > 0:
		return correctedSuccess(o) + " " + numfmt.Plural(unknown-o.Imputed(), "more has", "more have") + " neither."
	case o.SuccessBounds != nil:
		return fmt.Sprintf("%s and %s no outcome, so success is %s in these runs.",
			succeedOf(o.Successes, o.RunsWithOutcome), numfmt.Plural(unknown, "more has", "more have"), successBounds(o))
	case isSample(o):
		return fmt.Sprintf("Success is %s, weighted from a sample of %s. The counts below are of the sample.", Format(engine.Success, *o.Success), runsOf(o.Runs))
	}
	return fmt.Sprintf("%s: %s.", succeedOf(o.Successes, o.Runs), Format(engine.Success, *o.Success))
}

func succeedOf(successes, all int) string {
	if all == 1 {
		return numfmt.OutOf(successes, all) + " run succeeds"
	}
	return numfmt.OutOf(successes, all) + " runs succeed"
}

// successBounds is success if the runs with no outcome all failed, and if they all succeeded.
func successBounds(o *analysis.Figures) string {
	return roundShare(o.SuccessBounds[0]) + " to " + roundShare(o.SuccessBounds[1])
}

func isSample(o *analysis.Figures) bool { return o.RepresentedRuns > float64(o.Runs) }

func roundShare(x float64) string { return strings.Replace(numfmt.Percent(x), ".0%", "%", 1) }
func runsOf(n int) string         { return numfmt.Plural(n, "run", "runs") }
func timesOf(part, all int) string {
	return numfmt.Count(part) + " of " + numfmt.Plural(all, "time", "times")
}
func toolName(name string) string { return text.Shorten(cmp.Or(name, "(no name)"), 40) }

// Findings has the chief findings, and then the rest.
func Findings(o *analysis.Figures) []Finding { return slices.Concat(splitFindings(o)) }

// ChiefFindings are at most five, which do not repeat one another. The worst tool error is always among them.
func ChiefFindings(o *analysis.Figures) []Finding {
	chief, _ := splitFindings(o)
	return chief
}

func splitFindings(o *analysis.Figures) (chief, rest []Finding) {
	room, told := 5, map[topic]bool{saidAlready: true}
	if slices.ContainsFunc(o.Errors, isOfTool) {
		room--
	}
	for _, f := range rankedFindings(o) {
		if told[f.topic] || room == 0 && f.topic != ofToolErrors {
			rest = append(rest, f)
			continue
		}
		chief = append(chief, f)
		told[f.topic] = f.topic != ofItsOwn
		if f.topic != ofToolErrors {
			room--
		}
	}
	return chief, rest
}

// rankedFindings has shifts first, then what there is to fix, and then the rest. Each kind goes by the failed runs that it bears on.
func rankedFindings(o *analysis.Figures) []Finding {
	toFix := slices.Concat(faults(o), worstErrors(o), judgeErrors(o))
	slices.SortStableFunc(toFix, byFailedRuns)
	others := slices.Concat(silentFailures(o), stubbornTasks(o), worstTool(o), loops(o))
	slices.SortStableFunc(others, byFailedRuns)
	if !mostHaveOutcomes(o) {
		others = slices.Concat(others, stuckSteps(o), failingTool(o))
	}
	return slices.Concat(shifts(o), toFix, cycles(o), others, caching(o), timeUse(o), spendingWithoutOutcomes(o), bestCap(o), unknownOutcomes(o))
}

func byFailedRuns(a, b Finding) int { return b.FailedRuns - a.FailedRuns }

// findingsTable numbers the findings, as the commands print them.
func findingsTable(found []Finding) doc.Table {
	s := doc.Table{ID: "findings", Title: FindingsTitle}
	for i, f := range found {
		s.Note("%d. %s", i+1, f.Text)
	}
	return s
}

func silentFailures(o *analysis.Figures) []Finding {
	silent, loud := o.FailuresWithoutError, o.FailuresWithError
	about := ofItsOwn
	if 2*o.FailuresExplained > silent+loud && 4*o.StoppedWithoutError < silent+loud {
		about = saidAlready
	}
	failed := fmt.Sprintf(" of the %s", numfmt.Plural(silent+loud, "failed run", "failed runs"))
	switch {
	case o.ToolCalls == 0 || silent+loud == 0:
		return nil
	case silent == 0:
		return []Finding{{fmt.Sprintf("Every failed run had a tool error (%s).", numfmt.OutOf(loud, loud)), Pick{kind: failedWithError}, loud, about}}
	}
	words, others := numfmt.Count(silent)+failed+" had no tool error", " The other %s had one."
	switch stopped := o.StoppedWithoutError; stopped {
	case 0:
		words += ", so only a check on the result could catch them."
	case silent:
		words += ", and gave up or got stopped."
	default:
		words += fmt.Sprintf(". Only a check on the result could catch %s of them; %s gave up or got stopped.", numfmt.Count(silent-stopped), numfmt.Count(stopped))
		others = " The other %s had an error."
	}
	if loud > 0 {
		words += fmt.Sprintf(others, numfmt.Count(loud))
	}
	return []Finding{{words, Pick{kind: failedWithoutError}, silent, about}}
}

// hasTrials reports whether any task ran again. In a sample, trials were dropped by how they went.
func hasTrials(o *analysis.Figures) bool { return o.TasksTriedOnce < o.JudgedTasks() && !isSample(o) }

func stubbornTasks(o *analysis.Figures) []Finding {
	tasks := o.JudgedTasks()
	if !hasTrials(o) || o.TasksAlways == tasks || tasks == 1 {
		return nil
	}
	words := fmt.Sprintf("Of %s, %s never, %s sometimes and %s always succeed. ",
		numfmt.Plural(tasks, "task", "tasks"), numfmt.Count(o.TasksNever), numfmt.Count(o.TasksSometimes), numfmt.Count(o.TasksAlways))
	pick := Pick{kind: neverTasks}
	if o.TasksNever == 0 {
		pick = Pick{kind: sometimesTasks}
	}
	switch {
	case o.MostByRerunning == nil:
		return []Finding{{words + fmt.Sprintf("%s of them ran only once, so these runs cannot say what running again would give.", numfmt.Count(o.TasksTriedOnce)), pick, 0, ofItsOwn}}
	case o.TasksSometimes == 0:
		words += "Running a task again never changed how it ended."
	case o.TasksNever == 0:
		words += "Running again could reach every one, given a check that picks the right result."
	default:
		words += fmt.Sprintf("Running again, and keeping the best of these trials, gives at most %s.", roundShare(*o.MostByRerunning))
	}
	return []Finding{{words, pick, o.RunsOfTasksNever, ofItsOwn}}
}

// worstErrors tells of the first error, of a second where it weighs half as much, and of the first that is a tool's.
func worstErrors(o *analysis.Figures) (found []Finding) {
	ofTool := slices.IndexFunc(o.Errors, isOfTool)
	for i, g := range o.Errors[:min(len(o.Errors), max(ofTool+1, 2))] {
		top := o.Errors[0]
		isLight := 2*g.FailedRuns < top.FailedRuns || top.FailedRuns == 0 && 2*g.Count < top.Count
		if i != ofTool && (i > 1 || isLight) {
			continue
		}
		about := ofToolErrors
		if g.OfRun {
			about = ofRunErrors
		}
		found = append(found, Finding{errorInWords(g), Pick{kind: withError, place: i}, g.FailedRuns, about})
	}
	return found
}

func isOfTool(g analysis.ErrorGroup) bool { return !g.OfRun }

func whereItComes(g analysis.ErrorGroup) string {
	if g.OfRun {
		return fmt.Sprintf(`The error "%s" is recorded for %s`, g.Pattern, runsOf(g.Runs))
	}
	words := cmp.Or(text.Shorten(g.Tool, 40), "A call") + " fails"
	if g.Pattern != "" {
		words += ` with "` + g.Pattern + `"`
	}
	return words + fmt.Sprintf(" %s in %s", numfmt.Plural(g.Count, "time", "times"), runsOf(g.Runs))
}

func errorInWords(g analysis.ErrorGroup) string {
	words := whereItComes(g)
	switch {
	case g.MostGain == nil:
		words += "."
	case g.RunsWithoutOutcome > 0:
		words += fmt.Sprintf(", of which %s failed and %s no outcome.", numfmt.Count(g.FailedRuns), numfmt.Plural(g.RunsWithoutOutcome, "has", "have"))
	case g.FailedRuns == 0:
		words += ", none of which failed."
	case *g.MostGain < 0.001:
		words += fmt.Sprintf(", of which %s failed. Fixing it could gain under 0.1 points.", numfmt.Count(g.FailedRuns))
	default:
		words += fmt.Sprintf(", of which %s failed. Fixing it could gain at most %s points.", numfmt.Count(g.FailedRuns), numfmt.Points(*g.MostGain))
	}
	if g.Retries > 0 && g.FailedRuns == 0 {
		words += fmt.Sprintf(" The next call there worked %s.", timesOf(g.RetriesWorked, g.Retries))
	}
	return words
}

// worstTool goes by the top of the interval. Going by the number of failures
// would blame a harmless tool that hard tasks all need.
func worstTool(o *analysis.Figures) []Finding {
	place := -1
	for i, t := range o.Tools {
		if o.GoesWithFailure(t) && (place < 0 || t.Success.High < o.Tools[place].Success.High) {
			place = i
		}
	}
	if place < 0 {
		return nil
	}
	worst := o.Tools[place]
	words := fmt.Sprintf("Runs that call %s succeed %s, against %s of all runs. That is association, not cause",
		toolName(worst.Name), timesOf(worst.Successes, worst.Successes+worst.FailedRuns), roundShare(o.Success.Value))
	if within := worst.WithinTask; within != nil {
		words += fmt.Sprintf(": within a task the gap is %s points%s", numfmt.SignedPoints(within.Value), numfmt.Bracketed(within.Low, within.High, numfmt.SignedPoints))
	}
	about := ofItsOwn
	if slices.ContainsFunc(o.Differences, func(d analysis.Difference) bool { return d.Tool == worst.Name }) {
		about = saidAlready
	}
	return []Finding{{words + ".", Pick{kind: withTool, place: place}, worst.FailedRuns, about}}
}

func loops(o *analysis.Figures) []Finding {
	l := o.Loops
	if l.FailedAgain == 0 {
		return nil
	}
	words := fmt.Sprintf("Loops in %s: a call that had failed was repeated with the same arguments, and failed again %s",
		runsOf(l.Runs), timesOf(l.FailedAgain, l.Repeats))
	if l.RepeatsAtOnce > 0 && l.RepeatsAtOnce < l.Repeats {
		words += fmt.Sprintf(" (%s as the tool's very next call)", numfmt.OutOf(l.FailedAgainAtOnce, l.RepeatsAtOnce))
	}
	return []Finding{{words + ".", Pick{kind: looping}, l.FailedRuns, ofLoops}}
}

// capsWorthSetting prefers a cap on calls, which any agent can have, unless another saves twice as much.
func capsWorthSetting(o *analysis.Figures) (chosen analysis.Caps, found bool) {
	const leastSuccesses, leastSaving = 5, 0.02
	most := leastSaving
	for _, caps := range o.AllCaps() {
		if saving := caps.Saving(caps.Best()); saving >= most && caps.None().Successes >= leastSuccesses && !isSample(o) {
			most = saving
			if caps.On == analysis.OnCalls {
				most *= 2
			}
			chosen, found = caps, true
		}
	}
	return chosen, found
}

func bestCap(o *analysis.Figures) []Finding {
	caps, found := capsWorthSetting(o)
	if !found {
		return nil
	}
	best := caps.Best()
	words := fmt.Sprintf("%s: keep %s successes, save %s%% of the %s.",
		capInWords(caps, best), numfmt.OutOf(best.Successes, caps.None().Successes), numfmt.Fixed(100*caps.Saving(best), 0), spending(caps))
	return []Finding{{Text: words, Pick: capPick(caps, best)}}
}

func capInWords(caps analysis.Caps, c analysis.Cap) string {
	switch caps.On {
	case analysis.OnCalls:
		return "Stop at " + numfmt.Plural(int(c.Limit), "call", "calls")
	case analysis.OnRetries:
		return "Stop after " + numfmt.Plural(int(c.Limit), "retry", "retries") + " of a step"
	}
	return "Stop at " + roundedUp(c.Limit) + " " + caps.Unit
}

// roundedUp writes a cap so that it still lets through the run that it was found at.
func roundedUp(limit float64) string {
	rounded := numfmt.Significant(limit, 3)
	if rounded < limit {
		rounded += math.Pow10(int(math.Floor(math.Log10(limit))) - 2)
	}
	return numfmt.Short(rounded)
}

func spending(caps analysis.Caps) string {
	switch caps.On {
	case analysis.OnCost:
		return "cost"
	case analysis.OnSeconds:
		return "time"
	}
	return caps.Unit
}

func unknownOutcomes(o *analysis.Figures) []Finding {
	if o.SuccessBounds == nil || o.Success == nil || o.Imputed() > 0 {
		return nil
	}
	words := fmt.Sprintf("%s no outcome. Rates of success go by the other %s.",
		numfmt.Plural(o.Runs-o.RunsWithOutcome, "run has", "runs have"), numfmt.Count(o.RunsWithOutcome))
	return []Finding{{Text: words, Pick: Pick{kind: withoutOutcome}, topic: saidAlready}}
}
