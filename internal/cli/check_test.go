package cli

import (
	"fmt"
	"strings"
	"testing"
)

// tableOfRuns has a row for each run, with the cells that follow its name.
func tableOfRuns(columns string, count int, cells func(run int) string) string {
	rows := []string{"run," + columns}
	for run := range count {
		rows = append(rows, fmt.Sprint(run, ",", cells(run)))
	}
	return strings.Join(rows, "\n") + "\n"
}

func TestCeilingsAreJudgedOnCountedRuns(t *testing.T) {
	timed := func(count int) string {
		return tableOfRuns("success,seconds", count, func(run int) string { return fmt.Sprint("1,", run+1) })
	}
	halfTimed := tableOfRuns("success,seconds", 200, func(run int) string { return [...]string{"1,5", "1,"}[run%2] })
	ending := func(failure string) string {
		return tableOfRuns("outcome", 200, func(run int) string { return [...]string{"succeeded", failure}[run%10/9] })
	}
	for _, c := range []struct{ table, flag, want string }{
		// Of 200 runs, ranks 184 and 197 hold the p95 between them.
		{timed(200), "--slo-seconds-p95 197", ""},
		{timed(200), "--slo-seconds-p95 196", "slo_seconds_p95 undecided"},
		{timed(200), "--slo-seconds-p95 184", "slo_seconds_p95 undecided"},
		{timed(200), "--slo-seconds-p95 183", "slo_seconds_p95 missed"},
		{timed(72), "--slo-seconds-p95 1000", ""},
		{timed(71), "--slo-seconds-p95 1000", "s or more"},
		{halfTimed, "--slo-seconds-p95 1000", "allows for 100 runs with no time"},
		{ending("failed"), "--slo-seconds-p95 1000", "undecided: the runs do not record their time"},
		{ending("silent_wrong"), "--slo-silent-wrong 20%", ""},
		{ending("silent_wrong"), "--slo-silent-wrong 10%", "slo_silent_wrong undecided"},
		{ending("silent_wrong"), "--slo-silent-wrong 2%", "slo_silent_wrong missed"},
		{ending("failed"), "--slo-silent-wrong 20%", "undecided: the runs do not tell which"},
		{ending(""), "--slo-silent-wrong 5%", "allows for 20 runs with no outcome"},
	} {
		if _, stderr, status := ranWith(t, c.table, "fit - --check "+c.flag); (status == 0) != (c.want == "") || !strings.Contains(stderr, c.want) {
			t.Errorf("%s: want %q; exit %d: %s", c.flag, c.want, status, stderr)
		}
	}
}

func TestAFitWithNoSpreadOfTimesMeetsNoP95(t *testing.T) {
	t.Chdir(t.TempDir())
	fitTable(t, "timed", 100, 100, ",seconds", func(run int) string { return fmt.Sprint(",", 1+100*(run%2)) })
	fitTable(t, "untimed", 100, 100, "", noCells)
	for line, want := range map[string]string{
		"timed.toml": "only the mean time is fitted", "untimed.toml": "no time was recorded", "timed.toml --time-spread 2": "",
	} {
		if _, stderr, status := ranWith(t, "", "run --check --slo-seconds-p95 1000 "+line); (status == 0) != (want == "") || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d: %s", line, status, stderr)
		}
	}
}
