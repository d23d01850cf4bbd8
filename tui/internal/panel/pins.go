package panel

import (
	"fmt"
	"strings"

	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// Status is the row under the panels: the pins or else the last change, and the warnings. With none of these, it tells a
// newcomer where to begin. The pins have their success unless the view has.
func Status(s *scene.Scene, c canvas.Canvas, isFirstView, withSuccess bool) {
	c = c.Sub(1, 0, c.W-2, 1)
	warnings, pins := Warnings(s), stripOf(s)
	if len(warnings) > 0 && !s.OnStage() {
		c = drawAtRight(c, canvas.Line{{Text: "  " + numfmt.Plural(len(warnings), "warning", "warnings"), Style: theme.Warning}, {Text: ": press ", Style: theme.Muted}, {Text: "!", Style: theme.Title}})
	}
	switch {
	case len(pins.names) > 0 && !s.OnStage():
		pins.draw(drawAtRight(c, canvas.Line{{Text: "  space", Style: theme.Title}, {Text: " presents", Style: theme.Muted}}), withSuccess)
	case s.Last != nil && !s.OnStage() && !s.OnRuns(s.Draft):
		const label = "Last change:"
		room := c.W - len(label) - 1
		c.Line(0, 0, canvas.Labelled(label, c.Fit(text.ShortenMiddle(s.Last.What, max(room, 2)), max(room, 0))))
	case len(warnings) > 0:
		c.Lines(0, c.Abridged(text.Shorten(warnings[0], 2*c.W), c.W, 1, theme.Warning))
	case isFirstView && s.Project.Current() == nil && !s.OnStage():
		c.Text(0, 0, "New? T starts a tour. N describes your own agent.", theme.Muted)
	}
}

// drawAtRight returns the room that is left.
func drawAtRight(c canvas.Canvas, line canvas.Line) canvas.Canvas {
	rest, corner := c.SplitLeft(c.W - c.LineWidth(line))
	corner.Line(0, 0, line)
	return rest
}

// Warnings are those of the recorded runs in their views, and otherwise those of the settings.
func Warnings(s *scene.Scene) []string {
	if !s.OnRuns(s.Draft) {
		return answer.Warnings(s.Settings)
	}
	if s.Replays != nil && s.Replays.Profiles != nil {
		return s.Replays.Project.WarningsOfRuns(s.Replays.Now.Policy.Agent)
	}
	return s.Project.WarningsOfRuns(s.Project.Place())
}

// A pinStrip is the pins of the model, or those of the replay.
type pinStrip struct {
	names, successes []string
	chosen, base     int
}

func stripOf(s *scene.Scene) (strip pinStrip) {
	switch {
	case !s.OnRuns(s.Draft):
		strip.base = s.Base
		for _, pin := range s.Result.Baselines {
			strip.names = append(strip.names, pin.Name)
			strip.successes = append(strip.successes, answer.Roughly(pin.Figures, engine.Success))
		}
	case s.Replays != nil:
		pins := answer.ComparePolicies(s.Replays)
		strip.base = pins.Base
		for i, pin := range s.Replays.Pins {
			success := numfmt.None
			if pin.Result != nil {
				success = numfmt.Percent(pin.Result.Success.Value)
			}
			strip.names = append(strip.names, pins.Names[i])
			strip.successes = append(strip.successes, success)
		}
	}
	strip.chosen = s.ChosenPin(len(strip.names))
	return strip
}

// item is a pin's number, with that many letters of its name. The baseline is marked, also without colour.
func (p pinStrip) item(sheet *canvas.Sheet, place, letters int, withSuccess bool) canvas.Line {
	number, rest := canvas.Span{Text: fmt.Sprint(" ", place+1), Style: theme.Strong}, canvas.Span{Text: " ", Style: theme.Muted}
	if letters > 0 {
		rest.Text += sheet.Fit(p.names[place], letters) + " "
	}
	if letters > 0 && withSuccess {
		rest.Text += p.successes[place] + " "
	}
	if place == p.chosen {
		number = canvas.Span{Text: fmt.Sprint("▸", place+1), Style: theme.Title}
	}
	if place == p.base {
		number.Style, rest.Style = theme.Baseline, theme.Baseline
	}
	if place == p.base && sheet.Profile == termenv.Ascii {
		number.Text = "[" + strings.TrimSpace(number.Text)
		rest.Text = strings.TrimRight(rest.Text, " ") + "]"
	}
	return canvas.Line{number, rest}
}

// fit shortens all names alike, then names only the chosen pin, and at last has only numbers.
func (p pinStrip) fit(c canvas.Canvas, withSuccess bool) (items []canvas.Line) {
	type form struct {
		letters, ofChosen int
		withSuccess       bool
	}
	forms := []form{{28, 28, withSuccess}, {20, 20, withSuccess}, {14, 14, withSuccess}, {14, 20, false}, {10, 14, false}, {7, 10, false}, {0, 20, false}, {0, 0, false}}
	for _, f := range forms {
		items = nil
		for place := range p.names {
			letters := f.letters
			if place == p.chosen {
				letters = f.ofChosen
			}
			items = append(items, p.item(c.Sheet, place, letters, f.withSuccess))
		}
		if len(c.Flow(items, c.W, 0)) == 1 {
			break
		}
	}
	return items
}

// draw starts late enough for the chosen one to be in sight.
func (p pinStrip) draw(c canvas.Canvas, withSuccess bool) {
	_, c = c.SplitLeft(c.Text(0, 0, "Pins ", theme.Muted))
	items, first := p.fit(c, withSuccess), 0
	for first < p.chosen && len(c.Flow(items[first:p.chosen+1], c.W, 0)) > 1 {
		first++
	}
	for place := first; place < len(items) && c.LineWidth(items[place]) <= c.W; place++ {
		var own canvas.Canvas
		own, c = c.SplitLeft(c.LineWidth(items[place]))
		own.Mark(canvas.OnPin, place)
		own.Line(0, 0, items[place])
	}
}
