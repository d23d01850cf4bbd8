package view

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/scenarios"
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
	return About{Title: "Sweep", Actions: []action{
		keys.With("Sweep the next figure", v.cycleFigure, 1, "m"),
		keys.With("Sweep the previous figure", v.cycleFigure, -1),
		keys.New("Sweep a second setting, as a heatmap", v.hold, "v"),
	}}
}

func (v *sweep) Update(h Host, msg tea.Msg) bool {
	s := h.Scene()
	switch msg := msg.(type) {
	case Opened:
		s.FocusOnEffective(h.Next().Settings)
		r := s.Result
		sameAtAnyLength := r != nil && r.ByLength[0].Current.Value == r.ByLength[len(r.ByLength)-1].Current.Value
		if s.Subject == engine.Steps && v.figure == engine.Success && sameAtAnyLength {
			s.FocusOn(scene.Item(engine.StepSuccess))
		}
	case SlideShown:
		v.figure = msg.Slide.Headline
		v.holding = len(msg.Slide.Vary) == 2
		for _, k := range slices.Backward(msg.Slide.Vary) {
			v.held = s.Subject
			s.FocusOn(scene.Item(k))
		}
	default:
		return false
	}
	return true
}

func (v *sweep) Keep(s *scene.Scene, shown *scenarios.Shown) {
	shown.Headline = v.figure
	shown.Vary = v.swept(s)
}

func (v *sweep) swept(s *scene.Scene) []engine.Key {
	if v.holding {
		return []engine.Key{s.Subject, v.held}
	}
	return []engine.Key{s.Subject}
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

func (v *sweep) Ask(s *scene.Scene, _ scene.Draft, request *engine.Request) {
	request.Plot = &engine.Plot{Figure: v.figure, Axes: answer.SweepAxes(request.Settings, v.swept(s)...)}
}

func (*sweep) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	const keys = "↑↓ setting · m figure · v second setting"
	r := s.Result
	if r.Grid == nil || r.Grid.Err != nil {
		return working(s, room, "Sweep")
	}
	for _, axis := range r.Plot.Axes {
		if why := r.Settings.Inert(axis.Key); why != "" && (axis.Key == engine.Steps || scene.AllOwn(r.Settings, axis.Key)) {
			return notice(s, room, "Sweep", axis.Key.Info().Title+" cannot be swept: "+why+".", keys)
		}
	}
	return underRows(s, room, answer.SweepVerdict(r), steadyRows, func(room canvas.Canvas) Layout {
		return Layout{Draw: func() {
			if len(r.Plot.Axes) == 2 {
				heatmap := answer.SweepHeatmap(r)
				chart.Heatmap(room.Box(heatmap.Title, false), heatmap)
			} else {
				line := answer.SweepChart(r)
				chart.Lines(room.Box(line.Title, false), line)
			}
			captions := []string{"◆ now · " + keys}
			if s.OnStage() {
				captions[0] = "◆ now"
			}
			if r.Grid.Ranged {
				captions = slices.Insert(captions, 0, "dotted: 95% range · "+captions[0])
			}
			room.Caption(theme.Muted, captions...)
		}}
	})
}
