package answer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
)

func setName(name string) string { return text.ShortenMiddle(name, 40) }

func pInWords(p float64) string {
	switch {
	case p < 0.001:
		return "<0.001"
	case p < 0.05 && numfmt.Fixed(p, 3) == "0.050":
		return "<0.05"
	}
	return numfmt.Fixed(p, 3)
}

// A comparedFigure is one row of a comparison.
type comparedFigure struct {
	Key, Title string
	*analysis.Change
	isShare bool
	// hasNoInterval is true of a test that gives only a p.
	hasNoInterval bool
}

func withoutUnrecorded(all []comparedFigure) []comparedFigure {
	return slices.DeleteFunc(all, func(f comparedFigure) bool { return f.Change == nil })
}

// outcomeRows has the lead. A further test has a row only where it is the one that shows the set to be worse.
func outcomeRows(r analysis.Comparison) []comparedFigure {
	lead := comparedFigure{Key: "success", Title: "success", Change: r.Success, isShare: true}
	if r.Score != nil {
		lead = comparedFigure{Key: "score", Title: "mean score", Change: r.Score, isShare: true}
	}
	all := withoutUnrecorded([]comparedFigure{lead})
	byFall := func(c analysis.Change, fall *analysis.Fall) *analysis.Change {
		c.P = fall.P
		c.Verdict = fall.Verdict
		return &c
	}
	switch {
	case r.Lead().IsWorse():
	case r.OnTheseTasks.IsWorse() && r.Lead() != nil:
		all = append(all, comparedFigure{"on_these_tasks", "on these tasks", byFall(*r.Lead(), r.OnTheseTasks), true, true})
	case r.Missing.IsWorse() && r.Missing.High >= 0 && r.Missing.OnTheseTasks != nil:
		all = append(all, comparedFigure{"missing_as_failed", "missing as failed", byFall(r.Missing.Change, r.Missing.OnTheseTasks), true, true})
	case r.Missing.IsWorse():
		all = append(all, comparedFigure{"missing_as_failed", "missing as failed", &r.Missing.Change, true, false})
	}
	return all
}

func amountRows(r analysis.Comparison) []comparedFigure {
	all := []comparedFigure{
		{Key: "cost", Change: r.Cost}, {Key: "tokens", Title: "tokens a run", Change: r.Tokens},
		{Key: "seconds", Title: "seconds a run", Change: r.Seconds}, {Key: "tool_calls", Title: "tool calls a run", Change: r.ToolCalls},
		{Key: "tool_errors", Title: "tool errors a run", Change: r.ToolErrors}, {Key: "recovery", Title: "recovery actions a run", Change: r.Recovery},
	}
	if r.Cost != nil {
		all[0].Title = r.Cost.Unit + " a run"
	}
	return withoutUnrecorded(all)
}

// comparedRows lists those that both sets record, outcomes first.
func comparedRows(r analysis.Comparison) []comparedFigure {
	return append(outcomeRows(r), amountRows(r)...)
}

// decisive is the row that the verdict comes from. It reports false where there are no outcomes to compare.
func decisive(r analysis.Comparison) (comparedFigure, bool) {
	all := outcomeRows(r)
	if len(all) == 0 {
		return comparedFigure{}, false
	}
	return all[len(all)-1], true
}

// cells are the figure before and after, its change, the interval, p and the verdict.
func (f comparedFigure) cells() []string {
	plain, signed := numfmt.Amount, numfmt.SignedAmount
	if f.isShare {
		plain, signed = numfmt.Percent, numfmt.SignedPoints
	}
	interval := signed(f.Low) + " to " + signed(f.High)
	if f.hasNoInterval {
		interval = ""
	}
	return []string{plain(f.Before), plain(f.After), signed(f.Value), interval, pInWords(f.P), verdictInWords(f.Verdict)}
}

// ChangesTable is the table of one set against the first.
func ChangesTable(r analysis.Comparison) doc.Table {
	s := doc.Table{
		ID: "measured", Title: "Measured in the runs",
		Head: []string{"", text.ShortenMiddle(r.Against, 20), text.ShortenMiddle(r.Name, 20), "change", "95% interval", "p", "verdict"},
	}
	for _, f := range comparedRows(r) {
		s.Rows = append(s.Rows, doc.Row{Tone: ComparisonTone(f.Verdict), Cells: append([]string{f.Title}, f.cells()...)})
	}
	s.Notes = howSureOfComparison(r)
	return s
}

// howSureOfComparison says what would settle a comparison, how it was made, and what it leaves out.
func howSureOfComparison(r analysis.Comparison) []string {
	return slices.Concat(needs(r), method(r), caveats(r))
}

func method(r analysis.Comparison) (notes []string) {
	sizes := fmt.Sprintf("%s against %s", runsOf(r.Runs[0]), numfmt.Count(r.Runs[1]))
	switch {
	case r.PairedTasks > 0:
		notes = append(notes, fmt.Sprintf("Paired by task, over %s; each task's trials count as one unit. In all, %s.",
			numfmt.Plural(r.PairedTasks, "shared task", "shared tasks"), sizes))
	case r.Sampled:
		notes = append(notes, fmt.Sprintf("Unpaired and weighted, since the runs are a sample: %s.", sizes))
	default:
		notes = append(notes, fmt.Sprintf("Unpaired, since no task is shared: %s. A change may come from the tasks, not the agent.", sizes))
	}
	if r.FirstTrialsOnly {
		notes = append(notes, "Only first trials count, since how a task went decided whether it ran again.")
	}
	if r.Comparisons > 1 {
		notes = append(notes, fmt.Sprintf("Intervals and p are corrected for %d comparisons.", r.Comparisons))
	}
	if len(comparedRows(r)) > 1 {
		notes = append(notes, "Each figure is tested on its own.")
	}
	return notes
}

func caveats(r analysis.Comparison) (notes []string) {
	if r.LowAtWorst != nil && r.Verdict != analysis.Worse {
		notes = append(notes, fmt.Sprintf("If all that is missing went against %s, the interval would start at %s points: %s.",
			setName(r.Name), numfmt.SignedPoints(*r.LowAtWorst), whatIsMissing(r)))
	}
	for _, f := range amountRows(r) {
		if r.Success != nil && f.PairedTasks != r.PairedTasks {
			notes = append(notes, fmt.Sprintf("The row of %s is over the %s with that figure in both sets.", f.Title, numfmt.Plural(f.PairedTasks, "task", "tasks")))
		}
	}
	if r.MixesUnits {
		notes = append(notes, "The costs are in different units, and are not compared.")
	}
	return notes
}

func needs(r analysis.Comparison) []string {
	if r.TasksNeeded == nil || r.NeededFor == nil || r.Success == nil {
		return nil
	}
	more := numfmt.Count(*r.TasksNeeded) + " tasks in all"
	if r.PairedTasks == 0 {
		more = numfmt.Count(*r.TasksNeeded) + " tasks in each set"
	}
	if r.TrialsNeeded != nil {
		more += fmt.Sprintf(", or %s trials of each of these,", numfmt.Count(*r.TrialsNeeded))
	}
	return []string{fmt.Sprintf("To settle it: about %s would show a true difference of %s points four times in five.", more, numfmt.Points(*r.NeededFor))}
}

// FlipsTable has at most that many of the tasks that changed each way, and names those that are not shared.
func FlipsTable(r analysis.Comparison, rows int) doc.Table {
	s := doc.Table{ID: "flips", Title: "Tasks", Head: []string{"", text.ShortenMiddle(r.Against, 20), text.ShortenMiddle(r.Name, 20), ""}}
	if r.PairedTasks == 0 {
		return s
	}
	s.Title = fmt.Sprintf("Tasks that flipped: %s rose, %s fell", numfmt.Count(r.Gained.Count), numfmt.Count(r.Lost.Count))
	add := func(flips []analysis.Flip, way string, tone doc.Tone) {
		for _, f := range flips[:min(len(flips), rows)] {
			cells := []string{text.ShortenMiddle(f.Task, 60), numfmt.OutOf(f.Before[0], f.Before[1]), numfmt.OutOf(f.After[0], f.After[1]), way}
			s.Rows = append(s.Rows, doc.Row{Cells: cells, Tone: tone})
		}
	}
	add(r.Lost.Tasks, "fell", doc.Bad)
	add(r.Gained.Tasks, "rose", doc.Good)
	if rest := r.Gained.Count + r.Lost.Count - len(s.Rows); rest > 0 {
		s.Note("… and %s more; compare --format json lists them all.", numfmt.Count(rest))
	}
	name := func(which string, list analysis.List[string]) {
		if list.Count > 0 {
			s.Note("%s (%s): %s.", which, numfmt.Count(list.Count), someNames(list.Tasks, list.Count))
		}
	}
	name("Only in "+setName(r.Against), r.OnlyInFirst)
	name("Only in "+setName(r.Name), r.OnlyInThis)
	name("With no outcome in a set", r.Unjudged)
	return s
}

// leadTitle is that of the figure that the verdicts go by.
func leadTitle(results []analysis.Comparison) string {
	if slices.ContainsFunc(results, func(r analysis.Comparison) bool { return r.Score != nil }) {
		return "mean score"
	}
	return "success"
}

// qualifier follows a set's name where its verdict is not from the lead.
func (f comparedFigure) qualifier(results []analysis.Comparison) string {
	if f.Title == leadTitle(results) {
		return ""
	}
	return " (" + f.Title + ")"
}

// againstTheFirst has a row for each set against the first.
func againstTheFirst(results []analysis.Comparison) doc.Table {
	s := doc.Table{
		ID: "sets", Title: "Against " + setName(results[0].Against),
		Head: []string{"", leadTitle(results), "change", "95% interval", "p", "verdict"},
	}
	for _, r := range results {
		cells := []string{setName(r.Name), numfmt.None, "", "", "", string(r.Verdict)}
		if f, ok := decisive(r); ok {
			copy(cells[1:], f.cells()[1:])
			cells[0] += f.qualifier(results)
		}
		s.Rows = append(s.Rows, doc.Row{Cells: cells, Tone: ComparisonTone(r.Verdict)})
	}
	s.Note("Changes are in points. Intervals and p are corrected for %d comparisons.", len(results))
	return s
}

// SetsTable has a bar for the success or the score of each set, in all its runs, and its verdict against the first.
func SetsTable(p project.Project) doc.Table {
	s := doc.Table{ID: "sets", Title: "Each set, in all its runs", Head: []string{"", leadTitle(p.Comparisons()), "runs", "against the first"}, Bars: true}
	for i, set := range p.Sets() {
		row := doc.Row{Cells: []string{setName(set.Name), numfmt.None, numfmt.Count(set.Figures.Runs), ""}}
		if success := cmp.Or(set.Figures.Score, set.Figures.Success); success != nil {
			row.Cells[1] = numfmt.Percent(success.Value)
			row.Bar = success.Value
		}
		if i > 0 {
			row.Cells[3] = string(p.Comparisons()[i-1].Verdict)
			row.Tone = ComparisonTone(p.Comparisons()[i-1].Verdict)
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}
