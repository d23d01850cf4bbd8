package answer

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/scenarios"
)

// A sectionBuilder adds to a section what the dashboard's views show of a result.
type sectionBuilder struct {
	*doc.Section
	scenario scenarios.Scenario
	result   *engine.Result
	panels   []string // that a slide picks; nil is all
}

const (
	presentSettings = "◆ is the present settings."
	// A timeline with more rows than this would not fit on a page.
	mostTimelineRows = 30
)

func (v sectionBuilder) picks(panel string) bool {
	return v.panels == nil || slices.Contains(v.panels, panel)
}

func (v sectionBuilder) baseline() *engine.Baseline {
	if len(v.result.Baselines) == 0 {
		return nil
	}
	return &v.result.Baselines[v.scenario.Baseline]
}

func (v sectionBuilder) outcome() {
	v.Draw(endingsChart(v.result.Figures), "")
	v.Add(outcomeTable(v.result))
}

func (v sectionBuilder) curve() doc.Lines {
	return LengthChart(v.scenario, v.result, v.baseline())
}

func (v sectionBuilder) steps() {
	r := v.result
	if v.picks("stream") {
		v.Draw(StreamChart(r.Figures), "")
	}
	if slices.Contains(v.panels, "timeline") || v.panels == nil && !IsPlainChain(r) {
		path, caption := IdealTimeline(r, 0, mostTimelineRows), CriticalPath(r)
		path.Title = "The ideal path"
		if steps := len(r.Schedule); steps > mostTimelineRows {
			caption += fmt.Sprintf(" These are the first %d of %s steps.", mostTimelineRows, numfmt.Count(steps))
		}
		v.Draw(path, caption)
	}
	if v.picks("table") {
		v.Add(stepsTable(r))
	}
}

func (v sectionBuilder) recovery() {
	for _, block := range Recovery(v.scenario.Observed, v.result).Blocks {
		if v.picks(block.Table.ID) {
			v.Blocks = append(v.Blocks, block)
		}
	}
}

func (v sectionBuilder) trace() {
	if r := v.result; r.Trace.Task > 0 {

		const mostRows = mostTimelineRows / 2 // the story needs room too
		timeline := FittedTaskTimeline(r, mostRows)
		timeline.Title = fmt.Sprintf("Simulated task %s: %s", numfmt.Count(r.Trace.Task), TaskEnding(r))
		v.Draw(timeline, "")
	}
	if v.picks("trace") {
		v.Add(traceTable(v.result))
	}
}

// load sums the runs up, and draws those with these indexes.
func (v sectionBuilder) load(indexes ...int) {
	r := v.result
	v.Add(LoadSummary(r))
	for _, index := range indexes {
		areas := LoadChart(r, index, v.baseline())
		areas.Panels = slices.DeleteFunc(areas.Panels, func(p doc.Panel) bool { return !v.picks(p.ID) })
		if len(areas.Panels) == 0 {
			continue
		}
		areas.Panels[0].Title += fmt.Sprintf(", in simulated run %d of %d", index+1, len(r.Figures.Load().Runs))
		caption := ""
		if len(indexes) > 1 {
			caption = LoadVerdict(r, index)
		}
		v.DrawOrAdd(areas, caption, RunOverTime(r, index))
	}
}

func (v sectionBuilder) adviceDetails() {
	r := v.result
	for _, moves := range AdviceTables(r) {
		if v.picks(moves.ID) {
			v.Add(moves.Table)
		}
	}
	if frontier := Frontier(r); v.picks(frontier.ID) {
		v.Draw(FrontierChart(r), "Across is the cost of a task, in "+r.Settings.Format(engine.Unit)+".")
		v.Add(frontier)
	}
}

func outcomeBars(c ModelComparison) doc.Stacks {
	bar := func(b engine.Baseline) doc.Bar { return doc.Bar{Label: b.Name, Segments: OutcomeBar(b.Figures)} }
	return doc.Stacks{Title: "How tasks end", Bars: each(c.Rows, bar)}
}

func endingsChart(f *engine.Figures) doc.Stacks {
	return doc.Stacks{Title: WithoutRanges("How tasks end", f), Bars: []doc.Bar{{Segments: OutcomeBar(f)}}}
}
