//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/xuri/excelize/v2"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/agentodds/agentodds/internal/study"
)

// caps kill a program that reserves 300 MB, or takes a minute of processor time. Its threads' stacks count, and so are made small.
const caps = "export GOMAXPROCS=2; ulimit -s 512; ulimit -d 300000; ulimit -t 60"

func packed(w io.WriteCloser, parts ...string) {
	for _, part := range parts {
		must(io.WriteString(w, part))
	}
	_ = w.Close()
}

func zstdOf(parts ...string) []byte {
	var out bytes.Buffer
	packed(must(zstd.NewWriter(&out)), parts...)
	return out.Bytes()
}

// wideWorkbook has a cell in the last column of each row.
func wideWorkbook(rows int) []byte {
	book := excelize.NewFile()
	sheet := must(book.NewStreamWriter("Sheet1"))
	cells := make([]any, excelize.MaxColumns)
	for row := 1; row <= rows+1; row++ {
		cells[0], cells[1], cells[len(cells)-1] = fmt.Sprint("t", row), row%4 > 0, "x"
		if row == 1 {
			cells[0], cells[1] = "task", "passed"
		}
		_ = sheet.SetRow(fmt.Sprint("A", row), cells)
	}
	_ = sheet.Flush()
	return must(book.WriteToBuffer()).Bytes()
}

func TestOversizedFilesAreAnsweredUnderCaps(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		content func() []byte
		answer  string
	}{
		"wide.xlsx":     {func() []byte { return wideWorkbook(3000) }, "2,250 of 3,000 runs succeed"},
		"rows.csv.zst":  {func() []byte { return zstdOf("task,outcome\n", strings.Repeat("a,pass\n", 4_000_000)) }, "unpacks past the limit"},
		"cells.csv.zst": {func() []byte { return zstdOf("task,outcome\n", strings.Repeat(",", 30_000_000)) }, "more cells than the limit"},
		"list.json.zst": {func() []byte { return zstdOf(`{"success":false,"error":[`, strings.Repeat(`"a",`, 4_000_000), `"a"]}`) }, "0 of 1 run succeeds"},
		"keys.json.zst": {func() []byte { return zstdOf("{", strings.Repeat(`"a":1,`, 8_000_000), `"a":1}`) }, "more keys than the limit"},
	} {
		if !study.InFull() && !strings.HasSuffix(name, ".csv.zst") {
			continue
		}
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, c.content(), 0o644); err != nil {
			t.Fatal(err)
		}
		out, _ := exec.Command("sh", "-c", caps+`; exec "$0" fit "$1"`, binary, path).CombinedOutput()
		if !strings.Contains(string(out), c.answer) {
			t.Errorf("%s gives %.300s", name, out)
		}
	}
}

// field puts protobuf inside the fields with these numbers, the innermost first.
func field(content string, numbers ...protowire.Number) string {
	for _, number := range numbers {
		content = string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), content))
	}
	return content
}

type heavyRequest struct {
	name, mediaType, body string
	// status is the answer by default, and with --keep-all.
	status [2]int
}

func heavyRequests() []heavyRequest {
	const protobuf, inJSON = "application/x-protobuf", "application/json"
	id := field(strings.Repeat("a", 16), 1)
	attribute := func(key, value string) string { return field(field(key, 1)+field(value, 1, 2), 9) }
	spans := func(count int, each string) string { return field(strings.Repeat(field(id+each, 2), count), 2, 1) }
	prose := strings.Repeat("some words, \"quoted\"\n", 20)
	jsonSpan := `{"traceId":"` + strings.Repeat("a", 32) + `","attributes":[` + strings.Repeat(`{"key":"model","value":{}},`, 9) + `{}]}`
	longSpan := `{"traceId":"` + strings.Repeat("a", 32) + `","attributes":[` + strings.Repeat(`{"key":"model","value":{"stringValue":"of a middling size"}},`, 5) + `{},{},{},{},{}]}`
	return []heavyRequest{
		{"ten million empty spans", protobuf, field(strings.Repeat(field("", 2), 10_000_000), 2, 1), [2]int{413, 413}},
		{"six million in JSON", inJSON, `{"resourceSpans":[{"scopeSpans":[{"spans":[` + strings.Repeat("{},", 6_000_000) + "{}]}]}]}", [2]int{413, 413}},
		{"a message of control characters", protobuf, spans(1, field(strings.Repeat("\x01", 19<<20), 2, 15)), [2]int{200, 413}},
		{"one long prompt", protobuf, spans(1, attribute("gen_ai.input.messages", strings.Repeat(prose, 48_000))), [2]int{200, 200}},
		{"most bytes in most spans", protobuf, spans(49_000, attribute("gen_ai.tool.name", prose[:340])), [2]int{200, 200}},
		{"most attributes", protobuf, spans(49_000, strings.Repeat(attribute("model", prose[:25]), 10)), [2]int{413, 413}},
		{"most attributes in JSON", inJSON, `{"resourceSpans":[{"scopeSpans":[{"spans":[` + strings.Repeat(jsonSpan+",", 48_999) + jsonSpan + "]}]}]}", [2]int{200, 200}},
		{"most bytes in JSON", inJSON, `{"resourceSpans":[{"scopeSpans":[{"spans":[` + strings.Repeat(longSpan+",", 48_999) + longSpan + "]}]}]}", [2]int{200, 200}},
	}
}

// send gives the status, or 0 if there was no answer.
func (r heavyRequest) send(address string) int {
	var body bytes.Buffer
	packed(must(gzip.NewWriterLevel(&body, gzip.BestSpeed)), r.body)
	request := must(http.NewRequest(http.MethodPost, "http://"+address+"/v1/traces", &body))
	request.Header = http.Header{"Content-Type": {r.mediaType}, "Content-Encoding": {"gzip"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	_ = response.Body.Close()
	return response.StatusCode
}

func TestNoRequestTakes200MB(t *testing.T) {
	t.Parallel()
	for _, r := range heavyRequests()[:study.Size(3, 8)] {
		cmd, address := receiver(t, t.TempDir(), "ulimit -t 60")
		if status, peak := r.send(address), peakMB(t, cmd.Process.Pid); status != r.status[0] || peak > 200 {
			t.Errorf("%s: the status is %d, after %.0f MB", r.name, status, peak)
		}
	}
}

func BenchmarkHeavyRequest(b *testing.B) {
	for _, r := range heavyRequests() {
		for i, flags := range []string{"", "--keep-all"} {
			b.Run(strings.TrimSpace(r.name+" "+flags), func(b *testing.B) {
				cmd, address := receiver(b, b.TempDir(), "set -- "+flags)
				for b.Loop() {
					if status := r.send(address); status != r.status[i] {
						b.Errorf("the status is %d", status)
					}
				}
				measurePeak(b, cmd.Process.Pid)
			})
		}
	}
}

// Ctrl-C comes once a million runs have been read, and so during their fit.
func BenchmarkInterrupt(b *testing.B) {
	var rows strings.Builder
	rows.WriteString("task,outcome\n")
	for i := range 1_000_000 {
		fmt.Fprintf(&rows, "t%d,%v\n", i/4, i%7 > 1)
	}
	path := filepath.Join(b.TempDir(), "runs.csv")
	if err := os.WriteFile(path, []byte(rows.String()), 0o644); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		b.StopTimer()
		screen := &meter{}
		fitting := screen.expect("Fitting")
		cmd, _ := inTerminal(b, b.TempDir(), 80, 24, screen, binary, "fit", path, "--all")
		<-fitting
		b.StartTimer()
		_ = cmd.Process.Signal(syscall.SIGINT)
		_ = cmd.Wait()
	}
}
