package read

import (
	"testing"
	"time"
)

func TestATablesTimesInEveryUsualForm(t *testing.T) {
	for cell, want := range map[string]string{
		"2026-03-01T09:30:00Z": "09:30", "2026-03-01T10:30:00.250+01:00": "09:30", "2026-03-01 09:30:00": "09:30", "2026-03-01 09:30": "09:30",
		"2026/03/01 09:30:00 UTC": "09:30", "1772357400": "09:30", "1772357400000": "09:30", "1772357400.5": "09:30", "46082.395833333": "09:30",
		"2026-03-01": "00:00",
	} {
		set, err := fromText(t, "task,started_at,outcome\na,"+cell+",pass\n", Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := time.Unix(0, set.Runs[0].Start).UTC().Format("2006-01-02 15:04"); got != "2026-03-01 "+want {
			t.Errorf("%s is read as %s", cell, got)
		}
	}
}

func TestADateThatCouldBeReadTwoWaysIsNotRead(t *testing.T) {
	set, err := fromText(t, "task,date,outcome\na,03/01/2026,pass\n", Options{})
	if err != nil || set.Runs[0].Start != 0 {
		t.Fatal(set, err)
	}
	checkWarns(t, set, "may have the day or the month first")
}
