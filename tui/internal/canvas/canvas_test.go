package canvas

import (
	"slices"
	"testing"

	"github.com/agentodds/agentodds/tui/internal/theme"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
)

func TestTextStaysInItsArea(t *testing.T) {
	for _, test := range []struct {
		text, want     string
		ascii, clipped bool
	}{
		{"abcd", " abcd ", false, false},
		{"abcde", " abc… ", false, true},
		{"語語語", " 語 … ", false, true},
		{"a\ab", " ab   ", false, false},
		{"a→b", " a->b ", true, false},
	} {
		c := New(6, 1, test.ascii)
		c.Sub(1, 0, 4, 1).Text(0, 0, test.text, theme.Plain)
		got := ansi.Strip(c.Render(theme.New(termenv.Ascii, theme.Unknown, false)))
		if got != test.want || (c.Clipped != nil) != test.clipped {
			t.Errorf("%q is drawn as %q, with %q clipped", test.text, got, c.Clipped)
		}
	}
}

func TestWrapBreaksOnlyWordsThatAreTooLong(t *testing.T) {
	got := Measure(0, 0, false).Wrap("to be unbreakable or", 5)
	if want := []string{"to be", "unbre", "akabl", "e or"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
