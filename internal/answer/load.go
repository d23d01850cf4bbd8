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

// LoadChart shows one run over time. The baseline may be nil; if it has load, its run of the same number lies behind.
func LoadChart(r *engine.Result, index int, baseline *engine.Baseline) doc.Areas {
	l := r.Figures.Load()
	run := l.Runs[index]
	chart := doc.Areas{Time: doc.Axis{Max: runLength(r, run), Label: inSeconds}, Panels: loadPanels(run)}
	if limit := r.Settings.Get(engine.RateLimit); limit > 0 {
		chart.Panels[0].Limit = limit
		chart.Panels[0].LimitName = "limit " + engine.RateLimit.Format(limit)
	}
	if most := r.Settings.Get(engine.Concurrency); most > 0 {
		chart.Panels[1].Limit = most
		chart.Panels[1].LimitName = "cap " + engine.Concurrency.Format(most)
	}
	if l.DownUntil > l.DownFrom {
		chart.Spells = append(chart.Spells, doc.Spell{Label: "incident", Tone: doc.Muted, Stretches: [][2]float64{{l.DownFrom, l.DownUntil}}})
	}
	if open := openStretches(run); open != nil {
		chart.Spells = append(chart.Spells, doc.Spell{Label: "circuit open", Tone: doc.Warning, Hatched: true, Stretches: open})
	}
	if baseline != nil && baseline.Figures.Load() != nil {
		runs := baseline.Figures.Load().Runs
		behind := runs[min(index, len(runs)-1)]
		chart.Behind = baseline.Name
		chart.Time.Max = max(chart.Time.Max, runLength(baseline.Result, behind))
		for i, panel := range loadPanels(behind) {
			if !panel.Shares { // shares leave no room behind them
				chart.Panels[i].Behind = panel.Layers
			}
		}
	}
	return chart
}

// runLength is round, and holds the arrivals of a run that is not whole yet, so that the axis stays still.
func runLength(r *engine.Result, run engine.LoadRun) float64 {
	const usualTail = 1.05
	arriving := 60 * r.Settings.Get(engine.TaskCount) / r.Settings.Get(engine.Arrivals)
	length := max(float64(len(run.Timeline))*run.Step, usualTail*arriving)
	grain := doc.RoundUp(length / 20)
	return numfmt.Tidy(grain * math.Ceil(length/grain))
}

func loadPanels(run engine.LoadRun) []doc.Panel {
	layer := func(label string, ink doc.Tone, value func(engine.Moment) float64) doc.Layer {
		return doc.Layer{Label: label, Tone: ink, Step: run.Step, Values: each(run.Timeline, value)}
	}
	perMinute := func(calls int) float64 { return 60 * float64(calls) / run.Step }
	return []doc.Panel{
		{ID: "calls", Title: "Calls sent a minute", Layers: []doc.Layer{
			layer("accepted", doc.Good, func(m engine.Moment) float64 { return perMinute(m.Accepted) }),
			layer("refused", doc.Bad, func(m engine.Moment) float64 { return perMinute(m.Sent - m.Accepted) }),
		}},
		{ID: "tasks", Title: "Tasks", Layers: []doc.Layer{
			layer("running", doc.Accent, func(m engine.Moment) float64 { return m.Running }),
			layer("waiting", doc.Warning, func(m engine.Moment) float64 { return m.Waiting }),
		}},
		{ID: "outcomes", Title: "How they end", Shares: true, Layers: []doc.Layer{
			layer("right", doc.Good, func(m engine.Moment) float64 { return float64(m.Succeeded) }),
			layer("silently wrong", doc.Warning, func(m engine.Moment) float64 { return float64(m.SilentlyWrong) }),
			layer("gave up", doc.Bad, func(m engine.Moment) float64 { return float64(m.GaveUp) }),
		}},
	}
}

// openStretches are the moments in which the circuit was open at all.
func openStretches(run engine.LoadRun) (all [][2]float64) {
	const rounding = 1e-6
	for i, m := range run.Timeline {
		if m.CircuitOpen > rounding {
			all = append(all, [2]float64{float64(i) * run.Step, float64(i+1) * run.Step})
		}
	}
	return all
}

// LoadAt says how a run stands after that many of its moments, which may be more than it has. The
// rates are those of the last few, unless an edge of the incident lies between.
func LoadAt(r *engine.Result, index, moments int) string {
	const together = 4
	l := r.Figures.Load()
	run := l.Runs[index]
	time, state, since := float64(moments)*run.Step, "", 0.0
	switch lastBegan := time - run.Step; {
	case l.DownUntil == l.DownFrom:
	case lastBegan >= l.DownUntil:
		state, since = ", after the incident", l.DownUntil
	case lastBegan >= l.DownFrom && time <= l.DownUntil:
		state, since = ", in the incident", l.DownFrom
	}
	first := min(max(moments-together, int(math.Ceil(since/run.Step))), moments-1)
	known := run.Timeline[:min(moments, len(run.Timeline))]
	m, soFar, perMinute := summed(known[min(first, len(known)):]), summed(known), 60/(float64(moments-first)*run.Step)
	return fmt.Sprintf("At %s%s: %s calls a minute, %s accepted. Tasks: %s running, %s waiting; so far %s right, %s given up.",
		inSeconds(numfmt.Tidy(time)), state, wholeNumber(float64(m.Sent)*perMinute), wholeNumber(float64(m.Accepted)*perMinute),
		wholeNumber(m.Running), wholeNumber(m.Waiting), numfmt.Count(soFar.Succeeded), numfmt.Count(soFar.GaveUp))
}
