package answer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// A RunsTable is a section whose rows each stand for some runs.
type RunsTable struct {
	doc.Table
	Picks []Pick
	// More counts the rows that it leaves out.
	More int
	// Remark stands for its notes, in a few words.
	Remark string

	restTitle string
}

func (t *RunsTable) add(pick Pick, row doc.Row) {
	t.Rows = append(t.Rows, row)
	t.Picks = append(t.Picks, pick)
}

// Without leaves out the rows that some findings tell of, and then says so in its title.
func (t RunsTable) Without(told []Finding) RunsTable {
	rest := t
	rest.Rows, rest.Picks = nil, nil
	for i, pick := range t.Picks {
		if !slices.ContainsFunc(told, func(f Finding) bool { return f.Pick == pick && (f.IsOfAnError() || pick.isOfFault()) }) {
			rest.add(pick, t.Rows[i])
		}
	}
	if len(rest.Rows) < len(t.Rows) {
		rest.Title = t.restTitle
	}
	return rest
}

// noteRest says how many rows a table leaves out.
func (t *RunsTable) noteRest(all int) {
	t.More = all - len(t.Rows)
	if t.More > 0 {
		t.Note("… and %s more; fit --format json lists them all.", numfmt.Count(t.More))
	}
}

// errorLabel names a group of errors by its tool and its pattern.
func errorLabel(g analysis.ErrorGroup) string {
	if g.Tool == "" || g.Pattern == "" {
		return cmp.Or(g.Pattern, toolName(g.Tool))
	}
	return toolName(g.Tool) + ": " + g.Pattern
}

// ErrorsInOrder has the places of the errors: most failed runs first or, where outcomes are few, the costliest.
func ErrorsInOrder(o *analysis.Figures) []int {
	places := make([]int, len(o.Errors))
	for i := range places {
		places[i] = i
	}
	if _, spent := errorSpending(o); spent != nil && !mostHaveOutcomes(o) {
		slices.SortStableFunc(places, func(a, b int) int { return spent.compare(o.Errors[b], o.Errors[a]) })
	}
	return places
}

// ErrorsTable has at most that many groups, as ErrorsInOrder.
func ErrorsTable(o *analysis.Figures, rows int) RunsTable {
	t := RunsTable{Table: doc.Table{ID: "errors", Title: "Errors", Head: []string{"", "times", "runs"}, Wraps: true}, restTitle: "Other errors"}
	if len(o.Errors) == 0 {
		return t
	}
	spentUnit, spent := errorSpending(o)
	if o.Success != nil {
		t.Head = append(t.Head, "failed", "most gain")
	}
	ofCalls := slices.ContainsFunc(o.Errors, func(g analysis.ErrorGroup) bool { return !g.OfRun })
	if ofCalls {
		t.Head = append(t.Head, "retry worked")
	}
	if ofCalls && spent != nil {
		t.Head = append(t.Head, spentUnit)
	}
	for _, i := range ErrorsInOrder(o)[:min(len(o.Errors), rows)] {
		g := o.Errors[i]
		cells := []string{errorLabel(g), numfmt.Count(g.Count), numfmt.Count(g.Runs)}
		if o.Success != nil {
			cells = append(cells, numfmt.Count(g.FailedRuns), ifRecorded(g.MostGain, numfmt.SignedPoints))
		}
		if ofCalls {
			cells = append(cells, retriesInBrief(g))
		}
		if ofCalls && spent != nil {
			cells = append(cells, ifRecorded(spent(g), numfmt.Amount))
		}
		t.add(Pick{kind: withError, place: i}, doc.Row{Cells: cells})
	}
	t.noteRest(len(o.Errors))
	if o.Success != nil {
		t.Remark = "most gain: points, if those failed runs all succeeded"
		t.Note("The most gain is in points, if every failed run with the error then succeeded.")
	}
	if ofCalls {
		t.Note("A retry worked if the next call at that step or tool gave no error, whatever its arguments.")
	}
	return t
}

func retriesInBrief(g analysis.ErrorGroup) string {
	if g.Retries == 0 {
		return numfmt.None
	}
	return numfmt.OutOf(g.RetriesWorked, g.Retries)
}

func ifRecorded(value *float64, format func(float64) string) string {
	if value == nil {
		return ""
	}
	return format(*value)
}

// An errorAmount is what a group's calls used, or nil if that is not recorded.
type errorAmount func(analysis.ErrorGroup) *float64

func (amount errorAmount) orZero(g analysis.ErrorGroup) float64 {
	if recorded := amount(g); recorded != nil {
		return *recorded
	}
	return 0
}

func (amount errorAmount) compare(a, b analysis.ErrorGroup) int {
	return cmp.Compare(amount.orZero(a), amount.orZero(b))
}

// errorSpending picks money before tokens, unless few runs record it. The function is nil where neither is recorded.
func errorSpending(o *analysis.Figures) (unit string, of errorAmount) {
	switch {
	case o.Cost != nil && (o.Spending == nil || o.Spending.On == analysis.OnCost):
		return o.Cost.Unit, func(g analysis.ErrorGroup) *float64 { return g.Cost }
	case o.Tokens != nil && o.Caching == nil: // with a cache, a late call would weigh more than it cost
		return o.Tokens.Unit, func(g analysis.ErrorGroup) *float64 { return g.Tokens }
	}
	return "", nil
}

func wholePercent(x float64) string { return numfmt.Fixed(100*x, 0) + "%" }

func wholePoints(x float64) string {
	written := numfmt.Fixed(100*x, 0)
	if x > 0 {
		return "+" + written
	}
	if x < 0 && written == "0" {
		return "-0"
	}
	return written
}

// ToolsTable has at most that many, with how the runs that call each one end: the surest to end badly first.
func ToolsTable(o *analysis.Figures, rows int) RunsTable {
	t := RunsTable{Table: doc.Table{ID: "tools", Title: "Runs that call each tool", Head: []string{"", "calls failed", "rate", "runs"}}}
	if !slices.ContainsFunc(o.Tools, func(t analysis.Tool) bool { return t.Name != "" }) {
		return t
	}
	anyWithin := slices.ContainsFunc(o.Tools, func(t analysis.Tool) bool { return t.WithinTask != nil })
	if o.Success != nil {
		t.Head = []string{"", "errors", "succeed", "95% interval"}
	}
	if anyWithin {
		t.Head = append(t.Head, "within a task")
	}
	for _, place := range worstToolsFirst(o.Tools)[:min(len(o.Tools), rows)] {
		t.add(Pick{kind: withTool, place: place}, toolRow(o, o.Tools[place]))
	}
	t.noteRest(len(o.Tools))
	if o.Success != nil {
		t.Remark = "association, not cause"
		t.Note("This is association: hard tasks may need a tool that does no harm.")
	}
	if anyWithin {
		t.Note("Within a task: points of success, in trials that call it against trials that do not.")
	}
	return t
}

func worstToolsFirst(tools []analysis.Tool) []int {
	places := make([]int, len(tools))
	for i := range places {
		places[i] = i
	}
	high := func(place int) float64 { return cmp.Or(tools[place].Success, &stats.Estimate{High: 1}).High }
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(high(a), high(b)) })
	return places
}

func toolRow(o *analysis.Figures, tool analysis.Tool) doc.Row {
	if o.Success == nil {
		return doc.Row{Cells: []string{toolName(tool.Name), numfmt.OutOf(tool.Errors, tool.Calls), roundShare(errorRate(tool)), numfmt.Count(tool.Runs)}}
	}
	row := doc.Row{Cells: []string{toolName(tool.Name), numfmt.Count(tool.Errors), numfmt.OutOf(tool.Successes, tool.Successes+tool.FailedRuns), ""}}
	if tool.Success != nil {
		row.Cells[3] = numfmt.Range(tool.Success.Low, tool.Success.High, wholePercent)
	}
	if o.GoesWithFailure(tool) {
		row.Tone = doc.Warning
	}
	if w := tool.WithinTask; w != nil {
		row.Cells = append(row.Cells, wholePoints(w.Value)+numfmt.Bracketed(w.Low, w.High, wholePoints))
	}
	return row
}

// CapsTable has, for each kind, the lowest cap that loses at most one success in 50, and one that loses none.
func CapsTable(o *analysis.Figures) RunsTable {
	t := RunsTable{Table: doc.Table{ID: "caps", Title: "What a cap would have done", Head: []string{"", "successes kept", "saved"}}}
	for _, caps := range o.AllCaps() {
		all := caps.None().Successes
		lossless := caps.Limits[slices.IndexFunc(caps.Limits, func(c analysis.Cap) bool { return c.Successes == all })]
		for _, c := range slices.Compact([]analysis.Cap{caps.Best(), lossless}) {
			if all > 0 && caps.Saving(c) > 0 {
				saved := numfmt.Percent(caps.Saving(c)) + " of " + spending(caps)
				t.add(capPick(caps, c), doc.Row{Cells: []string{capInWords(caps, c), numfmt.OutOf(c.Successes, all), saved}})
			}
		}
	}
	if len(t.Rows) > 0 {
		t.Remark = "a replay: on new runs a cap may lose more"
		t.Note("A replay of these runs: on new ones a cap may lose more.")
	}
	return t
}

// tasksTable names the tasks that never, sometimes and always succeed.
func tasksTable(o *analysis.Figures) doc.Table {
	s := doc.Table{Title: "Tasks"}
	if !hasTrials(o) {
		return s
	}
	add := func(how string, count int, names []string) {
		if count > 0 {
			s.Note("%s succeed (%s): %s.", how, numfmt.Count(count), someNames(names, count))
		}
	}
	add("Never", o.TasksNever, o.TaskNames.Never)
	add("Sometimes", o.TasksSometimes, o.TaskNames.Sometimes)
	add("Always", o.TasksAlways, o.TaskNames.Always)
	return s
}

// someNames lists as many of that many names as fill a few lines.
func someNames(names []string, count int) string {
	const room = 240
	var shown []string
	used := 0
	for _, name := range names {
		shown = append(shown, text.ShortenMiddle(name, 60))
		used += len(shown[len(shown)-1]) + len(", ")
		if used > room {
			break
		}
	}
	if len(shown) < count {
		return strings.Join(shown, ", ") + " and " + numfmt.Count(count-len(shown)) + " more"
	}
	return strings.Join(shown, ", ")
}
