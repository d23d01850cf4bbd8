//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/agentodds/agentodds/internal/termtest"
)

// receiver starts `agentodds receive` on loopback with no terminal, after a line of shell.
func receiver(t testing.TB, dir, before string) (cmd *exec.Cmd, address string) {
	cmd = exec.Command("sh", "-c", before+`; exec "$0" receive traces.jsonl --listen 127.0.0.1:0 "$@"`, binary)
	cmd.Dir = dir
	out := bufio.NewReader(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return cmd, loopback.FindString(must(out.ReadString('\n')))
}

var loopback = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// post gives the status, or 0 if there was no answer.
func post(address, mediaType, body string) int {
	response, err := http.Post("http://"+address+"/v1/traces", mediaType, strings.NewReader(body))
	if err != nil {
		return 0
	}
	_, _ = io.Copy(io.Discard, response.Body)
	_ = response.Body.Close()
	return response.StatusCode
}

const inJSON = "application/json"

// simulated has a request for each task.
func simulated(flags string) []string {
	out := must(exec.Command(binary, strings.Fields("spans early-warning "+flags)...).Output())
	return slices.Collect(strings.Lines(string(out)))
}

var traceID = regexp.MustCompile(`"traceId":"(\w+)"`)

func TestAKillLosesNothingThatWasAccepted(t *testing.T) {
	t.Parallel()
	const senders, killAfter = 4, 150
	dir, requests := t.TempDir(), simulated("--tasks 400")
	cmd, address := receiver(t, dir, "true")
	var mu sync.Mutex
	var accepted []string
	var sending sync.WaitGroup
	for share := range slices.Chunk(requests, len(requests)/senders) {
		sending.Go(func() {
			for _, request := range share {
				if post(address, inJSON, request) != http.StatusOK {
					return
				}
				mu.Lock()
				accepted = append(accepted, traceID.FindString(request))
				if len(accepted) == killAfter {
					_ = cmd.Process.Kill()
				}
				mu.Unlock()
			}
		})
	}
	sending.Wait()
	_ = cmd.Wait()

	_, address = receiver(t, dir, "true")
	post(address, inJSON, simulated("--tasks 1 --seed 9")[0])
	stored := string(must(os.ReadFile(filepath.Join(dir, "traces.jsonl"))))
	lost := slices.DeleteFunc(slices.Clone(accepted), func(id string) bool { return strings.Contains(stored, id) })
	if runs := runsIn(t, dir); len(accepted) < killAfter || len(lost) > 0 || runs <= len(accepted) || runs > len(accepted)+senders+1 {
		t.Errorf("%d were accepted, %d are lost, and the file has %d runs", len(accepted), len(lost), runs)
	}
}

// runsIn fails the test if the file is cut off.
func runsIn(t *testing.T, dir string) int {
	t.Helper()
	out := must(exec.Command(binary, "fit", filepath.Join(dir, "traces.jsonl"), "--format", "json").Output())
	var document struct{ Observed struct{ Runs int } }
	if err := json.Unmarshal(out, &document); err != nil || strings.Contains(string(out), "cut off") {
		t.Fatalf("%v: %s", err, out)
	}
	return document.Observed.Runs
}

// A limit on the size of files stands in for a disk that fills in mid-line.
func TestAFullDiskIsAnsweredWithAnError(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	_, address := receiver(t, dir, "ulimit -f 64")
	statuses := map[int]int{}
	for _, request := range simulated("--tasks 30") {
		statuses[post(address, inJSON, request)]++
	}
	if runs := runsIn(t, dir); len(statuses) != 2 || statuses[http.StatusServiceUnavailable] == 0 || statuses[http.StatusOK] != runs {
		t.Errorf("the answers were %v, and the file has %d runs", statuses, runs)
	}
}

func TestTwoReceiversCannotShareAFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	receiver(t, dir, "true")
	out, _ := exec.Command(binary, "receive", filepath.Join(dir, "traces.jsonl"), "--listen", "127.0.0.1:0").CombinedOutput()
	if !strings.Contains(string(out), "another receiver is appending to it") {
		t.Errorf("got %s", out)
	}
}

func TestTheReceiversDashboardShowsAShiftAsItComes(t *testing.T) {
	t.Parallel()
	p := launch(t, t.TempDir(), binary, "receive", "traces.jsonl", "--listen", "127.0.0.1:0")
	p.WaitFor("No run has ended yet", "OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:")
	address := loopback.FindString(p.String())
	send := func(flags string) {
		for _, request := range simulated("--tasks 200 " + flags) {
			post(address, inJSON, request)
		}
	}
	send("--step-success 95%")
	p.WaitFor("200 of 200 runs succeed", "no shift beyond chance")
	send("--step-success 85% --start 2026-01-01T00:04:00Z")
	p.WaitFor("of 400 runs succeed", "The share with no recovery fell from", "Success shows no shift")
	post(address, "text/plain", "hello")
	p.WaitFor("refused a sender: the Content-Type must be")
	p.press("q", "Appended 4,")
}

func TestUsersOverSSHSeeRunsGrow(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "runs.csv")
	write := func(failures int) {
		if err := os.WriteFile(path, fmt.Append(nil, "task,outcome\na,pass\n", strings.Repeat("b,fail\n", failures)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(1)
	s, screen := newServer(t, path), termtest.New(t, 120, 40)
	s.shell(t, "anyone", screen)
	screen.WaitFor("1 of 2 runs succeed")
	write(4)
	screen.WaitFor("1 of 5 runs succeed")
}
