package interop

import (
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/agentodds/agentodds/internal/cli"
	"github.com/agentodds/agentodds/internal/golden"
	"github.com/agentodds/agentodds/internal/study"
)

func printed(t *testing.T, commandLine string) string {
	t.Helper()
	args := strings.Fields(strings.ReplaceAll(commandLine, "@", "../internal/golden/testdata/"))
	var out, errs strings.Builder
	if status := cli.Run(study.Context(t), args, cli.Streams{In: strings.NewReader(""), Out: &out, Err: &errs}); status != 0 {
		t.Fatalf("%s: exit status %d: %s", commandLine, status, &errs)
	}
	return out.String()
}

// A browser is a tab of headless Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex
	requests []string
}

// newBrowser skips the test where there is none, unless AGENTODDS_BROWSER names one.
func newBrowser(t *testing.T) *browser {
	program := os.Getenv("AGENTODDS_BROWSER")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil && program == "" {
			program = path
		}
	}
	if program == "" {
		t.Skip("Chromium is not installed")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopProgram := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stopProgram)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b := &browser{t: t, ctx: ctx}
	b.check(chromedp.Listen(ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.requests = append(b.requests, sent.Request.URL)
		}
	}))
	return b
}

func (b *browser) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// open fails the test if the page asks for anything but itself.
func (b *browser) open(page string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "report.html")
	b.check(os.WriteFile(path, []byte(page), 0o600))
	b.check(chromedp.Do(b.ctx, chromedp.Navigate("file://"+path)))
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.requests) != 1 || !strings.HasSuffix(b.requests[0], "/report.html") {
		b.t.Errorf("the requests are %q", b.requests)
	}
	b.requests = nil
}

type medium struct {
	width        int64
	kind, scheme string
	paper        string // the colour that it must have
}

const white, nearBlack = "rgb(255, 255, 255)", "rgb(20, 23, 28)"

var (
	desktop = medium{1200, "screen", "light", white}
	media   = []medium{{320, "screen", "dark", nearBlack}, {560, "screen", "light", white}, {810, "screen", "dark", nearBlack}, desktop, {690, "print", "dark", white}}
)

func (b *browser) use(m medium) {
	b.t.Helper()
	b.check(chromedp.Do(b.ctx, chromedp.EmulateViewport(m.width, 800)))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: m.kind, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: m.scheme}},
	})
	b.check(err)
}

func ask[T any](b *browser, expression string) T {
	b.t.Helper()
	answer, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	b.check(err)
	return answer
}

func (b *browser) readsWellEverywhere(name string) {
	b.t.Helper()
	for _, m := range media {
		b.use(m)
		if faults := ask[[]string](b, string(must(os.ReadFile("testdata/faults.js")))); len(faults) > 0 {
			b.t.Errorf("%s on %v: %q", name, m, faults[:min(len(faults), 5)])
		}
		if paper := ask[string](b, "getComputedStyle(document.body).backgroundColor"); paper != m.paper {
			b.t.Errorf("%s on %v is on %s", name, m, paper)
		}
	}
}

func TestReportsReadWellInABrowser(t *testing.T) {
	b := newBrowser(t)
	for _, c := range golden.Reports {
		b.open(printed(t, c.CommandLine+" --format html"))
		b.readsWellEverywhere(c.Name)
		if ask[int](b, `document.querySelectorAll("svg.plot").length`) == 0 {
			t.Errorf("%s has no chart", c.Name)
		}
	}
}

func TestChartsShowTheirValuesInABrowser(t *testing.T) {
	b := newBrowser(t)
	b.open(printed(t, "run --steps 20 --step-success 95% --recall 0 --format html"))
	success := math.Pow(0.95, 20)
	for _, m := range media {
		b.use(m)
		got := ask[[]float64](b, `(() => {
			const [bar, curve] = [...document.querySelectorAll("svg.plot")];
			const box = e => e.getBoundingClientRect(), plot = box(curve), now = box(curve.querySelector(".mark")), line = box(curve.querySelector(".main"));
			return [box(bar.querySelector(".good")).width / box(bar).width, (plot.bottom - now.top - now.height / 2) / plot.height,
				(now.left + now.width / 2 - plot.left) / plot.width, (plot.bottom - line.top) / plot.height, (line.right - plot.left) / plot.width];
		})()`)
		if want := []float64{success, success, 20.0 / 100, 0.95, 1}; !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.01 }) {
			t.Errorf("on %v the bar, the marker and the curve are at %.3f, want %.3f", m, got, want)
		}
	}
}

func TestATourPrintsAPageForEachSlide(t *testing.T) {
	b := newBrowser(t)
	b.open(printed(t, "tour compounding --format html"))
	pdf, err := chromedp.Run(b.ctx, chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperA4)))
	b.check(err)
	slides := strings.Count(printed(t, "tour compounding --source"), "[[slide]]")
	if pages := len(regexp.MustCompile(`/Type /Page\b`).FindAll(pdf, -1)); pages != 1+slides {
		t.Errorf("%d slides and their list take %d pages", slides, pages)
	}
}

func TestUsersTextStaysTextInABrowser(t *testing.T) {
	const markup = `"></svg><img src=x onerror=f()><i>&lt;`
	b, dir := newBrowser(t), t.TempDir()
	var table strings.Builder
	rows := [][]string{{"model", "task", "tool", "error", "outcome"}}
	for i, model := range []string{markup, markup, "注文を処理する" + strings.Repeat("long", 20), "c"} {
		rows = append(rows, []string{model, fmt.Sprint(markup, i), markup, "</td><script>f</script>", []string{"pass", "fail"}[i%2]})
	}
	b.check(csv.NewWriter(&table).WriteAll(rows))
	scenario := fmt.Sprintf("name = '%s'\ndescription = '%[1]s'\n[[step]]\nname = '%[1]s'\nstep_success = 0.5\n", markup)
	tour := fmt.Sprintf("name = '%s'\n[[slide]]\ntitle = '%[1]s'\ntext = '%[1]s'\nscenario = 'a.toml'\nview = 'steps'\n", markup)
	for name, content := range map[string]string{"runs.csv": table.String(), "a.toml": scenario, "tour.toml": tour} {
		b.check(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	for _, commandLine := range []string{"run DIR/a.toml", "compare DIR/a.toml saga", "tour DIR/tour.toml", "fit DIR/runs.csv --by model", "compare DIR/runs.csv --by model"} {
		b.open(printed(t, strings.ReplaceAll(commandLine, "DIR", dir)+" --format html"))
		b.readsWellEverywhere(commandLine)
		if text := ask[string](b, "document.body.innerText"); !strings.Contains(text, markup) {
			t.Errorf("%s has lost the name:\n%s", commandLine, text)
		}
	}
}
