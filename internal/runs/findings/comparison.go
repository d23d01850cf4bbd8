package findings

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/runs/measure"
	"github.com/agentodds/agentodds/internal/runs/record"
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

// A Figure is one row of a comparison.
type Figure struct {
	Key, Title string
	*measure.Change
}

// Figures lists those that both sets record, success first.
func Figures(r measure.Result) []Figure {
	all := []Figure{
		{"success", "success", r.Success}, {"cost", "cost a run", r.Cost}, {"tokens", "tokens a run", r.Tokens},
		{"seconds", "seconds a run", r.Seconds}, {"tool_calls", "tool calls a run", r.ToolCalls},
		{"tool_errors", "tool errors a run", r.ToolErrors}, {"recovery", "recovery actions a run", r.Recovery},
	}
	if r.Cost != nil {
		all[1].Title = r.Cost.Unit + " a run"
	}
	return slices.DeleteFunc(all, func(f Figure) bool { return f.Change == nil })
}

// Changes is the table of one set against the first.
func Changes(r measure.Result) report.Section {
	s := report.Section{
		ID: "measured", Title: "Measured in the runs",
		Head: []string{"", text.ShortenMiddle(r.Against, 20), text.ShortenMiddle(r.Name, 20), "change", "95% interval", "p", "verdict"},
	}
	for _, f := range Figures(r) {
		plain, signed := numfmt.Amount, numfmt.SignedAmount
		if f.Change == r.Success {
			plain, signed = numfmt.Percent, numfmt.SignedPoints
		}
		s.Rows = append(s.Rows, report.Row{Tone: Tone(f.Verdict), Cells: []string{
			f.Title, plain(f.Before), plain(f.After), signed(f.Value), signed(f.Low) + " to " + signed(f.High), pInWords(f.P), string(f.Verdict),
		}})
	}
	s.Notes = HowSure(r)
	return s
}

// HowSure says what would settle a comparison, how it was made, and what it leaves out.
func HowSure(r measure.Result) []string { return slices.Concat(needs(r), method(r), caveats(r)) }

func method(r measure.Result) (notes []string) {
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
	if r.Comparisons > 1 {
		notes = append(notes, fmt.Sprintf("Intervals and p are corrected for %d comparisons.", r.Comparisons))
	}
	if len(Figures(r)) > 1 {
		notes = append(notes, "Each figure is tested on its own.")
	}
	return notes
}

func caveats(r measure.Result) (notes []string) {
	if r.LowAtWorst != nil {
		notes = append(notes, fmt.Sprintf("%s no outcome. If all went against %s, the interval would start at %s points.",
			numfmt.Plural(r.NoOutcome, "run has", "runs have"), setName(r.Name), numfmt.SignedPoints(*r.LowAtWorst)))
	}
	for _, f := range Figures(r) {
		if r.Success != nil && f.PairedTasks != r.PairedTasks {
			notes = append(notes, fmt.Sprintf("The row of %s is over the %s with that figure in both sets.", f.Title, numfmt.Plural(f.PairedTasks, "task", "tasks")))
		}
	}
	if r.MixesUnits {
		notes = append(notes, "The costs are in different units, and are not compared.")
	}
	return notes
}

func needs(r measure.Result) []string {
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

// Flips has at most that many of the tasks that changed each way, and names those that are not shared.
func Flips(r measure.Result, rows int) report.Section {
	s := report.Section{ID: "flips", Title: "Tasks", Head: []string{"", text.ShortenMiddle(r.Against, 20), text.ShortenMiddle(r.Name, 20), ""}}
	if r.PairedTasks == 0 {
		return s
	}
	s.Title = fmt.Sprintf("Tasks that flipped: %s better, %s worse", numfmt.Count(r.Gained.Count), numfmt.Count(r.Lost.Count))
	add := func(flips []measure.Flip, verdict measure.Verdict) {
		for _, f := range flips[:min(len(flips), rows)] {
			cells := []string{text.ShortenMiddle(f.Task, 60), numfmt.OutOf(f.Before[0], f.Before[1]), numfmt.OutOf(f.After[0], f.After[1]), string(verdict)}
			s.Rows = append(s.Rows, report.Row{Cells: cells, Tone: Tone(verdict)})
		}
	}
	add(r.Lost.Tasks, measure.Worse)
	add(r.Gained.Tasks, measure.Better)
	if rest := r.Gained.Count + r.Lost.Count - len(s.Rows); rest > 0 {
		s.Note("… and %s more; compare --format json lists them all.", numfmt.Count(rest))
	}
	leftOut := func(why string, list measure.List[string]) {
		if list.Count > 0 {
			s.Note("%s, and left out (%s): %s.", why, numfmt.Count(list.Count), someNames(list.Tasks, list.Count))
		}
	}
	leftOut("Only in "+setName(r.Against), r.OnlyInFirst)
	leftOut("Only in "+setName(r.Name), r.OnlyInThis)
	leftOut("With no outcome in a set", r.Unjudged)
	return s
}

// standings has a row for each set against the first.
func standings(results []measure.Result) report.Section {
	s := report.Section{
		ID: "sets", Title: "Success against " + setName(results[0].Against),
		Head: []string{"", "success", "change", "95% interval", "p", "verdict"},
	}
	for _, r := range results {
		cells := []string{setName(r.Name), numfmt.None, "", "", "", string(r.Verdict)}
		if c := r.Success; c != nil {
			copy(cells[1:], []string{
				numfmt.Percent(c.After), numfmt.SignedPoints(c.Value), numfmt.SignedPoints(c.Low) + " to " + numfmt.SignedPoints(c.High), pInWords(c.P),
			})
		}
		s.Rows = append(s.Rows, report.Row{Cells: cells, Tone: Tone(r.Verdict)})
	}
	s.Note("Changes are in points. Intervals and p are corrected for %d comparisons.", len(results))
	return s
}

// Sets has a bar for the success of each set, in all its runs, and its verdict against the first.
func Sets(book *record.Book) report.Section {
	s := report.Section{ID: "sets", Title: "Each set, in all its runs", Head: []string{"", "success", "runs", "against the first"}, Bars: true}
	for i, set := range book.Sets {
		row := report.Row{Cells: []string{setName(set.Name), numfmt.None, numfmt.Count(set.Figures.Runs), ""}}
		if success := set.Figures.Success; success != nil {
			row.Cells[1] = numfmt.Percent(success.Value)
			row.Bar = success.Value
		}
		if i > 0 {
			row.Cells[3] = string(book.Measured[i-1].Verdict)
			row.Tone = Tone(book.Measured[i-1].Verdict)
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

// Comparison is all that the command prints. With many sets, each one's tasks are named in brief.
func Comparison(results []measure.Result) (sections []report.Section) {
	flips := 10
	if len(results) > 1 {
		sections = append(sections, standings(results))
		flips = 2
	}
	for _, r := range results {
		changes := Changes(r)
		changes.Title = Verdict(r)
		sections = append(sections, changes, Flips(r, flips))
	}
	return sections
}
