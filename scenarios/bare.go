package scenarios

import (
	"regexp"
	"strings"
)

const (
	blanks       = `[ \t\f\x{a0}]*`
	oneLineQuote = `"(?:\\.|[^"\\\n])*"|'[^'\n]*'`
	keyPart      = `(?:[\w-]+|` + oneLineQuote + `)`
	// opaque is a string or a comment. A multi-line string that is never closed
	// runs to the end.
	opaque = `(?s:"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\z)|'''.*?(?:'{3,5}|\z))|` + oneLineQuote + `|#.*`
)

var (
	keyAndEquals = regexp.MustCompile(`^` + blanks + `(` + keyPart + `(?:[ \t]*\.[ \t]*` + keyPart + `)*)` + blanks + `=` + blanks)
	// wholeLine runs to the first line end that is outside any string.
	wholeLine       = regexp.MustCompile(`^(?:` + opaque + `|.)*\n?`)
	stringOrComment = regexp.MustCompile(opaque)
	comment         = regexp.MustCompile(`(^|\s)#.*`)
	// nextInTable ends a value in an inline table. The comma of 0,9 does not.
	nextInTable = regexp.MustCompile(`\}|,` + blanks + keyPart + blanks + `[.=]`)
)

// quoteBareValues lets people write recall = 80% or backoff = 500ms, which
// TOML itself would want in quotes. Valid values, and all that is inside a
// string, stay as they are, and each line keeps its number.
func quoteBareValues(rest string) string {
	var repaired strings.Builder
	depth := 0 // of the arrays and inline tables that are open
	for rest != "" {
		line, _, _ := strings.Cut(rest, "\n")
		if start := keyAndEquals.FindStringSubmatch(line); start != nil {
			repaired.WriteString(start[1] + " = ")
			value := line[len(start[0]):]
			rest = rest[len(start[0]):]
			if bare, ok := bareValue(value, depth > 0); ok {
				repaired.WriteString(quote(bare))
				rest = rest[len(value):]
			}
		}
		kept := wholeLine.FindString(rest)
		repaired.WriteString(kept)
		rest = rest[len(kept):]
		depth += opened(kept)
	}
	return repaired.String()
}

// bareValue returns the text that the rest of a line stands for, if it lacks
// only its quotes.
func bareValue(value string, inTable bool) (string, bool) {
	bare := strings.TrimSpace(comment.ReplaceAllString(value, ""))
	if bare == "" || strings.ContainsAny(bare[:1], `"'[{`) || strings.HasSuffix(bare, ",") {
		return "", false
	}
	first := value
	if next := nextInTable.FindStringIndex(value); inTable && next != nil {
		first = value[:next[0]]
	}
	return strings.Trim(bare, "“”„‘’"), !isTOML([]byte("key = " + first))
}

// opened counts the brackets that a line opens, less those that it closes.
func opened(line string) int {
	code := stringOrComment.ReplaceAllString(line, "")
	return strings.Count(code, "[") + strings.Count(code, "{") - strings.Count(code, "]") - strings.Count(code, "}")
}
