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

// A format is told from one record: an object at the top of a file, or in a list there.
type format struct {
	name   string // in reports
	detect func(lazyjson.Object) bool
	read   func(*parser, lazyjson.Object) error
	// others says what the file's records of no format are.
	others others
}

type others uint8

const (
	mayBeRows others = iota // of a table
	areNotes                // which a log is full of
	areStrays               // worth a warning
)

const (
	tauName, tau2Name = "τ-bench", "τ²-bench"
	inspectName       = "Inspect"
	harborName        = "Harbor"
	tableName         = "table"
)

// formats are tried in order, since a span or a trajectory may have a list of messages too. What none detects is a table's row.
var formats = []format{
	{tauName, isTau, (*parser).readTau, mayBeRows},
	{tau2Name, isTau2Simulation, (*parser).readLoneSimulation, mayBeRows},
	{inspectName, isInspectHeader, (*parser).readInspectHeader, mayBeRows},

	{"MLflow", trace.IsMLflow, spansBy((*trace.Parser).MLflow), areStrays},
	{"Langfuse", trace.IsLangfuse, spansBy((*trace.Parser).Langfuse), areStrays},
	{"LangSmith", trace.IsLangSmith, spansBy((*trace.Parser).LangSmith), areStrays},
	{"Jaeger", trace.IsJaeger, spansBy((*trace.Parser).Spans), areStrays},
	{"span list", trace.IsSpanList, spansBy((*trace.Parser).Spans), areStrays},
	{"span list", trace.IsSpan, spansBy((*trace.Parser).Spans), areStrays},

	{"promptfoo", benchmark.IsPromptfoo, resultsBy(benchmark.Promptfoo), areStrays},
	{harborName, benchmark.IsHarbor, resultsBy(benchmark.Harbor), areStrays},
	{"Terminal-Bench", benchmark.IsTerminalBench, resultsBy(benchmark.TerminalBench), areStrays},
	{"SWE-bench", benchmark.IsSWEBench, resultsBy(benchmark.SWEBench), areStrays},

	{"ATIF", transcript.IsATIF, runBy(transcript.ATIF), areStrays},
	{"mini-swe-agent", transcript.IsMiniSWE, runBy(transcript.MiniSWE), areStrays},
	{"OpenHands", transcript.IsOpenHandsRun, runBy(transcript.OpenHandsRun), mayBeRows},
	{"OpenHands", transcript.IsOpenHandsEvent, logBy(transcript.OpenHandsEvent), areNotes},
	{"Claude Code", transcript.IsClaudeCode, logBy(transcript.ClaudeCode), areNotes},
	{"Codex CLI", transcript.IsCodex, logBy(transcript.Codex), areNotes},
	{"message list", noAttempt(transcript.IsMessageList), runBy(transcript.MessageList), mayBeRows},
	{"message list", noAttempt(transcript.IsLoneMessage), logBy(transcript.LoneMessage), areNotes},
}

// noAttempt leaves to the table a row that has an attempt's messages, or its role, beside it.
func noAttempt(detect func(lazyjson.Object) bool) func(lazyjson.Object) bool {
	return func(record lazyjson.Object) bool {
		return detect(record) && !isRowOfTable(record)
	}
}

func isRowOfTable(record lazyjson.Object) bool {
	return table.IsAttempt(record) && table.NamesRun(record) || record.Text("tool_calls") != ""
}

// flatSigns are the keys of which a format's record has one, if it has no list or object.
var flatSigns = strings.Fields("type role name operationName span_kind bookmarked htmlPath html_path run_type dotted_order operation feedback_source " +
	"messages conversation conversations trajectory source history provider trial_name n_total_trials is_resolved")

// isPlainRow spares most rows of a table the detectors, which would take longer than all else.
func isPlainRow(record lazyjson.Object) bool {
	return !slices.ContainsFunc(record, func(m lazyjson.Member) bool {
		return m.Value.IsObject() || m.Value.IsList() || slices.Contains(flatSigns, m.Name)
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

func spansBy(read func(*trace.Parser, lazyjson.Object) error) func(*parser, lazyjson.Object) error {
	return func(p *parser, record lazyjson.Object) error { return read(p.spans, record) }
}

func resultsBy(read func(lazyjson.Object) []benchmark.Result) func(*parser, lazyjson.Object) error {
	return func(p *parser, record lazyjson.Object) error {
		results := read(record)
		options := benchmark.Options{Judge: p.file.options.Judge, Scorer: p.file.options.Scorer}
		inList := p.lists > 0 || len(results) > 1 || !benchmark.IsTrial(record)
		return p.then(func() error {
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

// unreadKind names a format that is known and not read, or nothing.
func unreadKind(record lazyjson.Object) string {
	switch kind := record.Text("type", "object"); {
	case kind == "thread.started", kind == "item.completed":
		return "the events of `codex exec --json`, which are not read; name the rollout file that Codex keeps in its sessions folder"
	case kind == "trace.span" && record.Has("span_data"):
		return "spans of the OpenAI Agents SDK, which are not read; export them through OpenTelemetry"
	case record.Has("projectHash") && record.Has("sessionId"), kind == "init" && record.Has("session_id") && record.Has("model"):
		return "a Gemini CLI log, which is not read"
	case record.Has("op_name") && record.Has("trace_id"):
		return "calls from Weave, which are not read"
	case isPrediction(record), len(record) > 0 && isPrediction(record[0].Value.Object()):
		return "SWE-bench predictions, which have no outcomes; name the report of their evaluation"
	case record.Get("resolved").IsList() && record.Has("no_generation", "no_logs"):
		return "a SWE-bench leaderboard's results, which do not list the failures; name the instances' reports"
	}
	return ""
}

func isPrediction(o lazyjson.Object) bool {
	return o.Has("model_patch") && o.Has("model_name_or_path") && !o.Has("resolved", "report")
}

const knownFiles = "τ-bench, τ²-bench and Inspect results; message lists, and logs of Claude Code, Codex CLI, ATIF, mini-swe-agent and OpenHands; " +
	"spans in OTLP/JSON, flat lists, Jaeger, Langfuse, LangSmith and MLflow; outcomes of Harbor, Terminal-Bench, SWE-bench and promptfoo; " +
	"and tables of runs or attempts in CSV, JSON Lines or .xlsx"

// ErrUnknownFormat marks a file that holds no runs in any format that is read.
var ErrUnknownFormat = errors.New("unknown format")

func unknownFormat(found string) error {
	return fmt.Errorf("%w: found %s. The formats are %s", ErrUnknownFormat, found, knownFiles)
}
