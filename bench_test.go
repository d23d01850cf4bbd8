//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// A meter stands for a terminal. It counts bytes, and tells when a text arrives.
type meter struct {
	mu      sync.Mutex
	bytes   int
	recent  []byte
	wanted  string
	arrived chan time.Time
}

func (m *meter) Write(p []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.bytes += len(p)
	m.recent = append(m.recent[max(len(m.recent)-16, 0):], p...)
	if m.wanted != "" && bytes.Contains(m.recent, []byte(m.wanted)) {
		m.wanted = ""
		m.arrived <- time.Now()
	}
	return len(p), nil
}

func (m *meter) expect(text string) <-chan time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.wanted, m.recent, m.arrived = text, nil, make(chan time.Time, 1)
	return m.arrived
}

func (m *meter) count() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.bytes
}

// A move is a key, and a figure that it brings to the screen.
type move struct{ key, shows string }

// moves take step success between 95% and 96%. Each shows a new figure with no recovery.
var moves = [2]move{{"l", "44.2%"}, {"h", "35.8%"}}

func p95(times []time.Duration) float64 {
	slices.Sort(times)
	return times[(len(times)*95+99)/100-1].Seconds() * 1000
}

// dashboard starts the program with step success in focus.
func dashboard(b *testing.B, flags ...string) (keys io.Writer, screen *meter, pid int) {
	screen = &meter{}
	ready := screen.expect("quit")
	cmd, pty := inTerminal(b, b.TempDir(), 120, 40, screen, append([]string{binary}, flags...)...)
	<-ready
	must(pty.WriteString("j"))
	time.Sleep(100 * time.Millisecond)
	return pty, screen, cmd.Process.Pid
}

func BenchmarkKeyToScreen(b *testing.B) {
	for _, tasks := range []string{"2000", "100000000"} {
		b.Run("tasks="+tasks, func(b *testing.B) {
			keys, screen, _ := dashboard(b, "--tasks", tasks)
			timeMoves(b, keys, screen, keyRepeat, moves)
		})
	}
}

// The agent has branches, parallel steps and reviews. Its step success goes between 94% and 84%.
func BenchmarkResearchAgentKey(b *testing.B) {
	for _, view := range []struct{ name, key string }{{"overview", "1"}, {"steps", "2\t"}} {
		b.Run(view.name, func(b *testing.B) {
			keys, screen, _ := dashboard(b, "research-agent")
			must(io.WriteString(keys, "k"+view.key)) // its focus starts on step success, which dashboard has left
			time.Sleep(100 * time.Millisecond)
			timeMoves(b, keys, screen, keyRepeat, [2]move{{"H", "48.3%"}, {"L", "60.5%"}})
		})
	}
}

// The storm's step success goes between 99% and 89%, in the Load view.
// After the longer pause, a key finds both cores busy with the runs of the one before.
func BenchmarkStormKey(b *testing.B) {
	for _, pause := range []time.Duration{keyRepeat, 200 * time.Millisecond} {
		b.Run(fmt.Sprint("every ", pause), func(b *testing.B) {
			keys, screen, _ := dashboard(b, "retry-storm")
			must(io.WriteString(keys, "8"))
			time.Sleep(100 * time.Millisecond)
			timeMoves(b, keys, screen, pause, [2]move{{"H", "55.8%"}, {"L", "95.1%"}})
		})
	}
}

const keyRepeat = 30 * time.Millisecond

// timeMoves makes the two moves in turn.
func timeMoves(b *testing.B, keys io.Writer, screen *meter, pause time.Duration, moves [2]move) {
	var times []time.Duration
	before := screen.count()
	for i := 0; b.Loop(); i++ {
		shown, pressed := screen.expect(moves[i%2].shows), time.Now()
		must(io.WriteString(keys, moves[i%2].key))
		times = append(times, (<-shown).Sub(pressed))
		time.Sleep(pause)
	}
	b.ReportMetric(p95(times), "p95-ms")
	b.ReportMetric(float64(screen.count()-before)/float64(b.N), "bytes/key")
}

// Each round holds a key for a second, at 100 repeats a second, and measures
// from the last repeat to its figure on screen.
func BenchmarkHeldKey(b *testing.B) {
	keys, screen, _ := dashboard(b)
	var times []time.Duration
	for b.Loop() {
		for i := range 100 {
			must(io.WriteString(keys, "hl"[i%2:][:1]))
			time.Sleep(10 * time.Millisecond)
		}
		shown, released := screen.expect(moves[0].shows), time.Now()
		must(io.WriteString(keys, moves[0].key))
		times = append(times, (<-shown).Sub(released))
		must(io.WriteString(keys, moves[1].key))
	}
	b.ReportMetric(p95(times), "backlog-ms")
}

// procField reads one field of a process's file, on Linux.
func procField(b testing.TB, pid int, file string, pick func(fields []string) string) float64 {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	if err != nil {
		b.Skip("this needs /proc")
	}
	return must(strconv.ParseFloat(pick(strings.Fields(string(data))), 64))
}

// measureIdle reports what a process uses and sends in five seconds.
func measureIdle(b *testing.B, pid int, screens ...*meter) {
	const seconds, ticksPerSecond = 5, 100
	usage := func() (ticks float64, sent int) {
		for _, screen := range screens {
			sent += screen.count()
		}
		user := procField(b, pid, "stat", func(f []string) string { return f[13] })
		return user + procField(b, pid, "stat", func(f []string) string { return f[14] }), sent
	}
	time.Sleep(time.Second)
	ticksBefore, sentBefore := usage()
	time.Sleep(seconds * time.Second)
	ticks, sent := usage()
	b.ReportMetric(100*(ticks-ticksBefore)/ticksPerSecond/seconds, "idle-%core")
	b.ReportMetric(float64(sent-sentBefore), "idle-bytes")
}

func BenchmarkIdle(b *testing.B) {
	file := b.TempDir() + "/watched.toml"
	if err := os.WriteFile(file, []byte("steps = 20"), 0o644); err != nil {
		b.Fatal(err)
	}
	_, screen, pid := dashboard(b, file)
	for b.Loop() {
		measureIdle(b, pid, screen)
	}
}

// A presenter makes five changes a second for 100 watchers, all on this machine.
func BenchmarkRoom(b *testing.B) {
	s, screens := newServer(b), make([]*meter, 101)
	var keys io.Writer
	for i := range screens {
		screens[i] = &meter{}
		ready := screens[i].expect("quit")
		keys = s.shell(b, map[bool]string{false: "watch", true: "present"}[i == 100], screens[i])
		<-ready
	}
	must(io.WriteString(keys, "j"))
	var times []time.Duration
	beat := time.Tick(200 * time.Millisecond)
	for i := 0; b.Loop(); i++ {
		<-beat
		var shown []<-chan time.Time
		for _, screen := range screens[:100] {
			shown = append(shown, screen.expect(moves[i%2].shows))
		}
		pressed := time.Now()
		must(io.WriteString(keys, moves[i%2].key))
		for _, at := range shown {
			times = append(times, (<-at).Sub(pressed))
		}
	}
	b.ReportMetric(p95(times), "p95-ms")
	measureIdle(b, s.cmd.Process.Pid, screens...)
	measurePeak(b, s.cmd.Process.Pid)
}

// Fifty guests ask for advice or a sweep on heavy settings, in private copies, and one of them changes a setting every 100 ms. The presenter moves a slider.
func BenchmarkGuests(b *testing.B) {
	for name, heavy := range map[string]string{
		"long chain": "steps=1000 step_success=0.9 recall=0.999 shared_cause=0.3 drift=0.00001 retries=9 fallbacks=3 replans=2 restarts=10 budget=9e4",
		"long tasks": "steps=1000 step_success=0 recall=1 retries=10 fallbacks=4 fallback_success=0 replans=3 replan_success=0.85 restarts=10 budget=1e9",
		"load":       "steps=200 step_success=0.99 retries=5 arrivals=600 call_retries=6 rate_limit=2000",
	} {
		b.Run(name, func(b *testing.B) {
			library := b.TempDir()
			if err := os.WriteFile(library+"/heavy.toml", []byte(strings.ReplaceAll(heavy+" tasks=100000", " ", "\n")), 0o644); err != nil {
				b.Fatal(err)
			}
			s, screen := newServer(b, "--audience", "--library", library), &meter{}
			guests := make([]io.Writer, 50)
			for i := range guests {
				guests[i] = heavyGuest(b, s)
				must(io.WriteString(guests[i], "56"[i%2:][:1]))
			}
			ready := screen.expect("quit")
			keys := s.shell(b, "present", screen)
			<-ready
			must(io.WriteString(keys, "j"))
			go func() {
				for i := 0; b.Context().Err() == nil; i++ {
					_, _ = io.WriteString(guests[i%len(guests)], "hl"[i/len(guests)%2:][:1]) // it fails once the server has gone
					time.Sleep(100 * time.Millisecond)
				}
			}()
			timeMoves(b, keys, screen, 200*time.Millisecond, moves)
			measurePeak(b, s.cmd.Process.Pid)
		})
	}
}

func heavyGuest(b *testing.B, s *server) (keys io.Writer) {
	screen := &meter{}
	ready := screen.expect("quit")
	keys = s.shell(b, "watch", screen)
	<-ready
	for _, m := range []move{{"e", "your copy"}, {"o/heavy\r", "Opened heavy"}} {
		shown := screen.expect(m.shows)
		must(io.WriteString(keys, m.key))
		<-shown
	}
	return keys
}

func measurePeak(b *testing.B, pid int) { b.ReportMetric(peakMB(b, pid), "peak-MB") }

func peakMB(b testing.TB, pid int) float64 {
	return procField(b, pid, "status", func(f []string) string { return f[slices.Index(f, "VmHWM:")+1] }) / 1024
}

// One key loads a snapshot of nearly 16 MiB sixteen times at once. Its quota takes six.
func BenchmarkUploads(b *testing.B) {
	const line = `{"text": "step 1 passes", "kind": "pass", "step": 1},` + "\n"
	large := strings.Replace(snapshot(), `"trace": [`, `"trace": [`+strings.Repeat(line, 16_000_000/len(line)), 1)
	for b.Loop() {
		s := newServer(b)
		var uploads sync.WaitGroup
		for range 16 {
			session := s.session(b, "a")
			session.Stdin = strings.NewReader(large)
			uploads.Go(func() { _ = session.Run("load") })
		}
		uploads.Wait()
		if listed := must(s.session(b, "a").Output("snapshots")); bytes.Count(listed, []byte("\n")) != 6 {
			b.Fatalf("it stored\n%s", listed)
		}
		measurePeak(b, s.cmd.Process.Pid)
	}
}
