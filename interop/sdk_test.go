package interop

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/otlp/receive"
	"github.com/agentodds/agentodds/internal/runs"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// An endpoint is a Receiver on loopback.
type endpoint struct {
	t         *testing.T
	url, path string
}

func start(t *testing.T, r *receive.Receiver) *endpoint {
	path := filepath.Join(t.TempDir(), "traces.jsonl")
	r.File = must(receive.Open(path))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- r.Serve(ctx, listener) }()
	t.Cleanup(func() {
		stop()
		if err := errors.Join(<-served, r.File.Close()); err != nil {
			t.Error(err)
		}
	})
	return &endpoint{t, "http://" + listener.Addr().String(), path}
}

func (e *endpoint) stored() string { return string(must(os.ReadFile(e.path))) }

func (e *endpoint) figures(options ingest.Options) *analysis.Figures {
	return analysis.Count(must(ingest.Read(e.t.Context(), []string{e.path}, options)))
}

func (e *endpoint) postLogs(body string) {
	response := must(http.Post(e.url+"/v1/logs", "application/x-protobuf", strings.NewReader(body)))
	_ = response.Body.Close()
	if response.StatusCode != http.StatusOK {
		e.t.Fatal(response.Status)
	}
}

// runAgent makes a trace in which a payment is declined twice with the same arguments, and then goes through.
func runAgent(ctx context.Context, tracer trace.Tracer) (root trace.Span) {
	ctx, root = tracer.Start(ctx, "invoke_agent shop", trace.WithAttributes(
		attribute.String("gen_ai.operation.name", "invoke_agent"), attribute.String("gen_ai.input.messages", "a private prompt"),
		attribute.String("app.region", "north")))
	for try := range 3 {
		_, call := tracer.Start(ctx, "execute_tool pay", trace.WithAttributes(
			attribute.String("gen_ai.operation.name", "execute_tool"), attribute.String("gen_ai.tool.name", "pay"),
			attribute.String("gen_ai.tool.call.arguments", "a private card"), attribute.String("gen_ai.tool.call.result", "a private receipt")))
		call.AddEvent("note", trace.WithAttributes(attribute.String("content", "a private remark")))
		if try < 2 {
			call.RecordError(errors.New("declined"))
			call.SetStatus(codes.Error, "")
		}
		call.End()
	}
	return root
}

func tracerFor(t *testing.T, e *endpoint, options ...otlptracehttp.Option) (trace.Tracer, *sdk.TracerProvider) {
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", e.url)
	provider := sdk.NewTracerProvider(sdk.WithBatcher(must(otlptracehttp.New(t.Context(), options...))))
	t.Cleanup(func() { _ = provider.Shutdown(context.Background()) })
	return provider.Tracer("test"), provider
}

func flush(t *testing.T, provider *sdk.TracerProvider) {
	t.Helper()
	if err := provider.ForceFlush(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func evaluationOf(id trace.TraceID, label string) string {
	logs := plog.NewLogs()
	records := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	records.AppendEmpty().Body().SetStr("a private line")
	record := records.AppendEmpty()
	record.SetTraceID([16]byte(id))
	record.Attributes().PutStr("gen_ai.evaluation.name", "solved")
	record.Attributes().PutStr("gen_ai.evaluation.score.label", label)
	record.Attributes().PutStr("gen_ai.evaluation.explanation", "a private reason")
	return string(must(new(plog.ProtoMarshaler).MarshalLogs(logs)))
}

func TestTheSDKsExporterFeedsIt(t *testing.T) {
	for _, compression := range []otlptracehttp.Compression{otlptracehttp.NoCompression, otlptracehttp.GzipCompression} {
		e := start(t, &receive.Receiver{})
		tracer, provider := tracerFor(t, e, otlptracehttp.WithCompression(compression))
		first, second := runAgent(t.Context(), tracer), runAgent(t.Context(), tracer)
		first.End()
		flush(t, provider)
		if f := e.figures(ingest.Options{}); f.Runs != 2 || f.RunsWithOutcome != 0 || len(f.LeftOut) != 0 {
			t.Errorf("with one root still open: %d runs, and left out %v", f.Runs, f.LeftOut)
		}
		second.End()
		flush(t, provider)
		e.postLogs(evaluationOf(first.SpanContext().TraceID(), "pass"))
		e.postLogs(evaluationOf(second.SpanContext().TraceID(), "fail"))
		f := e.figures(ingest.Options{OutcomeAttribute: "solved"})
		got := fmt.Sprint(f.Runs, f.RunsWithOutcome, f.Successes, f.ToolCalls, f.ToolErrors, f.Loops.FailedAgain, " ", f.Errors[0].Pattern)
		if want := "2 2 1 6 4 2 declined"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if stored := e.stored(); strings.Contains(stored, "private") || strings.Contains(stored, "north") {
			t.Errorf("too much was stored: %s", stored)
		}
	}
}

func TestWhatIsKept(t *testing.T) {
	for _, c := range []struct {
		keep      receive.Keep
		has, lack string
	}{
		{receive.Keep{All: true}, "a private receipt", "no such text"},
		{receive.Keep{Named: []string{"app.region"}}, "north", "private"},
		{receive.Keep{NoText: true}, "pay", "declined"},
	} {
		e := start(t, &receive.Receiver{Keep: c.keep})
		tracer, provider := tracerFor(t, e)
		runAgent(t.Context(), tracer).End()
		flush(t, provider)
		if stored := e.stored(); !strings.Contains(stored, c.has) || strings.Contains(stored, c.lack) {
			t.Errorf("%+v stores %s", c.keep, stored)
		}
	}
}

func TestTheSDKUnderstandsARejection(t *testing.T) {
	tracer, provider := tracerFor(t, start(t, &receive.Receiver{}))
	_, span := tracer.Start(t.Context(), "call", trace.WithAttributes(attribute.String(runs.AttrRecoveryKind, "magic")))
	span.End()
	if err := provider.ForceFlush(t.Context()); err == nil || !strings.Contains(err.Error(), "(1 spans rejected)") {
		t.Errorf("the SDK understood %v", err)
	}
}

func TestTheSDKSendsTheToken(t *testing.T) {
	e := start(t, &receive.Receiver{Token: "secret"})
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Bearer%20secret")
	tracer, provider := tracerFor(t, e)
	runAgent(t.Context(), tracer).End()
	flush(t, provider)
	if f := e.figures(ingest.Options{}); f.Runs != 1 || f.ToolCalls != 3 {
		t.Errorf("%d runs with %d calls", f.Runs, f.ToolCalls)
	}
}
