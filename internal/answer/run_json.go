package answer

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/stats"
)

type resultJSON struct {
	Inputs   doc.JSON    `json:"inputs"`
	Labels   []string    `json:"labels,omitempty"`
	Evidence doc.JSON    `json:"evidence,omitempty"`
	Counted  doc.JSON    `json:"counted,omitempty"`
	Warnings []string    `json:"warnings"`
	Metrics  metricsJSON `json:"metrics"`
}

func newResultJSON(r *engine.Result) resultJSON {
	s := r.Settings
	return resultJSON{
		Inputs: inputsJSON(s), Labels: s.Labels(), Evidence: evidenceJSON(s.Doubt), Counted: countedJSON(s.Counted()),
		Warnings: warningsJSON(s), Metrics: newMetricsJSON(r),
	}
}

type baselineJSON struct {
	Name string `json:"name"`
	resultJSON
}

func newBaselineJSON(b engine.Baseline) baselineJSON {
	return baselineJSON{b.Name, newResultJSON(b.Result)}
}

func inputsJSON(s engine.Settings) doc.JSON {
	parts := each(engine.Keys(), func(k engine.Key) doc.JSON {
		if k.Info().Kind == engine.Label {
			return doc.Member(k.String(), s.Format(k))
		}
		return jsonSetting{k, s.Get(k)}.field()
	})
	named := struct {
		Steps []doc.JSON `json:"step,omitempty"`
	}{each(s.NamedSteps(), namedStepJSON)}
	return doc.Join(doc.Join(parts...), doc.Encode(named))
}

func namedStepJSON(step engine.Step) doc.JSON {
	fixed := struct {
		Name       string   `json:"name"`
		Repeat     int      `json:"repeat,omitempty"`
		Checkpoint bool     `json:"checkpoint,omitempty"`
		Needs      []string `json:"needs,omitzero"` // an empty list is not the default
	}{Name: step.Name, Checkpoint: step.Checkpoint, Needs: step.Needs}
	if step.Repeat > 1 {
		fixed.Repeat = step.Repeat
	}
	parts := []doc.JSON{doc.Encode(fixed)}
	for _, k := range engine.Keys() {
		if value, own := step.Own[k]; own {
			parts = append(parts, jsonSetting{k, value}.field())
		}
	}
	if evidence := evidenceJSON(step.Doubt); evidence != nil {
		parts = append(parts, doc.Member("evidence", evidence))
	}
	return doc.Join(parts...)
}

type metricsJSON struct {
	Exact       doc.JSON        `json:"exact"`
	Estimated   doc.JSON        `json:"estimated"`
	Ranges      doc.JSON        `json:"ranges"`
	Simulated   doc.JSON        `json:"simulated"`
	WorstCase   worstCaseJSON   `json:"worst_case"`
	Horizons    []horizonJSON   `json:"horizons"`
	Objectives  []objectiveJSON `json:"objectives"`
	Limit       string          `json:"limit"`
	MeasureNext *measureJSON    `json:"measure_next"`
	Means       doc.JSON        `json:"mean_over_tasks,omitempty"`
	Cautions    []string        `json:"cautions,omitempty"`
	Load        *loadJSON       `json:"load,omitempty"`
}

type worstCaseJSON struct {
	Attempts float64    `json:"attempts"`
	Cost     float64    `json:"cost"`
	Seconds  doc.Number `json:"seconds"`
	Calls    float64    `json:"calls"`
}

type horizonJSON struct {
	Target   float64 `json:"target"`
	Steps    int     `json:"steps"`
	Interval [2]int  `json:"interval"`
	OrMore   bool    `json:"or_more"`
}

type objectiveJSON struct {
	Key     string     `json:"key"`
	Target  float64    `json:"target"`
	Value   doc.Number `json:"value"`
	Verdict string     `json:"verdict"`
}

func newObjectiveJSON(o engine.Objective) objectiveJSON {
	return objectiveJSON{Key: o.Key.String(), Target: o.Target, Value: doc.Number(o.Actual.Value), Verdict: o.Verdict.String()}
}

func newMetricsJSON(r *engine.Result) metricsJSON {
	m := metricsJSON{
		Simulated: simulatedJSON(r.Simulated),
		WorstCase: worstCaseJSON{r.Worst.Attempts, r.Worst.Cost, doc.Number(r.Worst.Seconds), r.WorstCalls},
		Load:      newLoadJSON(r.Figures.Load()),
		Ranges:    rangesJSON(r.Figures, r.Source),
		Horizons: each(r.Horizons, func(h engine.Horizon) horizonJSON {
			return horizonJSON{Target: h.Target, Steps: h.Steps, Interval: [2]int{h.Low, h.High}, OrMore: h.OrMore}
		}),
		Objectives: each(r.Objectives(), newObjectiveJSON),
		Limit:      r.Limit.String(), MeasureNext: newMeasureJSON(r.Limit.MeasureNext), Means: meansJSON(r.Settings), Cautions: r.Settings.Cautions(),
	}
	if r.Figures.Exact() {
		m.Exact = exactJSON(r.Figures)
	}
	if estimated := r.Figures.Estimated(); estimated != nil {
		m.Estimated = figuresJSON(estimated)
	}
	return m
}

// valuesJSON has each wanted figure that f has, and the intervals of all that
// are simulated.
func valuesJSON(f *engine.Figures, wanted func(engine.Figure) bool) doc.JSON {
	var values, intervals []doc.JSON
	for _, figure := range engine.AllFigures() {
		if f.Basis(figure) != stats.Lacking && wanted(figure) {
			values = append(values, doc.Member(figure.String(), doc.Number(f.Of(figure).Value)))
		}
		if f.Basis(figure) == stats.Simulated {
			intervals = append(intervals, doc.Member(figure.String(), intervalOf(f.Of(figure))))
		}
	}
	if intervals != nil {
		values = append(values, doc.Encode(struct {
			Intervals doc.JSON `json:"intervals"`
		}{doc.Join(intervals...)}))
	}
	return doc.Join(values...)
}

func everyFigure(engine.Figure) bool { return true }

// briefJSON is the single figures, with where success comes from, any ranges, and how sound any load is.
func briefJSON(f *engine.Figures) doc.JSON {
	basis := struct {
		Basis string `json:"basis"`
	}{rowBasis(f)}
	ranges := struct {
		Ranges doc.JSON       `json:"ranges,omitempty"`
		Load   *soundnessJSON `json:"load,omitempty"`
	}{rangesJSON(f, only(f)), newSoundnessJSON(f.Load())}
	return doc.Join(doc.Encode(basis), valuesJSON(f, everyFigure), doc.Encode(ranges))
}

type stepJSON struct {
	Name         string     `json:"name"`
	FirstTry     float64    `json:"first_try"`
	SilentWrong  float64    `json:"silent_wrong"`
	GivenUp      float64    `json:"given_up"`
	RecoveryCost doc.Number `json:"recovery_cost_per_success"`
}

type seriesJSON struct {
	PassAll []float64 `json:"pass_all"`
	PassAny []float64 `json:"pass_any"`
	partsJSON
	ByStep []stepJSON `json:"by_step"`
}

func newSeriesJSON(f *engine.Figures) seriesJSON {
	return seriesJSON{
		PassAll: f.PassAll, PassAny: f.PassAny, partsJSON: newPartsJSON(f),
		ByStep: each(f.Steps, func(s engine.StepFigures) stepJSON {
			return stepJSON{Name: s.Name, FirstTry: s.FirstTry, SilentWrong: s.SilentWrong, GivenUp: s.GivenUp, RecoveryCost: doc.Number(s.RecoveryCost)}
		}),
	}
}

// figuresJSON is for simulated figures.
func figuresJSON(f *engine.Figures) doc.JSON {
	return doc.Join(doc.Member("tasks", f.Tasks), valuesJSON(f, everyFigure), doc.Encode(newSeriesJSON(f)))
}

// exactJSON has null for all that a simulation has filled in.
func exactJSON(f *engine.Figures) doc.JSON {
	var values []doc.JSON
	for _, figure := range engine.AllFigures() {
		value := f.Of(figure).Value
		if f.Basis(figure) != stats.Exact {
			value = math.NaN()
		}
		if !figure.SimulatedOnly() {
			values = append(values, doc.Member(figure.String(), doc.Number(value)))
		}
	}
	series := newSeriesJSON(f)
	if f.HopsBasis() != stats.Exact {
		series.Hops = nil
	}
	if f.Basis(engine.RecoveryCost) != stats.Exact {
		series.Recovery = nil
		series.Rungs = nil
		for i := range series.ByStep {
			series.ByStep[i].RecoveryCost = doc.Number(math.NaN())
		}
	}
	return doc.Join(doc.Join(values...), doc.Encode(series))
}

// simulatedJSON gives the outcomes as counts, and leaves out what is not simulated.
func simulatedJSON(run *engine.Simulation) doc.JSON {
	counts := struct {
		Tasks       int `json:"tasks"`
		Succeeded   int `json:"succeeded"`
		SilentWrong int `json:"silent_wrong"`
		GivenUp     int `json:"given_up"`
	}{Tasks: run.Tasks, Succeeded: run.Succeeded, SilentWrong: run.SilentlyWrong, GivenUp: run.GaveUp}
	values := valuesJSON(run.Figures, func(f engine.Figure) bool {
		return run.Basis(f) == stats.Simulated && !slices.Contains(outcomeFigures, f)
	})
	parts := struct {
		RetriesMade float64 `json:"retries_made"`
		partsJSON
	}{retriesMade(run.Figures), newPartsJSON(run.Figures)}
	return doc.Join(doc.Encode(counts), values, doc.Encode(parts))
}

var outcomeFigures = []engine.Figure{engine.Success, engine.SilentWrong, engine.GivenUp}

type partsJSON struct {
	Hops      []float64     `json:"hops"`
	IdealCost float64       `json:"ideal_cost"`
	Recovery  *recoveryJSON `json:"recovery_cost_by_kind"`
	Rungs     []rungJSON    `json:"rungs"`
}

type recoveryJSON struct {
	Retry    float64 `json:"retry"`
	Fallback float64 `json:"fallback"`
	Replan   float64 `json:"replan"`
	Restart  float64 `json:"restart"`
	Economy  float64 `json:"economy"`
}

type rungJSON struct {
	Kind     string  `json:"kind"`
	Number   int     `json:"number,omitempty"`
	Tried    float64 `json:"tried"`
	Resolved float64 `json:"resolved"`
}

func newPartsJSON(f *engine.Figures) partsJSON {
	parts := partsJSON{Hops: f.Hops, IdealCost: f.IdealCost}
	parts.Rungs = each(f.Rungs, func(r engine.Rung) rungJSON {
		return rungJSON{Kind: r.Kind.String(), Number: r.Number, Tried: r.Tried, Resolved: r.Resolved}
	})
	if !math.IsNaN(f.Of(engine.RecoveryCost).Value) {
		parts.Recovery = new(recoveryJSON(f.Recovery))
	}
	return parts
}

// rangesJSON has the range of each figure that source gives, or is null for certain figures.
func rangesJSON(f *engine.Figures, source func(engine.Figure) *engine.Figures) doc.JSON {
	if !f.Uncertain() {
		return nil
	}
	var parts []doc.JSON
	for _, figure := range engine.AllFigures() {
		if from := source(figure); from.Basis(figure) != stats.Lacking {
			parts = append(parts, doc.Member(figure.String(), intervalOf(from.Range(figure))))
		}
	}
	var series struct {
		PassAll []jsonInterval `json:"pass_all"`
		PassAny []jsonInterval `json:"pass_any"`
	}
	for k := 1; k <= len(f.PassAll); k++ {
		all, atLeastOne := f.PassAllRange(k), f.PassAnyRange(k)
		series.PassAll = append(series.PassAll, intervalOf(all))
		series.PassAny = append(series.PassAny, intervalOf(atLeastOne))
	}
	return doc.Join(doc.Join(parts...), doc.Encode(series))
}

func only(f *engine.Figures) func(engine.Figure) *engine.Figures {
	return func(engine.Figure) *engine.Figures { return f }
}

type doubtJSON struct {
	At      jsonSetting   `json:"at"`
	Low     *float64      `json:"low,omitempty"`
	High    *float64      `json:"high,omitempty"`
	Assumed bool          `json:"assumed,omitempty"`
	Draws   []jsonSetting `json:"draws,omitempty"`
}

// evidenceJSON says how well each value is known, or is nil if all are certain.
func evidenceJSON(doubtOf func(engine.Key) engine.Doubt) doc.JSON {
	var parts []doc.JSON
	for _, k := range engine.Keys() {
		d := doubtOf(k)
		entry := doubtJSON{At: jsonSetting{k, d.At}, Assumed: d.Assumed, Draws: each(d.Draws, func(value float64) jsonSetting { return jsonSetting{k, value} })}
		if d.Open() {
			entry.Low, entry.High = &d.Low, &d.High
		}
		if d.Open() || d.Assumed {
			parts = append(parts, doc.Member(k.String(), entry))
		}
	}
	if parts == nil {
		return nil
	}
	return doc.Join(parts...)
}

// countedJSON is nil for settings that are not fitted.
func countedJSON(c *engine.Counted) doc.JSON {
	if c == nil {
		return nil
	}
	var parts []doc.JSON
	for _, figure := range engine.AllFigures() {
		if ends, counted := c.Figures[figure]; counted {
			parts = append(parts, doc.Member(figure.String(), ends))
		}
	}
	series := struct {
		PassAll [][2]float64 `json:"pass_all,omitempty"`
		PassAny [][2]float64 `json:"pass_any,omitempty"`
	}{c.PassAll, c.PassAny}
	return doc.Join(doc.Join(parts...), doc.Encode(series))
}

// meansJSON has the means over tasks, or is nil where tasks are alike.
func meansJSON(s engine.Settings) doc.JSON {
	var parts []doc.JSON
	for _, k := range engine.Keys() {
		if mean, differs := s.MeanOverTasks(k); differs {
			parts = append(parts, doc.Member(k.String(), mean))
		}
	}
	if parts == nil {
		return nil
	}
	return doc.Join(parts...)
}

type measureJSON struct {
	Key  string `json:"key"`
	Step string `json:"step,omitempty"`
	How  string `json:"how"`
}

func newMeasureJSON(m *engine.Measure) *measureJSON {
	if m == nil {
		return nil
	}
	return &measureJSON{m.Key.String(), m.Step, m.How}
}

// warningsJSON is a list even if it is empty, which tells a snapshot from one saved before there were warnings.
func warningsJSON(s engine.Settings) []string { return append([]string{}, s.Warnings()...) }
