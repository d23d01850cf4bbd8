package mask

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// longestName is the most bytes of a name that are searched. A longer one is masked whole.
const longestName = 64 << 10

// A rule masks the last group of its pattern. Few names pass mayHold, which is far quicker than the pattern.
type rule struct {
	kind    string
	mayHold func(name string) bool
	pattern *regexp.Regexp
	// isHarmless, if set, lets a value stay.
	isHarmless func(value string) bool
}

func newRule(kind string, mayHold func(string) bool, pattern string) rule {
	return rule{kind: kind, mayHold: mayHold, pattern: regexp.MustCompile(pattern)}
}

func (r rule) except(isHarmless func(value string) bool) rule {
	r.isHarmless = isHarmless
	return r
}

// inValue is a character of a value, and endOfValue its last, which is not that of the sentence round it.
const (
	inValue    = `[^\x00-\x20"'<>]`
	endOfValue = `[^\x00-\x20"'<>,;.)\]]`
)

const aValue = `(` + inValue + `*` + endOfValue + `)`

// inCommands are the passwords that well-known commands take after a short flag.
var inCommands = []rule{
	newRule("secret", holds(" -"), `\b(?:mysql\w*|mariadb)\b.*? -p`+aValue),
	newRule("secret", holds(" -"), `(?:\b(?:sshpass|login|mongo\w*)\b.*? -p|\bredis-cli\b.*? -a) ?`+aValue),
	newRule("secret", holds(" -"), ` (?:-u|--user)[ =]?([^\s:<"']+:`+inValue+`+)`),
}

var rules = append([]rule{
	newRule("user", holds("@"), `://([^\x00-\x20/<>]+|[^\x00-\x20/<>:]+:\D[^\x00-\x20@<>]*)@`),
	newRule("query", holds("?"), `/[^\x00-\x20?]*\?`+aValue),
	newRule("user", holds("@"), `([\w.%+-]+:[^\x00-\x20/<>@:]+)@[\w.-]+[:/(]`),
	newRule("email", holds("@", "%40"), `([\pL\pN._%+'-]+(?:@|%40)(?:[\pL\pN-]+\.)+\pL{2,})`).except(isVersion),
	newRule("secret", holds("://"), `://[^\x00-\x20]*/([\w:-]{20,})`).except(isNoKey),
	newRule("secret", namesCredential, `(?:Bearer|(?i:authorization: *(?:bearer|basic|token))) +`+aValue),
	newRule("secret", namesCredential, `(?i)(?:`+passphraseWords+`)(?:: | is )([^\x00-\x20"'<>][^\x00-\x1f,;"'<>]*`+endOfValue+`)`),
	newRule("secret", namesCredential, `(?i)(?:`+credentialWords+`)["']?(?: ?[:=]>? ?| is )["']?(?:bearer |basic |token )?(<secret-|[^\x00-\x20"'<>:]`+inValue+`*`+endOfValue+`)`),
	newRule("secret", namesCredential, `(?i)(?:(?:--[\w-]*|(?:with|using) (?:the |my )?)(?:`+credentialWords+`)|identified by) ["']?`+aValue).except(isOrdinary),
	newRule("secret", namesCredential, `(?i)(?:`+credentialWords+`) ["']?(\pL+\d(?:`+inValue+`*`+endOfValue+`)?)`),
	newRule("secret", startsOfTokens.in, `(?:^|[^\pL\pN])((?:`+strings.Join(tokenStarts, "|")+`)[\w.-]*[A-Za-z\d]{12}(?:[\w.-]*\w)?)`),
}, inCommands...)

// isVersion is true of such as icon@2x.png and model@2024.preview.
var isVersion = regexp.MustCompile(`@(?:\dx|[\d.-]+)\.(?:png|jpe?g|webp|\pL{4,})$`).MatchString

// isNoKey is false of a URL segment with digits and both cases, such as a webhook's key.
func isNoKey(part string) bool {
	return !strings.ContainsAny(part, "0123456789") || part == strings.ToLower(part) || part == strings.ToUpper(part)
}

// Name masks the credentials and the e-mail addresses in a name, and leaves all else. Each gives way to
// its digest, so that names stay distinct, and are the same in every file. A masked name stays as it is.
func Name(name string) string {
	const mostPasses = 5 // one secret may hide another from a pattern
	for range mostPasses {
		masked := maskedOnce(name)
		if masked == name {
			break
		}
		name = masked
	}
	return name
}

func maskedOnce(name string) string {
	if len(name) > longestName {
		return tag("text", name)
	}
	if !mayHoldSecret(name) {
		return name
	}
	for _, r := range rules {
		name = r.apply(name, func(value string) string { return tag(r.kind, value) })
	}
	return name
}

func tag(kind, value string) string { return "<" + kind + "-" + lazyjson.Digest(value) + ">" }

func (r rule) apply(name string, standIn func(value string) string) string {
	if !r.mayHold(name) {
		return name
	}
	var masked strings.Builder
	done := 0
	for _, at := range r.pattern.FindAllStringSubmatchIndex(name, -1) {
		start, end := at[len(at)-2], at[len(at)-1]
		if value := name[start:end]; value[0] != '<' && (r.isHarmless == nil || !r.isHarmless(value)) {
			masked.WriteString(name[done:start] + standIn(value))
			done = end
		}
	}
	return masked.String() + name[done:]
}

// mayHoldSecret is each rule's mayHold at once, for the millions of names that pass none.
func mayHoldSecret(name string) bool {
	return strings.ContainsAny(name, "@%?:") || strings.Contains(name, " -") || namesCredential(name) || startsOfTokens.in(name)
}

func holds(signs ...string) func(string) bool {
	return func(name string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(name, sign) })
	}
}

// credentialStems has a part of each of credentialWords.
var credentialStems = byFirstByte(strings.Fields("pass pwd secret credential token bearer authorization cookie signature key identified"))

func namesCredential(name string) bool {
	if !strings.ContainsAny(name, " :=") {
		return false
	}
	return credentialStems.in(strings.ToLower(name))
}

var startsOfTokens = byFirstByte(tokenStarts)

// A wordIndex finds any of many words in one pass.
type wordIndex [256][]string

func byFirstByte(words []string) *wordIndex {
	var index wordIndex
	for _, word := range words {
		index[word[0]] = append(index[word[0]], word)
	}
	return &index
}

func (index *wordIndex) in(text string) bool {
	for i := range len(text) {
		for _, word := range index[text[i]] {
			if strings.HasPrefix(text[i:], word) {
				return true
			}
		}
	}
	return false
}
