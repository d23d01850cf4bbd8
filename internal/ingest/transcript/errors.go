package transcript

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
)

// RuleInWords says what the usual rule takes for an error.
const RuleInWords = `a result that starts with "Error" or says at once that it failed, gives an exit code other than 0, or is JSON that reports an error`

// A callResult is how a call went. A failure's message is message or, if that masks to nothing, fallback.
type callResult struct {
	failed            bool
	message, fallback string
	// text is the result itself. It may be left out unless Options.LineOf is set.
	text string
}

// byFlag is for a format that flags its errors. The content gives only the message.
func (p *Part) byFlag(failed bool, content lazyjson.Value) callResult {
	switch {
	case failed:
		return failure(TextOf(content))
	case p.options.LineOf != nil:
		return callResult{text: TextOf(content)}
	}
	return callResult{}
}

// byText is for a result with no flag.
func (p *Part) byText(text string) callResult {
	p.UsedRule = true
	if !p.options.findsError(text) {
		return callResult{text: text}
	}
	return failure(text)
}

// byFlagOrText is for a flag that some tools fail to set, since they return an error instead of raising it. Only a
// clear error in the text overrides the flag.
func (p *Part) byFlagOrText(flagged bool, text string) callResult {
	stated := statedError.MatchString(head(text))
	if p.options.ErrorPattern != nil {
		p.UsedRule = true
		stated = p.options.ErrorPattern.MatchString(text)
	}
	if !flagged && !stated {
		return callResult{text: text}
	}
	p.UsedRule = p.UsedRule || !flagged
	return failure(text)
}

// failure does not count a call that the user refused or interrupted, or that another call's failure cancelled.
func failure(text string) callResult {
	if cancelledCall.MatchString(head(text)) {
		return callResult{text: text}
	}
	return callResult{failed: true, message: errorMessageIn(text), text: text}
}

const (
	refused = `(?:rejected|refused|denied|declined|aborted|interrupted|cancell?ed)`
	theCall = `(?:request|action|edit|patch|(?:exec )?command|(?:mcp )?tool(?: call| use| execution)?)`
)

var (
	statedError  = regexp.MustCompile(`^(Error|ERROR)(:| ([a-z]+ing|in|while|occurred) )`)
	leadingError = regexp.MustCompile(`^\s*(?:OBSERVATION:\s*)?(?:<tool_use_error>|<exception>|Unknown action |unsupported call: |\{'error': ?['"{]|` +
		`[A-Z]\w+(?:Error|Exception): |` +
		`(?i:(?:err: )?(?:an |tool |tool call |execution )?error(?:$|[^\w./-]|[.-](?:\s|$))|command timed out|` +
		`failed (?:to|in sandbox) |(?:[a-z_]+ ){1,2}failed(?:[.:]|\r?\n|$| (?:to|with|for) )))`)

	// cancelledCall matches a result that says at its start that the call itself was cancelled. A cancelled order is
	// still a tool's error.
	cancelledCall = regexp.MustCompile(`(?i)^(?:Exit code \d+\n|Wall time.*\n|<\w+>|error: ?)*\W*(?:` +
		`(?:the )?user (?:doesn.t want to|(?:has )?` + refused + ` (?:this |the )?(?:permission|` + theCall + `))|` +
		`(?:` + theCall + ` (?:was |has been )?)?` + refused + ` by (?:the )?user\b|` +
		`permission (?:for this tool use was|to use .* has been) denied|claude requested permissions? to|` + theCall + ` was not approved|` +
		`sibling tool call errored|cancelled: parallel tool call)|Rejected\(\\?"[\w ]*rejected by user`)

	// An exit code stands in a heading above the output, or at the very end.
	exitAbove = regexp.MustCompile(`^(?:(?:Chunk ID|Wall time|Warning): .*\n|<exception>.*\n)*` +
		`(?:(?:Exit [cC]ode:? |Process exited with code |<returncode>)(-?\d+)|Process running with )`)
	exitBelow = regexp.MustCompile(`(?im)(?:^|[\[(] ?|(?:command|process) (?:\w+ ){0,2})exit(?:ed with)? (?:code|status):? (-?\d+)\W*\z`)
)

// edge is how much of each end of a text is looked at.
const edge = 300

func head(text string) string { return text[:min(len(text), edge)] }
func tail(text string) string { return text[max(len(text)-edge/3, 0):] }

func (o Options) findsError(text string) bool {
	if o.ErrorPattern != nil {
		return o.ErrorPattern.MatchString(text)
	}
	if report := objectIn(text); report != nil {
		return reportsError(report)
	}
	if code, stated := exitCodeIn(text); stated {
		return code != 0
	}
	return leadingError.MatchString(head(text))
}

func objectIn(text string) lazyjson.Object {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "{") {
		if o := lazyjson.Value(text).Object(); len(o) > 0 {
			return o
		}
	}
	return nil
}

// exitCodeIn gives 0 for a command that is still going.
func exitCodeIn(text string) (code int, stated bool) {
	found := exitAbove.FindStringSubmatch(head(text))
	if found == nil && strings.Contains(tail(text), "xit") { // far quicker than the pattern
		found = exitBelow.FindStringSubmatch(tail(text))
	}
	if found == nil {
		return 0, false
	}
	code, _ = strconv.Atoi(found[1])
	return code, true
}

var exitCodeKeys = []string{"exit_code", "exitCode", "returncode", "return_code", "metadata.exit_code"}

func reportsError(report lazyjson.Object) bool {
	switch {
	case vocab.IsError(report.Get("error").Written()), report.First("is_error", "isError").IsTrue(),
		report.First("success", "ok").IsFalse(), strings.EqualFold(report.Text("status"), "error"):
		return true
	case report.First(exitCodeKeys...).Exists():
		return isFailingCode(report.Text(exitCodeKeys...))
	}
	return leadingError.MatchString(head(report.Text("result", "output")))
}

func isFailingCode(written string) bool {
	code, isNumber := vocab.ParseScore(written)
	return isNumber && code != 0
}

// TextOf joins the text of a message's content, which is a string or a list of blocks. Other JSON is text as it stands.
func TextOf(content lazyjson.Value) string {
	if !content.IsList() {
		return content.Written()
	}
	var pieces []string
	for block := range content.Items() {
		if block.IsObject() {
			block = block.Get("text")
		}
		if block.IsString() {
			pieces = append(pieces, block.Text())
		}
	}
	return strings.Join(pieces, "\n")
}

var (
	// wrapping is what harnesses put round a command's output, and the rules and quoted code in a linter's.
	wrapping = regexp.MustCompile(`(?m)</?(?:tool_use_error|output|exception|error)>|<returncode>.*</returncode>|` +
		`^(?:Chunk ID: |Wall time|Original token count: |Total output lines: |Process exited with code |Exit [cC]ode:? -?\d+$|Output:$).*|` +
		`^OBSERVATION:|^[ \t>\d]*[│┃].*|[╭╰]?[━─═]{3,}[╮╯]?`)
	// hookExit is how a runner of hooks, in the middle of its output, reports a command that failed.
	hookExit  = regexp.MustCompile(`(?m)^exit status [1-9]`)
	errorLine = regexp.MustCompile(`(?i)^\s*[×✖✗✘!] \pL|(?:error|exception|\bfatal|\bfail(?:ed|ure)?|not found|no such|denied|\bcannot|\bcan't|could not|invalid|timed out)\b`)
)

// exitCodeMessage is for a command whose output does not say why it failed.
const exitCodeMessage = "exit code other than zero"

// errorMessageIn finds the line that says what went wrong. A command's output seldom starts with it.
func errorMessageIn(text string) string {
	_, isCommand := exitCodeIn(text)
	if report := objectIn(text); report != nil {
		isCommand = report.Has(exitCodeKeys...)
		message := cmp.Or(report.First("error", "stderr", "output", "result", "stdout").Written(), TextOf(report.Get("content")))
		if !isCommand && (message == "" || message == "true" || message == "false") {
			return ends(text)
		}
		text = message
	}
	isToolsOwn := strings.HasPrefix(text, "<tool_use_error>")
	text = strings.TrimSpace(wrapping.ReplaceAllString(ansi.Strip(ends(text)), ""))
	switch {
	case strings.Contains(text, traceback):
		return causeIn(text)
	case isToolsOwn, leadingError.MatchString(head(text)):
		return text
	}
	if line := firstErrorLine(text); line != "" {
		return line
	}
	if isCommand || hookExit.MatchString(text) {
		return exitCodeMessage // a command's other output would make a pattern of each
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

func firstErrorLine(text string) string {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if errorLine.MatchString(head(line)) {
			return strings.TrimLeftFunc(line, func(r rune) bool {
				return unicode.IsSpace(r) || unicode.Is(unicode.So, r) || strings.ContainsRune("=×!", r)
			})
		}
	}
	return ""
}
