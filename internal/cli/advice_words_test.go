package cli

import (
	"regexp"
	"testing"
)

func TestAdviceSaysWhatThePresentPolicyMisses(t *testing.T) {
	stdout, _, _ := ranWith(t, "", "advise --all --steps 2 --slo-seconds-p95 1 --target 99.9% --keep review")
	checkHas(t, stdout, "As it is, it misses p95 time ≤ 1 s.")
}

func TestAnAdvisedScenarioIsToldThatItHasTheCheapest(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, stderr, status := ranWith(t, "", "advise --steps 2 --target 90% -o best.toml"); status != 0 {
		t.Fatal(stderr)
	}
	checkHas(t, printed(t, "advise best.toml --format markdown"), "That reaches 90% already.")
}

func TestTheLastDigitsOfAVastCostAreNoChange(t *testing.T) {
	// A review that only gives up, and is next to free, leaves the cost of a success as it is.
	stdout, _, _ := ranWith(t, "", "advise --all --review-cost 1e-30 --steps 100 --step-success 62% --attempt-cost 498700 --recall 30% --restarts 0 --shared-cause 23%")
	if !regexp.MustCompile(`Add a review at the end.* 0\n`).MatchString(stdout) {
		t.Errorf("the review should change the cost by 0:\n%s", stdout)
	}
}
