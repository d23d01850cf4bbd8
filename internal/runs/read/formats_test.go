package read

import (
	"archive/zip"
	"slices"
	"testing"
)

func TestTheOrderOfTheFormatsDoesNotMatter(t *testing.T) {
	inputs := map[string][]string{
		"τ-bench":  {fixture(t, "tau.json")},
		"τ²-bench": {fixture(t, "tau2.json"), simulation("a", "user_stop", 1)},
		"Inspect":  {fixture(t, "inspect.json"), evalLog(zip.Deflate)},
		"OTLP":     {fixture(t, "otlp.jsonl")},
		tableName:  {fixture(t, "attempts.jsonl"), fixture(t, "runs.csv")},
	}
	listed := slices.Clone(formats)
	defer copy(formats, listed)
	for turn, first := range listed {
		if inputs[first.name] == nil {
			t.Errorf("%s has no fixture here", first.name)
		}
		copy(formats, slices.Concat(listed[turn:], listed[:turn]))
		for name, all := range inputs {
			for _, input := range all {
				if set, err := fromText(t, input, Options{}); err != nil || set.Sources[0].Format != name {
					t.Errorf("with %s first, a %s file gives %+v, %v", first.name, name, set, err)
				}
			}
		}
	}
}

func TestKeptValuesMayFollowTheMemberThatTellsTheFormat(t *testing.T) {
	checkReads(t, `{"traj": [], "reward": 1, "task_id": "a"} {"reward": 0, "traj": []}`, Options{}, "a ok\n wrong\n")
	checkReads(t, `{"simulations": [{"task_id": "a"}], "info": {"environment_info": {"domain_name": "shop"}}}`, Options{}, "shop/a ?\n")
}

func TestADatasetThatIsOnlyANameMarksAnInspectLogOnlyBesideSamples(t *testing.T) {
	const log = `{"eval": {"task": "t", "dataset": "sums"}, "task": "x", "samples": [{"id": 1, "scores": {"s": {"value": "C"}}}]}`
	checkReads(t, log+log, Options{}, "t/1 ok\nt/1 ok\n")
	checkReads(t, `{"task": "a", "eval": {"dataset": "sums"}, "success": true}`, Options{}, "a ok\n")
}
