package ingest

import (
	"math"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/runs"
)

func TestDurationsAndCurrencies(t *testing.T) {
	for _, c := range []struct {
		input    string
		seconds  float64
		currency string
	}{
		{"success,seconds\n1,2.5\n", 2.5, ""},
		{"success,latency_ms,cost_usd\n1,2500,1\n", 2.5, "USD"},
		{"success;Duration (min);Cost\n1;1,5;0,20 €\n", 90, "EUR"},
		{"success,latency_ms\n1,\"1,250\"\n", 1.25, ""},
		{"success,cost_cents\n1,7\n", 0, "cents"},
		{"success,cost,currency\n1,7,chf\n", 0, "CHF"},
		{"success,cost_usd\n1,¥7\n", 0, "¥"},
		{"success,duration\n1,1:02:03\n", 3723, ""},
		{"success,duration_ms\n1,1m 30s\n", 90, ""},
		{"success,time\n1,1700000000\n", 0, ""},
		{`{"success":true,"durationMs":40}`, 0.04, ""},
		{"run,step,error,elapsed\n1,a,no,2\n1,b,no,3\n", 5, ""},
		{"run,step,error,total_time\n1,a,no,5\n1,b,no,5\n", 5, ""},
		{`{"simulations":[{"task_id":"1","duration":7.5,"agent_cost":0.1,"termination_reason":"user_stop","reward_info":{"reward":1},"messages":[]}]}`, 7.5, "USD"},
	} {
		set, err := Read(t.Context(), []string{"-"}, Options{Stdin: strings.NewReader(c.input)})
		if err != nil {
			t.Errorf("%s: %v", c.input, err)
		} else if run := set.Runs[0]; math.Abs(run.Seconds-c.seconds) > 1e-9 || run.Currency != c.currency {
			t.Errorf("%s: %v seconds, in %q", c.input, run.Seconds, run.Currency)
		}
	}
}

func TestADurationThatIsNoneCostsNoRun(t *testing.T) {
	set, err := Read(t.Context(), []string{"-"}, Options{Stdin: strings.NewReader("success,duration\n1,long\n0,0\n1,\n")})
	if err != nil || len(set.Runs) != 3 || len(set.Warnings) != 1 || !strings.Contains(set.Warnings[0], `line 2: column "duration"`) {
		t.Fatalf("%v: %+v", err, set)
	}
	for i, want := range []bool{false, true, false} {
		if _, recorded := set.Runs[i].Used(runs.Seconds); recorded != want {
			t.Errorf("run %d has a time: %v", i+1, recorded)
		}
	}
}
