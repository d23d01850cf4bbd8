package theme

import (
	"math"
	"strconv"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

// luminance is that of WCAG 2, for one of xterm's 256 colours.
func luminance(t *testing.T, code string) float64 {
	index, err := strconv.Atoi(code)
	if err != nil {
		t.Fatal(err)
	}
	linear := func(channel uint32) float64 {
		c := float64(channel) / 0xffff
		if c <= 0.04045 {
			return c / 12.92
		}
		return math.Pow((c+0.055)/1.055, 2.4)
	}
	r, g, b, _ := ansi.IndexedColor(index).RGBA()
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}

func contrast(t *testing.T, a, b string) float64 {
	x, y := luminance(t, a)+0.05, luminance(t, b)+0.05
	return max(x/y, y/x)
}

const black, nearBlack, white = "16", "234", "231"

func TestEveryThemeHasContrast(t *testing.T) {
	const forLines = 3
	for role, c := range colours {
		for _, check := range []struct {
			theme, ink, background string
			least                  float64
		}{
			{"dark", c.usual[Dark], black, 7},
			{"dark", c.usual[Dark], nearBlack, 6},
			{"light", c.usual[Light], white, 4.5},
			{"unknown", c.usual[Unknown], black, 4.5},
			{"unknown", c.usual[Unknown], white, 3.3}, // no colour has 4.6 against both
			{"contrast", c.contrast[0], black, 7},
			{"contrast", c.contrast[1], white, 7},
		} {
			if role == Border {
				check.least = forLines
			}
			if check.ink == "" { // the terminal's own
				continue
			}
			if got := contrast(t, check.ink, check.background); got < check.least {
				t.Errorf("%s: role %d has %.1f against colour %s, and needs %v", check.theme, role, got, check.background, check.least)
			}
		}
	}
}

func TestHeatGrowsAwayFromTheBackground(t *testing.T) {
	for background, ground := range map[Background]string{Unknown: black, Dark: black, Light: white} {
		last := 1.4
		for level, code := range heat[background] {
			got := contrast(t, code, ground)
			if got <= last {
				t.Errorf("background %d: level %d has a contrast of %.2f, after %.2f", background, level, got, last)
			}
			last = got
		}
	}
}

func TestATagComesBackAsItsRole(t *testing.T) {
	for role := range Style(styles) {
		if got := OfColour(role.Tag().GetForeground()); got != role {
			t.Errorf("role %d comes back as %d", role, got)
		}
		if got, want := role.Tagged("a b"), role.Tag().Render("a b"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
