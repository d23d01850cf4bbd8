//go:build unix

package main

import (
	endian "encoding/binary"
	"io"
	"net/http"
	"sync"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/agentodds/agentodds/internal/termtest"
)

// traffic makes requests in protobuf of about 512 spans, as an SDK does, each with traces and times of its own.
type traffic struct {
	batch ptrace.Traces
	sent  uint64
}

func newTraffic() *traffic {
	t := &traffic{batch: ptrace.NewTraces()}
	for _, line := range simulated("--tasks 45 --step-success 90%") {
		must(new(ptrace.JSONUnmarshaler).UnmarshalTraces([]byte(line))).ResourceSpans().MoveAndAppendTo(t.batch.ResourceSpans())
	}
	return t
}

func (t *traffic) send(b *testing.B, address string) (spans int) {
	for _, resource := range t.batch.ResourceSpans().All() {
		t.sent++
		for i, span := range resource.ScopeSpans().At(0).Spans().All() {
			id := span.TraceID()
			endian.BigEndian.PutUint64(id[:], t.sent)
			span.SetTraceID(id)
			span.SetStartTimestamp(span.StartTimestamp() + 45e9)
			span.SetEndTimestamp(span.EndTimestamp() + 45e9)
			if i == 0 {
				span.Attributes().PutInt("agentodds.task.id", int64(t.sent))
			}
		}
	}
	if status := post(address, "application/x-protobuf", string(must(new(ptrace.ProtoMarshaler).MarshalTraces(t.batch)))); status != http.StatusOK {
		b.Errorf("status %d", status)
	}
	return t.batch.SpanCount()
}

// Each round is one request, as fast as one sender can.
func BenchmarkReceive(b *testing.B) {
	cmd, address := receiver(b, b.TempDir(), "true")
	t, spans := newTraffic(), 0
	for b.Loop() {
		spans += t.send(b, address)
	}
	b.ReportMetric(float64(spans)/b.Elapsed().Seconds(), "spans/s")
	measurePeak(b, cmd.Process.Pid)
}

// Each round is a key in the Runs view, while 20,000 spans come each second.
func BenchmarkKeysWhileReceiving(b *testing.B) {
	const spansPerSecond = 20_000
	screen, first := &meter{}, termtest.New(b, 120, 40)
	shown := &switchable{to: first}
	cmd, keys := inTerminal(b, b.TempDir(), 120, 40, shown, binary, "receive", "traces.jsonl", "--listen", "127.0.0.1:0")
	first.WaitFor("Listening on")
	address, t := loopback.FindString(first.String()), newTraffic()
	t.send(b, address)
	first.WaitFor("runs succeed")
	shown.switchTo(screen)

	stop, rate := make(chan struct{}), make(chan float64)
	go func() {
		for start, spans := time.Now(), 0; ; spans += t.send(b, address) {
			select {
			case <-stop:
				rate <- float64(spans) / time.Since(start).Seconds()
				return
			case <-time.After(time.Until(start.Add(time.Duration(spans) * time.Second / spansPerSecond))):
			}
		}
	}()
	var times []time.Duration
	for i := 0; b.Loop(); i++ {
		arrived, pressed := screen.expect([...]string{"adjust", "its runs"}[i%2]), time.Now()
		must(io.WriteString(keys, "\t"))
		select {
		case at := <-arrived:
			times = append(times, at.Sub(pressed))
		case <-time.After(10 * time.Second):
			b.Fatalf("key %d had no answer", i)
		}
		time.Sleep(100 * time.Millisecond)
	}
	close(stop)
	b.ReportMetric(<-rate, "spans/s")
	b.ReportMetric(p95(times), "p95-ms")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(float64(t.sent), "runs")
	measurePeak(b, cmd.Process.Pid)
}

// A switchable writes to one screen, and then to another.
type switchable struct {
	mu sync.Mutex
	to io.Writer
}

func (s *switchable) switchTo(w io.Writer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.to = w
}

func (s *switchable) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.to.Write(p)
}
