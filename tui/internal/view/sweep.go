package view

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// sweep draws a figure over the range of the sliders' subject, and of a second
// setting if one is held.
type sweep struct {
	figure  engine.Figure
	held    engine.Key
	holding bool
}

func (v *sweep) About() About {
	return About{Title: "Sweep", Keys: keys.Group[Host]{Title: sharedKeys, Bindings: []keys.Binding[Host]{
		keys.Pairs("m M", "the figure to sweep", v.cycleFigure, "M", "m"),
		keys.One("v", "hold as the second axis", v.hold, "v"),
	}}}
}

func (v *sweep) Update(h Host, msg tea.Msg) bool {
	shown, ok := msg.(SlideShown)
	if !ok {
		return false
	}
	s := h.Scene()
	v.figure = shown.Slide.Headline
	v.holding = len(shown.Slide.Vary) == 2
	for _, k := range slices.Backward(shown.Slide.Vary) {
		v.held = s.Subject
		s.FocusOn(scene.Item(k))
	}
	return true
}

func (v *sweep) cycleFigure(h Host, by int) {
	if h.Show(v) {
		return
	}
	all := engine.AllFigures()
	v.figure = all[(slices.Index(all, v.figure)+by+len(all))%len(all)]
}

// hold makes the swept setting the heatmap's second axis, or lets it go.
func (v *sweep) hold(h Host) {
	h.Show(v)
	v.held = h.Scene().Subject
	v.holding = !v.holding
	if v.holding {
		h.Say(v.held.Info().Title + " is held. Choose a second setting with ↑↓; v lets go.")
	}
}

func (v *sweep) Ask(s *scene.Scene, request *engine.Request) {
	request.Plot = &engine.Plot{Figure: v.figure}
	if v.holding && v.held != s.Subject {
		request.Plot.Axes = []engine.Axis{axisOf(request.Settings, s.Subject, 20), axisOf(request.Settings, v.held, 10)}
	} else {
		request.Plot.Axes = []engine.Axis{axisOf(request.Settings, s.Subject, 100)}
	}
}

// axisOf spans a slider's range with at most that many gaps, and reaches the
// present value if that lies beyond it.
func axisOf(s engine.Settings, k engine.Key, gaps int) engine.Axis {
	stops := slices.DeleteFunc(slices.Clone(k.Info().Stops), func(v float64) bool { return v == engine.Unset })
	if k == engine.Steps && s.NamedSteps() != nil {
		stops = []float64{s.Get(k)}
	}
	last := len(stops) - 1
	axis := engine.Axis{Key: k, Values: stops}
	if last > gaps {
		axis.Values = make([]float64, gaps+1)
		for i := range axis.Values {
			axis.Values[i] = stops[i*last/gaps]
			if k.Info().Kind == engine.Share { // rounder
				axis.Values[i] = numfmt.Tidy(stops[last] * float64(i) / float64(gaps))
			}
		}
	}
	if now := s.Get(k); now > stops[last] {
		axis.Values = append(axis.Values, now)
	}
	return axis
}

func (*sweep) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	r := s.Result
	if r.Grid == nil || r.Grid.Err != nil {
		return notice(s, room, "Sweep", "Working it out…")
	}
	return Layout{Draw: func() {
		if len(r.Plot.Axes) == 2 {
			heatmap := report.SweepHeatmap(r)
			chart.Heatmap(drawSweepFrame(r, room, heatmap.Title), heatmap)
		} else {
			line := report.SweepChart(r)
			chart.Lines(drawSweepFrame(r, room, line.Title), line, s.ForTheRoom())
		}
	}}
}

// drawSweepFrame returns the room that it leaves for the chart.
func drawSweepFrame(r *engine.Result, c canvas.Canvas, title string) canvas.Canvas {
	inner := c.Box(title, false)
	c.Caption(theme.Muted, "↑↓ setting · m figure · v second setting")
	figure, axes := r.Plot.Figure, r.Plot.Axes
	about := "◆ now: " + report.WithMargin(figure, r.Source(figure).Of(figure))
	for _, axis := range axes {
		about += fmt.Sprintf(", %s %s", strings.ToLower(axis.Key.Info().Title), r.Settings.Format(axis.Key))
	}
	notes := c.Paragraph(about, inner.W, theme.Strong)
	if why := r.Settings.Inert(axes[0].Key); why != "" {
		notes = append(notes, c.Paragraph("No effect: "+why+".", inner.W, theme.Warning)...)
	}
	_, below := inner.SplitTop(inner.Lines(0, notes))
	return below
}
