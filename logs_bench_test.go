//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

// BenchmarkBesideCCUsage reads 200 copies of a public log of Claude Code's, each with fresh ids, in turn with ccusage, which
// only counts their tokens. It reports the median processor time of each.
func BenchmarkBesideCCUsage(b *testing.B) {
	ccusage, missing := exec.LookPath("ccusage")
	log, err := os.ReadFile(filepath.Join(os.Getenv("AGENTODDS_TRACES"), "claude-code", "large-conversation.jsonl"))
	if missing != nil || err != nil {
		b.Skip("it needs ccusage on the path, and AGENTODDS_TRACES")
	}
	logs, home := b.TempDir(), b.TempDir()
	project := filepath.Join(logs, "projects", "p")
	if err := os.MkdirAll(project, 0o755); err != nil {
		b.Fatal(err)
	}
	id := regexp.MustCompile(`"((?:msg|toolu|req)_0|[0-9a-f]{8}-)\w{4}`)
	for i := range 200 {
		fresh := id.ReplaceAll(log, fmt.Appendf(nil, `"${1}%04d`, i))
		if err := os.WriteFile(filepath.Join(project, fmt.Sprintf("%d.jsonl", i)), fresh, 0o644); err != nil {
			b.Fatal(err)
		}
	}
	seconds := func(want string, command ...string) float64 {
		cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "CLAUDE_CONFIG_DIR=" + logs}
		if out, err := cmd.Output(); err != nil || !regexp.MustCompile(want).Match(out) {
			b.Fatalf("%v: %s", err, out)
		}
		return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}
	var ours, theirs []float64
	for b.Loop() {
		ours = append(ours, seconds("4,000 of 30,400 tool calls", binary, "fit", logs))
		theirs = append(theirs, seconds("13,868,851,400", ccusage, "--offline"))
	}
	median := func(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
	b.ReportMetric(median(ours), "our-s")
	b.ReportMetric(median(theirs), "ccusage-s")
	b.ReportMetric(median(ours)/median(theirs), "ratio")
}
