package transcript

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/lazyjson"
)

// RuleInWords says what the usual rule takes for an error.
const RuleInWords = `a result that starts with "Error" or says at once that it failed, gives an exit code other than 0, or is JSON that reports an error`

// A callResult is how a call went. A failure's message is message or, if that masks to nothing, fallback.
type callResult struct {
	failed, refused   bool
	message, fallback string
	// byRule says that only the text could tell, and byPattern that the rule was the user's.
	byRule, byPattern bool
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
	v := callResult{text: text}
	if p.options.findsError(text) {
		v = failure(text)
	}
	v.byRule = true
	v.byPattern = p.options.ErrorPattern != nil
	return v
}

// byFlagOrText is for a flag that some tools fail to set, since they return an error instead of raising it. Only a
// clear error in the text overrides the flag.
func (p *Part) byFlagOrText(flagged bool, text string) callResult {
	hasPattern := p.options.ErrorPattern != nil
	stated := hasPattern && p.options.ErrorPattern.MatchString(text) || !hasPattern && statedError.MatchString(head(text))
	v := callResult{text: text}
	if flagged || stated {
		v = failure(text)
	}
	v.byRule = hasPattern || stated && !flagged
	v.byPattern = hasPattern
	return v
}

// failure does not count a call that says that the user refused or interrupted it, or that another call's failure
// cancelled it.
func failure(text string) callResult {
	if saysCancelled(text) {
		return callResult{text: text}
	}
	return callResult{failed: true, message: errorMessageIn(text, false), text: text}
}

func saysCancelled(text string) bool {
	return cancelledCall.MatchString(head(text)) || rejectedCall.MatchString(head(text))
}

// commandFailure is that of a command whose exit code is not in its output.
func commandFailure(output string) callResult {
	return callResult{failed: true, message: errorMessageIn(output, true), text: output}
}

const (
	refused = `(?:rejected|refused|denied|declined|aborted|interrupted|cancell?ed|blocked)`
	theCall = `(?:request|action|edit|patch|(?:exec )?command|(?:mcp )?tool(?: call| use| execution)?)`
)

var (
	statedError  = regexp.MustCompile(`^(Error|ERROR)(:| ([a-z]+ing|in|while|occurred) )`)
	leadingError = regexp.MustCompile(`^\s*(?:OBSERVATION:\s*)?(?:<tool_use_error>|<exception>|Unknown action |unsupported call: |\{'error': ?['"{]|` +
		`[A-Z]\w+(?:Error|Exception): |` +
		`(?i:(?:err: )?(?:an |tool |tool call |execution )?error(?:$|[^\w./-]|[.-](?:\s|$))|command timed out|` +
		`failed (?:to|in sandbox) |unable to locate |(?:[a-z_/]+ ){1,2}failed(?:[.:]|\r?\n|$| (?:to|with|for) )))`)

	// cancelledCall matches a result that says at its start that the call itself was cancelled. A cancelled order is
	// still a tool's error.
	cancelledCall = regexp.MustCompile(`(?i)^(?:Exit code \d+\n|Wall time.*\n|<\w+>|error: ?)*\W*(?:` +
		`(?:the )?user (?:doesn.t want to|(?:has )?` + refused + ` (?:this |the )?(?:permission|` + theCall + `))|` +
		`(?:` + theCall + ` (?:was |has been )?)?` + refused + ` by (?:the )?(?:user|policy)\b|this command requires approval|` +
		`permission (?:for this tool use was|to use .* has been) denied|claude requested permissions? to|` + theCall + ` was not approved|` +
		`sibling tool call errored|cancelled: parallel tool call)`)
	rejectedCall = regexp.MustCompile(`Rejected\(\\?"[\w ]*rejected by user`)

	// An exit code stands in a heading above the output, or at the very end.
	exitAbove = regexp.MustCompile(`^(?:(?:Chunk ID|Wall time|Warning): .*\n|<exception>.*\n)*` +
		`(?:(?:Exit [cC]ode:? |Process exited with code |<returncode>)(-?\d+)|Process running with )`)
	nextHeading = regexp.MustCompile(`\n(?:Chunk ID: |Wall time|Exit [cC]ode|Process (?:exited|running) with )`)
	exitBelow   = regexp.MustCompile(`(?im)(?:^|[\[(] ?|(?:command|process) (?:\w+ ){0,2})exit(?:ed with)? (?:code|status):? (-?\d+)\W*\z`)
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
	found := exitAbove.FindStringSubmatch(head(withoutCommand(text)))
	if found == nil && strings.Contains(tail(text), "xit") { // far quicker than the pattern
		found = exitBelow.FindStringSubmatch(tail(text))
	}
	if found == nil {
		return 0, false
	}
	code, _ = strconv.Atoi(found[1])
	return code, true
}

// withoutCommand drops a heading that repeats the command, which may be long and have several lines.
func withoutCommand(text string) string {
	if !strings.HasPrefix(text, "Command: ") {
		return text
	}
	if next := nextHeading.FindStringIndex(text); next != nil {
		return text[next[0]+1:]
	}
	return text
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
