package answer

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/stats"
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
	Pins      []pinJSON             `json:"pins"`
	Baseline  int                   `json:"baseline,omitempty"`
	Observed  doc.JSON              `json:"observed,omitempty"`
	Replay    doc.JSON              `json:"replay,omitempty"`
	Recorded  *project.RecordedJSON `json:"recorded,omitempty"`
}

type pinJSON struct {
	baselineJSON
	scenarios.ShownKeys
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
// The result has the settings, and is of the project's pins.
func Snapshot(p project.Project, r *engine.Result) doc.JSON {
	pins := []pinJSON{}
	for i, b := range r.Baselines {
		pins = append(pins, pinJSON{newBaselineJSON(b), p.Pins[i].Keys()})
	}
	var replayed doc.JSON
	if p.Replay.IsSet() {
		replayed = replayedJSON(p, p.Replayed(p.Policy()).Result)
	}
	return doc.Encode(snapshotJSON{
		documentJSON: newDocumentJSON(p.Name),
		Description:  p.Description,
		resultJSON:   newResultJSON(r),
		ByLength:     byLengthJSON(r),
		TraceTask:    r.Trace.Task,
		TraceCut:     r.Trace.Cut,
		Trace: each(r.Trace.Lines, func(line engine.TraceLine) traceLineJSON {
			return traceLineJSON{Text: line.Text, Kind: line.Kind, Step: line.Step}
		}),
		Pins:     pins,
		Baseline: p.Baseline,
		Observed: observedJSON(p.Observed),
		Replay:   replayed,
		Recorded: p.Recorded(),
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

// hasBand reports whether the curves' points have intervals.
func hasBand(r *engine.Result) bool {
	if r.Figures.Uncertain() {
		return r.Banded()
	}
	return r.Figures.Basis(engine.Success) == stats.Simulated
}
