package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentodds/agentodds/internal/runs"
)

// followed is a folder, and a Follower of it.
type followed struct {
	*Follower
	t      *testing.T
	folder string
	// bytes is how many the last reading took.
	bytes int64
}

func follow(t *testing.T, options Options) *followed {
	folder := t.TempDir()
	return &followed{Follower: Follow([]string{folder}, options), t: t, folder: folder}
}

func (f *followed) write(name, text string, flag int) *followed {
	f.t.Helper()
	file, err := os.OpenFile(filepath.Join(f.folder, name), os.O_CREATE|os.O_WRONLY|flag, 0o644)
	if err != nil {
		f.t.Fatal(err)
	}
	if _, err := file.WriteString(text); err != nil || file.Close() != nil {
		f.t.Fatal(err)
	}
	return f
}

func (f *followed) add(name, text string) *followed { return f.write(name, text, os.O_APPEND) }

func (f *followed) read() (Progress, error) {
	f.bytes = 0
	return f.Read(f.t.Context(), func(done, _ int64) { f.bytes = done })
}

func (f *followed) has(want string) *runs.Set {
	f.t.Helper()
	if !f.HasChanged() {
		f.t.Error("no change was seen")
	}
	p, err := f.read()
	if err != nil {
		f.t.Fatal(err)
	}
	set := append(p.Sets, &runs.Set{})[0]
	if got := sketch(set); got != want {
		f.t.Errorf("got\n%swant\n%s", got, want)
	}
	if f.HasChanged() {
		f.t.Error("a change is seen where there was none")
	}
	return set
}

func (f *followed) isAsIfReadAtOnce(what string) {
	f.t.Helper()
	want, err := Read(f.t.Context(), []string{f.folder}, f.options)
	if err != nil {
		f.t.Fatal(err)
	}
	p, err := f.read()
	if err != nil || p.Sets == nil {
		f.t.Fatalf("%s: %v, %+v", what, err, p)
	}
	got := p.Sets[0]
	if sketch(got) != sketch(want) || !slices.Equal(got.Warnings, want.Warnings) || !reflect.DeepEqual(got.Sources, want.Sources) {
		f.t.Errorf("%s: got\n%.500s%q\nwant\n%.500s%q", what, sketch(got), got.Warnings, sketch(want), want.Warnings)
	}
}

func TestEachFormatIsReadInPiecesAsItIsWhole(t *testing.T) {
	for name := range sketches {
		whole := fixture(t, name)
		for _, pieces := range [][]string{slices.Collect(strings.Lines(whole)), piecesOf(whole, 97)} {
			f := follow(t, Options{})
			for _, piece := range pieces {
				_, _ = f.add(name, piece).read() // half a file may be refused
			}
			f.isAsIfReadAtOnce(name)
			f.isAsIfReadAtOnce(name + ", again")
		}
	}
}

func piecesOf(whole string, size int) (pieces []string) {
	for piece := range slices.Chunk([]byte(whole), size) {
		pieces = append(pieces, string(piece))
	}
	return pieces
}

func rowsOf(format string, from, to int) string {
	var rows strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&rows, format, i/3, i%5 == 0)
	}
	return rows.String()
}

func TestOnlyWhatIsNewIsRead(t *testing.T) {
	oneTrace := func(id string) string {
		return strings.ReplaceAll(traceOf(at{1, 0, 1, 9}.agent(), at{2, 1, 2, 3}.call("pay")), "a1", id)
	}
	log := slices.Collect(strings.Lines(fixture(t, "claude-code.jsonl")))
	const csvRow, jsonRow = "%d,pay,%t\n", `{"run": %d, "tool": "pay", "error": %t}` + "\n"
	for name, parts := range map[string][2]string{
		"spans.jsonl":    {oneTrace("a1"), oneTrace("b2")},
		"log.jsonl":      {strings.Join(log[:len(log)-2], ""), strings.Join(log[len(log)-2:], "")},
		"attempts.csv":   {"run,tool,error\n" + rowsOf(csvRow, 0, 2500), rowsOf(csvRow, 2500, 2510)},
		"attempts.jsonl": {rowsOf(jsonRow, 0, 2500), rowsOf(jsonRow, 2500, 2510)},
	} {
		f := follow(t, Options{}).add("other.json", fixture(t, "tau.json")).add(name, parts[0])
		earlier, _ := f.read()
		before := sketch(earlier.Sets[0])
		half := len(parts[1]) - 4
		if _, err := f.add(name, parts[1][:half]).read(); err != nil {
			t.Fatal(err)
		}
		read := f.bytes
		f.add(name, parts[1][half:]).isAsIfReadAtOnce(name)
		read += f.bytes
		if read != int64(len(parts[1])) {
			t.Errorf("%s: %d bytes were read for %d new ones", name, read, len(parts[1]))
		}
		if sketch(earlier.Sets[0]) != before {
			t.Errorf("%s: the earlier set has changed", name)
		}
	}
}

func judged(id, outcome string) string {
	return strings.ReplaceAll(traceOf(at{1, 0, 1, 9}.span(runs.AttrOutcome, outcome), at{2, 1, 2, 3}.call("pay")), "a1", id)
}

func TestAFileThatIsCutShortOrReplacedIsReadAfresh(t *testing.T) {
	const name = "spans.jsonl"
	f := follow(t, Options{})
	f.add(name, judged("a1", "pass")+judged("a2", "pass")).has(" ok pay0\n ok pay0\n")
	f.write(name, judged("a3", "fail"), os.O_TRUNC).has(" wrong pay0\n")
	f.write(name, judged("a4", "pass")+judged("a5", "fail"), os.O_TRUNC).has(" ok pay0\n wrong pay0\n")

	f.add(".new", judged("a6", "fail")+judged("a5", "fail"))
	if err := os.Rename(filepath.Join(f.folder, ".new"), filepath.Join(f.folder, name)); err != nil {
		t.Fatal(err)
	}
	f.has(" wrong pay0\n wrong pay0\n")
	f.write(name, "", os.O_TRUNC).has("")
	f.add(name, judged("a7", "pass")).has(" ok pay0\n")
}

func TestOutcomesInAnotherFileAreJoinedAsTheyChange(t *testing.T) {
	f := follow(t, Options{})
	f.add("spans.jsonl", traceOf(at{1, 0, 1, 9}.agent(), at{2, 1, 2, 3}.call("pay"))).has(" ? pay0\n")
	f.add("grades.csv", "trace_id,outcome\na1,pass\n").has(" ok pay0\n")
	const regraded = "trace_id,outcome\na1,failed\n"
	f.write("grades.csv", regraded, os.O_TRUNC).has(" wrong pay0\n")
	if f.bytes != int64(len(regraded)) {
		t.Errorf("%d bytes were read", f.bytes)
	}
	if err := os.Remove(filepath.Join(f.folder, "grades.csv")); err != nil {
		t.Fatal(err)
	}
	f.has(" ? pay0\n")
}

func evaluation(trace, label string, time int) string {
	return fmt.Sprintf(`{"resourceLogs": [{"scopeLogs": [{"logRecords": [{"traceId": %q, "timeUnixNano": %d, %s}]}]}]}`+"\n",
		trace, time, attributeList("gen_ai.evaluation.name", "solved", "gen_ai.evaluation.score.label", label))
}

func TestATraceCountsOnceItsRootHasEnded(t *testing.T) {
	const name = "spans.jsonl"
	f := follow(t, Options{OutcomeAttribute: "solved"})
	f.has("")
	if p, err := f.add(name, traceOf(failing(at{2, 1, 2, 3}.call("pay")))).read(); err != nil || p.Sets != nil || p.Unfinished != 1 {
		t.Errorf("before the root: %+v, %v", p, err)
	}
	checkWarns(t, f.add(name, traceOf(at{1, 0, 1, 9}.agent())).has(" ? pay0!\n"), `no span has the attribute "solved"`)
	f.add(name, traceOf(at{3, 1, 4, 5}.call("pay"))).has(" ? pay0! +pay0\n")
	f.add(name, evaluation("a1", "pass", 1)).has(" ok pay0! +pay0\n")
	f.add(name, evaluation("a1", "fail", 2)).has(" wrong pay0! +pay0\n")

	entered := `{"flags": 768, ` + at{1, 7, 1, 9}.agent()[1:]
	f.add(name, strings.ReplaceAll(traceOf(entered, at{2, 1, 2, 3}.call("find")), "a1", "b2")).has(" wrong pay0! +pay0\n ? find0\n")
}

func TestAnOldFileIsFollowedToo(t *testing.T) {
	f, longAgo := follow(t, Options{}).add("spans.jsonl", judged("a1", "pass")), time.Now().Add(-48*time.Hour)
	if err := os.Chtimes(filepath.Join(f.folder, "spans.jsonl"), longAgo, longAgo); err != nil {
		t.Fatal(err)
	}
	f.has(" ok pay0\n")
	f.add("spans.jsonl", judged("a2", "fail")).has(" ok pay0\n wrong pay0\n")
	f.add("spans.jsonl", judged("a3", "pass")).has(" ok pay0\n wrong pay0\n ok pay0\n")
	if want := len(judged("a3", "pass")); f.bytes != int64(want) {
		t.Errorf("%d bytes were read for %d new ones", f.bytes, want)
	}
}

func TestABadLineIsNamedAndCanBeMended(t *testing.T) {
	const name = "spans.jsonl"
	f := follow(t, Options{})
	f.add(name, judged("a1", "pass")).has(" ok pay0\n")
	if _, err := f.add(name, "{oops}\n"+judged("a2", "pass")).read(); err == nil || !strings.Contains(err.Error(), "spans.jsonl: line 2") {
		t.Errorf("got %v", err)
	}
	f.write(name, judged("a1", "pass")+judged("a2", "fail"), os.O_TRUNC).has(" ok pay0\n wrong pay0\n")
}

func TestOnlyTheNewestFilesKeepACheckpoint(t *testing.T) {
	const count = 250
	f := follow(t, Options{})
	for i := range count {
		name := fmt.Sprintf("%03d.jsonl", i)
		f.add(name, fixture(t, "claude-code.jsonl"))
		if err := os.Chtimes(filepath.Join(f.folder, name), time.Time{}, time.Now().Add(time.Duration(i-count)*time.Second)); err != nil {
			t.Fatal(err)
		}
	}
	f.isAsIfReadAtOnce("all")
	const line = `{"type": "cost-state", "totalCostUSD": 1}` + "\n"
	for _, step := range []struct {
		name      string
		isResumed bool
	}{{"249.jsonl", true}, {"000.jsonl", false}, {"000.jsonl", true}} {
		f.add(step.name, line).isAsIfReadAtOnce(step.name)
		if step.isResumed != (f.bytes == int64(len(line))) {
			t.Errorf("%s: %d bytes were read", step.name, f.bytes)
		}
	}
}

func TestLogsThatGrowJoinAsIfReadAtOnce(t *testing.T) {
	f := follow(t, Options{}).add("agent-x.jsonl", claudeSubAgent("s", "x", "ad"))
	f.has(" ? a0! d1 200t $0\n")
	f.add("s.jsonl", claudeLog("s", "a")).has(" ? a0! d1 200t $0\n")
	f.add("t.jsonl", claudeLog("t", "ab")).has(" ? a0! b1 d2 300t $0\n")
	f.add("s.jsonl", claudeLog("s", "c")).has(" ? a0! c1 d2 300t $0\n ? b0 100t $0\n")
}
