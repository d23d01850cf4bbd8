package chart

import (
	"math"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

func TestAFunnelIsRedBelowItsBar(t *testing.T) {
	c := canvas.New(17, 4, false)
	steps := []stats.Estimate{{Value: math.NaN(), Low: 0, High: 1}, {Value: math.NaN(), Low: 0.49, High: 0.75}, {Value: math.NaN(), Low: 0.5, High: 0.875}}
	Funnel{Steps: steps, Span: 5, Y: doc.Shares, Bar: 0.5, Above: "up", Below: "no"}.Draw(c)
	want := "" +
		"  100% █ ▄       \n" +
		"   50% ███▁▁ ▲ up\n" +
		"       ▓▔    ▼ no\n" +
		"    0% ▓         "
	if got := ansi.Strip(c.Render(theme.New(termenv.Ascii, theme.Dark, false))); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
