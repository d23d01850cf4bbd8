package table

import (
	"testing"
	"time"
)

func TestATablesTimesInEveryUsualForm(t *testing.T) {
	for cell, want := range map[string]string{
		"2026-03-01T09:30:00Z": "09:30", "2026-03-01T10:30:00.250+01:00": "09:30", "2026-03-01 09:30:00": "09:30", "2026-03-01 09:30": "09:30",
		"2026/03/01 09:30:00 UTC": "09:30", "1772357400": "09:30", "1772357400000": "09:30", "1772357400.5": "09:30", "46082.395833333": "09:30",
		"2026-03-01": "00:00", "1 Mar 2026": "00:00", `"March 1, 2026 9:30 pm"`: "21:30", "2026.03.01 09:30": "09:30", "2026/3/1 9:30": "09:30",
		`"Sun, 01 Mar 2026 09:30:00 GMT"`: "09:30", "1-Mar-26": "00:00", "2026-03-01 10:30:00 +0100": "09:30", `"2026-03-01 09:30:00,250"`: "09:30",
		"20260301": "00:00", "202603010930": "09:30", "20260301093000": "09:30", "20260301_093000": "09:30", "20260301T093000Z": "09:30",
		`"Mar 1, 2026 @ 09:30:00.250"`: "09:30", "1 Mar 2026 9:30\u202fPM": "21:30",
	} {
		set := read(t, "task,started_at,outcome\na,"+cell+",pass\n")
		if got := time.Unix(0, set.Runs[0].Start).UTC().Format("2006-01-02 15:04"); got != "2026-03-01 "+want {
			t.Errorf("%s is read as %s", cell, got)
		}
	}
}

func TestADateThatCouldBeReadTwoWaysIsNotRead(t *testing.T) {
	set := read(t, "task,date,outcome\na,03/01/2026,pass\n")
	if start := set.Runs[0].Start; start != 0 {
		t.Errorf("the run starts at %d", start)
	}
	checkWarns(t, set, "may have the day or the month first")
}

func TestADayPastThe12thTellsTheOrderOfItsColumn(t *testing.T) {
	for other, want := range map[string]string{"13/02/2026": "2026-02-03", "02/13/2026 1:05 PM": "2026-03-02"} {
		set := read(t, "task,date,outcome\na,03/02/2026,pass\nb,"+other+",pass\n")
		if got := time.Unix(0, set.Runs[0].Start).UTC().Format(time.DateOnly); got != want {
			t.Errorf("beside %s, 03/02/2026 is read as %s", other, got)
		}
	}
}

func TestDatesThatAreNotReadGetAWarning(t *testing.T) {
	for rows, warning := range map[string]string{
		"a,2026-03-01,pass\nb,soon,pass\nc,soon,pass\n": `line 3: "soon" under "date" is not read as a date`,
		"a,26/03/01,pass\n":                             `"26/03/01" is in no known form`,
		"a,03.01.2026,pass\nb,03.03.2026,pass\n":        "--date-order day",
		"a,13/02/2026,pass\nb,02/13/2026,pass\n":        "may have the day or the month first",
		"a,2026-03-01,pass\nb,yesterday,pass\n":         `line 3: "yesterday" under "date" is not read as a date`,
	} {
		set := read(t, "task,date,outcome\n"+rows)
		checkWarns(t, set, warning)
	}
}
