package mask

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	secret = "<secret>"
	host   = "<host>"
)

// The words for a credential, as patterns. A passphrase may have spaces in it.
const (
	passphraseWords = `pass(?:word|wd|phrase|code|wort)|[a-z]_pass|pwd|secret|credentials?|identified by`
	credentialWords = passphraseWords + `|token|bearer|authorization|cookie|signature|` +
		`(?:api|access|secret|private|auth|licen[cs]e|signing|encryption|master|subscription|account|session|service|client|app)[ _-]?key(?:[ _-]?id)?`
)

// tokenStarts are those that well-known services give their keys.
var tokenStarts = strings.Fields("sk- sk_live_ sk_test_ rk_live_ ghp_ gho_ ghu_ ghs_ github_pat_ glpat- xoxb- xoxp- xapp- hf_ npm_ pypi- gsk_ AKIA ASIA AIza eyJ")

var (
	// A cue is a keyword that comes before a secret or a host's name, with any separator.
	cue = regexp.MustCompile(`(?:(?i:(` + passphraseWords + `|private key-{3,}|\bpass ?[:=])|(` + credentialWords + `|\bpin))|(_KEY|\b[Kk]ey ?:)|` +
		`(?i:\b(host(?: ?name)?|enotfound|eai_again|tcp: lookup|connect(?:ion|ing)? to)))( ?[:=]+>? ?| |\b)`)
	// notACue ends the words before one that is about something else, or is what stands in for a value.
	notACue    = regexp.MustCompile(`(?i)(?:<|unexpected )$`)
	dottedName = regexp.MustCompile(`(?:module |package )?[A-Za-z][\w-]*(?:\.[\w-]+)*\.[A-Za-z][\w-]+\(?`)
	nameInCode = regexp.MustCompile(`^(?:module |package |(?:com|org|java)\.)|(?i:error|exception|warning|timeout|\()$|(?:_|[a-z][A-Z])[^.]*$`)
	longWord   = regexp.MustCompile(`[A-Za-z][\w+-]{11,}`)
)

// Between a cue and its value there may be linking words. An ordinary word shows that no value follows.
var (
	linkingWords = strings.Fields("is was are were be been the a an your my this that of to value basic bearer digest token " +
		"provided given supplied used set wrong invalid incorrect bad - ->")
	ordinaryWords = strings.Fields("not no has have had must may should cannot can could does did do will would and or for in on at by from with as if " +
		"expired expires missing required empty revoked rejected denied refused failed failure error mismatch malformed unknown unreachable down " +
		"timed timeout closed lost reset too limit limits count budget usage rate length quota header field file format type policy " +
		"manager store unsupported setting variable environment parameter argument option name " +
		"authentication verification validation refresh exchange request key connection server database service remote peer")
)

// Secrets masks what numbers, ids, paths and quotes leave in a line: credentials, tokens of letters alone, and the names of hosts.
func Secrets(line string) string {
	for _, r := range inCommands {
		line = r.apply(line, func(string) string { return secret })
	}
	line = longWord.ReplaceAllStringFunc(line, func(word string) string {
		if hasTokenStart(word) || looksRandom(word) {
			return secret
		}
		return word
	})
	line = dottedName.ReplaceAllStringFunc(line, func(name string) string {
		if nameInCode.MatchString(name) {
			return name
		}
		return host
	})
	return maskAfterCues(line)
}

// cueStems has a part of every cue. Searching for those first spares most lines the pattern, which is slow.
var cueStems = strings.Fields("pass pwd secret credential identified token bearer authorization cookie signature key pin host enotfound eai_again lookup connect")

func maskAfterCues(line string) string {
	lower := strings.ToLower(line)
	if !slices.ContainsFunc(cueStems, func(stem string) bool { return strings.Contains(lower, stem) }) {
		return line
	}
	at := cue.FindStringSubmatchIndex(line)
	if at == nil {
		return line
	}
	said, rest := line[:at[1]], line[at[1]:]
	if notACue.MatchString(line[:at[0]]) {
		return said + maskAfterCues(rest)
	}
	isPassphrase, isHost := at[2] >= 0, at[8] >= 0
	isAssigned := isPassphrase && strings.ContainsAny(line[at[10]:at[11]], ":=")
	start, end := valueIn(rest, isAssigned)
	switch {
	case start == end:
		return said + maskAfterCues(rest)
	case isPassphrase:
		return said + rest[:start] + secret
	case strings.HasPrefix(rest[start:], "<"): // it is masked already
		return said + rest[:end] + maskAfterCues(rest[end:])
	case isHost:
		return said + rest[:start] + host + maskAfterCues(rest[end:])
	}
	return said + rest[:start] + secret + maskAfterCues(rest[end:])
}

// valueIn finds the first word that may be a value, without the punctuation round it. It is empty if there is none.
func valueIn(rest string, takesAnyWord bool) (start, end int) {
	next := 0
	for word := range strings.SplitSeq(rest, " ") {
		opened := strings.TrimLeft(word, "([{")
		bare := strings.TrimRight(opened, ")]},;:.!?…")
		start = next + len(word) - len(opened)
		next += len(word) + 1
		isLink := slices.Contains(linkingWords, strings.ToLower(bare))
		switch {
		case bare != "" && (takesAnyWord || !isOrdinary(bare) && !isLink):
			return start, start + len(bare)
		case !strings.HasSuffix(word, ":") && (isOrdinary(bare) || bare != opened):
			return 0, 0
		}
	}
	return 0, 0
}

func isOrdinary(word string) bool { return slices.Contains(ordinaryWords, strings.ToLower(word)) }

func hasTokenStart(word string) bool {
	return slices.ContainsFunc(tokenStarts, func(start string) bool { return strings.HasPrefix(word, start) })
}

// looksRandom tells a key from a name in code, whose capitals are few or stand together, and from a long word.
func looksRandom(word string) bool {
	const shortest, shortestOfOneCase, leastShare = 16, 21, 0.3
	var capitals, changes float64
	wasCapital := false
	for i, r := range word {
		isCapital := unicode.IsUpper(r)
		if isCapital {
			capitals++
		}
		if i > 0 && isCapital != wasCapital {
			changes++
		}
		wasCapital = isCapital
	}
	if changes == 0 {
		return len(word) >= shortestOfOneCase && !strings.ContainsAny(word, "_-")
	}
	return len(word) >= shortest && min(capitals, changes) >= leastShare*float64(len(word))
}
