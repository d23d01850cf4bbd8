// Package progress draws how far the engine's work has come.
package progress

import (
	"sync"

	"github.com/charmbracelet/bubbles/progress"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// blankBar is made once, since making one asks the system about the terminal.
var blankBar = sync.OnceValue(func() progress.Model {
	bar := progress.New(progress.WithoutPercentage(), progress.WithColorProfile(termenv.ANSI256))
	bar.FullColor = string(theme.Accent.TagColour())
	bar.EmptyColor = string(theme.Border.TagColour())
	return bar
})

// Draw writes the progress and, if its fraction is known, fills the rest of the row with a bar.
func Draw(c canvas.Canvas, p engine.Progress) {
	_, rest := c.SplitLeft(c.Text(0, 0, c.Fit(p.String(), c.W), theme.Plain) + 1)
	if p.Fraction == 0 {
		return
	}
	bar := blankBar()
	bar.Width = rest.W
	rest.Component(bar.ViewAs(p.Fraction))
}
