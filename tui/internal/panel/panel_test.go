package panel

import (
	"regexp"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
)

func plain(c canvas.Canvas) string {
	return ansi.Strip(c.Render(theme.New(termenv.Ascii, theme.Unknown, false)))
}

func TestTheStripShowsTheFocusedSliderAndMarksItsTrack(t *testing.T) {
	settings, _ := engine.Defaults().With(engine.Recall, 0.37)
	s := &scene.Scene{Draft: scene.Draft{Settings: settings}}
	s.FocusOn(scene.Item(engine.Recall))
	c := canvas.New(60, stripHeight, false)
	Strip(s, c)
	if !regexp.MustCompile(`▸Detector recall +━+●─+ +37%`).MatchString(plain(c)) {
		t.Errorf("the strip is\n%s", plain(c))
	}
	if last := c.Targets[len(c.Targets)-1]; last.Kind != canvas.OnTrack || last.Index != int(engine.Recall) {
		t.Errorf("the top target is %+v", last)
	}
}
