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
		{"1.3.2026 09:30", Unknown, morning},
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
