package ingest

import (
	"fmt"
	"strings"
	"testing"
)

func harborTrial(name string, reward int) string {
	return fmt.Sprintf(`{"id": "id-%s", "task_name": "renew", "trial_name": %[1]q, "verifier_result": {"rewards": {"reward": %d}}}`, name, reward)
}

func harborConfig(name string) string {
	return fmt.Sprintf(`{"task": {"path": "tasks/renew"}, "trial_name": %q, "trials_dir": "job"}`, name)
}

// harborJob has each result twice, and each trial's calls in two forms.
func harborJob(t *testing.T) []string {
	first, second := harborTrial("renew__a", 1), harborTrial("renew__b", 0)
	return []string{
		"job/config.json", `{"job_name": "job", "status": "ok"}`,
		"job/result.json", `{"n_total_trials": 2, "trial_results": [` + first + "," + second + `]}`,
		"job/renew__a/config.json", harborConfig("renew__a"),
		"job/renew__a/result.json", first,
		"job/renew__a/agent/trajectory.json", fixture(t, "atif.json"),
		"job/renew__a/agent/sessions/log.jsonl", fixture(t, "claude-code.jsonl"),
		"job/renew__a/verifier/tests.json", `[{"test": "a", "status": "passed"}]`,
		"job/renew__b/result.json", second,
		"job/renew__b/agent/sessions/log.jsonl", fixture(t, "codex.jsonl"),
	}
}

const harborJobSketch = "renew ok search0! +search0 140t $0.75\nrenew wrong shell0! +shell0 apply_patch1 140t $0\n"

func TestEachTrialOfAHarborJobCountsOnce(t *testing.T) {
	checkFolder(t, harborJobSketch, folderOf(t, harborJob(t)...))
}

func TestHarborTakesTheNamedReward(t *testing.T) {
	checkReads(t, fixture(t, "harbor.json"), Options{Scorer: "style"}, "renew failed 140t $0.75\n")
	checkRefuses(t, fixture(t, "harbor.json"), Options{Scorer: "speed"}, `no reward "speed", only "style" and "reward"`)
}

func TestATerminalBenchTrialJoinsTheLogInItsFolder(t *testing.T) {
	const trial = `{"id": "t1", "trial_name": "renew.1-of-2", "task_id": "renew", "is_resolved": true}`
	set := checkFolder(t, "renew ok execute_bash0! +execute_bash0 140t $0\nrenew failed\nhold gave-up\n", folderOf(t,
		"results.json", fixture(t, "terminal-bench.json"),
		"renew/renew.1-of-2/results.json", trial,
		"renew/renew.1-of-2/agent-logs/events.json", fixture(t, "openhands.json")))
	checkWarns(t, set, "1 outcome is joined to recorded calls. The other 2 count")
}

func TestASWEBenchReportJoinsItsTrajectoryOnce(t *testing.T) {
	checkFolder(t, "library__loans-12 ok bash0! +bash0 140t $0.75\nlibrary__loans-13 failed\nlibrary__loans-14 gave-up\nlibrary__loans-15 failed\nlibrary__loans-17 ?\n", folderOf(t,
		"summary.json", fixture(t, "swe-bench.json"),
		"logs/library__loans-12/report.json", `{"library__loans-12": {"patch_exists": true, "resolved": true}}`,
		"library__loans-12/library__loans-12.traj.json", fixture(t, "mini-swe-agent.json")))
}

func TestATableOfOutcomesJoinsByID(t *testing.T) {
	for _, name := range []string{"claude-code.jsonl", "codex.jsonl", "spans.jsonl", "jaeger.json", "langfuse.json", "langsmith.jsonl", "mlflow.json"} {
		t.Run(name, func(t *testing.T) {
			log := fixture(t, name)
			id := checkReads(t, log, Options{}, sketches[name]).Runs[0].ID
			want := strings.Replace(sketches[name], " ?", "renew wrong", 1)
			checkFolder(t, want, folderOf(t, "log", log, "graded.csv", "run_id,task,passed\n"+id+",renew,no\n"))
		})
	}
}

func TestATableOfOutcomesJoinsByTheFilesName(t *testing.T) {
	checkFolder(t, "a ok run0\nb wrong run0\n", folderOf(t,
		"a.json", answered("fine"), "b.json.gz", gzipped(answered("fine")), "graded.csv", "id,passed\nb,no\na,yes\n"))
}

func TestAnOutcomeThatFindsNoRunIsToldOf(t *testing.T) {
	set := checkFolder(t, "z ok\n ? run0\n", folderOf(t, "a.json", answered("fine"), "graded.csv", "id,passed\nz,yes\n"))
	checkWarns(t, set, `1 outcome finds no run by its id, such as "z"`)
}

func TestRunsThatShareAnIDGoByTheirFolders(t *testing.T) {
	log := `{"task_id": "t", ` + answered("fine")[1:]
	t.Run("each with its outcomes", func(t *testing.T) {
		checkFolder(t, "t wrong run0\nt ok run0\n", folderOf(t,
			"new/log.json", log, "new/graded.csv", "task,passed\nt,no\n", "old/log.json", log, "old/graded.csv", "task,passed\nt,yes\n"))
	})
	t.Run("with one outcome between them", func(t *testing.T) {
		set := checkFolder(t, "t ? run0\nt ? run0\nleft out graded.csv: task t, line 2\n", folderOf(t,
			"new/log.json", log, "old/log.json", log, "graded.csv", "task,passed\nt,yes\n"))
		checkWarns(t, set, "several runs or outcomes share an id")
	})
}

func TestAReportOverrulesTheRunsOwnOutcome(t *testing.T) {
	log := `{"instance_id": "library__loans-12", "reward": 0, ` + answered("fine")[1:]
	set := checkFolder(t, "library__loans-12 ok run0\n", folderOf(t, "log.json", log, "report.json", `{"library__loans-12": {"resolved": true}}`))
	checkWarns(t, set, "disagrees with what 1 run recorded")
}

func TestATrialWithNoResultYetCountsOnce(t *testing.T) {
	checkFolder(t, "renew ? search0! +search0 140t $0.75\n", folderOf(t,
		"a/config.json", harborConfig("a"), "a/agent/trajectory.json", fixture(t, "atif.json"), "a/agent/log.jsonl", fixture(t, "codex.jsonl")))
}

func TestATableOfOutcomesMayNameTheFiles(t *testing.T) {
	checkFolder(t, " ok run0\n wrong run0\n", folderOf(t,
		"logs/a.json", answered("fine"), "logs/b.json", answered("fine"), "graded.csv", "file,passed\nlogs/b.json,no\na.json,yes\n"))
}

func TestOutcomesWithNoIDsAreToldOf(t *testing.T) {
	set := checkFolder(t, " ok\n ? run0\n", folderOf(t, "a.json", answered("fine"), "graded.csv", "name,passed\na,yes\n"))
	checkWarns(t, set, "--column run=COLUMN")
}

func TestAJobsResultAloneAsksForItsFolder(t *testing.T) {
	checkRefuses(t, `{"n_total_trials": 2}`, Options{}, "name the job's folder")
}
