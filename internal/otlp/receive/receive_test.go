package receive

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/ingest"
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

func start(t *testing.T, r *Receiver) *endpoint {
	path := filepath.Join(t.TempDir(), "traces.jsonl")
	r.File = must(Open(path))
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

// send takes further headers as names and values.
func (e *endpoint) send(method, path, body string, headers ...string) (*http.Response, string) {
	request := must(http.NewRequest(method, e.url+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", jsonType)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response := must(http.DefaultClient.Do(request))
	defer func() { _ = response.Body.Close() }()
	return response, string(must(io.ReadAll(response.Body)))
}

func (e *endpoint) accept(path, body string, headers ...string) {
	e.t.Helper()
	if response, answer := e.send(http.MethodPost, path, body, headers...); response.StatusCode != http.StatusOK || strings.Trim(answer, "{}") != "" {
		e.t.Fatalf("%s: %s", response.Status, answer)
	}
}

func (e *endpoint) stored() string { return string(must(os.ReadFile(e.path))) }

func (e *endpoint) figures() *analysis.Figures {
	return analysis.Count(must(ingest.Read(e.t.Context(), []string{e.path}, ingest.Options{})))
}

func TestAnOutcomeThatIsNotStoredIsNamedOnce(t *testing.T) {
	told := make(chan []string, 3)
	e := start(t, &Receiver{Keep: Keep{Named: []string{"app.solve"}}, Dropped: func(keys []string) { told <- keys }})
	for _, key := range []string{"gen_ai.input.messages", "app.solved", "app.solved"} {
		e.accept("/v1/traces", export(spanWith(key, "true")))
	}
	if len(told) != 1 || fmt.Sprint(<-told) != "[app.solved]" {
		t.Error("the attribute was not named, once and alone")
	}
	_, err := ingest.Read(t.Context(), []string{e.path}, ingest.Options{OutcomeAttribute: "app.solved"})
	if !strings.Contains(fmt.Sprint(err), "only if it is named at the start") {
		t.Errorf("reading it gives %v", err)
	}
}

func TestJSONOfAnotherKindGetsAWarning(t *testing.T) {
	e := start(t, &Receiver{})
	e.accept("/v1/traces", "{}")
	e.accept("/v1/traces", `{"resourceSpans":[]}`)
	response, answer := e.send(http.MethodPost, "/v1/logs", sound)
	if response.StatusCode != http.StatusOK || answer != `{"partialSuccess":{"errorMessage":"the body has no resourceLogs, so nothing was stored"}}` {
		t.Errorf("%s: %s", response.Status, answer)
	}
}

// The public files are optional. Each must give the same figures, whether it is read as it is or as it was received.
func TestReceivingLosesNothingThatIsRead(t *testing.T) {
	folder := os.Getenv("AGENTODDS_TRACES")
	if folder == "" {
		t.Skip("AGENTODDS_TRACES is not set")
	}
	paths := must(filepath.Glob(filepath.Join(folder, "small", "otlp-*.jsonl")))
	if len(paths) == 0 {
		t.Fatal("found no files")
	}
	for _, path := range append(paths, filepath.Join(folder, "otlp", "vs-copilot-1.jsonl")) {
		e := start(t, &Receiver{})
		for line := range strings.Lines(withHexIDs(string(must(os.ReadFile(path))))) {
			e.accept(map[bool]string{false: "/v1/traces", true: "/v1/logs"}[strings.Contains(line, `"resourceLogs"`)], line)
		}
		got, want := e.figures(), analysis.Count(must(ingest.Read(t.Context(), []string{path}, ingest.Options{})))
		got.NoOutcome, want.NoOutcome = nil, nil // they name their files
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got\n%+v\nwant\n%+v", path, got, want)
		}
	}
}

// withHexIDs writes ids as the specification has them on the wire. Some files have them in base64.
func withHexIDs(file string) string {
	return regexp.MustCompile(`Id": "[\w+/]+=+"`).ReplaceAllStringFunc(file, func(field string) string {
		return fmt.Sprintf(`Id": "%x"`, must(base64.StdEncoding.DecodeString(strings.Split(field, `"`)[2])))
	})
}

func export(spans ...string) string {
	return `{"resourceSpans":[{"scopeSpans":[{"spans":[` + strings.Join(spans, ",") + `]}]}]}`
}

func spanWith(key, value string) string {
	return fmt.Sprintf(`{"traceId":"%032x","spanId":"%016x","attributes":[{"key":%q,"value":{"stringValue":%q}}]}`, 1, 1, key, value)
}

var sound = export(spanWith(runs.AttrOutcome, "succeeded"))

func gzipped(body string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(io.WriteString(w, body))
	_ = w.Close()
	return packed.String()
}

func TestRefusalsHaveTheirStatusAndStoreNothing(t *testing.T) {
	e, tooLarge := start(t, &Receiver{}), strings.Repeat(" ", mostBodyBytes)+sound
	const post, traces = http.MethodPost, "/v1/traces"
	for _, c := range []struct {
		status                    int
		words, method, path, body string
		headers                   []string
	}{
		{400, "not valid JSON", post, traces, "{oops}", nil},
		{400, "cut off", post, traces, sound[:40], nil},
		{400, "one JSON object", post, traces, sound + sound, nil},
		{400, "deeper", post, traces, `{"a":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + "}", nil},
		{400, "ids must be in hex", post, traces, export(`{"traceId":"nxg5iR3dbPaIYF/lsvvscQ=="}`), nil},
		{400, "not OTLP", post, traces, "\x0a\xff", []string{"Content-Type", protobufType}},
		{400, "not gzip", post, traces, sound, []string{"Content-Encoding", "gzip"}},
		{400, "damaged", post, traces, gzipped(sound)[:30], []string{"Content-Encoding", "gzip"}},
		{403, "web page", post, traces, sound, []string{"Origin", "http://page.example"}},
		{404, "only /v1/traces", post, "/v1/profiles", "{}", nil},
		{405, "POST", http.MethodGet, traces, "", nil},
		{413, "20 MiB", post, traces, tooLarge, nil},
		{413, "20 MiB", post, traces, gzipped(tooLarge), []string{"Content-Encoding", "gzip"}},
		{415, "Content-Type", post, traces, sound, []string{"Content-Type", "text/plain"}},
		{415, "Content-Encoding", post, traces, sound, []string{"Content-Encoding", "br"}},
	} {
		if response, answer := e.send(c.method, c.path, c.body, c.headers...); response.StatusCode != c.status || !strings.Contains(answer, c.words) {
			t.Errorf("got %s, %q; want %d, %q", response.Status, answer, c.status, c.words)
		}
	}
	e.accept(traces, "")
	e.accept(traces, "{}", "Content-Type", "application/json; charset=utf-8")
	if stored := e.stored(); stored != "" {
		t.Errorf("stored %s", stored)
	}
}

func TestASpanThatCouldNotBeReadIsRejectedAlone(t *testing.T) {
	e := start(t, &Receiver{})
	response, answer := e.send(http.MethodPost, "/v1/traces", export(`{"name":"no id"}`, spanWith(runs.AttrRecoveryKind, "magic"), spanWith("gen_ai.system", "x")))
	if response.StatusCode != http.StatusOK || !strings.HasPrefix(answer, `{"partialSuccess":{"rejectedSpans":"2","errorMessage":"a span was rejected`) {
		t.Errorf("%s: %s", response.Status, answer)
	}
	if f := e.figures(); f.Runs != 1 {
		t.Errorf("%d runs", f.Runs)
	}
}

func TestABearerToken(t *testing.T) {
	e := start(t, &Receiver{Token: "secret"})
	for _, header := range []string{"", "Bearer", "Bearer secre", "Basic secret", "secret"} {
		if response, _ := e.send(http.MethodPost, "/v1/traces", sound, "Authorization", header); response.StatusCode != http.StatusUnauthorized {
			t.Errorf("%q: %s", header, response.Status)
		}
	}
	e.accept("/v1/traces", sound, "Authorization", "Bearer secret")
	if f := e.figures(); f.Runs != 1 {
		t.Errorf("%d runs", f.Runs)
	}
}

func TestAFileThatIsMovedAwayIsBegunAgain(t *testing.T) {
	e := start(t, &Receiver{})
	e.accept("/v1/traces", sound)
	if err := os.Rename(e.path, e.path+".1"); err != nil {
		t.Skip("this system keeps an open file in its place")
	}
	e.accept("/v1/traces", sound)
	if lines := strings.Count(e.stored(), "\n"); lines != 1 {
		t.Errorf("the new file has %d lines", lines)
	}
}

func TestOpeningMendsOnlyItsOwnKindOfFile(t *testing.T) {
	for before, want := range map[string]string{
		sound + "\n":                sound + "\n",
		sound:                       sound + "\n",
		sound + "\n" + sound[:50]:   sound + "\n",
		sound[:5]:                   "",
		"task,outcome\na,pass":      "refused",
		"{\n" + sound[1:]:           "refused",
		sound + "\na note":          "refused",
		sound + "\r" + sound + "\r": "refused",
		sound + ",":                 "refused",
	} {
		path := filepath.Join(t.TempDir(), "traces.jsonl")
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := Open(path)
		got := string(must(os.ReadFile(path)))
		if err == nil {
			_ = file.Close()
		} else if errors.Is(err, errOtherFile) && got == before {
			got = "refused"
		}
		if got != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
}
