package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/scenarios"
)

// A SweepWriter prints a sweep's points as they come.
type SweepWriter interface {
	Add(engine.SweepPoint)
	Close() error
}

type sweepCSV struct {
	*csvWriter
	axes      []engine.Axis
	simulated bool
}

// NewSweepCSV writes a row for each point. With simulated, it adds the
// figures that only a simulation gives, which every point must then have.
func NewSweepCSV(w io.Writer, axes []engine.Axis, simulated bool) SweepWriter {
	return sweepCSV{newCSVWriter(w), axes, simulated}
}

func (s sweepCSV) Add(p engine.SweepPoint) {
	var r record
	for _, axis := range s.axes {
		r.setting(axis.Key.String(), axis.Key, p.Settings.Get(axis.Key))
	}
	r.figures(p.Figures)
	if s.simulated {
		r.simulatedOnly(p.Simulated)
	}
	r.allSeries(p.Figures)
	if p.Figures.Uncertain() {
		r.ranges(p.Figures)
	}
	if p.Figures.Load() != nil || slices.ContainsFunc(s.axes, func(a engine.Axis) bool { return a.Key == engine.Arrivals }) {
		r.soundness(p.Figures)
	}
	s.write(r)
}

func (s sweepCSV) Close() error { return s.close() }

type sweepJSON struct {
	out       *bufio.Writer
	axes      []engine.Axis
	separator string
}

// NewSweepJSON writes one document, with a point on each line.
func NewSweepJSON(w io.Writer, axes []engine.Axis) SweepWriter {
	head := fields(struct {
		Format int      `json:"format"`
		Vary   []string `json:"vary"`
	}{scenarios.Format, each(axes, func(a engine.Axis) string { return a.Key.String() })})
	return &sweepJSON{bufio.NewWriter(w), axes, string(head[:len(head)-1]) + ",\"points\":[\n"}
}

func (s *sweepJSON) Add(p engine.SweepPoint) {
	parts := each(s.axes, func(a engine.Axis) object { return setting{a.Key, p.Settings.Get(a.Key)}.field() })
	parts = append(parts, briefJSON(p.Figures))
	if p.Simulated != nil && p.Figures.Exact() {
		parts = append(parts, fields(struct {
			Simulated object `json:"simulated"`
			Ranges    object `json:"simulated_ranges,omitempty"`
		}{valuesJSON(p.Simulated, engine.Figure.SimulatedOnly), rangesJSON(p.Simulated, only(p.Simulated))}))
	}
	fmt.Fprintf(s.out, "%s%s", s.separator, joined(parts...))
	s.separator = ",\n"
}

func (s *sweepJSON) Close() error {
	fmt.Fprint(s.out, "\n]}\n")
	return s.out.Flush()
}
