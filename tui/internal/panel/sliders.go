package panel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

const (
	labelWidth     = 18
	valueWidth     = 6
	headingsPerRow = 2
	explainRows    = 2
	stripHeight    = 3
)

// sliders draws a scene's settings.
type sliders struct{ *scene.Scene }

// A sliderRow is items side by side, or a remark on the slider above it.
type sliderRow struct {
	items  []scene.Item
	remark string
}

// rows puts folded headings side by side, and all else on its own row. The last heading squeezes in, and takes no row.
func (s sliders) rows() (rows []sliderRow) {
	folded := func(it scene.Item) bool { return it.IsHeading() && it.Group() != s.Group }
	items := s.Items()
	for i, it := range items {
		if last := len(rows) - 1; folded(it) && slices.ContainsFunc(rows[last].items, folded) && (len(rows[last].items) < headingsPerRow || i == len(items)-1) {
			rows[last].items = append(rows[last].items, it)
		} else {
			rows = append(rows, sliderRow{items: []scene.Item{it}})
		}
		if mean := s.meanOverTasks(it); mean != "" {
			rows = append(rows, sliderRow{remark: "mean over tasks " + mean})
		}
	}
	return rows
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

func (s sliders) draw(c canvas.Canvas, rows []sliderRow) {
	s.drawBox(c, c.Fit(s.title(), c.W-4))
	list, explanation := c.Sub(1, 1, c.W-3, c.H-2).SplitTop(min(c.H-2-explainRows, len(rows)+1))
	at := slices.IndexFunc(rows, func(row sliderRow) bool { return slices.Contains(row.items, s.Focus) })
	// The list stays at one end if it can, so that it holds still under the mouse.
	top := 0
	if at >= list.H-1 {
		top = canvas.Clamp(len(rows)-list.H, 0, at)
	}
	for y, row := range rows[top:min(len(rows), top+list.H)] {
		list.Right(list.W, y, row.remark, theme.Muted)
		for column, it := range row.items {
			from, to := column*((list.W-2)/headingsPerRow), list.W
			if len(row.items) > headingsPerRow {
				edges := []int{0, list.W / 3, list.W * 3 / 5, list.W}
				from, to = edges[column], edges[column+1]
			}
			s.drawItem(list.Sub(from, y, to-from, 1), it, false)
		}
	}
	c.Caption(theme.Muted, s.captions(len(rows)-list.H)...)
	explanation = explanation.Sub(1, 0, explanation.W, explanation.H)
	words, style := s.explain(s.Focus)
	explanation.Lines(0, c.Paragraph(words, explanation.W, style))
}

// captions explain the star, if one is in sight, and count the rows that are not.
func (s sliders) captions(hidden int) []string {
	caption := "/ finds a setting"
	switch starred := slices.ContainsFunc(s.Items(), s.starred); {
	case starred && s.Editing:
		caption = "* this step's own"
	case starred:
		caption = "* some steps differ"
	}
	if hidden <= 0 {
		return []string{caption}
	}
	more := fmt.Sprintf("↑↓ %d more", hidden)
	return []string{caption + " · " + more, more}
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
	return c.SplitTop(c.H - stripHeight)
}

// Strip shows the few sliders around the focus, in a wide, low panel.
func Strip(sc *scene.Scene, c canvas.Canvas) {
	s := sliders{sc}
	items := s.Items()
	at := max(slices.Index(items, s.Focus), 0)
	s.drawBox(c, fmt.Sprintf("%s %d/%d", c.Fit(s.title(), c.W/2), at+1, len(items)))
	words, style := s.explain(s.Focus)
	c.Caption(style, words)
	inner := c.Sub(1, 1, c.W-2, c.H-2)
	columns := max(inner.W/38, 1)
	perPage, pitch := max(columns*inner.H, 1), inner.W/columns
	for i, it := range items[at/perPage*perPage:][:min(perPage, len(items)-at/perPage*perPage)] {
		s.drawItem(inner.Sub(i/max(inner.H, 1)*pitch, i%max(inner.H, 1), pitch-2, 1), it, true)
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
		if k.Info().Group == group && (s.Settings.Get(k) != defaults.Get(k) || s.Settings.Unreached(k) > 0 ||
			k == engine.Unit && s.Settings.Format(k) != defaults.Format(k)) {
			n++
		}
	}
	return n
}

func (s sliders) drawItem(c canvas.Canvas, it scene.Item, roomy bool) {
	c.Mark(canvas.OnItem, int(it))
	style := card.DrawCursor(c, it == s.Focus, !s.InList)
	if it.IsHeading() {
		s.drawHeading(c, it, style, roomy)
		return
	}
	k := it.Key()
	d, live := s.Dial(s.Settings, k), theme.Accent
	valueStyle := theme.Strong
	if s.Editing && !d.Own || !s.Editing && s.Settings.Inert(k) != "" {
		live, valueStyle = theme.Border, theme.Muted
		if style == theme.Plain {
			style = theme.Muted
		}
	}
	x := c.Text(1, 0, k.Info().Title, style)
	if s.starred(it) {
		c.Put(x, 0, "*", theme.Warning)
	}
	if d.ByStep {
		s.drawByStep(c.Sub(labelWidth, 0, c.W, 1), d)
		return
	}
	if k == engine.TaskCount && d.Value >= 1e6 && int(d.Value)%1e6 == 0 {
		d.Text = numfmt.Plain(d.Value/1e6) + "M"
	}
	start := labelWidth
	if mean := s.meanOverTasks(it); roomy && mean != "" { // a strip has no row to give it
		start = x + 1
		c.Right(c.W, 0, "mean "+mean, theme.Muted)
		c = c.Sub(0, 0, c.W-c.Width(" mean "+mean), 1)
	}
	c.Sub(start, 0, c.W, 1).Right(c.W-start, 0, d.Text, valueStyle)
	if kind := k.Info().Kind; d.Stops != nil && kind != engine.Switch && kind != engine.Choice {
		track := c.Sub(start, 0, c.W-start-max(valueWidth, c.Width(d.Text))-1, 1)
		track.Mark(canvas.OnTrack, int(it))
		if knob := slider.New(d.Stops, d.Value); d.Doubt.Open() && d.Value != engine.Unset {
			knob.DrawRange(track, d.Doubt.Low, d.Doubt.High, live)
		} else {
			knob.Draw(track, live)
		}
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

func (s sliders) drawHeading(c canvas.Canvas, it scene.Item, style theme.Style, roomy bool) {
	name, sign := it.Group(), "-"
	if name != s.Group {
		sign = "+"
		if !roomy {
			name, _, _ = strings.Cut(name, " ")
		}
	}
	x := c.Line(1, 0, canvas.Line{{Text: sign, Style: theme.Accent}, {Text: name, Style: style}})
	n := s.offDefault(it.Group())
	set := fmt.Sprint(" ", n, " set")
	if x+len(set) > c.W {
		set = fmt.Sprint(" ", n)
	}
	if n > 0 {
		c.Text(x, 0, set, theme.Muted)
	}
}
