package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// timed has a run for each of 60 days. Pay fails once in 4 of the first 40, and in 18 of the last 20.
const timed = "../golden/testdata/timed.csv"

type shifted struct {
	Observed struct {
		Shifts *[]struct {
			Figure, At, Tool string
			Before, After    float64
		}
	}
}

func TestAShiftIsNamedInEachFormatAndInASnapshot(t *testing.T) {
	shifts := *documentOf[shifted](t, "fit "+timed).Observed.Shifts
	var got string
	for _, s := range shifts {
		got += fmt.Sprintf("%s %s %s %.3f %.3f; ", s.Figure, s.At, s.Tool, s.Before, s.After)
	}
	if want := "zero_recovery 2026-04-10T00:00:00Z pay 0.900 0.100; recovery_cost_per_success 2026-04-10T00:00:00Z pay 0.222 1.778; "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	const sentence = "The share with no recovery fell from 90.0% to 10.0% around 10 Apr 2026. Success shows no shift. " +
		"The tool pay went from 10 to 90 errors per 100 runs, which is 100% of the rise among tools that rose."
	checkHas(t, outputWith(t, "", "fit "+timed), sentence)
	checkHas(t, outputWith(t, "", "fit --format csv "+timed), "before_shift,zero_recovery,0.9,", "after_shift,zero_recovery,0.1,")

	snapshot := filepath.Join(t.TempDir(), "snapshot.json")
	if err := os.WriteFile(snapshot, []byte(outputWith(t, "", "run --format json "+timed)), 0o600); err != nil {
		t.Fatal(err)
	}
	checkHas(t, outputWith(t, "", "run "+snapshot), sentence)
	checkHas(t, fmt.Sprint(documentOf[fitDocument](t, "fit "+timed).Warnings), "a blend of before and after")
}

func TestRunsWithNoTimesHaveAnEmptyListOfShifts(t *testing.T) {
	if shifts := documentOf[shifted](t, "fit "+oldRuns).Observed.Shifts; shifts == nil || len(*shifts) > 0 {
		t.Errorf("got %v", shifts)
	}
}
