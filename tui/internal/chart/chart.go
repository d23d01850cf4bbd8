// Package chart draws the charts of package plot, and large figures, on a canvas.
package chart

import (
	"math"

	"github.com/agentodds/agentodds/internal/plot"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

var styles = [...]theme.Style{
	plot.Plain: theme.Plain, plot.Strong: theme.Strong, plot.Muted: theme.Muted, plot.Faint: theme.Border, plot.Accent: theme.Accent,
	plot.Good: theme.Good, plot.Warning: theme.Warning, plot.Bad: theme.Bad, plot.Second: theme.Second,
}

// place maps a value to one of n positions along an axis.
func place(axis plot.Axis, value float64, n int) int {
	return int(math.Round(axis.Along(value) * float64(n-1)))
}
