package panel

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

const (
	labelWidth  = 18
	valueWidth  = 6
	switchWidth = 4
	stripHeight = 3
)

// sliders draws a scene's settings.
type sliders struct {
	*scene.Scene
	profiles profiles
}

// meanOverTasks is empty unless the slider is the chain's, and tasks differ in it.
func (s sliders) meanOverTasks(it scene.Item) string {
	if it.IsHeading() || s.Editing || scene.AllOwn(s.Settings, it.Key()) {
		return ""
	}
	if mean, differs := s.Settings.MeanOverTasks(it.Key()); differs {
		return numfmt.Percent(mean)
	}
	return ""
}

func (s sliders) title() string {
	if !s.Editing {
		return "Settings"
	}
	position := s.ChosenStep(s.Settings)
	if step := s.Settings.StepAt(position); step.Repeat > 1 {
		return fmt.Sprintf("%s, all %d copies", step.Name, step.Repeat)
	}
	return "Editing " + answer.StepName(s.Result.Figures, position)
}

// drawBox also names the scenario, if the header could not.
func (s sliders) drawBox(c canvas.Canvas, title string) {
	const leastName, borders = 6, 9
	c.Box(title, !s.InList)
	if room := c.W - c.Width(title) - borders; c.Unplaced != "" && room >= leastName {
		c.Right(c.W-1, 0, " "+c.Fit(c.Unplaced, room)+" ", theme.Title)
	}
}

// starred reports whether the step being edited, or some but not all of the chain's, have their own value.
func (s sliders) starred(it scene.Item) bool {
	switch {
	case it.IsHeading():
		return false
	case s.Editing:
		return s.Dial(s.Settings, it.Key()).Own
	case it.Key() == engine.Checkpoint:
		return slices.ContainsFunc(s.Settings.NamedSteps(), func(step engine.Step) bool { return step.Checkpoint })
	}
	return s.Settings.Unreached(it.Key()) > 0 && !scene.AllOwn(s.Settings, it.Key())
}

// SplitStrip returns the rest of c, and below it the strip's part.
func SplitStrip(s *scene.Scene, c canvas.Canvas) (rest, strip canvas.Canvas) {
	if s.Editing {
		return c.SplitTop(c.H - 2*stripHeight)
	}
	if s.OnStage() {
		return c.SplitTop(c.H - 1)
	}
	return c.SplitTop(c.H - stripHeight)
}

// Strip shows the few sliders around the focus, in a wide, low panel. With one row it has no box.
func Strip(sc *scene.Scene, c canvas.Canvas) {
	s := sliders{Scene: sc}
	items := s.Items()
	at := max(slices.Index(items, s.Focus), 0)
	inner := c.Sub(1, 0, c.W-2, c.H)
	if c.H > 1 {
		s.drawBox(c, fmt.Sprintf("%s %d/%d", c.Fit(s.title(), c.W/2), at+1, len(items)))
		words, style := s.explain(s.Focus)
		c.Caption(style, words)
		inner = c.Sub(1, 1, c.W-2, c.H-2)
	}
	columns := max(inner.W/38, 1)
	perPage, pitch := max(columns*inner.H, 1), inner.W/columns
	for i, it := range items[at/perPage*perPage:][:min(perPage, len(items)-at/perPage*perPage)] {
		s.drawItem(inner.Sub(i/max(inner.H, 1)*pitch, i%max(inner.H, 1), pitch-2, 1), it)
	}
}

// explain says what an item is for, or why it does nothing or not everything.
func (s sliders) explain(it scene.Item) (string, theme.Style) {
	k := it.Key()
	switch unreached := s.Settings.Unreached(k); {
	case it.IsHeading() && s.offDefault(it.Group()) > 0:
		return fmt.Sprintf("%s off the default. Enter unfolds or folds.", numfmt.Plural(s.offDefault(it.Group()), "setting is", "settings are")), theme.Muted
	case it.IsHeading():
		return it.Group() + ": enter unfolds or folds.", theme.Muted
	case s.Editing && k == engine.Checkpoint:
		return "Save after this step, besides the chain's checkpoints.", theme.Muted
	case s.Editing:
	case s.Settings.Doubt(k).Assumed && k == engine.AttemptSeconds:
		return "The runs record no time. Set this to see times.", theme.Warning
	case s.Settings.Inert(k) != "":
		return "No effect: " + s.Settings.Inert(k) + ".", theme.Warning
	case unreached > 0:
		return numfmt.Plural(unreached, "step has its", "steps have their") + " own value. This is for the rest.", theme.Muted
	}
	switch d := s.Dial(s.Settings, k).Doubt; {
	case d.Open() && d.Draws != nil:
		return "95% range " + d.Range(k) + ". Type one value to make it certain.", theme.Muted
	case d.Open():
		return "Any value in the range, evenly. Type one value to make it certain.", theme.Muted
	case d.Assumed:
		return "Assumed: the runs do not tell it.", theme.Warning
	}
	return k.Info().Help, theme.Muted
}

// offDefault counts a group's keys that are off their defaults at any step.
func (s sliders) offDefault(group string) (n int) {
	defaults := engine.Defaults()
	for _, k := range engine.Keys() {
		if scene.Item(k).Group() == group && (s.Settings.Get(k) != defaults.Get(k) || s.Settings.Unreached(k) > 0 ||
			k == engine.Unit && s.Settings.Format(k) != defaults.Format(k)) {
			n++
		}
	}
	return n
}

// drawItem puts a slider in the last row of c, and its profile in any row above.
func (s sliders) drawItem(c canvas.Canvas, it scene.Item) {
	c.Mark(canvas.OnItem, int(it))
	above, row := c.SplitTop(c.H - 1)
	style := card.DrawCursor(row, it == s.Focus, !s.InList)
	if it.IsHeading() {
		s.drawHeading(row, it, style)
		return
	}
	k := it.Key()
	d, live, valueStyle := s.Dial(s.Settings, k), theme.Accent, theme.Strong
	if s.Editing && !d.Own || !s.Editing && s.Settings.Inert(k) != "" {
		live, valueStyle = theme.Border, theme.Muted
		style = cmp.Or(style, theme.Muted)
	}
	if slices.Contains(s.profiles.best, k) {
		style = cmp.Or(style, theme.Good)
	}
	x := row.Text(1, 0, k.Info().Title, style)
	if s.starred(it) {
		row.Put(x, 0, "*", theme.Warning)
	} else if above.H == 0 && slices.Contains(s.profiles.best, k) {
		row.Put(x, 0, "★", theme.Good)
	}
	_, control := c.SplitLeft(labelWidth)
	if d.ByStep {
		s.drawByStep(control.Row(c.H-1), d)
		return
	}
	track, _ := control.SplitLeft(control.W - valueWidth - 1)
	switch {
	case d.Stops == nil || k.Info().Kind == engine.Choice:
		track.W = 0
	case s.Cycles(it):
		track.W = min(track.W, switchWidth)
	default:
		track.Mark(canvas.OnTrack, int(it))
	}
	if track.W > 0 {
		drawTrack(track.Row(c.H-1), d, live)
	}
	row.Right(row.W, 0, " "+row.Fit(d.Text, control.W-1), valueStyle) // a long one covers the end of the track

	if above.H > 0 {
		s.profiles.draw(above, track.Row(0), k, d)
	}
	if mean := s.meanOverTasks(it); mean != "" && above.H > 0 {
		above.Text(1, 0, above.Fit("task mean "+mean, labelWidth-2), theme.Muted)
	}
}

func drawTrack(c canvas.Canvas, d scene.Dial, style theme.Style) {
	if d.Doubt.Open() && d.Value != engine.Unset {
		d.Slider().DrawRange(c, d.Doubt.Low, d.Doubt.High, style)
	} else {
		d.Slider().Draw(c, style)
	}
}

// drawByStep has no track, since there is no one value to move.
func (sliders) drawByStep(c canvas.Canvas, d scene.Dial) {
	const byStep = "by step"
	if len(byStep)+1+c.Width(d.Text) <= c.W {
		c.Text(0, 0, byStep, theme.Muted)
	}
	c.Right(c.W, 0, c.Fit(d.Text, c.W), theme.Strong)
}

// drawHeading is bold for a group with settings off their defaults. A folded group that holds the limit has a star.
func (s sliders) drawHeading(c canvas.Canvas, it scene.Item, style theme.Style) {
	name, sign := it.Group(), canvas.Span{Text: "+", Style: theme.Accent}
	if len(name)+2 > c.W {
		name = shortName(it)
	}
	switch {
	case style != theme.Plain:
	case s.offDefault(it.Group()) > 0:
		style = theme.Strong
	default:
		style = theme.Muted
	}
	if it.Group() == s.Group {
		sign.Text = "-"
	} else if it.Group() == s.profiles.limitingGroup {
		sign = canvas.Span{Text: "★", Style: theme.Good}
		if it != s.Focus {
			style = theme.Good
		}
	}
	c.Line(1, 0, canvas.Line{sign, {Text: name, Style: style}})
}
