package theme

import (
	"io"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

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
