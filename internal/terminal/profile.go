package terminal

import (
	"regexp"
	"runtime"
	"strings"

	"github.com/muesli/termenv"
)

var vtName = regexp.MustCompile(`^vt-?\d`)

// IsVT reports whether a TERM names one of DEC's terminals, such as vt100.
func IsVT(name string) bool { return vtName.MatchString(name) }

// Profile tells a terminal's colours from its environment, without asking it.
func Profile(getenv func(string) string) termenv.Profile {
	name := getenv("TERM")
	switch {
	case getenv("NO_COLOR") != "", name == "dumb", IsVT(name):
		return termenv.Ascii
	case getenv("COLORTERM") != "", name == "" && runtime.GOOS == "windows":
		return termenv.ANSI256
	}
	for _, sign := range []string{"256", "direct", "kitty", "ghostty", "alacritty", "wezterm", "foot"} {
		if strings.Contains(name, sign) {
			return termenv.ANSI256
		}
	}
	return termenv.ANSI
}
