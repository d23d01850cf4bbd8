package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
)

const shop = `name = "shop"
[[step]]
name = "find"
repeat = 2
[[step]]
name = "pay"
write = "blind"
lost_ack = "50%"
[[step]]
name = "confirm"
`

func inShop(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"blind.toml": shop, "keyed.toml": strings.Replace(shop, "blind", "keyed", 1)} {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAdviceIsThreeCardsAndNoWish(t *testing.T) {
	inShop(t)
	out := printed(t, "advise blind.toml")
	checkHas(t, out, `Do this first: give "pay" an idempotency key`, "no more duplicates, now about 23 in 1,000 tasks", "Ask again once", "+2.1 points of success, to 95.9%", "3. ")
	// A review would gain too, but it restarts after the payment.
	if wrong := regexp.MustCompile(`Halve|review|4\. |\[\d]|cheapest`).FindString(out); wrong != "" || strings.Count(out, "\n") > 30 {
		t.Errorf("%q is in\n%s", wrong, out)
	}
	checkHas(t, printed(t, "advise blind.toml --all"), "Halve the failure rate", `Risk: more duplicates of "pay" (halve the detector's misses; add a review at the end)`)
	checkHas(t, printed(t, "advise blind.toml --target 99%"), `1. Change how it recovers Set a key on "pay"`, "to 99.0%")
}

func TestReportsLeadWithWhatChangedMostAndNameNoKey(t *testing.T) {
	inShop(t)
	checkHas(t, printed(t, "compare blind.toml keyed.toml"), `duplicates of "pay" fall from about 23 to 0 in 1,000 tasks; success rises from 93.8% to 95.9%.`, `an idempotency key on "pay"`)
	fitTable(t, "fitted", 60, 100, "", func(int) string { return "" })
	var keys []string
	for _, k := range engine.Keys() {
		if strings.Contains(k.String(), "_") {
			keys = append(keys, k.String())
		}
	}
	anyKey := regexp.MustCompile(strings.Join(keys, "|"))
	for _, line := range []string{
		"compare blind.toml keyed.toml", "advise blind.toml --target 99%", "advise --steps 2 --outage 60",
		"run --steps 2 --rate-limit 10 --slo-silent-wrong 100%", "tour saga", "run fitted.toml --deadline 9",
	} {
		page, _, _ := strings.Cut(printed(t, line+" --format html"), "<footer>")
		if key := anyKey.FindString(page); key != "" {
			t.Errorf("%s names %s", line, key)
		}
		if !strings.HasPrefix(line, "run") && !strings.HasPrefix(line, "tour") && strings.Contains(page, "<section") {
			t.Errorf("%s has a section that is not folded", line)
		}
	}
}

func TestTheHeadlineTheFirstCardAndTheStatusAgree(t *testing.T) {
	for line, want := range map[string]string{
		"--target 99%":                      "The first change below reaches 99%, which no way of recovering that was tried does. 1. Take a vote",
		"--slo-seconds-p95 20 --target 85%": "1. Cut it to 15 steps",
		"--slo-silent-wrong 1%":             "Do this first: take a vote",
		"--budget 5":                        "Success is 0%",
		"--deadline 5":                      "Do this first: raise the deadline from 5 s to ",
		"--target 50%":                      "That reaches 50% already. 1. Add a review",
		"--target 99.9%":                    "It would take step success 99.98%.",
	} {
		out := printed(t, "advise "+line)
		checkHas(t, out, want)
		if cards := strings.Count(out, "  Costs  "); cards == 0 || cards != strings.Count(out, "  Gains  ") {
			t.Errorf("%s has no card, or one that gains nothing:\n%s", line, out)
		}
	}
}
