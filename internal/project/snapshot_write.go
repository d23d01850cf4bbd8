package project

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// What one snapshot keeps, shared among its sets: rows of each list of findings, and bytes of runs.
const (
	mostRows, leastRows = 1000, 20
	mostRunBytes        = 6 << 20
	longestName         = 200
)

// RecordedJSON is the "recorded" member of a snapshot.
type RecordedJSON struct {
	Open     int                   `json:"open"`
	Measured []analysis.Comparison `json:"measured,omitempty"`
	Replay   *replayJSON           `json:"replay,omitempty"`
	Sets     []setJSON             `json:"sets"`
}

type replayJSON struct {
	Policy   policy.Policy   `json:"policy"`
	Pins     []policyPinJSON `json:"pins,omitempty"`
	Baseline int             `json:"baseline,omitempty"`
}

type policyPinJSON struct {
	Name   string        `json:"name"`
	Policy policy.Policy `json:"policy"`
}

type setJSON struct {
	Name        string            `json:"name"`
	NameIsLabel bool              `json:"name_is_label,omitempty"`
	Observed    *analysis.Figures `json:"observed"`
	Scenario    fileText          `json:"scenario"`
	Warnings    []string          `json:"warnings,omitempty"` // about the reading
	KeepClean   float64           `json:"keep_clean,omitempty"`
	// The runs name these by their places, from 1.
	Files    []string  `json:"files"`
	Tools    []string  `json:"tools"`
	Messages []string  `json:"messages"`
	Runs     []runJSON `json:"runs"`
	// Lost are among those that were left out. They are kept only beside all the runs.
	Lost []runJSON `json:"lost,omitempty"`
}

// fileText keeps its line ends when it is read.
type fileText string

type runJSON struct {
	Name    string  `json:"run"`
	Task    string  `json:"task,omitempty"`
	File    int     `json:"file"`
	Outcome string  `json:"outcome,omitempty"`
	Score   float64 `json:"score,omitempty"`
	// Review is a judge's score of the result.
	Review *float64 `json:"review,omitempty"`
	// Trial is 1 more than its number. Where there is none and tasks differ in their trials, First marks a task's first ones.
	Trial  int32  `json:"trial,omitempty"`
	First  bool   `json:"first,omitempty"`
	Detail string `json:"detail"`
	// Counts are the steps, calls, errors and recovery actions.
	Counts [4]int32 `json:"counts"`
	// Calls has a word for each: its tool, step, kind, arguments and error, with dots between.
	// Arguments are numbered within the run. The error is 0 for none, or else 1 more than its message.
	// A further 1 marks a call that was made together with the one before. After that 1, or a 0, comes its branch if it has one.
	Calls    string       `json:"calls,omitempty"`
	Reviews  runs.Reviews `json:"reviews,omitzero"`
	Message  int          `json:"message,omitempty"` // of the run's own error
	Cost     *float64     `json:"cost,omitempty"`
	Currency string       `json:"currency,omitempty"`
	Tokens   *float64     `json:"tokens,omitempty"`
	Seconds  *float64     `json:"seconds,omitempty"`
	Weight   float64      `json:"weight,omitempty"`
	Start    int64        `json:"start,omitempty,string"` // in nanoseconds since 1970
	Fault    faultJSON    `json:"fault,omitzero"`
}

// faultJSON names a run's row of differences or of failed_checks, and its bad call, by their places from 1.
type faultJSON struct {
	Difference int `json:"difference,omitempty"`
	Check      int `json:"check,omitempty"`
	Call       int `json:"call,omitempty"`
}

var (
	outcomeNames = []string{
		runs.NoOutcome: "", runs.Succeeded: "success", runs.Failed: "failure", runs.SilentlyWrong: "silent_wrong", runs.GivenUp: "given_up",
	}
	detailNames = []string{runs.OutcomeOnly: "outcome", runs.Counts: "counts", runs.ToolCalls: "calls", runs.MarkedSteps: "steps"}
)

// Recorded is what a snapshot keeps of the runs, or nil with none. Every set must have its model: see FitAll.
func (p Project) Recorded() *RecordedJSON {
	sets := p.Sets()
	if sets == nil {
		return nil
	}
	rows := max(mostRows/len(sets), leastRows)
	written := &RecordedJSON{Open: p.open}
	if p.Replay.IsSet() {
		written.Replay = &replayJSON{Policy: p.Policy(), Baseline: p.Replay.Baseline}
	}
	for _, pin := range p.Replay.Pins {
		written.Replay.Pins = append(written.Replay.Pins, policyPinJSON{pin.Name, pin.Policy})
	}
	for _, c := range p.Comparisons() {
		written.Measured = append(written.Measured, shortResult(c, rows))
	}
	for _, set := range sets {
		s := setJSON{Name: set.Name, NameIsLabel: set.NameIsLabel, Observed: shortFigures(*set.Figures, rows), KeepClean: set.KeepClean}
		s.Warnings = set.Warnings[:min(len(set.Warnings), leastRows)]
		s.Scenario = fileText(set.Model().TOML(nil))
		s.addRuns(set, mostRunBytes/len(sets))
		written.Sets = append(written.Sets, s)
	}
	return written
}

// firstRows copies the first rows of a list, with each name that is given cut short.
func firstRows[T any](all []T, rows int, name func(*T) *string) []T {
	kept := append([]T{}, all[:min(len(all), rows)]...)
	return renamed(kept, name, func(whole string) string { return text.Shorten(whole, longestName) })
}

func itself(name *string) *string { return name }

func shortFigures(f analysis.Figures, rows int) *analysis.Figures {
	f.Errors = firstRows(f.Errors, rows, func(g *analysis.ErrorGroup) *string { return &g.Tool })
	f.Differences = firstRows(f.Differences, rows, func(d *analysis.Difference) *string { return &d.Tool })
	f.FailedChecks = firstRows(f.FailedChecks, rows, func(c *analysis.FailedCheck) *string { return &c.Check })
	if f.TimeUse != nil {
		f.TimeUse = new(*f.TimeUse)
		f.TimeUse.Tools = firstRows(f.TimeUse.Tools, rows, func(t *analysis.ToolTime) *string { return &t.Tool })
	}
	f.Tools = firstRows(f.Tools, rows, func(t *analysis.Tool) *string { return &t.Name })
	f.Shifts = firstRows(f.Shifts, rows, func(s *analysis.Shift) *string { return &s.Tool })
	f.MixChanges = firstRows(f.MixChanges, rows, func(s *analysis.Shift) *string { return &s.Tool })
	f.LeftOut = firstRows(f.LeftOut, rows, func(o *runs.Omission) *string { return &o.Run })
	for _, names := range []*[]string{&f.NoOutcome, &f.UnreadFiles, &f.TaskNames.Never, &f.TaskNames.Sometimes, &f.TaskNames.Always} {
		*names = firstRows(*names, rows, itself)
	}
	return &f
}

func shortResult(r analysis.Comparison, rows int) analysis.Comparison {
	task := func(f *analysis.Flip) *string { return &f.Task }
	r.Gained.Tasks = firstRows(r.Gained.Tasks, rows, task)
	r.Lost.Tasks = firstRows(r.Lost.Tasks, rows, task)
	r.OnlyInFirst.Tasks = firstRows(r.OnlyInFirst.Tasks, rows, itself)
	r.OnlyInThis.Tasks = firstRows(r.OnlyInThis.Tasks, rows, itself)
	r.Unjudged.Tasks = firstRows(r.Unjudged.Tasks, rows, itself)
	r.UnreadFiles = firstRows(r.UnreadFiles, rows, itself)
	r.Broken.Tasks = firstRows(r.Broken.Tasks, rows, itself)
	return r
}

// addRuns takes all the runs or, if they need more room than that, those of tasks drawn at random.
// The draw goes by their names, so that all sets keep the same tasks. Only the first is kept in part.
func (s *setJSON) addRuns(set *Set, room int) {
	const bytesBesides = 370 // a run's keys and numbers, at most
	const bytesOfReviews, bytesOfFault = 120, 90
	rows := s.rowsOfCauses(set.Figures)
	w := runWriter{set: set.Set, firsts: set.firstsOfUnevenTrials()}
	order, draws := make([]int, len(set.ByTask)), make([]string, len(set.ByTask))
	for i, trials := range set.ByTask {
		digest := sha256.Sum256([]byte(analysis.TaskName(trials)))
		order[i], draws[i] = i, string(digest[:])
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(draws[a], draws[b]) })
	kept := make([][]runJSON, len(order))
	for _, task := range order {
		for _, run := range set.ByTask[task] {
			if room < 0 {
				break
			}
			written := w.write(run)
			if fault, isExplained := set.Figures.Faults[run]; isExplained {
				written.Fault = rows[fault.Cause]
				written.Fault.Call = fault.Call + 1
				room -= bytesOfFault
			}
			if run.Reviews.Made > 0 {
				room -= bytesOfReviews
			}
			room -= bytesBesides + sizeOf(written.Name, written.Task, written.Currency) + len(written.Calls) + w.newBytes()
			if room >= 0 {
				kept[task] = append(kept[task], written)
			} else if task != order[0] {
				kept[task] = nil
			}
		}

	}
	s.Runs = slices.Concat(kept...)
	for _, run := range set.Lost() {
		if room >= 0 {
			s.Lost = append(s.Lost, w.write(run))
			room -= bytesBesides + sizeOf(run.Name, run.Task) + w.newBytes()
		}
	}
	s.Files = w.files.list
	s.Tools = w.tools.list
	s.Messages = w.messages.list
}

// rowsOfCauses has only the rows that the snapshot keeps.
func (s *setJSON) rowsOfCauses(whole *analysis.Figures) map[analysis.Cause]faultJSON {
	rows := map[analysis.Cause]faultJSON{}
	for i := range s.Observed.Differences {
		rows[whole.Differences[i].Cause()] = faultJSON{Difference: i + 1}
	}
	for i := range s.Observed.FailedChecks {
		rows[whole.FailedChecks[i].Cause()] = faultJSON{Check: i + 1}
	}
	return rows
}

func (s *Set) firstsOfUnevenTrials() map[*runs.Run]bool {
	if len(s.Runs) == s.MostTrials*len(s.ByTask) {
		return nil
	}
	firsts := map[*runs.Run]bool{}
	for _, run := range s.FirstTrials().Runs {
		firsts[run] = true
	}
	return firsts
}

// sizeOf is the bytes that texts take in JSON.
func sizeOf(texts ...string) int {
	written, _ := json.Marshal(texts) // text always encodes
	return len(written)
}

// A numbering gives each text its place in a list, from 1. The empty text is 0.
type numbering struct {
	list   []string
	places map[string]int
	bytes  int
}

func (n *numbering) of(name string) int {
	const indent = 16
	if _, seen := n.places[name]; !seen && name != "" {
		if n.places == nil {
			n.places = map[string]int{}
		}
		n.list = append(n.list, text.Shorten(name, longestName))
		n.places[name] = len(n.list)
		n.bytes += indent + sizeOf(n.list[len(n.list)-1])
	}
	return n.places[name]
}

type runWriter struct {
	set                    *runs.Set
	files, tools, messages numbering
	counted                int
	firsts                 map[*runs.Run]bool
}

// newBytes is how much the lists have grown since it was last asked.
func (w *runWriter) newBytes() int {
	before := w.counted
	w.counted = w.files.bytes + w.tools.bytes + w.messages.bytes
	return w.counted - before
}

func (w *runWriter) write(run *runs.Run) runJSON {
	used := func(m runs.Measure) *float64 {
		if amount, recorded := run.Used(m); recorded {
			return &amount
		}
		return nil
	}
	written := runJSON{
		Name: run.Name, Task: run.Task, File: w.files.of(run.Source), Outcome: outcomeNames[run.Outcome], Detail: detailNames[run.Detail],
		Counts: [4]int32{run.Steps, run.CallCount, run.Errors, run.Hops}, Calls: w.calls(run), Reviews: run.Reviews,
		Message: w.messages.of(w.set.Pattern(run.Message)), Cost: used(runs.Money), Tokens: used(runs.Tokens), Seconds: used(runs.Seconds), Start: run.Start,
		Score: run.Score, Trial: run.Trial, First: run.Trial == 0 && w.firsts[run],
	}
	if written.Cost != nil {
		written.Currency = run.Currency
	}
	if run.Review.Given {
		written.Review = &run.Review.Score
	}
	if run.Weight != 1 {
		written.Weight = run.Weight
	}
	return written
}

func (w *runWriter) calls(run *runs.Run) string {
	var words []string
	arguments := map[runs.Arguments]int{0: 0}
	for _, call := range run.Calls {
		if _, seen := arguments[call.Arguments]; !seen {
			arguments[call.Arguments] = len(arguments)
		}
		failure := 0
		if call.Failed {
			failure = 1 + w.messages.of(w.set.Pattern(call.Message))
		}
		word := fmt.Sprintf("%d.%d.%d.%d.%d", w.tools.of(w.set.Text(call.Tool)), call.Step, call.Kind, arguments[call.Arguments], failure)
		if call.Joined {
			word += ".1"
		} else if call.Branch > 0 {
			word += ".0"
		}
		if call.Branch > 0 {
			word += fmt.Sprint(".", call.Branch)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}
