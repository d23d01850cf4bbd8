package date

import (
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	const morning = "2026-03-01 09:30"
	for _, c := range []struct {
		written string
		order   Order
		want    string // in UTC, or "" if it is no date
	}{
		{"2026-03-01T10:30:00+01:00", Unknown, morning},
		{"2026-03-01 09:30:00.250", Unknown, morning},
		{"20260301_093000", Unknown, morning},
		{"Mar 1, 2026 9:30 am", Unknown, morning},
		{"1.3.2026 09:30", DayFirst, morning},
		{"1.3.2026 09:30", Unknown, ""},
		{"3.3.2026 09:30", Unknown, "2026-03-03 09:30"},
		{"3/1/26 9:30", MonthFirst, morning},
		{"26/03/01 09:30", DayFirst, ""},
		{"2026-03-01 01:30:00 PST", Unknown, morning},
		{"2026-03-01 15:00 IST", Unknown, morning},
		{"1 Mar 2026 10:30 CET", Unknown, morning},
		{"Mar 1, 2026 4:30 AM EST", Unknown, morning},
		{"Sun Mar  1 10:30:00 CET 2026", Unknown, morning},
		{"Sun Mar 01 2026 10:30:00 GMT+0100 (Central European Standard Time)", Unknown, morning},
		{"2026-03-01 06:00:00 -0330 NST", Unknown, morning},
		{"2026-03-01 11:30 UTC+2", Unknown, morning},
		{"2026-03-01 09:30 XYT", Unknown, ""},
		{"01/03/2026 09:30", DayFirst, morning},
		{"03/01/2026 09:30", MonthFirst, morning},
		{"01/03/2026 09:30", Unknown, ""},
		{"2026-13-01", Unknown, ""},
		{"1772357400", Unknown, ""},
		{"soon", Unknown, ""},
	} {
		got := ""
		if at, isDate := Parse(c.written, c.order); isDate {
			got = at.In(time.UTC).Format("2006-01-02 15:04")
		}
		if got != c.want {
			t.Errorf("%q gives %q, want %q", c.written, got, c.want)
		}
	}
}

func TestOnlyDaysPastThe12thTellTheOrder(t *testing.T) {
	for second, want := range map[string]Order{"13/03/2026": DayFirst, "03/13/2026": MonthFirst, "02/03/2026": Unknown} {
		if got := OrderOf([]string{"01/03/2026", second}); got != want {
			t.Errorf("%s gives %q", second, got)
		}
	}
	if got := OrderOf([]string{"13/03/2026", "03/13/2026"}); got != Unknown {
		t.Errorf("dates that disagree give %q", got)
	}
}
