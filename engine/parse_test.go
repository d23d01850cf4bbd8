package engine

import (
	"strings"
	"testing"
)

func TestWhatPeopleType(t *testing.T) {
	for key, forms := range map[Key]map[float64][]string{
		Recall:     {0.8: {"80%", "80 %", "80\u00a0%", "0.8", "0,8", "4/5", "80", ".8", "8e-1"}, 1: {"1", "100", "100%"}, 0.993: {"99.3%", "99,3"}},
		Backoff:    {2: {"2", "2s", "2 s", "2 seconds"}, 1.5: {"1.5s", "1,5 s"}, 0.5: {"500ms"}, 90: {"1m30s", "1.5min"}},
		TaskCount:  {2000: {"2000", "2,000", "2 000", "2_000", "2e3"}, 1e6: {"1,000,000", "1.000.000"}},
		Checkpoint: {1: {"true", "1", "On"}, 0: {"off", "false", "0"}, 4: {"4"}},
		Policy:     {replanFirst: {"replan-first", "Replan_First", "replan first"}},
		Budget:     {Unset: {"unset", "None"}, 1234.5: {"1,234.5", "1.234,5"}, 1.234: {"1.234"}, 0.125: {"0,125"}},
		HardFactor: {2.5: {"2.5x", "2.5×"}},
		Jitter:     {1: {"TRUE", "yes"}, 0: {"no"}},
	} {
		for want, all := range forms {
			for _, typed := range all {
				if got, err := new(Parser).Value(key, typed); err != nil || got != want {
					t.Errorf("%s = %q: got %v, %v; want %v", key, typed, got, err, want)
				}
			}
		}
	}
}

func TestBadValuesNameTheKeyAndTheCause(t *testing.T) {
	for key, forms := range map[Key]map[string]string{
		Recall:    {"101%": "0% to 100%", "-1": "0% to 100%", "NaN": "0% to 100%", "1/0": "0% to 100%", "0/0": "0% to 100%", "": "0% to 100%"},
		Retries:   {"11": "0 to 10", "1.5": "whole number", "unset": "0 to 10"},
		TaskCount: {"2.000": "thousands or decimals"},
		Budget:    {"1,234": "thousands or decimals", "-1": "0 to 1,000,000,000", "inf": "0 to"},
		Write:     {"safe": "none, keyed, read-back or blind"},
		Backoff:   {"2 weeks": "a time"},
	} {
		for typed, want := range forms {
			if _, err := new(Parser).Value(key, typed); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), key.String()) {
				t.Errorf("%s = %q: got %v, want %q", key, typed, err, want)
			}
		}
	}
}

func TestBareSharesMustNotMix(t *testing.T) {
	var p Parser
	for _, typed := range []string{"95", "0", "0.5%", "1/2"} {
		if _, err := p.Value(StepSuccess, typed); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := p.Value(Recall, "0.8"); err == nil || !strings.Contains(err.Error(), "95% and 80% (or 0.8%)") {
		t.Errorf("got %v", err)
	}
}

func TestEveryKeyReadsWhatItWrites(t *testing.T) {
	for _, k := range Keys() {
		if found, err := ParseKey(strings.ToUpper(strings.ReplaceAll(k.String(), "_", "-"))); err != nil || found != k {
			t.Errorf("%s was found as %s, %v", k, found, err)
		}
		for _, stop := range k.Info().Stops {
			if stop >= 1000 && k.Info().Kind != Count {
				continue // shown as 1,000, which is refused as ambiguous
			}
			if got, err := new(Parser).Value(k, k.Format(stop)); err != nil || got != stop {
				t.Errorf("%s: %v is shown as %q, and read as %v, %v", k, stop, k.Format(stop), got, err)
			}
		}
	}
}

func TestBadSteps(t *testing.T) {
	for want, steps := range map[string][]Step{
		`the nearest is "fetch"`: {{Name: "fetch"}, {Name: "b", Needs: []string{"fetsh"}}},
		"no earlier step":        {{Name: "a", Needs: []string{"a"}}},
		"2 earlier steps":        {{Name: "a"}, {Name: "A"}, {Needs: []string{"a"}}},
		"limit of 1,000 steps":   {{Repeat: 600}, {Repeat: 600}},
		"for the whole chain":    {{Own: map[Key]float64{Restarts: 1}}},
		"0% to 100%":             {{Own: map[Key]float64{Recall: 2}}},
	} {
		if _, err := Defaults().WithSteps(steps); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := withSteps(t, Defaults(), Step{}).With(Steps, 5); err == nil {
		t.Error("named steps must fix the length")
	}
}

// A setting that is called inert must really change nothing.
func TestInertSettingsChangeNothing(t *testing.T) {
	for _, base := range []string{"", "recall=0", "retries=0 restarts=0", "fallbacks=1 replans=1", "shared_cause=30% replans=1 drift=1%"} {
		s := given(t, base)
		for _, k := range Keys() {
			stops := k.Info().Stops
			if s.Inert(k) == "" || k == RetryPool || k == Breaker { // these two have no closed form
				continue
			}
			before, after := Exact(s), Exact(s.with(k, stops[len(stops)-1]))
			for _, f := range AllFigures() {
				if !near(after.Of(f).Value, before.Of(f).Value, 1e-12) {
					t.Errorf("%q: %s is called inert, but moves %s", base, k, f)
				}
			}
		}
	}
}
