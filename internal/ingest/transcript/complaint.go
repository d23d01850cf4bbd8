package transcript

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

var (
	// wrapping is what harnesses put round a command's output, and the rules and quoted code in a linter's.
	wrapping = regexp.MustCompile(`(?m)</?(?:tool_use_error|output|exception|error)>|<returncode>.*</returncode>|` +
		`^(?:Chunk ID: |Wall time|Original token count: |Total output lines: |Process exited with code |Exit [cC]ode:? -?\d+$|Output:$).*|` +
		`^OBSERVATION:|^[ \t>\d]*[│┃].*|[╭╰]?[━─═]{3,}[╮╯]?`)
	// hookExit is how a runner of hooks, in the middle of its output, reports a command that failed.
	hookExit    = regexp.MustCompile(`(?m)^exit status [1-9]`)
	complaining = regexp.MustCompile(`(?i)^\s*[×✖✗✘!] \pL|(?:error|exception|\bfatal|\bfail(?:ed|ure)?|not found|no such|denied|\bcannot|\bcan't|could not|invalid|timed out)\b`)
)

// noComplaint is the message of a command whose output says nothing of why it failed.
const noComplaint = "exit code other than zero"

// complaintIn finds the words that say what went wrong. A command's output seldom starts with them.
func complaintIn(text string) string {
	_, isCommand := exitCodeIn(text)
	if report := objectIn(text); report != nil {
		isCommand = report.Has(exitCodeKeys...)
		said := cmp.Or(report.First("error", "stderr", "output", "result", "stdout").Written(), textOf(report.Get("content")))
		if !isCommand && (said == "" || said == "true" || said == "false") {
			return ends(text)
		}
		text = said
	}
	isToolsOwn := strings.HasPrefix(text, "<tool_use_error>")
	text = strings.TrimSpace(wrapping.ReplaceAllString(ansi.Strip(ends(text)), ""))
	switch {
	case strings.Contains(text, traceback):
		return causeIn(text)
	case isToolsOwn, leadingError.MatchString(head(text)):
		return text
	}
	if complaint := firstComplaint(text); complaint != "" {
		return complaint
	}
	if isCommand || hookExit.MatchString(text) {
		return noComplaint // a command's other output would make a pattern of each
	}
	return text
}

// ends keeps the start and the end of a long text.
func ends(text string) string {
	const each = 8 << 10
	if len(text) <= 2*each {
		return text
	}
	return text[:each] + "\n" + text[len(text)-each:]
}

const traceback = "Traceback (most recent call last)"

// causeIn returns the line that ends Python's last traceback, which is the first that is not indented.
func causeIn(text string) string {
	_, frames, _ := strings.Cut(text[strings.LastIndex(text, traceback):], "\n")
	for line := range strings.Lines(frames) {
		if unicode.IsLetter(rune(line[0])) {
			return line
		}
	}
	return traceback
}

func firstComplaint(text string) string {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if complaining.MatchString(head(line)) {
			return strings.TrimLeftFunc(line, func(r rune) bool {
				return unicode.IsSpace(r) || unicode.Is(unicode.So, r) || strings.ContainsRune("=×!", r)
			})
		}
	}
	return ""
}
