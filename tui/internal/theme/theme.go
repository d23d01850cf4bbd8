// Package theme turns the dashboard's few styles into escape sequences.
package theme

import (
	"cmp"
	"io"
	"slices"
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
	Baseline // the name of the pin that differences are measured from

	Bright // green, for dots: they need less contrast than text, and more than a fill

	// The fills are the colours of areas. Other styles can be drawn on them.
	GreenFill
	SlateFill
	AmberFill
	RedFill

	Heat

	HeatLevels = 9
)

const styles = int(Heat) + HeatLevels

// Background is what is known of the terminal's background.
type Background int

// The backgrounds. Unknown gets colours that can be read on either.
const (
	Unknown Background = iota
	Dark
	Light
)

// Theme holds an escape sequence for each ground, which is Plain or a fill, and each style on it. Each begins with a reset.
type Theme [Heat][styles]string

// A colour has a 256-colour code for each background, with and without high
// contrast, and one of the basic 16 colours.
type colour struct {
	usual    [3]string // by Background
	contrast [2]string // on black, on white
	basic    string
}

var colours = map[Style]colour{
	Plain:   {[3]string{}, [2]string{"231", "16"}, ""},
	Muted:   {[3]string{"244", "248", "240"}, [2]string{"254", "235"}, ""},
	Border:  {[3]string{"242", "242", "245"}, [2]string{"250", "238"}, ""},
	Accent:  {[3]string{"32", "75", "25"}, [2]string{"51", "19"}, "6"},
	Good:    {[3]string{"29", "78", "28"}, [2]string{"46", "22"}, "2"},
	Warning: {[3]string{"136", "214", "130"}, [2]string{"226", "52"}, "3"},
	Bad:     {[3]string{"167", "210", "160"}, [2]string{"210", "124"}, "1"},
	Second:  {[3]string{"134", "177", "91"}, [2]string{"213", "90"}, "5"},
}

var fills = map[Style]colour{
	GreenFill: {[3]string{"29", "29", "115"}, [2]string{"28", "78"}, "2"},
	SlateFill: {[3]string{"60", "60", "146"}, [2]string{"240", "146"}, "8"},
	AmberFill: {[3]string{"214", "214", "208"}, [2]string{"226", "208"}, "3"},
	RedFill:   {[3]string{"203", "203", "203"}, [2]string{"203", "124"}, "1"},
}

var bright = colour{[3]string{"35", "78", "28"}, [2]string{"46", "22"}, "10"}

// code is the colour for a profile that has colours.
func (c colour) code(profile termenv.Profile, background Background, contrast bool) lipgloss.Color {
	switch {
	case profile == termenv.ANSI:
		return lipgloss.Color(c.basic)
	case contrast && background == Light:
		return lipgloss.Color(c.contrast[1])
	case contrast:
		return lipgloss.Color(c.contrast[0])
	}
	return lipgloss.Color(c.usual[background])
}

// On a fill, the terminal's own colours of text could be lost, and so could the dull ones that suit any background.
var (
	textOnFill = colour{[3]string{"231", "231", "16"}, [2]string{"231", "16"}, "15"}
	lineOnFill = colour{[3]string{"219", "219", "91"}, [2]string{"219", "90"}, "13"}
)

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
	code := func(c colour) lipgloss.Color {
		if profile == termenv.Ascii {
			return ""
		}
		return c.code(profile, background, contrast)
	}
	blank := renderer.NewStyle()
	if contrast && profile < termenv.ANSI {
		blank = blank.Background(code(colour{contrast: [2]string{"16", "231"}}))
	}
	coloured := func(role Style) lipgloss.Style {
		return blank.Foreground(code(colours[role])).Bold(contrast && profile == termenv.ANSI && colours[role].basic != "")
	}

	var t Theme
	bare := &t[Plain]
	for role := range colours {
		bare[role] = sequence(coloured(role))
	}
	bare[Bright] = sequence(blank.Foreground(code(bright)))
	bare[Strong] = sequence(coloured(Plain).Bold(true))
	bare[Title] = sequence(coloured(Accent).Bold(true))
	bare[Selected] = sequence(coloured(Accent).Bold(true).Reverse(true))
	bare[Baseline] = sequence(coloured(Second).Bold(true).Reverse(true))
	for level, shade := range heat[background] {
		bare[int(Heat)+level] = bare[Plain]
		if profile < termenv.ANSI {
			bare[int(Heat)+level] = sequence(blank.Foreground(lipgloss.Color(shade)))
		}
	}
	for ground, c := range fills {
		bare[ground] = sequence(blank.Foreground(code(c)))
		on := blank.Background(code(c))
		copy(t[ground][:], slices.Repeat([]string{sequence(on.Foreground(code(textOnFill)))}, styles))
		t[ground][Strong] = sequence(on.Foreground(code(textOnFill)).Bold(true))
		t[ground][Second] = sequence(on.Foreground(code(lineOnFill)).Bold(true))
		for fill, c := range fills {
			t[ground][fill] = sequence(on.Foreground(code(c)))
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
	if err != nil || tag < firstTag || tag >= firstTag+styles {
		return Plain
	}
	return Style(tag - firstTag)
}

// OfParameters is OfColour for the parameters of an escape sequence.
func OfParameters(parameters string) Style {
	return OfColour(lipgloss.Color(strings.TrimPrefix(parameters, "38;5;")))
}
