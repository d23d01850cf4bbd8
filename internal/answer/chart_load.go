package answer

import (
	"fmt"
	"math"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
)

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
