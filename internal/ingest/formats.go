package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/benchmark"
	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/trace"
	"github.com/agentodds/agentodds/internal/ingest/transcript"
	"github.com/agentodds/agentodds/internal/lazyjson"
)

// A format is detected from one record: an object at the top of a JSON file, or in a list there.
type format struct {
	name string // in reports
	// detect sees a record with no list or object in it only if one of its keys is in flatFormatKeys.
	detect func(lazyjson.Object) bool
	read   func(*parser, lazyjson.Object) error
	// unmatched says how to treat the file's records that match no format.
	unmatched unmatchedRecords
	// readLine is set for an agent's log. It is given those records too, since few of its lines tell their format alone.
	readLine transcriptReader
}

func agentLog(name string, detect func(lazyjson.Object) bool, read transcriptReader) format {
	return format{name, detect, asEvent(read), areIgnored, read}
}

type unmatchedRecords uint8

const (
	mayBeRows     unmatchedRecords = iota // of a table
	areIgnored                            // which a log is full of
	areUnexpected                         // worth a warning
)

const (
	tauName, tau2Name = "τ-bench", "τ²-bench"
	inspectName       = "Inspect"
	harborName        = "Harbor"
	tableName         = "table"
)

// formats are tried in order, since a span or a trajectory may have a list of messages too. What none detects is a table's row.
var formats = []format{
	{tauName, isTau, (*parser).readTau, mayBeRows, nil},
	{tau2Name, isTau2Simulation, (*parser).readLoneSimulation, mayBeRows, nil},
	{inspectName, isInspectHeader, (*parser).readInspectHeader, mayBeRows, nil},

	{"MLflow", trace.IsMLflow, asSpans((*trace.Parser).MLflow), areUnexpected, nil},
	{"Langfuse", trace.IsLangfuse, asSpans((*trace.Parser).Langfuse), areUnexpected, nil},
	{"LangSmith", trace.IsLangSmith, asSpans((*trace.Parser).LangSmith), areUnexpected, nil},
	{"Jaeger", trace.IsJaeger, asSpans((*trace.Parser).Spans), areUnexpected, nil},
	{"span list", trace.IsSpanList, asSpans((*trace.Parser).Spans), areUnexpected, nil},
	{"span list", trace.IsSpan, asSpans((*trace.Parser).Spans), areUnexpected, nil},

	{"promptfoo", benchmark.IsPromptfoo, asResults(benchmark.Promptfoo), areUnexpected, nil},
	{harborName, benchmark.IsHarbor, asResults(benchmark.Harbor), areUnexpected, nil},
	{"Terminal-Bench", benchmark.IsTerminalBench, asResults(benchmark.TerminalBench), areUnexpected, nil},
	{"SWE-bench", benchmark.IsSWEBench, asResults(benchmark.SWEBench), areUnexpected, nil},
	{"DeepEval", benchmark.IsDeepEval, asResults(benchmark.DeepEval), areUnexpected, nil},

	{"ATIF", transcript.IsATIF, asRun(transcript.ATIF), areUnexpected, nil},
	{"mini-swe-agent", transcript.IsMiniSWE, asRun(transcript.MiniSWE), areUnexpected, nil},
	{"SWE-agent", transcript.IsSWEAgent, asRun(transcript.SWEAgent), areUnexpected, nil},
	{"OpenHands", transcript.IsOpenHandsRun, asRun(transcript.OpenHandsRun), mayBeRows, nil},
	{"OpenHands", transcript.IsOpenHandsEvent, asEvent(transcript.OpenHandsEvent), areIgnored, nil},
	agentLog("Claude Code", transcript.IsClaudeCode, transcript.ClaudeCode),
	agentLog("Codex CLI", transcript.IsCodex, transcript.Codex),
	agentLog("codex exec", transcript.IsCodexExec, transcript.CodexExec),
	agentLog("Gemini CLI", transcript.IsGemini, transcript.Gemini),
	agentLog("Copilot CLI", transcript.IsCopilot, transcript.Copilot),
	agentLog("OpenCode", transcript.IsOpenCode, transcript.OpenCode),
	agentLog("pi", transcript.IsPi, transcript.Pi),
	{"message list", unlessTableRow(transcript.IsMessageList), asRun(transcript.MessageList), mayBeRows, nil},
	{"message list", unlessTableRow(transcript.IsLoneMessage), asEvent(transcript.LoneMessage), areIgnored, nil},
}

// unlessTableRow leaves a record to the table reader if it is an attempt that also has messages or a role.
func unlessTableRow(detect func(lazyjson.Object) bool) func(lazyjson.Object) bool {
	return func(record lazyjson.Object) bool {
		return detect(record) && !isRowOfTable(record)
	}
}

func isRowOfTable(record lazyjson.Object) bool {
	return table.IsAttempt(record) && table.NamesRun(record) || record.Text("tool_calls") != ""
}

// flatFormatKeys lets flat records reach the detectors. A format whose records may have no list or object needs
// one of its keys here.
var flatFormatKeys = strings.Fields("type role name operationName span_kind bookmarked htmlPath html_path run_type dotted_order operation feedback_source " +
	"messages conversation conversations trajectory source history provider trial_name n_total_trials is_resolved projectHash")

// isPlainRow lets most rows of a table skip the detectors, which would take most of the time.
func isPlainRow(record lazyjson.Object) bool {
	return !slices.ContainsFunc(record, func(m lazyjson.Member) bool {
		return m.Value.IsObject() || m.Value.IsList() || slices.Contains(flatFormatKeys, m.Name)
	})
}

func formatOf(record lazyjson.Object) *format {
	if isPlainRow(record) {
		return nil
	}
	for i := range formats {
		if formats[i].detect(record) {
			return &formats[i]
		}
	}
	return nil
}

// asSpans adapts a format whose records hold spans.
func asSpans(read func(*trace.Parser, lazyjson.Object) error) func(*parser, lazyjson.Object) error {
	return func(p *parser, record lazyjson.Object) error { return read(p.spans, record) }
}

// asResults adapts a format whose records hold outcomes.
func asResults(read func(lazyjson.Object) []benchmark.Result) func(*parser, lazyjson.Object) error {
	return func(p *parser, record lazyjson.Object) error {
		results := read(record)
		options := benchmark.Options{Judge: p.file.options.Judge, Scorer: p.file.options.Scorer}
		inList := p.lists > 0 || len(results) > 1 || !benchmark.IsTrial(record)
		return p.queueChecked(func() error {
			for _, result := range results {
				entry, err := result.Entry(p.file.set, options, p.file.source, inList)
				if err != nil {
					return err
				}
				p.file.results = append(p.file.results, entry)
			}
			return nil
		})
	}
}

// unsupportedFormat describes a format that is recognised but not read, or returns "".
func unsupportedFormat(record lazyjson.Object) string {
	switch kind := record.Text("type", "object"); {
	case kind == "trace.span" && record.Has("span_data"):
		return "spans of the OpenAI Agents SDK, which are not read; export them through OpenTelemetry"
	case (kind == "say" || kind == "ask") && record.Has(kind) && record.Has("ts"):
		return "the messages of Cline, which are not read"
	case record.Has("tests_outcomes") && record.Has("edit_format"):
		return "a result of Aider's benchmark, which is not read"
	case isADK(record):
		return "a session or an evaluation of Google's ADK, which is not read; export its spans through OpenTelemetry"
	case record.Has("op_name") && record.Has("trace_id"):
		return "calls from Weave, which are not read"
	case isPrediction(record), len(record) > 0 && isPrediction(record[0].Value.Object()):
		return "SWE-bench predictions, which have no outcomes; name the report of their evaluation"
	case record.Get("resolved").IsList() && record.Has("no_generation", "no_logs"):
		return "a SWE-bench leaderboard's results, which do not list the failures; name the instances' reports"
	}
	return ""
}

func isADK(o lazyjson.Object) bool {
	isEvent := o.Has("invocation_id", "invocationId") && o.Has("author")
	return isEvent || o.Has("app_name", "appName") && o.Get("events").IsList() || o.Has("eval_set_id", "evalSetId")
}

func isPrediction(o lazyjson.Object) bool {
	return o.Has("model_patch") && o.Has("model_name_or_path") && !o.Has("resolved", "report")
}

const knownFiles = "τ-bench, τ²-bench and Inspect results; message lists, and logs of Claude Code, Codex, Gemini CLI, Copilot CLI, OpenCode, pi, " +
	"ATIF, SWE-agent, mini-swe-agent and OpenHands; " +
	"spans in OTLP/JSON, flat lists, Jaeger, Langfuse, LangSmith and MLflow; outcomes of Harbor, Terminal-Bench, SWE-bench, promptfoo and DeepEval; " +
	"and tables of runs or attempts in CSV, JSON Lines or .xlsx"

// ErrUnknownFormat marks a file that holds no runs in any format that is read.
var ErrUnknownFormat = errors.New("unknown format")

func unknownFormat(found string) error {
	return fmt.Errorf("%w: found %s. The formats are %s", ErrUnknownFormat, found, knownFiles)
}
