// Package text makes what people wrote safe to read and to show.
package text

import (
	"cmp"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/encoding/charmap"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns r as UTF-8 without a byte-order mark. UTF-16 is told by its
// mark, or by the zero byte in its first character. Other bytes pass unchanged.
func Decode(r io.Reader) io.Reader {
	head := make([]byte, 3)
	n, err := io.ReadFull(r, head)
	start := string(head[:n])
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF { //nolint:errorlint // ReadFull returns these bare
		r = failing{err}
	}
	if start == "\xef\xbb\xbf" {
		return r
	}
	whole := io.MultiReader(strings.NewReader(start), r)
	order, wide := utf16Order(start)
	if !wide {
		return whole
	}
	return transform.NewReader(whole, xunicode.UTF16(order, xunicode.UseBOM).NewDecoder())
}

func utf16Order(start string) (order xunicode.Endianness, wide bool) {
	switch {
	case len(start) < 2:
		return order, false
	case start[:2] == "\xff\xfe", start[0] != 0 && start[1] == 0:
		return xunicode.LittleEndian, true
	case start[:2] == "\xfe\xff", start[0] == 0 && start[1] != 0:
		return xunicode.BigEndian, true
	}
	return order, false
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// Clean returns s as one line that a terminal can only show: white space
// becomes a space, and control and direction characters become U+FFFD.
func Clean(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case isControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

func isControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// OneLine joins the lines of s with spaces, and drops what Clean would mark.
func OneLine(s string) string {
	lines := strings.FieldsFunc(s, func(r rune) bool { return r == '\r' || r == '\n' })
	return Clean(strings.Map(func(r rune) rune {
		if isControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, strings.Join(lines, " ")))
}

// Cell returns s as a CSV cell that a spreadsheet will not run as a formula.
// It is for text; write numbers as they are.
func Cell(s string) string {
	s = Clean(s)
	if rest := strings.TrimLeft(s, " "); rest != "" && strings.ContainsRune("=+-@", rune(rest[0])) {
		return "'" + s
	}
	return s
}

// Fold returns the form in which keys and names are compared: letter case,
// outer spaces and "-" against "_" make no difference.
func Fold(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
}

// Nearest returns the candidate that is the fewest edits from name.
func Nearest(name string, candidates []string) string {
	name = Fold(Shorten(name, 64))
	nearest, least := "", 0
	for _, candidate := range candidates {
		if d := levenshtein.ComputeDistance(name, Fold(candidate)); nearest == "" || d < least {
			nearest, least = candidate, d
		}
	}
	return nearest
}

// Shorten cuts s to at most that many characters, marking the cut.
func Shorten(s string, most int) string {
	runes := []rune(s)
	if len(runes) <= most {
		return s
	}
	return string(runes[:max(most-1, 0)]) + "…"
}

// ShortenMiddle is Shorten for text whose end tells as much as its start.
func ShortenMiddle(s string, most int) string {
	runes := []rune(s)
	if len(runes) <= most {
		return s
	}
	kept := max(most-1, 0)
	return string(runes[:kept-kept/2]) + "…" + string(runes[len(runes)-kept/2:])
}

// Uncapitalised lowers the first letter of a sentence, which must be empty or start with an ASCII character.
func Uncapitalised(sentence string) string {
	first := min(len(sentence), 1)
	return strings.ToLower(sentence[:first]) + sentence[first:]
}

// Capitalised is the reverse of Uncapitalised.
func Capitalised(words string) string {
	first := min(len(words), 1)
	return strings.ToUpper(words[:first]) + words[first:]
}

// List joins items as a sentence does: "a, b and c".
func List(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// CompareNames orders names as people do where they end in numbers: "task 9" before "task 10".
func CompareNames(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), len(a)-len(b), cmp.Compare(a, b))
}

// FullStopped ends a sentence with one full stop.
func FullStopped(sentence string) string { return strings.TrimSuffix(sentence, ".") + "." }

// AsUTF8 takes text that is not UTF-8 as Windows-1252, which Excel and older editors write.
func AsUTF8(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	decoded, _ := charmap.Windows1252.NewDecoder().String(s) // every byte has a meaning
	return decoded
}

// Wrap fills lines of at most that width with words, and never breaks one. The library's wrap also breaks at
// hyphens, which splits names and flags.
func Wrap(words []string, width int, widthOf func(string) int) (lines []string) {
	used := 0
	for _, word := range words {
		wide := widthOf(word)
		if used > 0 && used+1+wide <= width {
			lines[len(lines)-1] += " " + word
			used += 1 + wide
		} else if wide > 0 {
			lines = append(lines, word)
			used = wide
		}
	}
	return lines
}
