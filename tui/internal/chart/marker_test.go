package chart

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

func TestAMarkerSitsOnItsThickLine(t *testing.T) {
	look := theme.New(termenv.Ascii, theme.Dark, false)
	for percent := range 101 {
		y := float64(percent) / 100
		c := canvas.New(30, 10, false)
		Lines(c, doc.Lines{
			X: doc.Shares, Y: doc.Shares,
			Series:  []doc.Series{{Points: []doc.Point{{X: 0, Y: y}, {X: 1, Y: y}}, Main: true}},
			Markers: []doc.Marker{{Point: doc.Point{X: 0.5, Y: y}}},
		})
		drawn := ansi.Strip(c.Render(look))
		if !slices.ContainsFunc([]string{"▀◆▀", "▄◆▄"}, func(on string) bool { return strings.Contains(drawn, on) }) {
			t.Fatalf("at %d%%:\n%s", percent, drawn)
		}
	}
}
