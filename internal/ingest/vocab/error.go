package vocab

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

var (
	noErrors = strings.Fields("no_error no_errors noerror no_exception no_failure nothing empty status_code_ok status_code_unset " +
		"nonetype:_none optional.empty <empty> <no_value> set() list() dict() tuple() character(0) logical(0)")
	// Under these keys a value says how things went, and not whether there was an error.
	successKeys = strings.Fields("ok success succeeded successful passed")
	statusKeys  = strings.Fields("code status status_code statuscode http_status")
)

// IsError reads a value that says whether there was an error. Any text but a
// word for "none" is taken as an error's message. A list or an object, in JSON
// or as a language prints one, is an error if any value in it is.
func IsError(value string) bool {
	if value == "" { // as it is for most spans
		return false
	}
	value = record.ReplaceAllString(strings.TrimSpace(value), "{$1}")
	if !isBracketed(value) {
		return isErrorWord(value)
	}
	for range errorsWithin(value) {
		return true
	}
	return false
}

// CountErrors counts the items of a list that are errors.
func CountErrors(list string) int {
	count, last := 0, -1
	for item := range errorsWithin(list) {
		if item != last {
			count++
		}
		last = item
	}
	return count
}

// record is an object as Python and Kotlin print one. A name with no fields, as TimeoutError(), is an error.
var record = regexp.MustCompile(`^\w+\((\w+=.*)\)$`)

// isErrorUnder reads a value within an object.
func isErrorUnder(key, value string) bool {
	code, isNumber := ParseScore(value)
	key = Fold(key)
	switch {
	case slices.Contains(successKeys, key):
		return isNumber && code == 0 || slices.Contains(no, Fold(value))
	case slices.Contains(statusKeys, key) && isNumber && code >= 200 && code < 400:
		return false
	}
	return isErrorWord(value)
}

func isErrorWord(value string) bool {
	value = strings.Trim(value, `"'`)
	if number, ok := ParseScore(value); ok {
		return number != 0
	}
	word := strings.TrimSuffix(Fold(value), ".")
	isNone := Blank(value) || Blank(word) || slices.Contains(noErrors, word) || slices.Contains(no, word) || slices.Contains(good, word)
	return word == "unknown" || !isNone
}

func isBracketed(value string) bool {
	value = strings.TrimPrefix(strings.TrimPrefix(value, "map"), "&")
	return len(value) > 1 && strings.ContainsAny(value[:1], "[{(") && strings.ContainsAny(value[len(value)-1:], "]})")
}

// goObjects opens the maps and pointers that Go prints as other objects are opened.
var goObjects = strings.NewReplacer("map[", "{", "&{", "{")

// token is a bracket, a comma, or a quoted or bare word with the sign that makes it a key.
var token = regexp.MustCompile(`[\[\]{}(),]|("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\s\[\]{}(),:=]+)(\s*(?:=>|[:=]))?`)

// errorsWithin yields, for each value between brackets that is an error, which
// of the outermost items it is in.
func errorsWithin(value string) iter.Seq[int] {
	return func(yield func(int) bool) {
		rest := goObjects.Replace(value)
		if !isErrorWord(strings.Trim(rest, "[]{}() ")) {
			return
		}
		hasKeys := strings.Contains(rest, "{")
		item, depth, key := 0, 0, ""
		for at := token.FindStringSubmatchIndex(rest); at != nil; at = token.FindStringSubmatchIndex(rest) {
			word, isKey := rest[at[0]:at[1]], hasKeys && at[4] >= 0
			under := key
			key = ""
			if isKey {
				key = strings.Trim(rest[at[2]:at[3]], `"'`)
			}
			rest = rest[at[1]:]
			switch {
			case word == "[" || word == "{" || word == "(":
				depth++
			case word == "]" || word == "}" || word == ")":
				depth--
			case word == "," && depth == 1:
				item++
			case word == "," || isKey:
			case isErrorUnder(under, strings.Trim(word, `"'`)) && !yield(item):
				return
			}
		}
	}
}
