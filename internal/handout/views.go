package handout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/svg"
	"github.com/agentodds/agentodds/scenarios"
)

// A view adds to a part what the dashboard's views show of a result.
type view struct {
	*page.Part
	scenario scenarios.Scenario
	result   *engine.Result
	panels   []string // that a slide picks; nil is all
}

const (
	presentSettings = "◆ is the present settings."
	// A timeline with more rows than this would not fit on a page.
	mostTimelineRows = 30
)

func (v view) picks(panel string) bool { return v.panels == nil || slices.Contains(v.panels, panel) }

func (v view) baseline() *engine.Baseline {
	if len(v.result.Baselines) == 0 {
		return nil
	}
	return &v.result.Baselines[0]
}

func (v view) outcome() {
	f := v.result.Figures
	v.Draw(svg.Stacks(report.WithoutRanges("How tasks end", f), svg.Bar{Parts: report.OutcomeBar(f)}))
	v.Add(report.WithoutPremise(report.Outcome(v.result)))
}

func (v view) curve() svg.Picture {
	return svg.Lines(report.LengthChart(v.scenario, v.result, v.baseline(), true), presentSettings)
}

func (v view) steps() {
	r := v.result
	if v.picks("stream") {
		v.Draw(svg.Stream(report.StreamChart(r.Figures)))
	}
	if slices.Contains(v.panels, "timeline") || v.panels == nil && !report.IsPlainChain(r) {
		path := svg.Timeline("The ideal path", report.IdealTimeline(r, 0, mostTimelineRows))
		path.Caption = report.CriticalPath(r)
		if steps := len(r.Schedule); steps > mostTimelineRows {
			path.Caption += fmt.Sprintf(" These are the first %d of %s steps.", mostTimelineRows, numfmt.Count(steps))
		}
		v.Draw(path)
	}
	v.Add(report.Steps(r))
}

func (v view) recovery() {
	f := v.result.Figures
	for _, section := range report.Recovery(v.result) {
		switch {
		case !v.picks(section.ID) || section.Empty():
		case section.ID == "hops" && f.Hops != nil:
			caption := strings.Join(append([]string{"The share of successes, by the recovery actions that they took."}, section.Notes...), " ")
			v.DrawOrAdd(svg.Columns(report.HopsChart(f), caption), section)
		case section.ID == "passes":
			v.Draw(svg.Lines(report.PassesChart(f, v.scenario.Observed), "The share of tasks that succeed, by the number of trials, k."))
			v.Add(section)
		default:
			v.Add(section)
		}
	}
}

func (v view) trace() {
	if r := v.result; r.Trace.Task > 0 {
		title := fmt.Sprintf("Simulated task %s: %s", numfmt.Count(r.Trace.Task), report.TaskEnding(r))
		const mostRows = mostTimelineRows / 2 // the story needs room too
		timeline := report.TaskTimeline(r, 0, mostRows)
		if report.TaskRows(r) > mostRows {
			timeline = report.WholeTaskTimeline(r, mostRows)
		}
		v.Draw(svg.Timeline(title, timeline))
	}
	v.Add(report.Trace(v.result))
}

// load sums the runs up, and draws those with these indexes.
func (v view) load(indexes ...int) {
	r := v.result
	v.Add(report.LoadSummary(r))
	for _, index := range indexes {
		areas := report.LoadChart(r, index, v.baseline())
		areas.Panels = slices.DeleteFunc(areas.Panels, func(p plot.Panel) bool { return !v.picks(p.ID) })
		pictures := svg.Areas(areas)
		if len(pictures) == 0 {
			continue
		}
		pictures[0].Title += fmt.Sprintf(", in simulated run %d of %d", index+1, len(r.Figures.Load().Runs))
		if len(indexes) > 1 {
			pictures[0].Caption = report.LoadVerdict(r, index)
		}
		v.DrawOrAdd(pictures[0], report.RunOverTime(r, index))
		v.Draw(pictures[1:]...)
	}
}

func (v view) advice() {
	for _, section := range append(report.Advice(v.result), report.Frontier(v.result)) {
		if !v.picks(section.ID) || section.Empty() {
			continue
		}
		if section.ID == "frontier" {
			v.Draw(svg.Lines(report.FrontierChart(v.result), "Across is the cost of a task, in "+v.result.Settings.Format(engine.Unit)+"."))
		}
		v.Add(section)
	}
}

func outcomeBars(columns report.Comparison) svg.Picture {
	var bars []svg.Bar
	for i, success := range columns.Successes() {
		bars = append(bars, svg.Bar{Label: columns[i].Name, Note: success, Parts: report.OutcomeBar(columns[i].Figures)})
	}
	return svg.Stacks("How tasks end", bars...)
}
