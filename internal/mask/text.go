package mask

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	privateKey = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\z)`)
	// secretName ends the name of a key or a variable that holds one.
	secretName = regexp.MustCompile(`(?:(?i:` + credentialWords + `|(?:^|[\W_])(?:pass|pin|cvv|cvc|auth))|_KEY)$`)
	inText     = []rule{
		newRule("secret", namesCredential, `(?:(?i:`+credentialWords+`)|_KEY)\\*["']? ?[:=]>? ?\\*(?:"([^"\\]+))`),
		newRule("secret", namesCredential, `(?:(?i:`+credentialWords+`)|_KEY)\\*["']? ?[:=]>? ?\\*(?:'([^'\\]+))`),
		newRule("secret", namesCredential, `_KEY=`+aValue),
		newRule("secret", namesCredential, `(?i:cookie: )([^\x00-\x1f"']+)`),
		newRule("secret", holds("</"), `<[\w:-]*(?i:`+credentialWords+`)>([^<]+)</`),
		newRule("secret", namesCredential, `(?:(?i:`+credentialWords+`)|_KEY)\\*"?, ?\\*"?(?i:value)\\*"?: ?\\*"?([^"\\},]+)`),
	}
	longToken = regexp.MustCompile(`[A-Za-z\d+_-]{24,}`)
)

// Text masks what a call was given or gave back, as Name does, and private keys and strings that look like keys too.
func Text(written string) string {
	if strings.Contains(written, "PRIVATE KEY") {
		written = privateKey.ReplaceAllStringFunc(written, func(key string) string { return tag("secret", key) })
	}
	lines := strings.Split(written, "\n")
	for i, line := range lines {
		for _, r := range inText {
			line = r.apply(line, func(value string) string { return tag(r.kind, value) })
		}
		lines[i] = longToken.ReplaceAllStringFunc(Name(line), func(word string) string {
			if isJumbled(word) {
				return tag("secret", word)
			}
			return word
		})
	}
	return strings.Join(lines, "\n")
}

// isJumbled tells a key from a name in code or a hex digest: it has both cases, and keeps changing between them and digits.
func isJumbled(word string) bool {
	const leastShare = 0.4
	changes := 0
	for i := 1; i < len(word); i++ {
		a, b := rune(word[i-1]), rune(word[i])
		if unicode.IsUpper(a) != unicode.IsUpper(b) || unicode.IsDigit(a) != unicode.IsDigit(b) {
			changes++
		}
	}
	return word != strings.ToLower(word) && word != strings.ToUpper(word) && float64(changes) >= leastShare*float64(len(word))
}

// IfSecret masks a value whole, if its name says that it is a secret.
func IfSecret(name, value string) (masked string, isSecret bool) {
	if value == "" || !secretName.MatchString(name) {
		return "", false
	}
	return tag("secret", value), true
}
