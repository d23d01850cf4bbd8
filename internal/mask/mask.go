// Package mask takes the secrets out of what runs record. An error's text becomes a short pattern
// that errors of one kind share, and a name loses its credentials and addresses.
package mask

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/agentodds/agentodds/internal/text"
)

// Longest is the most characters in a pattern.
const Longest = 100

// What stands in for a value.
const (
	number = "<n>"
	id     = "<id>"
	path   = "<path>"
	quoted = "<text>"
)

var (
	// A quote opens only at the start of a word, which an apostrophe does not. One left open takes the rest.
	quotation = regexp.MustCompile(`(^|[^\pL\pN]|\b[bfru])("(?:[^"\\]|\\.)*(?:"|\\?$)|'(?:[^'\\]|\\.|\b'\b)*(?:'|\\?$)|` +
		"`[^`]*(?:`|$)" + `|“[^”]*(?:”|$)|‘[^’]*(?:’|$)|«[^»]*(?:»|$))`)
	measurement = regexp.MustCompile(`^[^\pL]*(?:[a-zµ]{1,3}|[KMGT]i?B|T[\d:.+-]+Z?)?$`)
	fileName    = regexp.MustCompile(`^[\w.-]+\.[a-z]{1,4}$`)
	series      = regexp.MustCompile(`(<\w+>)(?:, ?<\w+>)+`)
)

// Pattern returns the masked first line of an error, or "" if it says no more than that there was one.
func Pattern(message string) string {
	line := text.OneLine(firstLine(message))
	if strings.ContainsAny(line, "\"'`“‘«") {
		line = quotation.ReplaceAllString(line, "${1}"+quoted)
	}
	words := strings.Fields(nameStatuses(line))
	for i, word := range words {
		words[i] = maskWord(word)
	}
	line = Secrets(strings.Join(words, " "))
	if strings.Contains(line, ">,") {
		line = series.ReplaceAllString(line, "$1")
	}
	if isFlag(line) || !strings.ContainsFunc(line, unicode.IsLetter) {
		return ""
	}
	return text.Shorten(line, Longest)
}

func isFlag(line string) bool {
	switch strings.ToLower(strings.TrimRight(line, ".:!")) {
	case number, "true", "t", "yes", "y", "x", "false", "no", "error", "err", "fail", "failed", "failure", "status_code_error":
		return true
	}
	return false
}

// maskWord keeps the punctuation round a word.
func maskWord(word string) string {
	key, value, isPair := strings.Cut(word, "=")
	if isPair && value != "" && value != ">" && !strings.ContainsAny(key, `/\`) {
		rest := value[len(strings.TrimRight(value, ")]},;.")):]
		return maskWord(key) + "=" + quoted + rest
	}
	start := len(word) - len(strings.TrimLeft(word, "([{#$€£"))
	end := max(len(strings.TrimRight(word, ")]},;:.!?%")), start)
	return word[:start] + maskValue(word[start:end]) + word[end:]
}

func maskValue(value string) string {
	const longestWord = 40
	hasDigit := strings.ContainsFunc(value, unicode.IsDigit)
	switch {
	case hasDigit && measurement.MatchString(value):
		return number
	case isPath(value, hasDigit):
		return path
	case hasDigit, strings.Contains(value, "@"), len(value) > longestWord && isASCII(value) && !strings.Contains(value, "."):
		return maskID(value)
	}
	return value
}

// maskID keeps the words of a script that puts no spaces between them.
func maskID(value string) string {
	if !strings.ContainsFunc(value, isUnspaced) {
		return id
	}
	return asciiRun.ReplaceAllString(value, id)
}

var asciiRun = regexp.MustCompile(`[!-~]*[\pN@][!-~]*`)

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isASCII(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII })
}

// isPath takes in addresses too, and leaves "and/or" and "I/O".
func isPath(value string, hasDigit bool) bool {
	switch slashes := strings.Count(value, "/") + strings.Count(value, `\`); {
	case slashes == 0:
		return strings.Contains(value, ".") && len(value) > len("e.g") && fileName.MatchString(value)
	case slashes == 1 && !hasDigit && !strings.ContainsAny(value, "._-~") && strings.Trim(value, `/\`) == value:
		return len(value) > len("input/output")
	}
	return len(value) > 1
}
