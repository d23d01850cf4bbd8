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

type sweepText struct {
	out                  io.Writer
	axes                 []engine.Axis
	figures              []engine.Figure
	section              Section
	points               int
	simulated, uncertain bool
}

// NewSweepText writes a table. For two axes it is a grid of the one figure;
// for one axis, the main figures follow it.
func NewSweepText(w io.Writer, settings engine.Settings, axes []engine.Axis, figure engine.Figure) SweepWriter {
	s := &sweepText{out: w, axes: axes, figures: []engine.Figure{figure}}
	s.section = Section{Title: figure.Title() + " by " + axes[0].Key.String(), Head: []string{axes[0].Key.String()}}
	if len(axes) == 2 {
		s.section.Title += " (down) and " + axes[1].Key.String() + " (across)"
		s.section.Head = append([]string{""}, each(axes[1].Values, axes[1].Key.Format)...)
		return s
	}
	for _, other := range besides(settings, axes[0].Key) {
		if other != figure {
			s.figures = append(s.figures, other)
		}
	}
	s.section.Head = append(s.section.Head, each(s.figures, engine.Figure.String)...)
	return s
}

// besides are the figures that follow the chosen one. Ranges leave room for fewer.
func besides(s engine.Settings, swept engine.Key) []engine.Figure {
	switch {
	case s.Uncertain():
		return []engine.Figure{engine.Success, engine.SilentWrong, engine.Cost}
	case s.Timed() || swept == engine.AttemptSeconds:
		return []engine.Figure{engine.Success, engine.SilentWrong, engine.GivenUp, engine.Attempts, engine.Cost, engine.Seconds}
	}
	return []engine.Figure{engine.Success, engine.SilentWrong, engine.GivenUp, engine.Attempts, engine.Cost}
}

func (s *sweepText) Add(p engine.SweepPoint) {
	if len(s.axes) == 1 || s.points%len(s.axes[1].Values) == 0 {
		s.section.Add(p.Settings.Format(s.axes[0].Key))
	}
	s.points++
	row := &s.section.Rows[len(s.section.Rows)-1]
	for _, figure := range s.figures {
		row.Cells = append(row.Cells, Stated(p.Source(figure), figure))
		s.uncertain = s.uncertain || p.Figures.Uncertain()
		s.simulated = s.simulated || p.Source(figure).Basis(figure) == engine.BasisSimulated || !p.Figures.Exact()
	}
	if trouble := unsoundly(p.Figures); trouble != "" {
		marked := 0
		if len(s.axes) == 2 {
			marked = len(row.Cells) - 1
		}
		row.Cells[marked] += s.section.footnotes([]string{"Here " + trouble + ", and the figures lean on the arrivals stopping."})
	}
}

func (s *sweepText) Close() error {
	switch {
	case s.uncertain && s.simulated:
		s.section.Note("In brackets: the 95%% range that the uncertain inputs leave. Some figures are simulated.")
	case s.uncertain:
		s.section.Note("In brackets: the 95%% range that the uncertain inputs leave.")
	case s.simulated:
		s.section.Note("Some figures are simulated; ± is the 95%% interval.")
	default:
		s.section.Note("All figures are exact.")
	}
	s.section.endFootnotes()
	return WriteText(s.out, s.section)
}
