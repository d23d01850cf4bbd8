package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// A Fate is the kind of a run.
type Fate int

// The fates.
const (
	Calm        Fate = iota
	Unrecovered      // with no storm
	Stormy
)

// FateOf tells the kinds of run apart.
func FateOf(run engine.LoadRun) Fate {
	switch {
	case run.Storm:
		return Stormy
	case math.IsInf(run.Recovery, 1):
		return Unrecovered
	}
	return Calm
}

func runsByFate(l *engine.Load) (camps [Stormy + 1][]engine.LoadRun) {
	for _, run := range l.Runs {
		camps[FateOf(run)] = append(camps[FateOf(run)], run)
	}
	return camps
}

// TypicalRun is the index of the first run of the commonest kind.
func TypicalRun(l *engine.Load) int {
	camps := runsByFate(l)
	return slices.IndexFunc(l.Runs, func(run engine.LoadRun) bool {
		return !slices.ContainsFunc(camps[:], func(other []engine.LoadRun) bool { return len(other) > len(camps[FateOf(run)]) })
	})
}

// RunOfEachFate lists the typical run, and then the first of each other kind.
func RunOfEachFate(l *engine.Load) []int {
	indexes := []int{TypicalRun(l)}
	for fate := range Stormy + 1 {
		if i := slices.IndexFunc(l.Runs, func(run engine.LoadRun) bool { return FateOf(run) == fate }); i >= 0 && i != indexes[0] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// LoadVerdict says how many calls a task sent in one run, how the system fared, and how many runs went that way.
func LoadVerdict(r *engine.Result, index int) string {
	l := r.Figures.Load()
	run := l.Runs[index]
	calls := "1 call"
	if mean := numfmt.Significant(run.Calls, 3); mean != 1 {
		calls = numfmt.Short(mean) + " calls"
	}
	calls += " a task against an ideal of " + numfmt.Count(l.IdealCalls)
	if l.Partial {
		return strings.TrimSpace("So far, " + calls + "… " + l.Overload)
	}
	sentences := []string{calls + fateInWords(l, run) + ".", cmp.Or(l.Overload, run.Strain), stormsInWords(l, run)}
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

func fateInWords(l *engine.Load, run engine.LoadRun) string {
	switch {
	case run.Storm && math.IsInf(run.Recovery, 1):
		return ", and the system was never itself again"
	case run.Storm, l.Overload != "", run.Strain != "":
		return ""
	case math.IsInf(run.Recovery, 1):
		return ", and the system was not itself again by the time the last task arrived"
	case run.Recovery < 0.5:
		return ", and the system was itself again as soon as the incident ended"
	case run.Recovery > 0:
		return ", and the system was itself again " + inSeconds(math.Round(run.Recovery)) + " after the incident"
	case l.DownUntil > l.DownFrom:
		return ". No task arrived after the incident"
	}
	return ", with no incident"
}

// stormsInWords says how many runs had a storm, or else how many did not recover. It is "" where that is nothing new.
func stormsInWords(l *engine.Load, run engine.LoadRun) string {
	all, among := runsByFate(l), func(n int) string {
		if n == len(l.Runs) {
			return fmt.Sprintf("all %d runs", n)
		}
		return fmt.Sprintf("%d of %d runs", n, len(l.Runs))
	}
	switch {
	case run.Storm && len(l.Runs) == 1:
		return "Retries kept the provider refusing."
	case run.Storm:
		return "Retries kept the provider refusing: the storm came in " + among(len(all[Stormy])) + "."
	case all[Stormy] != nil:
		return "The storm came in " + among(len(all[Stormy])) + "."
	case all[Unrecovered] != nil && all[Calm] != nil:
		return "It did not recover in " + among(len(all[Unrecovered])) + "."
	}
	return ""
}

func isOverloaded(f *engine.Figures) bool { return f.Load() != nil && f.Load().Overload != "" }

// unsoundly says in a few words what is wrong with a system that is not Sound, and otherwise nothing.
func unsoundly(f *engine.Figures) string {
	switch {
	case f.Load().Sound():
		return ""
	case isOverloaded(f):
		return "the queue keeps growing"
	}
	return "storms come"
}

// LoadSummary has a row for each kind of run, and tells of a typical one.
func LoadSummary(r *engine.Result) doc.Table {
	f, l := r.Figures, r.Figures.Load()
	run := TypicalRun(l)
	s := doc.Table{ID: "load", Title: WithoutRanges("Load", f), Head: []string{"", "runs", "success", "calls a task", "itself again after"}}
	add := func(label string, runs []engine.LoadRun) {
		var success, calls float64
		for _, run := range runs {
			success += run.Success / float64(len(runs))
			calls += run.Calls / float64(len(runs))
		}
		s.Add(label, numfmt.Count(len(runs)), numfmt.Percent(numfmt.Tidy(success)), numfmt.Fixed(calls, 2), recoveryOf(runs))
	}
	for fate, runs := range runsByFate(l) {
		if runs != nil {
			add([...]string{Calm: "No storm", Unrecovered: "Not recovered", Stormy: "Storm"}[fate], runs)
		}
	}
	s.Note("Run %d: %s", run+1, LoadVerdict(r, run))
	s.Note("Over all runs, a task sends %s calls, of which %s are refused. The worst case is %s.",
		Stated(f, engine.Calls), Stated(f, engine.RefusedCalls), numfmt.Short(r.WorstCalls))
	return s
}

// recoveryOf gives the median of runs of one kind.
func recoveryOf(runs []engine.LoadRun) string {
	times := each(runs, func(run engine.LoadRun) float64 { return run.Recovery })
	slices.Sort(times)
	switch median := times[len(times)/2]; {
	case math.IsNaN(median):
		return "-"
	case math.IsInf(median, 1):
		return "never"
	default:
		return inSeconds(math.Round(median)) + " (median)"
	}
}

// RunOverTime is the Load view's picture as a table.
func RunOverTime(r *engine.Result, index int) doc.Table {
	const mostRows = 16
	l := r.Figures.Load()
	run := l.Runs[index]
	s := doc.Table{
		ID: "over_time", Title: fmt.Sprintf("Run %d over time (simulated)", index+1),
		Head: []string{"from", "sent", "accepted", "running", "waiting", "right", "wrong", "gave up", ""},
	}
	together := 1
	for _, together = range []int{1, 2, 5, 10, 15, 20, 25} {
		if len(run.Timeline) <= together*mostRows {
			break
		}
	}
	from, length := 0.0, float64(together)*run.Step
	for moments := range slices.Chunk(run.Timeline, together) {
		m, perMinute := summed(moments), 60/(float64(len(moments))*run.Step)
		var remarks []string
		if l.DownFrom < min(l.DownUntil, from+length) && l.DownUntil > from {
			remarks = append(remarks, "incident")
		}
		if m.CircuitOpen > 0 {
			remarks = append(remarks, "circuit open")
		}
		s.Add(inSeconds(numfmt.Tidy(from)), wholeNumber(float64(m.Sent)*perMinute), wholeNumber(float64(m.Accepted)*perMinute), wholeNumber(m.Running), wholeNumber(m.Waiting),
			numfmt.Count(m.Succeeded), numfmt.Count(m.SilentlyWrong), numfmt.Count(m.GaveUp), strings.Join(remarks, ", "))
		from += length
	}
	s.Note("Calls a minute; the mean number of tasks running and waiting; and the tasks that ended.")
	return s
}

// wholeNumber keeps a digit of what would round to nothing.
func wholeNumber(x float64) string {
	if x < 1 {
		return numfmt.Short(numfmt.Significant(math.Round(x*1e6)/1e6, 1))
	}
	return numfmt.Short(math.Round(x))
}

// summed has the counts of all the moments, and the means of their levels.
func summed(moments []engine.Moment) (sum engine.Moment) {
	for _, m := range moments {
		sum.Sent += m.Sent
		sum.Accepted += m.Accepted
		sum.Succeeded += m.Succeeded
		sum.SilentlyWrong += m.SilentlyWrong
		sum.GaveUp += m.GaveUp
		sum.Running += m.Running / float64(len(moments))
		sum.Waiting += m.Waiting / float64(len(moments))
		sum.CircuitOpen += m.CircuitOpen / float64(len(moments))
	}
	return sum
}
