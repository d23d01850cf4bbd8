package answer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/study"
)

func projectOf(t *testing.T, table string) project.Project {
	return opened(t, ingest.Options{Stdin: strings.NewReader(table), By: "version"})
}

func opened(t *testing.T, options ingest.Options) project.Project {
	t.Helper()
	p, err := project.Runs([]string{"-"}, project.Options{Options: options}).Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func reopened(recorded string) (project.Project, error) {
	return project.Parse("snapshot", []byte(`{"format": 1, "inputs": {}, "recorded": `+recorded+"}"))
}

// saved is the runs as a snapshot keeps them.
func saved(t *testing.T, p project.Project) string {
	t.Helper()
	fitErr := p.FitAll(study.Context(t))
	data, err := json.Marshal(p.Recorded())
	if err := cmp.Or(fitErr, err); err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// lookThrough asks for all that a dashboard can show.
func lookThrough(p project.Project) {
	SetsTable(p)
	if len(p.Comparisons()) > 0 {
		Compare(Compared{Measured: p.Comparisons()})
	}
	for _, set := range p.Sets() {
		o := set.Figures
		countedSection(o)
		picks := slices.Concat(FaultsTable(o, 10).Picks, TimeTable(o, 10).Picks, ErrorsTable(o, 10).Picks, ToolsTable(o, 10).Picks, CapsTable(o).Picks)
		if over := OverTimeCharts(o); len(over.Charts) > 0 {
			picks = append(picks, over.Pick)
		}
		for _, f := range Findings(o) {
			picks = append(picks, f.Pick)
		}
		for task := range set.ByTask {
			picks = append(picks, TaskPick(task))
		}
		for _, pick := range picks {
			pick.Title(set)
			pick.InWords(set)
			for _, run := range pick.Runs(set) {
				pick.CallInQuestion(set, run)
				tell(set, run)
			}
		}
	}
}

func TestAnEditedSnapshotIsSafeToShowOrElseRefused(t *testing.T) {
	for name, moreRows := range map[string]string{"recorded.csv": "old,unjudged,1,find,a,,,0.01\n", "timed.csv": ""} {
		table, err := os.ReadFile("../golden/testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		editEachValue(t, saved(t, projectOf(t, string(table)+moreRows)))
	}
	const failedWithTimes = `{"task_id": 1, "reward": 0, "traj": [{"role": "assistant", "tool_calls": [{"name": "pay", "arguments": {}}]}], "info": {"task": {"actions": []}}}
{"task_id": 2, "reward": 0, "traj": [], "info": {"reward_info": {"info": {"outputs": {"5": false}}}}}
{"type": "assistant", "timestamp": 1780000000, "message": {"usage": {"cache_read_input_tokens": 9}, "content": [{"type": "tool_use", "id": "1", "name": "Bash"}]}}
{"type": "user", "timestamp": 1780000009, "message": {"content": [{"type": "tool_result", "tool_use_id": "1"}]}}`
	editEachValue(t, saved(t, opened(t, ingest.Options{Stdin: strings.NewReader(failedWithTimes)})))
}

func editEachValue(t *testing.T, written string) {
	accepted, refused := 0, 0
	for i, key := range regexp.MustCompile(`":`).FindAllStringIndex(written, -1) {
		if !study.InFull() && i%3 > 0 {
			continue
		}
		before, rest := written[:key[1]], json.NewDecoder(strings.NewReader(written[key[1]:]))
		if err := rest.Decode(new(json.RawMessage)); err != nil {
			t.Fatal(err)
		}
		others := []string{"null", "-7", "99999", "[{}]"}
		for _, other := range study.Size(others[i%len(others):][:1], others) {
			p, err := reopened(before + other + written[key[1]+int(rest.InputOffset()):])
			if err != nil {
				refused++
				continue
			}
			accepted++
			lookThrough(p)
		}
	}
	if least := study.Size(20, 100); accepted < least || refused < least {
		t.Errorf("%d opened, and %d were refused", accepted, refused)
	}
}

func TestALargeSetKeepsItsCountsInBoundedRoom(t *testing.T) {
	const tasks = 30_000
	var table strings.Builder
	table.WriteString("version,task,success\n")
	for task := range tasks {
		fmt.Fprintf(&table, "a,task-%d,%t\n", task, task%4 == 0)
	}
	written := saved(t, projectOf(t, table.String()))
	p, err := reopened(written)
	if err != nil {
		t.Fatal(err)
	}
	set := p.Current()
	successes, _ := runs.CountOutcomes(set.Runs)
	if share := float64(successes) / float64(len(set.Runs)); set.Whole() || len(written) > 6<<20 || math.Abs(share-0.25) > 0.01 {
		t.Errorf("%d bytes hold %d runs, of which %d succeed", len(written), len(set.Runs), successes)
	}
	if got := Headline(set.Figures); !strings.HasPrefix(got, "7,500 of 30,000 runs succeed") {
		t.Error(got)
	}
}

func TestAnAudienceIsNotToldTheErrorThatStoppedTheRuns(t *testing.T) {
	table := "version,task,success,error\n"
	for task := range 20 {
		table += fmt.Sprintf("old,%d,1,\nnew,%[1]d,0,quota of acme is spent\n", task)
	}
	p := projectOf(t, table)
	hidden := ComparisonVerdict(p.ForAudience().Comparisons()[0])
	if !strings.Contains(hidden, "stopped by one error: 20 runs") || strings.Contains(hidden, "acme") || !strings.Contains(ComparisonVerdict(p.Comparisons()[0]), "acme") {
		t.Errorf("an audience reads: %s", hidden)
	}
}

func TestASampledSnapshotWithATestAndNoSuccessIsRefused(t *testing.T) {
	const edited = `{"measured": [{"on_these_tasks": {"verdict": "worse"}}], "sets": [{"observed": {"runs": 1}, "scenario": "steps = 1"}, {"observed": {"runs": 1}, "scenario": "steps = 1"}]}`
	if _, err := reopened(edited); err == nil || !strings.Contains(err.Error(), "no success") {
		t.Errorf("got %v", err)
	}
}
