// Package progress draws how far the engine's work has come.
package progress

import (
	"strconv"
	"strings"
	"sync"

	"github.com/charmbracelet/bubbles/progress"
	"github.com/muesli/termenv"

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

// Share reads the percentage with which a result's Progress may end.
func Share(report string) (share float64, known bool) {
	digits, found := strings.CutSuffix(report[strings.LastIndex(report, " ")+1:], "%")
	percent, err := strconv.Atoi(digits)
	return float64(percent) / 100, found && err == nil
}

// Draw writes a result's Progress and, if that gives a percentage, fills the rest of the row with a bar.
func Draw(c canvas.Canvas, report string) {
	_, rest := c.SplitLeft(c.Text(0, 0, c.Fit(report, c.W), theme.Plain) + 1)
	share, known := Share(report)
	if !known {
		return
	}
	bar := blankBar()
	bar.Width = rest.W
	rest.Component(bar.ViewAs(share))
}
