package safefile

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A word may hold marks, which many scripts write their vowels with.
var word = regexp.MustCompile(`[\pL\pN][\pL\pN\pM]*`)

// Name turns a title into a file name that needs no quotes in a shell. It keeps
// the letters and digits of any script, in lower case and composed.
func Name(title string) string {
	const longest = 40 // characters of up to 4 bytes; file systems allow 255 bytes
	words := word.FindAllString(norm.NFC.String(strings.ToLower(title)), -1)
	letters := []rune(strings.Join(words, "-"))
	name := cmp.Or(strings.TrimRight(string(letters[:min(len(letters), longest)]), "-"), "scenario")
	if !filepath.IsLocal(name) { // a device on Windows, such as nul
		return name + "-scenario"
	}
	return name
}

// SameName reports whether two names differ at most in case and in how their
// accents are encoded.
func SameName(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }
