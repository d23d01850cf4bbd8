package mask

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// longestLine is the most bytes of a line that are looked at.
const longestLine = 1000

// firstLine finds the line that says what went wrong.
func firstLine(message string) string {
	message = plain(message)
	for _, prefix := range []string{"Error:", "ERROR:", "error:"} {
		message = strings.TrimSpace(strings.TrimPrefix(message, prefix))
	}
	if strings.HasPrefix(message, "{") || strings.HasPrefix(message, "[") {
		message = cmp.Or(plain(saidWithin(message)), message)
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

// saidWithin returns the words of an error that is an object or a list, or "".
func saidWithin(written string) string {
	const deepest, longest = 3, 1 << 20 // a list takes many times its size to parse
	written = written[:min(len(written), longest)]
	if said := saidIn(jsontext.Value(written), deepest); said != "" {
		return said
	}
	if found := printedMessage.FindStringSubmatch(written); found != nil {
		return found[1] + found[2]
	}
	return ""
}

func saidIn(value jsontext.Value, depth int) string {
	var words string
	var list []jsontext.Value
	var object struct{ Type, Code, Message, Msg, Error, Detail, Text jsontext.Value }
	switch {
	case depth < 0, len(value) == 0:
	case json.Unmarshal(value, &words) == nil:
	case json.Unmarshal(value, &list) == nil && len(list) > 0:
		words = saidIn(list[0], depth-1)
	case json.Unmarshal(value, &object, json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true)) == nil:
		for _, member := range []jsontext.Value{object.Message, object.Msg, object.Error, object.Detail, object.Text, object.Type, object.Code} {
			if !strings.ContainsFunc(words, unicode.IsLetter) {
				words = saidIn(member, depth-1)
			}
		}
	}
	return words
}
