// Package theme turns the dashboard's few styles into escape sequences.
package theme

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Style is a role that text plays on screen.
type Style uint8

// The styles. Heat is the first of HeatLevels, from faint to strong.
const (
	Plain Style = iota
	Strong
	Muted
	Border
	Accent
	Title
	Good
	Warning
	Bad
	Second
	Selected
	Heat
	HeatLevels = 9
)

// Background is what is known of the terminal's background.
type Background int

// The backgrounds. Unknown gets colours that can be read on either.
const (
	Unknown Background = iota
	Dark
	Light
)

// Theme holds each style's escape sequence. Each begins with a reset.
type Theme [int(Heat) + HeatLevels]string

// A colour has a 256-colour code for each background, with and without high
// contrast, and one of the basic 16 colours.
type colour struct {
	usual    [3]string // by Background
	contrast [2]string // on black, on white
	basic    string
}

var colours = map[Style]colour{
	Plain:   {[3]string{}, [2]string{"231", "16"}, ""},
	Muted:   {[3]string{"", "251", "238"}, [2]string{"254", "235"}, ""}, // no grey reads well on both
	Border:  {[3]string{"243", "243", "244"}, [2]string{"250", "238"}, ""},
	Accent:  {[3]string{"32", "75", "25"}, [2]string{"51", "19"}, "6"},
	Good:    {[3]string{"29", "78", "28"}, [2]string{"46", "22"}, "2"},
	Warning: {[3]string{"136", "214", "130"}, [2]string{"226", "52"}, "3"},
	Bad:     {[3]string{"167", "210", "160"}, [2]string{"210", "124"}, "1"},
	Second:  {[3]string{"134", "177", "91"}, [2]string{"213", "90"}, "5"},
}

// heat runs evenly in lightness, away from that of the background, so that it reads without the hue.
var heat = [3][HeatLevels]string{
	Unknown: {"20", "26", "32", "38", "44", "49", "84", "155", "190"},
	Dark:    {"20", "26", "32", "38", "44", "49", "84", "155", "229"},
	Light:   {"152", "116", "74", "33", "32", "26", "25", "19", "17"},
}

// New builds a theme. With high contrast it paints its own background.
func New(profile termenv.Profile, background Background, contrast bool) *Theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(min(profile, termenv.ANSI)) // bold and reverse are not colours
	coloured := func(role Style) lipgloss.Style {
		style, c := renderer.NewStyle(), colours[role]
		switch {
		case profile == termenv.Ascii:
			return style
		case profile == termenv.ANSI:
			return style.Foreground(lipgloss.Color(c.basic)).Bold(contrast && c.basic != "")
		case contrast && background == Light:
			return style.Foreground(lipgloss.Color(c.contrast[1])).Background(lipgloss.Color("231"))
		case contrast:
			return style.Foreground(lipgloss.Color(c.contrast[0])).Background(lipgloss.Color("16"))
		}
		return style.Foreground(lipgloss.Color(c.usual[background]))
	}
	var t Theme
	for role := range colours {
		t[role] = sequence(coloured(role))
	}
	t[Strong] = sequence(coloured(Plain).Bold(true))
	t[Title] = sequence(coloured(Accent).Bold(true))
	t[Selected] = sequence(coloured(Accent).Bold(true).Reverse(true))
	for level, code := range heat[background] {
		t[int(Heat)+level] = t[Plain]
		if profile < termenv.ANSI {
			t[int(Heat)+level] = sequence(coloured(Plain).Foreground(lipgloss.Color(code)))
		}
	}
	return &t
}

// sequence is the escape sequence with which a style begins.
func sequence(style lipgloss.Style) string {
	start, _, _ := strings.Cut(style.Render("x"), "x")
	return cmp.Or(strings.Replace(start, "\x1b[", "\x1b[0;", 1), "\x1b[m")
}

// The components of bubbles and ntcharts take Lip Gloss styles, and know nothing
// of roles. They are given tags: colours that stand for a role. The canvas turns
// each back into its role, so what they draw follows the theme like all else.

// firstTag is past the 16 basic colours, which have escape sequences of another form.
const firstTag = 16

var tagger = func() *lipgloss.Renderer {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.ANSI256)
	return renderer
}()

// TagColour is the colour that stands for the role.
func (s Style) TagColour() lipgloss.Color { return lipgloss.Color(strconv.Itoa(firstTag + int(s))) }

// Tag is the Lip Gloss style that stands for the role.
func (s Style) Tag() lipgloss.Style { return tagger.NewStyle().Foreground(s.TagColour()) }

// Tagged is what Tag would render for one line, at a fraction of the cost.
func (s Style) Tagged(text string) string {
	return "\x1b[38;5;" + string(s.TagColour()) + "m" + text + "\x1b[0m"
}

// OfColour returns the role that a colour stands for, or else Plain.
func OfColour(colour lipgloss.TerminalColor) Style {
	code, _ := colour.(lipgloss.Color)
	tag, err := strconv.Atoi(string(code))
	if err != nil || tag < firstTag || tag >= firstTag+len(Theme{}) {
		return Plain
	}
	return Style(tag - firstTag)
}

// OfParameters is OfColour for the parameters of an escape sequence.
func OfParameters(parameters string) Style {
	return OfColour(lipgloss.Color(strings.TrimPrefix(parameters, "38;5;")))
}
