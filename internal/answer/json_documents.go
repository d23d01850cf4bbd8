package answer

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
)

type documentJSON struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
}

func newDocumentJSON(name string) documentJSON { return documentJSON{scenarios.Format, name} }

type snapshotJSON struct {
	documentJSON
	Description string `json:"description"`
	resultJSON
	ByLength  []lengthJSON          `json:"by_length"`
	TraceTask int                   `json:"trace_task"`
	TraceCut  bool                  `json:"trace_cut"`
	Trace     []traceLineJSON       `json:"trace"`
	Pins      []baselineJSON        `json:"pins"`
	Observed  doc.JSON              `json:"observed,omitempty"`
	Recorded  *project.RecordedJSON `json:"recorded,omitempty"`
}

type lengthJSON struct {
	Steps              int           `json:"steps"`
	Restart            float64       `json:"restart"`
	Checkpoint         float64       `json:"checkpoint"`
	NoRecovery         float64       `json:"no_recovery"`
	RestartInterval    *jsonInterval `json:"restart_interval,omitempty"`
	CheckpointInterval *jsonInterval `json:"checkpoint_interval,omitempty"`
}

type traceLineJSON struct {
	Text string `json:"text"`
	Kind string `json:"kind"`
	Step int    `json:"step,omitempty"`
}

// Snapshot is the JSON document that `run` prints and the dashboard saves.
// The project gives only its name, description, observed figures and recorded runs.
func Snapshot(sc project.Project, r *engine.Result) doc.JSON {
	return doc.Encode(snapshotJSON{
		documentJSON: newDocumentJSON(sc.Name),
		Description:  sc.Description,
		resultJSON:   newResultJSON(r),
		ByLength:     byLengthJSON(r),
		TraceTask:    r.Trace.Task,
		TraceCut:     r.Trace.Cut,
		Trace: each(r.Trace.Lines, func(line engine.TraceLine) traceLineJSON {
			return traceLineJSON{Text: line.Text, Kind: line.Kind, Step: line.Step}
		}),
		Pins:     each(r.Baselines, newBaselineJSON),
		Observed: observedJSON(sc.Observed),
		Recorded: sc.Recorded(),
	})
}

func byLengthJSON(r *engine.Result) []lengthJSON {
	return each(r.ByLength, func(p engine.LengthPoint) lengthJSON {
		point := lengthJSON{Steps: p.Steps, Restart: p.Restart.Value, Checkpoint: p.Checkpoint.Value, NoRecovery: p.NoRecovery}
		if hasBand(r) {
			point.RestartInterval = new(intervalOf(p.Restart))
			point.CheckpointInterval = new(intervalOf(p.Checkpoint))
		}
		return point
	})
}

func observedJSON(observed *scenarios.Observed) doc.JSON {
	if observed == nil {
		return nil
	}
	size := struct {
		Runs int `json:"runs"`
	}{observed.Runs}
	series := struct {
		PassAll []float64 `json:"pass_all"`
	}{observed.PassAll}
	var figures []doc.JSON
	for _, figure := range engine.AllFigures() {
		if value, seen := observed.Figures[figure]; seen {
			figures = append(figures, doc.Member(figure.String(), doc.Number(value)))
		}
	}
	return doc.Join(doc.Encode(size), doc.Join(figures...), doc.Encode(series))
}

type comparisonJSON struct {
	Format      int                   `json:"format"`
	Measured    []analysis.Comparison `json:"measured,omitempty"`
	Check       *checkJSON            `json:"check,omitempty"`
	Differences []differenceJSON      `json:"differences"`
	Scenarios   []comparedJSON        `json:"scenarios"`
}

type checkJSON struct {
	Passed  bool     `json:"passed"`
	Reasons []string `json:"reasons"`
}

type differenceJSON struct {
	Key    string   `json:"key"`
	Step   string   `json:"step,omitempty"`
	Values []string `json:"values"`
}

type comparedJSON struct {
	baselineJSON
	SettingsChanged int  `json:"settings_changed"`
	Controlled      bool `json:"controlled"`
	changesJSON
}

// comparisonData measures each column against the first. Beside what was measured in runs, there may be no columns.
func comparisonData(columns []engine.Baseline, measured []analysis.Comparison, check *checkJSON) doc.JSON {
	if len(columns) == 0 {
		return doc.Encode(comparisonJSON{scenarios.Format, measured, check, []differenceJSON{}, []comparedJSON{}})
	}
	first := columns[0]
	return doc.Encode(comparisonJSON{
		Format:   scenarios.Format,
		Measured: measured,
		Check:    check,
		Differences: each(differencesOf(columns...), func(d engine.Difference) differenceJSON {
			return differenceJSON{Key: d.Name, Step: d.Step, Values: d.Values}
		}),
		Scenarios: each(columns, func(c engine.Baseline) comparedJSON {
			changed := len(Changed(first.Settings, c.Settings))
			return comparedJSON{newBaselineJSON(c), changed, changed == 1, newChangesJSON(first.Figures, c.Figures)}
		}),
	})
}

type changesJSON struct {
	Change      doc.JSON `json:"change"`
	WithinNoise []string `json:"within_noise"`
	Ranges      doc.JSON `json:"change_ranges,omitempty"`
}

func newChangesJSON(from, to *engine.Figures) changesJSON {
	var changes, ranges []doc.JSON
	noise := []string{}
	for _, figure := range figuresToCompare(from, to) {
		change := ChangeOf(figure, from, to)
		changes = append(changes, doc.Member(figure.String(), doc.Number(change.Value)))
		ranges = append(ranges, doc.Member(figure.String(), jsonInterval{doc.Number(change.Low), doc.Number(change.High)}))
		if change.Noise {
			noise = append(noise, figure.String())
		}
	}
	all := changesJSON{Change: doc.Join(changes...), WithinNoise: noise}
	if from.Uncertain() || to.Uncertain() {
		all.Ranges = doc.Join(ranges...)
	}
	return all
}
