package answer

import (
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/scenarios"
)

// SweepHead is what comes before the points in JSON.
func SweepHead(axes []engine.Axis) doc.JSON {
	return doc.Encode(struct {
		Format int      `json:"format"`
		Vary   []string `json:"vary"`
	}{scenarios.Format, each(axes, func(a engine.Axis) string { return a.Key.String() })})
}

// SweepPoint is one point of a sweep. With simulated, its row has the figures that only a simulation gives.
func SweepPoint(p engine.SweepPoint, axes []engine.Axis, simulated bool) doc.Data {
	return doc.Data{
		JSON: func() doc.JSON { return pointJSON(p, axes) },
		CSV:  func() doc.Sheet { return pointRow(p, axes, simulated).addTo(nil) },
	}
}

func pointRow(p engine.SweepPoint, axes []engine.Axis, simulated bool) (r csvRow) {
	for _, axis := range axes {
		r.setting(axis.Key.String(), axis.Key, p.Settings.Get(axis.Key))
	}
	r.figures(p.Figures)
	if simulated {
		r.simulatedOnly(p.Simulated)
	}
	r.allSeries(p.Figures)
	if p.Figures.Uncertain() {
		r.ranges(p.Figures)
	}
	if p.Figures.Load() != nil || slices.ContainsFunc(axes, func(a engine.Axis) bool { return a.Key == engine.Arrivals }) {
		r.soundness(p.Figures)
	}
	return r
}

func pointJSON(p engine.SweepPoint, axes []engine.Axis) doc.JSON {
	parts := each(axes, func(a engine.Axis) doc.JSON { return jsonSetting{a.Key, p.Settings.Get(a.Key)}.field() })
	parts = append(parts, briefJSON(p.Figures))
	if p.Simulated != nil && p.Figures.Exact() {
		parts = append(parts, doc.Encode(struct {
			Simulated doc.JSON `json:"simulated"`
			Ranges    doc.JSON `json:"simulated_ranges,omitempty"`
		}{valuesJSON(p.Simulated, engine.Figure.SimulatedOnly), rangesJSON(p.Simulated, only(p.Simulated))}))
	}
	return doc.Join(parts...)
}
