package mask

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/runs/node"
)

// longestName is the most bytes of a name that are searched. A longer one is masked whole.
const longestName = 64 << 10

// A rule masks the last group of its pattern. Few names pass its test, which is far quicker than the pattern.
type rule struct {
	kind    string
	mayHold func(name string) bool
	pattern *regexp.Regexp
}

// inValue is a character of a value, and endOfValue its last, which is not that of the sentence round it.
const (
	inValue    = `[^\x00-\x20"'<>]`
	endOfValue = `[^\x00-\x20"'<>,;.)\]]`
)

var rules = []rule{
	{"user", holds("@"), regexp.MustCompile(`://([^\x00-\x20/<>]+)@`)},
	{"query", holds("?"), regexp.MustCompile(`(?:://|\.\pL+/|/)[^\x00-\x20?]*\?(` + inValue + `*` + endOfValue + `)`)},
	{"user", holds("@"), regexp.MustCompile(`([\w.%+-]+:[^\x00-\x20/<>@:]+)@[\w.-]+[:/]`)},
	{"email", holds("@"), regexp.MustCompile(`([\pL\pN._%+'-]+@(?:[\pL\pN-]+\.)+\pL{2,})`)},
	{"secret", namesCredential, regexp.MustCompile(`(?i)(?:bearer +|authorization: *(?:basic|token) +)(` + inValue + `{7,}` + endOfValue + `)`)},
	{"secret", namesCredential, regexp.MustCompile(`(?i)(?:` + credentialWords + `)["']?(?: ?[:=] ?| is )["']?(?:bearer |basic |token )?(<secret-|[^\x00-\x20"'<>:]` + inValue + `*` + endOfValue + `)`)},
	{"secret", namesCredential, regexp.MustCompile(`(?i)(?:` + credentialWords + `) ["']?(\pL+\d(?:` + inValue + `*` + endOfValue + `)?)`)},
	{"secret", mayHoldToken, regexp.MustCompile(`(?:^|[^\pL\pN])((?:` + strings.Join(tokenStarts, "|") + `)[\w.-]*[A-Za-z\d]{12}(?:[\w.-]*\w)?)`)},
}

// Name masks the credentials and the e-mail addresses in a name, and leaves all else. Each gives way to
// its digest, so that names stay distinct, and are the same in every file. A masked name stays as it is.
func Name(name string) string {
	if len(name) > longestName {
		return tag("text", name)
	}
	for _, r := range rules {
		if r.mayHold(name) {
			name = r.apply(name)
		}
	}
	return name
}

func tag(kind, value string) string { return "<" + kind + "-" + node.Digest(value) + ">" }

func (r rule) apply(name string) string {
	var masked strings.Builder
	done := 0
	for _, at := range r.pattern.FindAllStringSubmatchIndex(name, -1) {
		start, end := at[len(at)-2], at[len(at)-1]
		if name[start] != '<' {
			masked.WriteString(name[done:start] + tag(r.kind, name[start:end]))
			done = end
		}
	}
	return masked.String() + name[done:]
}

func holds(sign string) func(string) bool {
	return func(name string) bool { return strings.Contains(name, sign) }
}

// credentialStems has a part of each of credentialWords.
var credentialStems = strings.Fields("pass pwd secret credential token bearer authorization cookie signature key")

func namesCredential(name string) bool {
	if !strings.ContainsAny(name, " :=") {
		return false
	}
	name = strings.ToLower(name)
	return slices.ContainsFunc(credentialStems, func(stem string) bool { return strings.Contains(name, stem) })
}

func mayHoldToken(name string) bool {
	const shortest = 15
	return len(name) >= shortest && slices.ContainsFunc(tokenStarts, func(start string) bool { return strings.Contains(name, start) })
}
