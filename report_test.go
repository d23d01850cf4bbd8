//go:build unix

package main

import (
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

// Each report must have the figure on screen, and be the page that its own command prints.
func TestTheKeyReportsWhatIsOnScreen(t *testing.T) {
	t.Parallel()
	const lowerRecall = "jjj\r50\r"
	runs := must(filepath.Abs("internal/golden/testdata/recorded.csv"))
	for _, c := range []struct {
		name, keys, onScreen, inReport string
		args                           []string
	}{
		{"overview", lowerRecall, "59.5% succeed", "59.5% of tasks succeed", nil},
		{"second pin", "p" + lowerRecall + "pB\r90\r4", `From "detector recall 50%" to now`, `From "detector recall 50%" to now, success rises from 59.5% to 90.0%.`, nil},
		{"advice", "5=80\r", "That reaches 80%", "That reaches 80%", []string{"--steps", "1", "--step-success", "60%"}},
		{"sweep", "jjj6", "Success by detector recall", "to 99.99%, with detector recall at 100%", nil},
		{"heatmap", "jjj6vk", "(↑)", "with retries at 1 and detector recall at 80%, it is 81.1%", nil},
		{"runs", "", "3 of 8 runs succeed", "3 of 8 runs succeed", []string{runs, "--where", "version=old"}},
		{"sets", "4", "Undecided", "cannot tell new from old", []string{runs, "--by", "version"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			p := launch(t, dir, append([]string{binary}, c.args...)...)
			p.WaitFor("q quit")
			p.press(c.keys, c.onScreen).press("E", "-report-")
			page := string(must(os.ReadFile(must(filepath.Glob(filepath.Join(dir, "*.html")))[0])))
			body, footer, _ := strings.Cut(html.UnescapeString(page), "<footer>")
			if header := regexp.MustCompile(`(?s)<header>.*</header>`).FindString(body); !strings.Contains(header, c.inReport) {
				t.Errorf("no %q in\n%s", c.inReport, header)
			}
			command := exec.Command("sh", "-c", binary+regexp.MustCompile(`<code>agentodds(.*)</code>`).FindStringSubmatch(footer)[1])
			command.Dir = dir
			again, _, _ := strings.Cut(html.UnescapeString(string(must(command.Output()))), "<footer>")
			if again != body {
				t.Errorf("%s gives another page:\n%s", command, diff.Diff("key", []byte(body), "command", []byte(again)))
			}
		})
	}
}
