//go:build unix

package main

import (
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/study"
)

var update = flag.Bool("update", false, "write docs/settings.md again")

func pages() []string { return append(must(filepath.Glob("docs/*.md")), "README.md", "CHANGELOG.md") }

var fenced = regexp.MustCompile("(?ms)^```(sh|text excerpt)\n(.*?)^```")

// slowPages search for policies at the full budget. They are studies, which .ci/run runs.
var slowPages = []string{"commands.md", "fit.md"}

// Each page's sh blocks run in order, in a folder of their own that has the examples. The lines of
// an excerpt must be in the output of the block before it.
func TestTheManualsCommands(t *testing.T) {
	for _, page := range pages() {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			content, dir, output := string(must(os.ReadFile(page))), t.TempDir(), ""
			if slices.Contains(slowPages, filepath.Base(page)) {
				study.SkipUnlessInFull(t)
			}
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("examples")); err != nil {
				t.Fatal(err)
			}
			for _, block := range fenced.FindAllStringSubmatch(content, -1) {
				if block[1] == "sh" {
					output = runBlock(t, dir, block[2])
					continue
				}
				for line := range strings.Lines(block[2]) {
					if !strings.Contains(output, line) {
						t.Errorf("no %q in\n%s", line, output)
					}
				}
			}
		})
	}
}

func runBlock(t *testing.T, dir, script string) string {
	if strings.Contains(script, "ssh -p 2323 HOST") {
		if _, err := exec.LookPath("ssh"); err != nil {
			t.Skip("OpenSSH is not installed")
		}
		s := newServer(t)
		host, _, _ := net.SplitHostPort(s.address)
		script = strings.ReplaceAll(script, "ssh -p 2323 HOST", strings.Join(s.openSSH(host), " "))
	}
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%s%v", script, out, err)
	}
	return string(out)
}

func TestTheManualsLinks(t *testing.T) {
	for _, page := range pages() {
		for _, link := range regexp.MustCompile(`\]\(([\w./]+)(?:#([\w-]+))?\)`).FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), link[1]))
			if err != nil || link[2] != "" && !strings.Contains(strings.ToLower(string(target)), "# "+strings.ReplaceAll(link[2], "-", " ")+"\n") {
				t.Errorf("%s: the link %s is broken", page, link[0])
			}
		}
	}
}

func TestSettingsPage(t *testing.T) {
	var b strings.Builder
	b.WriteString("# Settings\n\nEach is a slider, a flag and a key of [scenario files](files.md). A named step can have its own value of those marked †.\n" +
		"[The model](model.md) gives the rules. A share is from 0% to 100%, a price or a time from 0 to a billion, and one that starts unset can be unset again.\n")
	brief := strings.NewReplacer("a share from 0% to 100%", "share", "a time from 0 to 1,000,000,000 s", "time", "a number from 0 to 1,000,000,000", "price",
		"true or false", "switch", ", or unset", "", "a whole number from ", "", "a number a minute from ", "", "a number from ", "", " to ", "–")
	group := ""
	for _, k := range engine.Keys() {
		info := k.Info()
		if info.Group != group {
			group = info.Group
			fmt.Fprintf(&b, "\n## %s\n\n| key | default | takes | meaning |\n|---|---|---|---|\n", group)
		}
		fmt.Fprintf(&b, "| `%s`%s | %s | %s | %s |\n", k, map[bool]string{true: " †"}[info.PerStep], engine.Defaults().Format(k), brief.Replace(k.Range()), info.Help)
	}
	if *update {
		if err := os.WriteFile("docs/settings.md", []byte(b.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if string(must(os.ReadFile("docs/settings.md"))) != b.String() {
		t.Error("docs/settings.md is out of date: go test . -run SettingsPage -update")
	}
}

// A fork's pull request has a token that cannot comment.
func TestOnlyTheCheckCanFailTheJobForPullRequests(t *testing.T) {
	_, job, _ := strings.Cut(string(must(os.ReadFile("docs/commands.md"))), "    steps:\n")
	commenting := 0
	for step := range strings.SplitSeq(job, "\n      - ") {
		if !strings.Contains(step, "gh pr comment") {
			continue
		}
		commenting++
		if !strings.Contains(step, "continue-on-error: true") || strings.Contains(step, "GITHUB_STEP_SUMMARY") {
			t.Errorf("this step may fail the job, or lose its summary:\n%s", step)
		}
	}
	if commenting != 1 {
		t.Errorf("%d steps comment", commenting)
	}
}
