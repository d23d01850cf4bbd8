package ingest

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/runs"
)

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func fromText(t testing.TB, input string, options Options) (*runs.Set, error) {
	options.Stdin = strings.NewReader(input)
	return Read(t.Context(), []string{"-"}, options)
}

// sketch writes a line for each run: its task, outcome and calls, where "!" is
// a failure and "+" a hop, then any counts or amounts; and a line for each omission.
func sketch(set *runs.Set) string {
	var out strings.Builder
	for _, run := range set.Runs {
		fmt.Fprint(&out, run.Task, " ", []string{"?", "ok", "failed", "wrong", "gave-up"}[run.Outcome])
		for _, call := range run.Calls {
			hop, failed := map[bool]string{true: "+"}[call.Kind != runs.First], map[bool]string{true: "!"}[call.Failed]
			fmt.Fprint(&out, " ", hop, set.Text(call.Tool), call.Step, failed)
		}
		if run.Detail == runs.Counts {
			fmt.Fprintf(&out, " %d/%d", run.Errors, run.CallCount)
		}
		if run.Tokens+run.Cost > 0 {
			fmt.Fprintf(&out, " %vt $%v", run.Tokens, run.Cost)
		}
		out.WriteString("\n")
	}
	for _, left := range set.LeftOut {
		fmt.Fprintf(&out, "left out %s\n", strings.TrimPrefix(left.Run, "stdin: "))
	}
	return out.String()
}

func checkReads(t *testing.T, input string, options Options, want string) *runs.Set {
	t.Helper()
	set, err := fromText(t, input, options)
	if err != nil {
		t.Fatal(err)
	}
	if got := sketch(set); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	return set
}

func checkRefuses(t *testing.T, input string, options Options, want string) {
	t.Helper()
	if _, err := fromText(t, input, options); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error should have %q: %v", want, err)
	}
}

func checkWarns(t *testing.T, set *runs.Set, want string) {
	t.Helper()
	if !slices.ContainsFunc(set.Warnings, func(w string) bool { return strings.Contains(w, want) }) {
		t.Errorf("no warning has %q: %q", want, set.Warnings)
	}
}

func checkNoWarnings(t *testing.T, set *runs.Set) {
	t.Helper()
	if len(set.Warnings) > 0 {
		t.Errorf("there should be no warning: %q", set.Warnings)
	}
}

// folderOf writes files, each given as its path and its content.
func folderOf(t *testing.T, files ...string) string {
	t.Helper()
	folder := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(folder, file[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// checkFolder reads the named paths in a folder, or else all of it.
func checkFolder(t *testing.T, want, folder string, paths ...string) *runs.Set {
	t.Helper()
	t.Chdir(folder)
	if len(paths) == 0 {
		paths = []string{"."}
	}
	set, err := Read(t.Context(), paths, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := sketch(set); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	return set
}

const (
	attemptsSketch = "renew ok 0 1! +1\nrenew gave-up 0 1! +1!\nhold wrong 0 1\n"
	searchSketch   = " ? search0! +search0 140t $0\n"
	pricedSketch   = " ? search0! +search0 140t $0.75\n"
)

var sketches = map[string]string{
	"tau.json":       "0 ok renew0! find_card1 +renew0\n0 wrong\n1 gave-up renew0!\n",
	"tau2.json":      "library/a ok search0 hold1! +hold1 140t $0.75\nlibrary/b ?\nleft out task b, trial 0\n",
	"inspect.json":   "loans/1 ok search0! +search0 300t $0\nloans/1 wrong\nloans/b ?\nleft out sample b, epoch 2\n",
	"otlp.jsonl":     " ? search0! +search0 140t $0\n ? hold0! pay1!\nleft out trace c0\n",
	"runs.csv":       "renew ok 1/4 1200t $0.25\nrenew failed 0/3 900t $0.125\ncafé ok 2/5 12500t $1.5\ncafé ? 0/2 700t $0.5\n",
	"attempts.csv":   attemptsSketch,
	"attempts.jsonl": attemptsSketch,

	"chat.jsonl":            "renew ok search0! +search0 140t $0\nhold wrong hold0\n",
	"responses.jsonl":       "renew ok search0! +search0 140t $0\n",
	"blocks.json":           " ? search0! find_card1 +search0\n",
	"claude-code.jsonl":     " ? Bash0! +Bash0 Edit1 140t $0\n",
	"codex.jsonl":           " ? shell0! +shell0 apply_patch1 140t $0\n",
	"codex-exec.jsonl":      " ? exec_command0! +exec_command0 apply_patch1 find_card2! 140t $0\n",
	"codex-scripts.jsonl":   " ? exec_command0! +exec_command0 find_card1! exec2! 140t $0\n",
	"claude-stream.jsonl":   " ? Bash0! +Bash0 Edit1 140t $0.75\n",
	"gemini.jsonl":          " ? run_shell_command0! +run_shell_command0 read_file1! replace2 140t $0\n",
	"gemini-stream.jsonl":   searchSketch,
	"copilot.jsonl":         " ? bash0! view1! +bash0 edit2 140t $0\n",
	"pi.jsonl":              pricedSketch,
	"opencode.json":         " ? bash0! +bash0 read1! edit2 140t $0.75\n",
	"opencode-events.jsonl": pricedSketch,
	"swe-agent.traj":        "input ff9466f977f8 ? edit0! +edit0 python1! submit2 140t $0.75\n",
	"atif.json":             pricedSketch,
	"mini-swe-agent.json":   "library__loans-12 ? bash0! +bash0 140t $0.75\n",
	"openhands.json":        " ? execute_bash0! +execute_bash0 140t $0\n",
	"openhands.jsonl":       "library__loans-12 ok editor0! 0t $0.75\nlibrary__loans-13 gave-up editor0!\n",

	"spans.jsonl":     searchSketch,
	"console.json":    searchSketch,
	"jaeger.json":     searchSketch,
	"mlflow.json":     searchSketch,
	"langfuse.json":   pricedSketch,
	"langsmith.jsonl": pricedSketch,

	"harbor.json":         "renew ok 140t $0.75\n",
	"terminal-bench.json": "renew ok 140t $0\nrenew failed\nhold gave-up\n",
	"swe-bench.json":      "library__loans-12 ok\nlibrary__loans-13 failed\nlibrary__loans-14 gave-up\nlibrary__loans-15 failed\nlibrary__loans-17 ?\n",
	"deepeval.json":       "renew ok 0t $0.75\ninput ea7852da1286 failed\n",
	"promptfoo.json":      "vars 966b1fc24326 ok 140t $0.75\nvars 79feffb19e2f failed\nvars 966b1fc24326 gave-up\n",
}

func gzipped(input string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, input)
	_ = w.Close()
	return out.String()
}

func utf16LE(input string) string {
	out := []byte{0xff, 0xfe}
	for _, r := range input {
		out = append(out, byte(r), byte(r>>8))
	}
	return string(out)
}

func TestReadsEachFormatFromItsContent(t *testing.T) {
	for name, want := range sketches {
		t.Run(name, func(t *testing.T) {
			input := fixture(t, name)
			for _, form := range []string{input, gzipped(input), "\ufeff" + input, utf16LE(strings.ReplaceAll(input, "\n", "\r\n"))} {
				checkReads(t, form, Options{}, want)
			}
		})
	}
}

func zipped(method uint16, files ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	w.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor())
	for file := range slices.Chunk(files, 2) {
		entry, _ := w.CreateHeader(&zip.FileHeader{Name: file[0], Method: method})
		_, _ = io.WriteString(entry, file[1])
	}
	_ = w.Close()
	return out.String()
}

func evalLog(method uint16) string {
	return zipped(method,
		"_journal/start.json", `{"eval": {"task": "loans"}}`,
		"samples/1_epoch_1.json", `{"id": 1, "epoch": 1, "error": {}}`,
		"samples/1_epoch_2.json", `{"id": 1, "epoch": 2, "scores": {"match": {"value": "N"}}}`,
		"samples/1_epoch_1.json", `{"id": 1, "epoch": 1, "scores": {"match": {"value": 1}}}`)
}

func TestReadsEvalArchives(t *testing.T) {
	const want = "loans/1 wrong\nloans/1 ok\n"
	checkReads(t, evalLog(zip.Deflate), Options{}, want)
	checkReads(t, gzipped(evalLog(zstd.ZipMethodWinZip)), Options{}, want)
}

func TestInspectScorerAndPassMark(t *testing.T) {
	log, half := fixture(t, "inspect.json"), 0.5
	checkWarns(t, checkReads(t, log, Options{}, sketches["inspect.json"]), `scorers "match" and "judge.polite"`)
	const rest = "loans/1 ok\nloans/b ?\nleft out sample b, epoch 2\n"
	checkReads(t, log, Options{Scorer: "judge.polite"}, "loans/1 wrong search0! +search0 300t $0\n"+rest)
	checkReads(t, log, Options{Judge: vocab.Judge{PassMark: &half}}, "loans/1 ok search0! +search0 300t $0\n"+rest)
	checkRefuses(t, log, Options{Scorer: "mach"}, `no scorer "mach"`)
}

func TestSpansTakeNamedAttributes(t *testing.T) {
	input, four := fixture(t, "otlp.jsonl"), 4.0
	const rest = " search0! +search0 140t $0\n ? hold0! pay1!\nleft out trace c0\n"
	set := checkReads(t, input, Options{TaskAttribute: "app.task", OutcomeAttribute: "app.solved"}, "7 ok"+rest)
	if calls := set.Runs[0].Calls; calls[0].Tokens != 100 || calls[1].Tokens != 40 {
		t.Errorf("each call should bear the turn before it: %+v", calls)
	}
	checkReads(t, input, Options{OutcomeAttribute: "quality", Judge: vocab.Judge{PassMark: &four}}, " wrong"+rest)
	checkRefuses(t, input, Options{OutcomeAttribute: "quality"}, "--pass-mark")
	checkRefuses(t, input, Options{OutcomeAttribute: "app.solve"}, `the nearest is "app.solved"`)

	set = checkReads(t, input+input, Options{}, sketches["otlp.jsonl"])
	checkWarns(t, set, "8 spans appear more than once")
	checkWarns(t, set, `--outcome-attr "quality"`)
}

func TestReadsFolders(t *testing.T) {
	first, rest, _ := strings.Cut(fixture(t, "otlp.jsonl"), "\n")
	folder := folderOf(t, "a.jsonl", first, "more/b.gz", gzipped(rest), "notes.md", "# Notes\nNothing yet.\n", ".cache/c.json", "{")
	var done, total int64
	set, err := Read(t.Context(), []string{folder, filepath.Join(folder, "a.jsonl")},
		Options{Progress: func(d, all int64) { done, total = d, all }})
	if err != nil {
		t.Fatal(err)
	}
	if got := sketch(set); !strings.HasPrefix(got, " ? search0! +search0 140t $0\n") || len(set.Sources) != 2 {
		t.Errorf("a trace in two files should be one run: %d sources\n%s", len(set.Sources), got)
	}
	if done != total || total == 0 {
		t.Errorf("progress ended at %d of %d", done, total)
	}
	checkWarns(t, set, "notes.md was skipped")
	checkWarns(t, set, "a.jsonl is named twice")
}

func TestWarnsOfUnknownRoles(t *testing.T) {
	input := `{"task_id": 1, "reward": 1, "traj": [{"role": "critic", "content": "Error"}]}`
	checkWarns(t, checkReads(t, input, Options{}, "1 ok\n"), "have a role other than")
}

func TestWarnsOfMixedRuns(t *testing.T) {
	input := fixture(t, "tau2.json")
	set, err := fromText(t, input+strings.Replace(input, "small-model", "large-model", 1), Options{})
	if err != nil {
		t.Fatal(err)
	}
	checkWarns(t, set, "several models (large-model and small-model)")
	if len(set.Warnings) != 1 {
		t.Errorf("different agents' runs are taken for copies: %q", set.Warnings)
	}
}

func TestAnAgentsHistoryOfPromptsIsPassedOver(t *testing.T) {
	const prompt = `{"session_id": "s", "ts": 1, "text": "hello"}`
	for home, history := range map[string]string{".codex": "history.jsonl", ".gemini": "tmp/project/logs.json"} {
		folder := folderOf(t, home+"/runs.csv", "task,success\na,1\n", home+"/"+history, prompt)
		set, err := Read(t.Context(), []string{filepath.Join(folder, home)}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if len(set.Runs) != 1 || len(set.Warnings) != 0 {
			t.Errorf("%s has %d runs, and the warnings %q", home, len(set.Runs), set.Warnings)
		}
	}
}
