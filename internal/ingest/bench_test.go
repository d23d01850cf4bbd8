package ingest

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/otlp/export"
)

var benchMegabytes = flag.Int("megabytes", 500, "the size of the file that each benchmark reads")

// benchmarkFile times reading a file that write fills, a part at a time. It
// reports all the memory that the process has taken from the system, so run
// one benchmark at a time.
func benchmarkFile(b *testing.B, write func(out io.Writer, part int) error) {
	path := filepath.Join(b.TempDir(), "runs")
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	out := bufio.NewWriter(file)
	var size int64
	for part := 0; size < int64(*benchMegabytes)*1e6; part++ {
		if err := errors.Join(write(out, part), out.Flush()); err != nil {
			b.Fatal(err)
		}
		size, _ = file.Seek(0, io.SeekCurrent)
	}
	b.SetBytes(size)
	var count int
	for b.Loop() {
		set, err := Read(b.Context(), []string{path}, Options{})
		if err != nil {
			b.Fatal(err)
		}
		count = len(set.Runs)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
	b.ReportMetric(float64(count), "runs")
}

// BenchmarkConversations reads τ-bench runs of six calls and about 18 kB, like the published ones.
func BenchmarkConversations(b *testing.B) {
	said := strings.Repeat(`The \"Atlas of Rivers\" is due on the 4th.\n`, 20)
	turn := `{"role": "user", "content": "` + said + `"},
		{"role": "assistant", "content": "` + said + `", "tool_calls": [{"id": "c1", "function": {"name": "renew", "arguments": "{}"}}]},
		{"role": "tool", "tool_call_id": "c1", "name": "renew", "content": "` + said + `"},`
	benchmarkFile(b, func(out io.Writer, part int) error {
		_, err := fmt.Fprintf(out, `{"task_id": %d, "trial": %d, "reward": %d, "traj": [%s {"role": "assistant"}]}`+"\n",
			part/4, part%4, part%2, strings.Repeat(turn, 6))
		return err
	})
}

func BenchmarkSpans(b *testing.B) {
	benchmarkFile(b, func(out io.Writer, part int) error {
		settings, _ := engine.Defaults().With(engine.TaskCount, 100)
		options := export.Options{Service: "bench", KeepClean: 1, Start: time.Unix(int64(1.8e9+part), 0)}
		_, err := export.Write(b.Context(), out, settings, options)
		return err
	})
}

const summary = "Renewed the loan for three more weeks and told the reader the new date."

// BenchmarkAttemptTable reads 20 attempts a run, each row with a line of text beside it.
func BenchmarkAttemptTable(b *testing.B) {
	benchmarkFile(b, func(out io.Writer, part int) error {
		if part == 0 {
			fmt.Fprintln(out, "run,task,step,tool,attempt,error,tokens,cost,outcome,summary")
		}
		for step := range 20 {
			fmt.Fprintf(out, "run-%08d,task-%d,%d,renew,1,false,1250,0.0042,pass,%s\n", part, part/4, step+1, summary)
		}
		return nil
	})
}

// BenchmarkAttemptLines is BenchmarkAttemptTable in JSON Lines.
func BenchmarkAttemptLines(b *testing.B) {
	benchmarkFile(b, func(out io.Writer, part int) error {
		for step := range 20 {
			fmt.Fprintf(out, `{"run": "run-%08d", "task": "task-%d", "step": %d, "tool": "renew", "attempt": 1, "error": false, `+
				`"tokens": 1250, "cost": 0.0042, "outcome": "pass", "summary": "%s"}`+"\n", part, part/4, step+1, summary)
		}
		return nil
	})
}
