// Package mask takes the secrets out of what runs record. An error's text becomes a short pattern
// that errors of one kind share, and a name loses its credentials and addresses.
package mask

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/text"
)

// longestPattern is the most characters in a pattern.
const longestPattern = 100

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
	return text.Shorten(line, longestPattern)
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

// longestLine is the most bytes of a line that are looked at.
const longestLine = 1000

// firstLine finds the line that says what went wrong.
func firstLine(message string) string {
	message = plain(message)
	for _, prefix := range []string{"Error:", "ERROR:", "error:"} {
		message = strings.TrimSpace(strings.TrimPrefix(message, prefix))
	}
	if strings.HasPrefix(message, "{") || strings.HasPrefix(message, "[") {
		message = cmp.Or(plain(messageWithin(message)), message)
	}
	if strings.HasPrefix(message, "Traceback (most recent call last)") { // all start alike, and end with the cause
		message = message[strings.LastIndexByte(message, '\n')+1:]
	}
	if end := strings.IndexAny(message, "\r\n"); end >= 0 {
		message = message[:end]
	}
	return strings.ToValidUTF8(message[:min(len(message), longestLine)], "")
}

// plain drops the colours that a command-line tool puts in its errors, and the space round them.
func plain(message string) string {
	if strings.Contains(message, "\x1b") {
		message = ansi.Strip(message)
	}
	return strings.TrimSpace(message)
}

// printedMessage is the message in an object as Python prints one, or in JSON that is cut short.
var printedMessage = regexp.MustCompile(`['"](?:message|error)['"]: ?(?:'([^']+)|"([^"]+))`)

// messageWithin returns the message of an error that is an object or a list, or "".
func messageWithin(written string) string {
	const deepest, longest = 3, 1 << 20 // a list takes many times its size to parse
	written = written[:min(len(written), longest)]
	if said := messageIn(jsontext.Value(written), deepest); said != "" {
		return said
	}
	if found := printedMessage.FindStringSubmatch(written); found != nil {
		return found[1] + found[2]
	}
	return ""
}

func messageIn(value jsontext.Value, depth int) string {
	var words string
	var list []jsontext.Value
	var object struct{ Type, Code, Message, Msg, Error, Detail, Text jsontext.Value }
	switch {
	case depth < 0, len(value) == 0:
	case json.Unmarshal(value, &words) == nil:
	case json.Unmarshal(value, &list) == nil && len(list) > 0:
		words = messageIn(list[0], depth-1)
	case json.Unmarshal(value, &object, json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true)) == nil:
		for _, member := range []jsontext.Value{object.Message, object.Msg, object.Error, object.Detail, object.Text, object.Type, object.Code} {
			if !strings.ContainsFunc(words, unicode.IsLetter) {
				words = messageIn(member, depth-1)
			}
		}
	}
	return words
}

var httpStatus = regexp.MustCompile(`(?i)\b(http(?:/[\d.]+)?|http ?error|status(?:[ _]?code)?|error code)[:=]? ?([45]\d\d)\b`)

// nameStatuses puts an HTTP status in words, unless the line has them. As a
// number it would be masked, and 401 and 429 call for different fixes.
func nameStatuses(line string) string {
	if !strings.ContainsAny(line, "45") {
		return line
	}
	return httpStatus.ReplaceAllStringFunc(line, func(found string) string {
		parts := httpStatus.FindStringSubmatch(found)
		code, _ := strconv.Atoi(parts[2]) // it is three digits
		name := http.StatusText(code)
		if strings.Contains(strings.ToLower(line), strings.ToLower(name)) {
			return found
		}
		return parts[1] + " <" + name + ">"
	})
}
