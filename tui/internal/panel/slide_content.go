package panel

import (
	"cmp"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// slideContent is what a slide says, and its figure.
type slideContent struct {
	own, words string // as written, and as the sliders now have it
	style      theme.Style
	before     *labelledFigure // nil with no baseline
	now        labelledFigure
	change     doc.Tone // Muted if it is not clear
}

func modelSlide(s *scene.Scene, slide scenarios.Slide) slideContent {
	figure := slide.Headline
	c := slideContent{own: answer.SlideText(slide, s.Result), now: headlineOf(s.Result, figure, theme.Title, strings.ToLower(figure.Title()))}
	c.words, c.style = slideWords(s, slide, c.own)
	if b := s.Baseline(); b != nil {
		c.before = new(headlineOf(b.Result, figure, theme.Second, b.Name))
		c.change = answer.ChangeOf(figure, b.Source(figure), s.Result.Source(figure)).Tone()
	}
	return c
}

// slideWords is the slide's own only while the figures in them are the slide's.
// The number of tasks does not count, since a server may lower it.
func slideWords(s *scene.Scene, slide scenarios.Slide, own string) (string, theme.Style) {
	written, _ := slide.Settings.With(engine.TaskCount, s.Settings.Get(engine.TaskCount))
	if written.Equal(s.Settings) { // far quicker than listing no change, on every frame
		return own, theme.Plain
	}
	if changes := answer.FirstChanges(written, s.Settings, 6); changes != "" {
		return "Off the slide: " + changes + ".", theme.Warning
	}
	return own, theme.Plain
}

func headlineOf(r *engine.Result, figure engine.Figure, style theme.Style, name string) labelledFigure {
	source := r.Source(figure)
	value := figure.Format(source.Of(figure).Value)
	if !figure.IsShare() {
		value = numfmt.Short(source.Of(figure).Value)
	}
	label := canvas.Line{{Text: value, Style: theme.Strong}, {Text: " " + name, Style: theme.Muted}}
	f := labelledFigure{chart.Figure{Text: value}, style, []canvas.Line{label}}
	if written := answer.RangeOf(source, figure); source.Uncertain() {
		f.labels = append(f.labels, canvas.Styled("range "+cmp.Or(written, "as narrow"), theme.Warning))
	} else if source.Basis(figure) == stats.Simulated {
		f.labels = append(f.labels, canvas.Styled(strings.TrimSpace("simulated "+answer.Margin(figure, source.Of(figure))), theme.Muted))
	}
	return f
}

// policySlide has words that follow the sliders, so it keeps the room for long ones.
func policySlide(s *scene.Scene, _ scenarios.Slide) slideContent {
	all := s.Replays
	c := slideContent{own: strings.Repeat("room for words ", 15), change: doc.Muted}
	if all == nil {
		return c
	}
	if all.Now.Err != nil {
		c.words, c.style = text.Capitalised(all.Now.Err.Error())+".", theme.Warning
		return c
	}
	c.words, c.now = answer.SlideOfPolicy(all), successOfPolicy(all.Now.Result, theme.Title, "right")
	if len(c.words) > len(c.own) {
		c.own = c.words
	}
	if len(all.Pins) > 0 && all.Pins[0].Result != nil {
		c.before = new(successOfPolicy(all.Pins[0].Result, theme.Second, "before"))
	}
	if change := answer.ComparePolicies(all).Change(len(all.Pins)); change != nil {
		c.change = cmp.Or(answer.ToneOfChange(change.Estimate), doc.Muted)
	}
	return c
}

func successOfPolicy(r *replay.Result, style theme.Style, name string) labelledFigure {
	value := numfmt.Percent(r.Success.Value)
	label := canvas.Line{{Text: value, Style: theme.Strong}, {Text: " " + name, Style: theme.Muted}}
	return labelledFigure{chart.Figure{Text: value}, style, []canvas.Line{label, canvas.Styled(numfmt.Range(r.Success.Low, r.Success.High, numfmt.Percent), theme.Muted)}}
}
