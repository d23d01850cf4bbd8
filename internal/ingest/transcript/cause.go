package transcript

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Patterns are slow, and most of a failed command's output is no match for any. So plain searches pick the lines to try.
var (
	// What harnesses put round a command's output, and the rules in a linter's.
	headings    = []string{"Chunk ID: ", "Wall time", "Original token count: ", "Total output lines: ", "Process exited with code ", "Script completed"}
	bareHeading = regexp.MustCompile(`^(?:Exit [cC]ode:? -?\d+|Output:|Script (?:failed|error:))$`)
	tags        = regexp.MustCompile(`</?(?:tool_use_error|output|exception|error)>|<returncode>.*</returncode>`)
	rule        = regexp.MustCompile(`[╭╰]?[━─═]{3,}[╮╯]?`)

	// hookExit is how a runner of hooks, in the middle of its output, reports a command that failed.
	hookExit   = regexp.MustCompile(`\nexit status [1-9]`)
	markedLine = regexp.MustCompile(`^\s*[×✖✗✘!] \pL`)
	errorWords = []string{"error", "exception", "fatal", "fail", "not found", "no such", "denied", "cannot", "can't", "could not", "invalid", "timed out"}
	errorWord  = regexp.MustCompile(`(?:error|exception|\bfatal|\bfail(?:ed|ure)?|not found|no such|denied|\bcannot|\bcan't|could not|invalid|timed out)\b`)
)

// exitCodeMessage is for a command whose output does not say why it failed.
const exitCodeMessage = "exit code other than zero"

// errorMessageIn finds the line that says what went wrong. A command's output seldom starts with it.
func errorMessageIn(text string, isCommand bool) string {
	_, hasExitCode := exitCodeIn(text)
	isCommand = isCommand || hasExitCode
	if report := objectIn(text); report != nil {
		isCommand = isCommand || report.Has(exitCodeKeys...)
		message := cmp.Or(report.First("error", "stderr", "output", "result", "stdout").Written(), TextOf(report.Get("content")))
		if !isCommand && (message == "" || message == "true" || message == "false") {
			return ends(text)
		}
		text = message
	}
	isToolsOwn := strings.HasPrefix(text, "<tool_use_error>")
	text = unwrapped(ends(withoutCommand(text)))
	switch {
	case strings.Contains(text, traceback):
		return causeIn(text)
	case isToolsOwn, leadingError.MatchString(head(text)):
		return text
	}
	if line := firstErrorLine(text); line != "" {
		return line
	}
	if isCommand || hookExit.MatchString("\n"+text) {
		return exitCodeMessage // a command's other output would make a pattern of each
	}
	return text
}

// unwrapped is a text without colours, headings, tags, rules and a linter's quoted code.
func unwrapped(text string) string {
	if strings.Contains(text, "\x1b") {
		text = ansi.Strip(text)
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = unwrappedLine(strings.TrimPrefix(line, "OBSERVATION:"))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func unwrappedLine(line string) string {
	const longestBareHeading = len("Exit code: -2147483648")
	afterNumber := strings.TrimLeft(line, " \t>0123456789")
	isQuotedCode := strings.HasPrefix(afterNumber, "│") || strings.HasPrefix(afterNumber, "┃")
	isHeading := slices.ContainsFunc(headings, func(heading string) bool { return strings.HasPrefix(line, heading) })
	if isQuotedCode || isHeading || len(line) <= longestBareHeading && bareHeading.MatchString(line) {
		return ""
	}
	if strings.Contains(line, "<") {
		line = tags.ReplaceAllString(line, "")
	}
	if strings.Contains(line, "━") || strings.Contains(line, "─") || strings.Contains(line, "═") {
		line = rule.ReplaceAllString(line, "")
	}
	return line
}

func saysError(line string) bool {
	lower := strings.ToLower(line)
	hasWord := slices.ContainsFunc(errorWords, func(word string) bool { return strings.Contains(lower, word) })
	return hasWord && errorWord.MatchString(lower) || markedLine.MatchString(line)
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

func firstErrorLine(text string) string {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if saysError(head(line)) {
			return strings.TrimLeftFunc(line, func(r rune) bool {
				return unicode.IsSpace(r) || unicode.Is(unicode.So, r) || strings.ContainsRune("=×!", r)
			})
		}
	}
	return ""
}
